package engine_test

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/utils/clock"

	"github.com/limbo/limbo/kube/engine"
	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/kube/live"
	"github.com/limbo/limbo/model"
)

// traffic notes which members are asked for anything, through a hub's proxy.
type traffic struct {
	mu sync.Mutex
	// lists and watches count the requests that are open, by member.
	lists, watches map[string]int
	asked          map[string]bool
	mostAtOnce     int
}

func (t *traffic) begun(member string, r *http.Request) (ended func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	open := t.lists
	if r.URL.Query().Has("watch") {
		open = t.watches
	}
	open[member]++
	t.asked[member], t.mostAtOnce = true, max(t.mostAtOnce, len(t.lists))
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if open[member]--; open[member] == 0 {
			delete(open, member)
		}
	}
}

func (t *traffic) counts() (asked, watched, mostAtOnce int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.asked), len(t.watches), t.mostAtOnce
}

// skipping is a real clock that can be put forward.
type skipping struct {
	clock.RealClock
	ahead atomic.Int64
}

func (c *skipping) Now() time.Time                  { return time.Now().Add(time.Duration(c.ahead.Load())) }
func (c *skipping) Since(t time.Time) time.Duration { return c.Now().Sub(t) }

func TestAHubReadsOnlyTheMembersWithADeletionAndLetsThemGo(t *testing.T) {
	t.Parallel()
	const members, deleting = 1000, 70
	plane := kubetest.Start(t, kubetest.Options{})
	c := plane.Client(t)
	for i := range members {
		c.Create("", fmt.Sprintf(`{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: m%d}}`, i))
	}
	var works []string
	for i := range deleting {
		namespace := fmt.Sprint("karmada-es-m", i)
		c.SetStatus(fmt.Sprint("cluster.cluster.karmada.io m", i), `conditions: [{type: Ready, status: "True"}]`)
		c.Namespaces(namespace)
		c.Create(namespace, `{apiVersion: work.karmada.io/v1alpha1, kind: Work,
  metadata: {name: w, finalizers: [karmada.io/execution-controller]}, spec: {preserveResourcesOnDeletion: true,
  workload: {manifests: [{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: w}}]}}}`)
		works = append(works, "work "+namespace+"/w")
	}
	c.Delete(works...)

	seen := &traffic{lists: map[string]int{}, watches: map[string]int{}, asked: map[string]bool{}}
	r := newRig(t, plane, "hub")
	r.proxy.Inject(plane.KarmadaProxy(t, seen.begun))
	hub, err := live.New(live.Options{Config: r.config(), Origin: model.Origin{Namespace: "default"}})
	if err != nil {
		t.Fatal(err)
	}
	now := &skipping{}
	r.Engine = engine.New(engine.Options{
		Source: hub, Planner: planner, Clock: now, Routes: model.Routes{Proxy: true},
		Connect: func(name string) (model.Source, error) {
			return hub.Borrow("/apis/cluster.karmada.io/v1alpha1/clusters/"+name+"/proxy", model.Origin{Label: name})
		},
	})
	t.Cleanup(func() { _ = r.Close() })
	r.subscribe("")

	inReach := func(report *model.Report) (count int) {
		for _, member := range report.Members {
			if member.InReach() {
				count++
			}
		}
		return count
	}
	r.until("64 members are followed", func(report *model.Report) bool {
		return report.Status.Settled && len(report.Members) == deleting && inReach(report) == 64
	})
	if asked, _, atOnce := seen.counts(); asked != 64 || atOnce > 2*16 {
		t.Errorf("%d members were asked, and %d at once", asked, atOnce)
	}

	for _, work := range works {
		c.Release(work)
	}
	r.shows()
	now.ahead.Store(int64(time.Minute))
	stick(c, "hub", "news")
	kubetest.Eventually(t, "no member is watched", func() bool { _, watched, _ := seen.counts(); return watched == 0 })
}
