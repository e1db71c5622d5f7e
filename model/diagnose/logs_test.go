package diagnose_test

import (
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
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
	var pods []string
	cluster.Run(modeltest.Fault{}, func(v model.View) {
		pods = nil
		for _, log := range cluster.Planner().Logs(v, cluster.Refs("Pot a/held")[0]) {
			pods = append(pods, log.Pod.Name)
		}
	})
	modeltest.Same(t, pods, "kube-controller-manager-two")
}
