package narrate

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/incident"
	"github.com/limbo/limbo/model/shell"
)

// Recorded words a cause for the journal.
func Recorded(r *model.Report, cause *model.Cause) model.RecordedCause {
	return model.RecordedCause{
		ID:         cause.ID,
		Class:      cause.Class(),
		Reason:     cause.Reason,
		Summary:    Title(cause) + ": " + Summary(r, cause),
		Confidence: cause.Confidence,
	}
}

// EntryResult sums up how a write went.
func EntryResult(entry model.JournalEntry) string {
	return cmp.Or(entry.Damage, Results(entry.Outcomes), "no result")
}

// Aftermath counts an entry's objects by what has become of them.
func Aftermath(entry incident.Entry) string {
	state := func(o incident.Object) string { return string(o.State) }
	counted := func(n int, state string) string { return fmt.Sprint(n, " ", state) }
	return strings.Join(count(entry.Objects, state, counted), ", ")
}

var loosenedWords = map[model.FixID]string{
	model.FixFailOpen:          "fails open",
	model.FixOutOfService:      "is tainted out-of-service",
	model.FixDisableConversion: "has its conversion switched off",
	model.FixDeleteWebhook:     "is deleted",
}

func guardState(guard incident.Guard) string {
	if guard.Checked {
		return loosenedWords[guard.Fix]
	}
	return loosenedWords[guard.Fix] + ", as far as the journal knows"
}

// StillLoosened lists the guards that some entries have left loosened, each with the command that puts it back.
func StillLoosened(entries []incident.Entry) []Line {
	var lines []Line
	for _, entry := range entries {
		for _, guard := range entry.Loosened {
			lines = append(lines,
				textWithCommand(Warning.Say("Loosened"), guard.Ref.String()+" "+guardState(guard)+".", undoCommand(entry))...)
		}
	}
	return lines
}

func undoCommand(entry incident.Entry) string {
	if entry.Context == entry.Server || entry.Member != nil && entry.Member.Way == model.WayProxy {
		return shell.Quote("limbo", "undo", entry.ID)
	}
	return shell.Quote("limbo", "undo", entry.ID, "--context="+entry.Context)
}

func causeJudgement(cause model.RecordedCause) string {
	return fmt.Sprintf("(%s, %s)", cause.Class, cause.Confidence)
}

// Entry tells of one past write.
func Entry(entry incident.Entry) []Line {
	lines := []Line{
		Text(Strong.Say(entry.Title)),
		Labelled(Dim.Say("When"), Plain.Say(entry.Time.UTC().Format(time.RFC3339)), Dim.Say("  ID "+entry.ID)),
		Labelled(Dim.Say("Context"), Plain.Say(entry.Context), Dim.Say("  "+entry.Server)),
	}
	lines = append(lines, memberLine(entry.Member)...)
	lines = append(lines, list(Dim.Say("User"), Plain, []string{entry.User})...)
	for _, cause := range entry.Causes {
		lines = append(lines, Labelled(Dim.Say("Cause"), Plain.Say(cause.Summary), Dim.Say(" "+causeJudgement(cause))))
	}
	lines = append(lines, list(Danger.Say("Damaged"), Plain, []string{entry.Damage})...)

	written := writtenTo(entry)
	var results []Line
	for _, object := range entry.Objects {
		var told []Line
		switch {
		case object.Outcome.Result != "":
			told = Outcome(object.Outcome)
		case written[object.Ref]:
			told = []Line{{Lead: Warning.Say("? "), Spans: []Span{Plain.Say(object.Ref.String() + ": " + noResult)}}}
		default:
			told = []Line{{Lead: Dim.Say("· "), Spans: []Span{Plain.Say(object.Ref.String() + ": " + notWritten)}}}
		}
		if object.State != incident.Unchecked && object.Outcome.Result != model.ResultGone {
			told[0].Spans = append(told[0].Spans, Dim.Say("; now "+string(object.State)))
		}
		results = append(results, told...)
	}
	return Paragraphs(lines, steps(entry.Tasks), results, StillLoosened([]incident.Entry{entry}))
}

const (
	noResult   = "no result was recorded"
	notWritten = "not written to"
)

func writtenTo(entry incident.Entry) map[model.Ref]bool {
	written := map[model.Ref]bool{}
	for _, task := range entry.Tasks {
		written[task.Ref] = true
	}
	return written
}
