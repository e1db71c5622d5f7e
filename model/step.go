package model

import (
	"encoding/json"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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
	// VerbAwait writes nothing: it waits for a controller.
	VerbAwait Verb = "await"
)

// Step is one request, pinned to the UID of its object.
type Step struct {
	Verb         Verb     `json:"verb"`
	Ref          Ref      `json:"object"`
	Policy       Policy   `json:"policy,omitempty"`
	GraceSeconds *int64   `json:"gracePeriodSeconds,omitempty"`
	Finalizers   []string `json:"finalizers,omitempty"`
	// Field is what a patch sets, or what is awaited.
	Field Field `json:"field,omitzero"`
	// Condition also has to be True, for the object's generation, to end an await.
	Condition string `json:"condition,omitempty"`
	// Unchanged pins a delete to the object's resourceVersion too.
	Unchanged bool `json:"unchanged,omitempty"`
	// Command is the equivalent in kubectl.
	Command string `json:"command,omitempty"`

	// Object is the object as it was when the step was planned.
	Object *Object `json:"-"`
}

// NewStep starts a step on an object.
func NewStep(verb Verb, o *Object) Step { return Step{Verb: verb, Ref: o.Ref(), Object: o} }

// PatchStep sets one field.
func PatchStep(o *Object, field Field) Step {
	step := NewStep(VerbPatch, o)
	step.Field = field
	return step
}

// AwaitStep waits until a field has its value and the condition, if one is named, is current.
func AwaitStep(o *Object, field Field, condition string) Step {
	step := NewStep(VerbAwait, o)
	step.Field, step.Condition = field, condition
	return step
}

func (s Step) String() string {
	switch s.Verb {
	case VerbDelete:
		if s.GraceSeconds != nil {
			return fmt.Sprintf("delete %s with %s and grace period %d", s.Ref, s.Policy, *s.GraceSeconds)
		}
		return fmt.Sprintf("delete %s with %s", s.Ref, s.Policy)
	case VerbPatch:
		return fmt.Sprintf("set %s on %s", s.Field, s.Ref)
	case VerbAwait:
		if s.Condition != "" {
			return fmt.Sprintf("wait until %s is %s with %s", s.Ref, s.Condition, s.Field)
		}
		return fmt.Sprintf("wait until %s shows %s", s.Ref, s.Field)
	default:
		return fmt.Sprintf("remove %s from %s", strings.Join(s.Finalizers, ", "), s.Ref)
	}
}

// parts identifies what the step does, so that removing fewer finalizers is not a new step.
func (s Step) parts() []string {
	if len(s.Finalizers) == 0 {
		return []string{string(s.Ref.UID) + s.String()}
	}
	var parts []string
	for _, finalizer := range s.Finalizers {
		parts = append(parts, string(s.Ref.UID)+string(s.Verb)+finalizer)
	}
	return parts
}

// Field is a place in an object, with a value for it.
type Field struct {
	Path  []string        `json:"path"`
	Value json.RawMessage `json:"value"`
}

// NewField encodes the value for the path.
func NewField[T bool | string | []string](value T, path ...string) Field {
	return Field{Path: path, Value: JSON(value)}
}

func (f Field) String() string { return strings.Join(f.Path, ".") + "=" + string(f.Value) }

// Annotation returns the key and the value of a field that is one.
func (f Field) Annotation() (key, value string, ok bool) {
	if len(f.Path) != 3 || f.Path[1] != "annotations" {
		return "", "", false
	}
	ok = json.Unmarshal(f.Value, &value) == nil
	return f.Path[2], value, ok
}

// MergePatch is the JSON merge patch that sets the field.
func (f Field) MergePatch() json.RawMessage {
	patch := f.Value
	for i := len(f.Path) - 1; i >= 0; i-- {
		patch = JSON(map[string]json.RawMessage{f.Path[i]: patch})
	}
	return patch
}

// In reports whether the body has the value. A field that is absent counts as false.
func (f Field) In(body Body) bool {
	var tree map[string]any
	if json.Unmarshal(body.JSON, &tree) != nil {
		return false
	}
	value, found, _ := unstructured.NestedFieldNoCopy(tree, f.Path...)
	if !found {
		value = false
	}
	return string(JSON(value)) == string(f.Value)
}

// JSON encodes a value that is made of plain data, and so cannot fail to encode.
func JSON[T any](value T) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}

// PatchOp is an operation of a JSON patch.
type PatchOp struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value string `json:"value,omitempty"`
}

// FinalizerPatch removes the named finalizers by value. It fails if the object has been
// replaced or its list reordered, and unlike a resourceVersion lets any other change pass.
func FinalizerPatch(o *Object, names ...string) json.RawMessage {
	ops := []PatchOp{{"test", "/metadata/uid", string(o.UID)}}
	for i := len(o.Finalizers) - 1; i >= 0; i-- {
		for _, name := range names {
			if o.Finalizers[i] == name {
				path := fmt.Sprintf("/metadata/finalizers/%d", i)
				ops = append(ops, PatchOp{"test", path, name}, PatchOp{Op: "remove", Path: path})
				break
			}
		}
	}
	return JSON(ops)
}
