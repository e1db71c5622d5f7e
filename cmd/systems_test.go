package cmd_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

const upstreamCRDs = "../../shared/crds"

var upstream = program.Shared(kubetest.Options{CRDs: upstreamCRDs})

// withEachCRDs runs a test with the minimal CRDs, and with upstream's where those are at hand.
func withEachCRDs(t *testing.T, test func(*testing.T, user, *kubetest.Plane)) {
	t.Helper()
	t.Parallel()
	for name, start := range map[string]func(kubetest.T) *kubetest.Plane{"minimal": healthy, "upstream": upstream} {
		t.Run(name, func(t *testing.T) {
			if name == "upstream" {
				needsShared(t, upstreamCRDs)
			}
			t.Parallel()
			plane := start(t)
			test(t, at(t, plane.Kubeconfig), plane)
		})
	}
}

func TestOCMPriorities(t *testing.T) {
	withEachCRDs(t, func(t *testing.T, u user, plane *kubetest.Plane) {
		u, c := u.with("-n", "waves"), plane.Client(t)
		c.ManagedCluster("waves")
		u.run("delete managedcluster/waves --cascade orphan --dry-run").
			exits(0, "keeps nothing safe", "On cluster waves, deleted:", "Later    1 ManagedClusterAddOn, 6 ManifestWorks")
		c.DeleteManagedCluster("waves")
		u.findsCauses("why managedcluster/waves", "remote-unreachable ManagedCluster waves")

		u.run("priority manifestwork/web 100 --yes").exits(0, "· ordinary").lacks("at once")
		u.run("priority managedclusteraddon/proxy 0 --yes").exits(0, "· wide", "the hub deletes it at once")
		c.AwaitGone("managedclusteraddon waves/proxy")
		u.run("finalize managedclusteraddon/policy --all-finalizers --yes").exits(0, "gone")
		c.AwaitDeleting("manifestwork waves/typo")
		equal(t, "the work that was moved back", stateOf(u.report("list"), "ManifestWork waves/web"), model.Queued)

		u.run("finalize managedcluster/waves --all-finalizers --yes").exits(3, "still has contents")
		u.run("finalize managedcluster/waves --all-finalizers --yes --allow-harm").exits(0, "gone")
		u.run("orphans").exits(0, "ManifestWork waves/web: ManagedCluster waves does not exist")
	})
}

func TestOCMPreserve(t *testing.T) {
	withEachCRDs(t, func(t *testing.T, u user, plane *kubetest.Plane) {
		u, c := u.with("-n", "keeps"), plane.Client(t)
		c.ManagedCluster("keeps")
		option := func(work string) any {
			return kubetest.Field(c.Get("manifestwork keeps/"+work), "spec.deleteOption.propagationPolicy")
		}
		u.run("delete manifestwork/web --cascade orphan --dry-run").exits(0, "keeps nothing safe", "Better   Preserve")

		u.run("delete manifestwork/web --preserve --timeout 1s --yes").
			exits(2, "nothing further was sent", "landed before that: set spec.deleteOption")
		equal(t, "deleted with no agent", c.Get("manifestwork keeps/web").GetDeletionTimestamp() != nil, false)
		u.run("why manifestwork/web").exits(0, "which the agent has not applied")

		c.StandInWorkAgent("keeps")
		u.run("delete manifestwork/web --preserve --yes").
			exits(0, "On cluster keeps, kept: Deployment default/web", "still held by")
		u.run("why manifestwork/web").exits(0, "preserve: true").lacks("has not applied")
		u.run("policy manifestwork/web no-preserve --yes").exits(3, "too late")
		equal(t, "option", option("web"), any("Orphan"))

		u.run("policy manifestwork/crds preserve --yes").exits(0, "is in force")
		u.run("policy manifestwork/crds no-preserve --yes").exits(0, "is in force")
		equal(t, "option", option("crds"), any("Foreground"))
		equal(t, "a policy started a deletion", c.Get("manifestwork keeps/crds").GetDeletionTimestamp() != nil, false)
	})
}

