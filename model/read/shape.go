package read

import (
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
	newValue  func() any
}

// declared is complete once the packages are initialised.
var declared []declaration

// Declare is for package-level variables only.
func Declare[T any](appliesTo func(*model.Object) bool) Shape[T] {
	declared = append(declared, declaration{appliesTo, func() any { return new(T) }})
	return Shape[T]{appliesTo}
}

// Kinds picks the objects of some kinds, for Declare.
func Kinds(kinds ...model.Kind) func(*model.Object) bool {
	return func(o *model.Object) bool { return slices.ContainsFunc(kinds, o.Is) }
}

// Shapes returns a new pointer to each struct that a rule may read the object into.
func Shapes(o *model.Object) []any {
	var shapes []any
	for _, d := range declared {
		if d.appliesTo(o) {
			shapes = append(shapes, d.newValue())
		}
	}
	return shapes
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
