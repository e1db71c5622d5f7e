package model

import "strings"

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

// Confidence is how sure limbo is of a cause.
type Confidence string

// The levels of confidence.
const (
	Certain Confidence = "certain"
	Likely  Confidence = "likely"
	Unknown Confidence = "unknown"
)

// Cause is the end of a chain: the thing to act on.
type Cause struct {
	ID    string `json:"id"`
	Class Class  `json:"class"`
	// Subject may be missing from the cluster.
	Subject    Ref        `json:"subject,omitzero"`
	Finalizer  string     `json:"finalizer,omitempty"`
	Summary    string     `json:"summary"`
	Confidence Confidence `json:"confidence"`
	Evidence   []string   `json:"evidence"`
	Remedy     Remedy     `json:"remedy"`
	// Holds counts the deleting objects that this is a root cause of.
	Holds int `json:"holds"`

	// Held lists those objects, and Direct the ones whose own Hold the cause explains.
	Held   []*Deletion `json:"-"`
	Direct []*Deletion `json:"-"`
}

// Remedy is the proper fix, with its consequence.
type Remedy struct {
	Text    string `json:"text"`
	Command Script `json:"command,omitzero"`
}

// Equal reports whether two remedies read the same.
func (r Remedy) Equal(other Remedy) bool {
	return r.Text == other.Text && r.Command.String() == other.Command.String()
}

// Identity is the same for the same cause from run to run.
func (c *Cause) Identity() string {
	subject := ""
	if c.Subject.Name != "" {
		subject = c.Subject.Key().Kind.String() + "/" + c.Subject.Path()
	}
	return strings.Join([]string{string(c.Class), subject, c.Finalizer}, "|")
}

// Blocks reports whether no amount of waiting will get a deletion past the cause.
func (c *Cause) Blocks() bool {
	switch c.Class {
	case ControllerDown, APIUnavailable, Webhook, Paused, RemoteUnreachable, MissingDependency, GCBlocked:
		return c.Confidence == Certain
	default:
		return false
	}
}

// Title is what the deletions wait on. The Summary reads on from it.
func (c *Cause) Title() string {
	aboutController := c.Class == ControllerDown || c.Class == ControllerRunning
	switch {
	case c.Finalizer != "" && (aboutController || c.Subject.Name == ""):
		return c.Finalizer
	case c.Subject.Name != "":
		return c.Subject.String()
	case c.Class == GracePeriod:
		return "grace period"
	default:
		return "nothing visible"
	}
}
