package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
)

func TestAnObjectThatLivesOnANode(t *testing.T) {
	const node = "{apiVersion: v1, kind: Node, metadata: {name: one}}"
	controller := installed("kiln-controller", ownRights, 1)
	agent := strings.Replace(installed("kiln-node", typeRights, 1), "Deployment", "DaemonSet", 1)
	runs := []string{"likely pods-ready Deployment sys/kiln-controller: read-log restart force"}
	const silent = `{apiVersion: v1, kind: Node, metadata: {name: node-1},
  status: {conditions: [{type: Ready, status: Unknown}]}}`
	naming := func(field string) string { return pot("manager", "spec: {"+field+"},") }
	on := func(name string) string { return naming("nodeName: " + name) }
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "which has gone",
			Manifests: []string{on("two"), node, controller, agent},
			Want:      []string{"likely node-agent-missing Node two: inspect force"},
		},
		{
			Name:      "which is silent",
			Manifests: []string{naming("sourceNode: node-1"), silent, controller, agent},
			Want:      []string{"likely node-agent-missing Node node-1: inspect force"},
		},
		{
			Name:      "which is named as no Node is",
			Manifests: []string{naming("sourceNode: broker-1"), silent, controller, agent},
			Want:      runs,
		},
		{
			Name: "a Pod that a node's own program holds",
			Manifests: []string{
				usesRBAC, node, installed("kiln-controller", allRights, 1),
				`{apiVersion: v1, kind: Pod, spec: {nodeName: two}, status: {phase: Failed},
  metadata: {name: a/p, deleted: 1h, finalizers: [vm-kubelet.kiln.io/stop], manager: vm-kubelet}}`,
			},
			Want: []string{"likely node-agent-missing Node two: inspect force", "unknown controller-unknown: inspect force"},
		},
		{
			Name:      "whose DaemonSet may hand it to another node",
			Manifests: []string{strings.Replace(naming("nodeID: node-1"), "manager}", "kiln-node}", 1), silent, agent},
			Want:      []string{"likely pods-ready DaemonSet sys/kiln-node: read-log restart force"},
		},
		{
			Name:      "in a deletion that is young",
			Manifests: []string{strings.Replace(on("two"), "1h", "1s", 1), node, controller, agent},
			Want:      runs,
		},
		{
			Name: "whose agent has all the rights of the controller",
			Manifests: []string{
				on("two"), node, controller, strings.Replace(installed("kiln-node", ownRights, 1), "Deployment", "DaemonSet", 1),
			},
			Want: []string{"likely node-agent-missing Node two: inspect force"},
		},
		{Name: "which is there", Manifests: []string{on("one"), node, controller, agent}, Want: runs},
		{Name: "where the project runs nothing", Manifests: []string{on("two"), node, controller}, Want: runs},
	})
}

func TestAFinalizerThatIsNamedForANode(t *testing.T) {
	const runs = "likely pods-ready Deployment sys/kiln-controller: read-log restart force"
	gone := func(node string) string { return "likely node-agent-missing Node " + node + ": inspect force" }
	var cases []modeltest.Case
	for _, test := range []struct{ node, finalizer, want string }{
		{"ip-10-0-1-7.ec2.internal", "ip-10-0-12-250.ec2.internal-cool", gone("ip-10-0-12-250.ec2.internal")},
		{"gke-hot-pool-7c1e-x2kq", "kiln.io/gke-hot-pool-7c1e-9fzt", gone("gke-hot-pool-7c1e-9fzt")},
		{"worker3", "kiln.io/worker12", gone("worker12")},
		{"node-a", "kiln.io/node-b", gone("node-b")},
		{"node-a", "kiln.io/node-a", runs},
		{"node-a", "kiln.io/node-guard-v2", runs},
		{"worker3", "kiln.io/s3", runs},
		{"s1", "finalizers.s3.kiln.io/Pot", runs},
		{"cluster-node1", "kiln.x-k8s.io/cluster-guard", runs},
	} {
		held := strings.Replace(pot("kiln-controller", ""), "kiln.io/cool", test.finalizer, 1)
		node := "{apiVersion: v1, kind: Node, metadata: {name: " + test.node + "}}"
		cases = append(cases, modeltest.Case{
			Name:      test.finalizer,
			Manifests: []string{held, node, installed("kiln-controller", ownRights, 1)},
			Want:      []string{test.want},
		})
	}
	modeltest.Check(t, systems, cases)
}

func TestANodesAgentMayLeaveItsFinalizerToTheController(t *testing.T) {
	const (
		node = `{apiVersion: v1, kind: Node,
  metadata: {name: one, deleted: 1h, finalizers: [kiln.io/node], manager: kiln-node}}`
		toNodes = "{apiGroups: [''], resources: [nodes], verbs: [patch]}"
	)
	agent := strings.Replace(installed("kiln-node", toNodes, 1), "Deployment", "DaemonSet", 1)
	agent = strings.Replace(agent, "readyReplicas", "desiredNumberScheduled: 1, numberReady", 1)
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name: "that may update Nodes", Manifests: []string{node, agent, installed("kiln-controller", toNodes, 1)},
			Want: unknown,
		},
		{
			Name:      "and not to one that may not",
			Manifests: []string{node, agent, installed("kiln-controller", ownRights, 1)},
			Want:      []string{"likely pods-ready DaemonSet sys/kiln-node: read-log restart force"},
		},
	})
}
