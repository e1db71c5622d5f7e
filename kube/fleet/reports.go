package fleet

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/merge"
)

// mergeEvery is the least time between two Reports.
const mergeEvery = 100 * time.Millisecond

// Report implements model.Monitor. A context that is down is a gap, unless all are.
func (f *Fleet) Report(ctx context.Context, focus model.Focus) (*model.Report, error) {
	if len(focus.Objects) > 0 {
		return nil, errWhichContext
	}
	parts := f.noParts()
	var reads sync.WaitGroup
	for i := range parts {
		reads.Go(func() { parts[i].Report = f.reportOf(ctx, parts[i].Context, focus) })
	}
	reads.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(parts, func(part merge.Part) bool { return part.Report.Status.Err == nil }) {
		return nil, fmt.Errorf("no context could be read; %s: %w", parts[0].Context, parts[0].Report.Status.Err)
	}
	return merge.Reports(f.origin, parts), nil
}

func (f *Fleet) noParts() []merge.Part {
	parts := make([]merge.Part, len(f.origin.Contexts))
	for i, name := range f.origin.Contexts {
		parts[i].Context = name
	}
	return parts
}

func (f *Fleet) reportOf(ctx context.Context, name string, focus model.Focus) *model.Report {
	monitor, err := f.open[name]()
	if err != nil {
		return down(err)
	}
	report, err := monitor.Report(ctx, focus)
	if err != nil {
		return down(err)
	}
	f.noteRoutes(name, report)
	return report
}

func down(err error) *model.Report { return &model.Report{Status: model.Status{Err: err}} }

// noteRoutes remembers that a context has answered, and which members it leads to.
func (f *Fleet) noteRoutes(name string, report *model.Report) {
	if report.Status.Err != nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.hubs[name] = name
	for context := range report.Origins {
		if f.open[context] == nil {
			f.hubs[context] = name
		}
	}
}

// subscription gathers the latest Report of each context.
type subscription struct {
	*Fleet
	changed chan struct{}

	partsMu sync.Mutex
	parts   []merge.Part
}

// Subscribe implements model.Monitor. Its first Report comes at once, with every context loading.
func (f *Fleet) Subscribe(parent context.Context, focus model.Focus) <-chan *model.Report {
	ctx, cancel := context.WithCancel(parent)
	unlink := context.AfterFunc(f.lifetime, cancel)
	s := &subscription{Fleet: f, changed: make(chan struct{}, 1), parts: f.noParts()}
	reports := make(chan *model.Report, 1)
	f.workers.Go(func() {
		for i, name := range f.origin.Contexts {
			// One at a time, since it only takes processor time, which the first frame needs too.
			monitor, err := f.open[name]()
			if err != nil {
				s.take(i, down(err))
				continue
			}
			f.workers.Go(func() {
				for report := range monitor.Subscribe(ctx, focus) {
					s.take(i, report)
				}
			})
		}
	})
	f.workers.Go(func() {
		defer close(reports)
		defer unlink()
		s.publish(ctx, reports)
	})
	return reports
}

func (s *subscription) take(i int, report *model.Report) {
	s.noteRoutes(s.origin.Contexts[i], report)
	s.partsMu.Lock()
	s.parts[i].Report = report
	s.partsMu.Unlock()
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

func (s *subscription) publish(ctx context.Context, reports chan *model.Report) {
	for ctx.Err() == nil {
		s.partsMu.Lock()
		parts := slices.Clone(s.parts)
		s.partsMu.Unlock()
		began := time.Now()
		report := merge.Reports(s.origin, parts)
		rest := time.After(max(mergeEvery, 4*time.Since(began)))
		select {
		case <-reports:
		default:
		}
		reports <- report
		select {
		case <-s.changed:
			<-rest
		case <-ctx.Done():
		}
	}
}
