// Package metrics serves Reports to Prometheus. docs/monitoring.md lists the metrics.
package metrics

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/changes"
)

// The limits on series. What is past one is summed under the label value Other.
const (
	MaxDeletionSeries = 1000
	MaxCauseSeries    = 250
	MaxTimedKinds     = 100
)

// Other cannot be a group, a kind, a namespace or a finalizer, none of which starts with an underscore.
const Other = "_other"

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, append([]string{"context"}, labels...), nil)
}

var (
	deletions = describe("limbo_deletions", "Objects that are deleting, stuck, or queued for deletion.",
		"group", "kind", "namespace", "state")
	causeHolds = describe("limbo_cause_holds", "Deleting objects that causes of this class and finalizer hold.",
		"class", "finalizer")
	causeOldest = describe("limbo_cause_oldest_seconds", "Age of the oldest deletion that such causes hold.",
		"class", "finalizer")
	orphans = describe("limbo_orphans", "Objects that deletions have left behind.")
	gaps    = describe("limbo_gaps", "Types that limbo cannot read.")
	up      = describe("limbo_up", "1 while limbo's view is loaded and current, and else 0.")
)

// Exporter holds the metrics of the latest Report, so that a scrape waits for nothing.
type Exporter struct {
	// context is the label value for the objects of a context that is open by itself.
	context   string
	latest    atomic.Pointer[reading]
	durations *prometheus.HistogramVec
	// timed holds the label values that durations has series for. Only Update uses it.
	timed map[[3]string]bool
}

type reading struct {
	gauges []prometheus.Metric
	ready  bool
}

// New returns an Exporter that is not up yet.
func New(origin model.Origin, context string) *Exporter {
	e := &Exporter{context: context, timed: map[[3]string]bool{}}
	e.durations = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "limbo_deletion_duration_seconds",
		Help:    "Time from the request for a deletion until the object had gone.",
		Buckets: []float64{1, 5, 15, 60, 300, 900, 3600, 6 * 3600, 24 * 3600},
	}, []string{"context", "group", "kind"})
	e.Update(&model.Report{Origin: origin}, nil)
	return e
}

// Update takes in a steady Report, and the changes that led to it. It is for one goroutine.
func (e *Exporter) Update(r *model.Report, changed []changes.Change) {
	for _, change := range changed {
		if change.Event == changes.Gone {
			e.observe(change)
		}
	}
	next := &reading{gauges: slices.Concat(e.deletionGauges(r), e.causeGauges(r))}
	contexts := r.Origin.Contexts
	if len(contexts) == 0 {
		contexts = []string{""}
	}
	for _, context := range contexts {
		next.gauges = append(next.gauges, e.contextGauges(r, context)...)
		next.ready = next.ready || r.StatusOf(context).Current()
	}
	e.latest.Store(next)
}

func (e *Exporter) observe(gone changes.Change) {
	kind := gone.Object.Key().Kind
	labels := [3]string{e.label(gone.Object.Context), kind.Group, kind.Kind}
	if len(e.timed) < MaxTimedKinds {
		e.timed[labels] = true
	} else if !e.timed[labels] {
		labels[1], labels[2] = Other, Other
	}
	e.durations.WithLabelValues(valid(labels[:])...).Observe(max(gone.Time.Sub(gone.Since), 0).Seconds())
}

func (e *Exporter) label(context string) string { return cmp.Or(context, e.context) }

// Describe implements prometheus.Collector.
func (*Exporter) Describe(to chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{deletions, causeHolds, causeOldest, orphans, gaps, up} {
		to <- desc
	}
}

// Collect implements prometheus.Collector.
func (e *Exporter) Collect(to chan<- prometheus.Metric) {
	for _, gauge := range e.latest.Load().gauges {
		to <- gauge
	}
}

// Handler serves /metrics, /healthz and /readyz.
func (e *Exporter) Handler() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(e, e.durations)
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if !e.latest.Load().ready {
			http.Error(w, "no context is loaded and current", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return mux
}
