package logs

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/symptom"
)

// Quote is what some logs last said of a cleanup.
type Quote struct {
	Text  string
	Time  time.Time
	From  model.LogWant
	About model.Ref
	// Count is how many lines say the same.
	Count int
	// IsError is false of a remark.
	IsError bool
	// Outdated says that the controller has since logged other things about the object, for a while.
	Outdated bool
	// OfController says that it is one of the Troubles, and does not name the object.
	OfController bool
}

// changing matches what differs between two tries that met the same error: request IDs, times and ports.
var changing = regexp.MustCompile(`[0-9a-fA-F-]*\d[0-9a-fA-F-]*`)

// Newest returns the last error about the object since its deletion began. With none, it returns the last remark
// about it or the controller's last crash, whichever is newer, or else its last trouble, if there is one.
func Newest(logs []model.Log) (Quote, bool) {
	troubles := func(log model.Log) []model.LogLine { return log.Troubles }
	failure := func(line model.LogLine) string { return line.Error }
	remark := func(line model.LogLine) string { return line.Remark }
	quote := newest(logs, ownLines, failure)
	if quote.Count > 0 {
		quote = beforeExit(logs, beforeConflict(logs, quote))
		quote.IsError = true
		quote.Outdated = slices.ContainsFunc(logs, func(log model.Log) bool {
			return goesOnAfter(log, quote.Time) || isAcceptedAfter(log, quote.Time)
		})
		return quote, true
	}
	remarked, crashed := newest(logs, ownLines, remark), newest(withOlderCrashes(logs), lastWords, failure)
	if crashed.Count > 0 && !crashed.Time.Before(remarked.Time) {
		crashed.OfController = true
		return crashed, true
	}
	if remarked.Count > 0 {
		return remarked, true
	}
	quote = newest(logs, troubles, failure)
	quote.OfController = true
	return quote, quote.Count > 0
}

// Usual returns the error that was logged again and again before the last one, if that has come only once.
func Usual(logs []model.Log, last Quote) (Quote, bool) {
	const often = 3
	if !last.IsError || last.Count > 1 {
		return Quote{}, false
	}
	usual := newest(logs, ownLines, errorUnless(func(text string) bool { return text == last.Text }))
	return usual, usual.Count >= often && !usual.Time.After(last.Time) && !symptom.IsConflict(usual.Text)
}

// Latest returns the last line of any sort about the object since its deletion began, and counts them all.
func Latest(logs []model.Log) (Quote, bool) {
	quote := newest(logs, ownLines, func(model.LogLine) string { return "a line" })
	return quote, quote.Count > 0
}

// sameTry is how far apart the lines of one try can be.
const sameTry = 2 * time.Second

// beforeConflict returns the error that an update of the status was to record, if the last one is that it lost a race.
// A conflict that does not speak of the status is taken for one if it ends the same try.
func beforeConflict(logs []model.Log, last Quote) Quote {
	if !symptom.IsConflict(last.Text) {
		return last
	}
	earlier := newest(logs, ownLines, errorUnless(symptom.IsConflict))
	isOfStatus := strings.Contains(strings.ToLower(last.Text), "status") || last.Time.Sub(earlier.Time) <= sameTry
	if earlier.Count == 0 || !isOfStatus {
		return last
	}
	return earlier
}

// errorUnless reads a line's error, and leaves out those of one sort.
func errorUnless(isLeftOut func(string) bool) func(model.LogLine) string {
	return func(line model.LogLine) string {
		if isLeftOut(line.Error) {
			return ""
		}
		return line.Error
	}
}

// programFailed matches the errors that say only that a program which a controller ran has failed.
var programFailed = regexp.MustCompile(`exit status \d+(, requeuing)?$|^` + ansibleRunFailed + `$`)

// beforeExit returns what a program that a controller ran has just said, if an error gives only its exit status.
func beforeExit(logs []model.Log, last Quote) Quote {
	onlyExits := func(text string) bool {
		return programFailed.MatchString(text) && symptom.Of(text, "") == model.CleanupFailed
	}
	if !onlyExits(last.Text) {
		return last
	}
	output := newest(logs, ownLines, errorUnless(onlyExits))
	if output.Count == 0 || last.Time.Sub(output.Time).Abs() > sameTry {
		return last
	}
	return output
}

func ownLines(log model.Log) []model.LogLine { return log.Lines }

// lastWords returns the fatal lines of a run that has ended. One that goes on has only relayed them.
func lastWords(log model.Log) []model.LogLine {
	return slices.DeleteFunc(slices.Clone(log.Troubles), func(line model.LogLine) bool {
		return !line.Fatal || !log.Previous
	})
}

// withOlderCrashes lets the end of a run count however long ago it was, if its container has not run since.
func withOlderCrashes(logs []model.Log) []model.Log {
	widened := slices.Clone(logs)
	for i, log := range logs {
		next := model.LogWant{Pod: log.Pod, Container: log.Container}
		if !slices.ContainsFunc(logs, func(other model.Log) bool { return other.LogWant == next }) {
			widened[i].Since = time.Time{}
		}
	}
	return widened
}

// goesOnAfter reports whether a log has a line from well after an error, and so from a try that did not end in it.
// The lines of the newest try are left out, since that may be about to.
func goesOnAfter(log model.Log, failed time.Time) bool {
	const oneTry = time.Minute
	return !failed.IsZero() && slices.ContainsFunc(log.Lines, func(line model.LogLine) bool {
		return line.Time.Sub(failed) > oneTry && log.Lines[len(log.Lines)-1].Time.Sub(line.Time) > oneTry
	})
}

// isAcceptedAfter reports whether a request to delete was first taken after an error. One that was taken before it too
// is part of a loop that fails.
func isAcceptedAfter(log model.Log, failed time.Time) bool {
	first := slices.IndexFunc(log.Lines, func(line model.LogLine) bool { return symptom.SaysAccepted(line.Text) })
	return first >= 0 && !failed.IsZero() && log.Lines[first].Time.Sub(failed) > sameTry
}

func newest(logs []model.Log, linesOf func(model.Log) []model.LogLine, textOf func(model.LogLine) string) Quote {
	var quote Quote
	counts := map[string]int{}
	for _, log := range logs {
		for _, line := range linesOf(log) {
			text := textOf(line)
			if text == "" || !line.Time.IsZero() && line.Time.Before(log.Since) {
				continue
			}
			counts[changing.ReplaceAllString(text, "")]++
			if !line.Time.Before(quote.Time) {
				quote = Quote{Text: text, Time: line.Time, From: log.LogWant, About: log.About}
			}
		}
	}
	quote.Count = counts[changing.ReplaceAllString(quote.Text, "")]
	return quote
}
