package narrate

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/phrase"
)

func controllerSummary(r *model.Report, cause *model.Cause) string {
	workload, lease := cause.Subject.Path(), leading[evidence.Lease](cause)
	trouble := leading[evidence.Trouble](cause)
	switch cause.Reason {
	case model.PodsReady:
		return workload + " is running, but " + bestClue(cause).summary
	case model.LeaseRenewed:
		if lease.JustReleased {
			return lease.Lease.Name + " is changing its leader"
		}
		if job := leading[evidence.JobGone](cause).Job; job != "" {
			return lease.Lease.Name + " is running, but has not removed it, though Job " + job + " has gone" + suspect(cause)
		}
		return lease.Lease.Name + " is running, but has not removed it" + suspect(cause)
	case model.ControllerStarting:
		return workload + " is starting"
	case model.ScaledToZero:
		return workload + " is scaled to 0"
	case model.NoReadyPod:
		if trouble.Reason != "" {
			return workload + " has no ready Pod: " + trouble.Reason
		}
		if own := leading[evidence.OwnPod](cause).Pod; own.Name != "" {
			return workload + " has no ready Pod, and can start none until its own Pod " + own.Name + " has gone"
		}
		return workload + " has no ready Pod"
	case model.NodePluginDown:
		return "has no ready Pod on node " + leading[evidence.Plugin](cause).Node
	case model.RightsMissing:
		return "is running, but may not update " + leading[evidence.Access](cause).Resource
	case model.AccountMissing:
		return "is running, but its " + leading[evidence.Access](cause).Account.String() + " does not exist"
	case model.NamespaceTerminating:
		return workload + " lives in a namespace that is being deleted"
	case model.WorkloadDeleting:
		return workload + " is being deleted, and has no ready Pod"
	case model.LeaseExpired:
		if lease.JustReleased {
			return "has stopped: Lease " + lease.Lease.Path() + " was released " + phrase.Age(r.Now, lease.Renewed) + " ago"
		}
		stale := "Lease " + lease.Lease.Path() + " has not been renewed for " + phrase.Age(r.Now, lease.Renewed)
		if trouble.Reason != "" {
			return stale + "; " + trouble.Of.String() + " is not ready: " + trouble.Reason
		}
		return stale
	case model.NoControllerFound:
		return "no controller found for " + phrase.Few(missingControllers(cause))
	case model.CleanupFailed, model.AlreadyGone, model.StillInUse, model.DeletionProtected, model.CredentialsRefused,
		model.Throttled, model.CleanupDenied, model.CleanupForbidden, model.CreationRefused, model.EndpointUnreachable,
		model.ObjectNotFound, model.KindNotServed, model.FinalizerRefused:
		if none, found := evidence.First[evidence.NoSuchUser](cause); found {
			return "reports " + observation(r, cause.Evidence[0]) + "; yet " + observation(r, none)
		}
		return "reports " + observation(r, cause.Evidence[0])
	case model.AlreadyFailing:
		return "has an error that may be older than its deletion: " + evidence.Said(cause.Evidence[0])
	case model.UnknownProvisioner:
		return "has provisioner " + leading[evidence.Field](cause).Value + ", which instance-manager no longer knows"
	case model.ControllerUnknown:
		if len(leading[evidence.OtherCopies](cause).Workloads) > 0 {
			return "its controller runs only for other namespaces: this one's copy has probably gone"
		}
		if other := leading[evidence.OtherShard](cause).Workload; other.Name != "" {
			return other.Path() + " does not watch objects with its labels, and limbo finds no shard that does"
		}
		if hosted, found := evidence.First[evidence.Hosted](cause); found {
			return observation(r, hosted)
		}
		if late, found := evidence.First[evidence.LateLease](cause); found {
			return "its controller has probably just gone: " + late.Holder + " has stopped renewing its Lease"
		}
		if left, found := evidence.First[evidence.Vacancy](cause); found {
			return vacancySummary(r, left)
		}
		if suspect, found := powerlessSuspect(cause); found {
			return "its controller may be " + suspect.Path() + ", which seems to have lost its rights"
		}
		if written := leading[evidence.StatusWritten](cause).At; !written.IsZero() {
			return "its controller wrote a status " + phrase.Age(r.Now, written) + " ago, and runs elsewhere or has just gone"
		}
		if driver := leading[evidence.NoSidecar](cause).Driver; driver != "" {
			return "limbo cannot see CSI driver " + driver + ", which removes it: that may run elsewhere, or have gone"
		}
		if owner := leading[evidence.Catalogued](cause).Entry.Owner; owner != "" {
			if leading[evidence.Match](cause).Tied {
				return owner + " removes it, and limbo cannot tell where that runs"
			}
			return owner + " removes it, and limbo cannot see that controller"
		}
		if agent := leading[evidence.RemoteAgent](cause).Manager; agent != "" {
			return "it was added by " + agent + ", which limbo cannot find here, and which may run on another cluster"
		}
		if powerful := leading[evidence.AllPowerful](cause).Workloads; len(powerful) > 0 {
			return "no workload is named for its controller: that has gone, or is in " + phrase.Names(powerful)
		}
		return "limbo cannot tell which controller removes it" + objectClue(cause).summary
	case model.NothingVisible:
		if r.Origin.Partial {
			return "what it waits for is not in this dump"
		}
		return "nothing that limbo can see is left for it to wait for" + suspect(cause)
	case model.NotMoving:
		if judge, found := evidence.First[evidence.JudgesDeletion](cause); found {
			return judge.Object.String() + " has not been deleted; webhook " + judge.Webhook + " may refuse that"
		}
		if cause.Finalizer == model.FinalizerForeground && !r.Origin.Partial {
			return "the garbage collector has not deleted its dependents, and nothing that limbo can see stops it"
		}
		return "what it waits for is not going"
	}
	return ""
}

