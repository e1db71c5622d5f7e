package engine_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	clocktesting "k8s.io/utils/clock/testing"

	"github.com/limbo/limbo/kube/dump"
	"github.com/limbo/limbo/kube/engine"
	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

const heldThing = `{apiVersion: v1, kind: ConfigMap, metadata: {
  name: held, namespace: a, deletionTimestamp: "2020-01-01T00:00:00Z", finalizers: [example.com/hold]}}`

// faulty is a dump whose discovery can be made to fail, and which counts its open watches.
type faulty struct {
	model.Source
	down, groupDown atomic.Bool
	watches         atomic.Int64
}

func (f *faulty) Discover(ctx context.Context) (model.Discovery, error) {
	switch {
	case f.down.Load():
		return model.Discovery{}, errors.New("no route to host")
	case f.groupDown.Load():
		return model.Discovery{Failed: map[string]string{"v1": "no answer"}}, nil
	}
	return f.Source.Discover(ctx)
}

func (f *faulty) Watch(ctx context.Context, want model.Want, emit func(model.Event)) {
	f.watches.Add(1)
	defer f.watches.Add(-1)
	f.Source.Watch(ctx, want, emit)
}

// onFakeClock returns an Engine for which time passes only while a test waits for a Report.
func onFakeClock(t *testing.T) (*engine.Engine, *faulty, *clocktesting.FakeClock) {
	t.Helper()
	objects, err := dump.Read("dump", strings.NewReader(heldThing), dump.Options{})
	if err != nil {
		t.Fatal(err)
	}
	source, fake := &faulty{Source: objects}, clocktesting.NewFakeClock(time.Now())
	e := engine.New(engine.Options{Source: source, Planner: planner, Clock: fake})
	t.Cleanup(func() { _ = e.Close() })
	return e, source, fake
}

func awaitReport(
	t *testing.T,
	fake *clocktesting.FakeClock,
	reports <-chan *model.Report,
	want func(*model.Report) bool,
) {
	t.Helper()
	kubetest.Eventually(t, "the Report comes", func() bool {
		fake.Step(time.Minute)
		select {
		case report := <-reports:
			return want(report)
		default:
			return false
		}
	})
}

func hasTheDeletion(report *model.Report) bool { return len(report.Deletions) == 1 }

func TestASubscriberRecoversFromAFailedDiscovery(t *testing.T) {
	e, source, fake := onFakeClock(t)
	source.down.Store(true)
	reports := e.Subscribe(t.Context(), model.Focus{})
	awaitReport(t, fake, reports, func(report *model.Report) bool { return report.Status.Err != nil })
	source.down.Store(false)
	awaitReport(t, fake, reports, hasTheDeletion)
}

func TestAGroupThatFailedDiscoveryIsTriedAgainWithNoHint(t *testing.T) {
	e, source, fake := onFakeClock(t)
	source.groupDown.Store(true)
	reports := e.Subscribe(t.Context(), model.Focus{})
	awaitReport(t, fake, reports, func(report *model.Report) bool { return len(report.Gaps) == 1 })
	source.groupDown.Store(false)
	awaitReport(t, fake, reports, hasTheDeletion)
}

func TestAReadTriesAFailedDiscoveryAgain(t *testing.T) {
	e, source, _ := onFakeClock(t)
	source.down.Store(true)
	if _, err := e.Report(t.Context(), model.Focus{}); err == nil {
		t.Fatal("there was no error")
	}
	source.down.Store(false)
	if report, err := e.Report(t.Context(), model.Focus{}); err != nil || !hasTheDeletion(report) {
		t.Fatalf("got %v, %v", report, err)
	}
}

func TestCloseWaitsForEveryWatchAndSubscriber(t *testing.T) {
	e, source, fake := onFakeClock(t)
	first := e.Subscribe(t.Context(), model.Focus{})
	second := e.Subscribe(t.Context(), model.Focus{Namespace: "a"})
	awaitReport(t, fake, first, hasTheDeletion)
	awaitReport(t, fake, second, hasTheDeletion)
	if source.watches.Load() == 0 {
		t.Fatal("nothing is watched")
	}
	if err := e.Close(); err != nil {
		t.Fatal(err)
	}
	if open := source.watches.Load(); open != 0 {
		t.Errorf("%d watches outlived Close", open)
	}
	for _, reports := range []<-chan *model.Report{first, second} {
		for range reports {
			// The loop ends only on a channel that has been closed.
			t.Log("a last Report was left")
		}
	}
}

// A server that is starting lists no custom types until it has read their CRDs.
func TestATypeThatDiscoveryLeavesOutForAMomentHasNotGone(t *testing.T) {
	t.Parallel()
	plane := kubetest.Start(t, kubetest.Options{Bare: true})
	r := newRig(t, plane, "starting")
	r.client.Create("", kubetest.CRD("late.example.com/v1", "Late"))
	r.client.Create("starting", "{apiVersion: late.example.com/v1, kind: Late, metadata: {name: kept, "+held+"}}")
	r.client.Delete("late starting/kept")
	r.follow("starting").shows("kept")

	var discoveries atomic.Int64
	r.proxy.Inject(func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		if request.URL.Path != "/apis" {
			server.ServeHTTP(w, request)
			return
		}
		request.Header.Del("Accept-Encoding")
		answer := httptest.NewRecorder()
		server.ServeHTTP(answer, request)
		w.Header().Set("Content-Type", answer.Header().Get("Content-Type"))
		fmt.Fprint(w, strings.ReplaceAll(answer.Body.String(), `"delete",`, ""))
		discoveries.Add(1)
	})
	r.client.Create("", kubetest.CRD("other.example.com/v1", "Other"))
	kubetest.Eventually(t, "discovery has been tried again", func() bool { return discoveries.Load() > 2 })
	r.shows("kept")
}

func TestAQuietSubscriberGetsReportsThatCostNoDiagnosis(t *testing.T) {
	e, _, fake := onFakeClock(t)
	reports := e.Subscribe(t.Context(), model.Focus{})
	var last *model.Deletion
	for _, wantSame := range []bool{true, false} {
		kubetest.Eventually(t, "the last diagnosis is sent again, and later a new one", func() bool {
			fake.Step(time.Second)
			select {
			case report := <-reports:
				if !hasTheDeletion(report) {
					return false
				}
				isSame := report.Deletions[0] == last
				last = report.Deletions[0]
				return isSame == wantSame
			default:
				return false
			}
		})
	}
}
