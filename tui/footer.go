package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/limbo/limbo/model/narrate"
)

// criteriaState says what the table is leaving out, and what is marked.
func (a *App) criteriaState() string {
	p := a.page()
	var parts []string
	if p.criteria.filter != "" {
		parts = append(parts, "/"+p.criteria.filter)
	}
	if p.criteria.stuckOnly {
		parts = append(parts, "stuck only")
	}
	if p.criteria.order != natural {
		parts = append(parts, p.criteria.order.String())
	}
	if len(p.marks) > 0 {
		parts = append(parts, fmt.Sprint(len(p.marks), " marked"))
	}
	return strings.Join(parts, " · ")
}

func (a *App) statusLines() []string {
	const mostLines = 3
	switch {
	case a.prompt != nil && a.page().listing.criteria != a.page().criteria:
		return []string{
			ends(" "+a.prompt.draw(a.painter, a.width-14), a.painter.paint(narrate.Dim.Say("filtering… ")), a.width),
		}
	case a.prompt != nil:
		return []string{fit(" "+a.prompt.draw(a.painter, a.width-2), a.width)}
	case a.failure != "":
		line := narrate.Line{Lead: narrate.Danger.Say(" Error (esc) "), Spans: []narrate.Span{narrate.Plain.Say(a.failure)}}
		lines := a.painter.Wrap([]narrate.Line{line}, a.width)
		for i, line := range lines {
			lines[i] = fit(line, a.width)
		}
		return lines[:min(len(lines), mostLines)]
	case a.overlay != nil:
		return []string{fit(" "+a.painter.Line(a.status), a.width)}
	}
	return []string{
		ends(" "+a.painter.Line(a.status), a.painter.paint(narrate.Accent.Say(shorten(a.criteriaState(), a.width/2)))+" ",
			a.width),
	}
}

// hint is a key with its name, in the footer.
type hint struct{ key, name string }

func (a *App) footer() string {
	var hints []hint
	switch {
	case a.overlay != nil:
		hints = a.overlay.hints()
	case a.prompt != nil:
		hints = []hint{{"enter", "accept"}, {"esc", "cancel"}}
	default:
		hints = a.workingKeys()
	}
	for {
		var spans []narrate.Span
		for _, h := range hints {
			spans = append(spans, narrate.Accent.Say(" "+h.key), narrate.Dim.Say(" "+h.name+"  "))
		}
		// The last hint is the way out, or the way to the others.
		if line := a.painter.paint(spans...); ansi.StringWidth(line) <= a.width+2 || len(hints) < 2 {
			return fit(ansi.Truncate(line, a.width, ""), a.width)
		}
		hints = slices.Delete(hints, len(hints)-2, len(hints)-1)
	}
}

// footerOrder has the keys that few rows have early, since a narrow footer drops the late ones.
var footerOrder = strings.Fields("enter x u r f ctrl-d / p T l y d s c ?")

func (a *App) workingKeys() []hint {
	var hints []hint
	for _, act := range actions() {
		if act.footer != "" && act.reason(a) == "" {
			hints = append(hints, hint{act.label(), act.footer})
		}
	}
	slices.SortFunc(hints, func(x, y hint) int {
		return slices.Index(footerOrder, x.key) - slices.Index(footerOrder, y.key)
	})
	return hints
}
