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
