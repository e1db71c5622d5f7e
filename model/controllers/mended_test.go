package controllers_test

import (
	"strings"
	"testing"
	"time"

	"github.com/limbo/limbo/model/modeltest"
)

func potThatFails(message string) string {
	return pot("manager", `status: {conditions: [{type: Ready, status: "False", reason: DeleteFailed,
  lastTransitionTime: 10m, message: '`+message+`'}]},`)
}

func TestARefusalIsOverOnceTheRightIsGranted(t *testing.T) {
	const (
		refusal = `secrets "key" is forbidden: User "system:serviceaccount:sys:kiln-operator" cannot get ` +
			`resource "secrets" in API group "" in the namespace "a"`
		reads = "{apiGroups: [''], resources: [secrets], verbs: [get]}"
	)
	grant := func(binding, rule, created string) string {
		kind := map[bool]string{false: "ClusterRoleBinding", true: "RoleBinding"}[strings.Contains(binding, "/")]
		return `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: rest},
  rules: [` + rule + `]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ` + kind + `,
  metadata: {name: ` + binding + `, created: ` + created + `},
  roleRef: {kind: ClusterRole, name: rest}, subjects: [{kind: Group, name: 'system:serviceaccounts:sys'}]}`
	}
	said := func(from, to string) string { return strings.Replace(refusal, from, to, 1) }
	everywhere := said(`in the namespace "a"`, "at the cluster scope")
	granted := grant("more", reads, "1m")
	over, stands := runsAs("kiln-operator"), []string{"certain cleanup-forbidden Pot a/pot: inspect force"}
	var cases []modeltest.Case
	for name, test := range map[string]struct {
		message, grant string
		want           []string
	}{
		"by a new binding":            {refusal, granted, over},
		"by an edit of the role":      {refusal, marked(grant("more", reads, "2h"), "edited: 1m"), over},
		"in that namespace":           {refusal, grant("a/more", reads, "1m"), over},
		"by a new wildcard":           {refusal, grant("more", allRights, "1m"), over},
		"whose role was missing":      {refusal + `: RBAC: clusterrole "rest" not found`, granted, over},
		"not by what it had then":     {refusal, marked(grant("more", reads, "2h"), "edited: 1h"), stands},
		"not in another namespace":    {refusal, grant("b/more", reads, "1m"), stands},
		"not at the cluster scope":    {everywhere, grant("a/more", reads, "1m"), stands},
		"not for another verb":        {said("get", "list"), granted, stands},
		"not for a subresource":       {said(`resource "secrets`, `resource "secrets/status`), granted, stands},
		"not for another account":     {said("kiln-operator", "remote"), granted, stands},
		"not for one of two":          {"[BucketNotEmpty, " + refusal, granted, stands},
		"not from another authorizer": {refusal + ": Warden denies it", granted, stands},
		"not for objects by name": {
			refusal, grant("more", strings.Replace(reads, "verbs", "resourceNames: [cert], verbs", 1), "1m"), stands,
		},
	} {
		manifests := []string{potThatFails(test.message), installed("kiln-operator", ownRights, 1), test.grant}
		cases = append(cases, modeltest.Case{Name: name, Manifests: manifests, Want: test.want})
	}
	modeltest.Check(t, systems, cases)
}

func TestAFailedCallIsOverOnceTheWebhookIsMended(t *testing.T) {
	const (
		template = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration,
  metadata: {name: guard, edited: 1m},
  webhooks: [{name: check.x.io, clientConfig: {service: {namespace: sys, name: backend}},
    rules: [{apiGroups: [batch], apiVersions: [v1], resources: [jobs], operations: [CREATE]}]}]}
---
{apiVersion: v1, kind: Service, metadata: {name: sys/backend}}
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, endpoints: [{conditions: {ready: true}}], ports: [{port: 443}],
  metadata: {name: sys/backend-1, labels: {kubernetes.io/service-name: backend},
    annotations: {endpoints.kubernetes.io/last-change-trigger-time: CHANGED}}}`
		namesake = `{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration,
  metadata: {name: twin}, webhooks: [{name: check.x.io, clientConfig: {url: 'https://127.0.0.1'}}]}`
	)
	changed := func(ago time.Duration) string {
		return strings.Replace(template, "CHANGED", modeltest.Now.Add(-ago).Format(time.RFC3339), 1)
	}
	webhook := changed(time.Minute)
	failsOpen := strings.Replace(webhook, "rules:", "failurePolicy: Ignore, rules:", 1)
	over, stands := runsAs("kiln-operator"), []string{"certain endpoint-unreachable Pot a/pot: inspect force"}
	var cases []modeltest.Case
	for name, test := range map[string]struct {
		reason, webhooks string
		want             []string
	}{
		"it has endpoints":         {`no endpoints available for service "backend"`, webhook, over},
		"it has its Service":       {`service "backend" not found`, webhook, over},
		"it fails open":            {"connection refused", failsOpen, over},
		"it had them then":         {`service "backend" not found`, changed(time.Hour), stands},
		"it failed open then":      {"connection refused", strings.Replace(failsOpen, "1m", "1h", 1), stands},
		"no port fits":             {`service "backend" not found`, strings.Replace(webhook, "{port: 443}", "", 1), stands},
		"it lacked another":        {`service "other" not found`, webhook, stands},
		"beside another error":     {"EOF; dropping it: i/o timeout", failsOpen, stands},
		"an endpoint may refuse":   {"connection refused", webhook, stands},
		"a namesake fails closed":  {"connection refused", failsOpen + "\n---\n" + namesake, stands},
		"it may be of another one": {`service "backend" not found`, strings.Replace(webhook, "check", "other", 1), stands},
	} {
		failing := potThatFails(`failed calling webhook "check.x.io": ` + test.reason)
		manifests := []string{failing, installed("kiln-operator", ownRights, 1), test.webhooks}
		cases = append(cases, modeltest.Case{Name: name, Manifests: manifests, Want: test.want})
	}
	modeltest.Check(t, systems, cases)
}
