package model

import (
	"cmp"
	"slices"
	"strings"
)

// Class is the sort of thing that holds a deletion.
type Class string

// The classes of cause. docs/causes.md explains each.
const (
	GracePeriod       Class = "grace-period"
	ControllerRunning Class = "controller-running"
	ControllerDown    Class = "controller-down"
	ControllerMissing Class = "controller-missing"
	ControllerError   Class = "controller-error"
	APIUnavailable    Class = "api-unavailable"
	Webhook           Class = "webhook"
	InUse             Class = "in-use"
	Paused            Class = "paused"
	Hook              Class = "hook"
	RemoteUnreachable Class = "remote-unreachable"
	MissingDependency Class = "missing-dependency"
	GCBlocked         Class = "gc-blocked"
	Unexplained       Class = "unknown"
)

// The classes of what needs a fix and holds no deletion.
const (
	LeftBehind Class = "orphan"
	Loosened   Class = "loosened"
)

// Confidence is how sure limbo is of a cause.
type Confidence string

// The levels of confidence.
const (
	Certain Confidence = "certain"
	Likely  Confidence = "likely"
	Unknown Confidence = "unknown"
)

// Evidence is something that was observed. Its types are in package evidence.
type Evidence interface{ IsEvidence() }

// Cause is the end of a chain: the thing to act on. It is data, which package narrate words.
type Cause struct {
	Reason Reason
	// Subject may be missing from the cluster.
	Subject Ref
	// Context is that of the Subject, and otherwise that of the object which is held.
	Context    string
	Finalizer  string
	Confidence Confidence
	// Evidence starts with what the Reason rests on.
	Evidence []Evidence
	// Fixes has the least harmful first. A rule leaves out force, which is added wherever it would help.
	Fixes []Fix
	// AtStake lists the volumes that are destroyed once what the cause holds has gone, by whichever fix.
	AtStake []Ref
	// DeletesBy is the object's field that tells its cleanup to delete, and that could tell it to keep.
	DeletesBy string
	// CertainUntilStale says that the Confidence is lower only because changes are being missed.
	CertainUntilStale bool

	// The diagnosis fills in the rest.
	ID string
	// Entry is the catalogue's, for the finalizer that the cause keeps in place.
	Entry FinalizerEntry
	// Scope is the part of the cluster that the Fixes were gathered from.
	Scope Focus
	Held  Held
	// Hold is the name of the finalizer that it keeps on its Direct objects, if that is the same on all.
	Hold string
	// Direct lists the objects whose own Hold the cause explains.
	Direct []*Deletion
}

// Class is that of the cause's Reason.
func (c *Cause) Class() Class { return c.Reason.Class() }

// Identity is the same for the same cause from run to run.
func (c *Cause) Identity() string { return c.IdentityAt(c.Context) }

// IdentityAt is the Identity in a run that has another name for the cause's context, or none.
func (c *Cause) IdentityAt(context string) string {
	parts := []string{string(c.Class()), "", c.Finalizer}
	if c.Subject.Name != "" {
		parts[1] = c.Subject.Key().Kind.String() + "/" + c.Subject.Path()
	}
	if context != "" {
		parts = append(parts, context)
	}
	return strings.Join(parts, "|")
}

// Place says which context a cause is in, unless it has one, and gives that to its Refs of missing objects.
func (c *Cause) Place(context string) {
	c.Context = cmp.Or(c.Context, c.Subject.Context, context)
	if c.Context == "" {
		return
	}
	if c.Subject.Name != "" && c.Subject.UID == "" {
		c.Subject.Context = c.Context
	}
	// Rules share their lists of fixes.
	c.Fixes = slices.Clone(c.Fixes)
	for i, fix := range c.Fixes {
		if look := fix.Look; !fix.Runnable() && look.Object.UID == "" {
			c.Fixes[i].Look.Object.Context = cmp.Or(look.Object.Context, c.Context)
		}
	}
}

// Blocks reports whether no amount of waiting will get a deletion past the cause.
func (c *Cause) Blocks() bool {
	switch c.Class() {
	case ControllerDown, APIUnavailable, Webhook, Paused, RemoteUnreachable, MissingDependency, GCBlocked:
		return c.Confidence == Certain || c.CertainUntilStale
	default:
		return false
	}
}

// IsRoutine reports whether a deletion that is going well has such a cause too.
func (c *Cause) IsRoutine() bool {
	return c.Class() == ControllerRunning || c.Reason == ShuttingDown || c.Reason == ControllerUnknown ||
		c.Reason == CleanupJobPending || c.Reason == NodeDraining || c.Reason == VolumesDetaching
}

// Intent asks for one of the cause's fixes, on all that it was gathered for.
func (c *Cause) Intent(fix FixID) Intent {
	intent := Intent{Action: ActionFix, Context: c.Scope.Context, Fixes: []FixChoice{{Cause: c.ID, Fix: fix}}}
	for _, d := range c.Held.Deleting() {
		// A member that is open by itself knows nothing of what it holds on its hub.
		if d.Ref.Context == c.Context || c.Context != c.Scope.Context {
			intent.Targets = append(intent.Targets, d.Ref)
		}
	}
	if len(intent.Targets) == 0 {
		intent.Targets = c.Scope.Objects
	}
	return intent
}

// Fix returns the cause's fix that has an ID.
func (c *Cause) Fix(id FixID) (Fix, bool) {
	for _, fix := range c.Fixes {
		if fix.ID == id {
			return fix, true
		}
	}
	return Fix{}, false
}

// IsStuck reports whether the cause itself has made a deletion stuck. One that it holds may be stuck on another.
func (c *Cause) IsStuck() bool {
	// Where the cause holds only queued objects, it is their owners that are stuck.
	return slices.ContainsFunc(c.Direct, func(d *Deletion) bool { return d.State == Stuck }) ||
		c.Direct[0].State == Queued && c.Held.Stuck > 0
}
