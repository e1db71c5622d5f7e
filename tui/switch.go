package tui

import (
	"context"
	"io"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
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
			browseType(a, command, strings.TrimSpace(argument))
		}
		return nil
	}}
}

func pickContext(a *App, typed string) tea.Cmd {
	if a.origin.Offline {
		a.refuse("A dump has no other context. Start limbo without --from or --demo to reach a cluster.")
		return nil
	}
	p := &picker{title: "Context", field: newField(typed), marks: map[string]bool{}}
	p.pick = func(a *App, names ...string) tea.Cmd {
		if len(names) == 1 {
			return a.logIn(names[0], place{contexts: names})
		}
		return a.connect(place{contexts: names})
	}
	return p.open(a, func(context.Context) ([]string, error) { return a.options.Clusters.Contexts() })
}

func pickNamespace(a *App, typed string) tea.Cmd {
	if typed == "all" {
		typed = allNamespaces
	}
	// A Role can grant a namespace that its user may not list.
	p := &picker{title: "Namespace", field: newField(typed), anyName: true}
	p.pick = func(a *App, names ...string) tea.Cmd {
		return a.connect(place{a.here().contexts, strings.TrimSuffix(names[0], allNamespaces)})
	}
	monitor, contexts := a.monitor, reachable(a.scene.report.Status)
	return p.open(a, func(ctx context.Context) ([]string, error) {
		var names []string
		for _, context := range contexts {
			err := monitor.In(context).Read(ctx, func(v model.View) { names = append(names, namespaces(v)...) })
			if err != nil {
				return nil, err
			}
		}
		slices.Sort(names)
		return append([]string{allNamespaces}, slices.Compact(names)...), nil
	})
}

func namespaces(v model.View) []string {
	names := v.Namespaces()
	for _, namespace := range read.All(v, model.KindNamespace, "") {
		names = append(names, namespace.Name)
	}
	return names
}

// place is what a session looks at.
type place struct {
	contexts  []string
	namespace string
}

func (s *session) here() place {
	if len(s.origin.Contexts) > 0 {
		return place{s.origin.Contexts, s.namespace}
	}
	return place{[]string{s.origin.Context}, s.namespace}
}

// loggedInMsg ends a login, which runs as a tea.ExecCommand since it needs the terminal.
type loggedInMsg struct {
	logIn func() error
	then  place
	err   error
}

func (m *loggedInMsg) Run() error {
	m.err = m.logIn()
	return nil
}

func (*loggedInMsg) SetStdin(io.Reader)  {}
func (*loggedInMsg) SetStdout(io.Writer) {}
func (*loggedInMsg) SetStderr(io.Writer) {}

// logIn lets a context prompt, if it may want to, and then goes to a place.
func (a *App) logIn(context string, then place) tea.Cmd {
	clusters := a.options.Clusters
	if !clusters.MayPrompt(context) {
		return a.connect(then)
	}
	msg := &loggedInMsg{then: then, logIn: func() error { return clusters.LogIn(context) }}
	return tea.Exec(msg, func(error) tea.Msg { return *msg })
}

func (a *App) loggedIn(msg loggedInMsg) tea.Cmd {
	if msg.err != nil {
		a.fail(msg.err.Error())
		return nil
	}
	return a.connect(msg.then)
}

// connect switches before the next key is read, so that no key meant for one cluster goes to another.
func (a *App) connect(to place) tea.Cmd {
	monitor, err := a.options.Clusters.Connect(to.contexts...)
	if err != nil {
		a.fail(err.Error())
		return nil
	}
	a.stop()
	a.closing.Go(a.close)
	a.session = newSession(monitor, to.namespace, a.options.Systems)
	a.switched, a.prompt, a.failure, a.status = true, nil, "", narrate.Line{}
	return a.nextReport()
}
