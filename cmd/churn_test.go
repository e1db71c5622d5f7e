package cmd_test

import (
	"context"
	"flag"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/limbo/limbo/kube/kubetest"
)

var churnFor = flag.Duration("churn", 0, "how long a healthy cluster is churned, past one round of each disruption")

// churn is a cluster in which everything works, if not always at once.
type churn struct {
	*testing.T
	*kubetest.Client
	plane *kubetest.Plane
	watch *running
}

func (c churn) operatorPods() []string {
	var pods []string
	for _, pod := range c.List("pod", "ops") {
		pods = append(pods, "pod ops/"+pod.GetName())
	}
	return pods
}

// replacePod gives the operator a Pod that takes as long to become ready as some other work does.
func (c churn) replacePod(trigger func(old string), meanwhile func()) {
	old := c.operatorPods()[0]
	trigger(old)
	var pods []string
	kubetest.Eventually(c.T, "the operator has a new Pod", func() bool {
		pods = slices.DeleteFunc(c.operatorPods(), func(pod string) bool { return pod == old })
		return len(pods) == 1
	})
	meanwhile()
	c.SetStatus(pods[0], `{phase: Running, conditions: [{type: Ready, status: "True"}]}`)
	c.AwaitGone(old)
}

func (c churn) rollingRestart(meanwhile func()) {
	c.replacePod(func(string) {
		c.Patch("deployment ops/kiln-operator",
			fmt.Sprintf(`spec: {template: {metadata: {annotations: {restartedAt: "%s"}}}}`, time.Now()))
	}, meanwhile)
}

func (c churn) eviction(meanwhile func()) {
	c.replacePod(func(old string) { c.Delete(old) }, meanwhile)
}

func (c churn) changeOfLeader(meanwhile func()) {
	hold := func(holder string, seconds int) {
		c.Patch("lease ops/kiln-operator", fmt.Sprintf("spec: {holderIdentity: %q, leaseDurationSeconds: %d, renewTime: %q}",
			holder, seconds, time.Now().UTC().Format(metav1.RFC3339Micro)))
	}
	hold("", 1)
	meanwhile()
	hold(path.Base(c.operatorPods()[0]), 600)
}

func (c churn) serverRestart(meanwhile func()) {
	recoveries := func() int { return strings.Count(c.watch.stderr.String(), "the view is current again") }
	before := recoveries()
	c.plane.StopAPIServer()
	c.plane.StartAPIServer(c.T)
	kubetest.Eventually(c.T, "limbo has caught up", func() bool { return recoveries() > before })
	meanwhile()
}

// flicker creates a namespace with an object, and deletes it at once. An outage may cut that short.
func (c churn) flicker(name string) {
	namespaces := c.Dynamic.Resource(schema.GroupVersionResource{Version: "v1", Resource: "namespaces"})
	configMaps := c.Dynamic.Resource(schema.GroupVersionResource{Version: "v1", Resource: "configmaps"})
	o := &kubetest.Object{}
	o.SetName(name)
	_, _ = namespaces.Create(c.Context(), o, metav1.CreateOptions{})
	_, _ = configMaps.Namespace(name).Create(c.Context(), o, metav1.CreateOptions{})
	_ = namespaces.Delete(c.Context(), name, metav1.DeleteOptions{})
}

// sampleOrphans lists them over and over while objects come and go, and returns how often when it is stopped.
func (c churn) sampleOrphans(u user) (stop func() int) {
	ctx, cancel := context.WithCancel(c.Context())
	var sampling sync.WaitGroup
	var flickers, samples int
	sampling.Go(func() {
		wait.UntilWithContext(ctx, func(context.Context) {
			flickers++
			name := fmt.Sprint("flicker-", flickers)
			sampling.Go(func() { c.flicker(name) })
			listed := u.run("orphans")
			if listed.code == 0 {
				samples++
			}
			if strings.Contains(listed.stdout, "(certain") {
				c.Errorf("a false orphan: %s", listed.stdout)
			}
		}, 2*time.Second)
	})
	stop = func() int {
		cancel()
		sampling.Wait()
		return samples
	}
	c.Cleanup(func() { stop() })
	return stop
}

func TestHealthyChurnGivesNoFalseEvent(t *testing.T) {
	t.Parallel()
	plane := kubetest.Start(t, kubetest.Options{})
	c := churn{T: t, Client: plane.Client(t), plane: plane}
	u := at(t, plane.Kubeconfig).with("--stuck-after", "3m")
	c.Namespaces("ops", "slow")
	operator := &kubetest.Operator{Namespace: "ops", Name: "kiln-operator", Group: "test.example.com", Kind: "Widget"}
	c.Create("ops", operator.Manifests(t))
	c.Client.Run(operator)
	c.StandInLeader("ops", "kiln-operator")

	// One deletion is really stuck throughout, and one outlasts --stuck-after by losing an object in each round.
	c.Create("default", configMap("stuck", held, guardedLabel))
	deadWebhook(t, c.Client, "Validating", "default", "UPDATE", noService)
	const slowObjects = 300
	for i := range slowObjects {
		c.Create("slow", configMap(fmt.Sprint("part-", i), held, "annotations: {manager: manager}"))
	}
	c.Delete("configmap default/stuck", "namespace slow")
	c.AwaitCondition("namespace slow", "NamespaceFinalizersRemaining", "True")
	watch := u.start("list --watch -o json")
	c.watch = watch
	watch.tells("ConfigMap default/stuck", "started stuck")
	stopSampling := c.sampleOrphans(u)

	disruptions := []func(meanwhile func()){c.rollingRestart, c.changeOfLeader, c.eviction, c.serverRestart}
	round := 0
	for began := time.Now(); round < len(disruptions) || time.Since(began) < *churnFor && round < slowObjects; round++ {
		namespace := fmt.Sprint("team-", round)
		c.Namespaces(namespace)
		for _, name := range []string{"a", "b", "c"} {
			c.Create(namespace, widget(name, "test.example.com/cleanup", "kiln-operator"))
		}
		disruptions[round%len(disruptions)](func() {
			c.Delete("widget " + namespace + "/a")
			watch.tells("Widget "+namespace+"/a", "started gone")
		})
		c.Delete("namespace " + namespace)
		c.Release(fmt.Sprint("configmap slow/part-", round))
		watch.tells("Namespace "+namespace, "started gone")
	}

	events := watch.events()
	t.Logf("%d rounds, %d deletions, %d samples of orphans", round, len(events), stopSampling())
	equal(t, "what is really stuck", events["ConfigMap default/stuck"], "started stuck")
	delete(events, "ConfigMap default/stuck")
	for object, told := range events {
		if told != "started" && (told != "started gone" || c.Get(object) != nil) {
			t.Errorf("%s: %s", object, told)
		}
	}
}
