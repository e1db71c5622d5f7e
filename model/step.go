package model

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Verb is the kind of request that a Step makes.
type Verb string

// The verbs.
const (
	VerbDelete          Verb = "delete"
	VerbRemoveFinalizer Verb = "remove-finalizer"
	// VerbFinalizeNamespace removes entries of spec.finalizers, which no patch can.
	VerbFinalizeNamespace Verb = "finalize-namespace"
	VerbPatch             Verb = "patch"
	// VerbRestart is a patch of a Pod template with the time, which differs in each planning.
	VerbRestart Verb = "restart"
	VerbCreate  Verb = "create"
	// VerbUninstall runs helm uninstall. Its object is the release's record.
	VerbUninstall Verb = "uninstall"
	// VerbAwait writes nothing: it waits for a controller.
	VerbAwait Verb = "await"
)

// Step is one request, pinned to the UID of its object unless it creates one.
type Step struct {
	Verb         Verb     `json:"verb"`
	Ref          Ref      `json:"object"`
	Policy       Policy   `json:"policy,omitempty"`
	GraceSeconds *int64   `json:"gracePeriodSeconds,omitempty"`
	Finalizers   []string `json:"finalizers,omitempty"`
	// Field is what a patch sets, or what is awaited. Also holds what the same request sets besides.
	Field Field   `json:"field,omitzero"`
	Also  []Field `json:"also,omitempty"`
	// Condition also has to be True, for the object's generation, to end an await.
	Condition string `json:"condition,omitempty"`
	// Unchanged pins a delete to the object's resourceVersion too.
	Unchanged bool `json:"unchanged,omitempty"`
	// Manifest is what a create sends.
	Manifest json.RawMessage `json:"manifest,omitempty"`
	// Release is what an uninstall names.
	Release Ref `json:"release,omitzero"`
	// Command is the equivalent in kubectl. Only a Plan's steps have it.
	Command string `json:"command,omitempty"`

	// Object is the object as it was when the step was planned. One to create has only its type and name.
	Object *Object `json:"-"`
}

// NewStep starts a step on an object.
func NewStep(verb Verb, o *Object) Step { return Step{Verb: verb, Ref: o.Ref(), Object: o} }

// DeleteStep deletes an object, or changes the policy of its deletion.
func DeleteStep(o *Object, policy Policy) Step {
	step := NewStep(VerbDelete, o)
	step.Policy = policy
	return step
}

// PatchStep sets fields of one object, in one request.
func PatchStep(o *Object, field Field, also ...Field) Step {
	step := NewStep(VerbPatch, o)
	step.Field, step.Also = field, also
	return step
}

// CreateStep creates an object from its manifest.
func CreateStep(t *Type, key Key, manifest json.RawMessage) Step {
	step := NewStep(VerbCreate, &Object{Traits: &Traits{Type: t, Namespace: key.Namespace}, Name: key.Name})
	step.Manifest = manifest
	return step
}

// AwaitStep waits until a field has its value and the condition, if one is named, is current.
func AwaitStep(o *Object, field Field, condition string) Step {
	step := NewStep(VerbAwait, o)
	step.Field, step.Condition = field, condition
	return step
}

// ForceSteps removes the finalizers of some of an object's holds.
func ForceSteps(o *Object, holds ...Hold) []Step {
	var inMetadata, inSpec []string
	for _, hold := range holds {
		if hold.InSpec {
			inSpec = append(inSpec, hold.Finalizer)
		} else {
			inMetadata = append(inMetadata, hold.Finalizer)
		}
	}
	var steps []Step
	if len(inMetadata) > 0 {
		steps = append(steps, Step{Verb: VerbRemoveFinalizer, Ref: o.Ref(), Object: o, Finalizers: inMetadata})
	}
	if len(inSpec) > 0 {
		steps = append(steps, Step{Verb: VerbFinalizeNamespace, Ref: o.Ref(), Object: o, Finalizers: inSpec})
	}
	return steps
}

// IsRequest reports whether the step is a write that limbo itself sends.
func (s Step) IsRequest() bool { return s.Verb != VerbAwait && s.Verb != VerbUninstall }

// Fields returns all that the step sets, or awaits.
func (s Step) Fields() []Field {
	if s.Field.Path == nil {
		return nil
	}
	return append([]Field{s.Field}, s.Also...)
}

// Reversible reports whether an undo can take the step back. A reference to an owner that has gone
// would get the object collected, so none is put back.
func (s Step) Reversible() bool {
	if s.Verb == VerbDelete {
		kind := s.Ref.Key().Kind
		return kind == KindAPIService || kind == KindValidatingWebhooks || kind == KindMutatingWebhooks
	}
	return s.Verb == VerbPatch && !s.Field.Is("metadata", "ownerReferences")
}

func (s Step) String() string {
	switch {
	case s.Verb == VerbDelete && s.GraceSeconds != nil:
		return fmt.Sprintf("delete %s with %s and grace period %d", s.Ref, s.Policy, *s.GraceSeconds)
	case s.Verb == VerbDelete:
		return fmt.Sprintf("delete %s with %s", s.Ref, s.Policy)
	case s.Verb == VerbPatch && s.Field.Removes():
		return fmt.Sprintf("remove %s from %s", s.Field.Place(), s.Ref)
	case s.Verb == VerbPatch:
		return fmt.Sprintf("set %s on %s", s.Field, s.Ref)
	case s.Verb == VerbUninstall:
		return "have Helm uninstall release " + s.Release.Path()
	case s.Verb == VerbRestart, s.Verb == VerbCreate:
		return fmt.Sprintf("%s %s", s.Verb, s.Ref)
	case s.Verb == VerbAwait && s.Condition != "":
		return fmt.Sprintf("wait until %s is %s with %s", s.Ref, s.Condition, s.Field)
	case s.Verb == VerbAwait:
		return fmt.Sprintf("wait until %s shows %s", s.Ref, s.Field)
	default:
		return fmt.Sprintf("remove %s from %s", strings.Join(s.Finalizers, ", "), s.Ref)
	}
}

// Parts identifies each thing that the step does, so that removing fewer finalizers is not a new step.
func (s Step) Parts() []string {
	var parts []string
	for _, finalizer := range s.Finalizers {
		parts = append(parts, string(s.Ref.UID)+string(s.Verb)+finalizer)
	}
	if len(parts) == 0 {
		parts = append(parts, string(s.Ref.UID)+s.String()+string(s.Manifest))
	}
	for _, field := range s.Also {
		parts = append(parts, string(s.Ref.UID)+field.String())
	}
	return parts
}
