package index

import (
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
)

// Apply takes in an event of a scope that was begun, and reports whether a rule that has run could now answer
// differently.
func (ix *Index) Apply(scope model.Key, event model.Event, now time.Time) (matters bool) {
	c := ix.scopes[scope]
	if event.Op != model.Put || scope.Kind != model.KindLease {
		ix.revise(part{kind: scope.Kind})
	}
	switch event.Op {
	case model.Listing:
		c.unconfirmed = map[model.ID]*model.Object{}
		for _, o := range ix.objects.within(scope) {
			c.unconfirmed[o.ID()] = o
		}
		if scope.Kind == model.KindEvent {
			c.unconfirmedNotices = ix.notices.within(scope)
		}
	case model.Put:
		ix.objects.expect(event.Objects)
		ix.noteVersion(event.Objects)
		for _, o := range event.Objects {
			delete(c.unconfirmed, o.ID())
			old := ix.objects.get(o.Key())
			matters = matters || ix.putMatters(old, o)
			ix.replace(old, o, now)
			if o.Is(model.KindLease) {
				ix.reviseLease(old, o)
			}
		}
		for _, notice := range event.Notices {
			delete(c.unconfirmedNotices, notice.ID)
			ix.notices.put(scope, notice)
			matters = matters || ix.interest.has(topic{warnings: notice.About})
		}
	case model.Removed:
		for _, o := range event.Objects {
			old := ix.objects.get(o.Key())
			ix.Remove(o, now)
			matters = matters || old != nil && (ix.interest.concerns(old) || ix.objects.population[o.Namespace] == 0)
		}
		for _, notice := range event.Notices {
			ix.notices.remove(notice)
			matters = matters || ix.interest.has(topic{warnings: notice.About})
		}
	case model.Synced:
		for _, o := range c.unconfirmed {
			ix.Remove(o, now)
		}
		for _, notice := range c.unconfirmedNotices {
			ix.notices.remove(notice)
		}
		*c = coverage{synced: true, unwatched: c.unwatched}
		return true
	case model.Failed:
		ix.fail(scope, event.Err, now)
		return true
	case model.Unwatched:
		c.unwatched = event.Err
		return true
	}
	return matters
}

// putMatters is asked before o takes the place of old, which may be nil.
func (ix *Index) putMatters(old, o *model.Object) bool {
	if old == nil {
		return ix.objects.population[o.Namespace] == 0 || ix.interest.concerns(o)
	}
	if ix.bodies[old.Key()] != nil {
		return true
	}
	return !sameRecord(old, o) && (ix.interest.concerns(old) || ix.interest.concerns(o))
}

// sameRecord is true of most new versions, such as a renewed Lease.
func sameRecord(old, o *model.Object) bool {
	same := *old
	same.ResourceVersion, same.Generation = o.ResourceVersion, o.Generation
	return reflect.DeepEqual(&same, o)
}

// reviseLease keeps renewals, which come all the time, from outdating the answers that only listed the Leases.
func (ix *Index) reviseLease(old, o *model.Object) {
	switch {
	case old == nil || !sameRecord(old, o):
		ix.revise(part{kind: model.KindLease})
	case ix.bodies[o.Key()] != nil:
		ix.revise(part{kind: model.KindLease, bodies: true})
	}
}

func (ix *Index) replace(old, o *model.Object, now time.Time) {
	if old != nil && old.UID != o.UID {
		ix.Remove(old, now)
	} else if old != nil {
		ix.objects.remove(old)
		if old.Deleting() && len(o.Finalizers) < len(old.Finalizers) {
			ix.history.noteShrinking(o, now)
		}
	}
	if o.Deleting() && (old == nil || old.UID != o.UID || !old.Deleting()) {
		ix.history.beginnings++
	}
	ix.objects.add(o)
}

// fail keeps what was seen, as stale, unless the right to see it is gone.
func (ix *Index) fail(scope model.Key, err error, now time.Time) {
	c := ix.scopes[scope]
	if c.err == nil {
		c.failedAt = now
	}
	c.err = err
	c.unconfirmed, c.unconfirmedNotices = nil, nil
	if c.synced && errors.Is(err, model.ErrForbidden) {
		c.synced = false
		ix.forget(scope)
		for _, notice := range ix.notices.within(scope) {
			ix.notices.remove(notice)
		}
	}
}

// Remove records that an object has left the cluster.
func (ix *Index) Remove(o *model.Object, now time.Time) {
	stored := ix.objects.get(o.Key())
	if stored == nil || stored.UID != o.UID {
		return
	}
	ix.drop(stored)
	ix.notices.forgetRefusal(o.UID)
	ix.noteDeparture(stored, now)
}

func (ix *Index) drop(o *model.Object) {
	ix.revise(part{kind: o.Type.GroupKind()})
	ix.objects.remove(o)
	delete(ix.bodies, o.Key())
}

// forget drops a scope's objects, which have not been seen to go, unless another scope covers them.
func (ix *Index) forget(scope model.Key) {
	for _, o := range ix.objects.within(scope) {
		if narrower := ix.scopes[model.Key{Kind: scope.Kind, Namespace: o.Namespace}]; narrower == nil || !narrower.synced {
			ix.drop(o)
			delete(ix.history.shrank, o.UID)
		}
	}
}

// noteVersion remembers a kind that is read through another version than the preferred one.
func (ix *Index) noteVersion(page []*model.Object) {
	if len(page) == 0 || len(page[0].Type.Versions) < 2 {
		return
	}
	t := page[0].Type
	isKind := func(kind model.Kind) bool { return kind == t.GroupKind() }
	// Reports share the list, so it is replaced and not changed.
	ix.origin.Unpreferred = slices.DeleteFunc(slices.Clone(ix.origin.Unpreferred), isKind)
	if t.Version != t.Versions[0] {
		ix.origin.Unpreferred = append(ix.origin.Unpreferred, t.GroupKind())
	}
}
