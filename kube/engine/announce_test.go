package engine_test

import (
	"sync/atomic"
	"testing"
	"time"

	clocktesting "k8s.io/utils/clock/testing"

	"github.com/limbo/limbo/kube/engine"
	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

const costlyDiagnosis = 1000 * time.Hour

// costly is a clock by which the next diagnosis can be made to take so long that none follows it.
type costly struct {
	*clocktesting.FakeClock
	next atomic.Bool
}

func (c *costly) Since(began time.Time) time.Duration {
	if c.next.Swap(false) {
		return costlyDiagnosis
	}
	return c.FakeClock.Since(began)
}

func TestANewDeletionIsAnnouncedAheadOfItsDiagnosis(t *testing.T) {
	t.Parallel()
	plane := shared(t)
	client := plane.Client(t)
	client.Namespaces("announced")
	for _, name := range []string{"early", "late"} {
		client.Create("announced", "{apiVersion: v1, kind: ConfigMap, metadata: {name: "+name+", "+held+"}}")
	}
	client.Delete("configmap announced/late")

	clock := &costly{FakeClock: clocktesting.NewFakeClock(time.Now())}
	e := engine.New(engine.Options{Source: liveSource(t, plane.Config()), Planner: planner, Clock: clock})
	t.Cleanup(func() { _ = e.Close() })
	reports := e.Subscribe(t.Context(), model.Focus{Namespace: "announced", Announce: true})
	awaitReport(t, clock.FakeClock, reports, func(r *model.Report) bool { return r.Status.Settled })
	clock.next.Store(true)
	kubetest.Eventually(t, "a diagnosis has been costly", func() bool {
		clock.Step(time.Minute)
		return !clock.next.Load()
	})

	client.Delete("configmap announced/early")
	awaitReport(t, clock.FakeClock, reports, func(r *model.Report) bool {
		if len(r.Deletions) < 2 {
			return false
		}
		announced, known := r.Deletions[0], r.Deletions[1]
		if announced.Ref.Name != "early" || !announced.Loading || known.Loading || len(known.Causes.Sorted()) != 1 {
			t.Errorf("got %+v, then %+v", announced, known)
		}
		return true
	})

	clock.Step(2 * costlyDiagnosis)
	awaitReport(t, clock.FakeClock, reports, func(r *model.Report) bool {
		return len(r.Causes) == 1 && r.Causes[0].Held.Count == 2
	})
}
