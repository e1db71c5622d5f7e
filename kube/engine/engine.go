// Package engine is the one loop and the one executor: a Monitor over any Source.
package engine

import (
	"cmp"
	"context"
	"errors"
	"io"
	"reflect"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/index"
	"github.com/limbo/limbo/model/plan"
)

// Options are the parts that an Engine is made of.
type Options struct {
	Source  model.Source
	Planner plan.Planner
	// Journal is not used on a dump.
	Journal model.Journal
	// Follow watches what is read. Without it, each scope is listed once.
	Follow bool
}

// Engine implements model.Monitor.
type Engine struct {
	Options
	reader *reader
	stop   context.CancelFunc
	// discovered is closed once types are known, or err is.
	discovered chan struct{}
	err        error

	focus   model.Focus
	reports chan *model.Report
}

// New returns at once, and finds out in the background what the Source serves.
func New(ctx context.Context, options Options) *Engine {
	ctx, stop := context.WithCancel(ctx)
	e := &Engine{
		Options: options, stop: stop, reader: newReader(ctx, options.Source, options.Follow),
		discovered: make(chan struct{}), reports: make(chan *model.Report, 1),
	}
	go e.discover(ctx)
	return e
}

// Close implements model.Monitor.
func (e *Engine) Close() error {
	e.stop()
	if closer, ok := e.Source.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

// Origin implements model.Monitor.
func (e *Engine) Origin() model.Origin { return e.Source.Origin() }

func (e *Engine) discover(ctx context.Context) {
	var known model.Discovery
	if known, e.err = e.Source.Discover(ctx); e.err == nil {
		e.reader.setDiscovery(known)
	}
	close(e.discovered)

	// Discovery lags behind a CRD or an APIService, so each change is followed by a few looks.
	delays := []time.Duration{200 * time.Millisecond, time.Second, 5 * time.Second}
	var due <-chan time.Time
	for looks := len(delays); e.err == nil && e.Follow; {
		select {
		case <-ctx.Done():
			return
		case <-e.reader.typesChanged:
			if looks > 0 {
				looks, due = 0, time.After(delays[0])
			}
		case <-due:
			found, err := e.Source.Discover(ctx)
			switch looks++; {
			case err != nil:
				looks = len(delays) - 1
			case !reflect.DeepEqual(found, known):
				known, looks = found, 1
				e.reader.setDiscovery(found)
			}
			if looks < len(delays) {
				due = time.After(delays[looks])
			}
		}
	}
}

// ready waits for discovery.
func (e *Engine) ready(ctx context.Context) error {
	select {
	case <-e.discovered:
		return e.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (e *Engine) ask(ctx context.Context, rule func(*index.View)) error {
	if err := e.ready(ctx); err != nil {
		return err
	}
	return e.reader.ask(ctx, rule)
}

// Read runs a rule until all that it asks for has been read. Only its last run counts.
func (e *Engine) Read(ctx context.Context, rule func(model.View)) error {
	return e.ask(ctx, func(v *index.View) { rule(v) })
}

// Report returns one settled diagnosis.
func (e *Engine) Report(ctx context.Context, focus model.Focus) (*model.Report, error) {
	var report *model.Report
	err := e.ask(ctx, func(v *index.View) { report = e.diagnose(v, focus) })
	return report, err
}

func (e *Engine) diagnose(v *index.View, focus model.Focus) *model.Report {
	if len(focus.Objects) == 0 && focus.Namespace == "" {
		// This costs nothing more where all namespaces can be read, and is the fallback where not.
		v.List(model.Query{Namespace: e.Origin().Namespace, Deleting: true})
	}
	report := e.Planner.Report(v, focus)
	report.Status = e.reader.ix.Status()
	report.Status.Settled = v.Misses() == 0
	return report
}

// Objects implements model.Monitor.
func (e *Engine) Objects(ctx context.Context) ([]*model.Object, error) {
	var objects []*model.Object
	err := e.ask(ctx, func(*index.View) { objects = e.reader.ix.Objects(e.focus.Namespace) })
	return objects, err
}

// Namespaces implements model.Monitor.
func (e *Engine) Namespaces(ctx context.Context) ([]string, error) {
	var names []string
	err := e.Read(ctx, func(v model.View) {
		names = v.Namespaces()
		for _, namespace := range model.All(v, model.KindNamespace, "") {
			names = append(names, namespace.Name)
		}
	})
	slices.Sort(names)
	return slices.Compact(names), err
}

// Facts implements model.Monitor.
func (e *Engine) Facts(ctx context.Context, ref model.Ref) ([]model.Fact, error) {
	var facts []model.Fact
	err := e.Read(ctx, func(v model.View) {
		if o, _ := v.Get(ref.Key()); o != nil {
			facts = e.Planner.Systems.Facts(v, o)
		}
	})
	return facts, err
}

var errGone = errors.New("it has gone")

// Inspect implements model.Monitor.
func (e *Engine) Inspect(ctx context.Context, ref model.Ref) (model.Detail, error) {
	var o *model.Object
	if err := e.Read(ctx, func(v model.View) { o, _ = v.Get(ref.Key()) }); err != nil {
		return model.Detail{}, err
	}
	if o == nil || o.UID != ref.UID {
		return model.Detail{}, errGone
	}
	body, err := e.readBack(ctx, o)
	if err != nil || body == nil {
		return model.Detail{}, cmp.Or(err, errGone)
	}
	detail := model.Detail{Body: *body, Conditions: body.Conditions()}
	detail.Events, detail.EventsErr = e.Source.Events(ctx, o)
	return detail, nil
}

// readBack returns the very object as it is now, or nil if it has gone.
func (e *Engine) readBack(ctx context.Context, o *model.Object) (*model.Body, error) {
	bodies, err := e.Source.Fetch(ctx, model.WantOf(o))
	if len(bodies) == 0 || bodies[0].Object.UID != o.UID {
		return nil, err
	}
	return &bodies[0], nil
}
