package narrate

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/logs"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/symptom"
)

// Logged holds the logs that were read about each of some objects.
type Logged map[model.UID][]model.Log

// ToQuote returns the object about which a controller's log may say more than a cause does, if there is one.
func ToQuote(cause *model.Cause) (model.Ref, bool) {
	telling := []model.Class{
		model.ControllerRunning, model.ControllerError, model.MissingDependency, model.Hook, model.Unexplained,
	}
	unmounts := len(leading[evidence.LeftToUnmount](cause).Drivers) > 0
	mayCrash := cause.Reason == model.NoReadyPod || cause.Reason == model.NodePluginDown
	mayTell := slices.Contains(telling, cause.Class()) || mayCrash || isGuess(cause) || unmounts
	if !mayTell || len(cause.Direct) == 0 {
		return model.Ref{}, false
	}
	return cause.Direct[0].Ref, true
}

// OnTheWay returns the first objects of a chain that limbo only takes to be waiting for the next.
// Their controllers may be failing on them instead.
func OnTheWay(r *model.Report, d *model.Deletion) []model.Ref {
	const few = 2
	var refs []model.Ref
	for _, next := range r.Chain(d) {
		if len(refs) < few && next.IsGuessedToWait() {
			refs = append(refs, next.Ref)
		}
	}
	return refs
}

// onTheWay quotes what has been logged about the objects that OnTheWay returns, and not about some causes too.
func (l Logged) onTheWay(r *model.Report, d *model.Deletion, causes []*model.Cause, now time.Time) []Line {
	quoted := map[string]bool{}
	for _, cause := range causes {
		newest, _ := logs.Newest(l.of(cause))
		quoted[newest.Text] = true
	}
	var lines []Line
	for _, ref := range OnTheWay(r, d) {
		read := slices.DeleteFunc(slices.Clone(l[ref.UID]), func(log model.Log) bool { return log.About.UID != ref.UID })
		if newest, found := logs.Newest(read); found && !newest.OfController && !quoted[newest.Text] {
			quoted[newest.Text] = true
			lines = append(lines, Labelled(Dim.Say("Also"), Plain.Say("what the controller of "+ref.String()+" says of it")))
			lines = append(lines, quote(read, "", now)...)
		}
	}
	return lines
}

// longestQuote bounds an error in runes. Some controllers log a whole response.
const longestQuote = 600

// of returns the logs of the controller that a cause is about.
func (l Logged) of(cause *model.Cause) []model.Log {
	quoted, _ := ToQuote(cause)
	read := slices.DeleteFunc(slices.Clone(l[quoted.UID]), func(log model.Log) bool {
		return cause.Finalizer != "" && !log.Dedicated && !slices.Contains(log.Finalizers, cause.Finalizer)
	})
	if cause.Reason == model.CleanupJobPending {
		return preferJob(read)
	}
	return read
}

// preferJob leaves out a controller that says no more than the Job which it waits for.
func preferJob(read []model.Log) []model.Log {
	ofJob := slices.DeleteFunc(slices.Clone(read), func(log model.Log) bool { return !log.Dedicated })
	byJob, jobSpeaks := logs.Newest(ofJob)
	if byAny, _ := logs.Newest(read); jobSpeaks && (byJob.IsError || !byAny.IsError) {
		return ofJob
	}
	return read
}

// quote gives the newest error in the logs, and what to make of it unless that has been said for some reason.
func quote(read []model.Log, advised model.Reason, now time.Time) []Line {
	newest, found := logs.Newest(read)
	if !found {
		for _, log := range read {
			if log.Err != nil {
				return []Line{Labelled(Dim.Say("Log"), Dim.Say(unreadLog(log)))}
			}
		}
		return nil
	}
	about := phrase.Plural(newest.Count, "time") + " in " + logName(newest.From)
	if !newest.Time.IsZero() {
		about += ", last " + phrase.Age(now, newest.Time) + " ago"
	}
	if newest.Outdated {
		about += "; it has gone on since, with no error"
	}
	if newest.OfController && !symptom.Mentions(newest.Text, newest.About.Name) {
		about += "; it is about the controller, and does not name the object"
	}
	lines := []Line{Labelled(Dim.Say("Log"), Warning.Say(shortened(newest.Text))), Labelled(Span{}, Dim.Say(about))}
	reason := reasonOf(newest)
	isNews := reason != model.CleanupFailed && !saysTheSame(reason, advised)
	// The other kinds of error are about a cleanup, which a line about the whole controller is not.
	applies := !newest.OfController || reason == model.CleanupForbidden || reason == model.KindNotServed
	// A controller that only remarks on something that has gone mostly goes on to the rest.
	isSafe := newest.IsError || reason != model.AlreadyGone
	if isNews && applies && isSafe && !newest.Outdated {
		lines = append(lines, Labelled(Span{}, Plain.Say(advice[reason])))
	}
	if symptom.IsTerminal(newest.Text) && !newest.Outdated {
		lines = append(lines, Labelled(Span{}, Plain.Say(noRetry)))
	}
	if stoppedAtConflict(read, newest, now) {
		lines = append(lines, Labelled(Span{}, Plain.Say(lostRace)))
	}
	if usual, found := logs.Usual(read, newest); found && !newest.Outdated && reason != model.AlreadyGone {
		often := phrase.Plural(usual.Count, "time") + "; unless that has been fixed, the next try will meet it again"
		lines = append(lines,
			Labelled(Dim.Say("Before"), Warning.Say(shortened(usual.Text))), Labelled(Span{}, Dim.Say(often)))
	}
	return lines
}

