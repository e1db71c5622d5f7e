// Package index is limbo's memory of a cluster: what it has seen, and how much of the cluster
// that covers. An Index is not safe for concurrent use. Rules read it through a View.
package index

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
)

// Index holds the records of one Source.
type Index struct {
	origin    model.Origin
	discovery model.Discovery
	types     map[model.Kind]*model.Type
	scopes    map[model.Key]*coverage
	objects   objects
	bodies    map[model.UID]*body
	notices   notices
	finished  []finish
}

// coverage is how well one scope is known.
type coverage struct {
	synced bool
	// err has kept the scope from being read, or followed, since failedAt.
	err      error
	failedAt time.Time
	// unwatched says why the scope is only listed.
	unwatched error
	// unconfirmed holds what the list under way has not mentioned yet.
	unconfirmed map[model.UID]*model.Object
}

func (c *coverage) loading() bool { return !c.synced && c.err == nil }

type finish struct {
	object *model.Object
	at     time.Time
}

// Afterglow is how long a finished deletion is remembered, so that it is seen to finish.
const Afterglow = 3 * time.Second

// New returns an empty Index.
func New(origin model.Origin) *Index {
	return &Index{
		origin:  origin,
		types:   map[model.Kind]*model.Type{},
		scopes:  map[model.Key]*coverage{},
		objects: newObjects(),
		bodies:  map[model.UID]*body{},
		notices: newNotices(),
	}
}

// Discovery returns what is served.
func (ix *Index) Discovery() model.Discovery { return ix.discovery }

// SetDiscovery forgets the kinds that went or changed, and returns them so that their reads can
// be stopped. A CRD that is forced away takes its instances out of sight with no event.
func (ix *Index) SetDiscovery(discovery model.Discovery) []model.Kind {
	types := map[model.Kind]*model.Type{}
	for _, t := range discovery.Types {
		types[t.GroupKind()] = t
	}
	var dropped []model.Kind
	for kind, old := range ix.types {
		if !reflect.DeepEqual(old, types[kind]) {
			dropped = append(dropped, kind)
			maps.DeleteFunc(ix.scopes, func(scope model.Key, _ *coverage) bool { return scope.Kind == kind })
			ix.forget(model.Key{Kind: kind})
		}
	}
	ix.discovery, ix.types = discovery, types
	return dropped
}

// Begin notes that a scope is being read, and reports whether that is news.
func (ix *Index) Begin(scope model.Key) bool {
	if ix.scopes[scope] != nil {
		return false
	}
	ix.scopes[scope] = &coverage{}
	return true
}

// Impact is what a change can do to a diagnosis.
type Impact int

// The impacts, from least to most.
const (
	// None is that of a new version of an object whose record is the same, and whose body no rule reads.
	None Impact = iota
	// Slight is that of a live object's labels, which change often and seldom matter.
	Slight
	Full
)

// Apply takes in an event of a scope that was begun.
func (ix *Index) Apply(scope model.Key, event model.Event, now time.Time) (impact Impact) {
	c := ix.scopes[scope]
	switch event.Op {
	case model.Listing:
		c.unconfirmed = map[model.UID]*model.Object{}
		for _, o := range ix.objects.within(scope) {
			c.unconfirmed[o.UID] = o
		}
		if scope.Kind == model.KindEvent {
			ix.notices.forgetScope(scope)
		}
	case model.Put:
		for _, o := range event.Objects {
			delete(c.unconfirmed, o.UID)
			impact = max(impact, ix.put(o, now))
		}
		for _, notice := range event.Notices {
			ix.notices.put(scope, notice)
			if about := ix.objects.byUID[notice.About]; about != nil && about.Deleting() {
				impact = Full
			}
		}
	case model.Removed:
		for _, o := range event.Objects {
			ix.Remove(o, now)
			impact = Full
		}
		for _, notice := range event.Notices {
			ix.notices.remove(notice)
		}
	case model.Synced:
		for _, o := range c.unconfirmed {
			ix.Remove(o, now)
		}
		*c = coverage{synced: true, unwatched: c.unwatched}
		return Full
	case model.Failed:
		ix.fail(scope, event.Err, now)
		return Full
	case model.Unwatched:
		c.unwatched = event.Err
		return Full
	}
	return impact
}

