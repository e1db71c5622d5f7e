package model

import "context"

// Monitor is all that the dashboard sees of a cluster or a dump. There is one for each context.
type Monitor interface {
	Origin() Origin
	// Reports holds only the latest. It is closed when the Monitor is.
	Reports() <-chan *Report
	// Objects returns every object in focus, for browsing.
	Objects(context.Context) ([]*Object, error)
	Namespaces(context.Context) ([]string, error)
	Facts(context.Context, Ref) ([]Fact, error)
	Inspect(context.Context, Ref) (Detail, error)
	// Plan is the first thing that sends a write, and that only as a dry run.
	Plan(context.Context, Intent) (*Plan, error)
	// Apply plans again from live reads, and fails with a PlanGrewError if that adds anything.
	// Otherwise it sends one Outcome for each target. Cancelling stops it from starting more.
	Apply(context.Context, *Plan) (<-chan Outcome, error)
	Close() error
}

// Detail is an object in full.
type Detail struct {
	Body       Body
	Conditions Conditions
	Events     []Notice
	// EventsErr says why Events may be missing.
	EventsErr error
}
