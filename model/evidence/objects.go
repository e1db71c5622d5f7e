package evidence

import (
	"time"

	"github.com/limbo/limbo/model"
)

// Users are the live objects that name one.
type Users struct {
	piece
	Of    model.Ref
	Users []model.Ref
}

// RefusedBy is a webhook or a policy that would refuse a forced removal too.
type RefusedBy struct {
	piece
	Configuration model.Ref
}

// NoCreation names a terminating namespace, in which the subject cannot be created again.
type NoCreation struct {
	piece
	Namespace string
}

// EmptiedOwner is an owner that an object names, and whose foreground deletion takes its other dependents first.
type EmptiedOwner struct {
	piece
	Owner model.Ref
}

// Standing is a condition that may bear on a deletion, and does not say that its cleanup fails.
type Standing struct {
	piece
	Of        model.Ref
	Condition model.Condition
	// Earlier says that it is from before the deletion.
	Earlier bool
	// Fails says that it tells of an error, and not only of a state.
	Fails bool
}

// UnfinishedPhase is a status.phase which says that earlier work on an object has not ended.
type UnfinishedPhase struct {
	piece
	Of    model.Ref
	Phase string
}

// StatusMessage is a field such as status.message, which has no time.
type StatusMessage struct {
	piece
	Of    model.Ref
	Field Field
	// Fails says that it tells of an error, and not only of a state.
	Fails bool
}

// Brake is a setting of an object that tells its controller to leave it alone, or not to delete it.
type Brake struct {
	piece
	Setting, Value string
}

// Sync is one that Argo CD has not ended, with what it last said.
type Sync struct {
	piece
	Message string
}

// Owns names a dependent of the subject.
type Owns struct {
	piece
	Dependent model.Ref
}

// Restored is an object that has been created since a controller last reported it missing.
type Restored struct {
	piece
	Object model.Ref
	At     time.Time
}

// Mended is an error that a controller last reported, and that its next try will not meet.
type Mended struct {
	piece
	Error string
	How   Mending
	// By is the role, the binding, the webhook's configuration or the Job, and At is when that changed.
	By model.Ref
	At time.Time
}

// Mending is what has become of an obstacle.
type Mending int

// The ways in which the cluster shows that an obstacle has gone.
const (
	RightGranted Mending = iota
	WebhookFailsOpen
	JobCompleted
)

// Keeps names an object that stays until the subject, its user, has gone.
type Keeps struct {
	piece
	Kept model.Ref
}

// LiveDependents are what a deleting object owns, and nobody has deleted.
type LiveDependents struct {
	piece
	Of         model.Ref
	Dependents []model.Ref
}

// StartedFor names the object after whose deletion the subject was created.
type StartedFor struct {
	piece
	Object model.Ref
}

// DownOperand is a workload that a deleting object owns and that has no ready Pod, or a Pod that cannot run.
type DownOperand struct {
	piece
	Of, Workload model.Ref
	// Reason is that of its Trouble, if one shows.
	Reason string
}

// UnreadyTarget is an object that a deleting one names, and that is not ready.
type UnreadyTarget struct {
	piece
	Of, Target model.Ref
	Condition  model.Condition
}

// NewerLackIt lists the objects of a type that are newer than a deleting one. None has its finalizer.
type NewerLackIt struct {
	piece
	Newer []model.Ref
}

// WentWithNamespace lists the Secrets that a deleting object names, and that its Namespace's deletion has taken.
type WentWithNamespace struct {
	piece
	Of      model.Ref
	Secrets []model.Ref
}

// NeverReconciled is an object whose finalizer came with its manifest, and whose status nobody has written.
type NeverReconciled struct {
	piece
	Of model.Ref
}

// NoUser is an object that a guard holds, and that nothing of its project names.
type NoUser struct {
	piece
	Of model.Ref
}

// NoSuchUser is a kind that an error blames for using an object, and of which the cluster has none.
type NoSuchUser struct {
	piece
	Kind string
}

// UnderWay is an object whose controller says both that it is deleting it, and that all goes well.
type UnderWay struct {
	piece
	Of model.Ref
}
