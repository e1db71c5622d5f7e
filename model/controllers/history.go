package controllers

import (
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/symptom"
)

// oneTry is how far apart a controller's reports of the same try can be.
const oneTry = 2 * time.Second

// latestFirst joins the failures in a status and in Events. The status comes first, unless a later Warning tells of
// another kind of error.
func latestFirst(v model.View, o *model.Object, inStatus, inEvents []model.Evidence) []model.Evidence {
	if len(inStatus) == 0 || len(inEvents) == 0 {
		return slices.Concat(inStatus, inEvents)
	}
	warned := symptom.Of(evidence.Said(inEvents[0]), o.Type.Kind)
	differs := warned != model.CleanupFailed && warned != Failure(o, inStatus...).Reason
	if differs && lastReported(v, o, inEvents[:1]).Sub(lastReported(v, o, inStatus)) > oneTry {
		return slices.Concat(inEvents, inStatus)
	}
	return slices.Concat(inStatus, inEvents)
}

// hasSyncedSince reports whether a condition says that a try after some Warning has gone well.
func hasSyncedSince(v model.View, o *model.Object, warning model.Notice) bool {
	if o.Type.BuiltIn() {
		return false
	}
	synced := read.Conditions(v, o).Get("Synced")
	return synced.True() && synced.LastTransitionTime.Sub(warning.Last) > oneTry
}

// areConflicts reports whether some failures are all writes that lost a race, which a controller just tries again.
func areConflicts(failures []model.Evidence) bool {
	return !slices.ContainsFunc(failures, func(failure model.Evidence) bool {
		return !symptom.IsConflict(evidence.Said(failure))
	})
}

// failsSinceItsStart reports whether a controller that is starting is ready, and has already reported some failures.
func failsSinceItsStart(v model.View, o *model.Object, controller *model.Cause, failures []model.Evidence) bool {
	_, isReady := evidence.First[evidence.ReadyPods](controller)
	if controller.Reason != model.ControllerStarting || !isReady || len(failures) == 0 {
		return false
	}
	workload, _ := read.Find(v, controller.Subject)
	return workload != nil && lastReported(v, o, failures).Sub(startOf(v, workload)) > oneTry
}

// PredatesObject reports whether a cause's failures were all reported before another object was created.
func PredatesObject(v model.View, o *model.Object, failure *model.Cause, created *model.Object) bool {
	return lastReported(v, o, failure.Evidence).Before(created.Created)
}
