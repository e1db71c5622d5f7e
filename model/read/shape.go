package read

import (
	"encoding/json"
	"slices"

	"github.com/limbo/limbo/model"
)

// Shape is the fields that T names, of the objects that it was declared for. It is the only way for
// a rule to read a body, so a snapshot that keeps every Shape keeps all that the rules read.
type Shape[T any] struct {
	appliesTo func(*model.Object) bool
}

type declaration struct {
	appliesTo func(*model.Object) bool
	// record returns the fields that a snapshot keeps, or nil if they cannot be read.
	record func(model.View, *model.Object) json.RawMessage
}

// declared is complete once the packages are initialised.
var declared []declaration

// Declare is for package-level variables only.
func Declare[T any](appliesTo func(*model.Object) bool) Shape[T] {
	return DeclareCut(appliesTo, func(_ model.View, _ *model.Object, whole T) T { return whole })
}

// DeclareCut is Declare for a T that takes in more than rules use. A snapshot keeps only what cut returns.
func DeclareCut[T any](appliesTo func(*model.Object) bool, cut func(model.View, *model.Object, T) T) Shape[T] {
	shape := Shape[T]{appliesTo}
	record := func(v model.View, o *model.Object) json.RawMessage {
		body, known := shape.Of(v, o)
		if !known {
			return nil
		}
		return model.JSON(cut(v, o, body))
	}
	declared = append(declared, declaration{appliesTo, record})
	return shape
}

// Kinds picks the objects of some kinds, for Declare.
func Kinds(kinds ...model.Kind) func(*model.Object) bool {
	return func(o *model.Object) bool { return slices.ContainsFunc(kinds, o.Is) }
}

// Shaped reports whether any rule may read the object's body.
func Shaped(o *model.Object) bool {
	return slices.ContainsFunc(declared, func(d declaration) bool { return d.appliesTo(o) })
}

// Recorded returns each part of an object that a rule may read.
func Recorded(v model.View, o *model.Object) []json.RawMessage {
	var parts []json.RawMessage
	for _, d := range declared {
		if !d.appliesTo(o) {
			continue
		}
		if part := d.record(v, o); part != nil {
			parts = append(parts, part)
		}
	}
	return parts
}

// Of decodes an object's body, and reports whether it could. The value is shared, and must not be changed.
func (s Shape[T]) Of(v model.View, o *model.Object) (T, bool) {
	var body T
	known := s.appliesTo(o) && v.Body(o, &body) == model.Found
	return body, known
}

// Assumed is Of for a rule that goes on with an empty value.
func (s Shape[T]) Assumed(v model.View, o *model.Object) T {
	body, known := s.Of(v, o)
	if !known && s.appliesTo(o) {
		v.Assume(o.Type.GroupKind())
	}
	return body
}
