package model

import (
	"cmp"
	"errors"
)

// Result is what really happened to a target.
type Result string

// The results.
const (
	ResultGone Result = "gone"
	// ResultHeld means that the write landed, and something else still holds the object.
	ResultHeld    Result = "held"
	ResultChanged Result = "changed"
	// ResultUnchanged means that there was nothing to do.
	ResultUnchanged Result = "unchanged"
	// ResultIgnored means that the server accepted the write and did not carry it out.
	ResultIgnored Result = "ignored"
	// ResultReplaced means that another object has the name now. It was not touched.
	ResultReplaced Result = "replaced"
	// ResultRefused is the server's refusal, and ResultGuarded is limbo's own.
	ResultRefused  Result = "refused"
	ResultGuarded  Result = "guarded"
	ResultFailed   Result = "failed"
	ResultTimedOut Result = "timed-out"
	// ResultStopped means that the Plan was stopped, by the user or by a fault, before this task had finished.
	ResultStopped Result = "stopped"
)

// OK reports whether the target is now as the user asked.
func (r Result) OK() bool {
	return r == ResultGone || r == ResultHeld || r == ResultChanged || r == ResultUnchanged
}

// Delivery says how far the last write of a task got, where its Result alone does not.
type Delivery string

// The deliveries.
const (
	DeliveryLanded  Delivery = "landed"
	DeliveryNotSent Delivery = "not-sent"
	DeliveryUnknown Delivery = "unknown"
)

// Outcome is the result for one target.
type Outcome struct {
	Ref    Ref    `json:"object"`
	Result Result `json:"result"`
	Detail string `json:"detail,omitempty"`
	// Landed names the steps that took effect before a failure.
	Landed []string `json:"landed,omitempty"`
	// Delivery is empty for a target that needed no write, and for a write that was refused.
	Delivery Delivery `json:"delivery,omitempty"`
}

func (o Outcome) String() string {
	if o.Detail == "" || o.Result == ResultHeld {
		return o.Ref.String() + ": " + cmp.Or(o.Detail, string(o.Result))
	}
	return o.Ref.String() + ": " + string(o.Result) + ": " + o.Detail
}

// FailuresFirst orders outcomes for reading.
func FailuresFirst(a, b Outcome) int {
	switch {
	case a.Result.OK() == b.Result.OK():
		return a.Ref.Key().Compare(b.Ref.Key())
	case a.Result.OK():
		return 1
	}
	return -1
}

// ErrReadOnly refuses any write, and any dry run, under --readonly.
var ErrReadOnly = errors.New("limbo was started with --readonly")

// ErrOtherCluster refuses to undo an entry anywhere but where it was written.
var ErrOtherCluster = errors.New("the entry was written to another cluster")

// PlanGrewError says that nothing more was sent, because the Plan now does more than was confirmed.
type PlanGrewError struct {
	Plan *Plan
	// Begun says that some of the confirmed Plan's stages had gone by then.
	Begun bool
}

func (e *PlanGrewError) Error() string {
	if e.Begun {
		return "the cluster changed and the rest now does more than was confirmed; no later stage was touched"
	}
	return "the cluster changed and the plan now does more than was confirmed; nothing was sent"
}
