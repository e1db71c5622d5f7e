package engine

import (
	"context"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/index"
)

const (
	// publishEvery is the least time between two Reports.
	publishEvery = 50 * time.Millisecond
	// refreshEvery is the most, since a cause can have an age in its words.
	refreshEvery = 10 * time.Second
	// holdBack is how long a settled Report stands while a change is being read, so that rows do not flicker.
	holdBack = 300 * time.Millisecond
)

// Publish starts the Reports. It is called once, on an Engine that follows.
func (e *Engine) Publish(focus model.Focus) {
	e.focus = focus
	go e.publish(e.reader.ctx)
}

// Reports implements model.Monitor.
func (e *Engine) Reports() <-chan *model.Report { return e.reports }

func (e *Engine) publish(ctx context.Context) {
	defer close(e.reports)
	if err := e.ready(ctx); err != nil {
		e.send(&model.Report{Status: model.Status{Err: err}})
		return
	}
	if len(e.focus.Objects) == 0 {
		// These say when types come and go, also when they are not in focus themselves.
		e.reader.run(func(v *index.View) {
			v.List(model.Query{Kind: model.KindCRD})
			v.List(model.Query{Kind: model.KindAPIService})
		})
	}
	var heldSince time.Time
	for wasSettled := false; ctx.Err() == nil; {
		var report *model.Report
		var fades time.Time
		p := e.reader.run(func(v *index.View) {
			report = e.diagnose(v, e.focus)
			report.Finished, fades = e.reader.ix.Finished(e.reader.clock())
			v.Evict()
		})
		wake := earliest(refreshEvery, fades, e.reader.clock())
		if !e.Origin().Offline {
			wake = earliest(wake, p.deadline, e.Source.Now())
		}
		if wasSettled && !p.settled {
			heldSince = time.Now()
		}
		if wasSettled = p.settled; p.settled || time.Since(heldSince) >= holdBack {
			e.send(report)
		} else {
			wake = min(wake, holdBack-time.Since(heldSince))
		}

		// A costly diagnosis leaves the watches at least as much time as it takes.
		rest := time.After(max(publishEvery-p.cost, p.cost))
		select {
		case <-p.changed:
		case <-time.After(wake):
		case <-ctx.Done():
		}
		select {
		case <-rest:
		case <-ctx.Done():
		}
	}
}

// earliest shortens a wait so that it ends just after a moment, unless that is zero.
func earliest(wait time.Duration, moment, now time.Time) time.Duration {
	if moment.IsZero() {
		return wait
	}
	return min(wait, moment.Sub(now)+time.Millisecond)
}

// send replaces a Report that has not been taken.
func (e *Engine) send(report *model.Report) {
	select {
	case <-e.reports:
	default:
	}
	e.reports <- report
}
