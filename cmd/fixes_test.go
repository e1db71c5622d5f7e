package cmd_test

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

// fixes runs one fix of a cause that holds an object, and waits until that cause has gone.
// It returns the ID of the write in the journal.
func (u user) fixes(object, cause string, id model.FixID) string {
	u.Helper()
	var found narrate.CauseDocument
	holds := func() bool {
		why := u.run("why -o json " + object)
		if why.code != 0 {
			return false
		}
		causes := decode[*narrate.Document](why).Causes
		i := slices.IndexFunc(causes, func(c narrate.CauseDocument) bool { return brief(c) == cause })
		if i >= 0 {
			found = causes[i]
		}
		return i >= 0
	}
	kubetest.Eventually(u.T, cause+" holds "+object, holds)
	equal(u.T, "runnable", fixOf(u.T, found, id).Runnable, true)
	done := u.run("fix --yes --allow-harm -o json "+object, "--cause", found.ID, "--fix", string(id)).exits(0)
	kubetest.Eventually(u.T, cause+" has gone", func() bool { return !holds() })
	return decode[written](done).Entry
}

func TestStartRunsUnaskedAndIsProgress(t *testing.T) {
	u, c := inNamespace(t, "fix-start")
	u = u.with("--stuck-after", "0s")
	c.Deployment("fix-start", "loom-operator", 0)
	c.Create("fix-start", widget("w", "loom.example.com/unwind", "loom-operator"))
	c.Delete("widget fix-start/w")
	u.findsCauses("why widget/w", "controller-down Deployment fix-start/loom-operator")

	entry := decode[written](u.run("fix widget/w --yes -o json").exits(0)).Entry
	report := u.findsCauses("why widget/w", "controller-running Deployment fix-start/loom-operator")
	equal(t, "reason", report.Causes[0].Reason, model.ControllerStarting)
	equal(t, "state", report.Deletions[0].State, model.Deleting)

	u.run("undo --yes", entry).exits(0, "spec.replicas=0")
	u.findsCauses("why widget/w", "controller-down Deployment fix-start/loom-operator")
	c.StandInOperator("fix-start", "loom-operator", "widget", "fix-start")
	u.run("fix widget/w --yes --wait").exits(0, "To undo this: limbo", "is gone")
}

func TestAControllerWhoseDeploymentIsBeingDeletedIsNotStarted(t *testing.T) {
	u, c := inNamespace(t, "fix-going")
	u = u.with("--stuck-after", "0s")
	c.Deployment("fix-going", "awl-operator", 0)
	c.PatchAs("awl-operator", "deployment fix-going/awl-operator", "metadata: {finalizers: [awl.example.com/own]}")
	c.Delete("deployment fix-going/awl-operator")

	report := u.findsCauses("why deploy/awl-operator", "controller-down Deployment fix-going/awl-operator")
	equal(t, "reason", report.Causes[0].Reason, model.WorkloadDeleting)
	u.run("fix deploy/awl-operator --yes").exits(3, "choose one with --fix")

	c.Patch("deployment fix-going/awl-operator", "spec: {replicas: 1}")
	c.Await("deployment fix-going/awl-operator", "to be observed", func(o *kubetest.Object) bool {
		observed, _, _ := unstructured.NestedInt64(o.Object, "status", "observedGeneration")
		return observed == o.GetGeneration()
	})
	equal(t, "Pods", len(c.List("pod", "fix-going")), 0)
}

func TestRestartGivesTheControllerANewPod(t *testing.T) {
	u, c := inNamespace(t, "fix-restart")
	c.RunningDeployment("fix-restart", "lathe-operator")
	c.Create("fix-restart", widget("w", "lathe.example.com/stop", "lathe-operator"))
	c.Delete("widget fix-restart/w")
	c.StandInHungOperator("fix-restart", "lathe-operator", "widget")
	entry := u.fixes("widget/w", "controller-running Deployment fix-restart/lathe-operator", model.FixRestart)
	c.AwaitGone("widget fix-restart/w")
	u.run("undo --yes", entry).exits(3, "this cannot be undone: restart Deployment")
}

