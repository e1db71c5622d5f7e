package evidence

import (
	"time"

	"github.com/limbo/limbo/model"
)

// Backend is what is wrong with the Service behind a webhook.
type Backend struct {
	piece
	// Service is empty for a webhook at a URL.
	Service model.Ref
	Fault   Fault
}

// Fault is why a backend does not answer.
type Fault int

// The faults.
const (
	NoService Fault = iota + 1
	NoEndpoints
	CallsFail
)

// FailsClosed is a webhook that a request has to pass.
type FailsClosed struct {
	piece
	Webhook, Operation, Resource string
	// IfMatched says that the webhook has matchConditions, which may leave the request out.
	IfMatched bool
}

// FailsOpen is a webhook whose failurePolicy a fix has set to Ignore.
type FailsOpen struct {
	piece
	Webhook string
}

// Judges is a request that an admission policy applies to.
type Judges struct {
	piece
	Operation string
	Object    model.Ref
}

// Mounts is a Pod's use of a claim.
type Mounts struct {
	piece
	Claim       model.Ref
	Node, Phase string
}

// Volume is a PersistentVolume that an object is bound to, or attaches to a Node.
type Volume struct {
	piece
	Name, Node string
	// Unused says that no Pod on the Node mounts it.
	Unused bool
}

// OverdueOn is a Pod that is past its grace period.
type OverdueOn struct {
	piece
	Pod  model.Ref
	Node string
}

// LeftToUnmount says that an overdue Pod's containers have ended. Drivers are those of its CSI volumes.
type LeftToUnmount struct {
	piece
	Pod     model.Ref
	Drivers []string
}

// Cycle lists the objects that block each other's Foreground deletion.
type Cycle struct {
	piece
	Members []model.Ref
}

// InvalidOwner is an owner reference that the garbage collector cannot resolve.
type InvalidOwner struct {
	piece
	Owner model.Ref
	// Namespaced says that a cluster-scoped object names a namespaced owner. Otherwise its type is not served.
	Namespaced bool
	// Others counts the object's other owners.
	Others int
}

// CreatedLate is a dependent that was created during its owner's deletion.
type CreatedLate struct {
	piece
	Owner model.Ref
	After time.Duration
}

// Budget is a PodDisruptionBudget that allows none of some Pods to be evicted from a node.
type Budget struct {
	piece
	Pods             []model.Ref
	Node             string
	Healthy, Desired int
	// AllowsNone says that the budget wants every Pod, however many there are.
	AllowsNone bool
}

// Overlap is a Pod on a node that several PodDisruptionBudgets select.
type Overlap struct {
	piece
	Pod     model.Ref
	Node    string
	Budgets []model.Ref
}

// CollectorStalls says that the server may be one whose garbage collector stops while a type cannot be listed.
type CollectorStalls struct{ piece }

// AwaitsFinalPhase is a Job that keeps its finalizer on a Pod until the Pod's phase is final.
type AwaitsFinalPhase struct {
	piece
	Job model.Ref
}

// UntestedWebhook is one that a request has to pass, and whose health shows nowhere in the cluster.
type UntestedWebhook struct {
	piece
	AtURL   bool
	Webhook string
	// MutatesPod says that it may answer, with a change that the server then refuses.
	MutatesPod bool
}

// LongGrace is the end of a grace period that is far longer than usual.
type LongGrace struct {
	piece
	Pod   model.Ref
	Until time.Time
}

// JudgesDeletion is a webhook that is asked before an awaited object, which is still live, can be deleted.
type JudgesDeletion struct {
	piece
	Webhook string
	Object  model.Ref
}

// Reserved is a ResourceClaim whose status.reservedFor names the subject.
type Reserved struct {
	piece
	Claim model.Ref
}

// JobGone is the Job that a Pod is still tracked for, and that is not there.
type JobGone struct {
	piece
	Pod model.Ref
	Job string
}
