package narrate

import (
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
)

const (
	pendingCleanup = "It will then run the cleanup that is pending."
	// Retries back off to 17 minutes, some errors get none, and credentials are often read only at the start.
	mayNotRetry = "If the deletion does not then finish, restart the controller."
)

// advice holds, for each reason, the words of its fix that limbo cannot carry out.
var advice = map[model.Reason]string{
	model.ShuttingDown:    "Wait: the kubelet is stopping its containers.",
	model.PastGracePeriod: "Read the Pod's events, and the kubelet's log on its node.",

	model.PodsReady:            "Read the controller's log. Its cleanup may still be under way.",
	model.ControllerStarting:   "Wait: the controller has just been started, and will run the cleanup that is pending.",
	model.LeaseRenewed:         "Find the Lease's holder, which may run outside this cluster, and read its log.",
	model.SpokeObjectsRemain:   "Look on the managed cluster: something holds the objects, or the agent has stopped.",
	model.NoReadyPod:           "Find out why its Pods are not ready, and fix that. " + pendingCleanup,
	model.LeaseExpired:         "Start the Lease's holder, which may run outside this cluster. " + pendingCleanup,
	model.NamespaceTerminating: "Save the controller's manifest, and install it in another namespace. " + pendingCleanup,
	model.WorkloadDeleting: "Install the controller again once that workload has gone. If it cannot go, " +
		"install it under another name, or clean up by hand before you force.",
	model.NoControllerFound: "Install the controller again. " + pendingCleanup,

	model.CleanupFailed: "Fix the error that the controller reports. " + mayNotRetry,
	model.AlreadyGone: "What it tries to remove seems to be gone already. Check that in the remote system, " +
		"in the right account and region. If it is gone, and was all that there was to remove, " +
		"forcing probably leaks nothing.",
	model.StillInUse:        "Something still uses what it tries to remove. Remove or detach that, and it will finish.",
	model.DeletionProtected: protectedOnPurpose,
	model.MarkedProtected:   protectedOnPurpose,
	model.MarkedPaused: "Find out who paused it, and why. If the deletion is meant, turn that setting off. " +
		"Its controller should then run the cleanup that is pending.",
	model.DriverUnregistered: "Get the driver's Pod running on that node again. The kubelet then tears the Pod down.",
	model.OwnerMissing: "Read the controller's log. It probably needs the owner to remove this finalizer. " +
		"If it has stopped trying, do its cleanup by hand, and then force.",
	model.OwnerNotDeleted: "Read the controller's log. An operator mostly keeps such a finalizer until the owner is " +
		"deleted. If you force it, the operator may create the object again.",
	model.UserNotDeleted:    "If that user is meant to go too, delete it. The controller then removes the finalizer.",
	model.CleanupJobPending: "Read its log. The controller probably waits for it to complete.",
	model.SnapshotPending:   "Let the snapshot be taken, or else delete it. Its source is kept until then.",
	model.SnapshotGone: "The finalizer only keeps the claim for a snapshot that is being taken, and a restart does " +
		"not remove it. Check that nobody is taking one, and then force.",
	model.PodProtected: "Ask whoever runs the Pod. Let it complete, or take the annotation off: the drain then goes on. " +
		"A NodeClaim with a terminationGracePeriod waits no longer than that.",
	model.SyncRunning: "Let the sync end, or stop it with argocd app terminate-op. The deletion then begins.",
	model.PodNotEnded: "Its controller probably waits for the containers to stop. Bring the node back, " +
		"or make sure that the machine is off before you force.",
	model.CredentialsRefused: "Renew the controller's credentials, or give them the right that the error names. " +
		mayNotRetry,
	model.Throttled: "Wait: the remote API is throttling the controller, which retries by itself. " +
		"A restart only adds requests.",
	model.CleanupDenied:    deliberateRule,
	model.CleanupForbidden: "The error names an account and a right. Grant that right. " + pendingCleanup,
	model.CreationRefused: "Its cleanup has to create something in a namespace that is being deleted, " +
		"which no retry can. Do the cleanup by hand, and then force.",
	model.EndpointUnreachable: "It cannot reach a server that its cleanup needs. Bring that back, and it will finish. " +
		"If that server is gone for good, the cleanup has to be skipped, and force is the last way to do that.",
	model.ObjectNotFound: "It stops at an object that is not there. Create that again, as it was, and it will finish. " +
		"A namespace that is being deleted takes no new object: there, clean up by hand before you force.",
	model.KindNotServed: "It asks for a kind or a version that the cluster does not serve. Install that CRD again, " +
		"and it will finish. For a version that Kubernetes has removed, upgrade the controller.",
	model.FinalizerRefused: "It tries to add a finalizer, which the API server refuses once a deletion has begun. " +
		"If that keeps happening it is a bug: upgrade the controller, or clean up by hand before you force.",
	model.AlreadyFailing: "Fix that error: many controllers meet it again before they reach their cleanup. " +
		"The log shows whether this one does.",
	model.RightsMissing: "Restore its roles and bindings from the manifests that installed it. " + pendingCleanup,
	model.AccountMissing: "Create the ServiceAccount again, then restart the controller for a new token. " +
		pendingCleanup,
	model.NodePluginDown: "Get the plugin's Pod running on that node. The kubelet then tears the Pod down.",
	model.NodeAgentMissing: "Check whether the node is gone for good, with what it held. If so, no controller " +
		"is likely to release the object, and forcing leaks nothing of that node's. If not, let the node join again.",
	model.ReferenceMissing: "Create it again, as it was: the cleanup probably needs it. " + mayNotRetry,
	model.StillReferenced:  "Delete what refers to it, or point that elsewhere. Its controller probably waits for that.",
	model.CopyPending: "Let the claim be provisioned, which may take a Pod that uses it, or else delete the claim. " +
		"Its source is kept until then.",
	model.BudgetRefuses: "Scale the workload up so that one more Pod is ready, or relax the PodDisruptionBudget. " +
		"The drain then goes on.",
	model.BudgetsOverlap: "The API server evicts no Pod that has two PodDisruptionBudgets, whatever they allow. " +
		"Narrow or delete one. The drain then goes on.",
	model.UnknownProvisioner: "Delete the group's resources in AWS by hand. Its status names them.",
	model.InstanceGroupError: "Fix the spec, IAM or the AWS resource: only instance-manager's log says which. " +
		"The group is then deleted without a drain.",

	model.APIServiceUnavailable: "Bring back the server behind the APIService. Every waiting namespace then finishes.",
	model.ConversionWebhookDown: "Bring back the Pods behind the webhook's Service.",
	model.WebhookUnreachable: "Get the webhook to answer, starting with the Pods behind its Service. " +
		"The cleanup then goes on.",
	model.RequestDenied:  deliberateRule,
	model.PolicyMayDeny:  deliberateRule,
	model.VolumeAttached: "Stop the Pods that use the volume on that node, and it will be detached.",
	model.NodeNotReady:   "Bring the node back. Its kubelet will then end the Pods.",

	model.HubCleanupNotStarted: "Turn the ResourceCleanup gate back on. The hub will then delete the addons and works.",
	model.NoManagementPolicies: "Set spec.managementPolicies to [Observe] to keep the external resource, " +
		"or to [Observe, Delete] to have it deleted. The deletion then goes on.",
	model.AddonPreDeleteHook: "Find out why the hook's Job or Pod does not succeed on the managed cluster.",
	model.AddonAbandoned:     "Check what the addon installed on the managed cluster. Its hook will not uninstall it.",
	model.AgentOffline:       "Bring the work agent back, and it will delete the workloads there.",
	model.AgentSilent:        "Check that the work agent runs on the managed cluster, and can reach the hub.",
	model.ManagedClusterGone: "Only the managed cluster can finish it. Register that cluster again, if it still exists.",
	model.AgentAccessMissing: "Create that RoleBinding again, like another cluster's. " +
		"The agent will then delete the workloads from the managed cluster.",

	model.AgentRoleMissing: "Create a ManagedCluster again. The hub deletes that role with its last cluster, " +
		"and brings it back with the next. The agent then finishes.",
	model.EvictionPending: "To keep them, create that ManifestWork again on the hub with the same manifests, " +
		"which calls the eviction off. To be rid of them, wait.",
	model.MemberSecretMissing: "Create the Secret again, with the member's token and CA. " +
		"Karmada then finishes the Works.",
	model.MemberMissing:          "Check what each Work carries. No controller will take that off the member.",
	model.PreservedObjectMissing: "Check on the member whether the object that the Work carries is there.",
	model.NotRescheduled:         "Check that karmada-scheduler runs, and has another place for the bindings.",

	model.ClusterDenied: "This is by design. Leave it, if the works are to stay: the hub deletes none of a denied " +
		"cluster's. Otherwise delete them, and its addons first.",

	model.PodNotCompleted:  "Let the Pod complete, or delete it. The drain then goes on.",
	model.BeforeDeleteHook: "Let the extension finish, or fix it.",
	model.NodeDraining: "Free the Pod in the workload cluster: under a PodDisruptionBudget, " +
		"one more ready replica does it. A drain timeout harms the Pods as skipping does; set one in the " +
		"MachineDeployment's template, since a MachineSet reverts it on a Machine.",
	model.WorkloadClusterUnreachable: "Restore the manager's route to the workload cluster, or its kubeconfig Secret. " +
		"The Machines then finish.",
	model.ClusterMissing: "Install the infrastructure provider again, and create a Cluster of that name " +
		"that refers to one of its kinds. The workers then finish, and their servers are destroyed.",
	model.VolumesDetaching: "Fix the CSI driver in the workload cluster, or set a detach timeout.",
	model.ProviderMissing:  "Install the provider again. It will then destroy what it had created.",
	model.MachineHook:      "Fix the hook's owner, starting with its log. The hook has no timeout.",
	model.ClusterClassMissing: "Create the ClusterClass again; " +
		"until then the webhook also refuses to let the finalizer go. " +
		"The deletion then destroys the cluster's servers.",

	model.WebhookFailsOpen: checkGuard,
	model.NodeOutOfService: checkGuard,
	model.HiddenContents:   "Look at the types that its conditions name, with the right to list them.",
	model.CouldNotRead:     "Look again with the right to read what is missing, or once the server answers.",
	model.UninstallUnfinished: "Unless Helm is still running, uninstall again, which deletes the release's objects; " +
		"add --no-hooks if a pre-delete hook fails. Deleting this Secret instead would abandon them all.",
}

