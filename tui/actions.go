package tui

import (
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
)

// action is a row of the one table that drives the keys, the footer, the help and the manual.
type action struct {
	keys []string
	// shown stands for the keys where listing them would be long.
	shown string
	help  string
	// footer is the action's name at the bottom of the screen, if it is shown there.
	footer string
	// blocked says why the key does nothing just now.
	blocked func(*App) string
	run     func(a *App, key string) tea.Cmd
}

func (act action) label() string {
	if act.shown != "" {
		return act.shown
	}
	return strings.ReplaceAll(act.keys[0], "+", "-")
}

func (act action) reason(a *App) string {
	if act.blocked == nil {
		return ""
	}
	return act.blocked(a)
}

// does adapts an action that needs neither its key nor a command.
func does(run func(*App)) func(*App, string) tea.Cmd {
	return func(a *App, _ string) tea.Cmd { run(a); return nil }
}

func actions() []action {
	return []action{
		{
			keys:  []string{"tab", "shift+tab", "1", "2", "3", "4", "5", "6", "7"},
			shown: "tab shift-tab 1…7",
			help:  "Switch view",
			run:   switchTab,
		},
		{keys: movementKeys, shown: "j k g G ↑ ↓ pgup pgdown", help: "Move; so does the mouse wheel", run: moveCursor},
		{keys: []string{"J", "K"}, shown: "J K", help: "Scroll the detail pane", run: scrollDetail},
		{
			keys:    []string{"enter"},
			help:    "Go from a row to its objects, or along an object's chain",
			footer:  "open",
			blocked: cannotOpen,
			run:     openRow,
		},
		{
			keys: []string{"esc"},
			help: "Dismiss an error; else clear the marks; else the filter; else go back",
			run:  does(backOut),
		},
		{
			keys:   []string{"/"},
			help:   "Filter by words, ctx:, ns:, kind:, class:, age>1h or label=value; in YAML or a log, search",
			footer: "filter",
			run:    does(startFilter),
		},
		{keys: []string{"s"}, help: "Show only what is stuck", footer: "stuck", run: does(func(a *App) {
			a.scene.stuckOnly = !a.scene.stuckOnly
		})},
		{keys: []string{"o"}, help: "Sort: by name, newest first, largest first, or as at first", run: does(func(a *App) {
			a.page().criteria.order = (a.page().criteria.order + 1) % orders
		})},
		{keys: []string{" "}, shown: "space", help: "Mark a row", blocked: cannotMark, run: does(func(a *App) {
			a.page().toggleMark()
		})},
		{
			keys:    []string{"ctrl+a"},
			help:    "Mark all rows shown, or clear the marks",
			blocked: cannotMarkAll,
			run:     does(func(a *App) { a.page().markAll() }),
		},
		{
			keys:    []string{"x"},
			help:    "List the fixes, least harmful first, and preview one",
			footer:  "fix",
			blocked: cannotFix,
			run:     does(openFixes),
		},
		{keys: []string{"u"}, help: "Undo a write, in the Journal", footer: "undo", blocked: cannotUndo, run: undo},
		{
			keys:    []string{"f"},
			help:    "Remove a finalizer",
			footer:  "force",
			blocked: cannotFinalize,
			run:     write(model.ActionFinalize),
		},
		{
			keys:    []string{"ctrl+d"},
			help:    "Delete, or sweep an orphan",
			footer:  "delete",
			blocked: cannotWrite(model.ActionDelete),
			run:     write(model.ActionDelete),
		},
		{
			keys:    []string{"T"},
			help:    "Tear down, in stages; in Queues, stop a teardown",
			footer:  "teardown",
			blocked: cannotTearDown,
			run:     pressTeardown,
		},
		{
			keys:    []string{"p"},
			help:    "Change the policy of a running deletion, or preserve",
			footer:  "policy",
			blocked: cannotWrite(model.ActionPolicy),
			run:     write(model.ActionPolicy),
		},
		{
			keys:    []string{"r"},
			help:    "Set the cleanup priority",
			footer:  "priority",
			blocked: cannotPrioritize,
			run:     does(askPriority),
		},
		{
			keys:    []string{"y"},
			help:    "Show the YAML, with secrets masked",
			footer:  "yaml",
			blocked: cannotShowYAML,
			run:     showYAML,
		},
		{keys: []string{"d"}, help: "Show conditions and events", footer: "describe", blocked: cannotInspect, run: describe},
		{
			keys:    []string{"l"},
			help:    "Show the controller's log lines about it",
			footer:  "log",
			blocked: cannotShowLog,
			run:     showLog,
		},
		{
			keys:    []string{"c"},
			help:    "Copy the command that fixes it",
			footer:  "copy",
			blocked: cannotCopy,
			run:     does(func(a *App) { a.copy(a.page().selected().command()) }),
		},
		{
			keys:  []string{":"},
			shown: ":ctx :ns :pods",
			help:  "Switch context (space marks several) or namespace, or browse any type",
			run:   does(startCommand),
		},
		{keys: []string{"?"}, help: "List the keys", footer: "help", run: does(showHelp)},
		{keys: []string{"q"}, shown: "q ctrl-c", help: "Quit", run: func(*App, string) tea.Cmd { return tea.Quit }},
	}
}

