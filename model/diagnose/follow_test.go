package diagnose_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/rootcause"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

const going = "{apiVersion: v1, kind: Namespace, metadata: {name: a, deleted: 1s}}"

// reasonsOfPot returns those of the causes that hold the Pot, in the order in which to fix them.
func reasonsOfPot(t *testing.T, manifests ...string) string {
	t.Helper()
	cluster := modeltest.New(t, model.Systems{kubernetes.System{}}, append(manifests, kiln)...)
	report := cluster.Report()
	var reasons []string
	for _, cause := range rootcause.Of(report, report.ByHandle[cluster.Refs("Pot a/pot")[0].Handle()]) {
		reasons = append(reasons, string(cause.Reason))
	}
	return strings.Join(reasons, " ")
}

func potWith(condition string) string {
	status := `status: {conditions: [{type: Ready, status: "False", ` + condition + "}]}"
	return strings.Replace(heldPot, "spec:", status+", spec:", 1)
}

func TestWhatHasItsNameInALabelIsAwaited(t *testing.T) {
	const lid = `{apiVersion: glaze.io/v1, kind: Lid, spec: {secretName: key},
  metadata: {name: a/lid, deleted: 50m, labels: {kiln.io/name: pot}, finalizers: [glaze.io/dry], manager: kiln}}`
	const job = "{apiVersion: batch/v1, kind: Job, metadata: {name: a/clean-pot, created: 55m}}"
	labelledPot := strings.Replace(heldPot, "deleted:", "labels: {kiln.io/name: pot}, deleted:", 1)
	lidWith := func(from, to string) string { return strings.Replace(lid, from, to, 1) }
	failing := func(message string) string {
		return potWith("reason: UninstallFailed, lastTransitionTime: 1m, message: " + message)
	}
	for name, test := range map[string]struct{ pot, lid, want string }{
		"under name":              {heldPot, lid, "reference-missing"},
		"under its kind":          {heldPot, lidWith("io/name", "io/pot-name"), "reference-missing"},
		"under another key":       {heldPot, lidWith("io/name", "io/colour"), "pods-ready"},
		"deleted before it":       {heldPot, lidWith("50m", "2h"), "pods-ready"},
		"of a namesake":           {heldPot, lidWith("pot}", "pot, kiln.io/namespace: b}"), "pods-ready"},
		"that it has too":         {labelledPot, lid, "pods-ready"},
		"of a paused object":      {strings.Replace(heldPot, "spec: {", "spec: {paused: true, ", 1), lid, "marked-paused"},
		"in a deleting Namespace": {heldPot, lid + "\n---\n" + going, "pods-ready"},
		"beside a Job":            {heldPot, lid + "\n---\n" + job, "cleanup-job-pending reference-missing"},
		"not beside a named wait": {failing("timed out waiting for the fan"), lid, "cleanup-failed"},
		"beside a timeout":        {failing("timed out waiting for the condition"), lid, "reference-missing cleanup-failed"},
		"beside a bare failure":   {failing("failed to delete it"), lid, "reference-missing cleanup-failed"},
		"not beside its reason":   {failing("'it is hot: cannot delete it'"), lid, "cleanup-failed"},
		"not beside any error":    {failing("no fuel"), lid, "cleanup-failed"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := reasonsOfPot(t, test.pot, hotOven, test.lid); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestInADeletingNamespaceAnEarlierErrorTellsMoreThanAMissingReference(t *testing.T) {
	const (
		stays  = "{apiVersion: v1, kind: Namespace, metadata: {name: a}}"
		noOven = "{apiVersion: kiln.io/v1, kind: Oven, metadata: {name: a/oven, absent: true}}"
	)
	clusterScoped := strings.Replace(noOven, "a/oven", "oven", 1)
	for name, test := range map[string]struct{ oven, namespace, message, want string }{
		"another error":          {noOven, going, "cracked pots cannot be fired", "already-failing"},
		"an error that misses":   {noOven, going, "cannot fire - fuel not found", "reference-missing"},
		"a namespace that stays": {noOven, stays, "cracked pots cannot be fired", "reference-missing"},
		"a target outside it":    {clusterScoped, going, "cracked pots cannot be fired", "reference-missing"},
	} {
		t.Run(name, func(t *testing.T) {
			pot := potWith("lastTransitionTime: 2h, message: " + test.message)
			if got := reasonsOfPot(t, pot, test.oven, test.namespace); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestWhatIsMarkedAsItsOwnIsAwaited(t *testing.T) {
	lid := func(labels string) string {
		return `{apiVersion: glaze.io/v1, kind: Lid, status: {message: cannot remove the knob},
  metadata: {name: a/lid, deleted: 2h, labels: {` + labels + `}, finalizers: [glaze.io/dry], manager: kiln}}`
	}
	const uid = "7f3a9c1e-52d4-4b6f-8a10-c2e9d7b40f55"
	byUID := lid("kiln.io/owner: " + uid)
	pot := strings.Replace(heldPot, "deleted:", "uid: "+uid+", labels: {applyset.kubernetes.io/id: set-1}, deleted:", 1)
	for name, test := range map[string]struct{ lid, want string }{
		"by its UID":               {byUID, "cleanup-failed"},
		"in its ApplySet":          {lid("applyset.kubernetes.io/part-of: set-1"), "cleanup-failed"},
		"in a deleting Namespace":  {byUID + "\n---\n" + going, "cleanup-failed"},
		"with a copy of its label": {lid("applyset.kubernetes.io/id: set-1"), "pods-ready"},
		"a Secret":                 {strings.Replace(byUID, "glaze.io/v1, kind: Lid", "v1, kind: Secret", 1), "pods-ready"},
		"in another ApplySet":      {lid("applyset.kubernetes.io/part-of: set-2"), "pods-ready"},
		"not being deleted":        {strings.Replace(byUID, "deleted: 2h,", "", 1), "pods-ready"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := reasonsOfPot(t, pot, hotOven, test.lid); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestAnErrorLeadsToTheWebhookThatItCouldNotCall(t *testing.T) {
	const (
		onOthers = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration,
  metadata: {name: guard}, webhooks: [{name: check.x.io, clientConfig: {service: {namespace: sys, name: backend}},
    rules: [{apiGroups: [batch], apiVersions: [v1], resources: [jobs], operations: [CREATE]}]}]}`
		backend = `{apiVersion: v1, kind: Service, metadata: {name: sys/backend}}
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, endpoints: [{conditions: {ready: true}}],
  metadata: {name: sys/backend-1, labels: {kubernetes.io/service-name: backend}}}`
	)
	failed := potWith(`reason: DeleteFailed, lastTransitionTime: 1m, message: 'failed calling webhook "check.x.io"'`)
	for name, test := range map[string]struct{ webhook, want string }{
		"that is down":     {onOthers, "webhook-unreachable"},
		"that is back":     {onOthers + "\n---\n" + backend, "endpoint-unreachable"},
		"that fails open":  {strings.Replace(onOthers, "rules:", "failurePolicy: Ignore, rules:", 1), "endpoint-unreachable"},
		"and to no others": {strings.Replace(onOthers, "check", "other", 1), "endpoint-unreachable"},
	} {
		if got := reasonsOfPot(t, failed, hotOven, test.webhook); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
	const status = `status: {message: 'delete: failed calling webhook "check.x.io"'}`
	undated := strings.Replace(heldPot, "spec:", status+", spec:", 1)
	modeltest.Check(t, model.Systems{kubernetes.System{}}, []modeltest.Case{{
		Name:      "no more surely than the error is of the cleanup",
		Manifests: []string{undated, hotOven, onOthers, kiln},
		Want:      []string{"likely webhook-unreachable ValidatingWebhookConfiguration guard: fail-open delete-webhook"},
	}})
}

func TestAnErrorLeadsToTheConversionWebhookOfAnotherType(t *testing.T) {
	const backend = `{apiVersion: v1, kind: Service, metadata: {name: sys/backend}}
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, endpoints: [{conditions: {ready: true}}],
  metadata: {name: sys/backend-1, labels: {kubernetes.io/service-name: backend}}}`
	// A kind may have dashes.
	for _, kind := range []string{"Glaze", "salt-glaze"} {
		converted := `{apiVersion: glaze.io/v1, kind: ` + kind + `, metadata: {name: b/green}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: ` + strings.ToLower(kind) + `s.glaze.io},
  spec: {conversion: {webhook: {clientConfig: {service: {namespace: sys, name: backend}}}}}}`
		failed := potWith(`reason: DeleteFailed, lastTransitionTime: 1m,
  message: 'conversion webhook for glaze.io/v1, Kind=` + kind + ` failed: no answer'`)
		modeltest.Same(t, []string{reasonsOfPot(t, failed, hotOven, converted)}, "conversion-webhook-down")
		modeltest.Same(t, []string{reasonsOfPot(t, failed, hotOven, converted, backend)}, "endpoint-unreachable")
	}
}

func TestAnErrorInAStatusFieldOfAnyName(t *testing.T) {
	potWithStatus := func(status, written string) string {
		managed := "managedFields: [{manager: kiln, subresource: status, time: " + written + `},
  {manager: kiln, fieldsV1: {"f:metadata": {"f:finalizers": {'v:"kiln.io/cool"': {}}}}}]`
		return strings.NewReplacer("spec:", "status: {"+status+"}, spec:", "manager: kiln", managed).Replace(heldPot)
	}
	for status, want := range map[string]string{
		"value: 'failed to delete the pot: no fuel'":                  "cleanup-failed",
		"summary: 'Delete failed: no fuel', count: 3, lid: {a: b}":    "cleanup-failed",
		"value: 'unable to log in: no fuel'":                          "already-failing",
		"note: 'a pot that failed to fire is deleted'":                "pods-ready",
		"value: 'failed to delete the pot: no fuel', message: Firing": "pods-ready",
	} {
		if got := reasonsOfPot(t, potWithStatus(status, "1m"), hotOven); got != want {
			t.Errorf("%s: got %s, want %s", status, got, want)
		}
	}
	stale := potWithStatus("lastPrune: failed to delete a shard", "2h")
	modeltest.Same(t, []string{reasonsOfPot(t, stale, strings.Replace(hotOven, "a/oven", "a/other", 1))},
		"reference-missing")
}
