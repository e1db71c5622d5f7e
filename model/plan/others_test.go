package plan_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

func TestStartingAControllerThatServesItsWebhookLeavesNoCause(t *testing.T) {
	stopped := func(name string) string {
		return `{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/` + name + `},
  spec: {replicas: 0, template: {metadata: {labels: {app: ` + name + `}}}}}`
	}
	for backend, remains := range map[string]bool{"kiln": false, "gate": true} {
		cluster := modeltest.New(t, model.Systems{kubernetes.System{}}, stopped("kiln"), stopped("gate"),
			`{apiVersion: kiln.io/v1, kind: Pot,
  metadata: {name: a/pot, deleted: 1h, finalizers: [kiln.io/cool], manager: kiln}}`,
			`{apiVersion: v1, kind: Service, metadata: {name: sys/hook}, spec: {selector: {app: `+backend+`}}}`,
			`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: pots},
  webhooks: [{name: pots.kiln.io, failurePolicy: Fail, clientConfig: {service: {namespace: sys, name: hook}},
    rules: [{operations: [UPDATE], apiGroups: [kiln.io], apiVersions: ["*"], resources: [pots]}]}]}`)
		causes := cluster.Report().Causes
		if len(causes) != 2 {
			t.Fatalf("there are %d causes, want the controller and its webhook", len(causes))
		}
		warns := func(note model.Note) bool { return strings.HasPrefix(note.Text, "Other causes remain") }
		if got := slices.ContainsFunc(cluster.Fix(causes[0], model.FixStart).Notes, warns); got != remains {
			t.Errorf("with %s behind the webhook, other causes remain: %v, want %v", backend, got, remains)
		}
	}
}