func TestWithNothingSafeToRunFixPrintsTheChoices(t *testing.T) {
	u, c := inNamespace(t, "fix-choices")
	c.Create("fix-choices",
		widget("w", "a.example.com/x", "gone-operator")+widget("live", "a.example.com/x", "gone-operator"))
	c.PatchAs("lost-operator", "widget fix-choices/w", "metadata: {finalizers: [a.example.com/x, b.example.com/y]}")
	c.Delete("widget fix-choices/w")

	u.run("fix widget/w --yes").exits(3, "force: If gone-operator is gone for good", "choose one with --fix")
	u.run("fix widget/w --yes --fix force").exits(3, "choose one with --cause")
	u.run("fix widget/w --yes --fix start").exits(3, `"start" is not a fix that limbo can run here`)
	u.run("fix widget/w --yes --cause typo").exits(3, `there is no cause "typo"`)
	u.run("fix widget/live --yes").exits(3, "nothing to fix")
	u.run("fix widget/w --yes --readonly --fix force --cause controller-missing||a.example.com/x").exits(3, "--readonly")

	u.fixes("widget/w", "controller-missing b.example.com/y", model.FixForce)
	equal(t, "finalizers", fmt.Sprint(c.Get("widget fix-choices/w").GetFinalizers()), "[a.example.com/x]")
}

func TestTheRemedyForManyObjectsReachesOnlyTheStuckOnesThatItsCauseHolds(t *testing.T) {
	u, c := inNamespace(t, "fix-many")
	create := func(name, manager string) {
		c.Create("fix-many", widget(name, "vat.example.com/drain", manager))
		c.Delete("widget fix-many/" + name)
	}
	c.Deployment("fix-many", "still-here", 0)
	create("other-cause", "still-here")
	for i := range 6 {
		create(fmt.Sprint("stuck-", i), "long-gone")
	}
	const stuckAfter = 20 * time.Second
	u = u.with("--stuck-after", stuckAfter.String())
	kubetest.Eventually(t, "they are stuck", func() bool {
		return stateOf(u.report("list"), "Widget fix-many/stuck-5") == model.Stuck
	})
	create("young", "long-gone")

	paste(t, causeOf(t, u.report("list"), "controller-missing vat.example.com/drain").Remedy.Command)
	var left []string
	for _, o := range c.List("widget", "fix-many") {
		left = append(left, o.GetName())
	}
	equal(t, "what is left", fmt.Sprint(left), "[other-cause young]")
}

// heldByWebhook makes an owner wait for a dependent whose DELETE a dead webhook refuses.
func TestStoppingTheUserOfAClaimOrAVolumeKeepsTheData(t *testing.T) {
	u, c := inNamespace(t, "fix-user")
	c.MountedClaim("fix-user")
	c.StandInKubelet("fix-user")
	c.Delete("persistentvolumeclaim fix-user/uploads")
	entry := u.fixes("pvc/uploads", "in-use Pod fix-user/uploader", model.FixStopUser)
	c.AwaitGone("persistentvolumeclaim fix-user/uploads")
	policy := kubetest.Field(c.Get("persistentvolume fix-user-disk"), "spec.persistentVolumeReclaimPolicy")
	equal(t, "reclaim policy", policy, any("Retain"))
	u.run("undo --yes", entry).exits(3, "harmful", "cannot be undone: delete Pod fix-user/uploader")

	c.Namespaces("fix-claim")
	c.MountedClaim("fix-claim")
	c.Delete("persistentvolume fix-claim-disk")
	u.fixes("pv/fix-claim-disk", "in-use PersistentVolumeClaim fix-claim/uploads", model.FixStopUser)
}

