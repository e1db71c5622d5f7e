package diagnose_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/systems/capi"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

func TestABuiltInFinalizerLeadsToTheLogOfTheLeadingStaticPod(t *testing.T) {
	cluster := modeltest.New(t, model.Systems{kubernetes.System{}},
		`{apiVersion: kiln.io/v1, kind: Pot, metadata: {name: a/held, deleted: 1h, finalizers: [foregroundDeletion],
  manager: kiln}}`,
		`{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/kiln}, spec: {selector: {matchLabels: {app: kiln}}},
  status: {readyReplicas: 1}}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: sys/kiln-1, labels: {app: kiln}}}`,
		`{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: kube-system/kube-controller-manager},
  spec: {holderIdentity: two_7f, leaseDurationSeconds: 15, renewTime: 1s}}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: kube-system/kube-controller-manager-one}}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: kube-system/kube-controller-manager-two}}`)
	modeltest.Same(t, podsThatSpeakOf(cluster, "Pot a/held"), "kube-controller-manager-two")
}

func TestAPodThatIsLeftToUnmountLeadsToTheLogOfItsDriver(t *testing.T) {
	cluster := modeltest.New(t, model.Systems{kubernetes.System{}},
		`{apiVersion: v1, kind: Node, metadata: {name: two}}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: a/held, deleted: 1h, deletionGracePeriodSeconds: 30},
  spec: {nodeName: two, volumes: [{name: keys, csi: {driver: csi.kiln.io}}]},
  status: {containerStatuses: [{state: {terminated: {reason: Completed}}}]}}`,
		`{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: sys/kiln-csi},
  spec: {selector: {matchLabels: {app: kiln}}, template: {spec: {containers: [{name: main}]}}}}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: sys/kiln-1, labels: {app: kiln}}, spec: {nodeName: one}}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: sys/kiln-2, labels: {app: kiln}}, spec: {nodeName: two}}`)
	modeltest.Same(t, podsThatSpeakOf(cluster, "Pod a/held"), "kiln-2")
}

func TestThePodsOfWhatAnObjectNamesSpeakIfTheyMayUpdateIt(t *testing.T) {
	// The container has restarted, so that it has two runs to read.
	for account, want := range map[string][]string{"oven": {"oven-1", "oven-1"}, "default": nil} {
		cluster := modeltest.New(t, model.Systems{kubernetes.System{}},
			`{apiVersion: kiln.io/v1, kind: Pot, spec: {ovenRef: {name: oven}},
  metadata: {name: a/held, deleted: 1h, finalizers: [kiln.io/cool]}}`,
			`{apiVersion: kiln.io/v1, kind: Oven, metadata: {name: a/oven}}`,
			`{apiVersion: v1, kind: Pod, spec: {serviceAccountName: `+account+`},
  status: {containerStatuses: [{name: main, restartCount: 1}]},
  metadata: {name: a/oven-1, ownerReferences: [{apiVersion: kiln.io/v1, kind: Oven, name: oven}]}}`,
			`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: pots},
  rules: [{apiGroups: [kiln.io], resources: [pots], verbs: [update]}]}`,
			`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: ovens},
  roleRef: {kind: ClusterRole, name: pots}, subjects: [{kind: ServiceAccount, namespace: a, name: oven}]}`)
		modeltest.Same(t, podsThatSpeakOf(cluster, "Pot a/held"), want...)
	}
}

