package ocm_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/systems/kubernetes"
	"github.com/limbo/limbo/model/systems/ocm"
)

var systems = model.Systems{ocm.System{}, kubernetes.System{}}

const (
	workFinalizer = "finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]"
	hubFinalizer  = "finalizers: [cluster.open-cluster-management.io/resource-cleanup]"
	deleting      = "deleted: 1h, "
	offline       = `{type: ManagedClusterConditionAvailable, status: Unknown, lastTransitionTime: 2h}`
	cleaning      = `{type: Deleting, status: "False", reason: ResourceRemaining}`
	access        = `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding,
  metadata: {name: "edge/open-cluster-management:managedcluster:edge:work"}}`
)

func cluster(metadata string, conditions ...string) string {
	return `{apiVersion: cluster.open-cluster-management.io/v1, kind: ManagedCluster,
  metadata: {name: edge, uid: cluster, ` + metadata + `},
    status: {conditions: [` + strings.Join(conditions, ", ") + `]}}`
}

func work(name, metadata, option string, conditions ...string) string {
	return `{apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork,
  metadata: {name: edge/` + name + `, generation: 1, ` + metadata + `},
  spec: {deleteOption: {propagationPolicy: ` + option + `},
    workload: {manifests: [{apiVersion: v1, kind: Service, metadata: {namespace: app, name: ` + name + `}}]}},
  status: {conditions: [` + strings.Join(conditions, ", ") + `]}}`
}

func TestCauses(t *testing.T) {
	stuckWork := work("w", deleting+workFinalizer, "Foreground")
	const jobDone = "{statusFeedback: {values: [{name: JobComplete, fieldValue: {string: 'True'}}]}}"
	hookWork := func(manifests string) string {
		return `{apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork,
  metadata: {name: edge/addon-policy-pre-delete},
  status: {conditions: [{type: Available, status: "True"}], resourceStatus: {manifests: [` + manifests + "]}}}"
	}
	const hooked = `{apiVersion: addon.open-cluster-management.io/v1alpha1, kind: ManagedClusterAddOn,
  metadata: {name: edge/policy, deleted: 1h, finalizers: [addon.open-cluster-management.io/addon-pre-delete]}}`
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "the agent is offline",
			Manifests: []string{cluster("", offline), stuckWork},
			Want:      []string{"certain agent-offline ManagedCluster edge: restore force"},
		},
		{
			Name: "the agent has seen the deletion",
			Manifests: []string{
				cluster(""), work("w", deleting+workFinalizer, "Foreground", `{type: Deleting, status: "True"}`),
			},
			Want: []string{"likely spoke-objects-remain: inspect force"},
		},
		{
			Name:      "the agent says nothing",
			Manifests: []string{cluster(""), access, stuckWork},
			Want:      []string{"unknown agent-silent: inspect force"},
		},
		{
			Name:      "a hook has not run",
			Manifests: []string{cluster(""), hooked},
			Want:      []string{"certain addon-pre-delete-hook ManagedClusterAddOn edge/policy: inspect force"},
		},
		{
			Name: "a hook has failed",
			Manifests: []string{cluster(""), hooked, `{apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork,
  metadata: {name: edge/addon-policy-pre-delete}, status: {resourceStatus: {manifests: [
    {statusFeedback: {values: [{name: PodPhase, fieldValue: {string: Failed}}]}}]}}}`},
			Want: []string{"certain addon-hook-failed ManagedClusterAddOn edge/policy: delete force"},
		},
		{
			Name:      "a hook has succeeded",
			Manifests: []string{cluster(""), hooked, hookWork(jobDone)},
			Want:      []string{"unknown controller-unknown: inspect force"},
		},
		{
			Name:      "only one of its Jobs has",
			Manifests: []string{cluster(""), hooked, hookWork(jobDone + ", {resourceMeta: {resource: jobs}}")},
			Want:      []string{"certain addon-pre-delete-hook ManagedClusterAddOn edge/policy: inspect force"},
		},
		{
			Name:      "a hook cannot run",
			Manifests: []string{cluster("", offline), hooked},
			Want:      []string{"certain agent-offline ManagedCluster edge: restore force"},
		},
		{
			Name: "the hub's cleanup is off",
			Manifests: []string{
				cluster(deleting + "finalizers: [cluster.open-cluster-management.io/api-resource-cleanup]"),
				work("w", workFinalizer, "Foreground"),
			},
			Want: []string{"likely hub-cleanup-off ManagedCluster edge: delete"},
		},
		{
			Name: "with cleanup off, the works of an addon that is deleting still go with it",
			Manifests: []string{
				cluster(deleting + "finalizers: [cluster.open-cluster-management.io/api-resource-cleanup]"), hooked,
				work("w", workFinalizer+", ownerReferences: [{apiVersion: addon.open-cluster-management.io/v1alpha1, "+
					"kind: ManagedClusterAddOn, name: policy}]", "Foreground"),
			},
			Want: []string{"certain addon-pre-delete-hook ManagedClusterAddOn edge/policy: inspect force"},
		},
		{
			Name:      "the cluster was forced",
			Manifests: []string{cluster("absent: true"), access, stuckWork, work("live", workFinalizer, "Foreground")},
			Want: []string{
				"certain agent-role-missing ClusterRole open-cluster-management:managedcluster:work: restore force",
				"certain managed-cluster-gone ManifestWork edge/w: restore force",
				"certain managed-cluster-gone ManifestWork edge/live: delete",
			},
		},
	})
}

