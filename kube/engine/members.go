package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/limbo/limbo/model/index"
)

const (
	// loadingMembers is how many members may have a first read under way at once.
	loadingMembers = 16
	// watchedMembers is how many may be followed at once, besides the contexts that the user has opened.
	watchedMembers = 64
	// letGoAfter outlasts two of a subscription's refreshes, each of which looks at every member that it needs.
	letGoAfter = 25 * time.Second
)

var errTooManyMembers = fmt.Errorf("limbo is following %d other members, which is its limit", watchedMembers)

// member is a hub's member that a rule has looked at. The hub's lock guards it.
type member struct {
	lastEntered time.Time
	// stop is nil until it is dialled, and reader until it has a Source.
	stop       context.CancelFunc
	reader     *reader
	connecting bool
	// err is why the first try to connect failed.
	err error
}

func (m *member) loading() bool { return m.connecting || m.reader != nil && m.reader.reading > 0 }

// readMembers starts the reads that a rule has missed in members, and dials as many more as there is room for.
func (r *reader) readMembers(view *index.View) {
	var waiting []string
	for context, there := range view.Entered() {
		if r.members[context] == nil {
			r.members[context] = &member{}
		}
		m := r.members[context]
		m.lastEntered = r.clock.Now()
		if m.reader != nil {
			m.reader.startReads(there)
		} else if m.stop == nil {
			waiting = append(waiting, context)
		}
	}
	r.letIdleMembersGo()
	open := view.Origin().Routes.Open
	loading, watched := r.countMembers(open)
	slices.Sort(waiting)
	for _, context := range waiting {
		switch isOpen := slices.Contains(open, context); {
		case r.mode == watch && watched >= watchedMembers && !isOpen:
			r.turnAway(context)
		case loading < loadingMembers:
			r.dial(context)
			loading++
			if !isOpen {
				watched++
			}
		}
	}
}

func (r *reader) countMembers(open []string) (loading, watched int) {
	for context, m := range r.members {
		if m.loading() {
			loading++
		}
		if m.stop != nil && !slices.Contains(open, context) {
			watched++
		}
	}
	return loading, watched
}

// turnAway leaves a member unread until there is room, so that the hub's answer can settle.
func (r *reader) turnAway(context string) {
	if m := r.members[context]; m.err == nil {
		m.err = errTooManyMembers
		r.ix.Member(context).FailToConnect(m.err)
		r.wake()
	}
}

func (r *reader) letIdleMembersGo() {
	for context, m := range r.members {
		if r.mode != watch || r.clock.Since(m.lastEntered) < letGoAfter {
			continue
		}
		if m.stop != nil {
			m.stop()
		}
		delete(r.members, context)
		r.ix.ForgetMember(context)
		// Nothing that is read depends on how a connection ended.
		r.workers.start(func() { _ = r.sources.release(context) })
	}
}

// dial connects to a member and finds its types. A reader that watches goes on trying.
func (r *reader) dial(label string) {
	m, ix := r.members[label], r.ix.Member(label)
	ctx, stop := context.WithCancel(r.ctx)
	m.stop, m.connecting = stop, true
	r.began()
	connected := func(err error) {
		r.update(func(*index.Index) bool {
			if m.connecting, m.err = false, err; err != nil {
				ix.FailToConnect(err)
			}
			r.answered()
			return true
		})
	}
	r.workers.start(func() {
		source, err := r.sources.at(label)
		if err != nil {
			connected(err)
			return
		}
		there := r.readerOn(ctx, source, ix)
		r.update(func(*index.Index) bool {
			ix.Connect(source.Origin(), source.Now)
			m.reader = there
			return false
		})
		types := &discoverer{lifetime: ctx, source: source, clock: r.clock, tell: there.setDiscovery}
		_, err = types.discover(always)
		connected(err)
		if r.mode == watch {
			types.follow(there.typesChanged)
		}
	})
}

// keepFailedMembers spares another reader the wait for members that are known not to answer.
func (r *reader) keepFailedMembers(other *reader) {
	for context, m := range r.members {
		if m.err != nil && !errors.Is(m.err, errTooManyMembers) && len(r.ix.Member(context).Discovery().Types) == 0 {
			other.members[context] = &member{stop: func() {}, err: m.err}
			other.ix.Member(context).FailToConnect(m.err)
		}
	}
}
