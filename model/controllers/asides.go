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
		`(?i)^(ready|synced|healthy|error|failed|failure)$|reconcil|recoverable|terminal|stalled|degraded|credential|auth`)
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
		return !ofTheWhole.MatchString(failure.Type) && !aboutDeletion.MatchString(failure.String())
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

// saysWhyItCannotDelete is false of a failure that leaves its reason to some other report.
func saysWhyItCannotDelete(failure model.Evidence) bool {
	said := evidence.Said(failure)
	wrapsAnError := strings.Count(said, ": ") > 1
	return aboutDeletion.MatchString(said) && (wrapsAnError || symptom.Of(said, "") != model.CleanupFailed)
}