func vacancySummary(r *model.Report, left evidence.Vacancy) string {
	if left.Workload == "" {
		return "its controller has probably gone: nothing runs as " + left.Left.String()
	}
	return "its controller has probably gone: " + left.Workload + " last ran " + phrase.Age(r.Now, left.Renewed) + " ago"
}

// powerlessSuspect returns a workload that may be the controller, and may update nothing.
func powerlessSuspect(cause *model.Cause) (model.Ref, bool) {
	match := leading[evidence.Match](cause)
	lacksRights := []evidence.Clue{evidence.MayUpdateNothing, evidence.HasOtherTypes, evidence.NamedForKind}
	return match.Workload, match.Tied && slices.Contains(lacksRights, match.Clue)
}

// unlessIdle warns that a failure may come from a controller that no longer tries.
func unlessIdle(cause *model.Cause) string {
	if cause.Class() != model.ControllerError {
		return ""
	}
	if left := leading[evidence.Vacancy](cause); left.Left.Name != "" && left.Workload == "" {
		return "Check that its controller is still there: nothing runs as " + left.Left.String() + "."
	}
	if suspect, found := powerlessSuspect(cause); found {
		return "Check that its controller can still work: " + suspect.Path() + " may be it, and lacks rights."
	}
	if _, isUnseen := evidence.First[evidence.ReporterUnseen](cause); isUnseen {
		return "Check that its controller still runs: limbo cannot confirm that."
	}
	return ""
}

// restoreAccess warns that to bring a controller up is not enough.
func restoreAccess(cause *model.Cause) string {
	switch lacks, found := evidence.First[evidence.AlsoLacks](cause); {
	case !found:
		return ""
	case lacks.Resource == "":
		return "First create " + lacks.Account.String() + " again: no Pod can start without it."
	default:
		return "First let " + lacks.Account.String() + " update " + lacks.Resource + " again: it has lost that right."
	}
}

// missingControllers names each that was sought. Those of one project often share a finalizer.
func missingControllers(cause *model.Cause) []string {
	var names []string
	for _, piece := range cause.Evidence {
		if sought, found := piece.(evidence.NoMatch); found && !slices.Contains(names, sought.Name) {
			names = append(names, sought.Name)
		}
	}
	return names
}

// awaitedSummary words what a controller that is at work needs, or waits for.
func awaitedSummary(r *model.Report, cause *model.Cause) string {
	trouble := leading[evidence.Trouble](cause)
	switch cause.Reason {
	case model.ReferenceMissing:
		return Absence(r.Origin) + ", yet " + leading[evidence.NamedBy](cause).Object.String() + " names it"
	case model.MarkedPaused:
		return observation(r, leading[evidence.Brake](cause)) + ", so its controller probably leaves it alone"
	case model.MarkedProtected:
		return observation(r, leading[evidence.Brake](cause)) + ", which its controller probably honours"
	case model.PodProtected:
		return observation(r, leading[evidence.Brake](cause)) + ", so the drain waits for the Pod and does not evict it"
	case model.SyncRunning:
		return "Argo CD deletes nothing while " + observation(r, leading[evidence.Sync](cause))
	case model.SnapshotGone:
		return "no VolumeSnapshot names it any more, so the snapshot controller will not look at it again"
	case model.PodNotEnded:
		return nodeState(r, cause.Subject) + ", so no kubelet reports that the Pod has ended"
	case model.NodeAgentMissing:
		return nodeState(r, cause.Subject) + ", so the controller that ran on it is lost too"
	case model.DriverUnregistered:
		return "does not list CSI driver " + leading[evidence.Plugin](cause).Name + ", so the kubelet cannot unmount"
	case model.CleanupJobPending:
		summary := "cleans up after " + leading[evidence.StartedFor](cause).Object.String() + ", and has not completed"
		if trouble.Reason != "" {
			summary += ": " + trouble.Reason
		}
		return summary
	case model.OwnerMissing:
		if reserved, found := evidence.First[evidence.Reserved](cause); found {
			return "has gone, yet " + reserved.Claim.String() + " is still reserved for it"
		}
		return "has gone, and left the finalizer on its " + leading[evidence.Owns](cause).Dependent.String()
	case model.OwnerNotDeleted:
		return "is not being deleted, and owns " + leading[evidence.Owns](cause).Dependent.String()
	case model.UserNotDeleted:
		return "is not being deleted, and " + leading[evidence.Keeps](cause).Kept.String() + " is kept for it"
	case model.SnapshotPending:
		summary := "is not ready, and is to be taken of " + leading[evidence.Users](cause).Of.String()
		if failure := leading[evidence.Field](cause).Value; failure != "" {
			summary += ": " + failure
		}
		return summary
	case model.CopyPending:
		return "is Pending, and is to be filled from " + leading[evidence.Users](cause).Of.String()
	case model.StillReferenced:
		return "still refers to " + leading[evidence.Users](cause).Of.String()
	}
	return ""
}

func nodeState(r *model.Report, node model.Ref) string {
	if node.UID == "" {
		return Absence(r.Origin)
	}
	return "is not Ready"
}

// suspect adds the first webhook that may refuse to let a finalizer go.
func suspect(cause *model.Cause) string {
	if webhook := leading[evidence.UntestedWebhook](cause).Webhook; webhook != "" {
		return "; webhook " + webhook + " may refuse the update that removes it"
	}
	return ""
}
