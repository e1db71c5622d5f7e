// Package forecast predicts what follows from a Plan, by applying it to an overlay of the
// cluster and letting each system play its controllers.
package forecast

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/diagnose"
)

// Run returns what the steps lead to, and the state in which the cluster comes to rest
// before any controller that limbo does not know has acted.
func Run(v model.View, diagnoser *diagnose.Diagnoser, steps []model.Step) (model.Forecast, []model.Change) {
	w := &world{
		overlay:   overlay{View: v, states: map[model.UID]*state{}, memos: map[string]any{}},
		diagnoser: diagnoser, isDue: map[model.UID]bool{},
	}
	for _, step := range steps {
		w.apply(step)
	}
	w.settle()

	var changes []model.Change
	atRest := map[model.UID]model.Effect{}
	for _, s := range w.order {
		changes = append(changes, s.Change)
		atRest[s.before.UID] = w.effect(s)
	}
	w.finishWhatBegan()

	forecast := model.Forecast{Effects: []model.Effect{}}
	for _, s := range w.order {
		effect, eventual := atRest[s.before.UID], w.effect(s)
		switch {
		case slices.Contains([]model.Fate{model.FateDeleted, model.FateFinishes, model.FateWaiting}, effect.Fate):
		case s.began():
			effect = eventual
			effect.Fate, effect.WaitingOn = model.FateLater, nil
		case effect.Fate == "" && !s.before.Deleting():
			effect = eventual
		case effect.Fate == "" && s.Gone:
			effect = eventual
			effect.Fate = model.FateFinishesLater
		}
		if effect.Fate != "" {
			forecast.Effects = append(forecast.Effects, effect)
		}
		if s.racing {
			forecast.Races = append(forecast.Races, s.before.Ref())
		}
	}
	forecast.Gaps = slices.DeleteFunc(v.Gaps(), model.Gap.OfEvents)
	return forecast, changes
}

func (w *world) apply(step model.Step) {
	o := w.Current(step.Object)
	if o == nil {
		return
	}
	if step.Verb != model.VerbAwait && step.Verb != model.VerbPatch {
		w.touch(o).target = true
	}
	switch step.Verb {
	case model.VerbDelete:
		w.request(o, step.Policy, step.GraceSeconds)
	case model.VerbPatch, model.VerbAwait:
		w.set(o, step.Field)
	default:
		for _, finalizer := range step.Finalizers {
			w.remove(o, model.Hold{Finalizer: finalizer, InSpec: step.Verb == model.VerbFinalizeNamespace})
		}
	}
}

// finishWhatBegan lets the deletions that the Plan starts or helps along run to their end, the last on each
// chain first. A finalizer only puts off what an owner takes with it, and so does an object
// that was stuck before the Plan.
func (w *world) finishWhatBegan() {
	w.eventually = true
	for progress := true; progress; {
		progress = false
		before := len(w.order)
		for _, s := range slices.Clone(w.order) {
			if s.Gone || !s.Object.Deleting() || !s.began() && !s.target && !s.awaited {
				continue
			}
			w.acting = s.before.UID
			w.Revisit(s.Object)
			for _, hold := range model.Holds(w, s.Object) {
				others := w.waitsFor(s.Object, hold)
				for _, other := range others {
					next := w.touch(other)
					progress, next.awaited = progress || !next.awaited, true
				}
				// The collector removes this one itself, once it has let the dependents go.
				if len(others) == 0 && hold.Finalizer != model.FinalizerOrphan {
					w.remove(s.Object, hold)
					progress = true
				}
			}
		}
		w.settle()
		progress = progress || len(w.order) > before
	}
}

func (w *world) waitsFor(o *model.Object, hold model.Hold) []*model.Object {
	var others []*model.Object
	for _, system := range w.diagnoser.Systems {
		if waits, mine := system.Waits(w, o, hold); mine {
			for _, wait := range waits {
				if wait.On != nil {
					others = append(others, wait.On)
				}
			}
			break
		}
	}
	return others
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
		for _, hold := range model.Holds(w, s.Object) {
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
