package diagnose

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/links"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rootcause"
	"github.com/limbo/limbo/model/symptom"
)

// mostFollowed is how many of one object's finalizers are taken to wait for its dependents and its users.
// Those are much the same for each, so that more would only repeat them.
const mostFollowed = 8

// follow looks past a controller that is at work, to what its cleanup may be waiting for.
// No field says what that is, so the causes that it finds are certain only if the controller's words agree.
func (d *Diagnoser) follow(v model.View, o *model.Object, finalizer string, controller model.Cause) []model.Wait {
	if controllers.CannotWork(&controller) || !o.Deleting() {
		return model.Because(controller)
	}
	if outages := d.outages(v, controller); len(outages) > 0 {
		return model.Because(outages...)
	}
	controller = d.unlessMended(v, o, finalizer, controller)
	words := controllerWords(controller)
	failed := controller.Class() == model.ControllerError
	waits := d.firstLead(v, o, finalizer, controller, words)
	explainsFailure := controller.Reason == model.StillInUse || slices.ContainsFunc(waits, words.agreeWith)
	switch {
	case controllers.WatchesElsewhere(&controller) && !slices.ContainsFunc(waits, isForAJob) &&
		!hasBegun(v, o, finalizer, controller):
		// It has begun no cleanup, and so needs nothing.
		return model.Because(controller)
	case len(waits) == 0 && controller.Reason == model.PodsReady:
		controller.Evidence = slices.Concat(controller.Evidence, d.clues(v, o, finalizer))
		return model.Because(controller)
	case len(waits) == 0 && controller.Reason == model.StillInUse:
		controller.Evidence = slices.Concat(controller.Evidence, noSuchUser(v, o, finalizer, controller))
		return model.Because(controller)
	case failed && !explainsFailure && slices.ContainsFunc(waits, isForADeletion) &&
		(symptom.TiresOfWaiting(string(words)) || controllers.IsAside(&controller)):
		// The error does not say what it waited for, or is about other work.
		return append(waits, model.Because(controller)...)
	case failed && slices.ContainsFunc(waits, isForAJob), !explainsFailure && rootcause.GivesNoReason(&controller):
		return append(waits, model.Because(controller)...)
	case len(waits) == 0 || failed && !explainsFailure:
		return model.Because(controller)
	case controllers.HasProbablyGone(&controller),
		controller.Reason == model.ControllerUnknown && !slices.ContainsFunc(waits, isCertain):
		// Nothing shows that anybody waits for these.
		return append(waits, model.Because(controller)...)
	}
	return waits
}

// outages returns what a controller's error says that it cannot reach, where the cluster shows that to be down.
func (d *Diagnoser) outages(v model.View, controller model.Cause) []model.Cause {
	if controller.Reason != model.EndpointUnreachable {
		return nil
	}
	var causes []model.Cause
	for _, system := range d.Systems {
		if find := system.Profile().Outages; find != nil {
			causes = append(causes, find(v, evidence.Said(controller.Evidence[0]))...)
		}
	}
	if controller.Confidence != model.Certain {
		// The error may be of something else than the cleanup.
		for i := range causes {
			causes[i].Confidence = model.Likely
		}
	}
	return causes
}

// guardName matches a finalizer that is called a guard.
var guardName = regexp.MustCompile(`(?i)protection$|\bin-?use\b`)

func isGuard(entry model.FinalizerEntry, finalizer string) bool {
	return entry.Guard || entry.Owner == "" && guardName.MatchString(finalizer)
}

