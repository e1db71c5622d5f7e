package engine_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

var graphs = flag.Int("graphs", 40, "how many random graphs to try against the garbage collector")

// randomGraph gives each ConfigMap up to two owners among those before it.
func randomGraph(random *rand.Rand) (manifests string, size int) {
	size = 3 + random.IntN(6)
	for i := range size {
		var owners, finalizers []string
		for _, owner := range random.Perm(i)[:min(i, []int{0, 1, 1, 1, 1, 1, 2, 2}[random.IntN(8)])] {
			owners = append(owners, fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, name: n%d, "+
				"blockOwnerDeletion: %t}", owner, random.IntN(4) > 0))
		}
		if random.IntN(4) == 0 {
			finalizers = append(finalizers, "example.com/hold")
		}
		if random.IntN(12) == 0 {
			finalizers = append(finalizers, model.FinalizerForeground)
		}
		manifests += configMap(fmt.Sprint("n", i),
			"ownerReferences: ["+strings.Join(owners, ", ")+"], finalizers: ["+strings.Join(finalizers, ", ")+"]")
	}
	return manifests, size
}

// observe says of each ConfigMap that exists whether it is live and owned, or what holds it.
func observe(c *kubetest.Client, namespace string) map[string]string {
	states := map[string]string{}
	for _, o := range c.List("configmap", namespace) {
		states[o.GetName()] = fmt.Sprint("live, owned: ", len(o.GetOwnerReferences()) > 0)
		if o.GetDeletionTimestamp() != nil {
			states[o.GetName()] = fmt.Sprint("waiting on ", slices.Sorted(slices.Values(o.GetFinalizers())))
		}
	}
	return states
}

// predict gives the same for when the collector has come to rest, and for when the finalizers have gone too.
func predict(before map[string]string, forecast model.Forecast) (atRest, inTheEnd map[string]string) {
	atRest, inTheEnd = maps.Clone(before), maps.Clone(before)
	for _, effect := range forecast.Effects {
		switch name := effect.Ref.Name; effect.Fate {
		case model.FateDeleted:
			delete(atRest, name)
		case model.FateWaiting:
			atRest[name] = fmt.Sprint("waiting on ", slices.Sorted(slices.Values(effect.WaitingOn)))
		case model.FateOrphaned:
			atRest[name], inTheEnd[name] = "live, owned: false", "live, owned: false"
		}
		if effect.Doomed() {
			delete(inTheEnd, effect.Ref.Name)
		}
	}
	return atRest, inTheEnd
}

func TestTheForecastIsWhatTheGarbageCollectorDoes(t *testing.T) {
	t.Parallel()
	plane := shared(t)
	var racy atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d graphs; %d were flagged as racing, and checked only for their end", *graphs, racy.Load())
	})
	for seed := range uint64(*graphs) {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			random, namespace, c := rand.New(rand.NewPCG(seed, 0)), fmt.Sprint("graph-", seed), plane.Client(t)
			manifests, size := randomGraph(random)
			c.Namespaces(namespace)
			c.Create(namespace, manifests)
			c.SettleGC(namespace)

			target := c.Get(fmt.Sprintf("configmap %s/n%d", namespace, random.IntN(size)*random.IntN(2)/2))
			e := start(t, plane.Config())
			p := mustPlan(t, e, model.Intent{
				Action:  model.ActionDelete,
				Policy:  model.Policies[random.IntN(3)],
				Targets: []model.Ref{refOf(target)},
			})
			atRest, inTheEnd := predict(observe(c, namespace), p.Forecast)
			mustApply(t, e, p)

			reaches := func(want map[string]string, meanwhile func()) {
				t.Helper()
				defer func() {
					if t.Failed() {
						t.Logf("%s\n%s\nforecast: %v\nserver:   %v", manifests, p.Steps()[0], want, observe(c, namespace))
					}
				}()
				kubetest.Eventually(t, "the server is as forecast",
					func() bool { meanwhile(); return maps.Equal(observe(c, namespace), want) })
				if c.SettleGC(namespace); !maps.Equal(observe(c, namespace), want) {
					t.Fatal("more went than was forecast")
				}
			}
			if len(p.Forecast.Races) == 0 {
				reaches(atRest, func() {})
			} else {
				racy.Add(1)
			}
			reaches(inTheEnd, func() { releaseHolds(t, c, namespace) })
		})
	}
}

// releaseHolds plays the controller of the test's own finalizer, which always comes first.
func releaseHolds(t *testing.T, c *kubetest.Client, namespace string) {
	const patch = `[{"op":"test","path":"/metadata/finalizers/0","value":"example.com/hold"},
		{"op":"remove","path":"/metadata/finalizers/0"}]`
	for _, o := range c.List("configmap", namespace) {
		if o.GetDeletionTimestamp() != nil {
			_, _ = c.Resource("configmap", namespace).
				Patch(t.Context(), o.GetName(), types.JSONPatchType, []byte(patch), metav1.PatchOptions{})
		}
	}
}
