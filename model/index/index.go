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
	bodies    map[model.Key]*body
	notices   notices
	history   history
	interest  interest

	// kept holds the answers that outlast a run. revisions says at which revision each part last changed.
	kept      map[memoKey]*memo
	revision  uint64
	revisions map[part]uint64

	// members holds the Index of each member that is being read, by its context.
	members map[string]*Index
	// link is nil but for a member.
	link *link
}

// coverage is how well one scope is known.
type coverage struct {
	synced bool
	// err has kept the scope from being read, or followed, since failedAt.
	err      error
	failedAt time.Time
	// unwatched says why the scope is only listed.
	unwatched error
	// unconfirmed and unconfirmedNotices hold what the list under way has not mentioned yet.
	unconfirmed        map[model.ID]*model.Object
	unconfirmedNotices map[model.UID]model.Notice
}

func (c *coverage) loading() bool { return !c.synced && c.err == nil }

// New returns an empty Index.
func New(origin model.Origin) *Index {
	return &Index{
		origin:    origin,
		types:     map[model.Kind]*model.Type{},
		scopes:    map[model.Key]*coverage{},
		objects:   newObjects(),
		bodies:    map[model.Key]*body{},
		notices:   newNotices(),
		interest:  interest{},
		history:   newHistory(),
		members:   map[string]*Index{},
		kept:      map[memoKey]*memo{},
		revisions: map[part]uint64{},
	}
}

// Discovery returns what is served.
func (ix *Index) Discovery() model.Discovery { return ix.discovery }

// SetDiscovery forgets the kinds that went or changed, and returns them so that their reads can
// be stopped. A CRD that is forced away takes its instances out of sight with no event.
func (ix *Index) SetDiscovery(discovery model.Discovery) []model.Kind {
	types := map[model.Kind]*model.Type{}
	discovery.Types = slices.Clone(discovery.Types)
	for i, t := range discovery.Types {
		// The objects that are known point at the old one, and rules compare types by their address.
		if old := ix.types[t.GroupKind()]; reflect.DeepEqual(old, t) {
			discovery.Types[i] = old
		}
		types[t.GroupKind()] = discovery.Types[i]
	}
	var dropped []model.Kind
	for kind, old := range ix.types {
		if old != types[kind] {
			dropped = append(dropped, kind)
			maps.DeleteFunc(ix.scopes, func(scope model.Key, _ *coverage) bool { return scope.Kind == kind })
			ix.forget(model.Key{Kind: kind})
		}
	}
	ix.discovery, ix.types = discovery, types
	clear(ix.kept)
	if ix.link != nil {
		ix.link.presence, ix.link.err = model.Found, nil
	}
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
	ix.interest.add(topicOf(model.Query{Namespace: namespace}))
	objects := make([]*model.Object, 0, len(ix.objects.byUID))
	for _, o := range ix.objects.byUID {
		if namespace == "" || o.Namespace == namespace {
			objects = append(objects, o)
		}
	}
	return objects
}

// Count returns how many objects a kind is known to have, in a namespace or in all.
func (ix *Index) Count(scope model.Key) int { return ix.objects.count(scope) }

// Listed reports whether a scope has been read, by itself or as part of its whole kind.
func (ix *Index) Listed(scope model.Key) bool {
	synced := func(key model.Key) bool { return ix.scopes[key] != nil && ix.scopes[key].synced }
	return synced(scope) || synced(model.Key{Kind: scope.Kind})
}
