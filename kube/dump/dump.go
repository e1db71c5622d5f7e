// Package dump is the Source that is a set of files: kubectl's output, a snapshot, or the demo.
package dump

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/record"
)

// Options says how a dump is read.
type Options struct {
	Recorder record.Recorder
	// Now overrides the dump's own time.
	Now      time.Time
	ReadOnly bool
	// Label is the context of its objects, for a dump of a member.
	Label string
}

// placeholder stands for a context in commands, so that one from a dump fails when pasted.
const placeholder = "CONTEXT-OF-THIS-DUMP"

// Open reads a file, an archive or a folder tree.
func Open(path string, options Options) (*Source, error) {
	return build(filepath.Base(path), options, func(b *builder) error { return b.readPath(path) })
}

// Read reads a stream.
func Read(name string, from io.Reader, options Options) (*Source, error) {
	return build(name, options, func(b *builder) error { return b.readFile(file{name: name, Reader: from}) })
}

// Members lists those that a snapshot took along.
func (s *Source) Members() []model.Member {
	var members []model.Member
	if s.snapshot != nil {
		for _, taken := range s.snapshot.Members {
			members = append(members, taken.Member)
		}
	}
	return members
}

// Member reads the one that a snapshot took along from the context in the options' Label.
func (s *Source) Member(options Options) (*Source, error) {
	if s.snapshot != nil {
		for _, taken := range s.snapshot.Members {
			if taken.Context == options.Label && taken.Snapshot != nil {
				return build(options.Label, options, func(b *builder) error { return b.useSnapshot(*taken.Snapshot) })
			}
		}
	}
	return nil, model.ErrNotRecorded
}

// demo is a snapshot of the sandbox, which `make demo-data` takes.
//
//go:embed demo.json
var demo []byte

// Demo reads the built-in snapshot.
func Demo(options Options) (*Source, error) { return Read("demo", bytes.NewReader(demo), options) }

func build(name string, options Options, read func(*builder) error) (*Source, error) {
	s := &Source{
		recorder: options.Recorder, objects: store{}, watchers: map[*watcher]struct{}{},
		origin: model.Origin{
			Context: name, Label: options.Label, Namespace: "default", Offline: true, ReadOnly: options.ReadOnly,
			Flags: pairs.List{{Key: "context", Value: placeholder}},
		},
	}
	b := &builder{
		Source:     s,
		types:      map[schema.GroupVersionKind]*model.Type{},
		crdNames:   map[model.Kind]crdNames{},
		ceiling:    time.Now(),
		parseRoom:  MaxBytes,
		unpackRoom: MaxUnpacked,
	}
	if err := read(b); err != nil {
		return nil, err
	}
	if len(s.damaged) > 0 && (!b.recognised || len(b.types) == 0) {
		return nil, fmt.Errorf("%s: %s", s.damaged[0].Resource, s.damaged[0].Error)
	}
	if !b.recognised {
		return nil, fmt.Errorf("%s: there are no Kubernetes objects in it; %s", name, howToDump)
	}
	if snapshot := s.snapshot; snapshot != nil {
		s.served = model.Discovery{Types: snapshot.Types, Failed: snapshot.Undiscovered, MinorVersion: snapshot.MinorVersion}
		s.now = cmp.Or(options.Now, snapshot.Now)
		s.origin.Namespace, s.origin.Extent = cmp.Or(snapshot.Extent, snapshot.Namespace, "default"), snapshot.Extent
		s.origin.Unrecorded = slices.DeleteFunc(slices.Clone(model.Facets), func(facet model.Facet) bool {
			return slices.Contains(snapshot.Facets, facet)
		})
	} else {
		s.served, s.now, s.origin.Partial = b.discovery(), cmp.Or(options.Now, b.newest, b.ceiling), true
	}
	s.served.Damaged = s.damaged
	return s, nil
}
