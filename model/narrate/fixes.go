package narrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/phrase"
)

// Remedy is a Fix in words, with its command.
type Remedy struct {
	ID       model.FixID `json:"id"`
	Text     string      `json:"text"`
	Command  string      `json:"command"`
	Runnable bool        `json:"runnable"`
}

// Remedies words each of a cause's fixes.
func Remedies(r *model.Report, cause *model.Cause) []Remedy {
	remedies := make([]Remedy, len(cause.Fixes))
	for i, fix := range cause.Fixes {
		remedies[i] = remedy(r, cause, fix)
	}
	return remedies
}

// FirstRemedy words a cause's least harmful fix.
func FirstRemedy(r *model.Report, cause *model.Cause) Remedy { return remedy(r, cause, cause.Fixes[0]) }

func remedy(r *model.Report, cause *model.Cause, fix model.Fix) Remedy {
	return Remedy{ID: fix.ID, Text: FixText(cause, fix), Command: fixCommand(r, cause, fix), Runnable: fix.Runnable()}
}

// action is the words of a fix that limbo can run. In the title, %s stands for its objects.
type action struct{ title, text string }

var actions = map[model.FixID]action{
	model.FixStart:   {"Start %s", "Start the controller. " + pendingCleanup},
	model.FixRestart: {"Restart %s", "Restart the controller. It then tries every pending cleanup again at once."},
	model.FixUnpause: {
		"Unpause %s",
		"Unpause it, unless a clusterctl move or a restore is under way. The deletion then goes on, " +
			"and destroys its servers.",
	},
	model.FixFailOpen: {
		"Let %s fail open",
		"Let the webhook fail open, if its backend cannot be restored now. " +
			"Requests then pass unchecked until you set it back.",
	},
	model.FixFailClosed: {
		"Have %s fail closed again",
		"Set the failurePolicy back to Fail. If the backend is still down, requests are refused again.",
	},
	model.FixDeleteWebhook: {
		"Delete %s",
		"Delete the configuration, if its backend is gone for good. None of its webhooks checks any request after that.",
	},
	model.FixDeleteAPIService: {
		"Delete %s",
		"Delete the APIService, if the server behind it is gone for good. " +
			"Namespaces can then finish, and what that API stored is not cleaned up.",
	},
	model.FixDisableConversion: {
		"Switch conversion off for %s",
		"Switch conversion off, if the webhook is gone for good. " +
			"Objects are then served unconverted, and a write through another version can drop their fields.",
	},
	model.FixStopUser: {
		"Delete %s",
		"Delete the Pod, and the claim will go. An owner may replace it with a Pod that cannot start.",
	},
	model.FixOutOfService: {
		"Taint %s out-of-service",
		"Taint the node out-of-service, only if you are sure that it is powered off. " +
			"All its Pods are deleted and its volumes detached by force, which corrupts them if it still runs. " +
			"Take the taint off again before the node comes back.",
	},
	model.FixInService: {
		"Take the out-of-service taint off %s",
		"Remove the taint, once the node has been checked. Pods can then run on it again.",
	},
	model.FixForceDelete: {
		"Delete %s with grace period 0",
		"Delete the Pod with grace period 0. That only removes the record: " +
			"its containers may run on, and a StatefulSet may start a second copy on the same data.",
	},
	model.FixCreateNamespace: {
		"Create %s",
		"Create the namespace again, which makes its objects writable. Let them finish, then delete it.",
	},
	model.FixCreateCluster: {
		"Create %s",
		"Create a Cluster of that name, with no infrastructure. " +
			"The workers then finish, and their servers are destroyed; delete it afterwards.",
	},
	model.FixBackground: {
		"Switch %s to Background",
		"Switch one member to Background. It then goes without waiting, and the others follow.",
	},
	model.FixRemoveOwner: {"Remove an owner reference from %s", "Remove that reference. With no owner left, " +
		"the object stays."},
	model.FixRemoveLabel: {
		"Remove a label from %s",
		"Remove the label that names it from the MachineSet (unconfirmed). The deletion then destroys its servers.",
	},
	model.FixRemoveParent: {
		"Remove a parent from %s",
		"Remove that entry. With no parent left, " +
			"the dependency is then deleted from the members unless its Works preserve it.",
	},
	model.FixSkipHook: {"Skip the hook of %s", "Skip the hook. Its work is not done, " +
		"and the servers are then destroyed."},
	model.FixSkipDrain: {"Skip the drain of %s", "Skip the drain. " +
		"That destroys the server under the Pods that are left on it, whatever budget protects them."},
	model.FixSkipDetach: {
		"Stop waiting for the volumes of %s",
		"Skip the wait. That destroys the server with its volumes attached.",
	},
	model.FixWake: {
		"Wake %s",
		"Wake the Work by flipping spec.suspendDispatching, so that Karmada tries again now. The object is kept. " +
			"If the Work stays, look on the member: the object is missing, or something refuses its update.",
	},
	model.FixNoPreserve: {
		"Stop %s from preserving",
		"Set preserve to false, only if you have seen that the object is missing from the member. " +
			"That releases the Work; if the object is there after all, it is deleted.",
	},
	model.FixAbandon: {
		"Give up on the member, and release %s",
		"Release its addons and works, wave by wave, only if the member is gone for good. No pre-delete hook runs, " +
			"and all that they put on the member stays there. An agent that does come back deletes that after about an hour.",
	},
	model.FixRetain: {"Set %s to Retain", ""},
	model.FixDelete: {"Delete %s", "Delete it."},
	model.FixForce:  {"Force %s", ""},
}

