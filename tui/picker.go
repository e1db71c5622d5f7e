package tui

import (
	"context"
	"maps"
	"slices"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/sahilm/fuzzy"

	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

// picker is a fuzzy list of names.
type picker struct {
	title string
	field
	names  []string
	cursor int
	// anyName takes what was typed when nothing matches it.
	anyName bool
	// marks is nil where only one name can be picked.
	marks map[string]bool
	pick  func(*App, ...string) tea.Cmd
}

// open shows the picker, unless what was typed is one of the names.
func (p *picker) open(a *App, load func(context.Context) ([]string, error)) tea.Cmd {
	a.overlay = p
	typed := p.Value()
	return a.ask(func(ctx context.Context) func(*App) tea.Cmd {
		names, err := load(ctx)
		return func(a *App) tea.Cmd {
			switch p.names = names; {
			case a.overlay != p:
			case err != nil:
				a.overlay = nil
				a.fail(err.Error())
			case slices.Contains(names, typed):
				a.overlay = nil
				return p.pick(a, typed)
			}
			return nil
		}
	})
}

func (p *picker) matches() []string {
	if p.Value() == "" {
		return p.names
	}
	var names []string
	for _, match := range fuzzy.Find(p.Value(), p.names) {
		names = append(names, match.Str)
	}
	if len(names) == 0 && p.anyName && p.names != nil {
		return []string{p.Value()}
	}
	return names
}

func (p *picker) press(a *App, key tea.KeyMsg) tea.Cmd {
	matches := p.matches()
	if p.marks != nil && len(matches) > 0 && p.mark(key, matches) {
		return nil
	}
	switch key.Type {
	case tea.KeyEsc:
		a.overlay = nil
	case tea.KeyUp, tea.KeyDown:
		p.cursor = max(min(p.cursor+distance(key.String(), 0), len(matches)-1), 0)
	case tea.KeyEnter:
		if len(p.marks) > 0 {
			a.overlay = nil
			return p.pick(a, slices.Sorted(maps.Keys(p.marks))...)
		}
		if len(matches) > 0 {
			a.overlay = nil
			return p.pick(a, matches[p.cursor])
		}
	default:
		p.field.press(key)
		p.cursor = 0
	}
	return nil
}

// mark reports whether the key is one that marks.
func (p *picker) mark(key tea.KeyMsg, matches []string) bool {
	switch name := matches[p.cursor]; {
	case key.Type == tea.KeyCtrlA:
		for _, match := range matches {
			p.marks[match] = true
		}
	case key.String() != " ":
		return false
	case p.marks[name]:
		delete(p.marks, name)
	default:
		p.marks[name] = true
		p.cursor = min(p.cursor+1, len(matches)-1)
	}
	return true
}

func (p *picker) draw(painter Painter, width, height int) []string {
	rows := []string{painter.paint(narrate.Accent.Say(" > ")) + painter.paint(p.spans(width-6)...), ""}
	matches := p.matches()
	for i := max(p.cursor-(height-5), 0); i < len(matches) && len(rows) < height; i++ {
		pointer, mark := " ", "  "
		if i == p.cursor {
			pointer = "▸"
		}
		if p.marks[matches[i]] {
			mark = "● "
		}
		name := narrate.Plain.Say(shorten(phrase.Clean(matches[i]), width-6))
		rows = append(rows, painter.paint(narrate.Accent.Say(pointer+mark))+painter.paint(highlight(name, p.Value())...))
	}
	return painter.box(narrate.Strong.Say(p.title), "", rows, width, height)
}

func (p *picker) hints() []hint {
	switch {
	case len(p.marks) > 0:
		open := "open " + phrase.Plural(len(p.marks), "context")
		return []hint{{"↑↓", "move"}, {"space", "mark"}, {"enter", open}, {"esc", "cancel"}}
	case p.marks != nil:
		return []hint{{"↑↓", "move"}, {"space", "mark"}, {"ctrl-a", "mark all"}, {"enter", "switch"}, {"esc", "cancel"}}
	}
	return []hint{{"↑↓", "move"}, {"enter", "switch"}, {"esc", "cancel"}}
}
