package model

import (
	"slices"
	"strings"
	"time"
)

// ReportVersion is the version of the JSON form of a Report.
const ReportVersion = 1

// DefaultStuckAfter is how long a deletion may wait before it counts as stuck, unless the user says otherwise.
const DefaultStuckAfter = 5 * time.Minute

// Report is one diagnosis. It is immutable, its lists are never nil, and their order is stable.
// narrate.Document is its JSON form.
type Report struct {
	Version int
	Now     time.Time
	// Origin and StuckAfter are what a command needs to come to the same diagnosis.
	Origin     Origin
	StuckAfter time.Duration

	Clusters  []Cluster
	Deletions []*Deletion
	Causes    []*Cause
	Queues    []Queue
	Facts     []Fact
	Orphans   []Orphan
	// Loosened lists the guards that a fix has loosened, and that have not been put back.
	Loosened []*Cause
	Gaps     []Gap

	// Members lists those that a chain has led to.
	Members []Member
	// Origins holds those of the other contexts that its Refs have.
	Origins map[string]Origin

	// Types are those that are served, in order of priority.
	Types []*Type
	// ByHandle finds a deletion.
	ByHandle map[Handle]*Deletion
	// Finished lists the deletions that ended in the last moments.
	Finished []*Object
	// Gone lists the objects of the Focus, or its Namespace, that are known not to exist.
	Gone   []Ref
	Status Status
}

// Focus is what a Report is about: the given objects, or else every deletion in Namespace,
// or else in the cluster.
type Focus struct {
	Objects   []Ref
	Namespace string
	// Leftovers also asks whether the given objects are orphans or loosened guards.
	Leftovers bool
	// Announce has a subscription to a Namespace or the cluster show a new deletion at once, ahead of its diagnosis.
	Announce bool
	// Context is the Label of the Origin whose diagnosis this is.
	Context string
}

// Status says how far a Report can be trusted.
type Status struct {
	// Settled means that no read is pending.
	Settled bool
	// Listed means that no list is pending, so that what is absent has gone.
	Listed bool
	// Primed means that a subscription has had a whole view at some time.
	Primed bool
	// Loaded of Total scopes have been read, or have failed.
	Loaded, Total int
	// StaleSince is when limbo last knew that it saw every change, and StaleReason why it no longer does.
	StaleSince  time.Time
	StaleReason string
	// Confined is the namespace that limbo fell back to, for lack of wider rights.
	Confined string
	// Err means that the cluster could not be reached at all, and that the Report holds nothing else.
	Err error
	// Contexts holds the status of each, where several are open.
	Contexts []ContextStatus
}

// State is how a deletion is doing.
type State string

// The states of a deletion.
const (
	Deleting State = "deleting"
	Stuck    State = "stuck"
	// Queued objects are not deleted yet, but in line.
	Queued State = "queued"
)

// Deletion is an object that is being deleted, or is in line to be.
type Deletion struct {
	Ref         Ref       `json:"object"`
	State       State     `json:"state"`
	Since       time.Time `json:"since,omitzero"`
	Finalizers  []string  `json:"finalizers"`
	Propagation Policy    `json:"propagation,omitempty"`
	WaitsFor    []Ref     `json:"waitsFor"`
	// Causes holds the IDs of the root causes, however deep.
	Causes CauseIDs `json:"causes"`
	Package

	Object *Object         `json:"-"`
	Holds  []ExplainedHold `json:"-"`
	// Loading says that part of the explanation is still being read.
	Loading bool `json:"-"`
	// Provisional says that this or something that it waits for is Loading.
	Provisional bool `json:"-"`
	// Stale says that changes to the object itself are being missed.
	Stale bool `json:"-"`
	// Moved is the last sign of progress, in it or in what it waits for. That is Since, if there has been none.
	Moved time.Time `json:"-"`
	// DiagnosedFrom is the Label of the Origin that the chain began in.
	DiagnosedFrom string `json:"-"`
}

// Through returns a copy of the deletion that has only some of its holds, and waits only for what those do.
func (d *Deletion) Through(keep func(ExplainedHold) bool) *Deletion {
	through := *d
	through.Holds, through.WaitsFor = nil, nil
	for _, hold := range d.Holds {
		if !keep(hold) {
			continue
		}
		through.Holds = append(through.Holds, hold)
		for _, wait := range hold.Waits {
			if wait.On != nil {
				through.WaitsFor = append(through.WaitsFor, wait.On.Ref())
			}
		}
	}
	return &through
}

