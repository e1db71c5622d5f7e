package cmd_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

// pair is a hub and a member, on two control planes of their own.
type pair struct {
	hubPlane, memberPlane *kubetest.Plane
	hub, member           *kubetest.Client
	// kubeconfig has the contexts hub and edge, and down, which does not answer.
	kubeconfig string
}

func startPair(t *testing.T) pair {
	t.Helper()
	t.Parallel()
	p := pair{hubPlane: kubetest.Start(t, kubetest.Options{}), memberPlane: kubetest.Start(t, kubetest.Options{})}
	p.hub, p.member = p.hubPlane.Client(t), p.memberPlane.Client(t)
	p.kubeconfig = kubetest.Kubeconfig(t,
		kubetest.Context{Name: "hub", Plane: p.hubPlane},
		kubetest.Context{Name: "edge", Plane: p.memberPlane},
		kubetest.Context{Name: "down", Plane: p.memberPlane, Address: kubetest.ClosedAddress(t)},
	)
	return p
}

const (
	billing      = "manifestwork/billing -n plant"
	operatorDown = "controller-down Deployment billing-system/db-operator"
)

func TestAChainCrossesIntoAnOCMMember(t *testing.T) {
	p := startPair(t)
	p.hub.StuckOnMember("plant", p.member)
	p.member.StandInOperator("billing-system", "db-operator", "database", "billing")
	alone := at(t, p.kubeconfig)
	joined := alone.with("--member", "plant=edge")

	alone.run("why "+billing).exits(0, "--member plant=CONTEXT")
	cause := causeOf(t, joined.findsCauses("why "+billing, operatorDown), operatorDown)
	equal(t, "the subject's context", cause.Subject.Context, "edge")
	joined.run("why "+billing).exits(0, "⇒ member plant, context edge", "Database billing/ledger", "id.k8s.io")
	joined.run("list -o name").exits(0, "manifestwork").lacks("ledger")
	config := file(t, "config.yaml", "members: {plant: edge}")
	alone.with("--config", config).findsCauses("list", operatorDown)

	t.Log("A member that cannot be read is a gap, and the hub's answer stands.")
	unread := alone.with("--member", "plant=down").report("list")
	equal(t, "gaps", len(unread.Gaps), 1)
	equal(t, "the gap's context", unread.Gaps[0].Context, "down")
	equal(t, "causes", fmt.Sprint(briefs(unread)), fmt.Sprint(briefs(alone.report("list"))))

	t.Log("A snapshot takes the member along.")
	snapshot := from(t, file(t, "snapshot.json", joined.run("snapshot").exits(0).stdout))
	equal(t, "the cause's ID", snapshot.report("list").Causes[0].ID, cause.ID)

	t.Log("Both open, they are joined with no flag, and nothing appears twice.")
	fleet := alone.report("list --all-contexts")
	equal(t, "deletions", len(fleet.Deletions), 3)
	equal(t, "causes", fmt.Sprint(briefs(fleet)), fmt.Sprint([]string{operatorDown}))
	equal(t, "holds", fleet.Causes[0].Holds, 3)
	equal(t, "gaps", len(fleet.Gaps), 1)

	t.Log("The fix runs on the member, and can be undone there.")
	written := decode[struct{ Entry string }](joined.run("fix " + billing + " --yes --wait -o json").exits(0))
	p.hub.AwaitGone("manifestwork plant/billing")
	joined.run("journal "+written.Entry).exits(0, "plant", "edge")
	alone.run("undo "+written.Entry+" --yes").exits(3, "another cluster")
	joined.run("undo " + written.Entry + " --yes").exits(0)
	replicas := kubetest.Field(p.member.Get("deployment billing-system/db-operator"), "spec.replicas")
	equal(t, "replicas", fmt.Sprint(replicas), "0")

	t.Log("A preview on either side knows of the other.")
	p.hub.Work("plant", "settings", "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: billing, name: rates}}")
	p.member.Create("billing", configMap("derived", blocking("rates")))
	joined.run("delete manifestwork/settings -n plant --dry-run").exits(0, "billing/rates", "billing/derived")
	alone.run("delete cm/rates -n billing --context edge --dry-run").exits(0, "The hub will put ConfigMap billing/rates")

	t.Log("The work agent's health is the member's to tell.")
	p.member.Patch("deployment "+kubetest.AgentNamespace+"/klusterlet-work-agent", "spec: {replicas: 0}")
	p.hub.Delete("manifestwork plant/settings")
	joined.findsCauses("list", "controller-down Deployment "+kubetest.AgentNamespace+"/klusterlet-work-agent")
}