// firstLead returns what the first rule finds that finds anything. Those that see the most come first.
func (d *Diagnoser) firstLead(
	v model.View, o *model.Object, finalizer string, controller model.Cause, said words,
) []model.Wait {
	entry := d.Catalogue.Lookup(finalizer, o.Type.Kind)
	isQuiet := controller.Class() != model.ControllerError
	waits := links.WaitForUser(o, links.KeptFor(v, o, finalizer))
	if len(waits) > 0 {
		return waits
	}
	if isQuiet || controllers.SpeaksOfHook(string(said)) || symptom.TiresOfWaiting(string(said)) {
		waits = unfinishedJob(v, o, controller)
	}
	guards := isGuard(entry, finalizer)
	if len(waits) == 0 && isQuiet && !guards {
		waits = goneDefinition(v, o, finalizer, controller)
	}
	if len(waits) == 0 {
		// A guard cleans nothing, and a guest has no use for the spec.
		needsSpec := sync.OnceValue(func() bool {
			return !guards && !d.finder.IsGuest(v, o, finalizer, entry) && !hasBegun(v, o, finalizer, controller)
		})
		waits = d.missingDependencies(v, o, controller, said, func(model.Ref) bool { return needsSpec() })
	}
	isFollowed := slices.Contains(o.Finalizers[:min(len(o.Finalizers), mostFollowed)], finalizer)
	if len(waits) == 0 && isFollowed {
		waits = d.awaited(v, o, finalizer, controller, said, guards)
	}
	if len(waits) == 0 && guards && !entry.Guard {
		// It may be a guard in name only, and a class tells a controller which objects are its own.
		isClass := func(target model.Ref) bool { return strings.HasSuffix(target.Kind, "Class") }
		waits = d.missingDependencies(v, o, controller, said, isClass)
	}
	if len(waits) == 0 && isQuiet && read.Overdue(v, o, d.StuckAfter) {
		waits = d.whyOverlooked(v, o, finalizer, entry, controller)
	}
	// A hook often deletes those, and waits for them.
	if (len(waits) == 0 || isForAJob(waits[0])) && isFollowed {
		waits = append(waits, waitsOn(links.DeletingLabelled(v, o), model.LabelledAsIts)...)
	}
	if len(waits) == 0 && isFollowed && controller.Reason == model.PodsReady && read.Overdue(v, o, d.StuckAfter) {
		waits = awaitedFarOff(v, o, finalizer, controller, said)
	}
	return waits
}

// hasBegun reports whether a controller says that its cleanup goes well, or has got as far as deleting what an
// object owns. Nobody else does that, but for the garbage collector under Foreground and the namespace controller.
func hasBegun(v model.View, o *model.Object, finalizer string, controller model.Cause) bool {
	if controller.Class() == model.ControllerError {
		return false
	}
	byOthers := o.Has(model.FinalizerForeground) || read.Terminating(v, o.Namespace)
	return controllers.ReportsProgress(v, o) || !byOthers && len(links.DeletingDependents(v, o, finalizer)) > 0
}

func isForADeletion(wait model.Wait) bool { return wait.On != nil }

func isForAJob(wait model.Wait) bool {
	return wait.Cause != nil && wait.Cause.Reason == model.CleanupJobPending
}

func isCertain(wait model.Wait) bool {
	return wait.Cause != nil && wait.Cause.Confidence == model.Certain
}

// about returns a cause that stands in for the controller's own, and keeps its evidence.
func about(subject model.Ref, reason model.Reason, controller model.Cause, found ...model.Evidence) model.Cause {
	return model.Cause{
		Reason:     reason,
		Subject:    subject,
		Finalizer:  controller.Finalizer,
		Confidence: model.Likely,
		Evidence:   slices.Concat(found, controller.Evidence),
	}
}

func unfinishedJob(v model.View, o *model.Object, controller model.Cause) []model.Wait {
	job := controllers.CleanupJob(v, o)
	if job == nil {
		return nil
	}
	found := append([]model.Evidence{evidence.StartedFor{Object: o.Ref()}}, controllers.JobTroubles(v, job)...)
	cause := about(job.Ref(), model.CleanupJobPending, controller, found...)
	cause.Fixes = []model.Fix{model.Advice(model.FixReadLog, model.LookAtLog, o.Ref())}
	return model.Because(cause)
}
