package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
)

var (
	unknown = []string{"unknown controller-unknown: inspect force"}
	missing = []string{"likely no-controller-found: force"}
)

func TestAPlatformMayRunTheController(t *testing.T) {
	const operator = `{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion,
  metadata: {name: a/kiln, deleted: 1h, finalizers: [operators.coreos.com/csv-cleanup]}}`
	const openShift = "{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version}}"
	const node = `{apiVersion: karpenter.sh/v1, kind: NodeClaim, metadata: {name: pool-1, deleted: 1h,
  labels: {eks.amazonaws.com/compute-type: auto}, finalizers: [karpenter.sh/termination]}}`
	retired := installed("karpenter", allRights, 0)
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "on its clusters", Manifests: []string{usesRBAC, operator, openShift}, Want: unknown},
		{Name: "not on others", Manifests: []string{usesRBAC, operator}, Want: missing},
		{
			Name:      "not where the workload shows",
			Manifests: []string{operator, openShift, installed("olm-operator", allRights, 0)},
			Want:      []string{"certain scaled-to-zero Deployment sys/olm-operator: start force"},
		},
		{Name: "for its objects", Manifests: []string{node, retired}, Want: unknown},
		{
			Name: "not for others", Manifests: []string{strings.Replace(node, "auto", "ec2", 1), retired},
			Want: []string{"certain scaled-to-zero Deployment sys/karpenter: start force"},
		},
	})
}

func TestARecentStatusShowsThatAnUnseenControllerIsThere(t *testing.T) {
	application := func(deleted, written string) string {
		return `{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a/shop, deleted: ` + deleted + `,
  finalizers: [resources-finalizer.argocd.argoproj.io],
  managedFields: [{manager: argocd-application-controller, fieldsV1: {"f:status": {}}, time: ` + written + `}]}}`
	}
	recentBut := func(from, to string) string { return strings.Replace(application("1h", "3m"), from, to, 1) }
	label := recentBut(`"f:status": {}`, `"f:metadata": {"f:labels": {"f:status": {}}}`)
	const lease = `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: sys/argocd-leader},
  spec: {holderIdentity: gone, leaseDurationSeconds: 15, renewTime: 2m}}`
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "lately", Manifests: []string{usesRBAC, application("1h", "3m")}, Want: unknown},
		{Name: "long ago", Manifests: []string{usesRBAC, application("1h", "30m")}, Want: missing},
		{Name: "as it shut down", Manifests: []string{usesRBAC, application("6m", "350s")}, Want: missing},
		{Name: "by hand", Manifests: []string{usesRBAC, recentBut("manager: argocd", "manager: kubectl")}, Want: missing},
		{Name: "a label", Manifests: []string{usesRBAC, label}, Want: missing},
		{Name: "from here", Manifests: []string{usesRBAC, application("1h", "3m"), lease}, Want: missing},
	})
}

func TestAnAgentThatAHubLacksIsNamed(t *testing.T) {
	report := modeltest.New(t, systems, pot("memberagent", ""), installed("kiln-ui", "", 1)).Report()
	if summary := narrate.Summary(report, report.Causes[0]); !strings.Contains(summary, "added by memberagent") {
		t.Errorf("got %q", summary)
	}
}

func TestTheServerOfADistributionIsNeverMissing(t *testing.T) {
	node := func(manager string) []string {
		return []string{usesRBAC, `{apiVersion: v1, kind: Node,
  metadata: {name: one, deleted: 1h, finalizers: [kiln.io/member], manager: ` + manager + `}}`}
	}
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "k3s", Manifests: node("k3s"), Want: unknown},
		{Name: "with its node's name", Manifests: node("rke2-supervisor@two"), Want: unknown},
		{
			Name:      "not for a finalizer that the catalogue gives to a workload",
			Manifests: []string{usesRBAC, strings.Replace(node("k0s")[1], "kiln.io/member", "finalizer.keda.sh", 1)},
			Want:      missing,
		},
		{Name: "a program that is only named for one", Manifests: node("k3s-upgrader"), Want: missing},
	})
}

func TestARecentWarningShowsThatAnUnseenControllerIsThere(t *testing.T) {
	warned := func(by, ago string, others ...string) []string {
		return append(others, pot("potter", ""), `{apiVersion: v1, kind: Event, metadata: {name: a/e}, type: Warning,
  reason: DeleteFailed, message: it cracked, involvedObject: {uid: pot},
  source: {component: `+by+`}, lastTimestamp: `+ago+`}`)
	}
	const lease = `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: sys/kiln-leader},
  spec: {holderIdentity: gone, leaseDurationSeconds: 15, renewTime: 2m}}`
	gone := []string{"likely no-controller-found: reinstall force"}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name: "lately", Manifests: warned("potter", "3m"),
			Want: []string{"likely cleanup-failed Pot a/pot: inspect force"},
		},
		{Name: "long ago", Manifests: warned("potter", "18m"), Want: gone},
		{Name: "by a stranger", Manifests: warned("stocktaker", "3m"), Want: gone},
		{Name: "from here", Manifests: warned("potter", "3m", lease), Want: gone},
	})
}
