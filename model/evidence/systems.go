package evidence

import (
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
)

// OnSpoke lists what the agent of a ManifestWork last saw on its cluster.
type OnSpoke struct {
	piece
	Work    model.Ref
	Objects []string
	// Acknowledged is when the agent said that it had seen the deletion.
	Acknowledged time.Time
}

// Eviction is what OCM's agent will delete, since a work is missing from the hub.
type Eviction struct {
	piece
	Work    string
	Objects []string
	At      time.Time
}

// TurnedUnknown says that a ManagedCluster lost touch only after its deletion began.
type TurnedUnknown struct{ piece }

// HookWork is the ManifestWork that holds an addon's pre-delete hook.
type HookWork struct {
	piece
	Work model.Ref
}

// NoHookWork is the ManifestWork that an addon's manager has yet to create for its pre-delete hook.
type NoHookWork struct {
	piece
	Work model.Ref
}

// HookNotApplied is why the agent cannot create a manifest of a pre-delete hook.
type HookNotApplied struct {
	piece
	Manifest, Message string
}

// Carries is what a Karmada Work or binding propagates.
type Carries struct {
	piece
	Carrier, Object model.Ref
	// Member is empty for a binding.
	Member   string
	Preserve bool
}

// NotReleased is a Karmada member that is being deleted, and whose Works the hub should have released by now.
type NotReleased struct {
	piece
	Member model.Ref
}

// Scheduled lists the bindings that still name a member.
type Scheduled struct {
	piece
	Member   string
	Bindings []model.Ref
}

// NamedBy is an object that refers to the subject.
type NamedBy struct {
	piece
	Object model.Ref
	// Field is where it does so, if a convention and no rule says that.
	Field string
	// Kind is the kind that it refers to, where the subject is that kind's CRD.
	Kind string
}

// Hooks are a Machine's lifecycle hooks of one phase, each with its owner.
type Hooks struct {
	piece
	Phase string
	Hooks pairs.List
}

// Release is a Helm release. Since is zero where its record does not say when it last changed.
type Release struct {
	piece
	Name  string
	Since time.Time
	// Hook is the Job of its uninstall that has not completed, if there is one.
	Hook model.Ref
}

// Door is a member that a chain has led to, and did not end in.
type Door struct {
	piece
	Member model.Member
}

// AgentRuns is a work agent that is ready on its member, and so has a log to read.
type AgentRuns struct {
	piece
	Workload model.Ref
}
