package karmada

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

// IsCluster implements model.Fleet.
func (System) IsCluster(o *model.Object) bool { return o.Is(kindCluster) }

// ClusterOf implements model.Fleet.
func (System) ClusterOf(v model.View, o *model.Object) *model.Object {
	if !o.Is(kindWork) {
		return nil
	}
	return read.Lookup(v, kindCluster, "", memberOf(o))
}

// Progress implements model.Fleet. A Karmada Cluster has no Deleting condition.
func (System) Progress(v model.View, cluster *model.Object) (model.Condition, []model.Stage) {
	var space []*model.Object
	if namespace := executionSpace(v, cluster); namespace != nil {
		space = append(space, namespace)
	}
	stages := []model.Stage{
		{Name: "works", Objects: read.All(v, kindWork, executionPrefix+cluster.Name)},
		{Name: "execution namespace", Objects: space},
		{Name: "bindings to reschedule", Objects: scheduledTo(v, cluster), Stays: true},
	}
	return model.Condition{}, slices.DeleteFunc(stages, func(stage model.Stage) bool { return len(stage.Objects) == 0 })
}

func executionSpace(v model.View, cluster *model.Object) *model.Object {
	return read.Lookup(v, model.KindNamespace, "", executionPrefix+cluster.Name)
}

// scheduledTo goes by spec.clusters alone, as the controller does.
func scheduledTo(v model.View, cluster *model.Object) []*model.Object {
	return model.Filter(
		slices.Concat(read.All(v, kindBinding, ""), read.All(v, kindClusterBinding, "")),
		func(binding *model.Object) bool {
			return slices.Contains(specOf(v, binding).Clusters, named{Name: cluster.Name})
		},
	)
}

// clusterCleanup deletes the namespace of a cluster's Works, and then waits for the scheduler.
func clusterCleanup(v model.View, cluster *model.Object) model.Cleanup {
	if namespace := executionSpace(v, cluster); namespace != nil {
		return model.Cleanup{
			Deletes: []*model.Object{namespace},
			Waits:   []model.Wait{{On: namespace, Link: model.Link{Relation: model.HoldsWorks}}},
		}
	}
	if works := read.All(v, kindWork, executionPrefix+cluster.Name); len(works) > 0 {
		return model.Cleanup{Waits: model.WaitsOn(works)}
	}
	bindings := scheduledTo(v, cluster)
	if len(bindings) == 0 {
		return model.Cleanup{Done: true}
	}
	cause, known := byLease(v, "karmada-scheduler", clusterFinalizer)
	if !known {
		cause = model.Cause{
			Reason:     model.NotRescheduled,
			Finalizer:  clusterFinalizer,
			Confidence: model.Unknown,
			Fixes:      []model.Fix{model.Advice(model.FixInspect, model.Describe, bindings[0].Ref())},
		}
	}
	cause.Evidence = append(cause.Evidence, evidence.Scheduled{Member: cluster.Name, Bindings: model.Refs(bindings)})
	return model.Cleanup{Waits: model.Because(cause)}
}

// React implements model.System, for the Works that lose their binding or their cluster.
func (System) React(w model.World, o *model.Object, gone bool) {
	switch {
	case !gone:
	case isBinding(o):
		works, _ := worksOf(w, o)
		w.Strand(model.Live(works)...)
	case o.Is(kindCluster):
		w.Strand(read.All(w, kindWork, executionPrefix+o.Name)...)
	case o.Is(model.KindNamespace) && strings.HasPrefix(o.Name, executionPrefix):
		w.Revisit(read.Lookup(w, kindCluster, "", strings.TrimPrefix(o.Name, executionPrefix)))
	}
}
