package model

import "context"

// Monitor is all that the commands and the dashboard see of a cluster, a dump or a fleet.
// It is safe for concurrent use.
type Monitor interface {
	Origin() Origin
	// In returns the Monitor whose View leads to a Ref's context. That is this one, unless it is a fleet.
	In(context string) Monitor
	// Read runs a rule until all that it asks for has been read. Only its last run counts.
	Read(context.Context, func(View)) error
	// Report returns one settled diagnosis.
	Report(context.Context, Focus) (*Report, error)
	// Subscribe diagnoses again after each change. The channel holds only the latest Report, and is
	// closed when the context or the Monitor ends. From then on, every read is kept current by a watch.
	Subscribe(context.Context, Focus) <-chan *Report
	// Objects returns the objects that have been read of a namespace, or of all, for browsing.
	Objects(ctx context.Context, namespace string) ([]*Object, error)
	Inspect(context.Context, Ref) (Detail, error)
	// Logs reads those of the controllers that hold an object or, if it has none, what it waits for.
	Logs(context.Context, LogRequest) ([]Log, error)
	Snapshot(ctx context.Context, namespace string) (*Snapshot, error)
	// Plan is the first thing that sends a write, and that only as a dry run.
	Plan(context.Context, Intent) (*Plan, error)
	// Apply plans again from live reads, and fails with a PlanGrewError if that adds anything.
	// Otherwise it starts the tasks. Cancelling stops it from starting more.
	Apply(context.Context, *Plan) (Run, error)
	// Close stops all work, and returns once each write that was sent has its outcome in the journal.
	Close() error
}

// Run is a Plan that is being carried out.
type Run struct {
	// Entry is its ID in the journal. A rehearsal has none.
	Entry string
	// Outcomes has one for each target, and is then closed.
	Outcomes <-chan Outcome
	// Progress holds the latest of a Plan with stages, and is closed before Outcomes. Any other Plan has none.
	Progress <-chan StageProgress
	// Err says, once Outcomes is closed, which fault halted the Plan or kept it out of the journal.
	Err func() error
}

// Detail is an object in full.
type Detail struct {
	Body       Body
	Conditions Conditions
	Events     []Notice
	// EventsErr says why Events may be missing.
	EventsErr error
}
