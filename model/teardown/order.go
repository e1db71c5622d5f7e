package teardown

import (
	"iter"
	"maps"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/graph"
)

// unit is an object that is deleted, with all that goes by way of it.
type unit struct {
	root    *model.Object
	members []*model.Object
	// next holds the units that have to go later, and whether a deletion sticks otherwise.
	next map[*unit]bool
	// needed is one thing that a member needs of a later unit.
	needed *model.Object
	// cleans says that a member has a cleanup; wanted, that an earlier unit needs a member.
	cleans, wanted bool
	stage          int
}

func (u *unit) before(later *unit, vital bool) {
	if later != nil && later != u {
		u.next[later] = u.next[later] || vital
	}
}

func (u *unit) successors() iter.Seq[*unit] { return maps.Keys(u.next) }

// breakCycles drops the precautions that close a cycle, and returns the cycles that are left.
func breakCycles(units []*unit) [][]*unit {
	for _, cycle := range graph.Cycles(units, (*unit).successors) {
		inCycle := map[*unit]bool{}
		for _, u := range cycle {
			inCycle[u] = true
		}
		for _, u := range cycle {
			maps.DeleteFunc(u.next, func(later *unit, vital bool) bool { return inCycle[later] && !vital })
		}
	}
	return graph.Cycles(units, (*unit).successors)
}

// assignStages puts each cleanup as early as it can go. All else waits for every cleanup that does not wait for it,
// since a cleanup may need more than limbo can see.
func assignStages(units []*unit) {
	components := graph.Components(units, (*unit).successors)
	leadsToCleanup := map[*unit]bool{}
	for _, component := range components {
		u := component[0]
		leadsToCleanup[u] = u.cleans
		for later := range u.next {
			leadsToCleanup[u] = leadsToCleanup[u] || leadsToCleanup[later]
		}
	}
	floor := 0
	for _, early := range []bool{true, false} {
		lowest := floor
		for _, component := range slices.Backward(components) {
			u := component[0]
			if leadsToCleanup[u] != early {
				continue
			}
			u.stage = max(u.stage, lowest)
			floor = max(floor, u.stage+1)
			for later := range u.next {
				later.stage = max(later.stage, u.stage+1)
			}
		}
	}
}
