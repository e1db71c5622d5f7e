package capi_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/systems/capi"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

var systems = model.Systems{capi.System{}, kubernetes.System{}}

const (
	deleting = "deleted: 1h, "
	manager  = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: capi-system/capi-controller-manager},
  status: {readyReplicas: 1}}`
	ownedByCluster = "ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: c}], "
	server         = `{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: LabMachine, metadata: {name: a/server}}
---
{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: LabCluster, metadata: {name: a/lab, absent: true}}`
)

func cluster(metadata, spec, status string) string {
	return `{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, spec: {` + spec + `}, status: {` + status + `},
  metadata: {` + metadata + `name: a/c, finalizers: [cluster.cluster.x-k8s.io]}}`
}

func machine(metadata, status string) string {
	return `{apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine, status: {` + status + `},
  metadata: {` + metadata + `name: a/m, finalizers: [machine.cluster.x-k8s.io],
    labels: {cluster.x-k8s.io/cluster-name: c}},
  spec: {clusterName: c,
    infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachine, name: server}}}`
}

func at(reason string) string {
	return `conditions: [{type: Deleting, status: "True", reason: ` + reason + `}]`
}

func TestCauses(t *testing.T) {
	live := cluster("", "", "")
	hook := func(name string) string {
		return deleting + "annotations: {pre-terminate.delete.hook.machine.cluster.x-k8s.io/" + name + ": x}, "
	}
	const noSet = `{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, metadata: {name: a/set, absent: true}}`
	const ownedBySet = "ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: set}], "
	cases := []modeltest.Case{
		{
			Name:      "paused",
			Manifests: []string{cluster(deleting, "paused: true", "")},
			Want:      []string{"certain spec-paused Cluster a/c: unpause"},
		},
		{
			Name:      "with nothing left to wait for",
			Manifests: []string{cluster(deleting, "", "")},
			Want:      []string{"likely pods-ready Deployment capi-system/capi-controller-manager: read-log restart force"},
		},
		{
			Name:      "at its hook",
			Manifests: []string{cluster(deleting, "", at("WaitingForBeforeDeleteHook"))},
			Want:      []string{"certain before-delete-hook Cluster a/c: inspect skip-hook"},
		},
		{
			Name:      "with no class",
			Manifests: []string{cluster(deleting, "topology: {classRef: {name: small}}", "")},
			Want:      []string{"certain cluster-class-missing ClusterClass a/small: restore"},
		},
		{
			Name:      "with a worker that it does not own",
			Manifests: []string{cluster(deleting, "", ""), machine("", "")},
			Want:      []string{"likely worker-not-owned Machine a/m: delete"},
		},
		{
			Name:      "draining",
			Manifests: []string{live, machine(deleting, at("DrainingNode"))},
			Want:      []string{"certain node-draining Machine a/m: inspect skip-drain"},
		},
		{
			Name: "draining a cluster that cannot be reached",
			Manifests: []string{
				cluster("", "", `conditions: [{type: RemoteConnectionProbe, status: "False"}]`),
				machine(deleting, at("DrainingNode")),
			},
			Want: []string{"certain workload-cluster-unreachable Cluster a/c: restore skip-drain"},
		},
		{
			Name:      "detaching",
			Manifests: []string{live, machine(deleting, at("WaitingForVolumeDetach"))},
			Want:      []string{"certain volumes-detaching Machine a/m: inspect skip-detach"},
		},
		{
			Name:      "at a Machine's hook",
			Manifests: []string{live, machine(hook("backup"), "")},
			Want:      []string{"certain machine-hook Machine a/m: inspect skip-hook"},
		},
		{
			Name:      "at the hook that guards etcd",
			Manifests: []string{live, machine(hook("kcp-cleanup"), "")},
			Want:      []string{"certain machine-hook Machine a/m: inspect"},
		},
		{
			Name:      "with no Cluster",
			Manifests: []string{cluster("absent: true, ", "", ""), machine(deleting, "")},
			Want:      []string{"certain cluster-missing Cluster a/c: create-cluster"},
		},
		{
			Name: "with no Cluster, in a namespace that takes no new one",
			Manifests: []string{
				cluster("absent: true, ", "", ""), machine(deleting, ""),
				"{apiVersion: v1, kind: Namespace, metadata: {name: a, deleted: 1s}}",
			},
			Want: []string{"certain cluster-missing Cluster a/c: inspect"},
		},
		{
			Name:      "with no MachineSet",
			Manifests: []string{live, noSet, machine(deleting+ownedBySet, "")},
			Want:      []string{"certain machine-set-missing MachineSet a/set: remove-owner"},
		},
	}
	for i := range cases {
		cases[i].Manifests = append(cases[i].Manifests, manager, server)
	}
	modeltest.Check(t, systems, cases)
}

func TestTheHookThatGuardsEtcdIsTheControlPlanes(t *testing.T) {
	const hook = `annotations: {pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup: ""}, `
	report := modeltest.New(t, systems, cluster("", "", ""), machine(deleting+hook, "")).Report()
	if summary := narrate.Summary(report, report.Causes[0]); !strings.Contains(summary, "of the KubeadmControlPlane") {
		t.Errorf("the summary is %q", summary)
	}
}

func TestAManagerThatLeftOnlyItsLeaseIsMissing(t *testing.T) {
	modeltest.Check(t, systems, []modeltest.Case{{
		Name: "while its Machine waits",
		Manifests: []string{
			cluster("", "", ""), machine(deleting, ""), server,
			`{apiVersion: coordination.k8s.io/v1, kind: Lease, spec: {leaseDurationSeconds: 15, renewTime: 1h},
  metadata: {name: capi-system/controller-leader-election-capi}}`,
		},
		Want: []string{"likely no-controller-found: reinstall"},
	}})
}

func TestUnpausingLiftsBothPausesAndSaysWhatIsDestroyed(t *testing.T) {
	paused := cluster(deleting+`annotations: {cluster.x-k8s.io/paused: ""}, `, "paused: true", "")
	c := modeltest.New(t, systems, manager, server, paused, machine(ownedByCluster, ""))
	plan := c.Fix(c.Report().Causes[0], model.FixUnpause)
	modeltest.Same(t, []string{modeltest.Steps(plan)},
		"set spec.paused=false on Cluster a/c; remove metadata.annotations.cluster.x-k8s.io/paused from Cluster a/c")
	modeltest.Weighs(t, plan, model.Wide, "The servers behind Machine a/m are destroyed")
}

func TestTheForecastDeletesWhatTheDiagnosisWaitsFor(t *testing.T) {
	for owner, want := range map[string]string{ownedByCluster: "waiting Machine a/m", "": "stranded Machine a/m"} {
		c := modeltest.New(t, systems, manager, server, cluster("", "", ""), machine(owner, ""))
		if fates := modeltest.Fates(c.Delete("Cluster a/c", "")); !slices.Contains(fates, want) {
			t.Errorf("got %q, want %q among them", fates, want)
		}
	}
}

func TestTheStandInClusterNamesTheProvidersKind(t *testing.T) {
	c := modeltest.New(t, systems, manager, server, cluster("absent: true, ", "", ""), machine(deleting, ""))
	manifest := c.Fix(c.Report().Causes[0], model.FixCreateCluster).Steps()[0].Manifest
	if !strings.Contains(string(manifest), `{"apiGroup":"infrastructure.cluster.x-k8s.io","kind":"LabCluster"`) {
		t.Errorf("it creates %s", manifest)
	}
}

func TestANamespaceThatHoldsAClusterIsHarmful(t *testing.T) {
	c := modeltest.New(t, systems, manager, server, cluster("", "", ""), machine(ownedByCluster, ""))
	plan := c.Delete("Namespace a", "")
	modeltest.Weighs(t, plan, model.Harmful, "holds Cluster a/c")
	if plan.Better == nil || !slices.Equal(plan.Better.Intent.Targets, c.Refs("Cluster a/c")) {
		t.Errorf("the better way is %+v", plan.Better)
	}
}

func TestAProvidersMachineWhoseMachineWasForced(t *testing.T) {
	const gone = "{apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine, metadata: {name: a/one, absent: true}}"
	const provider = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/kiln}, status: {readyReplicas: 1}}"
	held := func(conditions string) []string {
		return []string{gone, provider, `{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: KilnMachine,
  status: {conditions: [` + conditions + `]},
  metadata: {name: a/one, uid: kiln-one, deleted: 1h, finalizers: [kilnmachine.infrastructure.cluster.x-k8s.io],
    manager: kiln, ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine, name: one}]}}`}
	}
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "in silence", Manifests: held(""), Want: []string{"likely owner-missing Machine a/one: read-log force"}},
		{
			Name:      "with an error of its own",
			Manifests: held(`{type: Ready, status: "False", reason: DeleteFailed, message: machine one is hot}`),
			Want:      []string{"certain cleanup-failed KilnMachine a/one: inspect force"},
		},
	})
}

func TestAProvidersMachineWhoseClusterWentFirst(t *testing.T) {
	const (
		provider = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/kiln}, status: {readyReplicas: 1}}"
		ofKiln   = "{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: Kiln"
		named    = "infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: KilnCluster, name: k}"
	)
	with := func(kind, ofCluster string) []string {
		return []string{
			provider, cluster("", named, ""), ofKiln + "Cluster, metadata: {name: a/k, " + ofCluster + "}}",
			ofKiln + kind + `, metadata: {name: a/one, deleted: 1h, labels: {cluster.x-k8s.io/cluster-name: c},
  finalizers: [kilnmachine.infrastructure.cluster.x-k8s.io], manager: kiln}}`,
		}
	}
	runs := []string{"likely pods-ready Deployment sys/kiln: read-log restart force"}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "it has gone",
			Manifests: with("Machine", "absent: true"),
			Want:      []string{"likely reference-missing KilnCluster a/k: restore force"},
		},
		{Name: "it is there", Manifests: with("Machine", ""), Want: runs},
		{Name: "a template does not need it", Manifests: with("MachineTemplate", "absent: true"), Want: runs},
	})
}

func TestAProvidersMachineNeedsTheCredentialsOfItsCluster(t *testing.T) {
	const (
		provider = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/kiln}, status: {readyReplicas: 1}}"
		ofKiln   = "{apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: Kiln"
		held     = ofKiln + `Machine, metadata: {name: a/one, deleted: 1h, labels: {cluster.x-k8s.io/cluster-name: c},
  finalizers: [kilnmachine.infrastructure.cluster.x-k8s.io], manager: kiln}}`
		lender = ofKiln + `Cluster, metadata: {name: a/lab},
  spec: {identityRef: {kind: KilnIdentity, name: me}, configMapRef: {name: unneeded}}}`
		identity = ofKiln + "Identity, metadata: {name: a/me}, spec: {secretRef: {name: key}}}"
		secret   = "{apiVersion: v1, kind: Secret, metadata: {name: a/key}}"
	)
	const onKiln = "infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: KilnCluster, name: lab}"
	owner := cluster("", onKiln, "")
	with := func(more ...string) []string { return append(more, provider, owner, held, lender) }
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "whose identity has gone",
			Manifests: with(strings.Replace(identity, "a/me", "a/me, absent: true", 1)),
			Want:      []string{"likely reference-missing KilnIdentity a/me: restore force"},
		},
		{
			Name:      "whose identity's Secret has gone",
			Manifests: with(identity),
			Want:      []string{"likely reference-missing Secret a/key: restore force"},
		},
		{
			Name:      "which are there",
			Manifests: with(identity, secret),
			Want:      []string{"likely pods-ready Deployment sys/kiln: read-log restart force"},
		},
	})
}

func TestAMachineOfAnOlderReleaseDoesNotNeedItsMachineSet(t *testing.T) {
	const ownedBySet = "ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: set}], "
	manifests := strings.Join([]string{
		cluster("", "", ""), machine(deleting+ownedBySet, ""), manager, server,
		"{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, metadata: {name: a/set, absent: true}}",
	}, "\n---\n")
	for served, want := range map[string]bool{"v1alpha4": false, "v1beta1": false, "v1beta2": true, "v1": true} {
		causes := modeltest.New(t, systems, strings.ReplaceAll(manifests, "v1beta2", served)).Report().Causes
		blames := slices.ContainsFunc(causes, func(c *model.Cause) bool { return c.Reason == model.MachineSetMissing })
		if blames != want {
			t.Errorf("with %s, the MachineSet is blamed: %t", served, blames)
		}
	}
}

func TestAControllerThatIsDownComesBeforeWhatItHasToDo(t *testing.T) {
	const hook = `annotations: {pre-terminate.delete.hook.machine.cluster.x-k8s.io/kcp-cleanup: ""}, `
	const controlPlane = "capi-kubeadm-control-plane-system/capi-kubeadm-control-plane-controller-manager"
	stopped := func(name string) string {
		return `{apiVersion: apps/v1, kind: Deployment, metadata: {name: ` + name + `}, spec: {replicas: 0}}`
	}
	modeltest.InTurn(t, systems, []modeltest.Case{
		{
			Name:      "the owner of the hook that guards etcd, for which the Machine is not forced",
			Manifests: []string{cluster("", "", ""), machine(deleting+hook, ""), server, stopped(controlPlane)},
			Want: []string{
				"certain scaled-to-zero Deployment " + controlPlane + ": start", "certain machine-hook Machine a/m: inspect",
			},
		},
		{
			Name: "the one that drains",
			Manifests: []string{
				cluster("", "", ""), machine(deleting, at("DrainingNode")), server,
				stopped("capi-system/capi-controller-manager"),
			},
			Want: []string{
				"certain scaled-to-zero Deployment capi-system/capi-controller-manager: start force",
				"certain node-draining Machine a/m: inspect skip-drain",
			},
		},
	})
}
