package model

import (
	"cmp"
	"slices"
	"time"
)

// MostUrgentFirst orders causes for reading: those that are stuck, and then the oldest.
func MostUrgentFirst(causes []*Cause) []*Cause {
	var stuck, waiting []*Cause
	for _, cause := range causes {
		if cause.IsStuck() {
			stuck = append(stuck, cause)
		} else {
			waiting = append(waiting, cause)
		}
	}
	// A refusal stands in the way of every other fix for an object, and so comes before them.
	refusals, turn := refusalAges(causes), map[Class]int{Webhook: -1}
	since := func(cause *Cause) time.Time { return cmp.Or(refusals[cause], cause.Held.Since) }
	oldestFirst := func(a, b *Cause) int {
		return cmp.Or(since(a).Compare(since(b)), turn[a.Class()]-turn[b.Class()])
	}
	slices.SortStableFunc(stuck, oldestFirst)
	slices.SortStableFunc(waiting, oldestFirst)
	return append(stuck, waiting...)
}

// refusalAges makes each refusal as old as the oldest cause that shares an object with it.
func refusalAges(causes []*Cause) map[*Cause]time.Time {
	ages, refusedBy := map[*Cause]time.Time{}, map[*Deletion][]*Cause{}
	for _, cause := range causes {
		if cause.Class() == Webhook {
			ages[cause] = cause.Held.Since
			for _, d := range cause.Direct {
				refusedBy[d] = append(refusedBy[d], cause)
			}
		}
	}
	if len(ages) == 0 {
		return nil
	}
	for _, cause := range causes {
		for _, d := range cause.Direct {
			for _, refusal := range refusedBy[d] {
				if cause.Held.Since.Before(ages[refusal]) {
					ages[refusal] = cause.Held.Since
				}
			}
		}
	}
	return ages
}
