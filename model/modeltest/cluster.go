package modeltest

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/diagnose"
	"github.com/limbo/limbo/model/index"
	"github.com/limbo/limbo/model/plan"
)

// Cluster is some objects, and the systems that know them.
type Cluster struct {
	// MinorVersion is the server's, and may be changed.
	MinorVersion int

	t       testing.TB
	systems model.Systems
	now     time.Time
	types   []*model.Type
	bodies  []model.Body
	notices []model.Notice
}

// Copy makes a Cluster of all that a Source holds. What is not among it counts as missing.
func Copy(t testing.TB, systems model.Systems, source model.Source) *Cluster {
	t.Helper()
	discovery, err := source.Discover(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	c := &Cluster{t: t, systems: systems, now: source.Now(), types: discovery.Types, MinorVersion: discovery.MinorVersion}
	for _, served := range discovery.Types {
		want := model.Want{Type: served}
		source.List(t.Context(), want, func(event model.Event) { c.notices = append(c.notices, event.Notices...) })
		bodies, err := source.Fetch(t.Context(), want)
		if err != nil {
			t.Fatal(err)
		}
		c.bodies = append(c.bodies, bodies...)
	}
	return c
}

// Objects returns all that there are.
func (c *Cluster) Objects() []*model.Object {
	objects := make([]*model.Object, len(c.bodies))
	for i, body := range c.bodies {
		objects[i] = body.Object
	}
	return objects
}

// Body returns an object that is named as in "Pod web/frontend".
func (c *Cluster) Body(name string) model.Body {
	c.t.Helper()
	i := slices.IndexFunc(c.bodies, func(body model.Body) bool { return body.Object.String() == name })
	if i < 0 {
		c.t.Fatalf("there is no %s", name)
	}
	return c.bodies[i]
}

// Refs points at some objects.
func (c *Cluster) Refs(names ...string) []model.Ref {
	c.t.Helper()
	refs := make([]model.Ref, len(names))
	for i, name := range names {
		refs[i] = c.Body(name).Object.Ref()
	}
	return refs
}

// Planner knows the Cluster's systems.
func (c *Cluster) Planner() plan.Planner {
	return plan.Planner{Diagnoser: diagnose.New(c.systems, nil, model.DefaultStuckAfter)}
}

// Fault is a read that fails: of every scope of a kind, or of one object's body. The zero Fault is none.
type Fault struct {
	Kind model.Kind
	// Body is an object of that Kind.
	Body      model.Ref
	Forbidden bool
}

func (f Fault) err() error {
	if f.Forbidden {
		return model.ErrForbidden
	}
	return errors.New("the server has failed")
}

// Run runs a rule until it misses nothing, as the engine does, and returns each read that could have failed.
func (c *Cluster) Run(fault Fault, rule func(model.View)) []Fault {
	ix := index.New(model.Origin{})
	ix.SetDiscovery(model.Discovery{Types: c.types, MinorVersion: c.MinorVersion})
	places := map[*model.Object]int{}
	for i, body := range c.bodies {
		places[body.Object] = i
	}
	var reads []Fault
	for {
		v := ix.View(c.now)
		rule(v)
		if v.Settled() {
			return reads
		}
		scopes, objects := v.Wants()
		for _, want := range scopes {
			if read := (Fault{Kind: want.Type.GroupKind()}); c.list(ix, want.Scope(), fault) && !slices.Contains(reads, read) {
				reads = append(reads, read)
			}
		}
		for _, o := range objects {
			ix.BeginFetch(o)
			reads = append(reads, Fault{Kind: o.Type.GroupKind(), Body: o.Ref()})
			if o.Ref() == fault.Body {
				ix.EndFetch([]*model.Object{o}, nil, fault.err(), c.now)
				continue
			}
			i := places[o]
			ix.EndFetch([]*model.Object{o}, c.bodies[i:i+1], nil, c.now)
		}
	}
}

// list reports whether there was anything in the scope.
func (c *Cluster) list(ix *index.Index, scope model.Key, fault Fault) bool {
	ix.Begin(scope)
	if fault.Kind == scope.Kind && fault.Body.Name == "" {
		ix.Apply(scope, model.Event{Op: model.Failed, Err: fault.err()}, c.now)
		return false
	}
	event := model.Event{Op: model.Put}
	for _, body := range c.bodies {
		if scope.Covers(body.Object.Key()) {
			event.Objects = append(event.Objects, body.Object)
		}
	}
	if scope.Kind == model.KindEvent {
		event.Notices = c.notices
	}
	ix.Apply(scope, event, c.now)
	ix.Apply(scope, model.Event{Op: model.Synced}, c.now)
	return len(event.Objects)+len(event.Notices) > 0
}
