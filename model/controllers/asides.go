package controllers

import (
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/symptom"
)

var (
	// ofTheWhole matches the types of the conditions that sum an object up, or are about what any cleanup needs.
	ofTheWhole = regexp.MustCompile(
		`(?i)^(ready|available|synced|healthy|error|failed|failure)$|` +
			`reconcil|recoverable|terminal|stalled|degraded|credential|identity|auth`)
	// ofRoutineWork matches the reasons of the Warnings about what a controller does beside reconciling.
	ofRoutineWork = regexp.MustCompile(`^OperationCompleted$|Scaler|Health|Probe|Metrics|Drift`)
)

// IsAside reports whether a cause is an error that may be about other work than the cleanup.
func IsAside(cause *model.Cause) bool {
	_, found := evidence.First[evidence.Aside](cause)
	return found && cause.Class() == model.ControllerError
}

// isAside is true of a failure that says nothing of deleting, and is about one part of an object or of its
// controller's work. Controllers go on checking and reporting those while they delete.
func isAside(failure model.Evidence) bool {
	switch failure := failure.(type) {
	case evidence.Condition:
		ofDeletion := aboutDeletion.MatchString(failure.String()) || standsInTheWay(failure.Message)
		return !ofTheWhole.MatchString(failure.Type) && !ofDeletion
	case evidence.Event:
		// Such a message may say that the work itself was terminated.
		ofDeletion := aboutDeletion.MatchString(failure.Reason) || failedRemoval.MatchString(failure.Message)
		return ofRoutineWork.MatchString(failure.Reason) && !ofDeletion
	default:
		return false
	}
}

func areAsides(failures []model.Evidence) bool {
	return len(failures) > 0 && len(withoutAsides(failures)) == 0
}

func withoutAsides(failures []model.Evidence) []model.Evidence {
	return slices.DeleteFunc(slices.Clone(failures), isAside)
}

// standsInTheWay is true of the kinds of error that only a deletion meets.
func standsInTheWay(message string) bool {
	kind := symptom.Of(message, "")
	return kind == model.StillInUse || kind == model.DeletionProtected
}

// unlessDisplaced drops the asides among some failures, if another says why the deletion fails now. One that would
// call force safe displaces nothing.
func unlessDisplaced(v model.View, o *model.Object, failures []model.Evidence) []model.Evidence {
	saysWhy := func(failure model.Evidence) bool {
		said, alone := evidence.Said(failure), []model.Evidence{failure}
		kind := symptom.Of(said, o.Type.Kind)
		givesReason := strings.Count(said, ": ") > 1 || kind != model.CleanupFailed
		stands := !predateDeletion(o, alone) && !haveStopped(v, o, alone) && !symptom.IsConflict(said)
		return aboutDeletion.MatchString(said) && givesReason && stands && kind != model.AlreadyGone
	}
	if direct := withoutAsides(failures); len(direct) < len(failures) && slices.ContainsFunc(direct, saysWhy) {
		return direct
	}
	return failures
}
