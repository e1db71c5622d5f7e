package narrate

import (
	"cmp"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/phrase"
)

// adviceText words a fix that limbo cannot carry out: by the cause's evidence, or else by its reason.
func adviceText(cause *model.Cause, fix model.Fix) string {
	owner := cause.Entry.Owner
	forTrouble := troubleAdvice[leading[evidence.Trouble](cause).Reason]
	switch {
	case (cause.Reason == model.NoReadyPod || cause.Reason == model.LeaseExpired) && forTrouble != "":
		return forTrouble + " " + pendingCleanup
	case cause.Reason == model.NoControllerFound && isNeverReconciled(cause):
		return "Check whether its controller ever ran for it, here or where the manifest was copied from. " +
			"If it did, install it again. If not, there is nothing to clean up."
	case cause.Reason == model.NoControllerFound && leading[evidence.NamespaceDeleting](cause).Name != "":
		return "Install the controller again, in a namespace that is not being deleted. " + pendingCleanup
	case leading[evidence.NoCreation](cause).Namespace != "" && withoutCreation[cause.Reason] != "":
		return withoutCreation[cause.Reason]
	case cause.Reason == model.PodsReady && bestClue(cause).advice != "":
		return "Read the controller's log. " + bestClue(cause).advice
	case cause.Reason == model.StillReferenced && cause.Confidence != model.Certain && !cause.Entry.Guard:
		return "Its controller may wait for that: check its log first. If it does, point what refers to it elsewhere, " +
			"or delete that if nobody needs it."
	case leading[evidence.Budget](cause).AllowsNone:
		return "Relax the PodDisruptionBudget: it wants every Pod, so no more replicas would help. The drain then goes on."
	case leading[evidence.NoSuchUser](cause).Kind != "":
		return "Look for that " + leading[evidence.NoSuchUser](cause).Kind + " in the remote system too, and remove it. " +
			"If there is none, the controller goes by a stale record, such as a finalizer that the last user left."
	case leading[evidence.Reserved](cause).Claim.Name != "":
		return "If this lasts, kube-controller-manager has missed that the Pod went. " +
			"Read its log, and check that nothing uses the devices before you force."
	case cause.Reason == model.VolumeAttached && leading[evidence.Volume](cause).Unused:
		return "No Pod on that node uses the volume. Check that the node and its CSI driver run: " +
			"the volume is detached only once the kubelet has unmounted it."
	case fix.ID == model.FixRetain:
		return "Check the reclaim policy of its volumes first, and set it to Retain to keep the data. " +
			"limbo could not read it, and so offers no step that could destroy a volume."
	case cause.Reason == model.ShuttingDown && leading[evidence.LongGrace](cause).Pod.Name != "":
		return "Wait, if its containers are still at work. A preStop hook that waits in vain holds the Pod " +
			"for all of its grace period."
	case len(leading[evidence.LeftToUnmount](cause).Drivers) > 0:
		unmounting := leading[evidence.LeftToUnmount](cause)
		return "The containers of " + unmounting.Pod.String() + " have ended, so a volume probably cannot be unmounted. " +
			"On its node, read the log of CSI driver " + phrase.Few(unmounting.Drivers) + ", and the kubelet's."
	case leading[evidence.LeftToUnmount](cause).Pod.Name != "":
		return "The containers of " + leading[evidence.LeftToUnmount](cause).Pod.String() + " have ended. " +
			"Its sandbox and its volumes are left: look for its UID and for UnmountVolume in the kubelet's log."
	case leading[evidence.PluginRuns](cause).Name != "":
		plugin := leading[evidence.PluginRuns](cause)
		return "Plugin " + plugin.Name + " runs on the node, and fails. Read the log of " + plugin.Pod.String() + ". " +
			"A new Pod there renews the plugin's configuration and its token."
	case leading[evidence.Plugin](cause).Uninstalled:
		return "The kubelet still calls " + leading[evidence.Plugin](cause).Name + ", and no DaemonSet has that name. " +
			"If it was uninstalled, install it again, or take its configuration off the node."
	case cause.Reason == model.CleanupFailed && cause.Subject.Key().Kind == model.KindPod && cause.Finalizer == "":
		return kubeletAdvice(evidence.Said(cause.Evidence[0]))
	case (cause.Reason == model.LeaseRenewed || cause.Reason == model.NothingVisible) && suspect(cause) != "":
		return "Run " + previewOfForce + " on it, which changes nothing, and shows whether a webhook refuses " +
			"the update. If none does, read the log of " + cmp.Or(owner, "its controller") + "."
	case cause.Reason == model.LeaseRenewed && leading[evidence.JobGone](cause).Job != "":
		return "Read the log of kube-controller-manager. If no update is refused there, the Job controller has missed " +
			"that the Job went. With no Job left to count a Pod, forcing leaks nothing."
	case cause.Reason == model.LeaseRenewed && cause.Entry.Lease != "" && owner != "":
		return "Read the log of " + owner + ". Its Lease names the leader, which may run outside this cluster."
	case leading[evidence.JudgesDeletion](cause).Webhook != "":
		return "Run limbo delete --dry-run on " + leading[evidence.JudgesDeletion](cause).Object.String() +
			", which changes nothing, and shows whether a webhook refuses that. If none does, read the log of " +
			cmp.Or(owner, "the controller") + "."
	case cause.Class() == model.Unexplained && cause.Finalizer == model.FinalizerForeground && len(cause.Evidence) == 0:
		return "Read the log of kube-controller-manager. If it does not name the object, " +
			"the garbage collector has lost track of it, and a restart makes it look again."
	case cause.Reason == model.NothingVisible && cause.Entry.Guard && len(cause.Evidence) == 0:
		return "If nothing uses it, " + cmp.Or(owner, "its controller") + " has missed that. Any change to the object, " +
			"such as a new annotation, makes it look again. If that does not help, read its log."
	case cause.Reason == model.NodeNotReady && kubeletsComplaint(cause) != "":
		return "Fix what its kubelet reports. It will then end the Pods. A node that reports is not out of service."
	case leading[evidence.NoHookWork](cause).Work.Name != "":
		return "The addon's manager on the hub creates the hook. Check that it runs, and read its log."
	case leading[evidence.HookNotApplied](cause).Manifest != "":
		return "Fix that on the managed cluster. The agent then applies the hook."
	case cause.Reason == model.LeaseExpired && leading[evidence.ReadyPods](cause).Count > 0:
		return "Read the log of " + leading[evidence.ReadyPods](cause).Workload.String() + ", which runs and does not " +
			"lead: check its rights to that Lease, and else restart it. " + pendingCleanup
	case cause.Reason == model.MemberNotReady:
		return memberAdvice(cause)
	case cause.Reason == model.ControllerUnknown:
		return unknownControllerAdvice(cause)
	}
	lagging := "Read the log of " + cmp.Or(owner, "its controller") + ". Retries back off, so it can lag a fix by minutes."
	return cmp.Or(advice[cause.Reason], lagging)
}

