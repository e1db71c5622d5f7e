package karmada

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
)

// IsCluster implements model.Fleet.
func (System) IsCluster(o *model.Object) bool { return o.Is(kindCluster) }

// ClusterOf implements model.Fleet.
func (System) ClusterOf(v model.View, o *model.Object) *model.Object {
	if !o.Is(kindWork) {
		return nil
	}
	return model.Lookup(v, kindCluster, "", memberOf(o))
}

// Progress implements model.Fleet. A Karmada Cluster has no Deleting condition.
func (System) Progress(v model.View, cluster *model.Object) (model.Condition, []model.Stage) {
	var space []*model.Object
	if namespace := executionSpace(v, cluster); namespace != nil {
		space = append(space, namespace)
	}
	stages := []model.Stage{
		{Name: "works", Objects: model.All(v, kindWork, executionPrefix+cluster.Name)},
		{Name: "execution namespace", Objects: space},
		{Name: "bindings to reschedule", Objects: scheduledTo(v, cluster), Stays: true},
	}
	return model.Condition{}, slices.DeleteFunc(stages, func(stage model.Stage) bool { return len(stage.Objects) == 0 })
}

func executionSpace(v model.View, cluster *model.Object) *model.Object {
	return model.Lookup(v, model.KindNamespace, "", executionPrefix+cluster.Name)
}

// scheduledTo goes by spec.clusters alone, as the controller does.
func scheduledTo(v model.View, cluster *model.Object) []*model.Object {
	return model.Filter(slices.Concat(model.All(v, kindBinding, ""), model.All(v, kindClusterBinding, "")), func(binding *model.Object) bool {
		return slices.Contains(read(v, binding).Spec.Clusters, named{Name: cluster.Name})
	})
}

func clusterWaits(v model.View, cluster *model.Object) []model.Wait {
	if namespace := executionSpace(v, cluster); namespace != nil {
		return []model.Wait{{On: namespace, Note: "holds the cluster's Works"}}
	}
	if works := model.All(v, kindWork, executionPrefix+cluster.Name); len(works) > 0 {
		return model.WaitsOn(works)
	}
	bindings := scheduledTo(v, cluster)
	if len(bindings) == 0 {
		return nil
	}
	cause, known := byLease(v, "karmada-scheduler", clusterFinalizer)
	if !known {
		cause = model.Cause{
			Class: model.Unexplained, Finalizer: clusterFinalizer, Confidence: model.Unknown,
			Summary: "karmada-scheduler has not moved its bindings off the cluster",
			Remedy:  model.Remedy{Text: "Check that karmada-scheduler runs, and has another place for them.", Command: v.Shell().On(bindings[0], "describe")},
		}
	}
	cause.Evidence = append(cause.Evidence, "still scheduled to "+cluster.Name+": "+model.Names(bindings))
	return model.Because(cause)
}

// Simulate implements model.Simulator, as far as deleting Works. What a member does is left waiting.
func (System) Simulate(w model.World, o *model.Object, gone bool) {
	switch {
	case isBinding(o) && w.Began(o):
		for _, hold := range model.Holds(w, o) {
			simulateBinding(w, o, hold)
		}
	case isBinding(o) && gone:
		works, _ := worksOf(w, o)
		for _, work := range model.Live(works) {
			w.Strand(work)
		}
	case o.Is(kindCluster) && gone:
		for _, work := range model.All(w, kindWork, executionPrefix+o.Name) {
			w.Strand(work)
		}
	case o.Is(kindCluster) && o.Deleting() && !w.Obstructed(o, model.Hold{Finalizer: clusterFinalizer}):
		if namespace := executionSpace(w, o); namespace != nil {
			w.Delete(namespace, model.Background)
		} else if len(clusterWaits(w, o)) == 0 {
			w.Release(o, model.Hold{Finalizer: clusterFinalizer})
		}
	case o.Is(model.KindNamespace) && gone:
		w.Revisit(model.Lookup(w, kindCluster, "", strings.TrimPrefix(o.Name, executionPrefix)))
	}
}

// simulateBinding deletes Works and lets go, without waiting for them.
func simulateBinding(w model.World, binding *model.Object, hold model.Hold) {
	var emptied []*model.Object
	switch hold.Finalizer {
	case "karmada.io/binding-controller", "karmada.io/cluster-resource-binding-controller":
		emptied = append(emptied, binding)
	case distributorFinalizer:
		emptied = model.Filter(dependenciesOf(w, binding), func(dependency *model.Object) bool {
			staying := model.Live(parentsOf(w, dependency))
			return read(w, dependency).Spec.Placement == nil && len(staying) == 0
		})
	default:
		return
	}
	if w.Obstructed(binding, hold) {
		return
	}
	for _, b := range emptied {
		works, _ := worksOf(w, b)
		for _, work := range works {
			w.Delete(work, model.Background)
		}
	}
	w.Release(binding, hold)
}
