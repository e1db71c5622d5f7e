package teardown_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/cmd"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/links"
	"github.com/limbo/limbo/model/modeltest"
)

var systems = cmd.Systems

// operator runs in a namespace, and has an account with the right to release Stores.
func operator(namespace string) string {
	return strings.ReplaceAll(`
{apiVersion: v1, kind: ServiceAccount, metadata: {name: NS/store-operator, uid: account}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: NS/store-operator}, status: {readyReplicas: 1},
  spec: {template: {spec: {serviceAccountName: store-operator}}}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: stores},
  rules: [{apiGroups: [store.example.com], resources: [stores], verbs: [update, patch]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: stores, uid: binding},
  roleRef: {kind: ClusterRole, name: stores}, subjects: [{kind: ServiceAccount, name: store-operator, namespace: NS}]}`,
		"NS", namespace)
}

func store(name, spec string) string {
	return `{apiVersion: store.example.com/v1, kind: Store, spec: {` + spec + `},
  metadata: {name: ` + name + `, finalizers: [store.example.com/cleanup], manager: store-operator}}`
}

func names(other string) string {
	return "storeRef: {apiVersion: store.example.com/v1, kind: Store, name: " + other + "}"
}

func sent(p *model.Plan) string {
	var stages []string
	for i := range p.Stages {
		var objects []string
		for _, task := range p.TasksOf(i) {
			objects = append(objects, task.Ref.String())
		}
		stages = append(stages, strings.Join(objects, ", "))
	}
	return strings.Join(stages, " > ")
}

func TestTheOrderOfATeardown(t *testing.T) {
	const webhook = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration,
  metadata: {name: guard}, webhooks: [{name: guard.example.com, clientConfig: {service: {namespace: gone, name: gone}},
  rules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [DELETE]}]}]}`
	for _, test := range []struct {
		name, target string
		manifests    []string
		sent, guard  string
	}{
		{
			name:      "a plain namespace is one stage",
			target:    "Namespace a",
			manifests: []string{"{apiVersion: v1, kind: ConfigMap, metadata: {name: a/settings}}"},
			sent:      "Namespace a",
		},
		{
			name:      "an object goes before what it refers to",
			target:    "Namespace a",
			manifests: []string{operator("system"), store("a/base", ""), store("a/top", names("base"))},
			sent:      "Store a/top > Store a/base > Namespace a",
		},
		{
			name:      "a cycle is named",
			target:    "Namespace a",
			manifests: []string{operator("system"), store("a/hen", names("egg")), store("a/egg", names("hen"))},
			guard:     "Store a/egg, Store a/hen: they are in a cycle",
		},
		{
			name:      "an instance elsewhere is in the way",
			target:    "Namespace system",
			manifests: []string{operator("system"), store("a/main", "")},
			guard:     "need something in it: Store a/main",
		},
		{
			name:   "what another deletion then goes on to is sent nothing",
			target: "ValidatingWebhookConfiguration guard",
			manifests: []string{
				webhook,
				"{apiVersion: v1, kind: Namespace, metadata: {name: old, deleted: 1h}, spec: {finalizers: [kubernetes]}}",
				"{apiVersion: v1, kind: ConfigMap, metadata: {name: old/settings}}",
			},
			sent: "ValidatingWebhookConfiguration guard",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			cluster := modeltest.New(t, systems, test.manifests...)
			p := cluster.Plan(model.Intent{Action: model.ActionTeardown, Targets: cluster.Refs(test.target)})
			if !strings.Contains(p.Guard, test.guard) || test.guard == "" && (p.Guard != "" || sent(p) != test.sent) {
				t.Errorf("got %q with the guard %q", sent(p), p.Guard)
			}
		})
	}
}

func TestAnUnrelatedDeletionIsNoEffectOfAPlan(t *testing.T) {
	cluster := modeltest.New(t, systems, `
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: idle}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: old, deleted: 1s}, spec: {finalizers: [kubernetes]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: old/settings}}`)
	p := cluster.Delete("ValidatingWebhookConfiguration idle", "")
	modeltest.Same(t, modeltest.Fates(p), "deleted ValidatingWebhookConfiguration idle")
}

func TestNoOrderIsDrawnUpBeforeItsInputsAreRead(t *testing.T) {
	cluster := modeltest.New(t, systems, operator("db")+"\n---\n"+store("db/orders", "secretRef: {name: login}"))
	intent := model.Intent{Action: model.ActionTeardown, Targets: cluster.Refs("Namespace db")}
	cluster.Run(modeltest.Fault{}, func(v model.View) {
		p, _ := cluster.Planner().Plan(v, intent)
		stores, _ := v.List(model.Query{Kind: cluster.Refs("Store db/orders")[0].Key().Kind})
		isRead := len(stores) == 1 && len(links.Of(v, stores[0])) == 1
		if len(p.Stages) > 0 && !isRead || v.Misses() == 0 && len(p.Stages) == 0 {
			t.Errorf("there are %d stages after %d misses; the Store is read: %t", len(p.Stages), v.Misses(), isRead)
		}
	})
}
