package controllers

import (
	"regexp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/symptom"
)

var (
	failure       = regexp.MustCompile(`(?i)error|fail|denied|forbidden|cannot|unable|blocked|timeout`)
	aboutDeletion = regexp.MustCompile(`(?i)delet|finaliz|clean|deprovision|destroy|terminat|uninstall|detach|remov`)
	// bystanders report on a Pod or a claim, and hold no finalizer on it.
	bystanders = naming.NewSet(
		"kubelet default-scheduler persistentvolume-controller garbage-collector-controller " + model.ReporterSelf,
	)
)

// reportedFailures returns what controllers have said is wrong with an object's deletion.
// A condition from before the deletion counts only if it speaks of deleting.
func reportedFailures(v model.View, o *model.Object, finalizer string) []model.Evidence {
	if !o.Deleting() {
		return nil
	}
	requested := o.Termination.Requested()
	var failures []model.Evidence
	for _, condition := range read.Conditions(v, o) {
		relevant := !condition.LastTransitionTime.Before(requested) || aboutDeletion.MatchString(condition.String())
		if reportsFailure(condition) && relevant && !o.Is(model.KindNamespace) {
			failures = append(failures, evidence.Condition{Condition: condition})
		}
	}
	for _, warning := range read.Warnings(v, o) {
		if !warning.Last.Before(requested) && mayOwn(warning.Reporter, o, finalizer) {
			failures = append(failures, evidence.Event{Reason: warning.Reason, Message: warning.Message})
		}
	}
	return slices.Compact(failures)
}

func reportsFailure(condition model.Condition) bool {
	switch {
	case failure.MatchString(condition.Type):
		// A condition that is named for a failure reports one by being True.
		return condition.True()
	case aboutDeletion.MatchString(condition.Type):
		return failure.MatchString(condition.Reason)
	default:
		return failure.MatchString(condition.Reason) && !condition.True()
	}
}

// mayOwn is false for an Event's reporter that added no finalizer, or only another one.
func mayOwn(reporter string, o *model.Object, finalizer string) bool {
	if bystanders[reporter] {
		return false
	}
	addedOne := slices.ContainsFunc(o.Managers, func(added pairs.Pair) bool { return added.Value == reporter })
	return !addedOne || slices.Contains(o.Managers.All(finalizer), reporter)
}

// Failure is the cause for an object whose controller says what is wrong. What it says decides the reason,
// and the piece of evidence that says so is put first.
func Failure(o *model.Object, reported ...model.Evidence) model.Cause {
	cause := model.Cause{
		Reason:     model.CleanupFailed,
		Subject:    o.Ref(),
		Confidence: model.Certain,
		Evidence:   reported,
		Fixes:      []model.Fix{model.Advice(model.FixInspect, model.Describe, o.Ref())},
	}
	for i, piece := range reported {
		if reason := symptom.Of(evidence.Said(piece)); reason != model.CleanupFailed {
			cause.Reason = reason
			cause.Evidence = slices.Concat(reported[i:i+1], reported[:i], reported[i+1:])
			break
		}
	}
	return cause
}
