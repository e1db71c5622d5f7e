package diagnose

import (
	"iter"
	"slices"

	"github.com/limbo/limbo/model"
	digraph "github.com/limbo/limbo/model/graph"
)

// link is a deletion on a chain, or else the cause at its end.
type link struct {
	deletion *model.Deletion
	cause    *model.Cause
}

// attribute says what each cause holds, and then what holds each deletion.
func (g *graph) attribute() {
	var ends []link
	for _, cause := range g.r.Causes {
		ends = append(ends, link{cause: cause})
	}
	above := func(l link) iter.Seq[link] {
		waiters := g.waiters[l.deletion]
		if l.cause != nil {
			waiters = l.cause.Direct
		}
		return func(yield func(link) bool) {
			for _, d := range waiters {
				if !yield(link{deletion: d}) {
					return
				}
			}
		}
	}
	held := digraph.Fold(ends, above, func(held model.Held, l link) model.Held {
		if l.cause != nil {
			return held
		}
		return held.With(l.deletion)
	})
	for _, end := range ends {
		end.cause.Held = held[end]
	}
	// An obstacle to a later stage holds nothing yet.
	g.r.Causes = slices.DeleteFunc(g.r.Causes, func(cause *model.Cause) bool { return cause.Held.Count == 0 })

	below := make(map[link][]link, len(held))
	for l := range held {
		for waiter := range above(l) {
			below[waiter] = append(below[waiter], l)
		}
	}
	deletions := make([]link, len(g.r.Deletions))
	for i, d := range g.r.Deletions {
		deletions[i].deletion = d
	}
	next := func(l link) iter.Seq[link] { return slices.Values(below[l]) }
	causes := digraph.Fold(deletions, next, func(ids model.CauseIDs, l link) model.CauseIDs {
		if l.cause == nil || l.cause.Held.Count == 0 {
			return ids
		}
		return ids.With(l.cause.ID)
	})
	for _, l := range deletions {
		l.deletion.Causes = causes[l]
	}
}
