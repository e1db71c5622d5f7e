// Package forecast predicts what follows from a Plan, by applying it to an overlay of the
// cluster and letting each system play its controllers.
package forecast

import (
	"cmp"
	"math"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/diagnose"
	"github.com/limbo/limbo/model/read"
)

// Unblocked is a Hold whose cause a Plan takes away.
type Unblocked struct {
	Object *model.Object
	Hold   model.Hold
	// Released says that nothing else is known to keep the Hold, so that its controller will release it.
	Released bool
}

// Run returns what the steps lead to, and the state in which the cluster comes to rest
// before any controller that limbo does not know has acted.
func Run(
	v model.View,
	diagnoser *diagnose.Diagnoser,
	steps []model.Step,
	unblocked ...Unblocked,
) (model.Forecast, []model.Change) {
	w := &world{
		overlay:   overlay{View: read.Alone(v), states: map[model.ID]*state{}, memos: map[string]any{}},
		diagnoser: diagnoser,
		isDue:     map[model.ID]bool{},
	}
	var changes []model.Change
	for _, step := range steps {
		if step.Verb == model.VerbCreate {
			changes = append(changes, model.Change{Object: step.Object, Manifest: step.Manifest})
		} else {
			w.apply(step)
		}
	}
	for _, u := range unblocked {
		w.Revisit(u.Object)
	}
	w.settle()

	changes = slices.Grow(changes, len(w.order))
	for _, s := range w.order {
		changes = append(changes, s.Change)
		s.atRest = w.effect(s)
	}
	w.release(unblocked)
	w.finishWhatBegan()

	forecast := model.Forecast{Effects: make([]model.Effect, 0, len(w.order)), Blockers: []model.Blocker{}}
	for _, s := range w.order {
		if effect := overall(s, w.effect(s)); effect.Fate != "" {
			effect.Begins, effect.Ends = s.begins, cmp.Or(s.ends, math.MaxInt)
			forecast.Effects = append(forecast.Effects, effect)
		}
		if s.racing {
			forecast.Races = append(forecast.Races, s.before.Ref())
		}
	}
	forecast.Gaps = slices.DeleteFunc(v.Gaps(), model.Gap.OfEvents)
	return forecast, changes
}

// release plays the controllers that a Plan has set to work again.
func (w *world) release(unblocked []Unblocked) {
	w.acting = ""
	for _, u := range unblocked {
		o := w.Current(u.Object)
		if o == nil || !u.Released {
			continue
		}
		if cleanup := w.diagnoser.Systems.Cleanup(w, o, u.Hold); cleanup.AskController || u.Hold.Grace {
			for _, next := range cleanup.Deletes {
				w.Delete(next, model.Background)
			}
			w.remove(o, u.Hold)
		}
	}
	w.settle()
}

// overall makes one fate of an object's fates when the cluster comes to rest, and in the end.
func overall(s *state, eventual model.Effect) model.Effect {
	atRest := s.atRest
	switch {
	case atRest.Fate == model.FateDeleted, atRest.Fate == model.FateFinishes, atRest.Fate == model.FateWaiting:
		return atRest
	case s.began():
		eventual.Fate, eventual.WaitingOn = model.FateLater, nil
		return eventual
	case atRest.Fate == "" && !s.before.Deleting():
		return eventual
	case atRest.Fate == "" && s.Gone:
		eventual.Fate = model.FateFinishesLater
		return eventual
	}
	return atRest
}

func (w *world) apply(step model.Step) {
	o := w.Current(read.Original(w, step.Object))
	if o == nil {
		return
	}
	for _, field := range step.Fields() {
		w.set(o, field)
	}
	if step.Verb == model.VerbDelete {
		w.touch(o).target = true
		w.request(o, step.Policy, step.GraceSeconds)
	}
	for _, finalizer := range step.Finalizers {
		w.touch(o).target = true
		w.remove(o, model.Hold{Finalizer: finalizer, InSpec: step.Verb == model.VerbFinalizeNamespace})
	}
}

// effect is an object's fate so far. It has none if nothing worth telling has happened to it.
func (w *world) effect(s *state) model.Effect {
	effect := model.Effect{Ref: s.before.Ref(), Object: s.before, Via: s.via}
	switch lostOwners := len(s.Object.Owners) < len(s.before.Owners); {
	case s.Gone && s.before.Deleting():
		effect.Fate = model.FateFinishes
	case s.Gone:
		effect.Fate = model.FateDeleted
	case s.stranded && !s.began():
		effect.Fate = model.FateStranded
	case s.began() || s.target && s.Object.Deleting():
		effect.Fate = model.FateWaiting
		for _, hold := range read.Holds(w, s.Object) {
			effect.WaitingOn = append(effect.WaitingOn, hold.String())
		}
	case s.Object.Deleting():
	case lostOwners && len(s.Object.Owners) == 0:
		effect.Fate = model.FateOrphaned
	case lostOwners:
		effect.Fate = model.FateSurvives
	}
	return effect
}
