package model

import (
	"encoding/json"
	"iter"
	"slices"
	"time"
)

// stack is an immutable list. A longer one shares the memory of the one that it was made from, so the
// many lists along a chain of deletions take no more room than the chain does.
type stack[T any] struct {
	top  T
	rest *stack[T]
}

func (s *stack[T]) all(yield func(T) bool) {
	for s != nil && yield(s.top) {
		s = s.rest
	}
}

// Held is the objects that a cause is a root cause of. It is immutable.
type Held struct {
	// Count is how many are being deleted, Stuck how many of those are stuck, and Since when the oldest began.
	Count, Stuck int
	Since        time.Time

	deletions *stack[*Deletion]
}

// With adds deletions that are not held yet.
func (h Held) With(deletions ...*Deletion) Held {
	for _, d := range deletions {
		h.deletions = &stack[*Deletion]{d, h.deletions}
		if d.State == Queued {
			continue
		}
		if h.Count == 0 || d.Since.Before(h.Since) {
			h.Since = d.Since
		}
		if d.State == Stuck {
			h.Stuck++
		}
		h.Count++
	}
	return h
}

// All yields the deletions and the queued objects, those that were added last first.
func (h Held) All() iter.Seq[*Deletion] { return h.deletions.all }

// Deleting lists those that are being deleted, in the order of their keys.
func (h Held) Deleting() []*Deletion {
	deleting := slices.DeleteFunc(slices.Collect(h.All()), func(d *Deletion) bool { return d.State == Queued })
	slices.SortFunc(deleting, func(a, b *Deletion) int { return a.Object.Compare(b.Object) })
	return deleting
}

// Tops lists those of Deleting that no other waits for. Of a cycle with nothing above it, that is the first.
func (h Held) Tops() []*Deletion {
	deleting := h.Deleting()
	if len(deleting) == 1 {
		return deleting
	}
	awaited := map[Handle]bool{}
	for _, d := range deleting {
		for _, ref := range d.WaitsFor {
			awaited[ref.Handle()] = true
		}
	}
	tops := slices.DeleteFunc(slices.Clone(deleting), func(d *Deletion) bool { return awaited[d.Ref.Handle()] })
	if len(tops) == 0 {
		return deleting[:min(len(deleting), 1)]
	}
	return tops
}

// Handles is the set of All.
func (h Held) Handles() map[Handle]bool {
	handles := map[Handle]bool{}
	for d := range h.All() {
		handles[d.Ref.Handle()] = true
	}
	return handles
}

// CauseIDs is an immutable set of them. In JSON it is a sorted list.
type CauseIDs struct{ ids *stack[string] }

// With adds IDs that are not in the set yet.
func (c CauseIDs) With(ids ...string) CauseIDs {
	for _, id := range ids {
		c.ids = &stack[string]{id, c.ids}
	}
	return c
}

// Empty reports whether there is none.
func (c CauseIDs) Empty() bool { return c.ids == nil }

// All yields them in no particular order.
func (c CauseIDs) All() iter.Seq[string] { return c.ids.all }

// Has reports whether an ID is in the set.
func (c CauseIDs) Has(id string) bool {
	for other := range c.All() {
		if other == id {
			return true
		}
	}
	return false
}

// Sorted is never nil.
func (c CauseIDs) Sorted() []string {
	ids := slices.AppendSeq([]string{}, c.All())
	slices.Sort(ids)
	return ids
}

// MarshalJSON implements json.Marshaler.
func (c CauseIDs) MarshalJSON() ([]byte, error) { return json.Marshal(c.Sorted()) }

// UnmarshalJSON implements json.Unmarshaler.
func (c *CauseIDs) UnmarshalJSON(data []byte) error {
	var ids []string
	err := json.Unmarshal(data, &ids)
	*c = CauseIDs{}.With(ids...)
	return err
}
