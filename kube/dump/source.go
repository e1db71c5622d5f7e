package dump

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/record"
)

// Source implements model.Source and model.Rehearser. A rehearsal changes only its memory.
type Source struct {
	origin   model.Origin
	recorder record.Recorder
	now      time.Time
	served   model.Discovery
	notices  []model.Notice
	// snapshot says what was read. A plain dump has none, and counts each kind in it as read.
	snapshot *model.Snapshot
	// strays names the files that hold no objects, and damaged those that begin to and are not whole.
	strays  []string
	damaged []model.Gap
	warned  bool

	mu       sync.RWMutex
	objects  store
	watchers map[*watcher]struct{}
	edits    int
}

type watcher struct {
	scope model.Key
	emit  func(model.Event)
}

// Origin implements model.Source.
func (s *Source) Origin() model.Origin { return s.origin }

// Now implements model.Source. It stands still.
func (s *Source) Now() time.Time { return s.now }

// Discover implements model.Source.
func (s *Source) Discover(context.Context) (model.Discovery, error) { return s.served, nil }

// recorded returns what the snapshot's own read of a scope met.
func (s *Source) recorded(want model.Want) error {
	if s.snapshot == nil {
		return nil
	}
	scope, resource, err := want.Scope(), want.Type.Name(), model.ErrNotRecorded
	if scope.Kind == model.KindEvent {
		// Events were read only where something was deleting, and a rehearsal may start a deletion elsewhere.
		err = nil
	}
	for _, read := range s.snapshot.Scopes {
		switch {
		case read.Resource != resource,
			!(model.Key{Kind: scope.Kind, Namespace: read.Namespace, Name: read.Name}).Covers(scope):
		case read.Error == "":
			return nil
		case read.Forbidden:
			err = model.Classify(model.ErrForbidden, read.Error)
		default:
			err = errors.New(read.Error)
		}
	}
	return err
}

// List implements model.Source.
func (s *Source) List(_ context.Context, want model.Want, emit func(model.Event)) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	s.list(want, emit)
}

func (s *Source) list(want model.Want, emit func(model.Event)) bool {
	if err := s.recorded(want); err != nil {
		emit(model.Event{Op: model.Failed, Err: err})
		return false
	}
	event := model.Event{Op: model.Put}
	for body := range s.objects.within(want.Scope()) {
		event.Objects = append(event.Objects, body.Object)
	}
	if want.Type.GroupKind() == model.KindEvent {
		event.Notices = slices.DeleteFunc(slices.Clone(s.notices), func(notice model.Notice) bool { return !notice.Warning })
	}
	emit(model.Event{Op: model.Listing})
	emit(event)
	emit(model.Event{Op: model.Synced})
	return true
}

// Watch implements model.Source. Its changes come from rehearsals.
func (s *Source) Watch(ctx context.Context, want model.Want, emit func(model.Event)) {
	w := &watcher{want.Scope(), emit}
	s.mu.Lock()
	if s.list(want, emit) {
		s.watchers[w] = struct{}{}
	}
	s.mu.Unlock()
	<-ctx.Done()
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.watchers, w)
}

// Fetch implements model.Source.
func (s *Source) Fetch(_ context.Context, want model.Want) ([]model.Body, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Collect(s.objects.within(want.Scope())), nil
}

// Events implements model.Source.
func (s *Source) Events(_ context.Context, o *model.Object) ([]model.Notice, error) {
	return slices.DeleteFunc(slices.Clone(s.notices), func(notice model.Notice) bool { return notice.About != o.UID }), nil
}

// Log implements model.Source.
func (*Source) Log(context.Context, model.LogWant) (string, error) { return "", model.ErrNoLogs }

// Write implements model.Source.
func (*Source) Write(context.Context, model.Step, model.WriteOptions) (*model.Body, error) {
	return nil, errors.New("a dump cannot be written to")
}

// User implements model.Source.
func (*Source) User(context.Context) (string, error) { return "", errors.New("a dump has no user") }
