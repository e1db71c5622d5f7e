package index

import (
	"slices"

	"github.com/limbo/limbo/model"
)

// memoKey keeps optional answers apart, since their gaps were not recorded.
type memoKey struct {
	name     string
	optional bool
}

// memo is an answer, with all that it rests on.
type memo struct {
	value  any
	missed bool
	doubts model.Doubts

	// revision is the Index's when the answer was worked out.
	revision uint64
	parts    []part
	topics   []topic
	uses     []*memo
	// fleeting says that it rests on something that has no revision: the time, a gap, an Event or a member.
	fleeting bool
}

// part is what has a revision of its own: the records of one kind, or their bodies.
type part struct {
	kind   model.Kind
	bodies bool
}

// Memo implements model.View.
func (v *View) Memo(name string, compute func() any) any {
	key := memoKey{name, v.optional}
	if v.memos[key] == nil {
		v.memos[key] = v.workOut(compute)
	}
	return v.use(v.memos[key])
}

// Keep implements model.View.
func (v *View) Keep(name string, compute func() any) any {
	key := memoKey{name, v.optional}
	if v.memos[key] != nil || v != v.hub {
		return v.Memo(name, compute)
	}
	m := v.ix.kept[key]
	if m == nil || !v.stillHolds(m) {
		m = v.workOut(compute)
	}
	v.memos[key], v.ix.kept[key] = m, m
	return v.use(m)
}

func (v *View) workOut(compute func() any) *memo {
	m := &memo{revision: v.ix.revision}
	outer, before := v.computing, v.misses
	v.computing = m
	m.doubts = model.Track(v, func() { m.value = compute() })
	m.missed = v.misses > before
	v.computing = outer
	return m
}

// use brings along the misses and the doubts that an answer rests on.
func (v *View) use(m *memo) any {
	if m.missed {
		v.misses++
	}
	for _, kind := range m.doubts.Assumed {
		v.Assume(kind)
	}
	v.doubts.Stale = v.doubts.Stale || m.doubts.Stale
	v.doubts.Recent = v.doubts.Recent || m.doubts.Recent
	if outer := v.computing; outer != nil && (len(outer.uses) == 0 || outer.uses[len(outer.uses)-1] != m) {
		outer.uses = append(outer.uses, m)
	}
	return m.value
}

// stillHolds reports whether an answer of an earlier run would come out the same, and if so follows its topics.
func (v *View) stillHolds(m *memo) bool {
	if holds, checked := v.checked[m]; checked {
		return holds
	}
	hasChanged := func(p part) bool { return v.ix.revisions[p] > m.revision }
	isOutdated := func(used *memo) bool { return !v.stillHolds(used) }
	holds := !m.fleeting && !slices.ContainsFunc(m.parts, hasChanged) && !slices.ContainsFunc(m.uses, isOutdated)
	if holds {
		for _, t := range m.topics {
			v.ix.interest.add(t)
		}
	}
	v.checked[m] = holds
	return holds
}

// forgetUnused drops the kept answers that this run had no use for.
func (v *View) forgetUnused() {
	for key, m := range v.ix.kept {
		if v.memos[key] != m && !v.checked[m] {
			delete(v.ix.kept, key)
		}
	}
}

// restsOn notes a part that the answer under way has read.
func (v *View) restsOn(p part) {
	if m := v.computing; m != nil && !m.fleeting && !slices.Contains(m.parts, p) {
		m.parts = append(m.parts, p)
	}
}

// follow notes a topic whose changes now matter.
func (v *View) follow(t topic) {
	v.ix.interest.add(t)
	if m := v.computing; m != nil && !m.fleeting {
		m.topics = append(m.topics, t)
	}
}

// markFleeting notes that the answer under way holds for this run only.
func (r *run) markFleeting() {
	if r.computing != nil {
		r.computing.fleeting = true
	}
}

// revise outdates the kept answers that have read a part.
func (ix *Index) revise(p part) {
	ix.revision++
	ix.revisions[p] = ix.revision
}
