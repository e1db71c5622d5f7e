package narrate

import (
	"cmp"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/phrase"
)

// Title is what a cause's deletions wait on. The Summary reads on from it.
func Title(cause *model.Cause) string {
	aboutController := cause.Class() == model.ControllerDown || cause.Class() == model.ControllerRunning
	switch {
	case cause.Finalizer != "" && (aboutController || cause.Subject.Name == ""):
		return cause.Finalizer
	case cause.Subject.Name != "":
		return cause.Subject.String()
	case cause.Class() == model.GracePeriod:
		return "grace period"
	default:
		return "unknown cause"
	}
}

// Judgement gives a cause's class, and its confidence where that is less than certain.
func Judgement(cause *model.Cause) string {
	if cause.Confidence == model.Likely {
		return "(" + string(cause.Class()) + ", likely)"
	}
	return "(" + string(cause.Class()) + ")"
}

// Absence is the words for an object that limbo does not see.
func Absence(origin model.Origin) string {
	if origin.Partial {
		return "is not in this dump"
	}
	return "does not exist"
}

// fixedSummaries holds those that need nothing from the evidence.
var fixedSummaries = map[model.Reason]string{
	model.PastGracePeriod:            "a Pod is past its grace period, and its kubelet has not ended it",
	model.InstanceGroupError:         "reports currentState Error: the spec, discovery or the delete failed",
	model.RequestDenied:              "denies the cleanup",
	model.PolicyMayDeny:              "may deny the cleanup",
	model.ClusterDenied:              "is no longer accepted, and its agent keeps its access while it has works",
	model.ClusterNotDeleted:          "is not being deleted, so the hub keeps its agent's access",
	model.WorkerNotOwned:             "has the Cluster's label but is not owned by it, so it is awaited and not deleted",
	model.SpecPaused:                 "has spec.paused, which stops all that belongs to it",
	model.PausedAnnotation:           "has the annotation cluster.x-k8s.io/paused",
	model.ReconcilePaused:            "has the annotation crossplane.io/paused, which holds its deletion",
	model.NoManagementPolicies:       "has an empty spec.managementPolicies, which holds its deletion",
	model.HubCleanupNotStarted:       "the hub has not begun its cleanup",
	model.HubCleanupOff:              "the hub's cleanup is off: nothing will delete its works",
	model.AddonHookFailed:            "its pre-delete hook has failed on the managed cluster, and nothing runs it again",
	model.PodNotCompleted:            "has not completed, and the drain is told to wait for that",
	model.CopyNotReleased:            "is there, and Karmada has not taken its marks off",
	model.NodeDraining:               "is draining its Node",
	model.VolumesDetaching:           "waits for its Node's volumes to be detached",
	model.NodeNotReady:               "is not Ready, so its kubelet ends nothing",
	model.MemberNotReady:             "is not Ready, so its Works cannot finish",
	model.WorkloadClusterUnreachable: "cannot be reached by Cluster API, so its Machines can neither drain nor detach",
	model.DependentRecreated:         "was created after its owner was deleted: something recreates it",
	model.MisplacedFinalizer:         "is in spec.finalizers, where the garbage collector never looks",
	model.HiddenContents:             "the namespace holds objects that limbo cannot see",
	model.AgentSilent:                "the work agent has not acknowledged the deletion",
	model.NotRescheduled:             "karmada-scheduler has not moved its bindings off the cluster",
	model.CouldNotRead:               "what would explain it could not be read",
	model.NodeOutOfService:           "is tainted out-of-service, so no Pod can run on it",
}

