package tui

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/read"
)

// detailContext is what a detail pane knows beyond its row's scene.
type detailContext struct {
	now     time.Time
	journal []model.JournalEntry
	extras
}

// extras are read only for the row under the cursor.
type extras struct {
	// facts are those of a live object. A deletion's are in the Report.
	facts     []model.Fact
	described narrate.Described
	logged    narrate.Logged
}

func (c detailContext) why(r *model.Report) narrate.Why {
	return narrate.Why{
		Report: r, Now: c.now, Width: causesShown, Described: c.described, Logged: c.logged, Journal: c.journal,
	}
}

const (
	causesShown = 3
	// rereadAfter is how long the conditions, events and log in the detail pane stand.
	rereadAfter = 5 * time.Second
)

// extrasCache holds the extras of one row.
type extrasCache struct {
	extras
	row     string
	asked   time.Time
	reading bool
}

// supplyExtras reads what the detail pane needs for a row, one request at a time.
func (s *session) supplyExtras(r *row, withLogs bool) tea.Cmd {
	cache := &s.extras
	if r == nil || r.finished || cache.reading || cache.row == r.id && time.Since(cache.asked) < rereadAfter {
		return nil
	}
	var describe, quote []model.Ref
	causes := r.fixable()
	for _, cause := range causes[:min(len(causes), causesShown)] {
		if ref, describes := narrate.ToDescribe(cause); describes {
			describe = append(describe, ref)
		}
		if ref, quotes := narrate.ToQuote(cause); quotes && withLogs && !s.origin.Offline {
			quote = append(quote, ref)
		}
	}
	isLive := r.id == idOf(r.subject) && s.scene.report.ByHandle[r.subject.Handle()] == nil
	if !isLive && len(describe)+len(quote) == 0 {
		return nil
	}

	cache.reading = true
	id, subject, systems := r.id, r.subject, s.scene.systems
	return s.ask(func(ctx context.Context) func(*App) tea.Cmd {
		found := extras{described: narrate.Described{}, logged: narrate.Logged{}}
		// What cannot be read is left out, and shows among the gaps.
		for _, ref := range describe {
			if detail, err := s.monitor.Inspect(ctx, ref); err == nil {
				found.described[ref.UID] = detail
			}
		}
		for _, ref := range quote {
			found.logged[ref.UID], _ = s.monitor.Logs(ctx, model.LogRequest{Object: ref})
		}
		_ = s.monitor.In(subject.Context).Read(ctx, func(v model.View) {
			if o, _ := read.Find(v, subject); o != nil && isLive {
				found.facts = systems.Facts(v.At(subject.Context), o)
			}
		})
		return func(*App) tea.Cmd {
			*cache = extrasCache{extras: found, row: id, asked: time.Now()}
			return nil
		}
	})
}

func (a *App) detailPane(width, height int) []string {
	r := a.page().selected()
	lines := []narrate.Line{narrate.Text(narrate.Good.Say("✓ Finished: "), narrate.Plain.Say(r.terms[0]))}
	if !r.finished {
		c := detailContext{now: a.now(), journal: a.scene.journal}
		if a.extras.row == r.id {
			c.extras = a.extras.extras
		}
		lines = briefCommand(r.detail(c), r.command(), "c", width)
	}
	title := r.terms[0]
	lines = keepFixInSight(lines, width-4, height-2)
	rows, note := window(a.painter, lines, &a.detailScroll, width-4, height-2)
	if note != "" {
		note = "J K " + note
	}
	return a.painter.box(narrate.Strong.Say(title), note, inset(rows), width, height)
}

// keepFixInSight cuts a cause that is so long that it would fill a small pane. The evidence has its words in full.
func keepFixInSight(lines []narrate.Line, width, height int) []narrate.Line {
	if len(lines) < 2 || strings.TrimSpace(lines[1].Lead.Text) != "Fix" {
		return lines
	}
	cause := lines[0]
	// A wrapped row is seldom full.
	room := (width - len(cause.Lead.Text)) * (height / 2) * 9 / 10
	cause.Spans = slices.Clone(cause.Spans)
	for i, span := range cause.Spans {
		if ansi.StringWidth(span.Text) > room {
			cause.Spans[i].Text = ansi.Truncate(span.Text, room, "…")
			return append([]narrate.Line{{Lead: cause.Lead, Spans: cause.Spans[:i+1]}}, lines[1:]...)
		}
		room -= ansi.StringWidth(span.Text)
	}
	return lines
}
