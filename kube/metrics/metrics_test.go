package metrics_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/limbo/limbo/kube/metrics"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/changes"
)

var now = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// report has stuck deletions, each of which is older than the last and has a kind, namespace and finalizer of its own.
func report(size int) *model.Report {
	r := &model.Report{Now: now, Status: model.Status{Primed: true}}
	for i := range size {
		name := fmt.Sprintf("n%05d", i)
		o := &model.Object{
			Traits: &model.Traits{Type: &model.Type{Group: "a.io", Version: "v1", Kind: name}, Namespace: name},
			Name:   "own-name",
		}
		r.Causes = append(r.Causes, &model.Cause{ID: name, Reason: model.ScaledToZero, Finalizer: name})
		r.Deletions = append(r.Deletions, &model.Deletion{
			Ref: o.Ref(), Object: o, State: model.Stuck, Causes: model.CauseIDs{}.With(name),
			Since: now.Add(-time.Duration(i+1) * time.Second),
		})
	}
	return r
}

func exporterOf(r *model.Report) http.Handler {
	var gone []changes.Change
	for _, d := range r.Deletions {
		gone = append(gone, changes.Change{Event: changes.Gone, Object: d.Ref, Time: now, Since: d.Since})
	}
	exporter := metrics.New(r.Origin, "prod")
	exporter.Update(r, gone)
	return exporter.Handler()
}

func get(handler http.Handler, path string) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
	return answer
}

func TestSeries(t *testing.T) {
	stale := report(1)
	stale.Status.StaleSince = now
	fleet := &model.Report{Origin: model.Origin{Contexts: []string{"a", "b"}}}
	fleet.Status.Contexts = []model.ContextStatus{{Name: "a", Status: model.Status{Primed: true}}, {Name: "b"}}
	for _, test := range []struct {
		name        string
		report      *model.Report
		ready       bool
		has, hasNot []string
	}{
		{"one deletion", report(1), true, []string{
			`limbo_deletions{context="prod",group="a.io",kind="n00000",namespace="n00000",state="stuck"} 1`,
			`limbo_cause_holds{class="controller-down",context="prod",finalizer="n00000"} 1`,
			`limbo_cause_oldest_seconds{class="controller-down",context="prod",finalizer="n00000"} 1`,
			`limbo_deletion_duration_seconds_count{context="prod",group="a.io",kind="n00000"} 1`,
			`limbo_orphans{context="prod"} 0`, `limbo_gaps{context="prod"} 0`, `limbo_up{context="prod"} 1`,
		}, []string{"own-name"}},
		{"not loaded", &model.Report{}, false, []string{`limbo_up{context="prod"} 0`}, []string{"limbo_gaps"}},
		{"stale", stale, false, []string{`limbo_up{context="prod"} 0`, `state="stuck"} 1`}, nil},
		{"a fleet", fleet, true, []string{`limbo_up{context="a"} 1`, `limbo_up{context="b"} 0`}, []string{"prod"}},
		{"past the limits, the oldest stay", report(1200), true, []string{
			`limbo_deletions{context="prod",group="_other",kind="_other",namespace="_other",state="stuck"} 200`,
			`limbo_cause_holds{class="controller-down",context="prod",finalizer="_other"} 950`,
			`limbo_deletion_duration_seconds_count{context="prod",group="_other",kind="_other"} 1100`,
			`namespace="n00200"`,
		}, []string{`namespace="n00199"`}},
	} {
		t.Run(test.name, func(t *testing.T) {
			handler := exporterOf(test.report)
			page := get(handler, "/metrics").Body.String()
			for _, text := range slices.Concat(test.has, test.hasNot) {
				if want := slices.Contains(test.has, text); strings.Contains(page, text) != want {
					t.Errorf("the page has %s: want %t", text, want)
				}
			}
			if code := get(handler, "/readyz").Code; (code == http.StatusOK) != test.ready {
				t.Errorf("/readyz answers %d", code)
			}
		})
	}
}

func TestNothingElseIsServed(t *testing.T) {
	for path, want := range map[string]int{"/healthz": 200, "/": 404, "/debug/pprof/": 404} {
		if got := get(exporterOf(&model.Report{}), path).Code; got != want {
			t.Errorf("%s answers %d, want %d", path, got, want)
		}
	}
}

// BenchmarkScrape is at every limit on series.
func BenchmarkScrape(b *testing.B) {
	handler := exporterOf(report(10_000))
	for b.Loop() {
		get(handler, "/metrics")
	}
}
