package model

import (
	"errors"
	"path"
)

// Member is a hub's member that a chain has led to, and what came of looking for it.
type Member struct {
	// Name is that of its cluster object, with the namespace before it if there is one.
	Name string `json:"name"`
	// Context is what its objects' Refs have. It is empty where limbo knows no way to the member.
	Context string `json:"context,omitempty"`
	Way     Way    `json:"way,omitempty"`
	Identity
	// Error says why it could not be read.
	Error string `json:"error,omitempty"`
}

// Way is how a member is reached.
type Way string

// The ways. Only a member that the user has named can be a gap.
const (
	WayNamed Way = "named"
	// WayProxy is through the hub's own API, as the user.
	WayProxy Way = "proxy"
	// WayOpen is a context that is open beside the hub, and has proved to be the member.
	WayOpen Way = "open"
)

// Identity says whether a context is the member that it is taken for.
type Identity struct {
	Verdict Verdict `json:"identity,omitempty"`
	// Ground is what proves it, or disproves it.
	Ground Ground `json:"ground,omitempty"`
}

// Verdict is the result of a check of identity.
type Verdict string

// The verdicts. A member that was not read has none.
const (
	Proven    Verdict = "proven"
	Unproven  Verdict = "unproven"
	Disproved Verdict = "disproved"
)

// Ground is something that both a hub and its member record. docs/clusters.md explains each.
type Ground string

// The grounds.
const (
	ByProxy        Ground = "proxy"
	ByClusterClaim Ground = "cluster-claim"
	ByKlusterlet   Ground = "klusterlet"
	ByClusterID    Ground = "cluster-id"
	ByWorkMarks    Ground = "work-marks"
	ByNode         Ground = "node"
)

// InReach reports whether a chain may go on into the member.
func (m Member) InReach() bool { return m.Verdict == Proven || m.Verdict == Unproven }

// Routes are the ways from a hub to its members.
type Routes struct {
	// Known are those that the user has named, or that a snapshot took along.
	Known []Member
	// Open lists the other contexts that are open.
	Open []string
	// Proxy says that the hub's own API may be asked for a way.
	Proxy bool
}

// Hub is a system that has members.
type Hub interface {
	// HasMember reports whether the name is that of one of this system's members.
	HasMember(hub View, name string) bool
	Identify(hub, member View, name string) Identity
	// ProxyPath is where the hub's API leads on to a member's. It is empty for a system that has no proxy.
	ProxyPath(name string) string
	// Manages reports whether the hub deletes an object on a member, once that is no longer wanted there.
	Manages(*Object) bool
	// Holders lists the members that may still hold an object after all trace of it has left the hub.
	Holders(hub View) []string
	// Released reports whether an object on a member is one that the hub has preserved, and let go.
	Released(*Object) bool
}

// ProxyContext is the context of the objects that are read through a hub's proxy.
func ProxyContext(hub Origin, member string) string { return path.Join(hub.Label, member) }

// Request is a write that a hub's controller has to get past a member's admission.
type Request struct {
	Object *Object
	// Verb is VerbDelete or VerbPatch.
	Verb Verb
	// Afterwards is what is left to do once a refusal has been dealt with.
	Afterwards []Fix
}

// ContextState is how one of several open contexts is doing.
type ContextState string

// The states of a context.
const (
	ContextLoading     ContextState = "loading"
	ContextLive        ContextState = "live"
	ContextStale       ContextState = "stale"
	ContextDown        ContextState = "down"
	ContextLoginNeeded ContextState = "login needed"
)

// ContextStatus is the Status of one of several open contexts.
type ContextStatus struct {
	Name string
	Status
}

// State sums the status up.
func (c ContextStatus) State() ContextState {
	switch {
	case errors.Is(c.Err, ErrLoginNeeded):
		return ContextLoginNeeded
	case c.Err != nil:
		return ContextDown
	case !c.StaleSince.IsZero():
		return ContextStale
	case !c.Settled:
		return ContextLoading
	}
	return ContextLive
}
