package model

import "encoding/json"

// Fate is what a Plan does to an object.
type Fate string

// The fates. The first four cost something; the rest do not.
const (
	// FateDeleted objects were live, and go.
	FateDeleted Fate = "deleted"
	// FateWaiting objects are left deleting, on a finalizer or a grace period.
	FateWaiting Fate = "waiting"
	// FateLater objects stay live until the waiting ones finish, and are deleted then.
	FateLater Fate = "deleted-later"
	// FateStranded objects stay, with nothing left that would clean them up.
	FateStranded Fate = "stranded"
	// FateFinishes objects were deleting already, and go.
	FateFinishes Fate = "finishes"
	// FateFinishesLater objects were deleting already, and go once the waiting ones have.
	FateFinishesLater Fate = "finishes-later"
	// FateOrphaned objects stay, and lose their last owner.
	FateOrphaned Fate = "orphaned"
	// FateSurvives objects lose an owner, and are kept by another.
	FateSurvives Fate = "survives"
	// FateKept objects are on another cluster, and stay there.
	FateKept Fate = "kept"
)

// Fates lists every fate of an object in this cluster, in the order in which they are shown.
var Fates = []Fate{
	FateDeleted, FateFinishes, FateWaiting, FateLater, FateFinishesLater, FateStranded, FateOrphaned, FateSurvives,
}

// Forecast is what follows from a Plan.
type Forecast struct {
	// Effects are in the order in which they come about.
	Effects []Effect `json:"effects"`
	// Remote lists the effects on other clusters.
	Remote []RemoteEffect `json:"remote,omitempty"`
	// Gaps make the forecast incomplete.
	Gaps []Gap `json:"gaps"`
	// Races lists objects for which the order of events, though not the end, depends on timing.
	Races []Ref `json:"races,omitempty"`
	// Blockers lists the deletions that will stick.
	Blockers []Blocker `json:"blockers"`
	// Dependents lists the live objects that stay, and that could no longer be deleted.
	Dependents []Blocker `json:"dependents,omitempty"`
	// Unchecked lists the finalizers of which limbo cannot tell whether they will be removed.
	Unchecked []string `json:"unchecked,omitempty"`
	// Unread lists the kinds that the search for blockers could not read.
	Unread []string `json:"unread,omitempty"`
}

// Effect is the fate of one object.
type Effect struct {
	Ref       Ref      `json:"object"`
	Fate      Fate     `json:"fate"`
	WaitingOn []string `json:"waitingOn,omitempty"`
	// Via is the object whose fate brings this one about. A target has none.
	Via UID `json:"via,omitempty"`

	// Object is the object as it is before the Plan.
	Object *Object `json:"-"`
	// Begins and Ends order the start and the end of its deletion among all others'.
	Begins int `json:"-"`
	Ends   int `json:"-"`
}

// Doomed reports whether the object is live now, and will be deleted.
func (e Effect) Doomed() bool {
	return e.Fate == FateDeleted || e.Fate == FateLater || e.Fate == FateWaiting && !e.Object.Deleting()
}

// Goes reports whether the object is deleted, or finishes being deleted, sooner or later.
func (e Effect) Goes() bool {
	return e.Doomed() || e.Fate == FateFinishes || e.Fate == FateFinishesLater
}

// Leaves reports whether the object is on its way out once the Plan has run, whenever that began.
func (e Effect) Leaves() bool { return e.Goes() || e.Fate == FateWaiting }

// Victims returns the effects that cannot be undone: on live objects deleted, and on any stranded.
func (f Forecast) Victims() []Effect {
	victims := make([]Effect, 0, len(f.Effects))
	for _, effect := range f.Effects {
		if effect.Doomed() || effect.Fate == FateStranded {
			victims = append(victims, effect)
		}
	}
	return victims
}

// Doomed returns the live objects that will be deleted, the targets among them.
func (f Forecast) Doomed() []*Object {
	var doomed []*Object
	for _, effect := range f.Effects {
		if effect.Doomed() {
			doomed = append(doomed, effect.Object)
		}
	}
	return doomed
}

// Carriers returns the doomed objects here that stand for objects on other clusters.
func (f Forecast) Carriers() []Ref {
	carries := map[UID]bool{}
	for _, effect := range f.Remote {
		carries[effect.Via] = true
	}
	return Refs(Filter(f.Doomed(), func(o *Object) bool { return carries[o.UID] }))
}

// Change is the state in which a forecast leaves an object, for a rehearsal to feed back.
type Change struct {
	Object *Object
	Gone   bool
	// Fields are the changes outside of Object.
	Fields []Field
	// Manifest is set for an object that is created.
	Manifest json.RawMessage
}
