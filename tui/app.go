// Package tui is the dashboard. It sees a cluster only through a model.Monitor, and names no kind
// that belongs to a system. Update and View never wait.
package tui

import (
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/themes"
)

// Options is what the dashboard is given.
type Options struct {
	Monitor model.Monitor
	// Namespace is the one to show, or nothing for all.
	Namespace string
	Clusters  Clusters
	Journal   model.Journal
	Systems   model.Systems
	Theme     themes.Theme
	// NoLogs keeps the detail pane from reading logs.
	NoLogs bool
	// Greeting is on the status line until the first key.
	Greeting string
	// Copy puts text on the clipboard.
	Copy func(string)
}

// Clusters is how the dashboard switches.
type Clusters interface {
	Contexts() ([]string, error)
	// MayPrompt reports whether a context has a login, for which LogIn needs the terminal.
	MayPrompt(context string) bool
	LogIn(context string) error
	// Connect sends nothing, and never prompts.
	Connect(contexts ...string) (model.Monitor, error)
}

var tabs = []struct {
	name string
	view func() view
}{
	{"Overview", overview}, {"Objects", objectsView}, {"Finalizers", finalizersView}, {"Queues", queuesView},
	{"Orphans", orphansView}, {"Browse", browseView}, {"Journal", journalView},
}

// overlay takes the keys, and the screen between the header and the footer.
type overlay interface {
	press(*App, tea.KeyMsg) tea.Cmd
	draw(p Painter, width, height int) []string
	hints() []hint
}

// App is the root model. It routes.
type App struct {
	options Options
	painter Painter
	*session
	width, height int
	tab           int
	prompt        *prompt
	// detailScroll is how far down the detail pane is.
	detailScroll int

	// status is the last thing that happened, and failure an error that stays until it is dismissed.
	status  narrate.Line
	failure string
	// passing says that the status answers a key, and so holds only until the next one.
	passing bool
	// switched says that the first cluster has been left, so that failing to reach one is not the end.
	switched bool
	// closing counts the sessions that were left, and are still being closed.
	closing sync.WaitGroup
	err     error
}

// New returns the dashboard.
func New(options Options) *App {
	return &App{
		options: options,
		painter: NewPainter(options.Theme),
		status:  narrate.Text(narrate.Dim.Say(options.Greeting)),
		passing: true,
		session: newSession(options.Monitor, options.Namespace, options.Systems),
	}
}

// Close ends the session, and returns the error that the dashboard quit for, if any.
func (a *App) Close() error {
	a.close()
	a.closing.Wait()
	return a.err
}

type tickMsg struct{}

// tick keeps ages current.
func tick() tea.Cmd { return tea.Tick(time.Second, func(time.Time) tea.Msg { return tickMsg{} }) }

// Init implements tea.Model.
func (a *App) Init() tea.Cmd { return tea.Batch(a.nextReport(), tick()) }

// Update implements tea.Model.
func (a *App) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmds []tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		a.width, a.height = msg.Width, msg.Height
	case tickMsg:
		cmds = append(cmds, tick())
	case listedMsg:
		msg.page.take(msg)
	case answerMsg:
		if msg.session == a.session {
			cmds = append(cmds, msg.apply(a))
		}
	case loggedInMsg:
		cmds = append(cmds, a.loggedIn(msg))
	case tea.MouseMsg:
		if key, scrolls := wheelKeys[msg.Button]; scrolls {
			cmds = append(cmds, a.press(tea.KeyMsg{Type: key}))
		}
	case tea.KeyMsg:
		for _, key := range separate(msg) {
			cmds = append(cmds, a.press(key), a.sync())
		}
		return a, tea.Batch(cmds...)
	}
	return a, tea.Batch(append(cmds, a.sync())...)
}

// wheelKeys is for a terminal that reports the mouse. limbo asks none to, since text could then not be selected.
var wheelKeys = map[tea.MouseButton]tea.KeyType{
	tea.MouseButtonWheelUp:   tea.KeyUp,
	tea.MouseButtonWheelDown: tea.KeyDown,
}

// separate splits letters that were typed too fast to arrive one by one. A paste stays whole.
func separate(key tea.KeyMsg) []tea.KeyMsg {
	if key.Type != tea.KeyRunes || key.Paste || key.Alt {
		return []tea.KeyMsg{key}
	}
	keys := make([]tea.KeyMsg, len(key.Runes))
	for i, letter := range key.Runes {
		keys[i] = tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{letter}}
	}
	return keys
}

func (a *App) press(key tea.KeyMsg) tea.Cmd {
	if a.passing {
		a.status, a.passing = narrate.Line{}, false
	}
	_, writing := a.overlay.(*progress)
	switch {
	case key.Type == tea.KeyCtrlC && !writing:
		return tea.Quit
	case a.tooSmall() && key.Type != tea.KeyEsc && key.Type != tea.KeyCtrlC:
		// Nothing may be confirmed that cannot be read.
		if key.String() == "q" && a.overlay == nil {
			return tea.Quit
		}
		return nil
	case a.overlay != nil:
		return a.overlay.press(a, key)
	case a.prompt != nil:
		return a.prompt.press(a, key)
	}
	return a.dispatch(key)
}

// sync brings the page on screen up to date with the scene, and with what the user has asked of it.
func (a *App) sync() tea.Cmd {
	p := a.page()
	if p.criteria.stuckOnly != a.scene.stuckOnly {
		p.criteria.stuckOnly, p.stale = a.scene.stuckOnly, true
	}
	refresh := p.refresh(a.scene)
	if a.wasSettled {
		p.pin()
	}
	extras := a.supplyExtras(p.selected(), !a.options.NoLogs)
	// Every detail pane says which fix ran, so the journal is needed on any page.
	feeds := tea.Batch(a.supply(p.needs, a.options.Journal), a.supply(feedJournal, a.options.Journal))
	return tea.Batch(refresh, feeds, extras, a.followResult())
}

func (a *App) page() *page {
	stack := a.stacks[a.tab]
	return stack[len(stack)-1]
}

func (a *App) say(spans ...narrate.Span) {
	if a.result != nil && a.overlay != a.result.pager {
		// It is no longer on screen.
		a.result = nil
	}
	a.passing = false
	a.status = narrate.Line{Lead: narrate.Dim.Say(time.Now().Format(time.TimeOnly) + "  "), Spans: spans}
}

// answer says something that holds only until the next key.
func (a *App) answer(spans ...narrate.Span) {
	a.say(spans...)
	a.passing = true
}

// refuse says why a key, or what was typed, did nothing.
func (a *App) refuse(reason string) { a.answer(narrate.Warning.Say(reason)) }

func (a *App) fail(text string) { a.failure = text }

func (a *App) connectionFailed(err error) tea.Cmd {
	if !a.switched {
		a.err = err
		return tea.Quit
	}
	a.fail(err.Error())
	return nil
}

func (a *App) copy(command string) {
	a.options.Copy(command)
	a.answer(narrate.Good.Say("copied "), narrate.Code.Say(command))
}
