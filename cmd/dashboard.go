package cmd

import (
	"context"
	"errors"
	"fmt"

	"github.com/atotto/clipboard"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/limbo/limbo/themes"
	"github.com/limbo/limbo/tui"
)

// framesPerSecond is half of Bubble Tea's default. It wakes for each frame, also when nothing changes.
const framesPerSecond = 30

// In xterm's alternate scroll mode, the mouse wheel sends the arrow keys, and the mouse still selects text.
const (
	wheelAsArrows = "\x1b[?1007s\x1b[?1007h"
	wheelAsBefore = "\x1b[?1007r"
)

func (a *app) dashboard(ctx context.Context) error {
	a.tuneMemory(dashboardHeadroom)
	if err := a.logInAtFirst(); err != nil {
		return err
	}
	monitor, err := a.monitor()
	if err != nil {
		return err
	}
	focus := a.focus(monitor)
	dashboard := tui.New(tui.Options{
		Monitor: monitor, Namespace: focus.Namespace, Clusters: switcher{a}, Journal: a.journal,
		Systems: Systems, Theme: themes.New(a.theme, lipgloss.DefaultRenderer()), Copy: a.copy, Greeting: a.aboutDump(),
		NoLogs: a.noLogs,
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
	a.endsByItself.Store(true)
	fmt.Fprint(a.Out, wheelAsArrows)
	defer fmt.Fprint(a.Out, wheelAsBefore)
	_, err = tea.NewProgram(dashboard, options...).Run()
	return errors.Join(dashboard.Close(), err)
}

// copy asks both the terminal, which works over SSH, and this machine's own clipboard, if it has one.
func (a *app) copy(text string) {
	fmt.Fprint(a.Out, ansi.SetSystemClipboard(text))
	go func() { _ = clipboard.WriteAll(text) }()
}