// FixTitle heads the Plan of a fix.
func FixTitle(fix model.Fix) string {
	if fix.ID == model.FixForce {
		return "Remove " + strings.Join(finalizersOf(fix), ", ") + " from " + objectsOf(fix)
	}
	return fmt.Sprintf(actions[fix.ID].title, objectsOf(fix))
}

func objectsOf(fix model.Fix) string {
	refs := make([]model.Ref, len(fix.Tasks))
	for i, task := range fix.Tasks {
		refs[i] = task.Ref
	}
	return phrase.Tally(refs)
}

func finalizersOf(fix model.Fix) []string {
	var names []string
	for _, task := range fix.Tasks {
		for _, step := range task.Steps {
			names = append(names, step.Finalizers...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// FixText says what a fix does, and what it costs.
func FixText(cause *model.Cause, fix model.Fix) string {
	if fix.ID == model.FixForce {
		return phrase.Sentences(forceText(cause, fix), stakes(cause, fix))
	}
	if fix.ID == model.FixRetain && fix.Runnable() {
		return "Set volume " + phrase.Few(retained(fix)) + " to Retain first, if its data is needed. " +
			"However the Pod ends, its claim then goes and the volume is destroyed."
	}
	warning := stakes(cause, fix)
	if cause.Entry.DestroysData {
		warning = phrase.Sentences("Save the data first: letting this cleanup run destroys it.", cause.Entry.Does(), warning)
	}
	warning = phrase.Sentences(warning, restoreAccess(cause))
	if !fix.Runnable() {
		return phrase.Sentences(warning, unlessIdle(cause), adviceText(cause, fix), wayAround(cause), wayIn(cause))
	}
	return phrase.Sentences(warning, retention(fix), cmp.Or(specialText(cause, fix.ID), actions[fix.ID].text),
		wayIn(cause))
}

func forceText(cause *model.Cause, fix model.Fix) string {
	when := "As a last resort"
	if cause.Reason == model.NoControllerFound {
		missing := missingControllers(cause)
		when = "If " + phrase.Few(missing) + " is gone for good"
		if len(missing) > 1 {
			when = "If all of " + phrase.Few(missing) + " are gone for good"
		}
	}
	if refuser := leading[evidence.RefusedBy](cause).Configuration; refuser.Name != "" {
		when += ", and once " + refuser.String() + " no longer refuses it"
	}
	cost := cause.Entry.Cost()
	if cause.Reason == model.AlreadyGone {
		cost = "If the remote thing is gone, as the error says, that probably leaks nothing. Otherwise: " + cost
	}
	if cause.Reason == model.ManagedClusterGone {
		cost = "What is on the managed cluster stays there."
	}
	finalizers := strings.Join(finalizersOf(fix), ", ")
	return fmt.Sprintf("%s, remove %s from %s. That cannot be undone. %s", when, finalizers, objectsOf(fix), cost)
}

// specialText is for the fixes that mean something else under one reason.
func specialText(cause *model.Cause, id model.FixID) string {
	const deleteWorks = "That deletes their workloads from the managed cluster, so first preserve any that must stay."
	switch reason := cause.Reason; {
	case id == model.FixStart && cause.Class() != model.ControllerDown:
		return "Start the workload behind its Service, which is scaled to 0. The cleanup then goes on."
	case reason == model.ReconcilePaused && cause.Entry.DestroysData:
		return "Remove the annotation. The external resource is then deleted; " +
			"to keep it, first set spec.deletionPolicy to Orphan, or take Delete out of spec.managementPolicies."
	case reason == model.ReconcilePaused:
		return "Remove the annotation, unless somebody still needs the pause. The deletion then goes on."
	case reason == model.WorkloadClusterUnreachable:
		return "Skip the drain and the wait for volumes, only if the workload cluster is gone for good. " +
			"The servers are then destroyed with whatever runs on them."
	case reason == model.CopyMissing:
		return "Set preserve to false. The object is missing from the member, so that deletes nothing, and releases the Work."
	case id == model.FixWake && reason != model.PreservedObjectMissing:
		return "Wake the Work by flipping spec.suspendDispatching, once nothing on the member refuses its request. " +
			"Karmada then tries again at once."
	case reason == model.AddonHookFailed:
		return "Delete the hook's ManifestWork. The addon manager creates it again, which runs the hook once more."
	case reason == model.VolumeBound && len(leading[evidence.Users](cause).Users) > 0:
		return "The claim is mounted by " + phrase.Names(leading[evidence.Users](cause).Users) + ". Delete it only if " +
			"that is done with the volume: no new Pod can then mount it, and it goes when the last one does."
	case reason == model.VolumeBound:
		return "Delete the claim, and the volume will go."
	case reason == model.DependentRecreated:
		return "Switch the owner to Background. Once it is gone its controller stops, and the dependents are collected."
	case reason == model.InvalidOwnerReference && leading[evidence.InvalidOwner](cause).Others > 0:
		return "Remove that reference. The garbage collector will then delete the object, unless another owner keeps it."
	case reason == model.MachineSetMissing:
		return "Remove the dangling owner reference. The Machine is then deleted in the usual way."
	case reason == model.WorkerNotOwned:
		return "Delete it yourself. Its servers are destroyed."
	case reason == model.ClusterNotDeleted:
		return "Delete the cluster. That deletes every workload that the hub put on it, so first preserve any that must stay."
	case reason == model.ManagedClusterGone && cause.Subject.Kind == "ManagedClusterAddOn":
		return "Delete the addon. Its pre-delete hook cannot run without the cluster."
	case reason == model.HubCleanupOff, reason == model.WorksAbandoned, reason == model.ManagedClusterGone,
		reason == model.ClusterDenied:
		return "Delete the works yourself. " + deleteWorks
	case reason == model.TemplateUnused:
		return "Delete it. It holds no cloud resource."
	case reason == model.BindingGone, reason == model.TemplateGone:
		carried := leading[evidence.Carries](cause)
		return fmt.Sprintf("Delete it. That deletes %s from the members unless preserve is true, and it is %t.",
			carried.Object, carried.Preserve)
	}
	return ""
}