func TestAWriteToAMemberGoesByItsIdentity(t *testing.T) {
	p := startPair(t)
	p.hub.StuckOnMember("plant", p.member)
	u := at(t, p.kubeconfig).with("--member", "plant=edge")

	p.member.Patch("clusterclaim id.k8s.io", "spec: {value: another}")
	u.run("why "+billing).exits(0, "Context edge is not member plant").lacks("db-operator")
	u.run("fix " + billing + " --fix start --yes").exits(3)

	p.member.Delete("clusterclaim id.k8s.io")
	u.run("why "+billing).exits(0, "cannot prove that context edge is member plant", "db-operator")
	screen := openDashboard(t, u.flags...).shows("db-operator").press("x").shows("least harmful first").press("\r")
	screen.shows("Type plant and press enter to do this in member plant").press("plant\r")
	p.member.Await("deployment billing-system/db-operator", "is started", func(o *kubetest.Object) bool {
		return kubetest.Field(o, "spec.replicas") == int64(1)
	})
}

func TestKarmadaCopiesAreFollowedThroughTheHubsProxy(t *testing.T) {
	p := startPair(t)
	p.hub.Namespaces("shop")
	p.member.Namespaces("shop")
	p.hub.JoinKarmada("east", "shop", p.member)
	proxy := p.hubPlane.Proxy(t)
	proxy.Inject(p.memberPlane.KarmadaProxy(t, func(string, *http.Request) func() { return func() {} }))
	u := at(t, p.hubPlane.KubeconfigFor(t, kubetest.Admin, proxy.Address, "shop"))
	propagate := func(name string, preserve bool) {
		p.hub.Propagate("shop", name, "east", preserve)
		p.member.Await("configmap shop/"+name, "is there", func(*kubetest.Object) bool { return true })
	}

	propagate("orders", false)
	p.member.Patch("configmap shop/orders", "metadata: {"+held+"}")
	u.run("delete cm/orders --yes --wait --timeout 5s").exits(2, "member east", "example.com/hold")
	p.hub.AwaitGone("work karmada-es-east/orders")
	u.run("why cm/orders").exits(0, "has gone from the hub", "example.com/hold")
	u.run("logs cm/orders").exits(0, "has gone from the hub", "no log to read")
	paste(t, fixOf(t, u.report("why cm/orders").Causes[0], model.FixForce).Command)
	u.run("wait cm/orders").exits(0)
	p.member.AwaitGone("configmap shop/orders")

	t.Log("A preserving Work whose copy is missing is released at no cost.")
	propagate("rates", true)
	p.hub.Patch("work karmada-es-east/rates", "spec: {suspendDispatching: true}")
	kubetest.Eventually(t, "the copy stays away", func() bool {
		p.member.Purge("none", "configmap shop/rates")
		p.hub.SettleGC("shop")
		return p.member.Get("configmap shop/rates") == nil
	})
	p.hub.Delete("configmap shop/rates")
	const missing = "missing-dependency ConfigMap shop/rates"
	equal(t, "confidence", causeOf(t, u.findsCauses("list", missing), missing).Confidence, model.Certain)

	t.Log("Where the proxy is not allowed, that is no gap.")
	proxy.Inject(nil)
	equal(t, "gaps", len(u.report("list").Gaps), 0)
	proxy.Inject(p.memberPlane.KarmadaProxy(t, func(string, *http.Request) func() { return func() {} }))
	u.run("fix work/rates -n karmada-es-east --fix no-preserve --yes --wait").exits(0)
}

