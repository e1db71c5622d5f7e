package controllers

import (
	"regexp"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
	"github.com/limbo/limbo/model/symptom"
)

// oneTry is how far apart a controller's reports of the same try can be.
const oneTry = 2 * time.Second

// isOvertaken reports whether the newest Warning is of a later try than the status, and of another kind of error.
// A condition whose error repeats keeps its time, so a Warning that has stopped, or would call force safe, never is.
func isOvertaken(v model.View, o *model.Object, inStatus, inEvents []model.Evidence) bool {
	if len(inStatus) == 0 || len(inEvents) == 0 {
		return false
	}
	newest := inEvents[:1]
	said := evidence.Said(newest[0])
	kind := symptom.Of(said, o.Type.Kind)
	if kind == model.CleanupFailed || kind == model.AlreadyGone || kind == Failure(o, inStatus...).Reason {
		return false
	}
	return aboutDeletion.MatchString(said) && !haveStopped(v, o, newest) &&
		lastWarned(v, o, newest).Sub(LastReported(v, o, inStatus)) > oneTry
}

// hasSyncedSince reports whether a condition says that a try after some Warnings has gone well.
func hasSyncedSince(v model.View, o *model.Object, warnings []model.Evidence) bool {
	if o.Type.BuiltIn() {
		return false
	}
	synced := read.Conditions(v, o).Get("Synced")
	return synced.True() && synced.LastTransitionTime.Sub(lastWarned(v, o, warnings)) > oneTry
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
	return workload != nil && LastReported(v, o, failures).Sub(startOf(v, workload)) > oneTry
}

// GrantedSince finds that a controller has been given the right that its own account was refused, or returns nil.
// Any other account may be one of another cluster.
func GrantedSince(v model.View, controller *model.Cause, message string, refused time.Time) model.Evidence {
	request, isRefusal := rights.Refused(message)
	if !isRefusal {
		return nil
	}
	workload, _ := read.Find(v, controller.Subject)
	if workload == nil || request.Account != serviceAccountOf(v, workload) {
		return nil
	}
	grant := rights.GrantedSince(v, request, refused)
	if grant == nil {
		return nil
	}
	return evidence.Mended{Error: message, How: evidence.RightGranted, By: grant.Ref(), At: grant.LastChanged()}
}

// CompletedSince finds that the Job which an error blames has completed after all, or returns nil.
func CompletedSince(v model.View, o *model.Object, message string, blamed time.Time) model.Evidence {
	blamesOne := len(blamesJob.FindAllString(message, 2)) == 1
	if !blamesOne || requestsJob.MatchString(message) || symptom.Of(message, o.Type.Kind) != model.CleanupFailed {
		return nil
	}
	named := model.Filter(read.All(v, kindJob, o.Namespace), func(job *model.Object) bool {
		_, isOwned := job.OwnedBy(o.UID)
		// Any error may have the object's own name.
		return isOwned && job.Name != o.Name && symptom.Mentions(message, job.Name)
	})
	if len(named) != 1 {
		return nil
	}
	job := named[0]
	complete := jobShape.Assumed(v, job).Status.Conditions.Get("Complete")
	if !complete.True() || !complete.LastTransitionTime.After(blamed) {
		return nil
	}
	return evidence.Mended{Error: message, How: evidence.JobCompleted, By: job.Ref(), At: complete.LastTransitionTime}
}

var (
	// blamesJob matches an error in which a Job has not done its work.
	blamesJob = regexp.MustCompile(`(?i)\bjob (\S+ )?(has |is |did )?(failed|timed out|not (yet )?(finish|complete))`)
	// requestsJob matches one in which a request about a Job has failed.
	requestsJob = regexp.MustCompile(`(?i)\b(delet|creat|get|updat|patch|remov)(e|t?ing)? (\w+ )?job\b`)
)

// LastReported returns when an object's status was last written, or one of its failures told of.
func LastReported(v model.View, o *model.Object, failures []model.Evidence) time.Time {
	times := []time.Time{o.Termination.StatusWritten, lastWarned(v, o, failures)}
	for _, failure := range failures {
		if condition, isCondition := failure.(evidence.Condition); isCondition {
			times = append(times, condition.LastTransitionTime)
		}
	}
	return slices.MaxFunc(times, time.Time.Compare)
}

// lastWarned is zero if none of some failures is a Warning.
func lastWarned(v model.View, o *model.Object, failures []model.Evidence) time.Time {
	return lastAmong(read.Warnings(v, o), failures)
}

// lastAmong takes Warnings with the newest first.
func lastAmong(warnings []model.Notice, failures []model.Evidence) time.Time {
	for _, warning := range warnings {
		if slices.Contains(failures, model.Evidence(evidence.Event{Reason: warning.Reason, Message: warning.Message})) {
			return warning.Last
		}
	}
	return time.Time{}
}
