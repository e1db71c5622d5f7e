package index

import (
	"cmp"
	"time"

	"github.com/limbo/limbo/model"
)

const (
	// Afterglow is how long a finished deletion is remembered, so that it is seen to finish.
	Afterglow = 3 * time.Second
	// lag is how far the read of one type is taken to be behind another's, a timestamp's rounding included.
	lag = 2 * time.Second
)

// history is what the Index has seen go. The objects that are left keep no record of that.
type history struct {
	// finished is in order of time.
	finished []finish
	// finishedAt holds the same by name.
	finishedAt map[model.Key]time.Time
	// shrank holds when each object last lost something, by the finalizer that this had, and under "" for any.
	shrank map[model.UID]map[string]time.Time
	// beginnings counts the objects that were first seen to be deleting.
	beginnings int
	// listed is when the first read began, for an Index that no watch keeps current.
	listed time.Time
}

type finish struct {
	object *model.Object
	at     time.Time
}

func newHistory() history {
	return history{finishedAt: map[model.Key]time.Time{}, shrank: map[model.UID]map[string]time.Time{}}
}

// noteDeparture is called once an object has been dropped.
func (ix *Index) noteDeparture(o *model.Object, now time.Time) {
	h := &ix.history
	delete(h.shrank, o.UID)
	if o.Deleting() {
		h.fade(now)
		h.finished = append(h.finished, finish{o, now})
		h.finishedAt[o.Key()] = now
	}

	parents := []*model.Object{ix.objects.get(model.Key{Kind: model.KindNamespace, Name: o.Namespace})}
	for _, owner := range o.Owners {
		parents = append(parents, ix.objects.byUID[owner.UID])
	}
	for _, parent := range parents {
		// What a controller keeps making under a deleting parent brings that no nearer to its end.
		if parent != nil && (createdBeforeDeletion(o, parent) || o.Is(model.KindPod) && !parent.Deleting()) {
			h.noteShrinking(parent, now, o.Finalizers...)
		}
	}
}

func createdBeforeDeletion(o, parent *model.Object) bool {
	return parent.Deleting() && !o.Created.After(parent.Termination.Requested())
}

func (h *history) noteShrinking(o *model.Object, now time.Time, finalizers ...string) {
	if h.shrank[o.UID] == nil {
		h.shrank[o.UID] = map[string]time.Time{}
	}
	h.shrank[o.UID][""] = now
	for _, finalizer := range finalizers {
		h.shrank[o.UID][finalizer] = now
	}
}

func (h *history) fade(now time.Time) {
	for len(h.finished) > 0 && !now.Before(h.finished[0].at.Add(Afterglow)) {
		if oldest := h.finished[0]; h.finishedAt[oldest.object.Key()].Equal(oldest.at) {
			delete(h.finishedAt, oldest.object.Key())
		}
		h.finished[0] = finish{}
		h.finished = h.finished[1:]
	}
}

// Finished returns the deletions that ended within the Afterglow, and when the first will fade.
func (ix *Index) Finished(now time.Time) (objects []*model.Object, fades time.Time) {
	ix.history.fade(now)
	for _, f := range ix.history.finished {
		objects = append(objects, f.object)
	}
	if len(objects) > 0 {
		fades = ix.history.finished[0].at.Add(Afterglow)
	}
	return objects, fades
}

// Beginnings grows whenever the Index learns of a deletion.
func (ix *Index) Beginnings() int { return ix.history.beginnings }

// NoteList tells an Index that no watch keeps current when a list begins.
func (ix *Index) NoteList(now time.Time) {
	ix.history.listed = cmp.Or(ix.history.listed, now)
}

// LastShrank implements model.View.
func (v *View) LastShrank(o *model.Object, finalizer string) time.Time {
	if v.ix.origin.Offline {
		// A rehearsal goes by this machine's clock, and a dump's stands still.
		return time.Time{}
	}
	v.markFleeting()
	return v.ix.history.shrank[o.UID][finalizer]
}

// IsNew implements model.View.
func (v *View) IsNew(o *model.Object) bool {
	return !v.ix.origin.Offline && !v.due(o.Created.Add(lag), cmp.Or(v.ix.history.listed, v.now))
}

// doubtAbsence marks the absence of what has only just finished, since what goes with it may still show.
func (v *View) doubtAbsence(key model.Key) {
	at, finished := v.ix.history.finishedAt[key]
	if finished && !v.ix.origin.Offline && !v.due(at.Add(lag), v.now) {
		v.doubts.Recent = true
	}
}
