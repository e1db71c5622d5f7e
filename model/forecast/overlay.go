package forecast

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/patch"
	"github.com/limbo/limbo/model/read"
)

// overlay is a View with some objects changed or gone. Objects are never created or given an owner
// in it, so whatever matches a query matched it before, but for being deleted.
type overlay struct {
	model.View
	states map[model.ID]*state
	// order lists the states as they were first touched.
	order []*state
	memos map[string]any
}

// state is what the forecast has done to one object.
type state struct {
	before *model.Object
	model.Change
	via              model.UID
	stranded, racing bool
	// ended says that a Pod was marked as failed.
	ended bool
	// target says that a step deletes or finalizes it; awaited, that such a deletion waits for it.
	target, awaited bool
	// waitsFor holds what its deletion waited for, when it was last advanced.
	waitsFor []*state
	// atRest is its fate before any controller that limbo does not know has acted.
	atRest model.Effect
	// begins and ends are the world's ticks at which its deletion did.
	begins, ends int
}

func (s *state) began() bool { return !s.before.Deleting() && (s.Gone || s.Object.Deleting()) }

func (s *state) setsFinalizers() bool {
	return slices.ContainsFunc(s.Fields, func(field model.Field) bool { return field.Is("spec", "finalizers") })
}

// Current implements model.World.
func (ov *overlay) Current(o *model.Object) *model.Object {
	switch s := ov.states[o.ID()]; {
	case s == nil:
		return o
	case s.Gone:
		return nil
	default:
		return s.Object
	}
}

func (ov *overlay) Get(key model.Key) (*model.Object, model.Presence) {
	o, presence := ov.View.Get(key)
	if o == nil {
		return nil, presence
	}
	if o = ov.Current(o); o == nil {
		return nil, model.Absent
	}
	return o, presence
}

func (ov *overlay) List(q model.Query) ([]*model.Object, model.Presence) {
	wider := q
	wider.Deleting = q.Deleting && q.Kind.Empty()
	objects, presence := ov.View.List(wider)
	if wider.Deleting {
		for _, s := range ov.order {
			if s.began() {
				objects = append(objects, s.before)
			}
		}
		model.SortObjects(objects)
	}
	var found []*model.Object
	for _, o := range objects {
		if o = ov.Current(o); o != nil && q.Matches(o) {
			found = append(found, o)
		}
	}
	return found, presence
}

func (ov *overlay) Body(o *model.Object, into any) model.Presence {
	presence := ov.View.Body(o, into)
	s := ov.states[o.ID()]
	if s == nil || len(s.Fields) == 0 {
		return presence
	}
	// What the View decoded is shared, so the fields go onto a copy. One that does not fit is not read.
	patched := patch.Apply(model.JSON(into), s.Fields...)
	reflect.ValueOf(into).Elem().SetZero()
	_ = json.Unmarshal(patched, into)
	if _, onlyFinalizers := into.(*read.NamespaceBody); onlyFinalizers && s.setsFinalizers() {
		return model.Found
	}
	return presence
}

// Memo keeps an answer for one round of the simulation.
func (ov *overlay) Memo(key string, compute func() any) any {
	if _, found := ov.memos[key]; !found {
		ov.memos[key] = compute()
	}
	return ov.memos[key]
}

// Keep keeps nothing: what follows from a Plan is not true of the cluster.
func (ov *overlay) Keep(key string, compute func() any) any { return ov.Memo(key, compute) }
