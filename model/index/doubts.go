package index

import (
	"slices"

	"github.com/limbo/limbo/model"
)

// Assume implements model.View.
func (v *View) Assume(kind model.Kind) {
	if !slices.Contains(v.doubts.Assumed, kind) {
		v.doubts.Assumed = append(v.doubts.Assumed, kind)
	}
}

// Track implements model.View.
func (v *View) Track(rule func()) model.Doubts {
	outer := v.doubts
	v.doubts = model.Doubts{}
	rule()
	inner := v.doubts
	v.doubts = outer
	return inner
}

// Optionally implements model.View.
func (v *View) Optionally(rule func()) {
	was := v.optional
	v.optional = true
	v.Track(rule)
	v.optional = was
}

// Meanwhile implements model.View.
func (v *View) Meanwhile(rule func()) {
	before := v.misses
	v.Optionally(rule)
	v.behind = v.behind || v.misses > before
	v.misses = before
}

// memoKey keeps optional answers apart, since their gaps were not recorded.
type memoKey struct {
	name     string
	optional bool
}

type memo struct {
	value  any
	missed bool
	doubts model.Doubts
}

// Memo implements model.View. Each use of an answer brings the misses and the doubts that it rested on.
func (v *View) Memo(name string, compute func() any) any {
	key := memoKey{name, v.optional}
	m, found := v.memos[key]
	if !found {
		before := v.misses
		m.doubts = v.Track(func() { m.value = compute() })
		m.missed = v.misses > before
		v.memos[key] = m
	}
	if m.missed {
		v.misses++
	}
	for _, kind := range m.doubts.Assumed {
		v.Assume(kind)
	}
	v.doubts.Stale = v.doubts.Stale || m.doubts.Stale
	v.doubts.Recent = v.doubts.Recent || m.doubts.Recent
	return m.value
}
