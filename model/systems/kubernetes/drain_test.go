package kubernetes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

func TestWhatHoldsANodeAndItsPods(t *testing.T) {
	const (
		node   = `{apiVersion: v1, kind: Node, metadata: {name: one, deleted: 1h, finalizers: [x.io/drain], manager: scaler}}`
		scaler = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/scaler}, status: {readyReplicas: 1}}`
		web    = `{apiVersion: v1, kind: Pod, metadata: {name: a/web, labels: {app: web}}, spec: {nodeName: one}}`
		stuck  = `{apiVersion: v1, kind: Node, metadata: {name: one}}
---
{apiVersion: v1, kind: Pod, metadata: {name: a/web, deleted: 1h, deletionGracePeriodSeconds: 30}, spec: {nodeName: one}}
---
{apiVersion: v1, kind: Event, metadata: {name: a/e}, type: Warning, reason: FailedKillPod, involvedObject: {uid: web},
  message: 'cannot destroy the network: plugin type="mesh-cni" failed (delete)'}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: sys/mesh-node}, spec: {selector: {matchLabels: {app: mesh}}}}`
	)
	const attachment = `{apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: attachment},
  spec: {nodeName: one, source: {persistentVolumeName: disk}}}`
	const drainFailed = `{apiVersion: v1, kind: Event, metadata: {name: default/e}, type: Warning, reason: FailedDraining,
  involvedObject: {uid: one}, lastTimestamp: 1m}`
	unregistering := strings.Replace(node, "drain", "unregister", 1)
	budget := func(allowed string) string {
		return `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a/budget},
  spec: {selector: {matchLabels: {app: web}}}, status: {disruptionsAllowed: ` + allowed + `}}`
	}
	plugin := func(node string) string {
		return `{apiVersion: v1, kind: Pod, metadata: {name: sys/mesh, labels: {app: mesh}}, spec: {nodeName: ` + node + `},
  status: {conditions: [{type: Ready, status: "True"}]}}`
	}
	modeltest.Check(t, model.Systems{kubernetes.System{}}, []modeltest.Case{
		{
			Name:      "a budget that refuses",
			Manifests: []string{node, scaler, web, budget("0")},
			Want:      []string{"likely budget-refuses PodDisruptionBudget a/budget: inspect"},
		},
		{
			Name:      "a finalizer that drains nothing",
			Manifests: []string{unregistering, scaler, web, budget("0")},
			Want:      []string{"likely pods-ready Deployment sys/scaler: read-log restart force"},
		},
		{
			Name: "unless the Node is cordoned",
			Manifests: []string{
				strings.Replace(unregistering, "metadata:", "spec: {unschedulable: true}, metadata:", 1), scaler, web, budget("0"),
			},
			Want: []string{"likely budget-refuses PodDisruptionBudget a/budget: inspect"},
		},
		{
			Name:      "a Warning from a drain that goes on",
			Manifests: []string{node, scaler, web, drainFailed},
			Want:      []string{"certain cleanup-failed Node one: inspect force"},
		},
		{
			Name:      "a Warning from a drain that has ended",
			Manifests: []string{node, scaler, drainFailed},
			Want:      []string{"likely pods-ready Deployment sys/scaler: read-log restart force"},
		},
		{
			Name:      "two budgets with room",
			Manifests: []string{node, scaler, web, budget("1"), strings.Replace(budget("1"), "a/budget", "a/twin", 1)},
			Want:      []string{"likely budgets-overlap PodDisruptionBudget a/budget: inspect"},
		},
		{
			Name: "and one of other Pods",
			Manifests: []string{
				node, scaler, web, budget("1"), strings.NewReplacer("a/budget", "a/twin", "web", "db").Replace(budget("1")),
			},
			Want: []string{"likely pods-ready Deployment sys/scaler: read-log restart force"},
		},
		{
			Name:      "a budget with room",
			Manifests: []string{node, scaler, web, budget("1")},
			Want:      []string{"likely pods-ready Deployment sys/scaler: read-log restart force"},
		},
		{
			Name:      "a volume that no Pod there uses",
			Manifests: []string{node, scaler, attachment, claim(""), volume("Retain", "")},
			Want:      []string{"likely volume-attached VolumeAttachment attachment: inspect force"},
		},
		{
			Name:      "a volume whose claim has gone",
			Manifests: []string{node, scaler, attachment, volume("Retain", "")},
			Want:      []string{"likely volume-attached VolumeAttachment attachment: inspect force"},
		},
		{
			Name:      "such a volume, before the drain has ended",
			Manifests: []string{node, scaler, attachment, claim(""), volume("Retain", ""), web},
			Want:      []string{"likely pods-ready Deployment sys/scaler: read-log restart force"},
		},
		{
			Name:      "a volume that a Pod there uses",
			Manifests: []string{node, scaler, attachment, claim(""), volume("Retain", ""), mounter},
			Want:      []string{"likely pods-ready Deployment sys/scaler: read-log restart force"},
		},
		{
			Name:      "a plugin that runs on other nodes only",
			Manifests: []string{stuck, plugin("two")},
			Want:      []string{"likely node-plugin-down DaemonSet sys/mesh-node: restore"},
		},
		{
			Name: "a plugin that runs, and calls one that does not",
			Manifests: []string{
				strings.Replace(stuck, "(delete)", `(delete): DelegateDel - "wire"`, 1), plugin("one"),
				"{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: sys/wire-agent}}",
			},
			Want: []string{"likely node-plugin-down DaemonSet sys/wire-agent: restore"},
		},
		{
			Name:      "a plugin that has no DaemonSet",
			Manifests: []string{strings.Replace(stuck, "sys/mesh-node", "sys/logger", 1)},
			Want:      []string{"likely cleanup-failed Pod a/web: inspect"},
		},
		{
			Name:      "a runtime that still fails",
			Manifests: []string{strings.Replace(stuck, "FailedKillPod", "FailedSync, lastTimestamp: 1m", 1), plugin("one")},
			Want:      []string{"likely cleanup-failed Pod a/web: inspect force-delete"},
		},
		{
			Name:      "one that failed before",
			Manifests: []string{strings.Replace(stuck, "FailedKillPod", "FailedSync, lastTimestamp: 50m", 1), plugin("one")},
			Want:      []string{"certain past-grace-period: inspect force-delete"},
		},
		{
			Name:      "a plugin that runs, and fails",
			Manifests: []string{stuck, plugin("one")},
			Want:      []string{"certain cleanup-failed Pod a/web: inspect"},
		},
	})
}

func TestABudgetMayLetAPodGoThatIsNotReady(t *testing.T) {
	const drained = `{apiVersion: v1, kind: Node, metadata: {name: one, deleted: 1h, finalizers: [x.io/drain]}}`
	var cases []modeltest.Case
	for _, test := range []struct {
		ready, policy, healthy string
		refuses                bool
	}{
		{"False", "AlwaysAllow", "0", false},
		{"True", "AlwaysAllow", "1", true},
		{"False", "IfHealthyBudget", "1", false},
		{"False", "IfHealthyBudget", "0", true},
	} {
		want := []string{"unknown controller-unknown: inspect force"}
		if test.refuses {
			want = append(want, "likely budget-refuses PodDisruptionBudget a/budget: inspect")
		}
		cases = append(cases, modeltest.Case{Name: fmt.Sprint(test), Want: want, Manifests: []string{
			drained,
			`{apiVersion: v1, kind: Pod, metadata: {name: a/web, labels: {app: web}}, spec: {nodeName: one},
  status: {conditions: [{type: Ready, status: "` + test.ready + `"}]}}`,
			`{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a/budget},
  spec: {selector: {matchLabels: {app: web}}, unhealthyPodEvictionPolicy: ` + test.policy + `},
  status: {desiredHealthy: 1, currentHealthy: ` + test.healthy + "}}",
		}})
	}
	modeltest.Check(t, model.Systems{kubernetes.System{}}, cases)
}

func TestAPodThatKarpenterMayNotDisrupt(t *testing.T) {
	const (
		karpenter = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/karpenter}, status: {readyReplicas: 1}}`
		node      = `{apiVersion: v1, kind: Node, metadata: {name: one, deleted: 1h, finalizers: [karpenter.sh/termination]}}`
		pod       = `{apiVersion: v1, kind: Pod, metadata: {name: a/job, annotations: {karpenter.sh/do-not-disrupt: "true"}},
  spec: {nodeName: one, tolerations: [{key: gpu}]}, status: {phase: Running}}`
	)
	with := func(from, to string) []string { return []string{karpenter, node, strings.Replace(pod, from, to, 1)} }
	runs := []string{"likely pods-ready Deployment sys/karpenter: read-log restart force"}
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "it runs", Manifests: with("", ""), Want: []string{"likely pod-protected Pod a/job: inspect"}},
		{Name: "it has ended", Manifests: with("Running", "Succeeded"), Want: runs},
		{Name: "it is elsewhere", Manifests: with("one", "two"), Want: runs},
		{Name: "it tolerates the drain", Manifests: with("key: gpu", "operator: Exists"), Want: runs},
		{
			Name:      "it is a mirror Pod",
			Manifests: with("a/job,", "a/job, ownerReferences: [{apiVersion: v1, kind: Node, name: one}],"),
			Want:      runs,
		},
		{
			Name: "it tolerates the drain, and has a budget that allows nothing",
			Manifests: append(with("key: gpu", "operator: Exists"),
				"{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a/budget}, spec: {selector: {}}}"),
			Want: runs,
		},
		{Name: "it is protected for a while", Manifests: with(`"true"`, "30m"), Want: runs},
	})
}