const (
	noRetry  = "It does not retry a terminal error. After the fix, change the object or restart the controller."
	lostRace = "Its update lost a race, and it has logged nothing about the object since. " +
		"A restart makes it read the object again."
)

// stoppedAtConflict reports whether the last word on an object is a conflict, which is mostly retried at once.
func stoppedAtConflict(read []model.Log, newest logs.Quote, now time.Time) bool {
	if !symptom.IsConflict(newest.Text) || newest.Time.IsZero() || now.Sub(newest.Time) <= time.Minute {
		return false
	}
	latest, _ := logs.Latest(read)
	return latest.Time.Sub(newest.Time) < time.Second
}

// saysTheSame reports whether the advice for a kind of error would repeat that for a cause's reason.
func saysTheSame(logged, advised model.Reason) bool {
	switch logged {
	case advised:
		return true
	case model.ObjectNotFound:
		return advised.Class() == model.MissingDependency
	case model.StillInUse:
		return advised == model.StillReferenced
	default:
		return logged == model.CleanupForbidden && advised == model.RightsMissing
	}
}

func reasonOf(quote logs.Quote) model.Reason {
	if symptom.FailsOnWebhook(quote.Text) {
		return model.WebhookUnreachable
	}
	return symptom.Of(quote.Text, quote.About.Kind)
}

// isTelling reports whether a quote is an error that still stands in the cleanup's way.
func isTelling(quote logs.Quote) bool {
	return quote.IsError && !quote.Outdated && !symptom.IsConflict(quote.Text) && !symptom.SaysUnderWay(quote.Text)
}

// shortened leaves out the middle of a long error, since each caller puts its words before the cause.
func shortened(text string) string {
	runes := []rune(withoutRules(text))
	if len(runes) <= longestQuote {
		return string(runes)
	}
	return string(runes[:longestQuote/2]) + "…" + string(runes[len(runes)-longestQuote/2:])
}

func unreadLog(log model.Log) string {
	if errors.Is(log.Err, model.ErrForbidden) {
		return "not read: you may not get pods/log in " + log.Pod.Namespace
	}
	return "not read: " + log.Err.Error()
}

func logName(want model.LogWant) string {
	name := want.Pod.String() + ", container " + want.Container
	if want.Previous {
		name += ", previous run"
	}
	return name
}

// Logs gives each log under its name.
func Logs(request model.LogRequest, read []model.Log) []Line {
	if len(read) == 0 {
		return []Line{Text(Dim.Say("There is no log to read: limbo finds no Pod of a controller that holds " +
			request.Object.String() + ", or may not list those Pods."))}
	}
	var groups [][]Line
	for _, log := range read {
		heading := Text(Strong.Say(logName(log.LogWant)))
		if !request.AllLines {
			heading.Spans = append(heading.Spans, Dim.Say(", about "+log.About.String()))
		}
		lines := []Line{heading}
		for _, line := range log.Lines {
			role := Plain
			if line.Error != "" {
				role = Warning
			}
			lines = append(lines, Text(role.Say(line.Text)))
		}
		switch {
		case log.Err != nil:
			lines = append(lines, Text(Dim.Say(unreadLog(log))))
		case len(log.Lines) == 0:
			lines = append(lines, Text(Dim.Say(fmt.Sprintf("nothing in its last %d lines", model.LogTailLines))))
			if len(log.Troubles) > 0 {
				newest := log.Troubles[len(log.Troubles)-1]
				lines = append(lines, Text(Dim.Say("about the controller: "), Warning.Say(newest.Text)))
			}
		}
		groups = append(groups, lines)
	}
	return Paragraphs(groups...)
}
