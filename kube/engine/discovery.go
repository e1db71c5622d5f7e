package engine

import (
	"context"
	"math"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/clock"

	"github.com/limbo/limbo/model"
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
