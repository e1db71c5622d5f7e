package engine

import (
	"context"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/index"
)

const (
	// publishEvery is the least time between two Reports, over a longer while.
	publishEvery = 50 * time.Millisecond
	// savedRest is how much of a quiet while counts as rest, so that the second of two changes is not kept waiting.
	savedRest = 150 * time.Millisecond
	// refreshEvery is the most time between two Reports, since ages are measured from a Report's time.
	refreshEvery = 10 * time.Second
	// diagnoseEvery is the most time between two diagnoses, where no change and no deadline calls for one.
	diagnoseEvery = time.Minute
	// fadeSlack is how long a finished deletion may stay for the next Report to drop it, and so cost no diagnosis.
	fadeSlack = 500 * time.Millisecond
	// holdBack is how long a settled Report stands while a change is being read, so that rows do not flicker.
	holdBack = 300 * time.Millisecond
	// primedAnyway is how long after the lists a view counts as whole, where new deletions keep it from settling.
	primedAnyway = 10 * time.Second
)

// subscription is one consumer of Reports.
type subscription struct {
	*Engine
	watcher *reader
	focus   model.Focus
	reports chan *model.Report
}

// Subscribe implements model.Monitor.
func (e *Engine) Subscribe(ctx context.Context, focus model.Focus) <-chan *model.Report {
	s := subscription{Engine: e, watcher: e.startWatching(), focus: focus, reports: make(chan *model.Report, 1)}
	ctx, cancel := e.whileOpen(ctx)
	e.reads.start(func() {
		defer cancel()
		defer close(s.reports)
		if s.connect(ctx) {
			s.publish(ctx)
		}
	})
	return s.reports
}

// startWatching returns the reader that watches, which all subscriptions share.
func (e *Engine) startWatching() *reader {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.current.mode == listOnce {
		watcher := e.newReader(e.lifetime, watch)
		if e.served != nil {
			watcher.setDiscovery(*e.served)
		}
		e.current = watcher
		e.reads.start(func() { e.types.follow(watcher.typesChanged) })
	}
	return e.current
}

// connect reports whether discovery worked before the context ended. Until then, a Report holds the error.
func (s subscription) connect(ctx context.Context) bool {
	err := s.awaitTypes(ctx)
	if err != nil && ctx.Err() == nil {
		s.send(&model.Report{Status: model.Status{Err: err}})
	}
	select {
	case <-s.watcher.typesKnown:
		return true
	case <-ctx.Done():
		return false
	}
}

func (s subscription) publish(ctx context.Context) {
	if len(s.focus.Objects) == 0 {
		// CRDs and APIServices say when types come and go, also when they are not in focus themselves.
		s.watcher.run(func(v *index.View) {
			v.List(model.Query{Kind: model.KindCRD})
			v.List(model.Query{Kind: model.KindAPIService})
		})
	}
	var heldUntil, listed, rested time.Time
	var wasSettled, primed bool
	var sent *model.Report
	for ctx.Err() == nil {
		report, pass, wake := s.nextReport()
		if listed.IsZero() && report.Status.Listed {
			listed = s.clock.Now()
		}
		primed = primed || pass.settled || report.Status.Listed && s.clock.Since(listed) > primedAnyway
		report.Status.Primed = primed
		if wasSettled && !pass.settled {
			heldUntil = s.clock.Now().Add(holdBack)
		}
		wasSettled = pass.settled
		if pass.settled || !s.clock.Now().Before(heldUntil) {
			sent = report
			s.send(report)
		} else {
			wake = earliest(wake, heldUntil, s.clock.Now())
		}

		// A costly diagnosis leaves the watches at least as much time as it takes.
		owed := max(rested.Sub(s.clock.Now()), -savedRest-pass.cost) + max(publishEvery, 2*pass.cost)
		rested = s.clock.Now().Add(owed)
		sent = s.awaitChange(ctx, pass.changed, wake, sent)
		if s.focus.Announce && primed && s.await(ctx, pass.begun, rested.Sub(s.clock.Now())) {
			sent = s.announce(sent)
		}
		s.await(ctx, nil, rested.Sub(s.clock.Now()))
	}
}

// awaitChange waits for a change, or until a diagnosis is due anyway. Meanwhile it sends the last Report again with
// a later time, since nothing else of it is out of date. It returns what is then the last.
func (s subscription) awaitChange(
	ctx context.Context, changed <-chan struct{}, wait time.Duration, last *model.Report,
) *model.Report {
	due := s.clock.Now().Add(wait)
	for {
		now := s.clock.Now()
		wait = min(due.Sub(now), untilNext(refreshEvery, now))
		if s.await(ctx, changed, wait) || ctx.Err() != nil || !s.clock.Now().Before(due) {
			return last
		}
		last = new(*last)
		last.Now = s.source.Now().UTC().Truncate(time.Second)
		s.send(last)
	}
}

// await reports whether a signal has come by the end of a wait, which may be over already.
func (s subscription) await(ctx context.Context, signal <-chan struct{}, wait time.Duration) bool {
	if wait > 0 {
		select {
		case <-signal:
		case <-s.clock.After(wait):
		case <-ctx.Done():
		}
	}
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// announce sends the last Report again with the deletions that have begun, since their diagnosis may be a while.
// It returns what is then the last.
func (s subscription) announce(last *model.Report) *model.Report {
	var report *model.Report
	s.watcher.run(func(v *index.View) { report = s.planner.Announce(v, last, s.focus.Namespace) })
	if report == nil {
		return last
	}
	s.send(report)
	return report
}

// nextReport diagnoses once. It also says how soon the passing of time alone could change the Report.
func (s subscription) nextReport() (*model.Report, pass, time.Duration) {
	var report *model.Report
	var fades time.Time
	p := s.watcher.run(func(v *index.View) {
		report = s.diagnose(v, s.focus)
		report.Finished, fades = v.Index().Finished(s.watcher.now())
		v.Evict()
		for _, there := range v.Entered() {
			there.Evict()
			finished, _ := there.Index().Finished(s.watcher.now())
			report.Finished = append(report.Finished, finished...)
		}
	})
	wake := untilNext(diagnoseEvery, s.clock.Now())
	if !fades.IsZero() {
		wake = earliest(wake, fades.Add(fadeSlack), s.watcher.now())
	}
	if !s.Origin().Offline {
		wake = earliest(wake, p.deadline, s.source.Now())
	}
	return report, p, wake
}

// untilNext ends at the same moment for every context of a fleet, whose Reports are then merged and drawn together.
func untilNext(period time.Duration, now time.Time) time.Duration {
	return now.Truncate(period).Add(period).Sub(now)
}

// earliest shortens a wait so that it ends just after a moment, unless that is zero.
func earliest(wait time.Duration, moment, now time.Time) time.Duration {
	if moment.IsZero() {
		return wait
	}
	return min(wait, moment.Sub(now)+time.Millisecond)
}

// send replaces a Report that has not been taken.
func (s subscription) send(report *model.Report) {
	select {
	case <-s.reports:
	default:
	}
	s.reports <- report
}
