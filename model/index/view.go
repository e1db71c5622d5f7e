package index

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
)

// View is one run of a rule over the Index. It records what the rule missed.
type View struct {
	ix  *Index
	now time.Time
	// known is the last moment at which limbo is sure that it saw every change.
	known    time.Time
	deadline time.Time
	misses   int
	scopes   map[model.Key]model.Want
	bodies   map[model.UID]*model.Object
	gaps     map[model.Pair]model.Gap
	memos    map[string]memo
}

type memo struct {
	value  any
	missed bool
}

// View starts a run. The Index must not change until the run is over.
func (ix *Index) View(now time.Time) *View {
	v := &View{
		ix: ix, now: now, known: now,
		scopes: map[model.Key]model.Want{},
		bodies: map[model.UID]*model.Object{},
		gaps:   map[model.Pair]model.Gap{},
		memos:  map[string]memo{},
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
	var scopes []model.Want
	for scope, want := range v.scopes {
		if _, wider := v.scopes[model.Key{Kind: scope.Kind}]; !wider || scope == (model.Key{Kind: scope.Kind}) {
			scopes = append(scopes, want)
		}
	}
	// The core group has the largest types, whose pages come one after another, so it starts first.
	slices.SortFunc(scopes, func(a, b model.Want) int { return cmp.Compare(a.Type.Group, b.Type.Group) })
	return scopes, slices.Collect(maps.Values(v.bodies))
}

// Deadline is when the rule would next answer differently with nothing changed, or zero.
func (v *View) Deadline() time.Time { return v.deadline }

// cover says whether a scope has been read, and asks for it if nothing that covers it has been tried.
// Where a wide scope is forbidden a narrower one is tried, since a Role may grant it.
func (v *View) cover(want model.Want) model.Presence {
	scope := want.Scope()
	nested := []model.Key{{Kind: scope.Kind}, {Kind: scope.Kind, Namespace: scope.Namespace}, scope}
	for _, key := range nested {
		if c := v.ix.scopes[key]; c != nil && c.synced {
			if c.unwatched != nil {
				v.gap(want.Type, key.Namespace, c.unwatched)
			}
			return model.Found
		}
	}
	for i, key := range nested {
		c := v.ix.scopes[key]
		switch {
		case c == nil && i == 0 && scope.Namespace != "":
			continue
		case c == nil:
			v.scopes[key] = model.Want{Type: want.Type, Namespace: key.Namespace, Name: key.Name}
			fallthrough
		case c.loading():
			v.misses++
			return model.Pending
		case key == scope || !errors.Is(c.err, model.ErrForbidden) && !errors.Is(c.err, model.ErrNotRecorded):
			v.gap(want.Type, key.Namespace, c.err)
			return model.Unreadable
		}
	}
	return model.Unreadable
}

// coverAll covers every type that can be in a namespace, or in the cluster.
func (v *View) coverAll(namespace string) model.Presence {
	return model.Once(v, "index.all/"+namespace, func() model.Presence {
		presence := model.Found
		for _, t := range v.ix.discovery.Types {
			if t.GroupKind() != model.KindEvent && (t.Namespaced || namespace == "") {
				presence = max(presence, v.cover(model.Want{Type: t, Namespace: namespace}))
			}
		}
		for groupVersion := range v.ix.discovery.Failed {
			v.discoveryGap(groupVersion)
			presence = max(presence, model.Unreadable)
		}
		return presence
	})
}

func (v *View) gap(t *model.Type, namespace string, err error) {
	v.gaps[model.Pair{Key: t.Name(), Value: namespace}] = model.Gap{
		Resource: t.Name(), Namespace: namespace, Error: err.Error(), Forbidden: errors.Is(err, model.ErrForbidden),
	}
}

func (v *View) discoveryGap(groupVersion string) {
	v.gaps[model.Pair{Key: groupVersion}] = model.Gap{Resource: groupVersion, Error: v.ix.discovery.Failed[groupVersion]}
}

// Gaps implements model.View. Of a resource that failed everywhere, it names no namespace.
func (v *View) Gaps() []model.Gap {
	gaps := []model.Gap{}
	for _, gap := range v.gaps {
		if _, wider := v.gaps[model.Pair{Key: gap.Resource}]; !wider || gap.Namespace == "" {
			gaps = append(gaps, gap)
		}
	}
	slices.SortFunc(gaps, func(a, b model.Gap) int {
		return cmp.Or(cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Namespace, b.Namespace))
	})
	return gaps
}

// Type implements model.View.
func (v *View) Type(kind model.Kind) (*model.Type, model.Presence) {
	if t := v.ix.types[kind]; t != nil {
		return t, model.Found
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
	v.ix.interest.add(topic{Key: key})
	presence = v.cover(model.Want{Type: t, Namespace: key.Namespace, Name: key.Name})
	if o := v.ix.objects.get(key); o != nil {
		return o, model.Found
	}
	return nil, max(presence, model.Absent)
}

// List implements model.View.
func (v *View) List(q model.Query) ([]*model.Object, model.Presence) {
	if q.Kind.Empty() {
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
	v.ix.interest.addQuery(q)
	return v.ix.objects.query(q)
}

// Types implements model.View.
func (v *View) Types() []*model.Type { return v.ix.discovery.Types }

// Namespaces implements model.View.
func (v *View) Namespaces() []string {
	names := slices.Sorted(maps.Keys(v.ix.objects.population))
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Now implements model.View.
func (v *View) Now() time.Time { return v.now }

// Past implements model.View.
func (v *View) Past(t time.Time) bool { return v.due(t, v.known) }

func (v *View) due(t, clock time.Time) bool {
	if t.After(v.now) && (v.deadline.IsZero() || t.Before(v.deadline)) {
		v.deadline = t
	}
	return clock.After(t)
}

// Partial implements model.View.
func (v *View) Partial() bool { return v.ix.origin.Partial }

// Shell implements model.View.
func (v *View) Shell() model.Shell { return v.ix.origin.Shell }

// Misses implements model.View.
func (v *View) Misses() int { return v.misses }

// Memo implements model.View. An answer that rested on a miss counts as one each time it is used.
func (v *View) Memo(key string, compute func() any) any {
	m, found := v.memos[key]
	if !found {
		before := v.misses
		m.value = compute()
		m.missed = v.misses > before
		v.memos[key] = m
	}
	if m.missed {
		v.misses++
	}
	return m.value
}

// Index is what the View looks at, for the engine to read while it is held still.
func (v *View) Index() *Index { return v.ix }
