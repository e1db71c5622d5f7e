package model

import (
	"fmt"
	"slices"
	"strconv"
	"time"
)

// Hold is one thing that keeps a deleting object in the cluster. The zero Hold stands for
// the DELETE that a queued object has not been sent yet.
type Hold struct {
	Finalizer string
	// InSpec marks an entry of a Namespace's spec.finalizers.
	InSpec bool
	// Grace marks a grace period, which only the kubelet or a shorter one ends.
	Grace bool
}

// Holds returns what keeps an object from going once it is deleted, each once.
func Holds(v View, o *Object) []Hold {
	var holds []Hold
	if o.Deleting() && o.Termination.Grace > 0 {
		holds = append(holds, Hold{Grace: true})
	}
	add := func(finalizers []string, inSpec bool) {
		for _, finalizer := range finalizers {
			if hold := (Hold{Finalizer: finalizer, InSpec: inSpec}); !slices.Contains(holds, hold) {
				holds = append(holds, hold)
			}
		}
	}
	if o.Is(KindNamespace) {
		namespace, _ := Read[NamespaceBody](v, o)
		add(namespace.Spec.Finalizers, true)
	}
	add(o.Finalizers, false)
	return holds
}

// IgnoresDelete reports whether the server answers another DELETE of a deleting object with
// 200 and no change, whatever its policy.
func IgnoresDelete(v View, o *Object, graceSeconds *int64) bool {
	shortens := graceSeconds != nil && time.Duration(*graceSeconds)*time.Second < o.Termination.Grace
	return slices.ContainsFunc(Holds(v, o), func(hold Hold) bool { return hold.InSpec || hold.Grace && !shortens })
}

func (h Hold) String() string {
	if h.Grace {
		return "its grace period"
	}
	return h.Finalizer
}

// Wait is one reason for a Hold: an object that has to go first, or a Cause.
// An object that is waited on while still live is queued.
type Wait struct {
	On    *Object
	Cause *Cause
	// Note says how the two are linked, where that is not obvious.
	Note string
}

// WaitsOn waits for each of the objects to go.
func WaitsOn(objects []*Object) []Wait {
	waits := make([]Wait, len(objects))
	for i, o := range objects {
		waits[i].On = o
	}
	return waits
}

// Because ends a chain at each of the causes.
func Because(causes ...Cause) []Wait {
	waits := make([]Wait, len(causes))
	for i, cause := range causes {
		waits[i].Cause = &cause
	}
	return waits
}

// System is what limbo knows of one project. Each Hold goes to the first system that claims it.
// A system's other abilities are the optional interfaces below.
type System interface {
	Profile() Profile
	Waits(View, *Object, Hold) (waits []Wait, mine bool)
}

// Profile is what a system declares before any object is read.
type Profile struct {
	Name string
	// Annotations lists the prefixes of those that the system reads. All others are dropped.
	Annotations []string
	// Finalizers are the system's entries in the catalogue.
	Finalizers []FinalizerEntry
	// ProviderLabels are labels that a CRD shares with the workload that reconciles it.
	ProviderLabels []string
}

// Obstructor finds what would stop a Hold from being released, whichever system claims it.
type Obstructor interface {
	Obstacles(View, *Object, Hold) []Cause
}

// Fleet is a system whose objects stand for whole clusters.
type Fleet interface {
	IsCluster(*Object) bool
	// ClusterOf returns the cluster in whose queue the object can be, or nil.
	ClusterOf(View, *Object) *Object
	// Progress returns a deleting cluster's Deleting condition and the stages that are left.
	Progress(View, *Object) (Condition, []Stage)
}

// OrphanFinder finds what deletions left behind in a namespace, or in all of them.
type OrphanFinder interface {
	Orphans(v View, namespace string) []Orphan
}

// FactFinder says what is worth knowing before an object is deleted or forced.
type FactFinder interface {
	Facts(View, *Object) []Fact
}

// Packager knows the application that an object was installed with.
type Packager interface {
	Package(*Object) Package
}

// Package names an installed application.
type Package struct {
	Release string `json:"release,omitempty"`
	// Chart has no version.
	Chart string `json:"chart,omitempty"`
}

// Shaper tells a snapshot which fields to keep.
type Shaper interface {
	// Shapes returns a new pointer to each struct that the system may Read the object into.
	Shapes(*Object) []any
}

// Preserver can keep what an object created on other clusters when the object is deleted.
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

// ParsePriority reads a cleanup priority.
func ParsePriority(text string) (int, error) {
	priority, err := strconv.Atoi(text)
	if err != nil || priority < 0 || priority > 100 {
		return 0, fmt.Errorf("a cleanup priority is a whole number from 0 to 100, not %q", text)
	}
	return priority, nil
}

// Adviser adds a system's warnings to a Plan whose steps and forecast are known.
type Adviser interface {
	Advise(View, *Plan) []Note
}

// RefusalReader finds the object behind a refusal that the server only words.
type RefusalReader interface {
	Refuser(v View, message string) (Ref, bool)
}

// Simulator plays a system's controllers in a forecast.
type Simulator interface {
	// Simulate is called for each object that changed or was revisited.
	Simulate(w World, o *Object, gone bool)
}

// World is the cluster as a forecast has changed it so far.
type World interface {
	View
	// Current returns the object as it is by now, or nil if it has gone.
	Current(*Object) *Object
	// Delete acts as a controller's DELETE does, unless an obstacle would stop it.
	Delete(*Object, Policy)
	// Obstructed reports whether something keeps the Hold's controller from working.
	Obstructed(*Object, Hold) bool
	// Release removes a Hold, unless an obstacle would stop its controller.
	Release(*Object, Hold)
	SetOwners(*Object, []Owner)
	// Revisit has the object simulated again. It ignores nil.
	Revisit(*Object)
	// Strand records that nothing will ever clean the object up.
	Strand(*Object)
	// Began reports whether the object's deletion began in this forecast.
	Began(*Object) bool
	// Race records that what happens to the object first depends on timing.
	Race(*Object)
}

// Systems is the list of systems, in the order in which they are asked.
type Systems []System

// Having returns the systems that have the ability T.
func Having[T any](systems Systems) []T {
	var able []T
	for _, system := range systems {
		if ability, ok := system.(T); ok {
			able = append(able, ability)
		}
	}
	return able
}

// Annotations lists the prefixes of the annotations that any system reads.
func (s Systems) Annotations() []string {
	var prefixes []string
	for _, system := range s {
		prefixes = append(prefixes, system.Profile().Annotations...)
	}
	return prefixes
}

// Package returns the first answer of any Packager.
func (s Systems) Package(o *Object) Package {
	for _, system := range s {
		if packager, ok := system.(Packager); ok {
			if found := packager.Package(o); found != (Package{}) {
				return found
			}
		}
	}
	return Package{}
}

// Facts gathers what every system knows of the object.
func (s Systems) Facts(v View, o *Object) []Fact {
	var facts []Fact
	for _, system := range s {
		if finder, ok := system.(FactFinder); ok {
			facts = append(facts, finder.Facts(v, o)...)
		}
	}
	return facts
}

// IsCluster reports whether the object stands for a whole cluster.
func (s Systems) IsCluster(o *Object) bool {
	return slices.ContainsFunc(Having[Fleet](s), func(fleet Fleet) bool { return fleet.IsCluster(o) })
}

// Overdue reports whether an object has been deleting for longer than allowed.
func Overdue(v View, o *Object, allowed time.Duration) bool {
	return o.Deleting() && v.Past(o.Termination.Deadline.Add(allowed))
}
