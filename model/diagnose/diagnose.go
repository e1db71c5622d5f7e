// Package diagnose follows every deletion down to its root causes.
package diagnose

import (
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/catalogue"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/members"
	"github.com/limbo/limbo/model/read"
)

// Diagnoser holds all that limbo knows before it sees a cluster. It is immutable.
type Diagnoser struct {
	Systems    model.Systems
	Catalogue  *catalogue.Catalogue
	StuckAfter time.Duration

	finder controllers.Finder
	needs  []func(model.View, *model.Object) []model.Need
}

// New returns a Diagnoser that also knows the user's own finalizers.
func New(systems model.Systems, finalizers []model.FinalizerEntry, stuckAfter time.Duration) *Diagnoser {
	d := &Diagnoser{Systems: systems, Catalogue: catalogue.New(finalizers, systems), StuckAfter: stuckAfter}
	d.finder.Known = d.Catalogue.ByWorkload()
	for _, system := range systems {
		d.finder.ProviderLabels = append(d.finder.ProviderLabels, system.Profile().ProviderLabels...)
		if host := system.Profile().Host; host != nil {
			d.finder.Hosts = append(d.finder.Hosts, host)
		}
		if needs := system.Profile().Needs; needs != nil {
			d.needs = append(d.needs, needs)
		}
	}
	return d
}

// Report diagnoses what is in focus, and all that it waits for.
func (d *Diagnoser) Report(v model.View, focus model.Focus) *model.Report {
	r := &model.Report{
		Version:    model.ReportVersion,
		Now:        v.Now().UTC().Truncate(time.Second),
		Origin:     v.Origin(),
		StuckAfter: d.StuckAfter,
		Types:      v.Types(),
		Clusters:   []model.Cluster{},
		Deletions:  []*model.Deletion{},
		Causes:     []*model.Cause{},
		Queues:     []model.Queue{},
		Facts:      []model.Fact{},
		Orphans:    []model.Orphan{},
		Loosened:   []*model.Cause{},
		ByHandle:   map[model.Handle]*model.Deletion{},
	}
	focus.Context = v.Origin().Label
	g := graph{Diagnoser: d, v: v, r: r}
	live, foreign := g.addObjects(focus.Objects)
	if len(focus.Objects) == 0 {
		g.addNamespace(focus.Namespace)
		r.Orphans = d.Orphans(v, focus.Namespace)
		r.Loosened = d.Loosened(v)
	} else if focus.Leftovers {
		g.addLeftovers(focus.Objects)
	}
	g.walk()
	g.conclude(focus)
	for _, context := range foreign {
		members.At(v, d.Systems.Hubs(), context)
	}

	for _, deletion := range r.Deletions {
		r.Facts = append(r.Facts, d.Systems.Facts(v.At(deletion.Ref.Context), deletion.Object)...)
	}
	for _, o := range live {
		if r.ByHandle[o.Handle()] == nil {
			r.Facts = append(r.Facts, d.Systems.Facts(v.At(o.Context()), o)...)
		}
	}
	r.Gaps, r.Members, r.Origins = members.Gaps(v), v.Members(), members.Origins(v)
	return r
}

// addObjects starts the graph from some objects, and returns those of them that are live,
// and the contexts of those that are on a member.
func (g *graph) addObjects(refs []model.Ref) (live []*model.Object, foreign []string) {
	for _, ref := range refs {
		v := g.v.At(ref.Context)
		if v != g.v {
			foreign = append(foreign, ref.Context)
		}
		switch o, presence := v.Get(ref.Key()); {
		case presence == model.Absent || o != nil && o.UID != ref.UID:
			g.r.Gone = append(g.r.Gone, ref)
		case o != nil && o.Deleting():
			g.add(read.Original(v, o))
		case o != nil:
			live = append(live, o)
			g.addClusterOf(o)
		}
	}
	return live, slices.Compact(foreign)
}

// addNamespace starts the graph from every deletion in a namespace, or in all of them.
func (g *graph) addNamespace(name string) {
	deleting, _ := g.v.List(model.Query{Deleting: true, Namespace: name})
	if namespace := read.Lookup(g.v, model.KindNamespace, "", name); namespace != nil && namespace.Deleting() {
		deleting = append(deleting, namespace)
	}
	if name != "" && isUnknownNamespace(g.v, name) {
		g.r.Gone = append(g.r.Gone, model.RefTo(model.Key{Kind: model.KindNamespace, Name: name}, "v1"))
	}
	for _, o := range deleting {
		g.add(o)
		if name != "" {
			// A cluster is often outside the namespace that holds its queue.
			g.addClusterOf(o)
		}
	}
}

// isUnknownNamespace reports whether there is neither a Namespace of that name, nor anything in one.
func isUnknownNamespace(v model.View, name string) bool {
	_, presence := v.Get(model.Key{Kind: model.KindNamespace, Name: name})
	return read.Lacks(v, presence) && !slices.Contains(v.Namespaces(), name)
}
