package index

import (
	"cmp"
	"errors"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/read"
)

// cover says whether a scope has been read, and asks for it if nothing that covers it has been tried.
// Where a wide scope is forbidden a narrower one is tried, since a Role may grant it.
func (v *View) cover(want model.Want) model.Presence {
	scope := want.Scope()
	v.restsOn(part{kind: scope.Kind})
	widestFirst := []model.Key{{Kind: scope.Kind}, {Kind: scope.Kind, Namespace: scope.Namespace}, scope}
	for _, key := range widestFirst {
		c := v.ix.scopes[key]
		if c == nil || !c.synced {
			continue
		}
		if c.unwatched != nil {
			v.gap(want.Type, key.Namespace, c.unwatched)
		}
		v.doubts.Stale = v.doubts.Stale || c.err != nil
		return model.Found
	}
	v.markFleeting()
	for _, key := range widestFirst {
		c := v.ix.scopes[key]
		switch {
		case c == nil && key.Namespace != scope.Namespace:
			// One namespace is no reason to read them all.
		case c == nil:
			v.scopes[key] = model.Want{Type: want.Type, Namespace: key.Namespace, Name: key.Name}
			v.misses++
			return model.Pending
		case c.loading():
			v.misses++
			return model.Pending
		case key == scope || !narrowerMayWork(scope.Kind, c.err):
			v.gap(want.Type, key.Namespace, c.err)
			return model.Unreadable
		}
	}
	return model.Unreadable
}

// narrowerMayWork reports whether an error may be about how much was asked for, and not about the type.
// The server has no cache of Events, so a list of them all can fail by its size alone.
func narrowerMayWork(kind model.Kind, err error) bool {
	return errors.Is(err, model.ErrForbidden) || errors.Is(err, model.ErrNotRecorded) || kind == model.KindEvent
}

// coverAll covers every type that can be in a namespace, or in the cluster.
func (v *View) coverAll(namespace string) model.Presence {
	return read.Once(v, "index.all/"+namespace, func() model.Presence {
		v.markFleeting()
		presence := v.connected()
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
	v.addGap(model.Gap{
		Resource: t.Name(), Namespace: namespace, Error: err.Error(), Forbidden: errors.Is(err, model.ErrForbidden),
	})
}

func (v *View) discoveryGap(groupVersion string) {
	v.addGap(model.Gap{Resource: groupVersion, Error: v.ix.discovery.Failed[groupVersion]})
}

func (v *View) addGap(gap model.Gap) {
	v.markFleeting()
	if !v.optional {
		gap.Context = v.ix.origin.Label
		v.gaps[pairs.Pair{Key: gap.Resource, Value: gap.Namespace}] = gap
	}
}

// Gaps implements model.View. Of a resource that failed everywhere, it names no namespace.
func (v *View) Gaps() []model.Gap {
	v.markFleeting()
	gaps := []model.Gap{}
	for _, damaged := range v.ix.discovery.Damaged {
		damaged.Context = v.ix.origin.Label
		gaps = append(gaps, damaged)
	}
	for _, gap := range v.gaps {
		if _, wider := v.gaps[pairs.Pair{Key: gap.Resource}]; !wider || gap.Namespace == "" {
			gaps = append(gaps, gap)
		}
	}
	slices.SortFunc(gaps, func(a, b model.Gap) int {
		return cmp.Or(cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Namespace, b.Namespace))
	})
	return gaps
}
