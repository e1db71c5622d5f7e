package tui

import (
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

// field is a line of typed text.
type field struct{ textinput.Model }

func newField(text string) field {
	input := textinput.New()
	input.CharLimit = 512
	input.KeyMap.Paste.SetEnabled(false)
	input.Cursor.SetMode(cursor.CursorStatic)
	input.SetValue(text)
	input.Focus()
	return field{input}
}

func (f *field) press(key tea.KeyMsg) { f.Model, _ = f.Update(key) }

// spans draws the cursor as a character, so that it shows with no colour too.
func (f *field) spans(width int) []narrate.Span {
	text := []rune(f.Value())
	return []narrate.Span{
		narrate.Strong.Say(shorten(string(text[:f.Position()]), width-1)),
		narrate.Accent.Say("▏"),
		narrate.Strong.Say(string(text[f.Position():])),
	}
}

// prompt takes a line at the bottom of the screen. While it is open, letters are not keys.
type prompt struct {
	label string
	field
	// changed follows each edit, and sees a cancel as an edit to nothing.
	changed func(*App, string)
	accept  func(*App, string) tea.Cmd
}

func (p *prompt) press(a *App, key tea.KeyMsg) tea.Cmd {
	switch key.Type {
	case tea.KeyEnter:
		if a.prompt = nil; p.accept != nil {
			return p.accept(a, strings.TrimSpace(p.Value()))
		}
	case tea.KeyEsc:
		a.prompt = nil
		p.Reset()
	case tea.KeyUp, tea.KeyDown:
		a.page().move(distance(key.String(), 0))
	default:
		p.field.press(key)
	}
	if p.changed != nil {
		p.changed(a, p.Value())
	}
	return nil
}

func (p *prompt) draw(painter Painter, width int) string {
	return painter.paint(narrate.Accent.Say(p.label)) + painter.paint(p.spans(width-len(p.label))...)
}

func startFilter(a *App) {
	a.prompt = &prompt{label: "/", field: newField(""), changed: func(a *App, text string) {
		a.page().criteria.filter, a.detailScroll = strings.TrimSpace(text), 0
	}}
}

// askPriority takes its targets now, since rows may move while the number is typed.
func askPriority(a *App) {
	chosen := a.page().selection(model.ActionPriority)
	label := "Cleanup priority of " + shorten(phrase.Clean(phrase.Tally(chosen.targets)), 30) + " (0 to 100): "
	a.prompt = &prompt{label: label, field: newField(""), accept: func(a *App, text string) tea.Cmd {
		priority, err := model.ParsePriority(text)
		if err != nil {
			a.refuse(err.Error())
			return nil
		}
		return openDialog(a, model.Intent{Action: model.ActionPriority, Targets: chosen.targets, Priority: &priority},
			chosen)
	}}
}