func TestOCMSpokes(t *testing.T) {
	withEachCRDs(t, func(t *testing.T, u user, plane *kubetest.Plane) {
		u, c := u.with("-n", "spoke"), plane.Client(t)
		c.ManagedCluster("spoke")
		c.SetStatus("managedcluster spoke", `conditions: [{type: ManagedClusterConditionAvailable, status: "True"}]`)
		c.Delete("managedclusteraddon spoke/policy", "manifestwork spoke/web", "rolebinding "+
			"spoke/open-cluster-management:managedcluster:spoke:work")
		c.SetStatus("manifestwork spoke/web", `conditions: [{type: Deleting, status: "True", reason: WorkDeleting}]`)
		const agent = "controller-running cluster.open-cluster-management.io/manifest-work-cleanup"
		u.findsCauses("list", "hook ManagedClusterAddOn spoke/policy", agent, "in-use ManagedCluster spoke")

		// A healthy spoke turns Unknown too, once its cluster has been deleted.
		c.Delete("managedcluster spoke")
		c.SetStatus(
			"managedcluster spoke",
			`conditions: [{type: ManagedClusterConditionAvailable, status: Unknown, lastTransitionTime: -5m},
  {type: Deleting, status: "False"}]`,
		)
		u.findsCauses("list", "hook ManagedClusterAddOn spoke/policy", agent)
	})
}

func TestKarmadaPreserve(t *testing.T) {
	withEachCRDs(t, func(t *testing.T, u user, plane *kubetest.Plane) {
		u, c := u.with("-n", "spread"), plane.Client(t)
		c.Karmada("spread")
		preserves := func(object string) any { return kubetest.Field(c.Get(object), "spec.preserveResourcesOnDeletion") }
		u.run("delete deploy/api --dry-run").exits(0, "On cluster spread-member, deleted: Deployment spread/api.")
		u.run("delete deploy/web --dry-run").
			exits(0, "kept: Deployment spread/web", "can lose its dependency ConfigMap spread/shared")
		u.run("delete deploy/api --cascade orphan --dry-run").exits(0, "keeps nothing safe", "Better   Preserve")

		c.Patch("propagationpolicy spread/api", "spec: {activationPreference: Lazy}")
		u.run("delete deploy/api --preserve --yes").exits(3, "is Lazy")
		c.Patch("propagationpolicy spread/api", "spec: {activationPreference: null}")
		u.run("delete deploy/api --preserve --timeout 1s --yes").
			exits(2, "The edit goes to PropagationPolicy spread/api", "nothing further was sent")
		equal(t, "deleted before the Works showed the value", c.Get("deployment spread/api") == nil, false)

		c.StandInKarmada("spread", "spread-member")
		u.run("policy cm/shared no-preserve --yes").exits(0, "the edit goes to its parent Deployment spread/web")
		equal(t, "the dependency's Work", preserves("work karmada-es-spread-member/shared-7454b"), any(false))

		u.run("delete deploy/api --preserve --yes").exits(0, "gone")
		equal(t, "the Work", preserves("work karmada-es-spread-member/api-6fcf9"), any(true))
		equal(t, "the dependency's Work", preserves("work karmada-es-spread-member/shared-7454b"), any(true))
	})
}

func TestKarmadaStuckWorks(t *testing.T) {
	withEachCRDs(t, func(t *testing.T, u user, plane *kubetest.Plane) {
		const space, cluster = "karmada-es-stuck-member", "cluster.cluster.karmada.io stuck-member"
		c := plane.Client(t)
		c.Karmada("stuck")
		u = u.with("-n", space)
		c.Delete("resourcebinding stuck/shared-configmap", "work "+space+"/api-6fcf9", "work "+space+"/web-6fcf9")
		c.Release("resourcebinding stuck/shared-configmap")
		u.findsCauses("why work/api-6fcf9", "unknown karmada.io/execution-controller")
		u.findsCauses("why work/web-6fcf9", "missing-dependency Deployment stuck/web")
		u.run("orphans").exits(0, "it carries ConfigMap stuck/shared, and its binding does not exist")

		c.SetStatus(cluster, `conditions: [{type: Ready, status: "False"}]`)
		equal(t, "Works held", u.findsCauses("list", "remote-unreachable Cluster stuck-member").Causes[0].Holds, 2)
		c.Delete(cluster)
		u.findsCauses("why work/api-6fcf9")
		u.run("why cluster.cluster.karmada.io/stuck-member").
			exits(0, "▸ works", "· execution namespace", "· bindings to reschedule  api-deployment, web-deployment")

		u.run("policy work/web-6fcf9 no-preserve --yes --allow-harm").
			exits(0, "is deleted from member stuck-member as soon as that answers")
		u.findsCauses("why work/web-6fcf9")
		c.Release(cluster)
		u.findsCauses("list", "missing-dependency Cluster stuck-member")
	})
}

