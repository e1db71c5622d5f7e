package capi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

// IsCluster implements model.Fleet.
func (System) IsCluster(o *model.Object) bool { return o.Is(kindCluster) }

// ClusterOf implements model.Fleet.
func (System) ClusterOf(v model.View, o *model.Object) *model.Object {
	if !inFamily(o) {
		return nil
	}
	return clusterOf(v, o)
}

// Progress implements model.Fleet.
func (System) Progress(v model.View, cluster *model.Object) (model.Condition, []model.Stage) {
	return bodyOf(v, cluster).condition("Deleting"), stages(v, cluster)
}

// RemoteEffects implements model.Fleet. A workload cluster goes as a whole, which Advise tells of.
func (System) RemoteEffects(model.View, *model.Plan) []model.RemoteEffect { return nil }

const hookStage = "hook"

func stages(v model.View, cluster *model.Object) []model.Stage {
	b := bodyOf(v, cluster)
	left := slices.DeleteFunc([]model.Stage{
		{Name: "workers", Objects: workers(v, cluster)},
		{Name: "control plane", Objects: resolve(v, cluster, b.Spec.ControlPlane)},
		{Name: "infrastructure", Objects: resolve(v, cluster, b.Spec.Infrastructure)},
	}, func(stage model.Stage) bool { return len(stage.Objects) == 0 })
	if b.condition("Deleting").Reason == "WaitingForBeforeDeleteHook" && !cluster.Annotations.Has(okToDelete) {
		return append([]model.Stage{{Name: hookStage}}, left...)
	}
	return left
}

// workers goes by label, as the controller does. With no control plane object, all Machines count.
func workers(v model.View, cluster *model.Object) []*model.Object {
	managed := bodyOf(v, cluster).Spec.ControlPlane.Name != ""
	var found []*model.Object
	for _, kind := range workerKinds {
		found = append(found, read.Labelled(v, kind, cluster.Namespace, clusterLabel, cluster.Name)...)
	}
	return model.Filter(found, func(o *model.Object) bool { return !managed || !o.Labels.Has(controlPlaneLabel) })
}

// topmost leaves out the objects that another of them owns.
func topmost(objects []*model.Object) []*model.Object {
	among := map[model.UID]bool{}
	for _, o := range objects {
		among[o.UID] = true
	}
	return model.Filter(objects, func(o *model.Object) bool {
		return !slices.ContainsFunc(o.Owners, func(owner model.Owner) bool { return among[owner.UID] })
	})
}

// next returns what an object's controller deletes and waits for now, or the hook that comes first.
func next(v model.View, o *model.Object) ([]*model.Object, []model.Cause) {
	owned := func(kind model.Kind) []*model.Object {
		return read.List(v, model.Query{Kind: kind, Namespace: o.Namespace, Owner: o.UID})
	}
	switch {
	case o.Is(kindCluster):
		left := stages(v, o)
		if len(left) == 0 {
			return nil, nil
		}
		if left[0].Name == hookStage {
			return nil, []model.Cause{beforeDeleteHook(v, o)}
		}
		return topmost(left[0].Objects), nil
	case o.Is(kindDeployment):
		return owned(kindSet), nil
	case o.Is(kindSet):
		return owned(kindMachine), nil
	case o.Is(kindMachine):
		provided := resolve(v, o, bodyOf(v, o).references(o)...)
		if len(provided) == 0 || !provided[0].Deleting() {
			if hooks := machineHooks(v, o); len(hooks) > 0 {
				return nil, hooks
			}
		}
		return provided[:min(len(provided), 1)], nil
	case o.Is(kindPool):
		return resolve(v, o, bodyOf(v, o).references(o)...), nil
	case isControlPlane(o):
		cluster := clusterOf(v, o)
		if cluster != nil && bodyOf(v, o).condition("Deleting").Reason == "WaitingForWorkersDeletion" {
			return topmost(workers(v, cluster)), nil
		}
		return owned(kindMachine), nil
	}
	return nil, nil
}

// Cleanup implements model.System. Children are deleted whatever the propagation policy.
// A provider's finalizer is left to the search for its controller.
func (System) Cleanup(v model.View, o *model.Object, hold model.Hold) (model.Cleanup, bool) {
	own := ownFinalizer(o, hold.Finalizer)
	if !own && (!isControlPlane(o) || !strings.HasSuffix(hold.Finalizer, group)) {
		return model.Cleanup{}, false
	}
	children, causes := next(v, o)
	cleanup := model.Cleanup{Done: len(children)+len(causes) == 0}
	for _, child := range children {
		if isUnownedWorker(o, child) {
			causes = append(causes, model.Cause{
				Reason:     model.WorkerNotOwned,
				Subject:    child.Ref(),
				Confidence: model.Likely,
				Fixes:      []model.Fix{model.DeleteFix(child)},
			})
			continue
		}
		cleanup.Waits = append(cleanup.Waits, model.Wait{On: child})
		if own && !child.Deleting() {
			cleanup.Deletes = append(cleanup.Deletes, child)
		}
	}
	deleting := bodyOf(v, o).condition("Deleting")
	if own && deleting.Reason == "InternalError" && len(missingProviders(v, o)) == 0 {
		causes = append(causes, controllers.Failure(o, evidence.Condition{Condition: deleting}))
	}
	if own && len(causes) > 0 {
		cleanup.NextBy = hold.Finalizer
	}
	if slices.ContainsFunc(causes, waitsForControlPlane) {
		cleanup.NextBy = controlPlaneFinalizer
	}
	mine := own || len(cleanup.Waits) > 0
	for _, cause := range causes {
		cleanup.Waits = append(cleanup.Waits, intoWorkloadCluster(v, o, cause)...)
	}
	return cleanup, mine
}

// isUnownedWorker reports a live worker that a Cluster waits for by its label, and does not delete.
func isUnownedWorker(parent, child *model.Object) bool {
	_, owned := child.OwnedBy(parent.UID)
	return parent.Is(kindCluster) && !owned && !child.Deleting() && slices.ContainsFunc(workerKinds, child.Is)
}

func beforeDeleteHook(v model.View, cluster *model.Object) model.Cause {
	b := bodyOf(v, cluster)
	message := cmp.Or(b.condition("TopologyReconciled").Message, b.condition("Deleting").Message)
	extensions := model.Look{Verb: model.LookAtList, Resource: "extensionconfigs.runtime." + group}
	return model.Cause{
		Reason:     model.BeforeDeleteHook,
		Subject:    cluster.Ref(),
		Confidence: model.Certain,
		Evidence:   []model.Evidence{evidence.Message{Text: message}},
		Fixes: []model.Fix{
			{ID: model.FixInspect, Look: extensions},
			model.NewFix(model.FixSkipHook, model.PatchStep(cluster, model.SetAnnotation(okToDelete, ""))),
		},
	}
}

// React implements model.System, for an object that has gone.
func (System) React(w model.World, o *model.Object, gone bool) {
	if gone && inFamily(o) {
		w.Revisit(read.Lookup(w, kindCluster, o.Namespace, o.Labels.Get(clusterLabel)))
		w.Strand(abandonedBy(w, o)...)
	}
}

// abandonedBy returns the workers whose controllers cannot go on without an object that has gone.
func abandonedBy(v model.View, o *model.Object) []*model.Object {
	switch {
	case o.Is(kindCluster):
		return workers(v, o)
	case o.Is(kindDeployment), o.Is(kindSet):
		children, _ := next(v, o)
		return children
	}
	return nil
}
