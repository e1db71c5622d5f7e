package engine

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/clock"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// afterAChange paces discovery after a CRD or an APIService has changed, which the server takes a while to show.
var afterAChange = []time.Duration{200 * time.Millisecond, time.Second, 5 * time.Second}

// untilItWorks paces discovery for as long as the server, or one of its API groups, does not answer.
func untilItWorks() wait.Backoff {
	return wait.Backoff{Duration: time.Second, Factor: 2, Steps: math.MaxInt, Cap: 30 * time.Second}
}

// discoverer keeps one Source's types current.
type discoverer struct {
	lifetime context.Context
	source   model.Source
	clock    clock.Clock
	// tell is given each answer that is new.
	tell func(model.Discovery)
	// running lets one discovery run at a time.
	running sync.Mutex
	// doubted is when discovery began to leave out a type that is still defined.
	doubted time.Time
	// served is nil until discovery has worked.
	served atomic.Pointer[model.Discovery]
}

// awaitTypes returns once the Source's types are known. After a failure, the next call tries again.
func (e *Engine) awaitTypes(ctx context.Context) error {
	if e.types.served.Load() != nil {
		return nil
	}
	result := make(chan error, 1)
	e.reads.start(func() {
		_, err := e.types.discover(ifUnknown)
		result <- err
	})
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// occasion says whether a discovery may be skipped.
type occasion bool

const (
	ifUnknown occasion = false
	always    occasion = true
)

// discover asks the Source what it serves, and reports whether the answer is new.
func (d *discoverer) discover(when occasion) (changed bool, err error) {
	d.running.Lock()
	defer d.running.Unlock()
	if when == ifUnknown && d.served.Load() != nil {
		return false, nil
	}
	found, err := d.source.Discover(d.lifetime)
	if err == nil {
		err = d.checkWhole(found)
	}
	if err != nil || reflect.DeepEqual(d.served.Load(), &found) {
		return false, err
	}
	d.tell(found)
	d.served.Store(&found)
	return true, nil
}

// follow repeats discovery after each hint that types have changed, and while any of it fails.
func (d *discoverer) follow(hints <-chan struct{}) {
	retries := untilItWorks()
	var delays []time.Duration
	var due <-chan time.Time
	var err error
	for {
		served := d.served.Load()
		switch failing := err != nil || served == nil || len(served.Failed) > 0; {
		case due != nil:
		case len(delays) > 0:
			due = d.clock.After(delays[0])
		case failing:
			due = d.clock.After(retries.Step())
		default:
			retries = untilItWorks()
		}

		select {
		case <-d.lifetime.Done():
			return
		case <-hints:
			// A burst of hints must not keep putting off the first attempt.
			if len(delays) < len(afterAChange) {
				delays = afterAChange
				due = nil
			}
		case <-due:
			due = nil
			var changed bool
			if changed, err = d.discover(always); changed {
				delays = afterAChange
			}
			if len(delays) > 0 {
				delays = delays[1:]
			}
		}
	}
}

// startingFor is how long a server that has just started gets to serve all of its types again.
const startingFor = time.Minute

var errPartlyServed = errors.New("the server does not serve all of its types yet")

// checkWhole doubts an answer that has lost a type whose definition is still there. A server that is starting gives
// such answers, and the type's objects would pass for gone.
func (d *discoverer) checkWhole(found model.Discovery) error {
	before := d.served.Load()
	if before == nil {
		return nil
	}
	served := map[model.Kind]bool{}
	for _, t := range found.Types {
		served[t.GroupKind()] = true
	}
	isMissing := func(t *model.Type) bool {
		return !served[t.GroupKind()] && found.Failed[t.APIVersion()] == "" && d.mayBeDefined(t, before.Types)
	}
	if !slices.ContainsFunc(before.Types, isMissing) {
		d.doubted = time.Time{}
		return nil
	}
	if d.doubted.IsZero() {
		d.doubted = d.clock.Now()
	}
	if d.clock.Since(d.doubted) < startingFor {
		return errPartlyServed
	}
	d.doubted = time.Time{}
	return nil
}

// mayBeDefined asks the server for a type's CRD, and for the APIService of an aggregated one.
func (d *discoverer) mayBeDefined(t *model.Type, types []*model.Type) bool {
	names := map[model.Kind]string{model.KindCRD: t.Name(), model.KindAPIService: t.Version + "." + t.Group}
	defines := func(body model.Body) bool { return !body.Object.Labels.Has(read.LocalAPILabel) }
	for _, definition := range types {
		if name := names[definition.GroupKind()]; name != "" {
			bodies, err := d.source.Fetch(d.lifetime, model.Want{Type: definition, Name: name})
			if err != nil || slices.ContainsFunc(bodies, defines) {
				return true
			}
		}
	}
	return false
}
