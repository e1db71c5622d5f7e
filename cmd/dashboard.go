package cmd

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/atotto/clipboard"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/themes"
	"github.com/limbo/limbo/tui"
)

// framesPerSecond is half of Bubble Tea's default. It wakes for each frame, also when nothing changes.
const framesPerSecond = 30

func (a *app) dashboard(ctx context.Context) error {
	source, err := a.source(a.kube, a.log)
	if err != nil {
		return err
	}
	monitor := a.engine(source)
	focus := a.focus(monitor)
	dashboard := tui.New(tui.Options{
		Monitor: monitor, Namespace: focus.Namespace, Clusters: switcher{a, source.Origin().Context}, Journal: a.journal,
		Systems: Systems, Theme: themes.New(a.theme, lipgloss.DefaultRenderer()), Copy: a.copy, NoLogs: a.noLogs,
	})
	options := []tea.ProgramOption{
		tea.WithAltScreen(),
		tea.WithContext(ctx),
		tea.WithOutput(a.Out),
		tea.WithoutSignalHandler(),
		tea.WithFPS(framesPerSecond),
	}
	if !isTerminal(a.In) {
		// Standard input may have been the dump.
		options = append(options, tea.WithInputTTY())
	}
	_, err = tea.NewProgram(dashboard, options...).Run()
	return errors.Join(dashboard.Close(), err)
}

// copy asks both the terminal, which works over SSH, and this machine's own clipboard, if it has one.
func (a *app) copy(text string) {
	fmt.Fprint(a.Out, ansi.SetSystemClipboard(text))
	go func() { _ = clipboard.WriteAll(text) }()
}

// switcher implements tui.Clusters.
type switcher struct {
	*app
	first string
}

func (s switcher) Contexts() ([]string, error) {
	raw, err := s.kube.ToRawKubeConfigLoader().RawConfig()
	return slices.Sorted(maps.Keys(raw.Contexts)), err
}

// flagsFor keeps a server or a token that was given for the first context from going to another.
// Impersonation carries over, so that a switch never gains rights.
func (s switcher) flagsFor(context string) *genericclioptions.ConfigFlags {
	if context == s.first {
		// The kubeconfig's current context may have changed since.
		if raw, _ := s.kube.ToRawKubeConfigLoader().RawConfig(); raw.Contexts[context] != nil {
			s.kube.Context = &context
		}
		return s.kube
	}
	flags := genericclioptions.NewConfigFlags(false)
	flags.Context, flags.KubeConfig, flags.Timeout = &context, s.kube.KubeConfig, s.kube.Timeout
	flags.Impersonate = s.kube.Impersonate
	flags.ImpersonateUID = s.kube.ImpersonateUID
	flags.ImpersonateGroup = s.kube.ImpersonateGroup
	return flags
}

func (s switcher) MayPrompt(context string) bool {
	if s.offline() {
		return false
	}
	config, err := s.flagsFor(context).ToRawKubeConfigLoader().ClientConfig()
	return err == nil && config.ExecProvider != nil
}

func (s switcher) Connect(context string) (model.Monitor, error) {
	source, err := s.source(s.flagsFor(context), s.log)
	if err != nil {
		return nil, err
	}
	return s.engine(source), nil
}
