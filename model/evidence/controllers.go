package evidence

import (
	"time"

	"github.com/limbo/limbo/model"
)

// AddedBy names the field managers that added a finalizer.
type AddedBy struct {
	piece
	Managers []string
}

// Catalogued is the catalogue's entry for a finalizer.
type Catalogued struct {
	piece
	Entry model.FinalizerEntry
}

// Match is one clue that a workload is a finalizer's controller.
type Match struct {
	piece
	Workload model.Ref
	Clue     Clue
	// Value is the label, name or word that matched.
	Value string
	// Tied says that another workload matches as well, so neither was chosen.
	Tied bool
}

// Clue is a way in which a workload can match a finalizer.
type Clue int

// The clues.
const (
	ProviderLabel Clue = iota + 1
	CatalogueName
	ManagerName
	ManagerLikeness
	HoldsLease
	WordInName
	WordInNamespace
	WordInAccount
	WordInImage
	MayUpdate
	WritesStatusOf
	SharesOwner
	SharesRelease
	RunsDriver
	NamedInFinalizer
	WatchesItsLabels
	WatchesItsNamespace
	MayUpdateNothing
	MayOnlyReport
	HasOtherTypes
	NamedForKind
	NamedForWork
)

// NoMatch says that no workload or live Lease has a controller's name.
type NoMatch struct {
	piece
	Name string
	// NoTrace says that nothing shows that it ever ran in this cluster, so that it may well run elsewhere.
	NoTrace bool
}

// WorksUnready is a Pod whose only container that is not ready plays no part in the controller's work.
type WorksUnready struct {
	piece
	Pod       model.Ref
	Container string
}

// ReadyPods counts those of a workload.
type ReadyPods struct {
	piece
	Workload model.Ref
	Count    int
}

// Lease is a leader-election Lease. Renewed is set only once it has expired.
type Lease struct {
	piece
	Lease   model.Ref
	Renewed time.Time
	// JustReleased says that its holder has given it up, too recently for it to have expired.
	JustReleased bool
}

// LateLease is a Lease whose Holder is of no workload, and has missed a renewal too recently to be sure of.
type LateLease struct {
	piece
	Lease  model.Ref
	Holder string
}

// NoLeader is a Lease that has expired, though the workload whose Pod held it has a ready one.
type NoLeader struct {
	piece
	Lease model.Ref
}

// NamespaceDeleting names a namespace in which a controller lives, or may have lived.
type NamespaceDeleting struct {
	piece
	Name string
	// Home says that it is the controller's own, and not only the object's.
	Home bool
}

// NoHolder says that no plausible workload may update a type.
type NoHolder struct {
	piece
	Resource string
}

// Holder is a user or a Pod that may update a type, and could be its controller.
type Holder struct {
	piece
	Name, Resource string
}

// Access is the account with which a controller has to update a type.
type Access struct {
	piece
	Account  model.Ref
	Resource string
}

// AlsoLacks is the account of a controller that is down. It may not update the Resource or, with none, does not exist.
type AlsoLacks struct {
	piece
	Account  model.Ref
	Resource string
}

// Trouble is why a controller's Pod does not run, or cannot be made.
type Trouble struct {
	piece
	Of model.Ref
	// Reason is Kubernetes' own, such as CrashLoopBackOff, or OverQuota.
	Reason, Message string
	Container       string
	Restarts        int
}

// Some reasons of a Trouble.
const (
	OOMKilled     = "OOMKilled"
	Unhealthy     = "Unhealthy"
	NodeNotReady  = "NodeNotReady"
	Unschedulable = "Unschedulable"
	FailedCreate  = "FailedCreate"
	OverQuota     = "exceeded quota"
)

// Plugin is a CNI plugin or a CSI driver that a node's kubelet cannot reach.
type Plugin struct {
	piece
	Name, Node string
	// Uninstalled says that no DaemonSet has any of its words.
	Uninstalled bool
}

// DownBeside is a workload with no ready Pod, in the namespace of a controller that runs.
type DownBeside struct {
	piece
	Workload model.Ref
}

// OwnPod is a Pod of a controller that holds the controller's own finalizer, and keeps its successor from starting.
type OwnPod struct {
	piece
	Pod model.Ref
}

// OnNode is the DaemonSet that looks after an object on the node which that names.
type OnNode struct {
	piece
	Object, DaemonSet model.Ref
	// Finalizer is set where that has the node's name, and the spec does not.
	Finalizer string
}

// WatchesOnly is a controller that is set to watch some namespaces, and not the object's.
type WatchesOnly struct {
	piece
	Workload   model.Ref
	Namespaces []string
}

// OtherShard is a controller that is limited to objects with other labels than a deleting one has.
type OtherShard struct {
	piece
	Workload model.Ref
	Selector string
}

// PluginRuns is the ready Pod, on a node, of the plugin that fails there.
type PluginRuns struct {
	piece
	Name string
	Pod  model.Ref
}

// AllPowerful lists the controllers of no known project that may update a type.
type AllPowerful struct {
	piece
	Workloads []model.Ref
}

// OtherCopies lists the copies of a controller that may update a type in their own namespaces, and not in the object's.
type OtherCopies struct {
	piece
	Workloads []model.Ref
}

// Hosted names the platform that runs a controller outside the cluster.
type Hosted struct {
	piece
	By string
}

// StatusWritten is a write to an object's status, well after its deletion, by a controller that limbo cannot find.
type StatusWritten struct {
	piece
	Of model.Ref
	At time.Time
}

// RemoteAgent is a field manager that is called an agent, on what may be its hub.
type RemoteAgent struct {
	piece
	Manager string
}

// NoSidecar names a CSI driver whose sidecars no workload is seen to run.
type NoSidecar struct {
	piece
	Driver string
}

// Vacancy is what a controller has left behind: a Lease that has expired, or an account that nothing runs as.
type Vacancy struct {
	piece
	Left model.Ref
	// Workload is the name of the one that last held the Lease, and Renewed is when.
	Workload string
	Renewed  time.Time
	// Resource is what the account may update.
	Resource string
}

// HelpersRemain lists a project's workloads that are still there, and that cannot stand in for its controller.
type HelpersRemain struct {
	piece
	Workloads []model.Ref
}

// Aside says that a failure is about one part of an object, and says nothing of deleting.
type Aside struct{ piece }

// ReporterUnseen says that limbo has not found the controller which reported a failure, so that it may have gone since.
type ReporterUnseen struct{ piece }