// ifMissing holds what follows when the subject is missing.
var ifMissing = map[model.Reason]string{
	model.NodeMissing:              "no kubelet will answer",
	model.NamespaceMissing:         "no finalizer in it can be removed",
	model.WorksAbandoned:           "nothing is sure to delete its works",
	model.AddonAbandoned:           "no addon manager will run the pre-delete hook",
	model.AgentAccessMissing:       "the agent cannot reach its works",
	model.AgentRoleMissing:         "no agent may finish its works",
	model.MemberSecretMissing:      "Karmada cannot log in to the member",
	model.CopyMissing:              "Karmada cannot take its marks off, and never releases the Work",
	model.MemberMissing:            "no controller can release its Works",
	model.ClusterClassMissing:      "the Cluster cannot start deleting",
	model.ClusterMissing:           "the controllers of its workers give up",
	model.MachineSetMissing:        "its Machines cannot be reconciled",
	model.MachineDeploymentMissing: "its MachineSets and Machines cannot be reconciled",
}

// Summary says in a few words what is wrong.
func Summary(r *model.Report, cause *model.Cause) string {
	r = at(r, cause.Context)
	if consequence, found := ifMissing[cause.Reason]; found {
		return Absence(r.Origin) + ", so " + consequence
	}
	if cause.Reason == model.NodeNotReady && kubeletsComplaint(cause) != "" {
		return "is not Ready, and its kubelet says: " + kubeletsComplaint(cause)
	}
	if summary, found := fixedSummaries[cause.Reason]; found {
		return summary
	}
	return cmp.Or(controllerSummary(r, cause), awaitedSummary(r, cause), kubernetesSummary(r, cause),
		fleetSummary(r, cause), leftoverSummary(r, cause))
}

// leading returns the evidence that a summary rests on, or its zero value.
func leading[T model.Evidence](cause *model.Cause) T {
	piece, _ := evidence.First[T](cause)
	return piece
}

var apiFaults = map[evidence.Fault]string{
	evidence.NoService:   "its Service is missing",
	evidence.NoEndpoints: "its Service has no endpoints",
}

func kubernetesSummary(r *model.Report, cause *model.Cause) string {
	backend, volume := leading[evidence.Backend](cause), leading[evidence.Volume](cause)
	switch cause.Reason {
	case model.ShuttingDown:
		if until := leading[evidence.LongGrace](cause).Until; !until.IsZero() {
			return "a Pod is shutting down, and may take another " + phrase.Age(until, r.Now)
		}
		return "a Pod is shutting down"
	case model.APIServiceUnavailable:
		return cmp.Or(apiFaults[backend.Fault], "it does not answer") + "; no namespace can finish"
	case model.ConversionWebhookDown:
		return "its conversion webhook is down: " + observation(r, backend)
	case model.WebhookUnreachable:
		return "refuses the cleanup: " + observation(r, backend)
	case model.BudgetRefuses:
		budget := leading[evidence.Budget](cause)
		return "allows no eviction of " + phrase.Names(budget.Pods) + " from node " + budget.Node
	case model.BudgetsOverlap:
		return "is one of several budgets of " + leading[evidence.Overlap](cause).Pod.String() + ", so that cannot be evicted"
	case model.VolumeBound:
		return "is bound to volume " + volume.Name
	case model.VolumeAttached:
		return "attaches volume " + volume.Name + " to node " + volume.Node
	case model.ClaimMounted:
		mounts := leading[evidence.Mounts](cause)
		if mounts.Phase == "" {
			return "mounts claim " + mounts.Claim.Name
		}
		return "is " + mounts.Phase + " and mounts claim " + mounts.Claim.Name
	case model.OwnerCycle:
		if len(leading[evidence.Cycle](cause).Members) == 1 {
			return "owns itself, and waits for itself"
		}
		return "is in a cycle of owners that wait for each other"
	case model.InvalidOwnerReference:
		invalid := leading[evidence.InvalidOwner](cause)
		if invalid.Namespaced {
			return "is cluster-scoped and names a namespaced owner, " + invalid.Owner.String()
		}
		return "names an owner of " + invalid.Owner.APIVersion + " " + invalid.Owner.Kind + ", which is not served"
	}
	return ""
}

