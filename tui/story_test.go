package tui_test

import (
	"cmp"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"k8s.io/utils/clock"

	"github.com/limbo/limbo/cmd"
	"github.com/limbo/limbo/kube/dump"
	"github.com/limbo/limbo/kube/engine"
	"github.com/limbo/limbo/kube/journal"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/diagnose"
	"github.com/limbo/limbo/model/plan"
	"github.com/limbo/limbo/model/record"
	"github.com/limbo/limbo/tui"
)

var options = dump.Options{Recorder: record.Recorder{Annotations: cmd.Systems.Annotations()}}

// story drives the dashboard as Bubble Tea would, over the real engine on a dump.
type story struct {
	testing.TB
	source   model.Source
	app      *tui.App
	messages chan tea.Msg
	copied   string
	clock    stoppableClock
}

// stoppableClock is the real one, whose time a story can hold. Its timers go on.
type stoppableClock struct {
	clock.RealClock
	stopped atomic.Pointer[time.Time]
}

func (c *stoppableClock) Now() time.Time { return *cmp.Or(c.stopped.Load(), new(time.Now())) }

func (c *stoppableClock) Since(moment time.Time) time.Duration { return c.Now().Sub(moment) }

// stopTime keeps on the screen what would fade, however slow the machine is.
func (s *story) stopTime() *story {
	s.clock.stopped.Store(new(time.Now()))
	return s
}

func (s *story) resumeTime() *story {
	s.clock.stopped.Store(nil)
	return s
}

func demo(t testing.TB) *story {
	t.Helper()
	source, err := dump.Demo(options)
	return open(t, source, err).sees("rehearsal").sees("WAITING ON")
}

func dumped(t testing.TB, manifests string) *story {
	t.Helper()
	source, err := dump.Read("dump", strings.NewReader(manifests), options)
	return open(t, source, err)
}

func open(t testing.TB, source model.Source, err error) *story {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	s := &story{TB: t, source: source, messages: make(chan tea.Msg, 16)}
	monitor, _ := s.Connect("")
	s.app = tui.New(tui.Options{
		Monitor:  monitor,
		Clusters: s,
		Journal:  journal.Journal{Dir: t.TempDir()},
		Systems:  cmd.Systems,
		Copy:     func(text string) { s.copied = text },
	})
	t.Cleanup(func() { _ = s.app.Close() })
	s.run(s.app.Init())
	return s.resize(120, 30)
}

func (*story) Contexts() ([]string, error) { return nil, errors.ErrUnsupported }
func (*story) MayPrompt(string) bool       { return false }

func (*story) LogIn(string) error { return errors.ErrUnsupported }

func (s *story) Connect(...string) (model.Monitor, error) {
	planner := plan.Planner{Diagnoser: diagnose.New(cmd.Systems, nil, 5*time.Minute)}
	return engine.New(engine.Options{Source: s.source, Planner: planner, Clock: &s.clock}), nil
}

func (s *story) run(command tea.Cmd) {
	if command != nil {
		go func() {
			select {
			case s.messages <- command():
			case <-s.Context().Done():
			}
		}()
	}
}

func (s *story) send(msg tea.Msg) *story {
	if batch, several := msg.(tea.BatchMsg); several {
		for _, command := range batch {
			s.run(command)
		}
		return s
	}
	_, command := s.app.Update(msg)
	s.run(command)
	return s
}

func (s *story) resize(width, height int) *story {
	return s.send(tea.WindowSizeMsg{Width: width, Height: height})
}

var namedKeys = map[string]tea.KeyType{
	"enter":  tea.KeyEnter,
	"esc":    tea.KeyEsc,
	"space":  tea.KeySpace,
	"right":  tea.KeyRight,
	"left":   tea.KeyLeft,
	"tab":    tea.KeyTab,
	"ctrl-a": tea.KeyCtrlA,
	"ctrl-d": tea.KeyCtrlD,
	"ctrl-o": tea.KeyCtrlO,
}

// press takes the names of keys, and text to type.
func (s *story) press(keys ...string) *story {
	for _, key := range keys {
		if named, found := namedKeys[key]; found {
			s.send(tea.KeyMsg{Type: named})
		} else {
			s.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(key)})
		}
	}
	return s
}

func (s *story) screen() string { return ansi.Strip(s.app.View()) }

// patience is longer in a benchmark, whose largest clusters take a minute to open.
func (s *story) patience() time.Duration {
	if _, isBenchmark := s.TB.(*testing.B); isBenchmark {
		return 10 * time.Minute
	}
	return 30 * time.Second
}

func (s *story) until(what string, holds func(screen string) bool) *story {
	s.Helper()
	for patience := time.After(s.patience()); !holds(s.screen()); {
		select {
		case msg := <-s.messages:
			s.send(msg)
		case <-patience:
			s.Fatalf("the screen never %s:\n%s", what, s.screen())
		}
	}
	return s
}

func (s *story) sees(phrases ...string) *story {
	s.Helper()
	for _, phrase := range phrases {
		s.until("showed "+phrase, func(screen string) bool { return strings.Contains(screen, phrase) })
	}
	return s
}

func (s *story) seesNo(phrase string) *story {
	s.Helper()
	return s.until("stopped showing "+phrase, func(screen string) bool { return !strings.Contains(screen, phrase) })
}

// isOn waits until the cursor's row holds the phrase.
func (s *story) isOn(phrase string) *story {
	s.Helper()
	return s.until("had the cursor on "+phrase, func(screen string) bool {
		_, after, _ := strings.Cut(screen, "│▸")
		row, _, _ := strings.Cut(after, "\n")
		return strings.Contains(row, phrase)
	})
}

// confirm waits for the dialog to ask for the passphrase, or for Y, and gives it.
func (s *story) confirm(passphrase string) *story {
	s.Helper()
	if passphrase == "Y" {
		s.sees("Press Y").press("Y")
	} else {
		s.sees("Type "+passphrase+" and").press(passphrase, "enter")
	}
	return s.sees("esc stop").seesNo("esc stop")
}
