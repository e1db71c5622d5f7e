package preflight_test

import (
	"fmt"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

// operator lives in the namespace "system", and has an account with the right to release Stores.
func operator(replicas int) string {
	return fmt.Sprintf(`
{apiVersion: v1, kind: ServiceAccount, metadata: {name: system/store-operator, uid: account}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: system/store-operator}, status: {readyReplicas: %[1]d},
  spec: {replicas: %[1]d, template: {spec: {serviceAccountName: store-operator}}}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: stores},
  rules: [{apiGroups: [store.example.com], resources: [stores], verbs: [update, patch]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: stores, uid: binding},
  roleRef: {kind: ClusterRole, name: stores},
  subjects: [{kind: ServiceAccount, name: store-operator, namespace: system}]}`, replicas)
}

const stores = `
{apiVersion: store.example.com/v1, kind: Store,
  metadata: {name: system/own, finalizers: [store.example.com/cleanup], manager: store-operator}}
---
{apiVersion: store.example.com/v1, kind: Store,
  metadata: {name: tenant/guest, finalizers: [store.example.com/cleanup], manager: store-operator}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: plain/settings}}`

func objectsOf(blockers []model.Blocker) []string {
	var objects []string
	for _, blocker := range blockers {
		objects = append(objects, blocker.Object.String())
	}
	return objects
}

func TestWhatSticksAndWhatIsStranded(t *testing.T) {
	for _, test := range []struct {
		name, target    string
		replicas        int
		sticks, strands []string
	}{
		{name: "a plain namespace", target: "Namespace plain"},
		{name: "a namespace whose operator runs elsewhere", target: "Namespace tenant", replicas: 1},
		{
			name:   "a namespace whose operator is stopped",
			target: "Namespace tenant",
			sticks: []string{"Store tenant/guest", "Namespace tenant"},
		},
		{
			name:     "the operator's own namespace",
			target:   "Namespace system",
			replicas: 1,
			sticks:   []string{"Store system/own", "Namespace system"},
			strands:  []string{"Store tenant/guest"},
		},
		{
			name:     "the operator's rights",
			target:   "ClusterRoleBinding stores",
			replicas: 1,
			strands:  []string{"Store system/own", "Store tenant/guest"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			cluster := modeltest.New(t, model.Systems{kubernetes.System{}}, operator(test.replicas), stores)
			forecast := cluster.Delete(test.target, "").Forecast
			modeltest.Same(t, objectsOf(forecast.Blockers), test.sticks...)
			modeltest.Same(t, objectsOf(forecast.Dependents), test.strands...)
		})
	}
}
