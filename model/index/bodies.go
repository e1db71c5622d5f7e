package index

import (
	"encoding/json"
	"errors"
	"reflect"
	"time"

	"github.com/limbo/limbo/model"
)

// retryBodyAfter is how long a body that could not be fetched stays unreadable.
const retryBodyAfter = 15 * time.Second

// body is a cached Body. The metadata watch invalidates it.
type body struct {
	model.Body
	// asked is the resourceVersion that the Index knew when the fetch began.
	asked    string
	err      error
	retryAt  time.Time
	fetching bool
	// decoded saves parsing the JSON again in every diagnosis.
	decoded map[reflect.Type]reflect.Value
}

func (b *body) current(o *model.Object) bool {
	return b.asked == o.ResourceVersion || b.Object != nil && b.Object.ResourceVersion == o.ResourceVersion
}

func (b *body) decode(into any) {
	target := reflect.ValueOf(into).Elem()
	if cached, found := b.decoded[target.Type()]; found {
		target.Set(cached)
		return
	}
	// A custom resource may give a field another type. The fields that fit are still decoded.
	_ = json.Unmarshal(b.JSON, into)
	kept := reflect.New(target.Type()).Elem()
	kept.Set(target)
	b.decoded[target.Type()] = kept
}

// BeginFetch notes that the object's body is being fetched, and reports whether that is news.
func (ix *Index) BeginFetch(o *model.Object) bool {
	if ix.bodies[o.Key()] == nil {
		ix.bodies[o.Key()] = &body{}
	}
	b := ix.bodies[o.Key()]
	started := !b.fetching
	b.fetching = true
	return started
}

// EndFetch stores what a fetch for the objects brought, and returns those that it did not find.
// It outdates no kept answer, since one that has read a body which was due to be fetched is not kept.
func (ix *Index) EndFetch(
	asked []*model.Object,
	bodies []model.Body,
	err error,
	now time.Time,
) (missing []*model.Object) {
	byID := make(map[model.ID]model.Body, len(bodies))
	for _, fetched := range bodies {
		byID[fetched.Object.ID()] = fetched
	}
	for _, o := range asked {
		b := ix.bodies[o.Key()]
		if b == nil {
			continue
		}
		fetched, found := byID[o.ID()]
		switch {
		case found:
			*b = body{Body: fetched, asked: o.ResourceVersion, decoded: map[reflect.Type]reflect.Value{}}
		case err == nil:
			missing = append(missing, o)
			*b = body{asked: o.ResourceVersion, err: model.ErrNotFound, retryAt: now.Add(retryBodyAfter)}
		default:
			// The object has changed since any older body, which would now pass for a fact.
			*b = body{asked: o.ResourceVersion, err: err, retryAt: now.Add(retryBodyAfter)}
		}
	}
	return missing
}

// Raw returns an object's whole body. One that is being refreshed is still given, so that
// a row does not flicker each time its object changes.
func (v *View) Raw(o *model.Object) (model.Body, model.Presence) {
	v.restsOn(part{kind: o.Type.GroupKind()})
	v.restsOn(part{kind: o.Type.GroupKind(), bodies: true})
	stored := v.ix.objects.get(o.Key())
	if stored == nil || stored.UID != o.UID {
		return model.Body{}, model.Absent
	}
	b := v.ix.bodies[o.Key()]
	retry := b != nil && b.err != nil && !errors.Is(b.err, model.ErrForbidden) && v.due(b.retryAt, v.now)
	if b == nil || b.fetching || retry || !b.current(stored) {
		v.bodies[o.Key()] = stored
		v.markFleeting()
	}
	switch {
	case b != nil && b.JSON != nil:
		return b.Body, model.Found
	case b == nil || b.err == nil:
		v.misses++
		return model.Body{}, model.Pending
	case !errors.Is(b.err, model.ErrNotFound):
		v.gap(stored.Type, o.Namespace, b.err)
	}
	return model.Body{}, model.Unreadable
}

// Body implements model.View.
func (v *View) Body(o *model.Object, into any) model.Presence {
	_, presence := v.Raw(o)
	if presence == model.Found {
		v.ix.bodies[o.Key()].decode(into)
	}
	return presence
}

// Evict drops the answers and the bodies that no rule reads any more, so that their changes stop mattering.
// A body that has changed and that the view did not ask for again is one of those.
func (v *View) Evict() {
	v.forgetUnused()
	for key, b := range v.ix.bodies {
		if o := v.ix.objects.get(key); o != nil && !b.fetching && !b.current(o) && v.bodies[key] == nil {
			delete(v.ix.bodies, key)
		}
	}
}
