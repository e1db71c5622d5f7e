package tui

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/pairs"
)

// fixMenu lists the fixes of a row's causes, least harmful first and force last.
type fixMenu struct {
	report *model.Report
	items  []fixItem
	cursor int
	offset int
}

type fixItem struct {
	narrate.Remedy
	cause *model.Cause
}

func openFixes(a *App) {
	r := a.page().selected()
	menu := &fixMenu{report: r.report}
	const mostCauses = 50
	causes := r.causes()
	for _, cause := range causes[:min(len(causes), mostCauses)] {
		for i, remedy := range narrate.Remedies(r.report, cause) {
			remedy.Command = narrate.ShortCommand(r.report, cause, cause.Fixes[i])
			menu.items = append(menu.items, fixItem{remedy, cause})
		}
	}
	// One cause's last resort must not come before another's proper fix.
	slices.SortStableFunc(menu.items, func(x, y fixItem) int { return x.rank() - y.rank() })
	a.overlay = menu
}

func (item fixItem) rank() int {
	if item.ID == model.FixForce {
		return int(model.Harmful) + 1
	}
	return int(item.level())
}

func (item fixItem) level() model.Level {
	fix, _ := item.cause.Fix(item.ID)
	return fix.Level()
}

// FixKeys lists what the list of fixes takes, for the manual.
var FixKeys = pairs.List{
	{Key: "j k ↑ ↓", Value: "Move"},
	{Key: "enter", Value: "Preview the fix; for advice, show what it says to look at, or else copy its command"},
	{Key: "c", Value: "Copy the fix's command"},
	{Key: "esc", Value: "Close"},
}

func (m *fixMenu) press(a *App, key tea.KeyMsg) tea.Cmd {
	switch name, item := key.String(), m.items[m.cursor]; name {
	case "esc", "q":
		a.overlay = nil
	case "c":
		a.copy(item.Command)
	case "enter":
		return item.take(a)
	default:
		m.cursor = min(max(m.cursor+distance(name, len(m.items)), 0), len(m.items)-1)
	}
	return nil
}

func (item fixItem) take(a *App) tea.Cmd {
	fix, _ := item.cause.Fix(item.ID)
	switch look := fix.Look; {
	case fix.Runnable() && a.origin.ReadOnly:
		a.refuse("enter: " + model.ErrReadOnly.Error())
	case fix.Runnable():
		return openDialog(a, item.cause.Intent(item.ID), selection{})
	case look.Verb == model.Describe && look.Object.UID != "":
		return showStatus(a, look.Object)
	case look.Verb == model.LookAtLog && !a.origin.Offline:
		return showLogAbout(a, look.Object)
	case look.Verb == model.LookAtManifest:
		return showManifest(a, look.Object)
	default:
		a.copy(item.Command)
	}
	return nil
}

func (m *fixMenu) draw(p Painter, width, height int) []string {
	var rows []string
	var top, bottom int
	for i, item := range m.items {
		lines := item.lines(i == m.cursor, width)
		if i == 0 || item.cause != m.items[i-1].cause {
			lines = slices.Insert(lines, 0, narrate.Heading(m.report, item.cause))
		}
		if i == m.cursor {
			top = len(rows)
		}
		rows = append(rows, p.Wrap(lines, width-4)...)
		if i == m.cursor {
			bottom = len(rows)
		}
		rows = append(rows, "")
	}
	room := height - 2
	m.offset = min(max(m.offset, bottom-room), top)
	note := fmt.Sprintf("%d of %d", m.cursor+1, len(m.items))
	return p.box(narrate.Strong.Say("Fixes, least harmful first"), note, inset(rows[m.offset:]), width, height)
}

func (item fixItem) lines(chosen bool, width int) []narrate.Line {
	pointer, name := narrate.Plain.Say("  "), narrate.Strong.Say(string(item.ID))
	if chosen {
		pointer, name.Role = narrate.Accent.Say("▸ "), narrate.Accent
	}
	kind := narrate.Span{}
	switch level := item.level(); {
	case !item.Runnable:
		kind = narrate.Dim.Say("  advice")
	case item.ID == model.FixForce:
		kind = narrate.Danger.Say("  last resort")
	case level > model.Ordinary:
		kind = narrate.LevelRole(level).Say("  " + level.String())
	}
	indent := narrate.Plain.Say("    ")
	lines := []narrate.Line{
		{Lead: pointer, Spans: []narrate.Span{name, kind}},
		{Lead: indent, Spans: []narrate.Span{narrate.Plain.Say(item.Text)}},
	}
	if chosen {
		lines = append(lines, narrate.Line{Lead: indent, Spans: []narrate.Span{narrate.Code.Say(item.Command)}})
	}
	return briefCommand(lines, item.Command, "c", width)
}

func (m *fixMenu) hints() []hint {
	enter := hint{"enter", "look"}
	if m.items[m.cursor].Runnable {
		enter.name = "preview"
	}
	return []hint{{"↑↓", "move"}, enter, {"c", "copy command"}, {"esc", "close"}}
}

func undo(a *App, _ string) tea.Cmd {
	r := a.page().selected()
	return openDialog(a, model.Intent{Action: model.ActionUndo, Undo: r.entry, Context: r.context}, selection{})
}
