// Package incident puts the journal's entries beside what has become of their objects since.
package incident

import (
	"slices"
	"time"

	"github.com/limbo/limbo/model"
)

// State is what has become of an object.
type State string

// The states.
const (
	Gone     State = "gone"
	Deleting State = "deleting"
	Live     State = "live"
	// Unchecked objects were there after the write, and are in a cluster that has not been read.
	Unchecked State = "unchecked"
)

// Entry is a journal entry with its aftermath.
type Entry struct {
	model.JournalEntry
	// Objects lists those that were written to, and then those that the write was meant to help.
	Objects []Object `json:"objects"`
	// Loosened lists the guards that it loosened, unless they are known to be back in place.
	Loosened []Guard `json:"loosened"`
}

// Object is what has become of one.
type Object struct {
	Ref model.Ref `json:"object"`
	// Outcome is empty for an object that was not written to, or whose result was never recorded.
	Outcome model.Outcome `json:"-"`
	State   State         `json:"now"`
}

// Guard is something that protected a cluster until a fix got past it.
type Guard struct {
	Ref model.Ref   `json:"object"`
	Fix model.FixID `json:"fix"`
	// Checked says that the cluster shows it to be loosened still. Otherwise only the journal says so.
	Checked bool `json:"checked"`
	step    model.Step
}

// loosening lists the fixes that leave a cluster less protected, and tightening those that put that right.
var (
	loosening = []model.FixID{
		model.FixFailOpen, model.FixOutOfService, model.FixDisableConversion, model.FixDeleteWebhook,
	}
	tightening = []model.FixID{model.FixFailClosed, model.FixInService}
)

// FromJournal gives what the journal alone says of its entries since a time. They are newest first.
func FromJournal(journal []model.JournalEntry, since time.Time) []Entry {
	entries := []Entry{}
	gone := map[model.UID]bool{}
	for _, entry := range journal {
		for _, outcome := range entry.Outcomes {
			if outcome.Result == model.ResultGone || outcome.Result == model.ResultReplaced {
				gone[outcome.Ref.UID] = outcome.Ref.UID != ""
			}
		}
	}
	for i, entry := range journal {
		if !entry.Time.Before(since) {
			entries = append(entries, Entry{entry, objectsOf(entry, gone), guardsOf(entry, journal[:i])})
		}
	}
	return entries
}

func objectsOf(entry model.JournalEntry, gone map[model.UID]bool) []Object {
	objects := []Object{}
	listed := map[model.Ref]bool{}
	add := func(ref model.Ref, outcome model.Outcome) {
		if listed[ref] || ref.IsRelease() {
			return
		}
		listed[ref] = true
		object := Object{Ref: ref, Outcome: outcome, State: Unchecked}
		if gone[ref.UID] {
			object.State = Gone
		}
		objects = append(objects, object)
	}
	for _, outcome := range entry.Outcomes {
		add(outcome.Ref, outcome)
	}
	for _, task := range entry.Tasks {
		add(task.Ref, model.Outcome{})
	}
	for _, target := range entry.Intent.Targets {
		add(target, model.Outcome{})
	}
	return objects
}

func guardsOf(entry model.JournalEntry, later []model.JournalEntry) []Guard {
	guards := []Guard{}
	fix, loosens := fixAmong(entry, loosening)
	if !loosens {
		return guards
	}
	for _, step := range entry.Landed() {
		putsBack := func(other model.JournalEntry) bool {
			_, tightens := fixAmong(other, tightening)
			onTheGuard := func(back model.Step) bool { return back.Ref.Key() == step.Ref.Key() }
			return (other.Intent.Undo == entry.ID || tightens && other.Server == entry.Server) &&
				slices.ContainsFunc(other.Landed(), onTheGuard)
		}
		// A fix may first set volumes to Retain, which loosens nothing.
		isGuard := slices.ContainsFunc(entry.Tasks, func(task model.Task) bool { return task.Ref == step.Ref })
		listed := slices.ContainsFunc(guards, func(guard Guard) bool { return guard.Ref == step.Ref })
		if isGuard && !listed && !slices.ContainsFunc(later, putsBack) {
			guards = append(guards, Guard{Ref: step.Ref, Fix: fix, step: step})
		}
	}
	return guards
}

func fixAmong(entry model.JournalEntry, fixes []model.FixID) (model.FixID, bool) {
	for _, choice := range entry.Intent.Fixes {
		if slices.Contains(fixes, choice.Fix) {
			return choice.Fix, true
		}
	}
	return "", false
}