func TestClusterAPIBlockers(t *testing.T) {
	withEachCRDs(t, func(t *testing.T, u user, plane *kubetest.Plane) {
		const cluster, machine = "cluster.cluster.x-k8s.io lab/build-3", "machine lab/build-3-md-x7k2p-9wtkz"
		const why, provider = "why cluster.cluster.x-k8s.io/build-3", "controller-error LabMachine lab/build-3-md-x7k2p-9wtkz"
		u, c := u.with("-n", "lab"), plane.Client(t)
		c.ClusterAPI("lab")
		c.RunningDeployment("lab", "capi-controller-manager")
		c.RunningDeployment("lab", "lab-provider")
		c.Patch("deployment lab/lab-provider", "metadata: {labels: {cluster.x-k8s.io/provider: infrastructure-lab}}")
		u.run("delete cluster.cluster.x-k8s.io/build-3 --cascade orphan --yes").
			exits(3, "Orphan preserves nothing", "The servers behind Machine lab/build-3-md-x7k2p-9wtkz are destroyed")
		c.DeleteClusterAPI("lab")
		u.findsCauses(why, provider)

		mend := func(cause string) {
			t.Helper()
			paste(t, causeOf(t, u.report(why), cause).Remedy.Command)
			u.findsCauses(why, provider)
		}
		c.Patch(cluster, "spec: {paused: true}")
		mend("paused Cluster lab/build-3")
		c.Patch(machine, `metadata: {annotations: {cluster.x-k8s.io/paused: ""}}`)
		mend("paused Machine lab/build-3-md-x7k2p-9wtkz")

		c.Patch(machine, "spec: {bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: GoneConfig, name: x}}}")
		u.findsCauses(why, provider, "missing-dependency CustomResourceDefinition goneconfigs.bootstrap.cluster.x-k8s.io")
		c.Patch(machine, "spec: {bootstrap: {configRef: null}}")
		u.run("finalize machineset/build-3-md-x7k2p --all-finalizers --yes").
			exits(0, "The real blocker", "lab://rack-4/server-17", "Stranded 1 Machine")
		mend("missing-dependency MachineSet lab/build-3-md-x7k2p")

		c.Release(cluster)
		paste(t, causeOf(t, u.report("list"), "missing-dependency Cluster lab/build-3").Remedy.Command)
		u.findsCauses("why machine/build-3-md-x7k2p-9wtkz", provider)
	})
}

func TestTheSweepSparesATemplateThatGainedAReferrer(t *testing.T) {
	withEachCRDs(t, func(t *testing.T, u user, plane *kubetest.Plane) {
		c := plane.Client(t)
		c.ClusterAPI("sweep")
		u.run("orphans -n sweep").exits(0, "No orphans")

		// No creationTimestamp can be set, so the server's clock is moved on instead.
		proxy := plane.Proxy(t)
		proxy.Inject(kubetest.ShiftClock(time.Hour))
		u = at(t, plane.KubeconfigFor(t, kubetest.Admin, proxy.Address, "sweep")).with("-n", "sweep")
		screen := openDashboard(t, append(u.flags, "orphans", "--delete")...).shows("Type 2 to do this")
		c.Patch("machinedeployment sweep/ci-md", "spec: {template: {spec: {infrastructureRef: {name: ci-md-q2w7d}}}}")
		screen.answer("2\n").exits(0).shows("ci-md-q2w7d: spared")

		var left []string
		for _, template := range c.List("labmachinetemplate", "sweep") {
			left = append(left, template.GetName())
		}
		equal(t, "templates", fmt.Sprint(left), "[ci-md-nzmfx ci-md-q2w7d]")

		u.run("orphans").exits(0, "ci-md-nzmfx")
		proxy.Inject(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if strings.HasSuffix(r.URL.Path, "/machinesets") {
				http.Error(w, "no", http.StatusForbidden)
				return
			}
			kubetest.ShiftClock(time.Hour)(w, r, server)
		})
		u.run("orphans").exits(0, "No orphans", "machinesets")
	})
}

func TestAnInstanceGroupLosesItsWholeFamilyOfFinalizers(t *testing.T) {
	withEachCRDs(t, func(t *testing.T, u user, plane *kubetest.Plane) {
		u, c := u.with("-n", "nodes"), plane.Client(t)
		c.InstanceGroup("nodes")
		u.findsCauses("list", "controller-error InstanceGroup nodes/workers", "unknown audit.example.com/record")
		u.run("why instancegroup/workers").exits(0, "currentState: Error")
		u.run("finalize instancegroup/workers --finalizer finalizers.eks.instancegroups.keikoproj.io --yes").
			exits(0, "· wide", "scaling group prod-workers, launch template prod-workers-lt, role arn:aws:iam")
		equal(t, "finalizers", fmt.Sprint(c.Get("instancegroup nodes/workers").GetFinalizers()), "[audit.example.com/record]")
	})
}
