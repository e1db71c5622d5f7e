package engine

import (
	"context"
	"math"
	"reflect"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/limbo/limbo/model"
)

// afterAChange paces discovery after a CRD or an APIService has changed, which the server takes a while to show.
var afterAChange = []time.Duration{200 * time.Millisecond, time.Second, 5 * time.Second}

// untilItWorks paces discovery for as long as the server, or one of its API groups, does not answer.
func untilItWorks() wait.Backoff {
	return wait.Backoff{Duration: time.Second, Factor: 2, Steps: math.MaxInt, Cap: 30 * time.Second}
}

func (e *Engine) discovery() *model.Discovery {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.served
}

// awaitTypes returns once the Source's types are known. After a failure, the next call tries again.
func (e *Engine) awaitTypes(ctx context.Context) error {
	if e.discovery() != nil {
		return nil
	}
	result := make(chan error, 1)
	e.reads.start(func() {
		_, err := e.discover(ifUnknown)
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
func (e *Engine) discover(when occasion) (changed bool, err error) {
	e.discovering <- struct{}{}
	defer func() { <-e.discovering }()
	if when == ifUnknown && e.discovery() != nil {
		return false, nil
	}
	found, err := e.source.Discover(e.lifetime)
	if err != nil {
		return false, err
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	if reflect.DeepEqual(e.served, &found) {
		return false, nil
	}
	e.served = &found
	e.current.setDiscovery(found)
	return true, nil
}

// followTypes repeats discovery after each hint that types have changed, and while any of it fails.
func (e *Engine) followTypes(hints <-chan struct{}) {
	retries := untilItWorks()
	var delays []time.Duration
	var due <-chan time.Time
	var err error
	for {
		served := e.discovery()
		switch failing := err != nil || served == nil || len(served.Failed) > 0; {
		case due != nil:
		case len(delays) > 0:
			due = e.clock.After(delays[0])
		case failing:
			due = e.clock.After(retries.Step())
		default:
			retries = untilItWorks()
		}

		select {
		case <-e.lifetime.Done():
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
			if changed, err = e.discover(always); changed {
				delays = afterAChange
			}
			if len(delays) > 0 {
				delays = delays[1:]
			}
		}
	}
}