func TestDeletingAClusterGoesWaveByWave(t *testing.T) {
	const last = `annotations: {open-cluster-management.io/cleanup-priority: "90"}, `
	const applied = `{type: Applied, status: "True", observedGeneration: 1}`
	c := modeltest.New(t, systems,
		cluster(hubFinalizer),
		work("first", workFinalizer, "Foreground"),
		work("kept", last+workFinalizer, "Orphan", applied),
		work("unapplied", last+workFinalizer, "Orphan"),
	)
	modeltest.Same(t, modeltest.Fates(c.Delete("ManagedCluster edge", "")),
		"waiting ManagedCluster edge",
		"waiting ManifestWork edge/first",
		"deleted-later ManifestWork edge/kept",
		"deleted-later ManifestWork edge/unapplied",
		"deleted Service app/first on edge",
		"kept Service app/kept on edge",
		"deleted Service app/unapplied on edge",
	)
}

func TestPreserveWaitsForTheAgent(t *testing.T) {
	c := modeltest.New(t, systems, cluster(""), work("w", workFinalizer, "Foreground"))
	preserved := c.Plan(model.Intent{
		Action:   model.ActionDelete,
		Targets:  c.Refs("ManifestWork edge/w"),
		Preserve: new(true),
	})
	modeltest.Same(t, modeltest.Fates(preserved), "waiting ManifestWork edge/w", "kept Service app/w on edge")
	if len(slices.Collect(preserved.StepsOf(model.VerbAwait))) != 1 {
		t.Errorf("the steps are %s", modeltest.Steps(preserved))
	}
}

func TestAPriorityThatDeletesAtOnceIsWide(t *testing.T) {
	c := modeltest.New(t, systems,
		cluster(deleting+hubFinalizer, cleaning, offline),
		work("first", deleting+workFinalizer, "Foreground"),
		work("late", `annotations: {open-cluster-management.io/cleanup-priority: "50"}, `+workFinalizer, "Foreground"),
	)
	moved := c.Plan(model.Intent{
		Action:   model.ActionPriority,
		Targets:  c.Refs("ManifestWork edge/late"),
		Priority: new(0),
	})
	modeltest.Weighs(t, moved, model.Wide, "the hub deletes it at once")
}

func TestTheAccessOfADeniedClusterWaitsOnlyForItsWorks(t *testing.T) {
	held := strings.Replace(access, "metadata: {", "metadata: {"+deleting+workFinalizer+", ", 1)
	accepting := func(value string) string {
		return strings.Replace(cluster(hubFinalizer), "status:", "spec: {hubAcceptsClient: "+value+"}, status:", 1)
	}
	web := work("web", workFinalizer, "Foreground")
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "denied",
			Manifests: []string{held, accepting("false"), web},
			Want:      []string{"certain cluster-denied ManagedCluster edge: inspect delete"},
		},
		{
			Name:      "accepted",
			Manifests: []string{held, accepting("true"), web},
			Want:      []string{"certain cluster-not-deleted ManagedCluster edge: delete force"},
		},
	})
}
