package narrate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/logs"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/rootcause"
	"github.com/limbo/limbo/model/symptom"
)

// asLogged returns a cause with the reason that its controller's logged error points to, for its advice.
// That is only for a cause which says no more than who the controller is or that its cleanup fails, for an
// older error that the log repeats, and for one that would call force safe.
func asLogged(read []model.Log, cause *model.Cause) (*model.Cause, bool) {
	saysLittle := []model.Reason{
		model.PodsReady, model.LeaseRenewed, model.ControllerUnknown, model.NothingVisible, model.NotMoving,
	}
	newest, _ := logs.Newest(read)
	isRepeated := cause.Reason == model.AlreadyFailing && !outweighs(read, cause)
	isOpen := slices.Contains(saysLittle, cause.Reason) || rootcause.GivesNoReason(cause) || isRepeated ||
		cause.Reason == model.AlreadyGone && showsItIsThere(newest)
	if !isTelling(newest) || !isOpen || isMended(newest, cause) || cause.Fixes[0].Runnable() {
		return nil, false
	}
	logged := *cause
	logged.Reason = reasonOf(newest)
	return &logged, true
}

// isMended reports whether a logged error is one that the controller's next try will not meet.
func isMended(quote logs.Quote, cause *model.Cause) bool {
	if mended, found := evidence.First[evidence.Mended](cause); found {
		isOfItsKind := symptom.FailsOnWebhook(quote.Text) == (mended.How == evidence.WebhookFailsOpen)
		return isOfItsKind && repeats(quote.Text, mended.Error) && !quote.Time.After(mended.At)
	}
	return reasonOf(quote) == model.ObjectNotFound && quote.Time.Before(leading[evidence.Restored](cause).At)
}

// showsItIsThere is true of an error of a known kind that misses nothing.
func showsItIsThere(quote logs.Quote) bool {
	return reasonOf(quote) != model.CleanupFailed && !symptom.SaysAbsent(quote.Text) && !quote.OfController
}

// withoutDisproved drops the clues that an error of the cleanup disproves: that a release has forgotten the finalizer,
// and that the next try will succeed.
func withoutDisproved(cause *model.Cause) *model.Cause {
	known := *cause
	known.Evidence = slices.DeleteFunc(slices.Clone(cause.Evidence), func(piece model.Evidence) bool {
		switch piece.(type) {
		case evidence.NewerLackIt, evidence.Mended:
			return true
		default:
			return false
		}
	})
	return &known
}

// isGuess is true of the causes that rest on how operators mostly work, and not on what this one does.
func isGuess(cause *model.Cause) bool {
	return slices.Contains([]model.Reason{
		model.ReferenceMissing, model.StillReferenced, model.OwnerMissing, model.OwnerNotDeleted, model.UserNotDeleted,
		model.MarkedPaused, model.MarkedProtected, model.PodNotEnded, model.NodeAgentMissing, model.AlreadyFailing,
	}, cause.Reason) || isOlderError(cause) || controllers.IsAside(cause)
}

// isOlderError is true of a condition from before the deletion, which the cleanup may never meet.
func isOlderError(cause *model.Cause) bool {
	if cause.Class() != model.ControllerError || cause.Confidence == model.Certain || len(cause.Direct) == 0 {
		return false
	}
	condition, found := cause.Evidence[0].(evidence.Condition)
	return found && condition.LastTransitionTime.Before(cause.Direct[0].Since)
}

// outweighs reports whether a cause is a guess, and the logs have an error about something else.
func outweighs(read []model.Log, cause *model.Cause) bool {
	if !isGuess(cause) || cause.Confidence == model.Certain {
		return false
	}
	newest, _ := logs.Newest(read)
	switch said := reasonOf(newest); {
	case !isTelling(newest):
		return false
	case cause.Reason == model.MarkedProtected:
		return said != model.DeletionProtected
	case cause.Reason == model.ReferenceMissing && said == model.ObjectNotFound:
		// Objects of several kinds often have one name.
		return !speaksOfKind(newest.Text, cause.Subject)
	case cause.Reason == model.ReferenceMissing && said != model.CleanupFailed:
		// An error of another kind may have the kind's word by chance.
		return !namesSubject(newest, cause)
	case cause.Reason == model.ReferenceMissing && !mayMissIt(newest.Text, cause.Subject):
		return !namesSubject(newest, cause) || !speaksOfKind(newest.Text, cause.Subject)
	case controllers.IsAside(cause) && said == model.CleanupFailed && newest.Count == 1:
		// That may be as much of an aside.
		return false
	case cause.Reason == model.AlreadyFailing || isOlderError(cause) || controllers.IsAside(cause):
		isOfOneKind := said == cause.Reason && said != model.CleanupFailed
		return !isOfOneKind && !repeats(newest.Text, evidence.Said(cause.Evidence[0]))
	case cause.Reason == model.MarkedPaused:
		// A controller that fails on the object has not left it alone.
		return true
	default:
		saysInUse := cause.Reason == model.StillReferenced && said == model.StillInUse
		return !saysInUse && !namesSubject(newest, cause) && !speaksOfKind(newest.Text, cause.Subject)
	}
}

var negation = regexp.MustCompile(`(?i)\b(no|not|missing|unknown)\b`)

// mayMissIt is false of an error that finds some other fault with an object, such as its name.
func mayMissIt(text string, ref model.Ref) bool {
	if ref.Kind == model.KindSecret.Kind && symptom.LacksCredentials(text) {
		return true
	}
	return symptom.SaysAbsent(text) || symptom.FailsToRead(text, ref.Kind, ref.Name) || negation.MatchString(text)
}

// namesSubject is false of a subject that is called as the deleting object is, which every line names.
func namesSubject(quote logs.Quote, cause *model.Cause) bool {
	return cause.Subject.Name != quote.About.Name && symptom.Mentions(quote.Text, cause.Subject.Name)
}

// repeats reports whether two errors end alike. Each caller puts its own words before the cause.
func repeats(one, other string) bool {
	root := func(text string) string {
		text = strings.TrimRight(text, ": ")
		return text[strings.LastIndex(text, ": ")+1:]
	}
	return strings.Contains(" "+one, root(other)) || strings.Contains(" "+other, root(one))
}

// speaksOfKind accepts its last word, as "class" for an IngressClass, and "policies" for a Policy.
func speaksOfKind(text string, ref model.Ref) bool {
	words := naming.Words(ref.Kind)
	return strings.Contains(strings.ToLower(text), strings.TrimSuffix(words[len(words)-1], "y"))
}
