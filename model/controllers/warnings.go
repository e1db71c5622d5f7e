package controllers

import (
	"regexp"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/drain"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/symptom"
)

var (
	announcement = regexp.MustCompile(`(?i)(^(start\w* (to )?)?|\b(is|are|will be|being) )` +
		`(delet|remov|finaliz|terminat|destroy)(e|ed|ing)?\b`)
	// interruption matches the reasons with which an autoscaler says why it has deleted a machine.
	interruption = regexp.MustCompile(`Interrupt|Rebalance|^Instance(Stopping|Terminating|Unhealthy)$`)
	// obstacle has the colon too, with which Go wraps an error.
	obstacle = regexp.MustCompile(`(?i)\b(no|not|but|wait\w*|stuck|timed out|refus\w+|reject\w+|` +
		`must|should|until|before|after|first|only|still)\b|: `)
)

// failuresInEvents returns the Warnings since an object's deletion that its finalizer's controller has written or, with
// none of those, may have. It reports which.
func (s *search) failuresInEvents(v model.View, o *model.Object, controller model.Ref) ([]model.Evidence, authorship) {
	by := map[authorship][]model.Evidence{}
	for _, warning := range read.Warnings(v, o) {
		if warning.Last.Before(o.Termination.Requested()) || onlyAnnounces(warning) || isOfEndedDrain(v, warning, o) {
			continue
		}
		author := s.authorOf(v, warning, o, controller)
		by[author] = append(by[author], evidence.Event{Reason: warning.Reason, Message: warning.Message})
	}
	if len(by[itsOwn]) == 0 && len(by[perhapsItsOwn]) > 0 {
		return by[perhapsItsOwn], perhapsItsOwn
	}
	return by[itsOwn], itsOwn
}

var ofCreation = regexp.MustCompile(`(?i)creat(e|ing|ion)`)

// mayBeOfCleanup is false of a Warning about a creation that was under way when the object was deleted.
func mayBeOfCleanup(failure model.Evidence) bool {
	warning, isEvent := failure.(evidence.Event)
	text := evidence.Said(warning)
	return !isEvent || !ofCreation.MatchString(warning.Reason) || aboutDeletion.MatchString(text)
}

// LongestBackOff is the time within which a controller that fails tries again. A retry backs off to 17 minutes.
const LongestBackOff = 20 * time.Minute

// haveStopped reports whether some failures are all Warnings that have not come again.
func haveStopped(v model.View, o *model.Object, failures []model.Evidence) bool {
	stopped := map[evidence.Event]bool{}
	for _, warning := range slices.Backward(read.Warnings(v, o)) {
		stopped[evidence.Event{Reason: warning.Reason, Message: warning.Message}] = v.Past(warning.Last.Add(LongestBackOff))
	}
	return !slices.ContainsFunc(failures, func(failure model.Evidence) bool {
		warning, _ := failure.(evidence.Event)
		return !stopped[warning]
	})
}

// onlyAnnounces is true of a Warning that says no more than that the deletion is under way, or why.
func onlyAnnounces(warning model.Notice) bool {
	text := warning.Reason + " " + warning.Message
	announces := announcement.MatchString(warning.Message) && !obstacle.MatchString(text) ||
		interruption.MatchString(warning.Reason)
	return announces && !symptom.IsError(text) || symptom.SaysUnderWay(text)
}

// isOfEndedDrain is true of a Warning about a Node's drain once no Pod is left to evict. Every drain has those.
func isOfEndedDrain(v model.View, warning model.Notice, o *model.Object) bool {
	mayBe := o.Is(model.KindNode) && symptom.SpeaksOfDrain(warning.Reason) && v.Origin().Has(model.FacetReferences)
	return mayBe && !v.Partial() && drain.HasEnded(v, o.Name)
}