func TestAPodOnADeadNode(t *testing.T) {
	t.Parallel()
	plane := kubetest.Start(t, kubetest.Options{PodCollector: true})
	u, c := at(t, plane.Kubeconfig), plane.Client(t)
	const cause = "remote-unreachable Node dead"
	c.Create("default", `{apiVersion: v1, kind: Node, metadata: {name: dead},
  spec: {taints: [{key: own, effect: NoSchedule}]}, status: {conditions: [{type: Ready, status: Unknown}]}}`)
	taints := func() string { return fmt.Sprint(kubetest.Field(c.Get("node dead"), "spec.taints")) }
	before := taints()
	c.Create("default", pod("forced", "dead", 1)+pod("collected", "dead", 1))
	c.Delete("pod default/forced", "pod default/collected")

	u.fixes("pod/forced", cause, model.FixForceDelete)
	u.findsCauses("why pod/collected", cause)
	u.run("fix pod/collected --fix out-of-service --yes").exits(3, "harmful")
	u.fixes("pod/collected", cause, model.FixOutOfService)
	equal(t, "loosened", isLoosened(u, "dead"), true)

	u.run("fix node/dead --fix in-service --yes").exits(0)
	equal(t, "taints", taints(), before)
	equal(t, "loosened", isLoosened(u, "dead"), false)
}

// TestTheOperatorRoleCoversTheFixes needs a server of its own, since a dead API holds every namespace.
func TestTheOperatorRoleCoversTheFixes(t *testing.T) {
	t.Parallel()
	plane := kubetest.Start(t, kubetest.Options{})
	c := plane.Client(t)
	role, err := os.ReadFile("../docs/rbac/operator.yaml")
	if err != nil {
		t.Fatal(err)
	}
	c.Create("", string(role)+`
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: on-call}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: limbo-operator}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: user}]`)
	u := at(t, plane.KubeconfigFor(t, kubetest.User, plane.Address, "default"))

	c.Create("default", configMap("held", held, guardedLabel))
	deadWebhook(t, c, "Validating", "default", "UPDATE", noService)
	c.Delete("configmap default/held")
	for _, id := range []model.FixID{model.FixFailOpen, model.FixDeleteWebhook} {
		u.run("undo --yes", u.fixes("cm/held", "webhook ValidatingWebhookConfiguration default", id)).exits(0)
	}

	c.ClusterAPI("lab")
	c.DeleteClusterAPI("lab")
	c.Release("cluster.cluster.x-k8s.io lab/build-3")
	u.fixes("machine/build-3-md-x7k2p-9wtkz -n lab", "missing-dependency Cluster lab/build-3", model.FixCreateCluster)

	c.Namespaces("forced")
	c.Create("forced", configMap("left", held))
	c.Delete("namespace forced")
	c.AwaitDeleting("configmap forced/left")
	u.run("finalize ns/forced --finalizer kubernetes --yes --allow-harm").exits(0)
	u.fixes("cm/left -n forced", "missing-dependency Namespace forced", model.FixCreateNamespace)

	c.DeadAPI("reports")
	entry := u.fixes("ns/reports", "api-unavailable APIService v1beta1.stats.example.com", model.FixDeleteAPIService)
	c.AwaitGone("namespace reports")
	u.run("undo --yes", entry).exits(0, "created")
	c.AwaitCondition("apiservice v1beta1.stats.example.com", "Available", "False")
}

func TestAHarmfulPlanOverSeveralObjectsAsksForTheContext(t *testing.T) {
	u, c := inNamespace(t, "harm-many")
	c.Create("harm-many", pod("one", "node-1", 30)+pod("two", "node-1", 30))
	args := append(u.flags, "delete", "pod", "one", "two", "--grace-period", "0", "--allow-harm")
	openDashboard(t, args...).shows("Type sandbox to do this").answer("2\n").exits(3)
	openDashboard(t, args...).shows("Type sandbox to do this").answer("sandbox\n").exits(0)
	c.AwaitGone("pod harm-many/one", "pod harm-many/two")
}

func TestWhyShowsWhatDescribeWould(t *testing.T) {
	u, c := inNamespace(t, "described")
	c.Create("described", widget("w", "a.example.com/b", "manager"))
	c.SetStatus("widget described/w", `conditions: [{type: Synced, status: "True", reason: InStep}]`)
	c.Create("described", fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: e}, type: Normal, reason: Draining,
  message: 3 queues left, involvedObject: {kind: Widget, namespace: described, name: w, uid: %s}}`,
		c.Get("widget described/w").GetUID()))
	c.Delete("widget described/w")
	u.run("why widget/w").exits(0, "Synced=True (InStep)", "Draining: 3 queues left")
	openDashboard(t, u.flags...).shows("Synced=True (InStep)").shows("Draining: 3 queues left")
}
