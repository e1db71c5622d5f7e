package engine

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/limbo/limbo/model"
)

// sources holds an Engine's own Source, and that of each member while it is in use.
type sources struct {
	own     model.Source
	connect func(context string) (model.Source, error)

	mu      sync.Mutex
	members map[string]func() (model.Source, error)
}

func newSources(own model.Source, connect func(string) (model.Source, error)) *sources {
	return &sources{own: own, connect: connect, members: map[string]func() (model.Source, error){}}
}

// at returns the Source of the objects that have a context.
func (s *sources) at(context string) (model.Source, error) {
	if context == "" || context == s.own.Origin().Label {
		return s.own, nil
	}
	if s.connect == nil {
		return nil, fmt.Errorf("limbo knows no way to context %q", context)
	}
	s.mu.Lock()
	open := s.members[context]
	if open == nil {
		open = sync.OnceValues(func() (model.Source, error) { return s.connect(context) })
		s.members[context] = open
	}
	s.mu.Unlock()
	return open()
}

// release closes a member's Source, which still finishes what it has begun. Dumps stay, with their rehearsals.
func (s *sources) release(context string) error {
	if s.own.Origin().Offline {
		return nil
	}
	s.mu.Lock()
	open := s.members[context]
	delete(s.members, context)
	s.mu.Unlock()
	if open == nil {
		return nil
	}
	source, _ := open()
	return closeSource(source)
}

func (s *sources) close() error {
	s.mu.Lock()
	contexts := slices.Collect(maps.Keys(s.members))
	s.mu.Unlock()
	err := closeSource(s.own)
	for _, context := range contexts {
		err = errors.Join(err, s.release(context))
	}
	return err
}

func closeSource(source model.Source) error {
	if closer, ok := source.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
