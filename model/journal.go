package model

import (
	"encoding/json"
	"slices"
	"time"
)

// Journal is the record of writes.
type Journal interface {
	// Begin returns once the Plan and the objects are on disk.
	Begin(plan *Plan, why Circumstances, before []Body) (JournalWriter, error)
	// Entries returns every entry, newest first.
	Entries() ([]JournalEntry, error)
	// Entry returns one entry, and its objects as they were before the write.
	Entry(id string) (JournalEntry, []json.RawMessage, error)
}

// JournalWriter appends the outcomes of one Plan.
type JournalWriter interface {
	// ID is that of the entry.
	ID() string
	Record(Outcome) error
	Close() error
}

// JournalEntry is a Plan that was carried out.
type JournalEntry struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Context string    `json:"context"`
	Server  string    `json:"server"`
	// Member is set for a write that followed a chain from a hub.
	Member *Member `json:"member,omitempty"`
	Title  string  `json:"title"`
	Intent Intent  `json:"intent"`
	Tasks  []Task  `json:"tasks"`
	Circumstances
	// Outcomes has fewer entries than Tasks if limbo was killed on the way.
	Outcomes []Outcome `json:"outcomes"`
	// Damage says why the entry could not be read whole.
	Damage string `json:"damage,omitempty"`
}

// Landed returns the writes that took effect, and those of which the entry does not say.
func (e JournalEntry) Landed() []Step {
	outcomes := map[Ref]Outcome{}
	for _, outcome := range e.Outcomes {
		outcomes[outcome.Ref] = outcome
	}
	var landed []Step
	for _, task := range e.Tasks {
		writes := slices.DeleteFunc(slices.Clone(task.Steps), func(step Step) bool { return step.Verb == VerbAwait })
		// A step that failed with no answer may have landed all the same.
		if outcome, known := outcomes[task.Ref]; known && !outcome.Result.OK() && outcome.Result != ResultFailed {
			writes = writes[:min(len(outcome.Landed), len(writes))]
		}
		landed = append(landed, writes...)
	}
	return landed
}

// Circumstances are who sent a write, and what it was meant to get past. The first journals have none.
type Circumstances struct {
	// User is the name that the server knows them by. It is empty if the server would not say.
	User   string          `json:"user,omitempty"`
	Causes []RecordedCause `json:"causes,omitempty"`
}

// RecordedCause is a cause as it was when a write was sent.
type RecordedCause struct {
	ID         string     `json:"id"`
	Class      Class      `json:"class"`
	Reason     Reason     `json:"reason"`
	Summary    string     `json:"summary"`
	Confidence Confidence `json:"confidence"`
}

// WasFor reports whether the entry wrote to a deletion, or was meant to get it past one of its causes.
func (e JournalEntry) WasFor(d *Deletion, origin Origin) bool {
	isTheObject := func(ref Ref) bool { return ref.UID == d.Ref.UID }
	holdsIt := func(cause RecordedCause) bool { return d.Causes.Has(cause.ID) }
	return slices.ContainsFunc(e.Intent.Targets, isTheObject) ||
		e.Server == origin.Server && e.Intent.Action == ActionFix && slices.ContainsFunc(e.Causes, holdsIt)
}
