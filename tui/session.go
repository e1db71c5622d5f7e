package tui

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/limbo/limbo/model"
)

// session is everything that belongs to one cluster. Switching drops it whole, and each
// answer names the session that asked, so nothing from one cluster can reach the next.
type session struct {
	monitor   model.Monitor
	reports   <-chan *model.Report
	origin    model.Origin
	namespace string
	ctx       context.Context
	stop      context.CancelFunc

	scene scene
	// received is when the Report came, and wasSettled that one has been settled.
	received   time.Time
	wasSettled bool

	// stacks holds each tab's pages, the one drilled into last.
	stacks  [][]*page
	overlay overlay

	// fed is when each feed was last asked for, and outdated that it may have changed since.
	fed      map[feed]time.Time
	outdated map[feed]bool
	extras   extrasCache
	// result is that of the last Plan, while it is on screen.
	result *result
}

func newSession(monitor model.Monitor, namespace string, systems model.Systems) *session {
	ctx, stop := context.WithCancel(context.Background())
	s := &session{
		monitor: monitor, origin: monitor.Origin(), namespace: namespace, ctx: ctx, stop: stop,
		scene: scene{report: &model.Report{}, systems: systems},
		fed:   map[feed]time.Time{}, outdated: map[feed]bool{feedObjects: true, feedJournal: true},
	}
	s.reports = monitor.Subscribe(ctx, model.Focus{Namespace: namespace, Announce: true})
	for _, tab := range tabs {
		s.stacks = append(s.stacks, []*page{newPage(tab.view())})
	}
	return s
}

func (s *session) close() {
	s.stop()
	// Nothing is left that a failure to close could affect.
	_ = s.monitor.Close()
}

// answerMsg carries the result of work done off the main loop, and applies it there.
type answerMsg struct {
	session *session
	apply   func(*App) tea.Cmd
}

// ask does slow work. What that returns runs on the main loop, unless the session has ended.
func (s *session) ask(work func(context.Context) func(*App) tea.Cmd) tea.Cmd {
	return func() tea.Msg { return answerMsg{s, work(s.ctx)} }
}

func (s *session) nextReport() tea.Cmd {
	return s.ask(func(context.Context) func(*App) tea.Cmd {
		report, open := <-s.reports
		if !open {
			return func(*App) tea.Cmd { return nil }
		}
		return func(a *App) tea.Cmd {
			if report.Status.Err != nil {
				s.scene.report = report
				return tea.Batch(a.connectionFailed(report.Status.Err), s.nextReport())
			}
			if s.scene.report.Status.Err != nil {
				a.failure = ""
			}
			s.scene.report, s.received, s.outdated[feedObjects] = report, time.Now(), true
			s.wasSettled = s.wasSettled || report.Status.Settled
			s.invalidate(feedReport)
			return s.nextReport()
		}
	})
}

// invalidate has the pages that are drawn from a feed make their rows again, when next shown.
func (s *session) invalidate(changed feed) {
	for _, stack := range s.stacks {
		for _, p := range stack {
			p.stale = p.stale || p.needs == changed
		}
	}
}

// now is the cluster's time. That of a dump stands still.
func (s *session) now() time.Time {
	if s.origin.Offline {
		return s.scene.report.Now
	}
	return s.scene.report.Now.Add(time.Since(s.received))
}

// refeedAfter keeps a busy cluster from being copied for Browse at every change.
const refeedAfter = 2 * time.Second

// supply fetches what some pages are drawn from, if that is out of date.
func (s *session) supply(needs feed, journal model.Journal) tea.Cmd {
	if !s.outdated[needs] ||
		needs == feedObjects && len(s.scene.objects) > smallScene && time.Since(s.fed[needs]) < refeedAfter {
		return nil
	}
	s.outdated[needs], s.fed[needs] = false, time.Now()
	asked := s.fed[needs]
	return s.ask(func(ctx context.Context) func(*App) tea.Cmd {
		var fetched scene
		var err error
		if needs == feedJournal {
			fetched.journal, err = journal.Entries()
		} else {
			fetched.objects, err = s.monitor.Objects(ctx, s.namespace)
			model.SortObjects(fetched.objects)
		}
		return func(a *App) tea.Cmd {
			switch {
			case err != nil && a.page().needs != needs:
			case err != nil:
				a.fail(err.Error())
			case !s.fed[needs].Equal(asked) && (s.scene.objects != nil || needs == feedJournal):
			case needs == feedJournal:
				s.scene.journal = fetched.journal
			default:
				s.scene.objects = fetched.objects
			}
			s.invalidate(needs)
			return nil
		}
	})
}
