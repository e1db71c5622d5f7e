package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/pairs"
)

// pager shows text to scroll.
type pager struct {
	title  string
	lines  []narrate.Line
	offset int
	// typing is the search while it is being typed.
	typing *field
	// sought is what is searched for, and match the line on which it was last found.
	sought string
	match  int
	// jump says that the match has yet to be scrolled to.
	jump bool
}

// PagerKeys lists what a pane of YAML, a log or events takes, for the manual.
var PagerKeys = pairs.List{
	{Key: "j k g G ↑ ↓ pgup pgdown", Value: "Scroll"},
	{Key: "/", Value: "Search, in any letter case"},
	{Key: "n N", Value: "Go to the next match, or the previous one"},
	{Key: "esc", Value: "Clear the search; else close"},
}

func (p *pager) press(a *App, key tea.KeyMsg) tea.Cmd {
	switch name := key.String(); {
	case p.typing != nil:
		p.typeSearch(key)
	case name == "/":
		p.typing = new(newField(""))
	case name == "n":
		p.seek(p.match+1, 1)
	case name == "N":
		p.seek(p.match-1, -1)
	case name == "esc" && p.sought != "":
		p.sought = ""
	case slices.Contains([]string{"esc", "q", "?", "enter"}, name):
		a.overlay = nil
	default:
		p.offset += distance(name, a.height-8)
	}
	return nil
}

func (p *pager) typeSearch(key tea.KeyMsg) {
	switch key.Type {
	case tea.KeyEsc:
		p.typing, p.sought = nil, ""
	case tea.KeyEnter:
		p.typing = nil
	default:
		p.typing.press(key)
		p.sought = p.typing.Value()
		p.seek(0, 1)
	}
}

func (p *pager) matches(line narrate.Line) bool {
	return p.sought != "" && strings.Contains(strings.ToLower(line.String()), strings.ToLower(p.sought))
}

// seek goes round the text in one direction until a line matches.
func (p *pager) seek(from, direction int) {
	for i := range p.lines {
		if at := (from + i*direction + 2*len(p.lines)) % len(p.lines); p.matches(p.lines[at]) {
			p.match, p.jump = at, true
			return
		}
	}
}

// marked returns the lines with the matches picked out, and a note that counts those.
func (p *pager) marked() (lines []narrate.Line, note string) {
	lines = slices.Clone(p.lines)
	total, current := 0, 0
	for i, line := range lines {
		if !p.matches(line) {
			continue
		}
		total++
		if i == p.match {
			current = total
		}
		lines[i].Spans = highlight(narrate.Plain.Say(narrate.Text(line.Spans...).String()), p.sought)
	}
	if total == 0 {
		return lines, "no match"
	}
	return lines, fmt.Sprintf("match %d of %d", current, total)
}

func (p *pager) draw(painter Painter, width, height int) []string {
	if p.jump {
		const above = 2
		p.offset, p.jump = len(painter.Wrap(p.lines[:min(p.match, len(p.lines))], width-4))-above, false
	}
	if p.typing == nil && p.sought == "" {
		rows, note := window(painter, p.lines, &p.offset, width-4, height-2)
		return painter.box(narrate.Strong.Say(p.title), note, inset(rows), width, height)
	}
	lines, note := p.marked()
	rows, _ := window(painter, lines, &p.offset, width-4, height-3)
	search := []narrate.Span{narrate.Strong.Say(p.sought)}
	if p.typing != nil {
		search = p.typing.spans(width - 6)
	}
	rows = append(rows, make([]string, height-3-len(rows))...)
	rows = append(rows, painter.paint(narrate.Accent.Say("/"))+painter.paint(search...))
	return painter.box(narrate.Strong.Say(p.title), note, inset(rows), width, height)
}

func (p *pager) hints() []hint {
	switch {
	case p.typing != nil:
		return []hint{{"enter", "accept"}, {"esc", "cancel"}}
	case p.sought != "":
		return []hint{{"j k", "scroll"}, {"n N", "next, previous"}, {"esc", "clear"}}
	}
	return []hint{{"j k", "scroll"}, {"/", "search"}, {"esc", "close"}}
}

// load opens a pager at once, and fills it when its text has come.
func load(a *App, title string, read func(context.Context) ([]narrate.Line, error)) tea.Cmd {
	p := &pager{title: title, lines: []narrate.Line{narrate.Text(narrate.Dim.Say("Loading…"))}}
	a.overlay = p
	return a.ask(func(ctx context.Context) func(*App) tea.Cmd {
		lines, err := read(ctx)
		if err != nil {
			lines = []narrate.Line{narrate.Text(narrate.Danger.Say("It could not be read: " + err.Error()))}
		}
		return func(*App) tea.Cmd { p.lines = lines; return nil }
	})
}
