package capi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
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
	for _, old := range (model.Pairs{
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
	return cluster != nil && (cluster.Deleting() || slices.ContainsFunc(resolve(v, cluster, read(v, cluster).Spec.ControlPlane), (*model.Object).Deleting))
}

func machineHooks(v model.View, machine *model.Object) []model.Cause {
	stage, witness := machineStage(read(v, machine))
	preDrain, preTerminate := machine.Annotations.WithPrefix(preDrainPrefix), machine.Annotations.WithPrefix(preTerminatePrefix)
	drains := !tearingDown(v, machine)
	cause := model.Cause{Class: model.Hook, Subject: machine.Ref(), Confidence: model.Certain}
	switch {
	case drains && len(preDrain) > 0 && (stage == atPreDrain || stage == ""):
		cause.Summary, cause.Remedy = annotationHooks(v, machine, "pre-drain", preDrain)
	case drains && stage == atDrain && !machine.Annotations.Has(skipDrain):
		cause.Summary = "is draining its Node"
		cause.Remedy = model.Remedy{
			Text:    "Mend the Pod or the disruption budget in the workload cluster, or set a drain timeout. Skipping the drain kills the Pods that are left.",
			Command: v.Shell().On(machine, "annotate", skipDrain+"="),
		}
	case drains && stage == atVolumes && !machine.Annotations.Has(skipVolumes):
		cause.Summary = "waits for its Node's volumes to be detached"
		cause.Remedy = model.Remedy{
			Text:    "Mend the CSI driver in the workload cluster, or set a detach timeout. Skipping the wait destroys the server with its volumes attached.",
			Command: v.Shell().On(machine, "annotate", skipVolumes+"="),
		}
	case len(preTerminate) > 0:
		cause.Summary, cause.Remedy = annotationHooks(v, machine, "pre-terminate", preTerminate)
	default:
		return nil
	}
	if witness.Status != "" {
		cause.Evidence = []string{witness.String()}
	}
	return []model.Cause{cause}
}

func annotationHooks(v model.View, machine *model.Object, phase string, hooks model.Pairs) (string, model.Remedy) {
	var names, removals []string
	for _, hook := range hooks {
		_, name, _ := strings.Cut(hook.Key, "/")
		names = append(names, name+" (of "+cmp.Or(hook.Value, "nobody named")+")")
		if name != "kcp-cleanup" {
			removals = append(removals, hook.Key+"-")
		}
	}
	summary := "waits for " + phase + " hook " + model.Few(names)
	if len(removals) == 0 {
		return summary, model.Remedy{
			Text:    "Leave this hook to the control plane manager, and read its log: it guards the removal of an etcd member.",
			Command: v.Shell().On(machine, "describe"),
		}
	}
	return summary, model.Remedy{
		Text:    "Mend the hook's owner; the hook has no timeout. Removing the annotation skips its work, and the server is then destroyed.",
		Command: v.Shell().On(machine, "annotate", removals...),
	}
}
