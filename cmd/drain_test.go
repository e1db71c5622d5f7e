package cmd_test

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/kube/kubetest"
)

func TestAPodUnderTwoBudgetsCannotBeEvicted(t *testing.T) {
	t.Parallel()
	plane := kubetest.Start(t, kubetest.Options{Bare: true})
	c := plane.Client(t)
	c.Create("default", `{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}
---
{apiVersion: v1, kind: Node, metadata: {name: one, finalizers: [example.com/drain]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: web, labels: {app: web}},
  spec: {nodeName: one, containers: [{name: web, image: web}]}, status: {phase: Running}}`)
	for _, name := range []string{"first", "second"} {
		c.Create("default", `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: `+name+`},
  spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}, status: {disruptionsAllowed: 1}}`)
	}
	c.Delete("node one")
	c.Create("default", `{apiVersion: v1, kind: Event, metadata: {name: drain}, type: Warning, reason: FailedDraining,
  involvedObject: {kind: Node, name: one, uid: `+string(c.Get("node one").GetUID())+`}}`)

	eviction := kubetest.Decode(t, "{apiVersion: policy/v1, kind: Eviction, metadata: {name: web}}")[0]
	_, err := c.Resource("pod", "default").Create(t.Context(), eviction, metav1.CreateOptions{}, "eviction")
	if err == nil || !strings.Contains(err.Error(), "more than one PodDisruptionBudget") {
		t.Fatalf("the eviction gave %v", err)
	}
	at(t, plane.Kubeconfig).run("why node/one --stuck-after 0s").exits(0, "PodDisruptionBudget default/second")
}

func TestABudgetIsBlamedOnlyWhereTheServerRefusesAPodThatIsNotReady(t *testing.T) {
	t.Parallel()
	plane := kubetest.Start(t, kubetest.Options{Bare: true})
	c := plane.Client(t)
	c.Create("default", "{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}")
	for name, test := range map[string]struct {
		policy  string
		healthy int
		refuses bool
	}{
		"always": {"AlwaysAllow", 0, false},
		"met":    {"IfHealthyBudget", 1, false},
		"unmet":  {"IfHealthyBudget", 0, true},
	} {
		c.Create("default", fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: %[1]s, finalizers: [x.io/drain]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: %[1]s, labels: {app: %[1]s}},
  spec: {nodeName: %[1]s, containers: [{name: web, image: web}]},
  status: {phase: Running, conditions: [{type: Ready, status: "False"}]}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %[1]s},
  spec: {minAvailable: 1, selector: {matchLabels: {app: %[1]s}}, unhealthyPodEvictionPolicy: %[2]s},
  status: {observedGeneration: 1, desiredHealthy: 1, currentHealthy: %[3]d}}`, name, test.policy, test.healthy))
		c.Delete("node " + name)
		said := at(t, plane.Kubeconfig).run("why --stuck-after 0s node/" + name).exits(0).stdout
		equal(t, name+": limbo blames it", strings.Contains(said, "allows no eviction"), test.refuses)

		eviction := kubetest.Decode(t, "{apiVersion: policy/v1, kind: Eviction, metadata: {name: "+name+"}}")[0]
		_, err := c.Resource("pod", "default").Create(t.Context(), eviction, metav1.CreateOptions{}, "eviction")
		equal(t, name+": the server refuses", err != nil, test.refuses)
	}
}
