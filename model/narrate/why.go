package narrate

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
)

// Described holds the conditions and events of the objects that advice says to describe.
type Described map[model.UID]model.Detail

// ToDescribe returns the object that a cause's first fix says to describe, if there is one.
func ToDescribe(cause *model.Cause) (model.Ref, bool) {
	look := cause.Fixes[0].Look
	return look.Object, look.Verb == model.Describe && look.Object.UID != ""
}

// Why tells all that is known of one deletion.
type Why struct {
	Report *model.Report
	Now    time.Time
	// Width is how much of each list is shown.
	Width     int
	Described Described
	Logged    Logged
	// Journal is newest first.
	Journal []model.JournalEntry
}

// Lines tells of a deletion, with the causes that are given.
func (w Why) Lines(d *model.Deletion, causes []*model.Cause) []Line {
	r := w.Report
	groups := [][]Line{Chain{Report: r, Now: w.Now, Width: w.Width}.Lines(d)}
	for _, cluster := range r.Clusters {
		if c := cluster.Condition; cluster.Ref == d.Ref && c.Status != "" {
			groups = append(groups, []Line{Labelled(Dim.Say("Deleting"), Plain.Say(c.Reason), Dim.Say("  "+c.Message))})
		}
	}
	groups = append(groups, Progress(r, w.Now, d, w.Journal), Facts(r.FactsOf(d.Ref)), Queue(r, r.Queue(d.Ref)))
	for _, cause := range causes[:min(len(causes), w.Width)] {
		var heading []Line
		if len(causes) > 1 {
			heading = append(heading, Labelled(Dim.Say("Cause"), Strong.Say(Title(cause))))
		}
		groups = append(groups, slices.Concat(heading, w.Cause(cause)))
	}
	switch {
	case len(causes) > w.Width:
		groups = append(groups, []Line{Text(Dim.Say(fmt.Sprintf("It has %d more causes.", len(causes)-w.Width)))})
	case len(causes) > 0 || d.Loading:
	case d.State == model.Queued:
		groups = append(groups, turn(r, d))
	default:
		groups = append(groups, []Line{Text(Dim.Say("It is moving: nothing is known to hold it up."))})
	}
	return Paragraphs(groups...)
}

// Cause gives the error in its controller's log, a cause's fixes, its evidence, and what kubectl describe would add.
func (w Why) Cause(cause *model.Cause) []Line {
	quoted, _ := ToQuote(cause)
	lines := slices.Concat(quote(w.Logged[quoted.UID], cause, w.Now), Fixes(w.Report, cause), Evidence(w.Report, cause))
	if ref, describes := ToDescribe(cause); describes {
		if detail, read := w.Described[ref.UID]; read {
			lines = append(lines, w.status(ref, detail)...)
		}
	}
	return lines
}

func (w Why) status(ref model.Ref, detail model.Detail) []Line {
	const newest = 5
	var items []string
	for _, condition := range detail.Conditions {
		items = append(items, condition.String())
	}
	for _, event := range NewestFirst(detail.Events)[:min(len(detail.Events), newest)] {
		items = append(items, fmt.Sprintf("%s ago: %s", phrase.Age(w.Now, event.Last), EventText(event)))
	}
	heading := "conditions and events of " + ref.String()
	if detail.EventsErr != nil {
		items = append(items, "its events could not be read: "+detail.EventsErr.Error())
	} else if len(items) == 0 {
		heading = ref.String() + " has no conditions and no events"
	}
	return append([]Line{Labelled(Dim.Say("Status"), Dim.Say(heading))}, list(Span{}, Plain, items)...)
}

// NewestFirst returns events in the order in which they are shown.
func NewestFirst(events []model.Notice) []model.Notice {
	return slices.SortedStableFunc(slices.Values(events), func(a, b model.Notice) int { return b.Last.Compare(a.Last) })
}

// EventText gives an event, and says so if it is a warning.
func EventText(event model.Notice) string {
	if event.Warning {
		return "Warning " + event.String()
	}
	return event.String()
}

// Fixes gives a cause's first fix in full, and names the others.
func Fixes(r *model.Report, cause *model.Cause) []Line {
	first := FirstRemedy(r, cause)
	lines := textWithCommand(Good.Say("Fix"), first.Text, first.Command)
	var others []string
	for _, fix := range cause.Fixes[1:] {
		others = append(others, string(fix.ID))
	}
	if len(others) > 0 {
		lines = append(lines, Labelled(Dim.Say("Or"), Dim.Say(strings.Join(others, ", ")+" (limbo fix, or the key x)")))
	}
	return lines
}

// Choices lists all of a cause's fixes, each with the command that runs it.
func Choices(r *model.Report, cause *model.Cause) []Line {
	lines := []Line{Heading(r, cause)}
	for _, remedy := range Remedies(r, cause) {
		command := remedy.Command
		if remedy.Runnable {
			command = FixCommand(r, cause, remedy.ID)
		}
		lines = append(lines,
			Line{Lead: Plain.Say("  "), Spans: []Span{Good.Say(string(remedy.ID) + ": "), Plain.Say(remedy.Text)}},
			Line{Lead: Plain.Say("    "), Spans: []Span{Code.Say(command)}},
		)
	}
	return lines
}

// Heading says on one line what a cause is.
func Heading(r *model.Report, cause *model.Cause) Line {
	line := Text(Strong.Say(Title(cause)+": "), Warning.Say(Summary(r, cause)), Dim.Say("  "+Judgement(cause)))
	if cause.Context != "" {
		line.Spans = append(line.Spans, Accent.Say("  in "+Place(r, cause.Context)))
	}
	return line
}

func textWithCommand(label Span, text, command string) []Line {
	lines := []Line{Labelled(label, Plain.Say(text))}
	if command != "" {
		lines = append(lines, Labelled(Span{}, Code.Say(command)))
	}
	return lines
}
