// Package fleet is the Monitor of several contexts. Each has an engine of its own, so that none waits for another.
package fleet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/limbo/limbo/model"
)

// Fleet implements model.Monitor.
type Fleet struct {
	origin model.Origin
	open   map[string]func() (model.Monitor, error)

	lifetime context.Context
	stop     context.CancelFunc
	workers  sync.WaitGroup

	mu sync.Mutex
	// hubs holds, for each context that has been read, the open one that leads to it.
	hubs map[string]string
}

var _ model.Monitor = (*Fleet)(nil)

var errWhichContext = errors.New("several contexts are open, and this is for one at a time")

// New opens each of the origin's Contexts when it is first needed.
func New(origin model.Origin, open func(context string) (model.Monitor, error)) *Fleet {
	f := &Fleet{origin: origin, open: map[string]func() (model.Monitor, error){}, hubs: map[string]string{}}
	f.lifetime, f.stop = context.WithCancel(context.Background())
	for _, name := range origin.Contexts {
		f.open[name] = sync.OnceValues(func() (model.Monitor, error) {
			if err := f.lifetime.Err(); err != nil {
				return nil, err
			}
			return open(name)
		})
	}
	return f
}

// Origin implements model.Monitor.
func (f *Fleet) Origin() model.Origin { return f.origin }

// leadingTo returns the Monitor of a context that is open, or else of the hub whose member that is.
func (f *Fleet) leadingTo(context string) (model.Monitor, error) {
	if f.open[context] == nil {
		f.mu.Lock()
		hub := f.hubs[context]
		f.mu.Unlock()
		if hub == "" {
			return nil, fmt.Errorf("context %q is not open", context)
		}
		context = hub
	}
	return f.open[context]()
}

// In implements model.Monitor.
func (f *Fleet) In(context string) model.Monitor {
	if monitor, err := f.leadingTo(context); err == nil {
		return monitor
	}
	return f
}

// Read implements model.Monitor. A rule runs on one context, which In chooses.
func (*Fleet) Read(context.Context, func(model.View)) error { return errWhichContext }

// Snapshot implements model.Monitor.
func (*Fleet) Snapshot(context.Context, string) (*model.Snapshot, error) { return nil, errWhichContext }

// Objects implements model.Monitor. It leaves out the contexts that have not answered yet.
func (f *Fleet) Objects(ctx context.Context, namespace string) ([]*model.Object, error) {
	f.mu.Lock()
	read := maps.Clone(f.hubs)
	f.mu.Unlock()
	var all []*model.Object
	for _, name := range f.origin.Contexts {
		if read[name] != name {
			continue
		}
		objects, err := f.In(name).Objects(ctx, namespace)
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

// Inspect implements model.Monitor.
func (f *Fleet) Inspect(ctx context.Context, ref model.Ref) (model.Detail, error) {
	monitor, err := f.leadingTo(ref.Context)
	if err != nil {
		return model.Detail{}, err
	}
	return monitor.Inspect(ctx, ref)
}

// Logs implements model.Monitor.
func (f *Fleet) Logs(ctx context.Context, request model.LogRequest) ([]model.Log, error) {
	monitor, err := f.leadingTo(request.Object.Context)
	if err != nil {
		return nil, err
	}
	return monitor.Logs(ctx, request)
}

// Plan implements model.Monitor.
func (f *Fleet) Plan(ctx context.Context, intent model.Intent) (*model.Plan, error) {
	if intent.Context == "" && len(intent.Targets) > 0 {
		intent.Context = intent.Targets[0].Context
	}
	monitor, err := f.leadingTo(intent.Context)
	if err != nil {
		return nil, err
	}
	intent.Context = monitor.Origin().Label
	return monitor.Plan(ctx, intent)
}

// Apply implements model.Monitor.
func (f *Fleet) Apply(ctx context.Context, plan *model.Plan) (model.Run, error) {
	monitor, err := f.leadingTo(plan.Intent.Context)
	if err != nil {
		return model.Run{}, err
	}
	return monitor.Apply(ctx, plan)
}

// Close implements model.Monitor.
func (f *Fleet) Close() error {
	f.stop()
	var closing errgroup.Group
	for _, open := range f.open {
		closing.Go(func() error {
			if monitor, err := open(); err == nil {
				return monitor.Close()
			}
			return nil
		})
	}
	err := closing.Wait()
	f.workers.Wait()
	return err
}
