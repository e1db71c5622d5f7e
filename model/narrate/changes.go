package narrate

import (
	"fmt"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/changes"
	"github.com/limbo/limbo/model/phrase"
)

var eventRoles = map[changes.Event]Role{
	changes.Started:      Plain,
	changes.Stuck:        Danger,
	changes.Unstuck:      Good,
	changes.CauseChanged: Warning,
	changes.Gone:         Good,
}

// Change puts one on a line, with the causes that are worth telling of.
func Change(r *model.Report, change changes.Change) Line {
	line := Line{
		Lead:  Dim.Say(change.Time.UTC().Format(time.RFC3339) + "  "),
		Spans: []Span{eventRoles[change.Event].Say(fmt.Sprintf("%-15s", change.Event))},
	}
	if context := change.Object.Context; context != "" {
		line.Spans = append(line.Spans, Accent.Say(context+"  "))
	}
	line.Spans = append(line.Spans, Strong.Say(change.Object.String()))
	switch change.Event {
	case changes.Gone:
		line.Spans = append(line.Spans, Dim.Say("  after "+phrase.Age(change.Time, change.Since)))
	case changes.Started:
		line.Spans = append(line.Spans, Dim.Say("  "+phrase.Age(change.Time, change.Since)+" ago"))
	default:
		if len(change.Causes) > 0 {
			line.Spans = append(line.Spans, Plain.Say("  "))
			line.Spans = append(line.Spans, Heading(r, r.Cause(change.Causes[0])).Spans...)
		}
		if more := len(change.Causes) - 1; more > 0 {
			line.Spans = append(line.Spans, Dim.Say(fmt.Sprintf(", and %d more", more)))
		}
	}
	return line
}

// Progress says when a deletion began, when it last moved, and which write was last sent for it.
func Progress(r *model.Report, now time.Time, d *model.Deletion, journal []model.JournalEntry) []Line {
	if d.State == model.Queued {
		return nil
	}
	text := "Began " + phrase.Age(now, d.Since) + " ago, and has not moved since."
	if d.Moved.Sub(d.Since) > time.Second && phrase.Age(now, d.Moved) != phrase.Age(now, d.Since) {
		text = "Began " + phrase.Age(now, d.Since) + " ago, and last moved " + phrase.Age(now, d.Moved) + " ago."
	}
	lines := []Line{Labelled(Dim.Say("Progress"), Plain.Say(text))}
	for _, entry := range journal {
		if entry.Time.Before(d.Since) || !entry.WasFor(d, r.OriginOf(d.Ref.Context)) {
			continue
		}
		what := "Written"
		if len(entry.Intent.Fixes) > 0 {
			what = "Fix " + string(entry.Intent.Fixes[0].Fix) + " ran"
		}
		ran := fmt.Sprintf("%s %s ago: %s", what, phrase.Age(now, entry.Time), entry.Title)
		return append(lines, Labelled(Span{}, Plain.Say(ran), Dim.Say(" ("+EntryResult(entry)+")")))
	}
	return lines
}
