package engine_test

import (
	"errors"
	"maps"
	"net/http"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/limbo/limbo/kube/journal"
	"github.com/limbo/limbo/model"
)

func TestAFrozenServerHaltsABulkPlan(t *testing.T) {
	t.Parallel()
	const count, answered = 80, 15
	r := newRig(t, shared(t), "frozen")
	stickMany(r.client, "frozen", count)
	config := r.config()
	config.Timeout = 3 * time.Second
	e := start(t, config)
	p := mustPlan(t, e, finalizeAll(r.client, "frozen"))
	var writes atomic.Int64
	r.proxy.Inject(func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		if isWrite(request) && writes.Add(1) > answered || writes.Load() > answered && !isWrite(request) {
			<-request.Context().Done()
			return
		}
		server.ServeHTTP(w, request)
	})

	run, err := e.Apply(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	deliveries := map[model.Delivery]int{}
	for outcome := range run.Outcomes {
		deliveries[outcome.Delivery]++
		if outcome.Result == model.ResultHeld {
			t.Errorf("an object that could not be read is called held: %s", outcome)
		}
	}
	unknown := int(writes.Load()) - answered
	want := map[model.Delivery]int{
		model.DeliveryLanded: answered, model.DeliveryUnknown: unknown, model.DeliveryNotSent: count - answered - unknown,
	}
	if !errors.Is(run.Err(), model.ErrNoAnswer) || !maps.Equal(deliveries, want) || want[model.DeliveryNotSent] == 0 {
		t.Errorf("got %v and %v, want %v", run.Err(), deliveries, want)
	}
}

// fullJournal takes a few outcomes, and then no more.
type fullJournal struct {
	model.Journal
	model.JournalWriter
	room atomic.Int64
}

func (j *fullJournal) Begin(
	p *model.Plan, why model.Circumstances, before []model.Body,
) (writer model.JournalWriter, err error) {
	j.JournalWriter, err = j.Journal.Begin(p, why, before)
	return j, err
}

func (j *fullJournal) Record(outcome model.Outcome) error {
	if j.room.Add(-1) < 0 {
		return syscall.ENOSPC
	}
	return j.JournalWriter.Record(outcome)
}

func TestAFullJournalHaltsABulkPlan(t *testing.T) {
	t.Parallel()
	plane := shared(t)
	c := plane.Client(t)
	c.Namespaces("full")
	stickMany(c, "full", 60)
	full := &fullJournal{Journal: journal.Journal{Dir: t.TempDir()}}
	full.room.Store(3)
	e := startWith(t, plane.Config(), full)

	run, err := e.Apply(t.Context(), mustPlan(t, e, finalizeAll(c, "full")))
	if err != nil {
		t.Fatal(err)
	}
	notSent := 0
	for outcome := range run.Outcomes {
		if outcome.Delivery == model.DeliveryNotSent {
			notSent++
		}
	}
	if left := len(c.List("configmap", "full")); !errors.Is(run.Err(), syscall.ENOSPC) || left == 0 || left != notSent {
		t.Errorf("got %v; %d are left, and %d were not sent", run.Err(), left, notSent)
	}
}

// The proxy stands in for an aggregated server: it hides who serves Widgets, and drops the dry run.
func TestAPreviewSendsNothingToAnAggregatedAPI(t *testing.T) {
	t.Parallel()
	r := newRig(t, shared(t), "aggregated")
	r.client.Create("aggregated", "{apiVersion: test.example.com/v1, kind: Widget, metadata: {name: tag}}")
	intent := model.Intent{Action: model.ActionDelete, Targets: []model.Ref{refOf(r.client.Get("widget aggregated/tag"))}}
	if p := mustPlan(t, start(t, r.config()), intent); p.DryRun != model.DryRunAccepted {
		t.Errorf("the dry run for a CRD is %s", p.DryRun)
	}

	r.proxy.Inject(func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		if strings.Contains(request.URL.Path, "/apiservices") || strings.Contains(request.URL.Path, "/customresourcedef") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		if request.Method == http.MethodDelete {
			request.Body, request.ContentLength, request.URL.RawQuery = http.NoBody, 0, ""
		}
		server.ServeHTTP(w, request)
	})
	p := mustPlan(t, start(t, r.config()), intent)
	if p.DryRun != model.DryRunNotRun || r.client.Get("widget aggregated/tag") == nil {
		t.Errorf("the dry run is %s, with %v", p.DryRun, p.Notes)
	}
}