// kubeletAdvice is for a Pod that cannot be torn down, where the error names no plugin.
func kubeletAdvice(warning string) string {
	if strings.Contains(warning, "cni plugin not initialized") || strings.Contains(warning, "cni config uninitialized") {
		return "Its node has no CNI configuration. Get the network plugin running there again, or install it again. " +
			"The kubelet then tears the Pod down."
	}
	return "Fix the error on its node, starting with the logs of the kubelet and the container runtime. " +
		"The kubelet tries again by itself."
}

func unknownControllerAdvice(cause *model.Cause) string {
	_, isPowerless := powerlessSuspect(cause)
	switch {
	case len(leading[evidence.OtherCopies](cause).Workloads) > 0:
		return "Find out which copy served it. If that has gone, bring it back, or clean up by hand before you force."
	case leading[evidence.OtherShard](cause).Selector != "":
		return "Bring back the shard that its labels name, or label it for one that runs."
	case leading[evidence.Hosted](cause).By != "":
		return "Read the object's Events, and the controller's log in " + leading[evidence.Hosted](cause).By + "."
	case leading[evidence.LateLease](cause).Holder != "":
		return "Look again in a minute. If it has been uninstalled, install it again. " + pendingCleanup
	case leading[evidence.Vacancy](cause).Left.Name != "":
		return "Check whether anything has taken its place. If not, install it again. " + pendingCleanup
	case isPowerless:
		return "Read its log. If it is the controller, give its account its roles back. " + pendingCleanup
	case cause.Entry.Owner != "":
		return "Check that " + cause.Entry.Owner + " runs, and read its log."
	case leading[evidence.RemoteAgent](cause).Manager != "":
		return "Find where that agent runs, and read its log. If its cluster is gone for good, only force is left."
	case len(leading[evidence.AllPowerful](cause).Workloads) > 0:
		return "Find out whether one of those runs the controller, and read its log. If none does, install it again."
	default:
		return "Find the controller that added the finalizer, and read its log."
	}
}

func memberAdvice(cause *model.Cause) string {
	if _, isOverdue := evidence.First[evidence.NotReleased](cause); isOverdue {
		return "Bring the member's karmada-agent back. A Work that does not preserve then deletes its object there. " +
			"If the member is gone for good, check that karmada-controller-manager runs: an old one leaves only force."
	}
	var deletes, preserves string
	for _, piece := range cause.Evidence {
		if work, ok := piece.(evidence.Carries); ok && work.Preserve {
			preserves = "A Work that preserves needs the member, to take Karmada's marks off its object."
		} else if ok {
			deletes = "A Work that does not preserve then deletes its object there; " +
				"if the member is gone for good, deleting the Cluster releases such Works."
		}
	}
	return phrase.Sentences("Bring the member back.", deletes, preserves,
		"Retries back off to 17 minutes; a change to a Work's spec wakes it.")
}

// isNeverReconciled is false of a cause that holds several objects, since its evidence may be of one alone.
func isNeverReconciled(cause *model.Cause) bool {
	return len(cause.Direct) == 1 && leading[evidence.NeverReconciled](cause).Of.Name != ""
}
