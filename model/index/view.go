package index

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
)

// View is one run of a rule over the Index of one cluster. It records what the rule missed.
type View struct {
	*run
	ix  *Index
	now time.Time
	// known is the last moment at which limbo is sure that it saw every change.
	known  time.Time
	scopes map[model.Key]model.Want
	bodies map[model.Key]*model.Object
	gaps   map[pairs.Pair]model.Gap
	memos  map[memoKey]*memo
	// wholes holds the answers to the queries that span every kind.
	wholes map[model.Query][]*model.Object
	// checked says of the answers of earlier runs whether they still hold.
	checked map[*memo]bool
}

// run is what the View of a hub shares with those of its members.
type run struct {
	hub *View
	// entered holds the View of each member by its context, and members what rules have noted of them, by name.
	entered map[string]*View
	members map[string]model.Member
	// wait is how long the rule would answer the same with nothing changed, or zero for ever.
	wait   time.Duration
	misses int
	// doubts are those of the innermost rule that is being tracked.
	doubts model.Doubts
	// optional says that the rule under way can do without what it cannot read.
	optional bool
	// behind says that such a rule has missed something, which misses does not count.
	behind bool
	// computing is the innermost answer that is being worked out.
	computing *memo
}

// View starts a run. The Index must not change until the run is over.
func (ix *Index) View(now time.Time) *View {
	r := &run{entered: map[string]*View{}, members: map[string]model.Member{}}
	r.hub = ix.view(r, now)
	return r.hub
}

func (ix *Index) view(r *run, now time.Time) *View {
	v := &View{
		run: r, ix: ix, now: now, known: now,
		scopes:  map[model.Key]model.Want{},
		bodies:  map[model.Key]*model.Object{},
		gaps:    map[pairs.Pair]model.Gap{},
		memos:   map[memoKey]*memo{},
		wholes:  map[model.Query][]*model.Object{},
		checked: map[*memo]bool{},
	}
	// While Leases are not being followed, time must not run them out.
	for scope, c := range ix.scopes {
		if scope.Kind == model.KindLease && c.synced && c.err != nil && c.failedAt.Before(v.known) {
			v.known = c.failedAt
		}
	}
	return v
}

// Wants returns the scopes and the bodies that have to be read, or read again.
func (v *View) Wants() ([]model.Want, []*model.Object) {
	v.widenEvents()
	var scopes []model.Want
	for scope, want := range v.scopes {
		if _, wider := v.scopes[model.Key{Kind: scope.Kind}]; !wider || scope == (model.Key{Kind: scope.Kind}) {
			scopes = append(scopes, want)
		}
	}
	return scopes, slices.Collect(maps.Values(v.bodies))
}

// Deadline is when the rule would next answer differently with nothing changed, or zero.
func (v *View) Deadline() time.Time {
	if v.wait == 0 {
		return time.Time{}
	}
	return v.now.Add(v.wait)
}

// Type implements model.View.
func (v *View) Type(kind model.Kind) (*model.Type, model.Presence) {
	if t := v.ix.types[kind]; t != nil {
		return t, model.Found
	}
	if presence := v.connected(); presence != model.Found {
		return nil, presence
	}
	for groupVersion := range v.ix.discovery.Failed {
		if strings.HasPrefix(groupVersion, kind.Group+"/") {
			v.discoveryGap(groupVersion)
			return nil, model.Unreadable
		}
	}
	if v.Partial() {
		return nil, model.Unreadable
	}
	return nil, model.Absent
}

// Get implements model.View. It ignores the namespace of a cluster-scoped kind.
func (v *View) Get(key model.Key) (*model.Object, model.Presence) {
	t, presence := v.Type(key.Kind)
	if t == nil {
		return nil, presence
	}
	if !t.Namespaced {
		key.Namespace = ""
	} else if key.Namespace == "" {
		return nil, model.Absent
	}
	v.follow(topic{Key: key})
	presence = v.cover(model.Want{Type: t, Namespace: key.Namespace, Name: key.Name})
	if o := v.ix.objects.get(key); o != nil {
		return o, model.Found
	}
	v.doubtAbsence(key)
	return nil, max(presence, model.Absent)
}

// List implements model.View.
func (v *View) List(q model.Query) ([]*model.Object, model.Presence) {
	if q.Kind.Empty() {
		v.markFleeting()
		return v.query(q), v.coverAll(q.Namespace)
	}
	t, presence := v.Type(q.Kind)
	if t == nil {
		return nil, presence
	}
	if !t.Namespaced {
		q.Namespace = ""
	}
	return v.query(q), v.cover(model.Want{Type: t, Namespace: q.Namespace})
}

func (v *View) query(q model.Query) []*model.Object {
	if !q.Deleting {
		v.follow(topicOf(q))
	}
	if !q.Kind.Empty() || q.Owner != "" {
		return v.ix.objects.query(q)
	}
	// A forecast asks for all of a namespace in every round, and sorting that is costly.
	if _, sorted := v.wholes[q]; !sorted {
		v.wholes[q] = v.ix.objects.query(q)
	}
	return slices.Clone(v.wholes[q])
}

// Types implements model.View.
func (v *View) Types() []*model.Type { return v.ix.discovery.Types }

// MinorVersion implements model.View.
func (v *View) MinorVersion() int { return v.ix.discovery.MinorVersion }

// Namespaces implements model.View.
func (v *View) Namespaces() []string {
	v.markFleeting()
	names := slices.Sorted(maps.Keys(v.ix.objects.population))
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Now implements model.View.
func (v *View) Now() time.Time {
	v.markFleeting()
	return v.now
}

// Past implements model.View.
func (v *View) Past(t time.Time) bool { return v.due(t, v.known) }

func (v *View) due(t, asOf time.Time) bool {
	v.markFleeting()
	if wait := t.Sub(v.now); wait > 0 && (v.wait == 0 || wait < v.wait) {
		v.wait = wait
	}
	return asOf.After(t)
}

// Partial implements model.View.
func (v *View) Partial() bool { return v.ix.origin.Partial }

// Origin implements model.View.
func (v *View) Origin() model.Origin { return v.ix.origin }

// Misses implements model.View.
func (v *View) Misses() int { return v.misses }

// Settled reports whether all that the rule asked for has been answered.
func (v *View) Settled() bool { return v.misses == 0 && !v.behind }

// Listed reports whether all that the rule has missed, if anything, is whole objects.
func (v *View) Listed() bool {
	status := v.ix.Status()
	return len(v.scopes) == 0 && status.Loaded == status.Total
}

// Index is what the View looks at, for the engine to read while it is held still.
func (v *View) Index() *Index { return v.ix }
