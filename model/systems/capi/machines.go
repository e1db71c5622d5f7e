package capi

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/pairs"
)

// The reasons of a Machine's Deleting condition at which it waits for something outside Cluster API.
const (
	atPreDrain     = "WaitingForPreDrainHook"
	atDrain        = "DrainingNode"
	atVolumes      = "WaitingForVolumeDetach"
	atPreTerminate = "WaitingForPreTerminateHook"
)

// machineStage returns how far a Machine has got. Before v1.9 only old-style conditions say.
func machineStage(b body) (string, model.Condition) {
	if deleting := b.condition("Deleting"); deleting.True() {
		return deleting.Reason, deleting
	}
	for _, old := range (pairs.List{
		{Key: "PreDrainDeleteHookSucceeded", Value: atPreDrain}, {Key: "DrainingSucceeded", Value: atDrain},
		{Key: "VolumeDetachSucceeded", Value: atVolumes}, {Key: "PreTerminateDeleteHookSucceeded", Value: atPreTerminate},
	}) {
		if condition := b.Status.Conditions.Get(old.Key); condition.Status == "False" {
			return old.Value, condition
		}
	}
	return "", model.Condition{}
}

// tearingDown reports whether a Machine's Cluster or control plane is being deleted,
// in which case all before the pre-terminate hooks is skipped.
func tearingDown(v model.View, machine *model.Object) bool {
	cluster := clusterOf(v, machine)
	return cluster != nil &&
		(cluster.Deleting() ||
			slices.ContainsFunc(resolve(v, cluster, bodyOf(v, cluster).Spec.ControlPlane), (*model.Object).Deleting))
}

func machineHooks(v model.View, machine *model.Object) []model.Cause {
	stage, witness := machineStage(bodyOf(v, machine))
	preDrain := machine.Annotations.WithPrefix(preDrainPrefix)
	preTerminate := machine.Annotations.WithPrefix(preTerminatePrefix)
	drains := !tearingDown(v, machine)

	cause := model.Cause{Subject: machine.Ref(), Confidence: model.Certain}
	cause.Fixes = []model.Fix{model.Advice(model.FixInspect, model.Describe, machine.Ref())}
	skipWith := func(id model.FixID, annotation string) {
		cause.Fixes = append(cause.Fixes, model.NewFix(id, model.PatchStep(machine, model.SetAnnotation(annotation, ""))))
	}
	waitFor := func(phase string, hooks pairs.List) {
		cause.Reason = model.MachineHook
		cause.Evidence = []model.Evidence{evidence.Hooks{Phase: phase, Hooks: withOwners(hooks)}}
		cause.Fixes = append(cause.Fixes, skipHooks(machine, hooks)...)
	}
	switch {
	case drains && len(preDrain) > 0 && (stage == atPreDrain || stage == ""):
		waitFor("pre-drain", preDrain)
	case drains && stage == atDrain && !machine.Annotations.Has(skipDrain):
		cause.Reason = model.NodeDraining
		skipWith(model.FixSkipDrain, skipDrain)
	case drains && stage == atVolumes && !machine.Annotations.Has(skipVolumes):
		cause.Reason = model.VolumesDetaching
		skipWith(model.FixSkipDetach, skipVolumes)
	case len(preTerminate) > 0:
		waitFor("pre-terminate", preTerminate)
	default:
		return nil
	}
	if cause.Reason != model.MachineHook {
		if cutOff, found := unreachable(v, machine); found {
			cause = cutOff
		}
	}
	if witness.Status != "" {
		cause.Evidence = append(cause.Evidence, evidence.Condition{Condition: witness})
	}
	return []model.Cause{cause}
}

// unreachable reports a workload cluster that the manager cannot reach. A Machine then gives the usual reasons
// for its wait, and no Pod or volume is to blame.
func unreachable(v model.View, machine *model.Object) (model.Cause, bool) {
	cluster := clusterOf(v, machine)
	if cluster == nil {
		return model.Cause{}, false
	}
	probe := bodyOf(v, cluster).condition("RemoteConnectionProbe")
	skip := model.PatchStep(machine, model.SetAnnotation(skipDrain, ""), model.SetAnnotation(skipVolumes, ""))
	return model.Cause{
		Reason:     model.WorkloadClusterUnreachable,
		Subject:    cluster.Ref(),
		Confidence: model.Certain,
		Evidence:   []model.Evidence{evidence.Condition{Condition: probe}},
		Fixes: []model.Fix{
			model.Advice(model.FixRestore, model.Describe, cluster.Ref()),
			model.NewFix(model.FixSkipDrain, skip),
		},
	}, probe.Status == "False"
}

func isOfControlPlane(hook pairs.Pair) bool { return strings.HasSuffix(hook.Key, "/kcp-cleanup") }

const controlPlaneFinalizer = "kubeadm.controlplane." + group

// waitsForControlPlane reports whether the control plane manager's hook is the only one left. It acts last.
func waitsForControlPlane(cause model.Cause) bool {
	left, _ := evidence.First[evidence.Hooks](&cause)
	return len(left.Hooks) == 1 && isOfControlPlane(left.Hooks[0])
}

// withOwners fills in the owner of the control plane manager's hook, whose annotation names none.
func withOwners(hooks pairs.List) pairs.List {
	hooks = slices.Clone(hooks)
	if i := slices.IndexFunc(hooks, isOfControlPlane); i >= 0 && hooks[i].Value == "" {
		hooks[i].Value = "the KubeadmControlPlane"
	}
	return hooks
}

// skipHooks leaves the control plane manager's own hook in place: it guards the removal of an etcd member.
func skipHooks(machine *model.Object, hooks pairs.List) []model.Fix {
	var removals []model.Field
	for _, hook := range hooks {
		if !isOfControlPlane(hook) {
			removals = append(removals, model.RemoveAnnotation(hook.Key))
		}
	}
	if len(removals) == 0 {
		return nil
	}
	return []model.Fix{model.NewFix(model.FixSkipHook, model.PatchStep(machine, removals[0], removals[1:]...))}
}
