package capi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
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
	return read(v, cluster).condition("Deleting"), stages(v, cluster)
}

const hookStage = "hook"

func stages(v model.View, cluster *model.Object) []model.Stage {
	b := read(v, cluster)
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
	managed := read(v, cluster).Spec.ControlPlane.Name != ""
	var found []*model.Object
	for _, kind := range workerKinds {
		found = append(found, model.Labelled(v, kind, cluster.Namespace, clusterLabel, cluster.Name)...)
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
		children, _ := v.List(model.Query{Kind: kind, Namespace: o.Namespace, Owner: o.UID})
		return children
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
		provided := resolve(v, o, read(v, o).references(o)...)
		if len(provided) == 0 || !provided[0].Deleting() {
			if hooks := machineHooks(v, o); len(hooks) > 0 {
				return nil, hooks
			}
		}
		return provided[:min(len(provided), 1)], nil
	case o.Is(kindPool):
		return resolve(v, o, read(v, o).references(o)...), nil
	case isControlPlane(o):
		if cluster := clusterOf(v, o); cluster != nil && read(v, o).condition("Deleting").Reason == "WaitingForWorkersDeletion" {
			return topmost(workers(v, cluster)), nil
		}
		return owned(kindMachine), nil
	}
	return nil, nil
}

// Waits implements model.System. A provider's finalizer is left to the search for its controller.
func (System) Waits(v model.View, o *model.Object, hold model.Hold) ([]model.Wait, bool) {
	own := ownFinalizer(o, hold.Finalizer)
	if !own && (!isControlPlane(o) || !strings.HasSuffix(hold.Finalizer, group)) {
		return nil, false
	}
	children, causes := next(v, o)
	var waits []model.Wait
	for _, child := range children {
		if _, owned := child.OwnedBy(o.UID); o.Is(kindCluster) && !owned && !child.Deleting() && slices.ContainsFunc(workerKinds, child.Is) {
			causes = append(causes, unownedWorker(v, child))
		} else {
			waits = append(waits, model.Wait{On: child})
		}
	}
	if deleting := read(v, o).condition("Deleting"); own && deleting.Reason == "InternalError" && len(missingProviders(v, o)) == 0 {
		causes = append(causes, controllers.Failure(v, o, deleting.String()))
	}
	return append(waits, model.Because(causes...)...), own || len(waits) > 0
}

func unownedWorker(v model.View, worker *model.Object) model.Cause {
	return model.Cause{
		Class: model.InUse, Subject: worker.Ref(), Confidence: model.Likely,
		Summary: "has the Cluster's label but is not owned by it, so it is awaited and not deleted",
		Remedy:  model.Remedy{Text: "Delete it yourself. Its servers are destroyed.", Command: v.Shell().On(worker, "delete", "--wait=false")},
	}
}

func beforeDeleteHook(v model.View, cluster *model.Object) model.Cause {
	b := read(v, cluster)
	message := cmp.Or(b.condition("TopologyReconciled").Message, b.condition("Deleting").Message)
	_, own, _ := strings.Cut(message, "blocking delete: ")
	return model.Cause{
		Class: model.Hook, Subject: cluster.Ref(), Confidence: model.Certain,
		Summary: "waits for its hook: " + cmp.Or(own, message), Evidence: []string{message},
		Remedy: model.Remedy{
			Text:    "Let the extension finish, or mend it. As a last resort the annotation " + okToDelete + " skips the hook, and its work with it.",
			Command: v.Shell().Kubectl("get", "extensionconfigs.runtime."+group),
		},
	}
}

// Simulate implements model.Simulator. Children are deleted whatever the propagation policy.
func (System) Simulate(w model.World, o *model.Object, gone bool) {
	if !inFamily(o) {
		return
	}
	if gone {
		w.Revisit(model.Lookup(w, kindCluster, o.Namespace, o.Labels.Get(clusterLabel)))
		for _, left := range abandonedBy(w, o) {
			w.Strand(left)
		}
		return
	}
	for _, hold := range model.Holds(w, o) {
		if !o.Deleting() || !ownFinalizer(o, hold.Finalizer) || w.Obstructed(o, hold) {
			continue
		}
		children, hooks := next(w, o)
		for _, child := range model.Live(children) {
			w.Delete(child, model.Background)
		}
		if len(children)+len(hooks) == 0 {
			w.Release(o, hold)
		}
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
