package diagnose

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/disposal"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rootcause"
)

// Obstacles returns what would stop a Hold from being released, even with nothing left to wait for.
func (d *Diagnoser) Obstacles(v model.View, o *model.Object, hold model.Hold) []model.Cause {
	var causes []model.Cause
	for _, system := range d.Systems {
		causes = append(causes, read.Causes(v, func() []model.Cause { return system.Obstacles(v, o, hold) })...)
	}
	entry := d.Catalogue.Lookup(hold.Finalizer, o.Type.Kind)
	if entry.Workload == "" && entry.Lease == "" {
		return causes
	}
	return append(causes, read.Causes(v, func() []model.Cause {
		if !d.finder.Stopped(v, o, hold.Finalizer, entry) {
			return nil
		}
		// Rights may still show that the workload which is down is not the owner.
		if cause := d.finder.Explain(v, o, hold.Finalizer, entry); controllers.CannotWork(&cause) {
			return []model.Cause{cause}
		}
		return nil
	})...)
}

// explain follows a Hold's cleanup, or else looks for its controller.
func (d *Diagnoser) explain(v model.View, o *model.Object, hold model.Hold) model.ExplainedHold {
	explained, missesBefore := model.ExplainedHold{Hold: hold}, v.Misses()
	if hold.Finalizer != "" {
		explained.Entry = d.Catalogue.Lookup(hold.Finalizer, o.Type.Kind)
		explained.Name = cmp.Or(explained.Entry.Family, hold.Finalizer)
	}
	obstacles := d.Obstacles(v, o, hold)

	// A queued object has no cleanup yet.
	var cleanup model.Cleanup
	doubts := model.Track(v, func() {
		if hold != (model.Hold{}) {
			cleanup = d.Systems.Cleanup(v, o, hold)
		}
		explained.Waits = append(cleanup.Waits, d.askController(v, o, explained, cleanup, obstacles)...)
	})
	// The collector matches by UID alone, so what holds a Foreground owner may be outside its namespace.
	// Reading the whole cluster for that is put off until nothing else explains the wait.
	if hold.Finalizer == model.FinalizerForeground && cleanup.Done && read.Overdue(v, o, 2*time.Second) {
		v.List(model.Query{Owner: o.UID})
	}
	for _, wait := range explained.Waits {
		if wait.Cause != nil {
			read.Doubt(wait.Cause, doubts)
		}
	}
	refusals := d.refusals(v, cleanup.Sends)
	obstacles = append(obstacles, refusals...)
	if len(refusals) > 0 || slices.ContainsFunc(obstacles, refusesEveryTry) {
		explained.Waits = slices.DeleteFunc(explained.Waits, onlyGuesses)
	}
	explained.Waits = slices.Concat(d.stoppedNext(v, o, cleanup), explained.Waits, model.Because(obstacles...))
	explained.Waits = identify(explained.Waits, o.Context())
	for _, wait := range explained.Waits {
		if wait.Cause != nil {
			noteNoCreation(v, o, wait.Cause)
		}
	}
	explained.Moving = cleanup.Moving
	if o.Deleting() && v.Misses() == missesBefore && hasOwnCause(explained) {
		v.Optionally(func() {
			d.noteStakes(v, o, &explained)
			d.noteSuspects(v, o, explained.Waits)
		})
	}
	return explained
}

// refusals finds what stands in the way of a controller's requests, each on the cluster that it goes to.
func (d *Diagnoser) refusals(v model.View, requests []model.Request) []model.Cause {
	var causes []model.Cause
	for _, system := range d.Systems {
		find := system.Profile().Refusals
		if find == nil {
			continue
		}
		for _, request := range requests {
			for _, cause := range find(v.At(request.Object.Context()), request) {
				cause.Fixes = slices.Concat(cause.Fixes, request.Afterwards)
				cause.Place(request.Object.Context())
				causes = append(causes, cause)
			}
		}
	}
	return causes
}

func refusesEveryTry(obstacle model.Cause) bool {
	return obstacle.Class() == model.Webhook && obstacle.Blocks()
}

// onlyGuesses is true of a cause that rests on nothing but the Hold still being there.
func onlyGuesses(wait model.Wait) bool {
	guesses := []model.Reason{model.LeaseRenewed, model.PreservedObjectMissing, model.CopyNotReleased}
	return wait.Cause != nil && slices.Contains(guesses, wait.Cause.Reason)
}

// noteSuspects adds what else may be behind a cause that is only a guess.
func (d *Diagnoser) noteSuspects(v model.View, o *model.Object, waits []model.Wait) {
	for _, wait := range waits {
		if !onlyGuesses(wait) && (wait.Cause == nil || wait.Cause.Reason != model.PodsReady) {
			continue
		}
		wait.Cause.Evidence = slices.Concat(wait.Cause.Evidence, d.suspects(v, o, wait.Cause.Finalizer))
	}
}