func TestAnObjectOnANodeLeadsToTheLogOfTheAgentThere(t *testing.T) {
	const workloads = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/kiln}, status: {readyReplicas: 1},
  spec: {selector: {matchLabels: {app: kiln}}, template: {spec: {containers: [{name: main}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: sys/kiln-1, labels: {app: kiln}}}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: sys/stoker}, spec: {selector: {matchLabels: {app: stoker}},
  template: {spec: {serviceAccountName: stoker, containers: [{name: main}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: sys/stoker-1, labels: {app: stoker}}, spec: {nodeName: one}}
---
{apiVersion: v1, kind: Pod, metadata: {name: sys/stoker-2, labels: {app: stoker}}, spec: {nodeName: two}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: pots},
  rules: [{apiGroups: [kiln.io], resources: [pots], verbs: [update]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: stokers},
  roleRef: {kind: ClusterRole, name: pots}, subjects: [{kind: ServiceAccount, namespace: sys, name: stoker}]}`
	for rest, want := range map[string][]string{
		"}":                                  {"kiln-1"},
		"}, spec: {nodeName: two}":           {"kiln-1", "stoker-2"},
		", labels: {kiln.io/nodeName: one}}": {"kiln-1", "stoker-1"},
	} {
		cluster := modeltest.New(t, model.Systems{kubernetes.System{}}, workloads, `{apiVersion: kiln.io/v1, kind: Pot,
  metadata: {name: a/held, deleted: 1h, finalizers: [kiln.io/cool], manager: kiln`+rest+"}")
		modeltest.Same(t, podsThatSpeakOf(cluster, "Pot a/held"), want...)
	}
}

func TestTheLeaseOfAFinalizersDomainLeadsToTheLogOfItsHolder(t *testing.T) {
	cluster := modeltest.New(t, model.Systems{kubernetes.System{}},
		`{apiVersion: v1, kind: Secret, metadata: {name: a/held, deleted: 1h, finalizers: [kiln.io/cool], manager: manager}}`,
		`{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/oven}, status: {readyReplicas: 1},
  spec: {selector: {matchLabels: {app: oven}}, template: {spec: {containers: [{name: main}]}}}}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: sys/oven-1, labels: {app: oven}}}`,
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: secrets},
  rules: [{apiGroups: [""], resources: [secrets], verbs: [update]}]}`,
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: ovens},
  roleRef: {kind: ClusterRole, name: secrets}, subjects: [{kind: ServiceAccount, namespace: sys, name: default}]}`,
		`{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: sys/7f3a.kiln.io},
  spec: {holderIdentity: oven-1_7f, leaseDurationSeconds: 15, renewTime: 1s}}`)
	modeltest.Same(t, []string{modeltest.Brief(cluster.Report().Causes[0])}, "likely lease-renewed: inspect force")
	modeltest.Same(t, podsThatSpeakOf(cluster, "Secret a/held"), "oven-1")
}

func TestAPodFromBeforeARolloutIsAskedForItsOwnContainers(t *testing.T) {
	cluster := modeltest.New(t, model.Systems{kubernetes.System{}},
		`{apiVersion: v1, kind: Secret, metadata: {name: a/held, deleted: 1h, finalizers: [kiln.io/cool], manager: oven}}`,
		`{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/oven}, status: {readyReplicas: 1},
  spec: {selector: {matchLabels: {app: oven}}, template: {spec: {containers: [{name: new}]}}}}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: sys/oven-1, labels: {app: oven}},
  status: {containerStatuses: [{name: old}]}}`)
	var containers []string
	cluster.Run(modeltest.Fault{}, func(v model.View) {
		containers = nil
		for _, log := range cluster.Planner().Logs(v, cluster.Refs("Secret a/held")[0]) {
			containers = append(containers, log.Container)
		}
	})
	modeltest.Same(t, containers, "old")
}

func TestAnInitContainerThatFailsIsTheOneToRead(t *testing.T) {
	for phase, want := range map[string]string{"Pending": "migrate", "Running": "manager"} {
		cluster := modeltest.New(t, model.Systems{kubernetes.System{}}, heldPot,
			`{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/kiln}, spec: {selector: {matchLabels: {app: kiln}}}}`,
			`{apiVersion: v1, kind: Pod, metadata: {name: sys/kiln-1, labels: {app: kiln}},
  status: {phase: `+phase+`, containerStatuses: [{name: manager}],
    initContainerStatuses: [{name: migrate, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}}]}}`)
		var containers []string
		cluster.Run(modeltest.Fault{}, func(v model.View) {
			containers = nil
			for _, log := range cluster.Planner().Logs(v, cluster.Refs("Pot a/pot")[0]) {
				containers = append(containers, log.Container)
			}
		})
		modeltest.Same(t, containers, want)
	}
}

func podsThatSpeakOf(cluster *modeltest.Cluster, name string) []string {
	var pods []string
	cluster.Run(modeltest.Fault{}, func(v model.View) {
		pods = nil
		for _, log := range cluster.Planner().Logs(v, cluster.Refs(name)[0]) {
			pods = append(pods, log.Pod.Name)
		}
	})
	return pods
}

func TestThePluginThatAKubeletNamesSpeaksOfThePod(t *testing.T) {
	plugin := func(node string) string {
		return `{apiVersion: v1, kind: Pod, metadata: {name: sys/mesh-` + node + `, labels: {app: mesh}},
  spec: {nodeName: ` + node + `}, status: {containerStatuses: [{name: main}]}}`
	}
	cluster := modeltest.New(t, model.Systems{kubernetes.System{}}, plugin("one"), plugin("two"),
		`{apiVersion: v1, kind: Node, metadata: {name: one}}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: a/web, deleted: 1h, deletionGracePeriodSeconds: 30},
  spec: {nodeName: one}}`,
		`{apiVersion: v1, kind: Event, metadata: {name: a/e}, type: Warning, reason: FailedKillPod,
  involvedObject: {uid: web}, message: 'plugin type="mesh" failed (delete)'}`,
		`{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: sys/mesh}, spec: {selector: {matchLabels: {app: mesh}}}}`)
	modeltest.Same(t, podsThatSpeakOf(cluster, "Pod a/web"), "mesh-one")
}

func TestTheOwnerOfAHookSpeaksOfAMachineThatWaitsForIt(t *testing.T) {
	for hook, want := range map[string][]string{"kcp-cleanup": {"kcp-1"}, "backup": nil} {
		cluster := modeltest.New(t, model.Systems{capi.System{}, kubernetes.System{}},
			`{apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane,
  metadata: {name: a/plane, finalizers: [kubeadm.controlplane.cluster.x-k8s.io]}}`,
			`{apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine,
  metadata: {name: a/m, deleted: 1h, finalizers: [machine.cluster.x-k8s.io],
    annotations: {pre-terminate.delete.hook.machine.cluster.x-k8s.io/`+hook+`: ""},
    ownerReferences: [{apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, name: plane}]}}`,
			`{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/capi-kubeadm-control-plane-controller-manager},
  spec: {selector: {matchLabels: {app: kcp}}}, status: {readyReplicas: 1}}`,
			`{apiVersion: v1, kind: Pod, metadata: {name: sys/kcp-1, labels: {app: kcp}},
  status: {containerStatuses: [{name: main}]}}`)
		modeltest.Same(t, podsThatSpeakOf(cluster, "Machine a/m"), want...)
	}
}

func TestTheLogsOfAChainPassOverControllersThatHaveNone(t *testing.T) {
	operator := func(name string, replicas int) string {
		return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/%[1]s},
  spec: {replicas: %[2]d, selector: {matchLabels: {app: %[1]s}}, template: {spec: {containers: [{name: main}]}}},
  status: {readyReplicas: %[2]d}}`, name, replicas)
	}
	held := func(name, manager, metadata string) string {
		return fmt.Sprintf(`{apiVersion: %[2]s.io/v1, kind: Pot,
  metadata: {name: a/%[1]s, deleted: 1h, finalizers: [%[2]s.io/cool], manager: %[2]s, %[3]s}}`, name, manager, metadata)
	}
	manifests := []string{
		"{apiVersion: v1, kind: Namespace, metadata: {name: a, deleted: 1h}, spec: {finalizers: [kubernetes]}}",
		operator("kiln", 1), "{apiVersion: v1, kind: Pod, metadata: {name: sys/kiln-1, labels: {app: kiln}}}",
		held("pot", "kiln", ""), operator("glaze", 0), held("coat", "glaze", ownedByPot),
	}
	for _, name := range []string{"anvil", "bellows", "crucible"} {
		manifests = append(manifests, operator(name, 0), held("of-"+name, name, ""))
	}
	cluster := modeltest.New(t, model.Systems{kubernetes.System{}}, manifests...)
	modeltest.Same(t, podsThatSpeakOf(cluster, "Namespace a"), "kiln-1")
}

