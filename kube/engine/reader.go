package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/utils/clock"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/index"
)

// mode says how a reader reads a scope.
type mode int

const (
	listOnce mode = iota
	watch
)

// reader runs rules against an Index, and reads from the Source whatever they miss.
// Nothing is read that no rule has asked for.
type reader struct {
	*readers
	ctx    context.Context
	source model.Source
	// typesKnown is closed once discovery has worked.
	typesKnown chan struct{}
	// typesChanged is signalled when discovery may be out of date.
	typesChanged chan struct{}

	ix *index.Index
	// begun is closed and replaced when the Index learns of a deletion.
	begun chan struct{}
	// stops ends the reads of each kind.
	stops map[model.Kind][]context.CancelFunc
	// reading is this reader's share of those under way.
	reading int
}

// readers is what a hub's reader shares with those of its members, since one rule reads them all.
type readers struct {
	sources *sources
	clock   clock.Clock
	workers *workers
	mode    mode

	// mu also guards what each reader holds.
	mu      sync.Mutex
	members map[string]*member
	// underway counts the reads that have not given their first answer.
	underway int
	// changed is closed and replaced when a rule could answer differently; idle, when no read is under way.
	changed, idle chan struct{}
}

func (e *Engine) newReader(ctx context.Context, mode mode) *reader {
	shared := &readers{
		sources: e.sources,
		clock:   e.clock,
		workers: &e.reads,
		mode:    mode,
		members: map[string]*member{},
		changed: make(chan struct{}),
		idle:    make(chan struct{}),
	}
	return shared.readerOn(ctx, e.source, index.New(e.Origin()))
}

func (shared *readers) readerOn(ctx context.Context, source model.Source, ix *index.Index) *reader {
	return &reader{
		readers:      shared,
		ctx:          ctx,
		source:       source,
		typesKnown:   make(chan struct{}),
		typesChanged: make(chan struct{}, 1),
		ix:           ix,
		begun:        make(chan struct{}),
		stops:        map[model.Kind][]context.CancelFunc{},
	}
}

// pass is what came of running a rule once.
type pass struct {
	settled              bool
	cost                 time.Duration
	deadline             time.Time
	changed, idle, begun <-chan struct{}
}

// run runs a rule once, with the Index held still, and starts the reads that it missed.
func (r *reader) run(rule func(*index.View)) pass {
	r.mu.Lock()
	defer r.mu.Unlock()
	began := r.clock.Now()
	view := r.ix.View(r.source.Now())
	rule(view)
	changed := r.changed
	r.startReads(view)
	r.readMembers(view)
	return pass{view.Settled(), r.clock.Since(began), view.Deadline(), changed, r.idle, r.begun}
}

func (r *reader) startReads(view *index.View) {
	scopes, bodies := view.Wants()
	for _, want := range scopes {
		r.startScope(want)
	}
	r.startFetches(bodies)
}

// ask runs a rule until it misses nothing.
func (r *reader) ask(ctx context.Context, rule func(*index.View)) error {
	for {
		p := r.run(rule)
		if p.settled {
			return nil
		}
		// While many reads come in, running again for each would cost more than the reads.
		select {
		case <-p.idle:
			continue
		case <-r.clock.After(max(publishEvery, 10*p.cost)):
		case <-ctx.Done():
		}
		select {
		case <-p.changed:
		case <-ctx.Done():
		case <-r.ctx.Done():
		}
		if err := errors.Join(ctx.Err(), r.ctx.Err()); err != nil {
			return err
		}
	}
}

// update changes the Index, and wakes whoever waits if that matters.
func (r *reader) update(change func(*index.Index) (matters bool)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.ix.Beginnings()
	if change(r.ix) {
		r.wake()
	}
	if r.ix.Beginnings() > before {
		close(r.begun)
		r.begun = make(chan struct{})
	}
}

// wake has every rule that waits run again. The lock is held.
func (r *reader) wake() {
	r.ix.ForgetReads()
	close(r.changed)
	r.changed = make(chan struct{})
}

// began counts a read as under way. The lock is held.
func (r *reader) began() {
	r.reading++
	r.underway++
}

// answered ends a read that was under way. The lock is held.
func (r *reader) answered() {
	r.reading--
	if r.underway--; r.underway == 0 {
		close(r.idle)
		r.idle = make(chan struct{})
	}
}

// now times what happens to limbo's view. A dump's own time stands still.
func (r *reader) now() time.Time {
	if r.source.Origin().Offline {
		return r.clock.Now()
	}
	return r.source.Now()
}

func (r *reader) startScope(want model.Want) {
	scope := want.Scope()
	if !r.ix.Begin(scope) {
		return
	}
	ctx, stop := context.WithCancel(r.ctx)
	r.stops[scope.Kind] = append(r.stops[scope.Kind], stop)
	if r.mode == listOnce {
		r.ix.NoteList(r.source.Now())
	}
	r.began()
	answered := sync.OnceFunc(r.answered)
	emit := func(event model.Event) {
		r.update(func(ix *index.Index) bool {
			if ctx.Err() != nil {
				return false
			}
			if event.Op == model.Synced || event.Op == model.Failed {
				answered()
			}
			return ix.Apply(scope, event, r.now())
		})
		definesTypes := scope.Kind == model.KindCRD || scope.Kind == model.KindAPIService
		if definesTypes && event.Err == nil || errors.Is(event.Err, model.ErrNotFound) {
			select {
			case r.typesChanged <- struct{}{}:
			default:
			}
		}
	}
	r.workers.start(func() {
		if r.mode == watch {
			r.source.Watch(ctx, want, emit)
		} else {
			r.source.List(ctx, want, emit)
		}
		r.update(func(*index.Index) bool { answered(); return false })
	})
}

func (r *reader) setDiscovery(discovery model.Discovery) {
	r.update(func(ix *index.Index) bool {
		for _, kind := range ix.SetDiscovery(discovery) {
			for _, stop := range r.stops[kind] {
				stop()
			}
			delete(r.stops, kind)
		}
		select {
		case <-r.typesKnown:
		default:
			close(r.typesKnown)
		}
		return true
	})
}

// fresh returns a reader that has seen nothing yet, and so reads from the server. It does not
// wait again for a scope that is known not to answer, and keeps what previews have met.
func (e *Engine) fresh(ctx context.Context) *reader {
	r := e.reader()
	r.mu.Lock()
	defer r.mu.Unlock()
	other := e.newReader(ctx, listOnce)
	other.ix.SetDiscovery(r.ix.Discovery())
	for scope, err := range r.ix.Scopes() {
		if err != nil {
			other.ix.Begin(scope)
			other.ix.Apply(scope, model.Event{Op: model.Failed, Err: err}, r.now())
		}
	}
	for _, refusal := range r.ix.Refusals() {
		other.ix.NoteRefusal(refusal)
	}
	r.keepFailedMembers(other)
	return other
}