func (d *Diagnoser) suspects(v model.View, o *model.Object, finalizer string) []model.Evidence {
	var found []model.Evidence
	for _, system := range d.Systems {
		if suspects := system.Profile().Suspects; suspects != nil {
			found = append(found, suspects(v, o, finalizer)...)
		}
	}
	return found
}

// noteStakes records what is lost when a Hold ends, for its fixes to tell of.
func (d *Diagnoser) noteStakes(v model.View, o *model.Object, hold *model.ExplainedHold) {
	// Force runs no cleanup, so where that is the only fix the object need not be read.
	letsCleanupRun := func(wait model.Wait) bool { return wait.Cause != nil && len(wait.Cause.Fixes) > 0 }
	var deletesBy string
	if slices.ContainsFunc(hold.Waits, letsCleanupRun) && disposal.MayAct(hold.Finalizer, hold.Entry) {
		choice, _ := disposal.Of(v, o)
		if choice.Said() {
			hold.Entry.DestroysData = !choice.Keeps() && (hold.Entry.DestroysData || hold.Entry.Destroys == "")
		}
		if choice.CouldKeep() && d.finder.IsNative(v, o, hold.Finalizer, hold.Entry) {
			deletesBy = choice.Field
		}
	}
	var volumes []model.Ref
	for _, system := range d.Systems {
		if atStake := system.Profile().AtStake; atStake != nil {
			volumes = append(volumes, atStake(v, o)...)
		}
	}
	for _, wait := range hold.Waits {
		if wait.Cause != nil {
			wait.Cause.AtStake, wait.Cause.DeletesBy = volumes, deletesBy
		}
	}
}

// askController returns the state of a Hold's controller, where that adds to what is known.
func (d *Diagnoser) askController(
	v model.View, o *model.Object, hold model.ExplainedHold, cleanup model.Cleanup, obstacles []model.Cause,
) []model.Wait {
	if cleanup.AskController {
		before := v.Misses()
		cause := d.finder.Explain(v, o, hold.Finalizer, hold.Entry)
		if v.Misses() > before && cause.Class() != model.ControllerRunning {
			// To look past a controller that may yet turn out to be down would read many objects for nothing.
			return model.Because(cause)
		}
		// That its controller runs, or cannot be seen, says nothing beside a known obstacle.
		saysLittle := cause.Class() == model.ControllerRunning || cause.Class() == model.Unexplained
		if saysLittle && slices.ContainsFunc(obstacles, explainsAHold) || onlyRepeats(cause, obstacles) {
			return nil
		}
		for _, obstacle := range obstacles {
			if refusesEveryTry(obstacle) {
				cause.Evidence = append(slices.Clip(cause.Evidence), evidence.RefusedBy{Configuration: obstacle.Subject})
			}
		}
		return d.follow(v, o, hold.Finalizer, cause)
	}
	// A controller that was not found is a guess, and so only worth making when nothing else explains the Hold.
	if len(cleanup.Waits)+len(obstacles) > 0 || hold.Entry.Workload == "" {
		return nil
	}
	cause := d.finder.Controller(v, o, hold.Finalizer, hold.Entry)
	lingers := cause.Reason == model.PodsReady && !cleanup.Moving && read.Overdue(v, o, d.StuckAfter)
	if cause.Reason == model.NoControllerFound || lingers {
		return model.Because(cause)
	}
	return nil
}

// onlyRepeats reports whether all that a controller reports is a refusal that is a cause already.
func onlyRepeats(failure model.Cause, obstacles []model.Cause) bool {
	if failure.Class() != model.ControllerError {
		return false
	}
	return slices.ContainsFunc(obstacles, func(obstacle model.Cause) bool {
		refusal, quoted := evidence.First[evidence.Message](&obstacle)
		return quoted && obstacle.Blocks() && strings.Contains(evidence.Said(failure.Evidence[0]), refusal.Text)
	})
}

func explainsAHold(obstacle model.Cause) bool {
	return obstacle.Blocks() || obstacle.Class() == model.MissingDependency
}

// identify gives the causes of one Hold their IDs, and makes one of those that share an ID.
func identify(waits []model.Wait, context string) []model.Wait {
	kept := waits[:0]
	var places map[string]int
	for _, wait := range waits {
		cause := wait.Cause
		if cause == nil {
			kept = append(kept, wait)
			continue
		}
		cause.Place(context)
		cause.ID = cause.Identity()
		// That a controller runs does not explain why it has not finished.
		if cause.Class() == model.ControllerRunning {
			cause.Confidence = model.Likely
		}
		if place, found := places[cause.ID]; found {
			same := []*model.Cause{kept[place].Cause, cause}
			slices.SortStableFunc(same, func(a, b *model.Cause) int { return rootcause.Rank(a) - rootcause.Rank(b) })
			kept[place].Cause = rootcause.Combine(same)
			continue
		}
		if places == nil {
			places = map[string]int{}
		}
		places[cause.ID] = len(kept)
		kept = append(kept, wait)
	}
	return kept
}
