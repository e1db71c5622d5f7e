package model

import (
	"maps"
	"slices"
)

// Reason is a stable code for a cause, finer than its Class. docs/causes.md lists them.
type Reason string

// The reasons, by class.
const (
	ShuttingDown    Reason = "shutting-down"
	PastGracePeriod Reason = "past-grace-period"

	PodsReady          Reason = "pods-ready"
	ControllerStarting Reason = "controller-starting"
	LeaseRenewed       Reason = "lease-renewed"
	SpokeObjectsRemain Reason = "spoke-objects-remain"

	ScaledToZero         Reason = "scaled-to-zero"
	NoReadyPod           Reason = "no-ready-pod"
	NamespaceTerminating Reason = "namespace-terminating"
	WorkloadDeleting     Reason = "workload-deleting"
	LeaseExpired         Reason = "lease-expired"
	NodePluginDown       Reason = "node-plugin-down"
	DriverUnregistered   Reason = "driver-unregistered"

	NoControllerFound Reason = "no-controller-found"

	CleanupFailed       Reason = "cleanup-failed"
	AlreadyGone         Reason = "already-gone"
	StillInUse          Reason = "still-in-use"
	DeletionProtected   Reason = "deletion-protected"
	CredentialsRefused  Reason = "credentials-refused"
	Throttled           Reason = "throttled"
	CleanupDenied       Reason = "cleanup-denied"
	CleanupForbidden    Reason = "cleanup-forbidden"
	CreationRefused     Reason = "creation-refused"
	EndpointUnreachable Reason = "endpoint-unreachable"
	ObjectNotFound      Reason = "object-not-found"
	KindNotServed       Reason = "kind-not-served"
	FinalizerRefused    Reason = "finalizer-refused"
	AlreadyFailing      Reason = "already-failing"
	RightsMissing       Reason = "rights-missing"
	AccountMissing      Reason = "account-missing"
	InstanceGroupError  Reason = "instance-group-error"
	UnknownProvisioner  Reason = "unknown-provisioner"

	APIServiceUnavailable Reason = "apiservice-unavailable"
	ConversionWebhookDown Reason = "conversion-webhook-down"

	WebhookUnreachable Reason = "webhook-unreachable"
	RequestDenied      Reason = "request-denied"
	PolicyMayDeny      Reason = "policy-may-deny"

	ClaimMounted      Reason = "claim-mounted"
	VolumeBound       Reason = "volume-bound"
	VolumeAttached    Reason = "volume-attached"
	ClusterNotDeleted Reason = "cluster-not-deleted"
	ClusterDenied     Reason = "cluster-denied"
	WorkerNotOwned    Reason = "worker-not-owned"
	StillReferenced   Reason = "still-referenced"
	CopyPending       Reason = "copy-pending"
	BudgetRefuses     Reason = "budget-refuses"
	BudgetsOverlap    Reason = "budgets-overlap"
	PodProtected      Reason = "pod-protected"
	SnapshotPending   Reason = "snapshot-pending"
	OwnerNotDeleted   Reason = "owner-not-deleted"
	UserNotDeleted    Reason = "user-not-deleted"
	MarkedProtected   Reason = "marked-protected"

	SpecPaused           Reason = "spec-paused"
	PausedAnnotation     Reason = "paused-annotation"
	ReconcilePaused      Reason = "reconcile-paused"
	MarkedPaused         Reason = "marked-paused"
	NoManagementPolicies Reason = "no-management-policies"
	HubCleanupNotStarted Reason = "hub-cleanup-not-started"
	HubCleanupOff        Reason = "hub-cleanup-off"

	AddonPreDeleteHook Reason = "addon-pre-delete-hook"
	AddonHookFailed    Reason = "addon-hook-failed"
	BeforeDeleteHook   Reason = "before-delete-hook"
	CleanupJobPending  Reason = "cleanup-job-pending"
	SyncRunning        Reason = "sync-running"
	MachineHook        Reason = "machine-hook"
	PodNotCompleted    Reason = "pod-not-completed"
	NodeDraining       Reason = "node-draining"
	VolumesDetaching   Reason = "volumes-detaching"

	NodeNotReady               Reason = "node-not-ready"
	NodeMissing                Reason = "node-missing"
	NodeAgentMissing           Reason = "node-agent-missing"
	PodNotEnded                Reason = "pod-not-ended"
	AgentOffline               Reason = "agent-offline"
	MemberNotReady             Reason = "member-not-ready"
	WorkloadClusterUnreachable Reason = "workload-cluster-unreachable"

	NamespaceMissing         Reason = "namespace-missing"
	ReferenceMissing         Reason = "reference-missing"
	OwnerMissing             Reason = "owner-missing"
	SnapshotGone             Reason = "snapshot-gone"
	WorksAbandoned           Reason = "works-abandoned"
	AddonAbandoned           Reason = "addon-abandoned"
	AgentAccessMissing       Reason = "agent-access-missing"
	AgentRoleMissing         Reason = "agent-role-missing"
	MemberMissing            Reason = "member-missing"
	MemberSecretMissing      Reason = "member-secret-missing"
	PreservedObjectMissing   Reason = "preserved-object-missing"
	CopyMissing              Reason = "copy-missing"
	ParentBindingMissing     Reason = "parent-binding-missing"
	ClusterClassMissing      Reason = "cluster-class-missing"
	ProviderMissing          Reason = "provider-missing"
	ClusterMissing           Reason = "cluster-missing"
	MachineSetMissing        Reason = "machine-set-missing"
	MachineDeploymentMissing Reason = "machine-deployment-missing"

	OwnerCycle            Reason = "owner-cycle"
	InvalidOwnerReference Reason = "invalid-owner-reference"
	DependentRecreated    Reason = "dependent-recreated"
	MisplacedFinalizer    Reason = "misplaced-finalizer"

	ControllerUnknown Reason = "controller-unknown"
	NothingVisible    Reason = "nothing-visible"
	NotMoving         Reason = "not-moving"
	HiddenContents    Reason = "hidden-contents"
	AgentSilent       Reason = "agent-silent"
	CopyNotReleased   Reason = "copy-not-released"
	NotRescheduled    Reason = "not-rescheduled"
	CouldNotRead      Reason = "could-not-read"

	NamespaceGone       Reason = "namespace-gone"
	ManagedClusterGone  Reason = "managed-cluster-gone"
	EvictionPending     Reason = "eviction-pending"
	BindingGone         Reason = "binding-gone"
	TemplateGone        Reason = "template-gone"
	TemplateUnused      Reason = "template-unused"
	UninstallUnfinished Reason = "uninstall-unfinished"

	WebhookFailsOpen Reason = "webhook-fails-open"
	NodeOutOfService Reason = "node-out-of-service"
)