const checkGuard = "Check whether the guard that its annotation names has been put back."

const protectedOnPurpose = "Somebody protected it from deletion on purpose. If the deletion is meant, " +
	"turn the protection off: the controller then destroys it. If not, save the manifest and keep the protection."

const deliberateRule = "Meet the rule's condition, or have its owner exempt objects that are being deleted. " +
	"A rule that denies the object's updates denies force too. " +
	"Failing open does not help: this is an answer, and no outage."

// troubleAdvice holds what to do about each reason for which a controller's Pod does not run.
var troubleAdvice = map[string]string{
	evidence.OOMKilled:     "Raise its memory limit.",
	evidence.Unschedulable: "Give its Pod a node that it fits on.",
	evidence.Unhealthy:     "Fix what its probe fails on.",
	evidence.NodeNotReady:  "Bring its node back, or get a Pod of it running on another.",
	evidence.OverQuota:     "Raise the ResourceQuota of its namespace, or free some of it.",
	evidence.FailedCreate:  "Fix what keeps its Pods from being created.",
	"CrashLoopBackOff":     fixCrash,
	"ImagePullBackOff":     fixImage,
	"ErrImagePull":         fixImage,
}

const (
	fixCrash = "Fix what it crashes on, which limbo logs shows from its previous run."
	fixImage = "Fix the name of its image, or the Secret that pulls it."
)
