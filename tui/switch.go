package tui

import (
	"context"
	"io"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/sahilm/fuzzy"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/read"
)

const allNamespaces = "(all namespaces)"

func startCommand(a *App) {
	a.prompt = &prompt{label: ":", field: newField(""), accept: func(a *App, text string) tea.Cmd {
		switch command, argument, _ := strings.Cut(text, " "); command {
		case "ctx", "context":
			return pickContext(a, strings.TrimSpace(argument))
		case "ns", "namespace":
			return pickNamespace(a, strings.TrimSpace(argument))
		case "q", "quit":
			return tea.Quit
		case "":
		default:
			a.fail("There is no command :" + command + ". There are :ctx and :ns.")
		}
		return nil
	}}
}

func pickContext(a *App, typed string) tea.Cmd {
	if a.origin.Offline {
		a.fail("A dump has no other context. Start limbo without --from or --demo to reach a cluster.")
		return nil
	}
	p := &picker{title: "Context", field: newField(typed), pick: func(a *App, name string) tea.Cmd {
		return a.connect(name, "")
	}}
	return p.open(a, func(context.Context) ([]string, error) { return a.options.Clusters.Contexts() })
}

func pickNamespace(a *App, typed string) tea.Cmd {
	if typed == "all" {
		typed = allNamespaces
	}
	monitor := a.monitor
	// A Role can grant a namespace that its user may not list.
	p := &picker{title: "Namespace", field: newField(typed), anyName: true, pick: func(a *App, name string) tea.Cmd {
		return a.connect(a.origin.Context, strings.TrimSuffix(name, allNamespaces))
	}}
	return p.open(a, func(ctx context.Context) ([]string, error) {
		var names []string
		err := monitor.Read(ctx, func(v model.View) {
			names = v.Namespaces()
			for _, namespace := range read.All(v, model.KindNamespace, "") {
				names = append(names, namespace.Name)
			}
		})
		slices.Sort(names)
		return append([]string{allNamespaces}, slices.Compact(names)...), err
	})
}

// picker is a fuzzy list of names.
type picker struct {
	title string
	field
	names  []string
	cursor int
	// anyName takes what was typed when nothing matches it.
	anyName bool
	pick    func(*App, string) tea.Cmd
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
	switch matches := p.matches(); key.Type {
	case tea.KeyEsc:
		a.overlay = nil
	case tea.KeyUp, tea.KeyDown:
		p.cursor = max(min(p.cursor+distance(key.String(), 0), len(matches)-1), 0)
	case tea.KeyEnter:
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

func (p *picker) draw(painter Painter, width, height int) []string {
	rows := []string{painter.paint(narrate.Accent.Say(" > ")) + painter.paint(p.spans(width-6)...), ""}
	matches := p.matches()
	for i := max(p.cursor-(height-5), 0); i < len(matches) && len(rows) < height; i++ {
		pointer := "   "
		if i == p.cursor {
			pointer = " ▸ "
		}
		name := narrate.Plain.Say(shorten(phrase.Clean(matches[i]), width-6))
		rows = append(rows, painter.paint(narrate.Accent.Say(pointer))+painter.paint(highlight(name, p.Value())...))
	}
	return painter.box(narrate.Strong.Say(p.title), "", rows, width, height)
}

func (p *picker) hints() []hint {
	return []hint{{"↑↓", "move"}, {"enter", "switch"}, {"esc", "cancel"}}
}

// connectedMsg ends a switch. It runs as a tea.ExecCommand where logging in needs the terminal.
type connectedMsg struct {
	connect   func() (model.Monitor, error)
	namespace string
	monitor   model.Monitor
	err       error
}

func (m *connectedMsg) Run() error {
	m.monitor, m.err = m.connect()
	return nil
}

func (*connectedMsg) SetStdin(io.Reader)  {}
func (*connectedMsg) SetStdout(io.Writer) {}
func (*connectedMsg) SetStderr(io.Writer) {}

// connect switches before the next key is read, so that no key meant for one cluster goes to another.
// Connect sends nothing, and so does not wait.
func (a *App) connect(context, namespace string) tea.Cmd {
	msg := &connectedMsg{namespace: namespace, connect: func() (model.Monitor, error) {
		return a.options.Clusters.Connect(context)
	}}
	if a.options.Clusters.MayPrompt(context) {
		return tea.Exec(msg, func(error) tea.Msg { return *msg })
	}
	msg.monitor, msg.err = msg.connect()
	return a.connected(*msg)
}

func (a *App) connected(msg connectedMsg) tea.Cmd {
	if msg.err != nil {
		a.fail(msg.err.Error())
		return nil
	}
	a.stop()
	a.closing.Go(a.close)
	a.session = newSession(msg.monitor, msg.namespace, a.options.Systems)
	a.switched, a.prompt, a.failure, a.status = true, nil, "", narrate.Line{}
	return a.nextReport()
}