// Cluster is a whole cluster that is being deleted.
type Cluster struct {
	Ref       Ref       `json:"object"`
	System    string    `json:"system"`
	Title     string    `json:"-"`
	Condition Condition `json:"condition,omitzero"`
}

// Queue is the order in which a cluster's contents go.
type Queue struct {
	Cluster Ref     `json:"cluster"`
	Stages  []Stage `json:"stages"`
}

// StageState says whether a stage has its turn.
type StageState string

// The states of a stage.
const (
	StageCurrent StageState = "current"
	StageWaiting StageState = "waiting"
)

// Stage is a set of objects that go together. The first stage of a queue is the current one.
type Stage struct {
	Name     string     `json:"name"`
	Priority *int       `json:"priority,omitempty"`
	State    StageState `json:"state"`
	Refs     []Ref      `json:"objects"`

	Objects []*Object `json:"-"`
	// Stays says that the objects have to change, and are not deleted.
	Stays bool `json:"-"`
}

// Fact is something worth knowing about an object, and where it comes from.
type Fact struct {
	Ref    Ref    `json:"object"`
	Name   string `json:"name"`
	Value  string `json:"value"`
	Source string `json:"source,omitempty"`
	// Surprising marks a value that is not what its author is likely to have meant.
	Surprising bool `json:"surprising,omitempty"`
}

// Orphan is an object that a deletion left behind. It is the Subject of its Cause.
type Orphan struct {
	Cause
	// Sweepable says that deleting the object is all there is to do, and loses nothing.
	Sweepable bool
}

// Count returns how many objects are being deleted, and how many of those are stuck.
func (r *Report) Count() (deleting, stuck int) {
	for _, d := range r.Deletions {
		if d.State != Queued {
			deleting++
		}
		if d.State == Stuck {
			stuck++
		}
	}
	return deleting, stuck
}

// Queue returns the queue of a cluster. It has no stages when there is none.
func (r *Report) Queue(cluster Ref) Queue {
	for _, queue := range r.Queues {
		if queue.Cluster.Handle() == cluster.Handle() {
			return queue
		}
	}
	return Queue{}
}

// Cause returns the cause, the orphan or the loosened guard that has an ID, or nil.
func (r *Report) Cause(id string) *Cause {
	byID := func(cause *Cause, id string) int { return strings.Compare(cause.ID, id) }
	if i, found := slices.BinarySearchFunc(r.Causes, id, byID); found {
		return r.Causes[i]
	}
	for _, cause := range r.Fixable() {
		if cause.ID == id {
			return cause
		}
	}
	return nil
}

// Fixable returns all that has fixes: the causes, then the orphans, then the loosened guards.
func (r *Report) Fixable() []*Cause {
	all := slices.Clone(r.Causes)
	for i := range r.Orphans {
		all = append(all, &r.Orphans[i].Cause)
	}
	return append(all, r.Loosened...)
}

// Reminders returns what holds no deletion and must stay in sight: pending evictions, and loosened guards.
func (r *Report) Reminders() []*Cause {
	var reminders []*Cause
	for i := range r.Orphans {
		if r.Orphans[i].Reason == EvictionPending {
			reminders = append(reminders, &r.Orphans[i].Cause)
		}
	}
	return append(reminders, r.Loosened...)
}

// FactsOf returns the facts about one object.
func (r *Report) FactsOf(object Ref) []Fact {
	var facts []Fact
	for _, fact := range r.Facts {
		if fact.Ref.Handle() == object.Handle() {
			facts = append(facts, fact)
		}
	}
	return facts
}

// OriginOf returns the Origin that a Ref's context stands for.
func (r *Report) OriginOf(context string) Origin {
	if origin, found := r.Origins[context]; found {
		return origin
	}
	return r.Origin
}

// MemberAt returns the member that a context was taken for, if any.
func (r *Report) MemberAt(context string) (Member, bool) {
	for _, member := range r.Members {
		if member.Context == context && member.InReach() {
			return member, true
		}
	}
	return Member{}, false
}

// StatusOf returns the Status of the context that a diagnosis began in.
func (r *Report) StatusOf(context string) Status {
	for _, open := range r.Status.Contexts {
		if open.Name == context {
			return open.Status
		}
	}
	return r.Status
}

// Current reports whether the view is whole and follows every change.
func (s Status) Current() bool { return s.Primed && s.Err == nil && s.StaleSince.IsZero() }
