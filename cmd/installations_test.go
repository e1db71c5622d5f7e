package cmd_test

import (
	"context"
	"flag"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model/graph"
	"github.com/limbo/limbo/model/modeltest"
)

var installations = flag.Int("installations", 3, "how many random installations to delete and to tear down")

// tangle is a random installation: a few operators in one namespace, whose objects name each other,
// and of which some are installed by another's object.
type tangle struct {
	c         *kubetest.Client
	namespace string
	operators []*kubetest.Operator
	// stores holds each object, with those that have to outlast it.
	stores map[string][]string
	// target names all of it on a command line.
	target string
}

func newTangle(t *testing.T, seed uint64, namespace string, words []string) *tangle {
	random := rand.New(rand.NewPCG(seed, 15))
	g := &tangle{c: teardownPlane(t).Client(t), namespace: namespace, stores: map[string][]string{}}
	g.c.Namespaces(namespace)
	g.c.Create(namespace, "{apiVersion: v1, kind: Secret, metadata: {name: cloud, labels: {install: "+namespace+"}}}")
	type store struct {
		*kubetest.Operator
		name string
	}
	var stores []store
	types := "deployments,services,serviceaccounts,secrets,clusterroles,clusterrolebindings," +
		"validatingwebhookconfigurations"
	for _, word := range words[:2+random.IntN(2)] {
		o := &kubetest.Operator{
			Namespace: namespace, Name: word + "-operator", Group: word + ".example.com", Kind: "Store",
			Label: namespace, Webhook: random.IntN(3) == 0,
		}
		g.operators, types = append(g.operators, o), types+",stores."+o.Group
		for n := range 1 + random.IntN(3) {
			stores = append(stores, store{o, fmt.Sprint(word, "-", n)})
		}
	}
	path := func(s store) string { return "stores." + s.Group + " " + namespace + "/" + s.name }
	for _, s := range stores {
		var spec []string
		g.stores[path(s)] = nil
		if random.IntN(2) == 0 {
			spec = append(spec, usesCloud)
		}
		if other := stores[random.IntN(len(stores))]; other != s && random.IntN(2) == 0 {
			spec = append(spec, fmt.Sprintf("storeRef: {apiVersion: %s/v1, kind: Store, name: %s}", other.Group, other.name))
			g.stores[path(s)] = append(g.stores[path(s)], path(other))
		}
		g.c.Create(namespace, s.Instance(s.name, strings.Join(spec, ", ")))
	}
	for _, o := range g.operators {
		g.c.Create(namespace, o.Manifests(t))
		g.c.Run(o)
		host := stores[random.IntN(len(stores))]
		if host.Operator == o || random.IntN(3) > 0 {
			continue
		}
		g.c.Patch("deployment "+namespace+"/"+o.Name, "metadata: {ownerReferences: ["+reference(g.c.Get(path(host)))+"]}")
		for _, s := range stores {
			if s.Operator == o {
				g.stores[path(s)] = append(g.stores[path(s)], path(host))
			}
		}
	}
	if g.target = "namespace/" + namespace; random.IntN(2) == 0 {
		g.target = types + " -n " + namespace + " -l install=" + namespace
	}
	t.Cleanup(g.clear)
	return g
}

// left returns the names of the objects that are still there.
func (g *tangle) left() []string {
	var names []string
	for _, path := range slices.Sorted(maps.Keys(g.stores)) {
		if o := g.c.Get(path); o != nil {
			names = append(names, "Store "+g.namespace+"/"+o.GetName())
		}
	}
	return names
}

// stuck waits until the operators have done all that they still can.
func (g *tangle) stuck(t *testing.T) []string {
	if strings.HasPrefix(g.target, "namespace/") {
		kubetest.Eventually(t, "the namespace has been emptied", func() bool {
			namespace := g.c.Get("namespace " + g.namespace)
			return namespace == nil || kubetest.Field(namespace, "status.conditions") != nil
		})
	}
	for before := g.left(); ; before = g.left() {
		for _, o := range g.operators {
			o.Settle(t)
		}
		if slices.Equal(before, g.left()) {
			return before
		}
	}
}

func (g *tangle) hasCycle() bool {
	next := func(path string) iter.Seq[string] { return slices.Values(g.stores[path]) }
	return len(graph.Cycles(slices.Collect(maps.Keys(g.stores)), next)) > 0
}

// clear leaves the types free for the next installation.
func (g *tangle) clear() {
	ctx, everything := context.Background(), metav1.ListOptions{LabelSelector: "install=" + g.namespace}
	for _, kind := range []string{"validatingwebhookconfiguration", "clusterrolebinding", "clusterrole", "deployment"} {
		_ = g.c.Resource(kind, g.namespace).DeleteCollection(ctx, metav1.DeleteOptions{}, everything)
	}
	g.c.Purge(g.namespace, slices.Collect(maps.Keys(g.stores))...)
}

func TestPreflightAndTeardownOnRandomInstallations(t *testing.T) {
	teardownPlane(t)
	t.Parallel()
	// Each set of types serves one installation at a time.
	free := make(chan []string, 6)
	for range cap(free) {
		free <- []string{takeGroup(), takeGroup(), takeGroup()}
	}
	var objects, stuck, blocked, finished, cycles atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d installations of %d objects: %d stuck of %d blockers; %d teardowns finished, and %d named a cycle",
			*installations, objects.Load(), stuck.Load(), blocked.Load(), finished.Load(), cycles.Load())
	})
	for seed := range uint64(*installations) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			words := <-free
			defer func() { free <- words }()
			t.Run("delete", func(t *testing.T) {
				g := newTangle(t, seed, fmt.Sprint("deleted-", seed), words)
				sent := decode[tornDown](at(t, teardownPlane(t).Kubeconfig).run("delete --yes --allow-harm -o json " + g.target))
				blockers := slices.DeleteFunc(sent.blocked(), func(name string) bool { return !strings.HasPrefix(name, "Store") })
				for _, name := range g.stuck(t) {
					if stuck.Add(1); !slices.Contains(blockers, name) {
						t.Errorf("%s stuck, and the blockers were %v", name, blockers)
					}
				}
				objects.Add(int64(len(g.stores)))
				blocked.Add(int64(len(blockers)))
			})
			t.Run("teardown", func(t *testing.T) {
				g := newTangle(t, seed, fmt.Sprint("torn-down-", seed), words)
				u := at(t, teardownPlane(t).Kubeconfig)
				ran := u.run("teardown --yes --allow-harm --include-dependents --no-logs --timeout 90s -o json " + g.target)
				decode[tornDown](ran).forcesNothing(t)
				if g.hasCycle() {
					ran.exits(3, "cycle")
					equal(t, "the objects left", len(g.left()), len(g.stores))
					cycles.Add(1)
					return
				}
				ran.exits(0)
				modeltest.Same(t, g.left())
				finished.Add(1)
			})
		})
	}
}
