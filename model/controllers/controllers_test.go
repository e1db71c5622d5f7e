package controllers_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

var systems = model.Systems{kubernetes.System{}}

func held(finalizer, manager, rest string) string {
	return `{apiVersion: x.io/v1, kind: Thing, ` + rest + `
  metadata: {name: a/thing, deleted: 1h, finalizers: [` + finalizer + `], manager: ` + manager + `}}`
}

var byKiln = held("x.io/cool", "kiln", "")

func deployment(name, metadata string, replicas, ready int) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, %s},
  spec: {replicas: %d, selector: {matchLabels: {app: kiln}}}, status: {readyReplicas: %d}}`,
		name, metadata, replicas, ready)
}

func lease(name, renewed string) string {
	return `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: ` + name + `},
  spec: {holderIdentity: someone, leaseDurationSeconds: 15, renewTime: ` + renewed + `}}`
}

func TestWhoOwnsAFinalizer(t *testing.T) {
	const unknown = "unknown controller-unknown: inspect force"
	const gatewayExists = "gateway-exists-finalizer.gateway.networking.k8s.io"
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "named for the manager, and scaled to 0",
			Manifests: []string{byKiln, deployment("sys/kiln", "", 0, 0)},
			Want:      []string{"likely scaled-to-zero Deployment sys/kiln: start force"},
		},
		{
			Name:      "named by the catalogue",
			Manifests: []string{held("finalizer.keda.sh", "manager", ""), deployment("keda/keda-operator", "", 0, 0)},
			Want:      []string{"certain scaled-to-zero Deployment keda/keda-operator: start force"},
		},
		{
			Name:      "running, which is never certain",
			Manifests: []string{held("finalizer.keda.sh", "manager", ""), deployment("keda/keda-operator", "", 1, 1)},
			Want:      []string{"likely pods-ready Deployment keda/keda-operator: read-log restart force"},
		},
		{
			Name:      "of two copies, the one beside the object",
			Manifests: []string{byKiln, deployment("sys/kiln", "", 1, 1), deployment("a/kiln", "uid: other", 1, 0)},
			Want:      []string{"likely no-ready-pod Deployment a/kiln: inspect restart force"},
		},
		{
			Name:      "two that fit equally",
			Manifests: []string{byKiln, deployment("one/kiln", "", 0, 0), deployment("two/kiln", "uid: other", 0, 0)},
			Want:      []string{unknown},
		},
		{Name: "uninstalled", Manifests: []string{byKiln}, Want: []string{"likely no-controller-found: force"}},
		{
			Name:      "uninstalled, with its Lease left behind",
			Manifests: []string{byKiln, lease("sys/kiln-lock", "1h")},
			Want:      []string{"likely no-controller-found: force"},
		},
		{
			Name:      "outside the cluster, with a Lease",
			Manifests: []string{byKiln, lease("sys/kiln-lock", "1s")},
			Want:      []string{"likely lease-renewed: inspect force"},
		},
		{
			Name:      "one implementation of a shared API, which may run elsewhere",
			Manifests: []string{held(gatewayExists, "kiln-gateway", "")},
			Want:      []string{unknown},
		},
		{
			Name:      "the same, with its Lease left behind",
			Manifests: []string{held(gatewayExists, "kiln-gateway", ""), lease("sys/1a2b.gateway.kiln.io", "1h")},
			Want:      []string{"likely no-controller-found: reinstall force"},
		},
		{
			Name: "the same, with its namespace left behind",
			Manifests: []string{
				`{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass,
  metadata: {name: public, deleted: 1h, finalizers: [` + gatewayExists + `], manager: kiln-gateway}}`,
				"{apiVersion: v1, kind: Namespace, metadata: {name: kiln-gateway-system}}",
			},
			Want: []string{"likely no-controller-found: reinstall force"},
		},
		{
			Name: "a StatefulSet whose own Pod has its finalizer",
			Manifests: []string{
				strings.Replace(deployment("sys/kiln", "", 1, 0), "Deployment", "StatefulSet", 1),
				`{apiVersion: v1, kind: Pod, metadata: {name: sys/kiln-0, deleted: 1s, finalizers: [x.io/cool], manager: kiln,
  labels: {app: kiln}, ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: kiln}]}}`,
			},
			Want: []string{"likely no-ready-pod StatefulSet sys/kiln: force"},
		},
		{
			Name:      "added by a GitOps tool",
			Manifests: []string{held("x.io/cool", "argocd-controller", "")},
			Want:      []string{unknown},
		},
	})
}

func TestAControllerThatIsStartingIsProgress(t *testing.T) {
	pod := func(created, status string) string {
		return `{apiVersion: v1, kind: Pod, status: {` + status + `},
  metadata: {name: sys/kiln-1, created: ` + created + `, labels: {app: kiln}}}`
	}
	waiting := func(reason string) string { return "containerStatuses: [{state: {waiting: {reason: " + reason + "}}}]" }
	const unschedulable = `conditions: [{type: PodScheduled, status: "False"}]`
	for name, test := range map[string]struct {
		ready int
		pod   string
		want  model.Reason
		state model.State
	}{
		"being created":          {0, pod("5s", waiting("ContainerCreating")), model.ControllerStarting, model.Deleting},
		"ready since a moment":   {1, pod("20s", ""), model.ControllerStarting, model.Deleting},
		"crashing":               {0, pod("20s", waiting("CrashLoopBackOff")), model.NoReadyPod, model.Stuck},
		"with no image":          {0, pod("20s", waiting("ErrImagePull")), model.NoReadyPod, model.Stuck},
		"with no node":           {0, pod("20s", unschedulable), model.NoReadyPod, model.Stuck},
		"not ready for too long": {0, pod("3m", ""), model.NoReadyPod, model.Stuck},
		"ready for long enough":  {1, pod("3m", ""), model.PodsReady, model.Stuck},
	} {
		t.Run(name, func(t *testing.T) {
			controller := deployment("sys/keda-operator", "generation: 2", 1, test.ready)
			report := modeltest.New(t, systems, held("finalizer.keda.sh", "manager", ""), controller, test.pod).Report()
			if reason, state := report.Causes[0].Reason, report.Deletions[0].State; reason != test.want || state != test.state {
				t.Errorf("got %s, %s", reason, state)
			}
		})
	}
}
