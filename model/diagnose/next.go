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
		if !controllers.IsIdle(&cause) {
			return nil
		}
		return []model.Cause{cause}
	})...)
}

// hasOldFailure reports whether a cleanup is said to fail, and nobody has reported on the object lately.
func hasOldFailure(v model.View, o *model.Object, cleanup model.Cleanup) bool {
	isFailure := func(wait model.Wait) bool { return wait.Cause != nil && wait.Cause.Class() == model.ControllerError }
	written := o.Termination.StatusWritten
	if !slices.ContainsFunc(cleanup.Waits, isFailure) || written.IsZero() || !v.Past(written.Add(time.Hour)) {
		return false
	}
	isRecent := func(warning model.Notice) bool { return !v.Past(warning.Last.Add(time.Hour)) }
	return !slices.ContainsFunc(read.Warnings(v, o), isRecent)
}

// nextLogs returns the logs about an owner whose controller has to act next. It does that as it reconciles the owner.
func (d *Diagnoser) nextLogs(v model.View, o *model.Object) []model.Log {
	if !o.Deleting() {
		return nil
	}
	var logs []model.Log
	for _, finalizer := range slices.DeleteFunc(slices.Clone(o.Finalizers), model.ByKubernetes) {
		next := d.Systems.Cleanup(v, o, model.Hold{Finalizer: finalizer}).NextBy
		if next == "" || next == finalizer {
			continue
		}
		for _, reference := range o.Owners {
			owner, _ := read.Owner(v, o, reference)
			if owner == nil || !owner.Has(next) {
				continue
			}
			speakers := d.speakers(v, owner, next, d.Catalogue.Lookup(next, owner.Type.Kind))
			for _, log := range logsOf(speakers, owner, []string{next}) {
				log.Since = o.Termination.Requested()
				logs = append(logs, log)
			}
		}
	}
	return logs
}
