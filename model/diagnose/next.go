package diagnose

import (
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

// stoppedNext returns the controller that has to act next, if it cannot work. No other fix helps before it does.
func (d *Diagnoser) stoppedNext(v model.View, o *model.Object, cleanup model.Cleanup) []model.Wait {
	if cleanup.NextBy == "" || !o.Deleting() || !v.Origin().Has(model.FacetRights) {
		return nil
	}
	entry := d.Catalogue.Lookup(cleanup.NextBy, o.Type.Kind)
	return model.Because(read.Causes(v, func() []model.Cause {
		cause := d.finder.Controller(v, o, cleanup.NextBy, entry)
		_, leftSomething := evidence.First[evidence.Vacancy](&cause)
		if cause.Reason == model.NoControllerFound && !leftSomething && !hasOldFailure(v, o, cleanup) {
			// It may run outside the cluster.
			return nil
		}
		if !controllers.CannotWork(&cause) && !controllers.HasProbablyGone(&cause) {
			return nil
		}
		return []model.Cause{cause}
	})...)
}

// hasOldFailure reports whether a cleanup is said to fail, in a status that nobody has written lately.
func hasOldFailure(v model.View, o *model.Object, cleanup model.Cleanup) bool {
	isFailure := func(wait model.Wait) bool { return wait.Cause != nil && wait.Cause.Class() == model.ControllerError }
	written := o.Termination.StatusWritten
	return slices.ContainsFunc(cleanup.Waits, isFailure) && !written.IsZero() && v.Past(written.Add(time.Hour))
}

// nextSpeakers returns the logs of another controller that a finalizer's own is waiting for.
func (d *Diagnoser) nextSpeakers(v model.View, o *model.Object, finalizer string) []model.LogWant {
	if !o.Deleting() {
		return nil
	}
	next := d.Systems.Cleanup(v, o, model.Hold{Finalizer: finalizer}).NextBy
	if next == "" || next == finalizer {
		return nil
	}
	return d.speakers(v, o, next, d.Catalogue.Lookup(next, o.Type.Kind))
}
