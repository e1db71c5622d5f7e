package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/systems/capi"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

func TestWhatIsBehindAnExpiredLease(t *testing.T) {
	const (
		cluster = usesRBAC + "\n---\n" + `{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster,
  metadata: {name: a/c, deleted: 1h, finalizers: [cluster.cluster.x-k8s.io]}}`
		name = "controller-leader-election-capi"
	)
	expired := lease("capi-system/"+name, "1h")
	modeltest.Check(t, model.Systems{capi.System{}, kubernetes.System{}}, []modeltest.Case{
		{
			Name:      "its holder runs, and has lost its rights",
			Manifests: []string{cluster, expired, installed("capi-controller-manager", "", 1)},
			Want:      []string{"likely rights-missing Deployment sys/capi-controller-manager: restore force"},
		},
		{
			Name:      "its holder runs, and has them",
			Manifests: []string{cluster, expired, installed("capi-controller-manager", allRights, 1)},
			Want:      []string{"certain lease-expired Lease capi-system/" + name + ": restore force"},
		},
		{
			Name:      "its holder renews one in another namespace",
			Manifests: []string{cluster, expired, marked(lease("moved/"+name, "1s"), "uid: renewed, created: 59m")},
			Want:      []string{"unknown nothing-visible: inspect force"},
		},
		{
			Name: "its successor ran beside it for a while",
			Manifests: []string{
				cluster, expired, installed("capi-controller-manager", allRights, 1),
				strings.Replace(marked(lease("sys/"+name, "1s"), "uid: new, created: 9h"),
					"someone", "capi-controller-manager-0", 1),
			},
			Want: runsAs("capi-controller-manager"),
		},
		{
			Name: "another installation has long renewed one",
			Manifests: []string{
				cluster, expired, marked(lease("other/"+name, "1s"), "uid: renewed, created: 9h"),
				installed("capi-controller-manager", allRights, 1),
			},
			Want: []string{"certain lease-expired Lease capi-system/" + name + ": restore force"},
		},
	})
}

func TestAStaticPodSaysWhyItsLeaseHasExpired(t *testing.T) {
	const claim = `{apiVersion: v1, kind: PersistentVolumeClaim,
  metadata: {name: a/db, deleted: 1h, finalizers: [kubernetes.io/pvc-protection]}}`
	const pod = `{apiVersion: v1, kind: Pod, metadata: {name: kube-system/kube-controller-manager-someone},
  status: {containerStatuses: [{name: main, state: {terminated: {reason: OOMKilled}}}]}}`
	report := modeltest.New(t, systems, claim, pod, lease("kube-system/kube-controller-manager", "1h")).Report()
	if got := narrate.Summary(report, report.Causes[0]); !strings.HasSuffix(got, "someone is not ready: OOMKilled") {
		t.Errorf("the summary is %q", got)
	}
}
