package diagnose

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// graph builds a Report's deletions, and the links between them.
type graph struct {
	*Diagnoser
	v model.View
	r *model.Report
	// waiters holds, for each deletion, those that wait for it directly.
	waiters map[*model.Deletion][]*model.Deletion
}

// at returns the View of the cluster that an object is in.
func (g *graph) at(o *model.Object) model.View { return g.v.At(o.Context()) }

// add puts an object in the Report, once. walk explains it later.
func (g *graph) add(o *model.Object) *model.Deletion {
	if known := g.r.ByHandle[o.Handle()]; known != nil {
		return known
	}
	d := &model.Deletion{
		Ref: o.Ref(), Object: o, State: model.Queued, Package: g.Systems.Package(o),
		Finalizers: []string{}, DiagnosedFrom: g.r.Origin.Label,
	}
	if o.Deleting() {
		d.State, d.Since, d.Propagation = model.Deleting, o.Termination.Requested(), o.Policy()
	}
	g.r.ByHandle[o.Handle()] = d
	g.r.Deletions = append(g.r.Deletions, d)
	return d
}

// walk explains each deletion, those that it adds on the way included.
func (g *graph) walk() {
	g.waiters = map[*model.Deletion][]*model.Deletion{}
	for i := 0; i < len(g.r.Deletions); i++ {
		d := g.r.Deletions[i]
		before := g.v.Misses()
		holds := read.Holds(g.at(d.Object), d.Object)
		for _, hold := range holds {
			if !hold.Grace {
				d.Finalizers = append(d.Finalizers, hold.Finalizer)
			}
		}
		d.Loading = g.v.Misses() > before
		d.Stale = model.Track(g.v, func() { g.at(d.Object).Get(d.Object.Key()) }).Stale
		if d.State == model.Queued {
			holds = []model.Hold{{}}
		} else {
			g.addQueue(d.Object)
		}
		for _, hold := range holds {
			g.follow(d, hold)
		}
		d.WaitsFor = g.awaitedBy(d)
	}
	g.sortDeletions()
	slices.SortFunc(g.r.Clusters, func(a, b model.Cluster) int { return a.Ref.Key().Compare(b.Ref.Key()) })
	slices.SortFunc(g.r.Queues, func(a, b model.Queue) int { return a.Cluster.Key().Compare(b.Cluster.Key()) })
}

func (g *graph) sortDeletions() {
	slices.SortFunc(g.r.Deletions, func(a, b *model.Deletion) int { return a.Object.Compare(b.Object) })
}

func (g *graph) follow(d *model.Deletion, hold model.Hold) {
	before := g.v.Misses()
	explained := g.explain(g.at(d.Object), d.Object, hold)
	if g.v.Misses() > before {
		// What is still being read shows as loading, never as a cause.
		d.Loading = true
		explained.Waits = slices.DeleteFunc(explained.Waits, func(wait model.Wait) bool { return wait.Cause != nil })
	}
	d.Holds = append(d.Holds, explained)
	for _, wait := range explained.Waits {
		if wait.On != nil {
			next := g.add(wait.On)
			g.waiters[next] = append(g.waiters[next], d)
		}
	}
}

// awaitedBy returns what a deletion waits for directly, in the order of their keys.
func (g *graph) awaitedBy(d *model.Deletion) []model.Ref {
	var awaited []*model.Object
	for _, hold := range d.Holds {
		for _, wait := range hold.Waits {
			if wait.On != nil {
				awaited = append(awaited, g.r.ByHandle[wait.On.Handle()].Object)
			}
		}
	}
	slices.SortFunc(awaited, func(a, b *model.Object) int { return a.Key().Compare(b.Key()) })
	return model.Refs(slices.Compact(awaited))
}

// addClusterOf adds the deleting cluster that an object may be in line for.
func (g *graph) addClusterOf(o *model.Object) {
	if cluster := g.Systems.ClusterOf(g.at(o), o); cluster != nil && cluster.Deleting() {
		g.add(cluster)
	}
}

func (g *graph) addQueue(o *model.Object) {
	for _, system := range g.Systems {
		fleet := system.Profile().Fleet
		if fleet == nil || !fleet.IsCluster(o) {
			continue
		}
		condition, stages := fleet.Progress(g.at(o), o)
		condition = model.Condition{Status: condition.Status, Reason: condition.Reason, Message: condition.Message}
		g.r.Clusters = append(g.r.Clusters, model.Cluster{
			Ref: o.Ref(), System: system.Profile().Name, Title: system.Profile().Title, Condition: condition,
		})
		queue := model.Queue{Cluster: o.Ref(), Stages: []model.Stage{}}
		for i, stage := range stages {
			stage.State, stage.Refs = model.StageWaiting, model.Refs(stage.Objects)
			if i == 0 {
				stage.State = model.StageCurrent
			}
			queue.Stages = append(queue.Stages, stage)
			for _, member := range stage.Objects {
				if !stage.Stays {
					g.add(member)
				}
			}
		}
		g.r.Queues = append(g.r.Queues, queue)
	}
}

// upstream returns the deletions, and all that wait for one of them however indirectly.
func (g *graph) upstream(from []*model.Deletion) []*model.Deletion {
	seen := make(map[*model.Deletion]bool, len(from))
	var found []*model.Deletion
	visit := func(deletions []*model.Deletion) {
		for _, d := range deletions {
			if !seen[d] {
				seen[d] = true
				found = append(found, d)
			}
		}
	}
	visit(from)
	for i := 0; i < len(found); i++ {
		visit(g.waiters[found[i]])
	}
	return found
}