// fail keeps what was seen, as stale, unless the right to see it is gone.
func (ix *Index) fail(scope model.Key, err error, now time.Time) {
	c := ix.scopes[scope]
	if c.err == nil {
		c.failedAt = now
	}
	c.err, c.unconfirmed = err, nil
	if c.synced && errors.Is(err, model.ErrForbidden) {
		c.synced = false
		ix.forget(scope)
	}
}

func (ix *Index) put(o *model.Object, now time.Time) Impact {
	impact := Full
	if old := ix.objects.get(o.Key()); old != nil && old.UID != o.UID {
		ix.Remove(old, now)
	} else if old != nil {
		impact = ix.impactOf(old, o)
		ix.objects.remove(old)
	}
	ix.objects.add(o)
	return impact
}

func (ix *Index) impactOf(old, o *model.Object) Impact {
	relabelled := !slices.Equal(old.Labels, o.Labels)
	same := *old
	same.ResourceVersion, same.Generation, same.Labels = o.ResourceVersion, o.Generation, o.Labels
	switch {
	case ix.bodies[o.UID] != nil || !reflect.DeepEqual(&same, o) || relabelled && o.Deleting():
		return Full
	case relabelled:
		return Slight
	}
	return None
}

// Remove records that an object has left the cluster.
func (ix *Index) Remove(o *model.Object, now time.Time) {
	stored := ix.objects.get(o.Key())
	if stored == nil || stored.UID != o.UID {
		return
	}
	ix.drop(stored)
	ix.notices.forgetRefusal(o.UID)
	if stored.Deleting() {
		ix.finished = append(ix.finished, finish{stored, now})
	}
}

func (ix *Index) drop(o *model.Object) {
	ix.objects.remove(o)
	delete(ix.bodies, o.UID)
}

// forget drops a scope's objects, which have not been seen to go, unless another scope covers them.
func (ix *Index) forget(scope model.Key) {
	for _, o := range ix.objects.within(scope) {
		if narrower := ix.scopes[model.Key{Kind: scope.Kind, Namespace: o.Namespace}]; narrower == nil || !narrower.synced {
			ix.drop(o)
		}
	}
}

// Finished returns the deletions that ended within the Afterglow, and when the first will fade.
func (ix *Index) Finished(now time.Time) (objects []*model.Object, fades time.Time) {
	ix.finished = slices.DeleteFunc(ix.finished, func(f finish) bool { return !now.Before(f.at.Add(Afterglow)) })
	for _, f := range ix.finished {
		objects = append(objects, f.object)
	}
	if len(objects) > 0 {
		fades = ix.finished[0].at.Add(Afterglow)
	}
	return objects, fades
}

// Status says how much has been read, and whether it is current.
func (ix *Index) Status() model.Status {
	status := model.Status{Total: len(ix.scopes)}
	for scope, c := range ix.scopes {
		if !c.loading() {
			status.Loaded++
		}
		if c.synced && c.err != nil && (status.StaleSince.IsZero() || c.failedAt.Before(status.StaleSince)) {
			status.StaleSince, status.StaleReason = c.failedAt, c.err.Error()
		}
		// Pods stand for the rest: a user who may not list them everywhere has a namespace Role.
		if scope == (model.Key{Kind: model.KindPod}) && errors.Is(c.err, model.ErrForbidden) {
			status.Confined = ix.origin.Namespace
		}
	}
	return status
}

// Scopes returns each scope that was begun, with the error that kept it from being read.
func (ix *Index) Scopes() map[model.Key]error {
	scopes := map[model.Key]error{}
	for scope, c := range ix.scopes {
		if c.synced {
			scopes[scope] = nil
		} else if c.err != nil {
			scopes[scope] = c.err
		}
	}
	return scopes
}

// Objects returns every object in a namespace, or in all, without asking for anything to be read.
func (ix *Index) Objects(namespace string) []*model.Object {
	objects := make([]*model.Object, 0, len(ix.objects.byUID))
	for _, o := range ix.objects.byUID {
		if namespace == "" || o.Namespace == namespace {
			objects = append(objects, o)
		}
	}
	return objects
}

// Count returns how many objects a scope is known to hold.
func (ix *Index) Count(scope model.Key) int { return len(ix.objects.within(scope)) }

// Listed reports whether a scope has been read, by itself or as part of its whole kind.
func (ix *Index) Listed(scope model.Key) bool {
	synced := func(key model.Key) bool { return ix.scopes[key] != nil && ix.scopes[key].synced }
	return synced(scope) || synced(model.Key{Kind: scope.Kind})
}
