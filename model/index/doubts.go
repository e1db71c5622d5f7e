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

// SwapDoubts implements model.View.
func (v *View) SwapDoubts(doubts model.Doubts) model.Doubts {
	v.doubts, doubts = doubts, v.doubts
	return doubts
}

// Optionally implements model.View.
func (v *View) Optionally(rule func()) {
	was := v.optional
	v.optional = true
	model.Track(v, rule)
	v.optional = was
}

// Meanwhile implements model.View.
func (v *View) Meanwhile(rule func()) {
	before := v.misses
	v.Optionally(rule)
	v.behind = v.behind || v.misses > before
	v.misses = before
}