func TestEvictedPodsDoNotTakeThePlaceOfTheOneAtWork(t *testing.T) {
	manifests := []string{
		heldPot, "{apiVersion: v1, kind: Pod, metadata: {name: sys/kiln-z, created: 1m, labels: {app: kiln}}}",
		`{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/kiln}, status: {readyReplicas: 1},
  spec: {selector: {matchLabels: {app: kiln}}, template: {spec: {containers: [{name: main}]}}}}`,
	}
	for i := range 40 {
		manifests = append(manifests, fmt.Sprintf(`{apiVersion: v1, kind: Pod, status: {phase: Failed},
  metadata: {name: sys/kiln-%d, created: 1h, labels: {app: kiln}}}`, i))
	}
	cluster := modeltest.New(t, model.Systems{kubernetes.System{}}, manifests...)
	modeltest.Same(t, podsThatSpeakOf(cluster, "Pot a/pot"), "kiln-z")

	reads := cluster.Run(modeltest.Fault{}, func(v model.View) {
		for _, workload := range read.All(v, model.Kind{Group: "apps", Kind: "Deployment"}, "sys") {
			controllers.Speakers(v, workload)
		}
	})
	if len(reads) > 20 {
		t.Errorf("it took %d reads", len(reads))
	}

	manifests[1] = strings.Replace(manifests[1], "1m", "2h", 1)
	cluster = modeltest.New(t, model.Systems{kubernetes.System{}}, manifests...)
	modeltest.Same(t, podsThatSpeakOf(cluster, "Pot a/pot"), "kiln-z")
}
