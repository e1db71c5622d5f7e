package narrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/symptom"
)

// clue is what may explain a controller that runs and has not finished, and what to do if its log bears that out.
type clue struct{ summary, advice string }

// bestClue takes one about the controller before one about the object.
func bestClue(cause *model.Cause) clue {
	if trouble := leading[evidence.Trouble](cause); trouble.Reason != "" {
		return clue{"keeps crashing: " + trouble.Reason, cmp.Or(troubleAdvice[trouble.Reason], fixCrash)}
	}
	if isUnwatched(cause) {
		return clue{
			"is set to watch only " + phrase.Few(leading[evidence.WatchesOnly](cause).Namespaces),
			"If it never names the object, have it watch that namespace again.",
		}
	}
	if idle, found := evidence.First[evidence.NoLeader](cause); found {
		return clue{
			"none of its Pods renews " + idle.Lease.String(),
			"Unless its leader election is off, it does nothing until it leads: check its rights to that Lease.",
		}
	}
	if down, found := evidence.First[evidence.DownBeside](cause); found {
		summary := down.Workload.Name + " beside it has no ready Pod"
		if operand := leading[evidence.DownOperand](cause); operand.Workload == down.Workload && operand.Reason != "" {
			summary += ": " + operand.Reason
		}
		return clue{summary, ifNeeded(down.Workload, "bring that back")}
	}
	best := objectClue(cause)
	best.summary = "has not removed it" + best.summary
	if emptied, found := evidence.First[evidence.EmptiedOwner](cause); found {
		best.advice = "Its cleanup may wait for something that " + emptied.Owner.String() + " ran, and that its " +
			"foreground deletion took first. Some controllers give up once the owner has gone, as it does under " +
			"the Background policy."
	}
	return best
}

// objectClue is empty unless a cause holds just one object.
func objectClue(cause *model.Cause) clue {
	if len(cause.Direct) != 1 {
		return clue{}
	}
	if restored, found := evidence.First[evidence.Restored](cause); found {
		return clue{"; " + restored.Object.String() + ", which it missed, is back", awaitRetry}
	}
	if mended, found := evidence.First[evidence.Mended](cause); found {
		return clue{"; " + mendedText(mended), mendedAdvice(mended)}
	}
	if unready, found := evidence.First[evidence.UnreadyTarget](cause); found {
		return clue{
			"; the object names " + unready.Target.String() + ", which is not ready",
			ifNeeded(unready.Target, "make that ready"),
		}
	}
	if lost, found := evidence.First[evidence.WentWithNamespace](cause); found {
		return clue{
			"; its namespace has already deleted Secrets that the object names",
			"If its cleanup needs " + phrase.Names(lost.Secrets) + ", it cannot finish: clean up by hand before you force.",
		}
	}
	if operand := leading[evidence.DownOperand](cause); operand.Reason != "" {
		return clue{"; the object owns " + operandText(operand), ifNeeded(operand.Workload, "get that running")}
	}
	if _, found := evidence.First[evidence.UnderWay](cause); found {
		return clue{
			"; it has asked the remote system to delete, and reports no error",
			"Look in the remote system too: that may be slow, keep what is deleted for a time, or refuse unnoticed.",
		}
	}
	if phase := leading[evidence.UnfinishedPhase](cause).Phase; phase != "" {
		return clue{summary: "; the object is still in phase " + phase + ", which its controller may want to finish first"}
	}
	if _, found := evidence.First[evidence.NewerLackIt](cause); found {
		return clue{
			"; no newer " + cause.Direct[0].Ref.Kind + " has this finalizer, so a new release may have forgotten it",
			"If its release notes say that it has dropped this finalizer, only force removes it.",
		}
	}
	if standing, found := evidence.First[evidence.Standing](cause); found {
		return clue{summary: "; the object has " + standing.Condition.String()}
	}
	if status, found := evidence.First[evidence.StatusMessage](cause); found && !isGoodNews(status) {
		return clue{summary: "; the object's status says: " + status.Field.Value}
	}
	if _, found := evidence.First[evidence.NoUser](cause); found {
		return clue{
			"; it is a guard, and limbo finds nothing that uses the object",
			"If the object is unused, it may have missed that the last user went: a restart makes it look again.",
		}
	}
	return clue{}
}

const (
	awaitRetry     = "Its retries back off to 17 minutes: wait, or restart it."
	mayHaveGivenUp = "If a restart changes nothing, it has given up on the object: " +
		"check that the Job was all of the cleanup before you force."
)

func mendedText(mended evidence.Mended) string {
	switch mended.How {
	case evidence.RightGranted:
		return mended.By.String() + " now gives it the right that it was refused"
	case evidence.JobCompleted:
		return mended.By.String() + ", which it blamed, has since completed"
	default:
		return "the webhook that it failed on now fails open, in " + mended.By.String()
	}
}

func mendedAdvice(mended evidence.Mended) string {
	switch {
	case mended.How == evidence.JobCompleted:
		return mayHaveGivenUp
	case symptom.IsTerminal(mended.Error):
		return noRetry
	default:
		return awaitRetry
	}
}

func isGoodNews(status evidence.StatusMessage) bool {
	return !status.Fails && strings.HasPrefix(strings.ToLower(status.Field.Value), "success")
}

func ifNeeded(object model.Ref, then string) string {
	return "If its cleanup needs " + object.String() + ", " + then + "."
}

// isUnwatched reports whether all that a cause holds is outside the namespaces that its controller watches.
func isUnwatched(cause *model.Cause) bool {
	scope, limited := evidence.First[evidence.WatchesOnly](cause)
	return limited && !slices.ContainsFunc(cause.Direct, func(d *model.Deletion) bool {
		return d.Ref.Namespace == "" || slices.Contains(scope.Namespaces, d.Ref.Namespace)
	})
}
