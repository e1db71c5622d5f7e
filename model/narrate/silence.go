package narrate

import (
	"fmt"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/logs"
	"github.com/limbo/limbo/model/phrase"
)

// silence says what a running controller's log shows of a stuck object, where it was read and has nothing to quote.
// That spares a look at an empty log, and tells a deletion that was missed from one that is passed over.
func (w Why) silence(cause *model.Cause, read []model.Log) []Line {
	wantLog := []model.Reason{model.PodsReady, model.AlreadyFailing, model.InstanceGroupError}
	saysLittle := slices.Contains(wantLog, cause.Reason) || guessesAtAReference(cause)
	if !saysLittle || len(read) == 0 || cause.Direct[0].State != model.Stuck {
		return nil
	}
	last := read[len(read)-1]
	since := " about " + last.About.String() + " since its deletion"
	summary := "no line" + since
	source := fmt.Sprintf("in the last %d lines of %s", model.LogTailLines, logName(last.LogWant))
	said, isNamed := logs.Latest(read)
	if isNamed {
		summary = phrase.Plural(said.Count, "line") + since + ", and no error"
		source = "in " + logName(said.From) + ", last " + phrase.Age(w.Now, said.Time) + " ago"
	}
	lines := []Line{Labelled(Dim.Say("Log"), Plain.Say(summary)), Labelled(Span{}, Dim.Say(source))}
	if cut := cutShort(read, w.Now); !cut.IsZero() && !isNamed {
		reach := "The log is busy: those lines reach back only " + phrase.Age(w.Now, cut) +
			", and a controller can take 17 minutes to try again."
		lines[0] = Labelled(Dim.Say("Log"), Plain.Say("no recent line about "+last.About.String()))
		lines = append(lines, Labelled(Span{}, Plain.Say(reach)))
		if !slices.ContainsFunc(read, func(log model.Log) bool { return log.Unnamed > 0 }) {
			return lines
		}
	}
	if meaning := meaningOfSilence(cause, read, isNamed); meaning != "" {
		lines = append(lines, Labelled(Span{}, Plain.Say(meaning)))
	}
	return lines
}

// cutShort returns where the lines of a log begin, if the last try at a deletion may have come before that.
func cutShort(read []model.Log, now time.Time) time.Time {
	for _, log := range read {
		if !log.Previous && log.Cut.After(log.Since) && now.Sub(log.Cut) < controllers.LongestBackOff {
			return log.Cut
		}
	}
	return time.Time{}
}

func guessesAtAReference(cause *model.Cause) bool {
	return cause.Reason == model.ReferenceMissing && cause.Confidence != model.Certain
}

// meaningOfSilence is empty where nothing follows from it. isNamed says that some line is about the object.
func meaningOfSilence(cause *model.Cause, read []model.Log, isNamed bool) string {
	unnamed := 0
	for _, log := range read {
		unnamed += log.Unnamed
	}
	deletion := cause.Direct[0].Object.Termination
	switch {
	case unnamed > 0:
		return "It has logged " + phrase.Plural(unnamed, "error") + " since then that may be about any object: " +
			"limbo logs --all-lines shows them."
	case cause.Reason == model.InstanceGroupError:
		return ""
	case cause.Reason == model.AlreadyFailing:
		return "So the cause above is only a guess: the controller has not logged that error since."
	case !isNamed && isUnwatched(cause):
		return "That bears out that it does not watch this namespace."
	case isNamed && guessesAtAReference(cause):
		return "So the cause above is only a guess: the controller may not need that object."
	case isNamed:
		return "If they show no progress and a restart changes nothing, the fault may be in the controller: " +
			"look for this finalizer in its release notes."
	case guessesAtAReference(cause), deletion.StatusIsNewer():
		return ""
	default:
		return "It may just log little. If it has missed the deletion, a restart makes it look again."
	}
}
