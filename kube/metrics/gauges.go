package metrics

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
)

func gauge(desc *prometheus.Desc, value float64, labels ...string) prometheus.Metric {
	return prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, valid(labels)...)
}

// valid returns label values that client_golang accepts.
func valid(labels []string) []string {
	values := make([]string, len(labels))
	for i, label := range labels {
		values[i] = strings.ToValidUTF8(label, "?")
	}
	return values
}

// series is the label values of one gauge. It has room for the longest list of them.
type series [5]string

// tally is the deletions that one series stands for.
type tally struct {
	count  int
	stuck  bool
	oldest time.Time
	// last keeps a deletion with several causes of one sort from counting twice.
	last *model.Deletion
}

func (t *tally) add(d *model.Deletion) {
	if t.last == d {
		return
	}
	if t.count == 0 || d.Since.Before(t.oldest) {
		t.oldest = d.Since
	}
	t.count++
	t.stuck = t.stuck || d.State == model.Stuck
	t.last = d
}

// count tallies deletions by series. Past the limit it keeps what is stuck and then what is oldest, so that
// a series does not come and go with the sizes of the others. The rest go to the series that fold gives.
func count(all iter.Seq2[series, *model.Deletion], limit int, fold func(series) series) map[series]*tally {
	tallies := tallyBy(all, func(s series) series { return s })
	if len(tallies) <= limit {
		return tallies
	}
	ranked := slices.SortedFunc(maps.Keys(tallies), func(a, b series) int {
		x, y := tallies[a], tallies[b]
		switch {
		case x.stuck && !y.stuck:
			return -1
		case y.stuck && !x.stuck:
			return 1
		}
		return cmp.Or(x.oldest.Compare(y.oldest), slices.Compare(a[:], b[:]))
	})
	for _, folded := range ranked[limit:] {
		delete(tallies, folded)
	}
	return tallyBy(all, func(s series) series {
		if tallies[s] == nil {
			return fold(s)
		}
		return s
	})
}

func tallyBy(all iter.Seq2[series, *model.Deletion], rename func(series) series) map[series]*tally {
	tallies := map[series]*tally{}
	for s, d := range all {
		if s = rename(s); tallies[s] == nil {
			tallies[s] = &tally{}
		}
		tallies[s].add(d)
	}
	return tallies
}

func (e *Exporter) deletionGauges(r *model.Report) []prometheus.Metric {
	all := func(yield func(series, *model.Deletion) bool) {
		for _, d := range r.Deletions {
			if !yield(series{e.label(d.Ref.Context), d.Object.Type.Group, d.Ref.Kind, d.Ref.Namespace, string(d.State)}, d) {
				return
			}
		}
	}
	fold := func(s series) series { return series{s[0], Other, Other, Other, s[4]} }
	var gauges []prometheus.Metric
	for s, t := range count(all, MaxDeletionSeries, fold) {
		gauges = append(gauges, gauge(deletions, float64(t.count), s[:]...))
	}
	return gauges
}

func (e *Exporter) causeGauges(r *model.Report) []prometheus.Metric {
	all := func(yield func(series, *model.Deletion) bool) {
		for _, d := range r.Deletions {
			for id := range d.Causes.All() {
				cause := r.Cause(id)
				s := series{e.label(cause.Context), string(cause.Class()), cause.Finalizer}
				if d.State != model.Queued && !yield(s, d) {
					return
				}
			}
		}
	}
	fold := func(s series) series { return series{s[0], s[1], Other} }
	var gauges []prometheus.Metric
	for s, t := range count(all, MaxCauseSeries, fold) {
		gauges = append(gauges,
			gauge(causeHolds, float64(t.count), s[:3]...),
			gauge(causeOldest, max(r.Now.Sub(t.oldest), 0).Seconds(), s[:3]...))
	}
	return gauges
}

// contextGauges has no counts for a context that has never been read, since 0 would pass for health.
func (e *Exporter) contextGauges(r *model.Report, context string) []prometheus.Metric {
	label, status := e.label(context), r.StatusOf(context)
	var isUp, orphanCount, gapCount float64
	if status.Current() {
		isUp = 1
	}
	if !status.Primed {
		return []prometheus.Metric{gauge(up, isUp, label)}
	}
	for _, orphan := range r.Orphans {
		if _, recent := evidence.First[evidence.Recent](&orphan.Cause); orphan.Context == context && !recent {
			orphanCount++
		}
	}
	for _, gap := range r.Gaps {
		// With one context open, the gaps of its members are its own.
		if gap.Context == context || context == "" {
			gapCount++
		}
	}
	return []prometheus.Metric{gauge(up, isUp, label), gauge(orphans, orphanCount, label), gauge(gaps, gapCount, label)}
}
