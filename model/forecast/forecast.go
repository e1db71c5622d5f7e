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
		}
		if effect.Fate != "" {
			forecast.Effects = append(forecast.Effects, effect)
		}
		if s.racing {
			forecast.Races = append(forecast.Races, s.before.Ref())
		}
	}
	forecast.Gaps = v.Gaps()
	return forecast, changes
}

func (w *world) apply(step model.Step) {
	o := w.Current(step.Object)
	if o == nil {
		return
	}
	if step.Verb != model.VerbAwait {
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

// finishWhatBegan lets the deletions that the Plan starts run to their end, the last on each
// chain first. A finalizer only puts off what an owner takes with it.
func (w *world) finishWhatBegan() {
	w.eventually = true
	for progress := true; progress; w.settle() {
		progress = false
		for _, s := range slices.Clone(w.order) {
			if s.Gone || !s.began() {
				continue
			}
			w.acting = s.before.UID
			w.Revisit(s.Object)
			for _, hold := range model.Holds(w, s.Object) {
				if !w.waitsForOthers(s.Object, hold) {
					w.remove(s.Object, hold)
					progress = true
				}
			}
		}
	}
}

func (w *world) waitsForOthers(o *model.Object, hold model.Hold) bool {
	if hold.Finalizer == model.FinalizerOrphan {
		return true
	}
	for _, system := range w.diagnoser.Systems {
		if waits, mine := system.Waits(w, o, hold); mine {
			// One that was deleting before the Plan is not the Plan's to finish.
			return slices.ContainsFunc(waits, func(wait model.Wait) bool {
				return wait.On != nil && (w.Began(wait.On) || !wait.On.Deleting())
			})
		}
	}
	return false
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
