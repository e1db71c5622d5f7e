package model

import "time"

// System is what limbo knows of one project. Its methods are pure, and see the cluster only through a View.
type System interface {
	Profile() Profile
	// Cleanup says what comes next for a Hold. Each Hold goes to the first system that claims it.
	Cleanup(View, *Object, Hold) (cleanup Cleanup, mine bool)
	// Obstacles finds what would stop a Hold from being released, whichever system claims it.
	Obstacles(View, *Object, Hold) []Cause
	// React plays what the system does in a forecast besides its cleanups. It is called for each
	// object that changed or was revisited.
	React(w World, o *Object, gone bool)
	// Facts says what is worth knowing before an object is deleted or forced.
	Facts(View, *Object) []Fact
	// Orphans finds what deletions left behind in a namespace, or in all of them.
	Orphans(v View, namespace string) []Orphan
	// Advise adds warnings to a Plan whose steps and forecast are known.
	Advise(View, *Plan) []Note
}

// Profile is what a system declares before any object is read.
type Profile struct {
	// Name is what JSON calls the system, and Title what people do. Only a Fleet needs a Title.
	Name, Title string
	// Annotations lists the prefixes of those that the system reads. All others are dropped.
	Annotations []string
	// Finalizers are the system's entries in the catalogue.
	Finalizers []FinalizerEntry
	// ProviderLabels are labels that a CRD shares with the workload that reconciles it.
	ProviderLabels []string

	// The rest are abilities that few systems have. Each may be nil.
	Fleet       Fleet
	Hub         Hub
	Preserver   Preserver
	Prioritizer Prioritizer
	Installer   Installer
	// Needs finds what has to outlast an object's deletion, besides its controllers and what its spec names.
	Needs func(View, *Object) []Need
	// Package names the application that an object was installed with.
	Package func(*Object) Package
	// Host names where the controllers of this API server run, if it is one that runs no Pods. It is empty for any other.
	Host func(View) string
	// Refuser finds the object behind a refusal that the server only words.
	Refuser func(v View, message string) (Ref, bool)
	// Outages finds what a controller's error says is down, and still is.
	Outages func(v View, message string) []Cause
	// Mended finds the evidence.Mended for an error whose obstacle has gone since it was reported, or returns nil.
	Mended func(v View, message string, reported time.Time) Evidence
	// Refusals finds what would refuse a request.
	Refusals func(View, Request) []Cause
	// Awaits finds what the controller of a finalizer has to wait for, if it is at work.
	Awaits func(v View, o *Object, finalizer string) []Wait
	// Lender finds the object whose credentials the cleanup of another uses. Most have none.
	Lender func(View, *Object) *Object
	// Suspects finds what could keep a controller that runs from releasing an object, and cannot be checked by looking.
	Suspects func(v View, o *Object, finalizer string) []Evidence
	// AtStake finds the volumes that are destroyed once a deleting object has gone.
	AtStake func(View, *Object) []Ref
	// Loosened finds the guards that a fix has loosened, and that have not been put back.
	Loosened func(View) []Cause
}

// Fleet is a system whose objects stand for whole clusters.
type Fleet interface {
	IsCluster(*Object) bool
	// ClusterOf returns the cluster in whose queue the object can be, or nil.
	ClusterOf(View, *Object) *Object
	// Progress returns a deleting cluster's Deleting condition and the stages that are left.
	Progress(View, *Object) (Condition, []Stage)
	// RemoteEffects says what a Plan, whose effects here are known, does on the other clusters.
	RemoteEffects(View, *Plan) []RemoteEffect
}

// Preserver can keep what an object stands for when the object is deleted: what it created on
// other clusters, or its data.
type Preserver interface {
	CanPreserve(View, *Object) bool
	// Preserve returns the steps that put the value in force. Its error is a refusal.
	Preserve(v View, o *Object, keep bool) ([]Step, []Note, error)
}

// Prioritizer can move an object within a cleanup queue.
type Prioritizer interface {
	HasPriority(Kind) bool
	// Prioritize returns no steps for an object that has the priority already.
	Prioritize(v View, o *Object, priority int) ([]Step, []Note)
}

// Package names an installed application.
type Package struct {
	Release string `json:"release,omitempty"`
	// Chart has no version.
	Chart string `json:"chart,omitempty"`
}

// World is the cluster as a forecast has changed it so far.
type World interface {
	View
	// Current returns the object as it is by now, or nil if it has gone.
	Current(*Object) *Object
	// Delete acts as a controller's DELETE does, unless an obstacle would stop it.
	Delete(*Object, Policy)
	// EndPod acts as the Pod collector does: it marks a Pod as failed, and deletes it with no grace period.
	EndPod(*Object)
	SetOwners(*Object, []Owner)
	// Revisit has the object looked at again. It ignores nil.
	Revisit(*Object)
	// RevisitBlockedBy does so for each deletion that an object was an obstacle to.
	RevisitBlockedBy(*Object)
	// Strand records that nothing will ever clean the objects up.
	Strand(...*Object)
	// Race records that what happens to the object first depends on timing.
	Race(*Object)
}

// Passive gives a System that embeds it an empty answer to each question but Profile.
type Passive struct{}

// Cleanup implements System.
func (Passive) Cleanup(View, *Object, Hold) (Cleanup, bool) { return Cleanup{}, false }

// Obstacles implements System.
func (Passive) Obstacles(View, *Object, Hold) []Cause { return nil }

// React implements System.
func (Passive) React(World, *Object, bool) {}

// Facts implements System.
func (Passive) Facts(View, *Object) []Fact { return nil }

// Orphans implements System.
func (Passive) Orphans(View, string) []Orphan { return nil }

// Advise implements System.
func (Passive) Advise(View, *Plan) []Note { return nil }
