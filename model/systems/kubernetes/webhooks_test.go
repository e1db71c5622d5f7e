package kubernetes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/modeltest"
)

const toService = "clientConfig: {service: {namespace: sys, name: backend}}"

func webhook(metadata, fields string) string {
	return `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration,
  metadata: {name: guard, ` + metadata + `},
  webhooks: [{name: check.x.io, ` + fields + `,
    rules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [UPDATE]}]}]}`
}

func warning(message string) string {
	return `{apiVersion: v1, kind: Event, metadata: {name: a/e}, type: Warning, lastTimestamp: 1m,
  source: {component: limbo}, involvedObject: {uid: held}, message: '` + message + `'}`
}

const ready = `{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, endpoints: [{conditions: {ready: true}}],
  metadata: {name: sys/backend-1, labels: {kubernetes.io/service-name: backend}}}`

func TestWebhooks(t *testing.T) {
	const unreachable = "webhook-unreachable ValidatingWebhookConfiguration guard: "
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "with no Service",
			Manifests: []string{heldMap, webhook("", toService)},
			Want:      []string{"certain " + unreachable + "fail-open delete-webhook"},
		},
		{
			Name:      "with no endpoints",
			Manifests: []string{heldMap, webhook("", toService), service},
			Want:      []string{"certain " + unreachable + "restore fail-open delete-webhook"},
		},
		{
			Name: "whose namespace is being deleted",
			Manifests: []string{
				heldMap, webhook("", toService), service, "{apiVersion: v1, kind: Namespace, metadata: {name: sys, deleted: 1s}}",
			},
			Want: []string{"certain " + unreachable + "fail-open delete-webhook"},
		},
		{
			Name:      "scaled to 0",
			Manifests: []string{heldMap, webhook("", toService), service, stoppedBackend},
			Want:      []string{"certain " + unreachable + "start fail-open delete-webhook"},
		},
		{
			Name:      "that is up",
			Manifests: []string{heldMap, webhook("", toService), service, ready},
			Want:      []string{unknownHold},
		},
		{
			Name:      "that someone else lets fail open",
			Manifests: []string{heldMap, webhook("", toService+", failurePolicy: Ignore")},
			Want:      []string{unknownHold},
		},
		{
			Name:      "with a condition that limbo does not evaluate",
			Manifests: []string{heldMap, webhook("", toService+", matchConditions: [{name: c}]")},
			Want:      []string{unknownHold, "likely " + unreachable + "fail-open delete-webhook"},
		},
		{
			Name: "at a URL, after a failed call",
			Manifests: []string{
				heldMap, webhook("", "clientConfig: {url: https://127.0.0.1}"), warning(`failed calling webhook "check.x.io"`),
			},
			Want: []string{"certain " + unreachable + "fail-open delete-webhook"},
		},
		{
			Name: "that denies, which failing open would not help",
			Manifests: []string{
				heldMap, webhook("", toService), service, ready, warning(`admission webhook "check.x.io" denied`),
			},
			Want: []string{"certain request-denied ValidatingWebhookConfiguration guard: inspect"},
		},
	})
}

func TestAGuardIsLoosenedOnlyWhileItsFieldSaysSo(t *testing.T) {
	cluster := modeltest.New(t, systems, heldMap, webhook("", toService))
	failOpen := cluster.Fix(cluster.Report().Causes[0], model.FixFailOpen)
	modeltest.Weighs(t, failOpen, model.Wide, "pass unchecked")
	mark := failOpen.Steps()[0].Also[0]
	marked := fmt.Sprintf("annotations: {%s: %s}", mark.Path[2], mark.Value)

	node := func(spec string) string {
		return `{apiVersion: v1, kind: Node, spec: {` + spec + `},
  metadata: {name: one, annotations: {limbo/loosened-out-of-service: x}}}`
	}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "failing open",
			Manifests: []string{webhook(marked, toService+", failurePolicy: Ignore")},
			Want:      []string{"certain webhook-fails-open ValidatingWebhookConfiguration guard: fail-closed"},
		},
		{Name: "set back by hand", Manifests: []string{webhook(marked, toService+", failurePolicy: Fail")}},
		{
			Name:      "tainted",
			Manifests: []string{node("taints: [{key: node.kubernetes.io/out-of-service}]")},
			Want:      []string{"certain node-out-of-service Node one: in-service"},
		},
		{Name: "untainted by hand", Manifests: []string{node("")}},
	})
}

func TestAWebhookThatMutatesUpdatesOfAPodIsASuspect(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: a/web, deleted: 1h, finalizers: [foregroundDeletion]}}"
	onPods := strings.Replace(webhook("", toService+", failurePolicy: Ignore"), "configmaps", "pods", 1)
	for kind, want := range map[string]bool{"Mutating": true, "Validating": false} {
		report := modeltest.New(t, systems, pod, strings.Replace(onPods, "Validating", kind, 1)).Report()
		if suspect, _ := evidence.First[evidence.UntestedWebhook](report.Causes[0]); suspect.MutatesPod != want {
			t.Errorf("%s: the evidence is %v", kind, report.Causes[0].Evidence)
		}
	}
}

func TestAHealthyWebhookIsASuspectWhereTheCollectorDoesNotLetGo(t *testing.T) {
	const owner = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a/x, deleted: 1h, finalizers: [foregroundDeletion]}}"
	report := modeltest.New(t, systems, owner, webhook("", toService), service, ready).Report()
	if suspect, _ := evidence.First[evidence.UntestedWebhook](report.Causes[0]); suspect.Webhook != "check.x.io" {
		t.Errorf("the cause is %s, with the suspect %+v", modeltest.Brief(report.Causes[0]), suspect)
	}
}

func TestAWebhookOnDeletesIsASuspectWhereADependentIsNotDeleted(t *testing.T) {
	const (
		owner     = "{apiVersion: v1, kind: Secret, metadata: {name: a/x, deleted: 1h, finalizers: [foregroundDeletion]}}"
		dependent = `{apiVersion: v1, kind: ConfigMap,
  metadata: {name: a/y, ownerReferences: [{apiVersion: v1, kind: Secret, name: x, blockOwnerDeletion: true}]}}`
	)
	for operation, want := range map[string]string{"DELETE": "check.x.io", "CREATE": ""} {
		hook := strings.Replace(webhook("", toService), "UPDATE", operation, 1)
		report := modeltest.New(t, systems, owner, dependent, hook, service, ready).Report()
		if suspect, _ := evidence.First[evidence.JudgesDeletion](report.Causes[0]); suspect.Webhook != want {
			t.Errorf("on %s, the cause is %s, with the suspect %+v", operation, modeltest.Brief(report.Causes[0]), suspect)
		}
	}
}

func TestAHealthyWebhookIsASuspectWhereTheJobControllerDoesNotLetGo(t *testing.T) {
	const pod = `{apiVersion: v1, kind: Pod, status: {phase: Succeeded},
  metadata: {name: a/x, deleted: 1h, finalizers: [batch.kubernetes.io/job-tracking]}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: kube-system/kube-controller-manager},
  spec: {holderIdentity: one, leaseDurationSeconds: 15, renewTime: 1s}}`
	onPods := strings.Replace(webhook("", toService), "configmaps", "pods", 1)
	report := modeltest.New(t, systems, pod, onPods, service, ready).Report()
	if suspect, _ := evidence.First[evidence.UntestedWebhook](report.Causes[0]); suspect.Webhook != "check.x.io" {
		t.Errorf("the cause is %s, with the suspect %+v", modeltest.Brief(report.Causes[0]), suspect)
	}
}
