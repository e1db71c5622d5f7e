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
	// From sideBySide columns on, there is room for the detail pane beside the list without cutting its columns.
	sideBySide, detailWidth = 280, 100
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

func (a *App) body(height int) []string {
	p := a.page()
	if p.selected() == nil {
		return p.draw(a.painter, a.now(), a.emptiness(), a.width, height)
	}
	if a.width >= sideBySide {
		listWidth := a.width - detailWidth
		lines := p.draw(a.painter, a.now(), a.emptiness(), listWidth, height)
		for i, line := range a.detailPane(a.width-listWidth, height) {
			lines[i] += line
		}
		return lines
	}
	listHeight := min(p.wantedHeight(), height-height/2)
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
	case p.needs != feedJournal && len(a.scene.report.Gone) > 0:
		return "Namespace " + a.namespace + " " + narrate.Absence(a.origin) + ". Type :ns to pick another."
	case p.needs == feedReport && len(a.scene.report.Gaps) > 0:
		return p.empty(a.scene) + " That is only as far as limbo can see: some types could not be read."
	default:
		return p.empty(a.scene)
	}
}
