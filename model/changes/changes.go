// Package changes says what has happened between two Reports.
package changes

import (
	"maps"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
)

// Event is what has happened to a deletion.
type Event string

// The events.
const (
	Started      Event = "started"
	Stuck        Event = "stuck"
	Unstuck      Event = "unstuck"
	CauseChanged Event = "cause-changed"
	Gone         Event = "gone"
)

// Change is one line of limbo list --watch. docs/monitoring.md describes it.
type Change struct {
	Time   time.Time `json:"time"`
	Event  Event     `json:"event"`
	Object model.Ref `json:"object"`
	Causes []string  `json:"causes"`
	// Since is when the deletion was asked for.
	Since  time.Time  `json:"-"`
	Labels pairs.List `json:"-"`
	// OfStuck says that the deletion is stuck, or was until this change.
	OfStuck bool `json:"-"`
}

// Between lists the changes from one Report to the next, both of which come from Steady. Beginnings come first.
func Between(before, after *model.Report) []Change {
	var started, changed, gone []Change
	for _, d := range after.Deletions {
		if d.State == model.Queued {
			continue
		}
		was := begun(before, d.Ref.Handle())
		change := Change{Time: after.Now, Object: d.Ref, Causes: d.Causes.Sorted(), Since: d.Since, Labels: d.Object.Labels}
		change.OfStuck = isStuck(d) || isStuck(was)
		if was == nil {
			started = append(started, change.as(Started))
		}
		switch {
		case isStuck(d) && !isStuck(was):
			changed = append(changed, change.as(Stuck))
		case isStuck(was) && !isStuck(d):
			changed = append(changed, change.as(Unstuck))
		case was != nil && !maps.Equal(telling(before, was), telling(after, d)):
			changed = append(changed, change.as(CauseChanged))
		}
	}

	told := handles(before.Finished)
	for _, o := range after.Finished {
		if told[o.Handle()] {
			continue
		}
		was := begun(before, o.Handle())
		change := Change{
			Time: after.Now, Object: o.Ref(), Causes: []string{}, Since: o.Termination.Requested(), OfStuck: isStuck(was),
			Labels: o.Labels,
		}
		if was == nil {
			// It came and went between the two Reports.
			started = append(started, change.as(Started))
		}
		gone = append(gone, change.as(Gone))
	}
	return slices.Concat(started, changed, gone)
}

func (c Change) as(event Event) Change {
	c.Event = event
	return c
}

// begun returns a deletion, unless it is absent or only queued.
func begun(r *model.Report, object model.Handle) *model.Deletion {
	if d := r.ByHandle[object]; d != nil && d.State != model.Queued {
		return d
	}
	return nil
}

func isStuck(d *model.Deletion) bool { return d != nil && d.State == model.Stuck }

// telling leaves out the causes that come and go in any healthy deletion. An error of another kind calls for other
// advice, and so counts as another cause.
func telling(r *model.Report, d *model.Deletion) map[string]model.Reason {
	kinds := map[string]model.Reason{}
	for id := range d.Causes.All() {
		switch cause := r.Cause(id); {
		case cause.Class() == model.ControllerError:
			kinds[id] = cause.Reason
		case isStuck(d) || !cause.IsRoutine():
			kinds[id] = ""
		}
	}
	return kinds
}

func handles(objects []*model.Object) map[model.Handle]bool {
	set := make(map[model.Handle]bool, len(objects))
	for _, o := range objects {
		set[o.Handle()] = true
	}
	return set
}
