package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

const (
	minWidth, minHeight = 80, 24
	// From sideBySide columns on, the detail pane is beside the list and not below it.
	sideBySide = 190
)

func (a *App) tooSmall() bool { return a.width < minWidth || a.height < minHeight }

// View implements tea.Model.
func (a *App) View() string {
	switch {
	case a.width == 0:
		return ""
	case a.tooSmall():
		return fit(fmt.Sprintf("limbo needs %d×%d; this is %d×%d", minWidth, minHeight, a.width, a.height), a.width)
	}
	top, bottom := []string{a.header(), a.tabBar()}, append(a.statusLines(), a.footer())
	if banner := a.banner(); banner.Text != "" {
		top = append(top, fit(" "+a.painter.paint(banner), a.width))
	}
	height := a.height - len(top) - len(bottom)
	if a.overlay != nil {
		return strings.Join(slices.Concat(top, a.overlay.draw(a.painter, a.width, height), bottom), "\n")
	}
	return strings.Join(slices.Concat(top, a.body(height), bottom), "\n")
}

func (a *App) header() string {
	report, dot := a.scene.report, narrate.Dim.Say(" · ")
	scope := "all namespaces"
	if namespace := cmp.Or(a.namespace, report.Status.Confined); namespace != "" {
		scope = "namespace " + namespace
	}
	deleting, stuck := report.Count()
	right := []narrate.Span{
		narrate.Plain.Say(fmt.Sprint(deleting, " deleting")),
		dot,
		narrate.Plain.Say("0 stuck"),
		dot,
	}
	if contexts := report.Status.Contexts; len(contexts) > 0 {
		right = append(right, contextCounts(contexts)...)
	} else {
		right = append(right, a.liveness())
	}
	if stuck > 0 {
		right[2] = narrate.Danger.Say(fmt.Sprint(stuck, " stuck"))
	}
	if report.Version == 0 {
		right = right[4:]
	}
	if loosened := len(report.Loosened); loosened > 0 {
		right = slices.Insert(right, 0, narrate.Warning.Say(fmt.Sprint(loosened, " loosened")), dot)
	}
	if len(a.scene.teardowns) > 0 {
		right = slices.Insert(right, 0, narrate.Accent.Say("tearing down"), dot)
	}
	if a.origin.ReadOnly {
		right = append(right, dot, narrate.Accent.Say("read-only"))
	}
	summary := a.painter.paint(right...) + " "
	// Which cluster this is matters more than which namespace.
	name := shorten(phrase.Clean(a.origin.Context), max(a.width-ansi.StringWidth(summary)-10, 12))
	return ends(a.painter.paint(roleBadge.Say(" limbo "), narrate.Strong.Say(" "+name), narrate.Dim.Say("  "+scope)),
		summary, a.width)
}

func (a *App) liveness() narrate.Span {
	switch status := a.scene.report.Status; {
	case status.Err != nil:
		return narrate.Danger.Say("not connected")
	case a.origin.Offline && !a.wasSettled:
		return narrate.Warning.Say("loading…")
	case a.origin.Offline:
		return narrate.Accent.Say("rehearsal: no cluster is touched")
	case a.scene.report.Version == 0:
		return narrate.Warning.Say("connecting…")
	case !status.StaleSince.IsZero():
		return narrate.Danger.Say("stale since " + status.StaleSince.Local().Format(time.TimeOnly))
	case status.Loaded < status.Total:
		return narrate.Warning.Say(fmt.Sprintf("loading %d/%d", status.Loaded, status.Total))
	case !status.Settled:
		return narrate.Warning.Say("loading…")
	}
	return narrate.Good.Say("live")
}

// banner says what the screen may be missing.
func (a *App) banner() narrate.Span {
	report := a.scene.report
	if !report.Status.StaleSince.IsZero() {
		return narrate.Danger.Say("! Changes are being missed; limbo keeps retrying: " + report.Status.StaleReason)
	}
	if gaps := narrate.Gaps(report); gaps != "" {
		return narrate.Warning.Say("! Incomplete (? lists why): " + gaps)
	}
	return narrate.Span{}
}

func (a *App) tabBar() string {
	var spans []narrate.Span
	for i, tab := range tabs {
		if i == a.tab {
			spans = append(spans, narrate.Accent.Say(fmt.Sprintf("[%d %s]", i+1, tab.name)))
		} else {
			spans = append(spans, narrate.Dim.Say(fmt.Sprintf(" %d %s ", i+1, tab.name)))
		}
	}
	return fit(a.painter.paint(spans...), a.width)
}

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
		lines := a.painter.wrap([]narrate.Line{line}, a.width)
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
		for _, act := range actions() {
			if act.footer != "" && act.reason(a) == "" {
				hints = append(hints, hint{act.label(), act.footer})
			}
		}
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

func (a *App) body(height int) []string {
	p := a.page()
	if p.selected() == nil {
		return p.draw(a.painter, a.now(), a.emptiness(), a.width, height)
	}
	if a.width >= sideBySide {
		listWidth := a.width * 11 / 20
		lines := p.draw(a.painter, a.now(), a.emptiness(), listWidth, height)
		for i, line := range a.detailPane(a.width-listWidth, height) {
			lines[i] += line
		}
		return lines
	}
	listHeight := min(p.wantedHeight(), height-height*2/5)
	return append(
		p.draw(a.painter, a.now(), a.emptiness(), a.width, listHeight),
		a.detailPane(a.width, height-listHeight)...)
}

// emptiness says why a table has no rows, and what to do about it.
func (a *App) emptiness() string {
	switch p, status := a.page(), a.scene.report.Status; {
	case p.needs != feedJournal && status.Err != nil:
		return "This cluster could not be reached. limbo keeps trying. Type :ctx to pick another."
	case p.needs != feedJournal && a.scene.report.Version == 0:
		return "Connecting to " + cmp.Or(a.origin.Server, a.origin.Context) + "…"
	case p.needs != feedJournal && !a.wasSettled || p.busy && len(p.listing.all) == 0:
		return fmt.Sprintf("Reading the cluster: %d of %d lists are in. Rows appear as they are found.", status.Loaded,
			status.Total)
	case len(p.listing.all) > len(p.listing.shown) && p.criteria.filter != "":
		return "Nothing matches /" + p.criteria.filter + ". Press esc to clear the filter."
	case len(p.listing.all) > len(p.listing.shown):
		return "Nothing here is stuck. Press s to see the rest."
	case p.needs == feedReport && len(a.scene.report.Gaps) > 0:
		return p.empty(a.scene) + " That is only as far as limbo can see: some types could not be read."
	default:
		return p.empty(a.scene)
	}
}