// Keys lists each action's keys with what it does, for the manual.
func Keys() pairs.List {
	var keys pairs.List
	for _, act := range actions() {
		keys = append(keys, pairs.Pair{Key: act.label(), Value: act.help})
	}
	return keys
}

func (a *App) dispatch(key tea.KeyMsg) tea.Cmd {
	for _, act := range actions() {
		if !slices.Contains(act.keys, key.String()) {
			continue
		}
		a.page().pin()
		if reason := act.reason(a); reason != "" {
			a.refuse(act.label() + ": " + reason)
			a.page().jumped = false
			return nil
		}
		// Whoever presses a key that works has seen where the cursor is.
		a.page().jumped = false
		before := a.page()
		cmd := act.run(a, key.String())
		if p := a.page(); p != before {
			p.jumped, p.arriving = false, p.stale || p.busy
		}
		return cmd
	}
	return nil
}

func switchTab(a *App, key string) tea.Cmd {
	switch number, err := strconv.Atoi(key); {
	case err == nil:
		a.tab = number - 1
	case key == "tab":
		a.tab = (a.tab + 1) % len(tabs)
	default:
		a.tab = (a.tab + len(tabs) - 1) % len(tabs)
	}
	a.detailScroll, a.outdated[feedJournal] = 0, true
	return nil
}

func moveCursor(a *App, key string) tea.Cmd {
	a.page().move(distance(key, a.height/3))
	a.detailScroll = 0
	return nil
}

func scrollDetail(a *App, key string) tea.Cmd {
	a.detailScroll = max(a.detailScroll+3*distance(strings.ToLower(key), 0), 0)
	return nil
}

func openRow(a *App, key string) tea.Cmd {
	r := a.page().selected()
	if r.logsIn {
		return a.logIn(r.context, a.here())
	}
	if r.entry != "" {
		return showYAML(a, key)
	}
	a.stacks[a.tab], a.detailScroll = append(a.stacks[a.tab], newPage(r.open())), 0
	return nil
}

func backOut(a *App) {
	switch p, stack := a.page(), a.stacks[a.tab]; {
	case a.failure != "":
		a.failure = ""
	case len(p.marks) > 0:
		clear(p.marks)
	case p.criteria.filter != "":
		p.criteria.filter = ""
	case len(stack) > 1:
		a.stacks[a.tab], a.detailScroll = stack[:len(stack)-1], 0
	}
}

func write(action model.Action) func(*App, string) tea.Cmd {
	return func(a *App, _ string) tea.Cmd {
		chosen := a.page().selection(action)
		intent := model.Intent{Action: action, Targets: chosen.targets}
		if action == model.ActionFinalize {
			intent.Finalizer = chosen.finalizer
		} else if action == model.ActionDelete && chosen.sweep {
			intent.Action = model.ActionSweep
		}
		return openDialog(a, intent, chosen)
	}
}