func fleetSummary(r *model.Report, cause *model.Cause) string {
	namedBy := leading[evidence.NamedBy](cause)
	switch cause.Reason {
	case model.AgentOffline:
		return "its agent has been offline for " + phrase.Age(r.Now, leading[evidence.Condition](cause).LastTransitionTime)
	case model.SpokeObjectsRemain:
		acknowledged := leading[evidence.OnSpoke](cause).Acknowledged
		return "the agent acknowledged the deletion " + phrase.Age(r.Now, acknowledged) + " ago, and has not finished it"
	case model.PreservedObjectMissing:
		member := leading[evidence.Carries](cause).Member
		return "may be missing on " + member + ", or that member refuses to let Karmada take its marks off"
	case model.ParentBindingMissing:
		return Absence(r.Origin) + ", yet " + namedBy.Object.Name + " is still required by it"
	case model.ProviderMissing:
		return Absence(r.Origin) + ", so Cluster API cannot look for its " + namedBy.Kind
	case model.AddonPreDeleteHook:
		return addonHookSummary(cause)
	case model.MachineHook:
		return "waits for " + observation(r, leading[evidence.Hooks](cause))
	case model.BeforeDeleteHook:
		message := leading[evidence.Message](cause).Text
		_, hooksOwn, _ := strings.Cut(message, "blocking delete: ")
		return "waits for its hook: " + cmp.Or(hooksOwn, message)
	}
	return ""
}

func addonHookSummary(cause *model.Cause) string {
	if refused, found := evidence.First[evidence.HookNotApplied](cause); found {
		return "its pre-delete hook cannot be applied on the managed cluster: " + refused.Message
	}
	if _, found := evidence.First[evidence.NoHookWork](cause); found {
		return "the work for its pre-delete hook does not exist"
	}
	return "its pre-delete hook has not completed"
}

func leftoverSummary(r *model.Report, cause *model.Cause) string {
	absence, carried := Absence(r.Origin), leading[evidence.Carries](cause).Object.String()
	switch cause.Reason {
	case model.NamespaceGone:
		return "its namespace " + absence
	case model.ManagedClusterGone:
		return "ManagedCluster " + cause.Subject.Namespace + " " + absence
	case model.EvictionPending:
		return evictionText(leading[evidence.Eviction](cause))
	case model.BindingGone:
		return "it carries " + carried + ", and its binding " + absence
	case model.TemplateGone:
		return "its template " + carried + " " + absence + ", and Karmada still propagates it"
	case model.WebhookFailsOpen:
		return "fails open, so requests pass unchecked while it is down"
	case model.UninstallUnfinished:
		return uninstallSummary(r, cause)
	case model.TemplateUnused:
		if r.Origin.Partial {
			return "likely an unused copy of a ClusterClass's template; a dump may lack its users"
		}
		return "an unused copy of a ClusterClass's template"
	}
	return ""
}

func uninstallSummary(r *model.Report, cause *model.Cause) string {
	release := leading[evidence.Release](cause)
	summary := observation(r, release)
	if release.Hook.Name != "" {
		summary += "; its hook " + release.Hook.String() + " has not completed"
	}
	if trouble := leading[evidence.Trouble](cause); trouble.Reason != "" {
		summary += ": " + trouble.Reason
	}
	return summary
}

// evictionText says what OCM's agent is about to delete, and when.
func evictionText(e evidence.Eviction) string {
	return "its ManifestWork " + e.Work + " is missing from the hub, so at " + e.At.UTC().Format(time.RFC3339) +
		" the agent deletes " + cmp.Or(phrase.Few(e.Objects), "it")
}

// kubeletsComplaint returns why a kubelet that runs has marked its own Node as not Ready.
func kubeletsComplaint(cause *model.Cause) string {
	if ready := leading[evidence.Condition](cause); ready.Status == "False" && ready.Reason == "KubeletNotReady" {
		return ready.Message
	}
	return ""
}
