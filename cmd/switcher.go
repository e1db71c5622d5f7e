package cmd

import (
	"sync"

	"github.com/limbo/limbo/kube/live"
	"github.com/limbo/limbo/model"
)

// switcher implements tui.Clusters.
type switcher struct{ *app }

func (s switcher) Contexts() ([]string, error) { return s.contextNames() }

func (s switcher) MayPrompt(context string) bool {
	options, err := s.liveOptions(s.flagsFor(context))
	return err == nil && options.Config.ExecProvider != nil
}

func (s switcher) LogIn(context string) error {
	options, err := s.liveOptions(s.flagsFor(context))
	if err != nil {
		return err
	}
	options.PluginOutput = s.log
	source, err := live.New(options)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, source)
	s.logins.add(source)
	return nil
}

func (s switcher) Connect(contexts ...string) (model.Monitor, error) {
	switch {
	case s.offline():
		return s.openDump()
	case len(contexts) > 1:
		return s.openFleet(contexts), nil
	}
	return s.openCluster(s.flagsFor(contexts[0]), "", nil)
}

// logInAtFirst lets the first context's plugin prompt before the dashboard takes the terminal.
func (a *app) logInAtFirst() error {
	a.unattended = true
	if a.offline() || a.isFleet() {
		return nil
	}
	options, err := a.liveOptions(a.kube)
	if err != nil {
		return err
	}
	a.firstContext = options.Origin.Context
	// The kubeconfig's current context may change while the dashboard runs.
	*a.kube.Context = options.Origin.Flags.Get("context")
	if options.Config.ExecProvider == nil {
		return nil
	}
	return switcher{a}.LogIn(a.firstContext)
}

// logins holds the Source of each context at whose prompt the user has logged in.
type logins struct {
	mu      sync.Mutex
	sources map[string]*live.Source
}

func (l *logins) add(source *live.Source) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.sources == nil {
		l.sources = map[string]*live.Source{}
	}
	l.sources[source.Origin().Context] = source
}

func (l *logins) to(context string) *live.Source {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.sources[context]
}
