package model

import "slices"

// Hold is one thing that keeps a deleting object in the cluster. The zero Hold stands for
// the DELETE that a queued object has not been sent yet.
type Hold struct {
	Finalizer string
	// InSpec marks an entry of a Namespace's spec.finalizers.
	InSpec bool
	// Grace marks a grace period, which only the kubelet or a shorter one ends.
	Grace bool
}

func (h Hold) String() string {
	if h.Grace {
		return "its grace period"
	}
	return h.Finalizer
}

// Cleanup is what comes next for a Hold. A diagnosis follows its Waits, and a forecast plays it.
type Cleanup struct {
	// Deletes lists what the Hold's controller deletes now, with Background.
	Deletes []*Object
	// Waits lists what has to happen before the controller can go on.
	Waits []Wait
	// Done says that nothing is left, so that a working controller releases the Hold.
	Done bool
	// AskController says that only the state of its controller can explain why the Hold is still there.
	AskController bool
	// NextBy is the finalizer whose controller has reported what is waited for, or has to act on it next.
	// If that controller cannot work, it comes first.
	NextBy string
	// Moving says that its controller has just finished one step, and is about to take the next.
	Moving bool
	// Sends lists the requests that its controller should have got through by now.
	Sends []Request
}

// Wait is one reason for a Hold: an object that has to go first, or a Cause.
// An object that is waited on while still live is queued.
type Wait struct {
	On    *Object
	Cause *Cause
	// Link says how the two are related, where that is not obvious.
	Link Link
}

// Link is how a Hold is related to what it waits for.
type Link struct {
	Relation Relation
	// Through is a third object that the relation is about.
	Through Ref
}

// Relation is a kind of Link.
type Relation int

// The relations.
const (
	MountsClaim Relation = iota + 1
	BoundToVolume
	AttachedToNode
	CollectorUpdates
	KeepsAgentAccess
	SpokeIsThisCluster
	HookRunsOnSpoke
	CarriesObject
	HoldsWorks
	IsDependent
	RefersToIt
	InItsInventory
	NamedAsIt
	LabelledAsIts
	OfItsType
	ItsComposite
	KeptForIt
	SaidToBeAwaited
	RunsOnNode
	AppliedForIt
	DrainedFromNode
)

// WaitsOn waits for each of the objects to go.
func WaitsOn(objects []*Object) []Wait {
	waits := make([]Wait, len(objects))
	for i, o := range objects {
		waits[i].On = o
	}
	return waits
}

// Because ends a chain at each of the causes.
func Because(causes ...Cause) []Wait {
	waits := make([]Wait, len(causes))
	for i, cause := range causes {
		waits[i].Cause = &cause
	}
	return waits
}

// ExplainedHold is a Hold with what it waits for.
type ExplainedHold struct {
	Hold
	// Name is the finalizer's family, or its own name.
	Name  string
	Entry FinalizerEntry
	Waits []Wait
	// Moving is that of its Cleanup.
	Moving bool
}

// WaitsForObjects reports whether another object has to go first.
func (h ExplainedHold) WaitsForObjects() bool {
	return slices.ContainsFunc(h.Waits, func(wait Wait) bool { return wait.On != nil })
}

// HasCause reports whether the cause with an ID is one of the Hold's own.
func (h ExplainedHold) HasCause(id string) bool {
	return slices.ContainsFunc(h.Waits, func(wait Wait) bool { return wait.Cause != nil && wait.Cause.ID == id })
}
