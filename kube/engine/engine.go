// Package engine is the one loop and the one executor: a Monitor over any Source.
package engine

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/utils/clock"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/index"
	"github.com/limbo/limbo/model/plan"
	"github.com/limbo/limbo/model/record"
)

// Options are the parts that an Engine is made of.
type Options struct {
	Source  model.Source
	Planner plan.Planner
	// Routes are the ways to the Source's members, and Connect opens the one at a context.
	Routes  model.Routes
	Connect func(context string) (model.Source, error)
	// Journal is not used on a dump.
	Journal model.Journal
	// Helm uninstalls a release, on the same cluster and as the same user.
	Helm func(ctx context.Context, origin model.Origin, release model.Ref) error
	// Clock times the Engine's own waits. Ages go by the Source's time.
	Clock clock.Clock
}

// Engine implements model.Monitor.
type Engine struct {
	source  model.Source
	sources *sources
	routes  model.Routes
	planner plan.Planner
	journal model.Journal
	helm    func(context.Context, model.Origin, model.Ref) error
	clock   clock.Clock

	// lifetime ends with Close.
	lifetime      context.Context
	stop          context.CancelFunc
	reads, writes workers

	types *discoverer

	mu sync.Mutex
	// current lists each scope once, until the first subscription replaces it with one that watches.
	current *reader
	// served is nil until discovery has worked.
	served *model.Discovery
}

var _ model.Monitor = (*Engine)(nil)

// New sends nothing to the Source.
func New(options Options) *Engine {
	e := &Engine{
		source:  options.Source,
		planner: options.Planner,
		journal: options.Journal,
		helm:    options.Helm,
		clock:   options.Clock,
		sources: newSources(options.Source, options.Connect),
		routes:  options.Routes,
	}
	e.lifetime, e.stop = context.WithCancel(context.Background())
	e.current = e.newReader(e.lifetime, listOnce)
	e.types = &discoverer{lifetime: e.lifetime, source: e.source, clock: e.clock, tell: e.setDiscovery}
	return e
}

func (e *Engine) setDiscovery(found model.Discovery) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.served = &found
	e.current.setDiscovery(found)
}

// readGrace bounds Close's wait for reads. One that is inside a credential plugin cannot be cancelled.
const readGrace = 500 * time.Millisecond

// Close implements model.Monitor.
func (e *Engine) Close() error {
	e.stop()
	<-e.writes.finish()
	select {
	case <-e.reads.finish():
	case <-e.clock.After(readGrace):
	}
	return e.sources.close()
}

// Origin implements model.Monitor.
func (e *Engine) Origin() model.Origin {
	origin := e.source.Origin()
	origin.Routes = e.routes
	return origin
}

// In implements model.Monitor.
func (e *Engine) In(string) model.Monitor { return e }

func (e *Engine) reader() *reader {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.current
}

// whileOpen returns a context that also ends when the Engine is closed.
func (e *Engine) whileOpen(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	unlink := context.AfterFunc(e.lifetime, cancel)
	return ctx, func() {
		unlink()
		cancel()
	}
}

func (e *Engine) ask(ctx context.Context, rule func(*index.View)) error {
	if err := e.awaitTypes(ctx); err != nil {
		return err
	}
	return e.reader().ask(ctx, rule)
}

// Read implements model.Monitor.
func (e *Engine) Read(ctx context.Context, rule func(model.View)) error {
	return e.ask(ctx, func(v *index.View) { rule(v) })
}

// Report implements model.Monitor.
func (e *Engine) Report(ctx context.Context, focus model.Focus) (*model.Report, error) {
	var report *model.Report
	err := e.ask(ctx, func(v *index.View) { report = e.diagnose(v, focus) })
	return report, err
}

func (e *Engine) diagnose(v *index.View, focus model.Focus) *model.Report {
	wholeCluster := len(focus.Objects) == 0 && focus.Namespace == ""
	if wholeCluster {
		// Read the context's namespace too, for a user who may not list across namespaces.
		v.List(model.Query{Namespace: e.Origin().Namespace, Deleting: true})
	}
	report := e.planner.Report(v, focus)
	report.Status = v.Index().Status()
	report.Status.Settled, report.Status.Listed = v.Settled(), v.Listed()
	if !wholeCluster {
		// Only a preview or a chain tried to read across namespaces, and the focus is as it was asked for.
		report.Status.Confined = ""
	}
	return report
}

// Objects implements model.Monitor.
func (e *Engine) Objects(ctx context.Context, namespace string) ([]*model.Object, error) {
	var objects []*model.Object
	err := e.ask(ctx, func(v *index.View) { objects = v.Index().Objects(namespace) })
	return objects, err
}

var errGone = errors.New("it has gone")

// Inspect implements model.Monitor.
func (e *Engine) Inspect(ctx context.Context, ref model.Ref) (model.Detail, error) {
	var o *model.Object
	var presence model.Presence
	if err := e.Read(ctx, func(v model.View) { o, presence = v.At(ref.Context).Get(ref.Key()) }); err != nil {
		return model.Detail{}, err
	}
	if presence == model.Unreadable {
		return model.Detail{}, errors.New("its type cannot be read")
	}
	if o == nil || o.UID != ref.UID {
		return model.Detail{}, errGone
	}
	source, err := e.sources.at(ref.Context)
	if err != nil {
		return model.Detail{}, err
	}
	body, err := readBack(ctx, source, o)
	if err != nil || body == nil {
		return model.Detail{}, cmp.Or(err, errGone)
	}
	detail := model.Detail{Body: *body, Conditions: body.Conditions()}
	detail.Events, detail.EventsErr = source.Events(ctx, o)
	for i := range detail.Events {
		detail.Events[i].Message = record.Redact(detail.Events[i].Message, body.Hidden)
	}
	return detail, nil
}

// readBack returns the very object as it is now, or nil if it has gone. One to create is known by its name.
func readBack(ctx context.Context, source model.Source, o *model.Object) (*model.Body, error) {
	bodies, err := source.Fetch(ctx, model.WantOf(o))
	if len(bodies) == 0 || o.UID != "" && bodies[0].Object.UID != o.UID {
		return nil, err
	}
	return &bodies[0], nil
}
