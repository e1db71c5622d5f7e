package controllers

import (
	"regexp"
	"slices"

	"github.com/limbo/limbo/model"
)

var (
	failure       = regexp.MustCompile(`(?i)error|fail|denied|forbidden|cannot|unable|blocked|timeout`)
	aboutDeletion = regexp.MustCompile(`(?i)delet|finaliz|clean|deprovision|destroy|terminat|uninstall|detach|remov`)
	// bystanders report on a Pod or a claim, and hold no finalizer on it.
	bystanders = set("kubelet default-scheduler persistentvolume-controller garbage-collector-controller " + model.ReporterSelf)
)

// Complaints returns the failures that controllers have reported of an object's deletion.
// One from before the deletion counts only if it speaks of deleting.
func Complaints(v model.View, o *model.Object, finalizer string) []string {
	if !o.Deleting() {
		return nil
	}
	var complaints []string
	for _, c := range model.ConditionsOf(v, o) {
		// A condition that is named for a failure reports one by being True.
		failing := failure.MatchString(c.Reason) && !c.True()
		if failure.MatchString(c.Type) {
			failing = c.True()
		} else if aboutDeletion.MatchString(c.Type) {
			failing = failure.MatchString(c.Reason)
		}
		recent := !c.LastTransitionTime.Before(o.Termination.Requested())
		if failing && (recent || aboutDeletion.MatchString(c.String())) && !o.Is(model.KindNamespace) {
			complaints = append(complaints, c.String())
		}
	}
	for _, warning := range v.Warnings(o) {
		someoneElses := slices.ContainsFunc(o.Managers, func(added model.Pair) bool { return added.Value == warning.Reporter }) &&
			!slices.Contains(o.Managers.All(finalizer), warning.Reporter)
		if !bystanders[warning.Reporter] && !someoneElses && !warning.Last.Before(o.Termination.Requested()) {
			complaints = append(complaints, warning.String())
		}
	}
	return slices.Compact(complaints)
}

// Failure is the cause for an object whose controller says what is wrong.
func Failure(v model.View, o *model.Object, complaints ...string) model.Cause {
	return model.Cause{
		Class: model.ControllerError, Subject: o.Ref(), Confidence: model.Certain,
		Summary:  "reports " + complaints[0],
		Evidence: complaints,
		Remedy: model.Remedy{
			Text:    "Mend what the controller reports. It retries by itself, and will then finish the cleanup.",
			Command: v.Shell().On(o, "describe"),
		},
	}
}