// traits are what holds for every cause with one Reason.
type traits struct {
	class Class
	// forcingHelps says that removing the finalizer would get the object past the cause,
	// and that no other fix does the same at less cost.
	forcingHelps bool
	// needsCreation says that the proper fix is to create the cause's subject again.
	needsCreation bool
}

var reasons = map[Reason]traits{
	ShuttingDown:    {class: GracePeriod},
	PastGracePeriod: {class: GracePeriod},

	PodsReady:          {class: ControllerRunning, forcingHelps: true},
	ControllerStarting: {class: ControllerRunning},
	LeaseRenewed:       {class: ControllerRunning, forcingHelps: true},
	SpokeObjectsRemain: {class: ControllerRunning, forcingHelps: true},

	ScaledToZero:         {class: ControllerDown, forcingHelps: true},
	NoReadyPod:           {class: ControllerDown, forcingHelps: true},
	NamespaceTerminating: {class: ControllerDown, forcingHelps: true},
	WorkloadDeleting:     {class: ControllerDown, forcingHelps: true},
	LeaseExpired:         {class: ControllerDown, forcingHelps: true},
	NodePluginDown:       {class: ControllerDown},
	DriverUnregistered:   {class: ControllerDown},

	NoControllerFound: {class: ControllerMissing, forcingHelps: true},

	CleanupFailed:       {class: ControllerError, forcingHelps: true},
	AlreadyGone:         {class: ControllerError, forcingHelps: true},
	StillInUse:          {class: ControllerError, forcingHelps: true},
	DeletionProtected:   {class: ControllerError, forcingHelps: true},
	CredentialsRefused:  {class: ControllerError, forcingHelps: true},
	Throttled:           {class: ControllerError, forcingHelps: true},
	CleanupDenied:       {class: ControllerError, forcingHelps: true},
	CleanupForbidden:    {class: ControllerError, forcingHelps: true},
	CreationRefused:     {class: ControllerError, forcingHelps: true},
	EndpointUnreachable: {class: ControllerError, forcingHelps: true},
	ObjectNotFound:      {class: ControllerError, forcingHelps: true},
	KindNotServed:       {class: ControllerError, forcingHelps: true},
	FinalizerRefused:    {class: ControllerError, forcingHelps: true},
	AlreadyFailing:      {class: ControllerError, forcingHelps: true},
	RightsMissing:       {class: ControllerError, forcingHelps: true},
	AccountMissing:      {class: ControllerError, forcingHelps: true},
	InstanceGroupError:  {class: ControllerError, forcingHelps: true},
	UnknownProvisioner:  {class: ControllerError, forcingHelps: true},

	APIServiceUnavailable: {class: APIUnavailable},
	ConversionWebhookDown: {class: APIUnavailable},

	WebhookUnreachable: {class: Webhook},
	RequestDenied:      {class: Webhook},
	PolicyMayDeny:      {class: Webhook},

	ClaimMounted:      {class: InUse, forcingHelps: true},
	VolumeBound:       {class: InUse, forcingHelps: true},
	VolumeAttached:    {class: InUse, forcingHelps: true},
	ClusterNotDeleted: {class: InUse, forcingHelps: true},
	ClusterDenied:     {class: InUse},
	WorkerNotOwned:    {class: InUse},
	StillReferenced:   {class: InUse, forcingHelps: true},
	CopyPending:       {class: InUse},
	BudgetRefuses:     {class: InUse},
	BudgetsOverlap:    {class: InUse},
	PodProtected:      {class: InUse},
	SnapshotPending:   {class: InUse},
	OwnerNotDeleted:   {class: InUse, forcingHelps: true},
	UserNotDeleted:    {class: InUse, forcingHelps: true},
	MarkedProtected:   {class: InUse, forcingHelps: true},

	SpecPaused:           {class: Paused},
	PausedAnnotation:     {class: Paused},
	ReconcilePaused:      {class: Paused},
	MarkedPaused:         {class: Paused, forcingHelps: true},
	NoManagementPolicies: {class: Paused},
	HubCleanupNotStarted: {class: Paused},
	HubCleanupOff:        {class: Paused},

	AddonPreDeleteHook: {class: Hook, forcingHelps: true},
	AddonHookFailed:    {class: Hook, forcingHelps: true},
	BeforeDeleteHook:   {class: Hook},
	CleanupJobPending:  {class: Hook, forcingHelps: true},
	SyncRunning:        {class: Hook},
	MachineHook:        {class: Hook},
	PodNotCompleted:    {class: Hook},
	NodeDraining:       {class: Hook},
	VolumesDetaching:   {class: Hook},

	NodeNotReady:               {class: RemoteUnreachable},
	NodeMissing:                {class: RemoteUnreachable},
	NodeAgentMissing:           {class: RemoteUnreachable, forcingHelps: true},
	PodNotEnded:                {class: RemoteUnreachable, forcingHelps: true},
	AgentOffline:               {class: RemoteUnreachable, forcingHelps: true},
	MemberNotReady:             {class: RemoteUnreachable, forcingHelps: true},
	WorkloadClusterUnreachable: {class: RemoteUnreachable},

	NamespaceMissing:         {class: MissingDependency},
	ReferenceMissing:         {class: MissingDependency, forcingHelps: true, needsCreation: true},
	OwnerMissing:             {class: MissingDependency, forcingHelps: true},
	SnapshotGone:             {class: MissingDependency, forcingHelps: true},
	WorksAbandoned:           {class: MissingDependency},
	AddonAbandoned:           {class: MissingDependency, forcingHelps: true},
	AgentAccessMissing:       {class: MissingDependency, forcingHelps: true, needsCreation: true},
	AgentRoleMissing:         {class: MissingDependency, forcingHelps: true},
	MemberMissing:            {class: MissingDependency, forcingHelps: true},
	MemberSecretMissing:      {class: MissingDependency, forcingHelps: true, needsCreation: true},
	PreservedObjectMissing:   {class: MissingDependency, forcingHelps: true},
	CopyMissing:              {class: MissingDependency},
	ParentBindingMissing:     {class: MissingDependency},
	ClusterClassMissing:      {class: MissingDependency, needsCreation: true},
	ProviderMissing:          {class: MissingDependency, forcingHelps: true},
	ClusterMissing:           {class: MissingDependency, forcingHelps: true, needsCreation: true},
	MachineSetMissing:        {class: MissingDependency},
	MachineDeploymentMissing: {class: MissingDependency},

	OwnerCycle:            {class: GCBlocked},
	InvalidOwnerReference: {class: GCBlocked},
	DependentRecreated:    {class: GCBlocked},
	MisplacedFinalizer:    {class: GCBlocked, forcingHelps: true},

	ControllerUnknown: {class: Unexplained, forcingHelps: true},
	NothingVisible:    {class: Unexplained, forcingHelps: true},
	NotMoving:         {class: Unexplained},
	HiddenContents:    {class: Unexplained},
	AgentSilent:       {class: Unexplained, forcingHelps: true},
	CopyNotReleased:   {class: Unexplained},
	NotRescheduled:    {class: Unexplained},
	CouldNotRead:      {class: Unexplained},

	NamespaceGone:       {class: LeftBehind},
	ManagedClusterGone:  {class: LeftBehind},
	EvictionPending:     {class: LeftBehind},
	BindingGone:         {class: LeftBehind},
	TemplateGone:        {class: LeftBehind},
	TemplateUnused:      {class: LeftBehind},
	UninstallUnfinished: {class: LeftBehind},

	WebhookFailsOpen: {class: Loosened},
	NodeOutOfService: {class: Loosened},
}

// Reasons lists every Reason, in alphabetical order.
func Reasons() []Reason { return slices.Sorted(maps.Keys(reasons)) }

// Class is the sort of cause that the Reason is.
func (r Reason) Class() Class { return reasons[r].class }

// ForcingHelps reports whether force is among the fixes of such a cause.
func (r Reason) ForcingHelps() bool { return reasons[r].forcingHelps }

// NeedsCreation reports whether the proper fix of such a cause is to create its subject again.
func (r Reason) NeedsCreation() bool { return reasons[r].needsCreation }
