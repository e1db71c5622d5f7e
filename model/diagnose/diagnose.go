// Package diagnose follows every deletion down to its root causes.
package diagnose

import (
	"cmp"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/catalogue"
	"github.com/limbo/limbo/model/controllers"
)

// Diagnoser holds all that limbo knows before it sees a cluster. It is immutable.
type Diagnoser struct {
	Systems    model.Systems
	Catalogue  *catalogue.Catalogue
	StuckAfter time.Duration

	finder      controllers.Finder
	obstructors []model.Obstructor
}

// New returns a Diagnoser that also knows the user's own finalizers.
func New(systems model.Systems, finalizers []model.FinalizerEntry, stuckAfter time.Duration) *Diagnoser {
	d := &Diagnoser{
		Systems: systems, Catalogue: catalogue.New(finalizers, systems), StuckAfter: stuckAfter,
		obstructors: model.Having[model.Obstructor](systems),
	}
	for _, system := range systems {
		d.finder.ProviderLabels = append(d.finder.ProviderLabels, system.Profile().ProviderLabels...)
	}
	return d
}

// Report diagnoses what is in focus, and all that it waits for.
func (d *Diagnoser) Report(v model.View, focus model.Focus) *model.Report {
	r := &model.Report{
		Version: model.ReportVersion, Now: v.Now().UTC().Truncate(time.Second), ByUID: map[model.UID]*model.Deletion{},
		Clusters: []model.Cluster{}, Deletions: []*model.Deletion{}, Queues: []model.Queue{},
		Facts: []model.Fact{}, Orphans: []model.Orphan{},
	}
	g := graph{Diagnoser: d, v: v, r: r}
	var live []*model.Object
	for _, ref := range focus.Objects {
		switch o, presence := v.Get(ref.Key()); {
		case presence == model.Absent || o != nil && o.UID != ref.UID:
			r.Gone = append(r.Gone, ref)
		case o != nil && o.Deleting():
			g.add(o)
		case o != nil:
			live = append(live, o)
			g.addClusterOf(o)
		}
	}
	if len(focus.Objects) == 0 {
		deleting, _ := v.List(model.Query{Deleting: true, Namespace: focus.Namespace})
		if namespace := model.Lookup(v, model.KindNamespace, "", focus.Namespace); namespace != nil && namespace.Deleting() {
			deleting = append(deleting, namespace)
		}
		for _, o := range deleting {
			// A cluster is often outside the namespace that holds its queue.
			if g.add(o); focus.Namespace != "" {
				g.addClusterOf(o)
			}
		}
		r.Orphans = d.Orphans(v, focus.Namespace)
	}
	g.walk()
	g.conclude()
	for _, deletion := range r.Deletions {
		r.Facts = append(r.Facts, d.Systems.Facts(v, deletion.Object)...)
	}
	for _, o := range live {
		if r.ByUID[o.UID] == nil {
			r.Facts = append(r.Facts, d.Systems.Facts(v, o)...)
		}
	}
	r.Gaps = v.Gaps()
	return r
}

// Shapes returns a new pointer to each struct that a diagnosis may read the object into.
func (d *Diagnoser) Shapes(o *model.Object) []any {
	shapes := controllers.Shapes(o)
	for _, shaper := range model.Having[model.Shaper](d.Systems) {
		shapes = append(shapes, shaper.Shapes(o)...)
	}
	return shapes
}

// Orphans returns what deletions left behind. Nothing is an orphan on a reading that is not finished.
func (d *Diagnoser) Orphans(v model.View, namespace string) []model.Orphan {
	orphans := []model.Orphan{}
	seen := map[model.UID]bool{}
	for _, finder := range model.Having[model.OrphanFinder](d.Systems) {
		before := v.Misses()
		found := finder.Orphans(v, namespace)
		for _, orphan := range found {
			if v.Misses() == before && !seen[orphan.Ref.UID] {
				seen[orphan.Ref.UID] = true
				orphans = append(orphans, orphan)
			}
		}
	}
	slices.SortFunc(orphans, func(a, b model.Orphan) int { return a.Ref.Key().Compare(b.Ref.Key()) })
	return orphans
}

// Obstacles returns what would stop a Hold from being released, even with nothing left to wait for.
func (d *Diagnoser) Obstacles(v model.View, o *model.Object, hold model.Hold) []model.Cause {
	var causes []model.Cause
	for _, obstructor := range d.obstructors {
		causes = append(causes, obstructor.Obstacles(v, o, hold)...)
	}
	if entry := d.Catalogue.Lookup(hold.Finalizer, o.Type.Kind); entry.Workload != "" || entry.Lease != "" {
		if d.finder.Controller(v, o, hold.Finalizer, entry).Class == model.ControllerDown {
			causes = append(causes, d.finder.Explain(v, o, hold.Finalizer, entry))
		}
	}
	return causes
}

// explain gives a Hold to the first system that claims it, or else looks for its controller.
func (d *Diagnoser) explain(v model.View, o *model.Object, hold model.Hold) model.ExplainedHold {
	explained := model.ExplainedHold{Hold: hold}
	if hold.Finalizer != "" {
		explained.Entry = d.Catalogue.Lookup(hold.Finalizer, o.Type.Kind)
		explained.Name = cmp.Or(explained.Entry.Family, hold.Finalizer)
	}
	obstacles := d.Obstacles(v, o, hold)
	claimed := hold == model.Hold{}
	for _, system := range d.Systems {
		if !claimed {
			explained.Waits, claimed = system.Waits(v, o, hold)
		}
	}
	if !claimed {
		cause := d.finder.Explain(v, o, hold.Finalizer, explained.Entry)
		// That its controller runs, or cannot be seen, says nothing beside a known obstacle.
		idle := cause.Class == model.ControllerRunning || cause.Class == model.Unexplained
		if !idle || !slices.ContainsFunc(obstacles, func(c model.Cause) bool { return c.Blocks() || c.Class == model.MissingDependency }) {
			explained.Waits = model.Because(cause)
		}
	}
	explained.Waits = append(explained.Waits, model.Because(obstacles...)...)
	// A controller that was not found is a guess, and so only worth making when nothing else explains the Hold.
	if len(explained.Waits) == 0 && explained.Entry.Workload != "" {
		if cause := d.finder.Controller(v, o, hold.Finalizer, explained.Entry); cause.Class == model.ControllerMissing {
			explained.Waits = model.Because(cause)
		}
	}
	seen := map[string]bool{}
	explained.Waits = slices.DeleteFunc(explained.Waits, func(wait model.Wait) bool {
		if wait.Cause == nil {
			return false
		}
		wait.Cause.ID = wait.Cause.Identity()
		repeated := seen[wait.Cause.ID]
		seen[wait.Cause.ID] = true
		return repeated
	})
	return explained
}
