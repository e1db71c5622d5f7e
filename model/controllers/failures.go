package controllers

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/symptom"
)

var (
	aboutDeletion = regexp.MustCompile(`(?i)delet|finaliz|clean|deprovision|destroy|terminat|uninstall|detach|remov|drain`)
	// refusal matches the reason of a condition with which a controller turns a spec down.
	refusal = regexp.MustCompile(`Invalid|NotPermitted|NotAllowed|Unsupported`)
	// ofAnotherStep matches a type and a reason that tell how a run ended, or of a step that no cleanup takes.
	ofAnotherStep = regexp.MustCompile(
		`^(Succeeded|Completed?|Finished) |Comparison|Launch|Install|Upgrade|Build|Test|HealthCheck|Artifact`)
	// abnormal matches the types of the conditions that are True while something is wrong.
	abnormal = regexp.MustCompile(`(Recoverable|Terminal|Stalled|Degraded)$`)
)

// account is what has been said of an object that is being deleted.
type account struct {
	// failures are those of its cleanup. unsure says that they may also be of something else, or from before.
	failures []model.Evidence
	unsure   bool
	// standing holds what else may bear on it.
	standing []model.Evidence
}

// accountOf gathers what controllers have said in an object's status and in its Events.
func (s *search) accountOf(v model.View, o *model.Object, controller model.Ref) account {
	var said account
	if !o.Deleting() {
		return said
	}
	var older, possible []model.Evidence
	for _, condition := range read.Conditions(v, o) {
		if condition.Message == "" && strings.Contains(condition.Reason, " ") {
			// Some controllers write their sentence as the reason.
			condition.Reason, condition.Message = "", condition.Reason
		}
		if isKubernetesOwn(o, condition) || s.isAnothersCondition(o, condition) {
			continue
		}
		text := condition.String()
		ofDeletion, current := aboutDeletion.MatchString(text), isSinceDeletion(condition, o)
		named, told := namesFailure(condition), tellsOfFailure(condition)
		misses := current && symptom.SaysAbsent(condition.Message)
		wasTrueBefore := condition.True() && condition.LastTransitionTime.Before(o.Termination.Requested())
		isOldAndTrue := wasTrueBefore && !aboutDeletion.MatchString(condition.Type+condition.Reason)
		switch {
		case symptom.SaysUnderWay(text):
			said.standing = append(said.standing, evidence.Standing{Of: o.Ref(), Condition: condition})
		case current && (named || told && ofDeletion):
			said.failures = append(said.failures, evidence.Condition{Condition: condition})
		case (named || told) && ofDeletion:
			older = append(older, evidence.Condition{Condition: condition})
		case told && (current || symptom.Of(text, o.Type.Kind) == model.CredentialsRefused):
			// A cleanup needs the same credentials as before, and an error that stays the same keeps its old time.
			possible = append(possible, evidence.Condition{Condition: condition})
		case condition.Message != "" && (named || told || ofDeletion && !isOldAndTrue || isUnhealthy(condition) || misses):
			standing := evidence.Standing{Of: o.Ref(), Condition: condition, Earlier: !ofDeletion}
			fails := named || told || isUnhealthy(condition) && refusal.MatchString(condition.Reason)
			// One that is Unknown tells of a check that could not be made, which stops no controller.
			standing.Fails = fails && condition.Status != "Unknown" &&
				!ofAnotherStep.MatchString(condition.Type+" "+condition.Reason)
			said.standing = append(said.standing, standing)
		}
	}
	inStatus := append(said.failures, older...)
	inEvents, author := s.failuresInEvents(v, o, controller)
	said.unsure = author != itsOwn && len(inStatus) == 0
	said.failures = slices.Concat(inStatus, inEvents)
	hasSynced := len(inStatus) == 0 && len(inEvents) > 0 && hasSyncedSince(v, o, inEvents)
	switch {
	case isOvertaken(v, o, inStatus, inEvents):
		said.failures = slices.Concat(inEvents, inStatus)
	case hasSynced && haveStopped(v, o, inEvents):
		said.failures = nil
	case hasSynced:
		// Some controllers take turns at asking for a deletion and at hearing that it has failed.
		said.unsure = true
	}
	said.failures = withDetails(v, o, unlessDisplaced(v, o, said.failures))
	if said.failures = slices.Compact(said.failures); len(said.failures) == 0 {
		said.failures, said.unsure = append(possible, failuresInStatus(v, o)...), true
	}
	said.unsure = said.unsure || !slices.ContainsFunc(said.failures, mayBeOfCleanup) || haveStopped(v, o, said.failures)
	said.unsure = said.unsure || areConflicts(said.failures)
	said.standing = append(said.standing, standingInStatus(v, o)...)
	return said
}