// The answers are model-labelled, from how each pair was set up.
func TestPairsOfCaptures(t *testing.T) {
	for _, test := range []struct {
		pair, member, now, command string
		causes, phrases            []string
	}{
		{
			pair: "capi-drain-budget", member: "fleet-eu/shop-eu", now: "09:22:05", command: "why machinedeployment/shop-eu-old",
			causes: []string{"in-use PodDisruptionBudget checkout/checkout"}, phrases: []string{"Node ip-10-0-1-17"},
		},
		{
			pair: "capi-workload-unreachable", member: "shop-us", now: "09:22:21", command: "list",
			causes: []string{"remote-unreachable Cluster fleet-us/shop-us"},
		},
		{
			pair: "karmada-cluster-deleting", member: "member2", now: "09:23:09", command: "why cluster/member2",
			causes: []string{"missing-dependency ConfigMap billing/rates", "webhook ValidatingAdmissionPolicy change-freeze"},
		},
		{
			pair: "karmada-member-held", member: "member1", now: "09:09:52", command: "why deployment/checkout -n orders",
			causes: []string{"unknown backup.example.com/snapshot"}, phrases: []string{"propagated by Karmada"},
		},
		{
			pair: "karmada-preserved", member: "member1", now: "09:10:43", command: "why deployment/indexer -n search",
			phrases: []string{"preserved by Karmada"},
		},
		{pair: "ocm-between-waves", member: "store-35", now: "09:29:54", command: "list --exit-code"},
		{
			pair: "ocm-healthy-waves", member: "store-31", now: "09:18:35", command: "list --exit-code",
			causes: []string{"unknown service.kubernetes.io/load-balancer-cleanup"}, phrases: []string{"shop/stock"},
		},
		{
			pair: "ocm-member-finalizer", member: "store-12", now: "09:17:38", command: "why managedcluster/store-12",
			causes: []string{"unknown db.example.com/final-backup"}, phrases: []string{"Database billing/ledger"},
		},
		{
			pair: "ocm-work-agent-dead", member: "store-27", now: "09:18:54", command: "list",
			causes: []string{"controller-down Deployment open-cluster-management-agent/klusterlet-work-agent"},
		},
	} {
		t.Run(test.pair, func(t *testing.T) {
			folder := filepath.Join("../../shared/captures/pairs", test.pair)
			needsShared(t, folder)
			u := from(t, filepath.Join(folder, "hub.yaml"))
			u = u.with("--member", test.member+"="+filepath.Join(folder, "member.yaml"), "--now", "2026-12-26T"+test.now+"Z")
			equal(t, "causes", fmt.Sprint(briefs(u.report(test.command))), fmt.Sprint(test.causes))
			u.run(test.command).exits(0, test.phrases...)
		})
	}
}

func TestADrainIsFollowedToWhatHoldsItsPod(t *testing.T) {
	hub := file(t, "hub.yaml", `
{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: eu, namespace: fleet, uid: c}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata: {name: m, namespace: fleet, uid: m, labels: {cluster.x-k8s.io/cluster-name: eu},
  deletionTimestamp: "2026-01-01T00:00:00Z", finalizers: [machine.cluster.x-k8s.io]}
spec: {clusterName: eu, providerID: "lab://n"}
status:
  nodeRef: {name: "n"}
  conditions: [{type: Deleting, status: "True", reason: DrainingNode}]`)
	const node = `
apiVersion: v1
kind: Node
metadata: {name: "n", uid: "n", annotations: {cluster.x-k8s.io/machine: m, cluster.x-k8s.io/cluster-name: eu,
  cluster.x-k8s.io/cluster-namespace: fleet}}
spec: {providerID: "%s"}
status: {conditions: [{type: Ready, status: "True"}]}
---
{apiVersion: v1, kind: Pod, spec: {nodeName: "n"}, status: {phase: Running},
  metadata: {name: web, namespace: shop, uid: p, %s}}`
	const evicted = `deletionTimestamp: "2026-01-01T00:00:00Z", deletionGracePeriodSeconds: 0, ` + held
	for _, test := range []struct {
		name, providerID, pod string
		reason                model.Reason
	}{
		{"a finalizer", "lab://n", evicted, "controller-unknown"},
		{"a Pod that has to complete", "lab://n", "labels: {cluster.x-k8s.io/drain: wait-completed}", "pod-not-completed"},
		{"another cluster's Node", "lab://other", evicted, "node-draining"},
	} {
		t.Run(test.name, func(t *testing.T) {
			member := file(t, "member.yaml", fmt.Sprintf(node, test.providerID, test.pod))
			report := from(t, hub).with("--member", "eu="+member).report("why machine/m " + later)
			equal(t, "causes", len(report.Causes), 1)
			equal(t, "the reason", report.Causes[0].Reason, test.reason)
		})
	}
}