// ReportsProgress reports whether an object's controller says both that it is deleting it, and that all goes well.
func ReportsProgress(v model.View, o *model.Object) bool {
	conditions := read.Conditions(v, o)
	ready := conditions.Get("Ready")
	return ready.Reason == "Deleting" && isSinceDeletion(ready, o) && conditions.Get("Synced").True()
}

// areOld reports whether some failures are all conditions from before a deletion, or from longer ago than Events last.
func areOld(v model.View, o *model.Object, failures []model.Evidence) bool {
	return !slices.ContainsFunc(failures, func(failure model.Evidence) bool {
		condition, isCondition := failure.(evidence.Condition)
		changed := condition.LastTransitionTime
		if !isCondition || changed.IsZero() {
			return true
		}
		return isSinceDeletion(condition.Condition, o) && !v.Past(changed.Add(time.Hour))
	})
}

// predateDeletion reports whether some failures are all conditions from before an object's deletion.
func predateDeletion(o *model.Object, failures []model.Evidence) bool {
	return !slices.ContainsFunc(failures, func(failure model.Evidence) bool {
		condition, isCondition := failure.(evidence.Condition)
		return !isCondition || condition.LastTransitionTime.IsZero() || isSinceDeletion(condition.Condition, o)
	})
}

// isSinceDeletion also goes by the generation, which a deletion raises. A condition that stays False keeps its time.
func isSinceDeletion(condition model.Condition, o *model.Object) bool {
	return !condition.LastTransitionTime.Before(o.Termination.Requested()) ||
		o.Generation > 1 && condition.ObservedGeneration >= o.Generation
}

// normal matches the types of the conditions that are True while all is well.
var normal = regexp.MustCompile(
	`(Ready|Available|Synced|Healthy|Resolved|ResolvedRefs|Accepted|Programmed|Reconciled|Valid|Connected)$`)

var notOfHealth = regexp.MustCompile(`^(Not|Upgrade|Update|New)`)

func isUnhealthy(condition model.Condition) bool {
	return normal.MatchString(condition.Type) && !notOfHealth.MatchString(condition.Type) && !condition.True()
}

// namesFailure goes by a condition's type and its reason.
func namesFailure(condition model.Condition) bool {
	switch {
	case symptom.SoundsFailed(condition.Type):
		// A condition that is named for a failure reports one by being True, or by being there with no status.
		// Some controllers set it to False all the same, and say the rest in its reason and its message.
		saysSo := strings.HasSuffix(condition.Reason, "Failed") && symptom.Of(condition.Message, "") != model.CleanupFailed
		return condition.True() || condition.Status == "" || saysSo
	case aboutDeletion.MatchString(condition.Type):
		return symptom.SoundsFailed(condition.Reason)
	default:
		return symptom.SoundsFailed(condition.Reason) && !condition.True()
	}
}

// tellsOfFailure goes by the message of a condition that does not say that all is well.
func tellsOfFailure(condition model.Condition) bool {
	trueIsBad := symptom.SoundsFailed(condition.Type) || abnormal.MatchString(condition.Type)
	amiss := condition.True() == trueIsBad || aboutDeletion.MatchString(condition.Type) && !trueIsBad
	return amiss && symptom.IsError(condition.Message)
}

// Failure is the cause for an object whose controller says what is wrong. What it says decides the reason,
// and the piece of evidence that says so is put first.
func Failure(o *model.Object, reported ...model.Evidence) model.Cause {
	cause := model.Cause{
		Reason:     model.CleanupFailed,
		Subject:    o.Ref(),
		Confidence: model.Certain,
		Fixes:      []model.Fix{model.Advice(model.FixInspect, model.Describe, o.Ref())},
	}
	first := max(slices.IndexFunc(reported, hasMessage), 0)
	for i, piece := range reported {
		if reason := symptom.Of(evidence.Said(piece), o.Type.Kind); reason != model.CleanupFailed {
			cause.Reason, first = reason, i
			break
		}
	}
	cause.Evidence = slices.Concat(reported[first:first+1], reported[:first], reported[first+1:])
	return cause
}

// hasMessage is false of a condition that has only a reason, and of what is not a controller's own words.
func hasMessage(piece model.Evidence) bool {
	condition, isCondition := piece.(evidence.Condition)
	return evidence.Said(piece) != "" && (!isCondition || condition.Message != "")
}
