package controllers_test

import (
	"strings"
	"testing"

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
		lid   = `{apiVersion: v1, kind: ConfigMap, metadata: {name: a/lid, deleted: 1h, finalizers: [example.com/hold],
  ownerReferences: [{apiVersion: kiln.io/v1, kind: Pot, name: pot}]}}`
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
		"by a new binding":                  {refusal, granted, over},
		"by an edit of the role":            {refusal, marked(grant("more", reads, "2h"), "edited: 1m"), over},
		"in that namespace":                 {refusal, grant("a/more", reads, "1m"), over},
		"by a new wildcard":                 {refusal, grant("more", allRights, "1m"), over},
		"whose role was missing":            {refusal + `: RBAC: clusterrole "rest" not found`, granted, over},
		"not by what it had then":           {refusal, marked(grant("more", reads, "2h"), "edited: 1h"), stands},
		"not in another namespace":          {refusal, grant("b/more", reads, "1m"), stands},
		"not at the cluster scope":          {everywhere, grant("a/more", reads, "1m"), stands},
		"not for another verb":              {said("get", "list"), granted, stands},
		"not for a subresource":             {said(`resource "secrets`, `resource "secrets/status`), granted, stands},
		"not for another account":           {said("kiln-operator", "remote"), granted, stands},
		"not for one of two":                {"[BucketNotEmpty, " + refusal, granted, stands},
		"not for the last of two":           {said("get", "delete") + ", " + refusal, granted, stands},
		"and its dependent is then awaited": {refusal, granted + "\n---\n" + lid, unknown},
		"not from another authorizer":       {refusal + ": Warden denies it", granted, stands},
		"not for objects by name": {
			refusal, grant("more", strings.Replace(reads, "verbs", "resourceNames: [cert], verbs", 1), "1m"), stands,
		},
	} {
		manifests := []string{potThatFails(test.message), installed("kiln-operator", ownRights, 1), test.grant}
		cases = append(cases, modeltest.Case{Name: name, Manifests: manifests, Want: test.want})
	}
	modeltest.Check(t, systems, cases)
}

func TestAFailedCallIsOverOnceTheWebhookFailsOpen(t *testing.T) {
	const (
		failsOpen = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration,
  metadata: {name: guard, edited: 1m}, webhooks: [{name: check.x.io, failurePolicy: Ignore}]}`
		namesake = `{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration,
  metadata: {name: twin}, webhooks: [{name: check.x.io}]}`
	)
	changed := func(from, to string) string { return strings.Replace(failsOpen, from, to, 1) }
	over, stands := runsAs("kiln-operator"), []string{"certain endpoint-unreachable Pot a/pot: inspect force"}
	var cases []modeltest.Case
	for name, test := range map[string]struct {
		reason, webhooks string
		want             []string
	}{
		"since the error":          {"EOF", failsOpen, over},
		"not if it did then":       {"EOF", changed("1m", "1h"), stands},
		"not after another edit":   {"EOF", changed("Ignore", "Fail"), stands},
		"not if it is another":     {"EOF", changed("check", "other"), stands},
		"not beside a namesake":    {"EOF", failsOpen + "\n---\n" + namesake, stands},
		"not beside another error": {"EOF; dropping it: i/o timeout", failsOpen, stands},
	} {
		failing := potThatFails(`failed calling webhook "check.x.io": ` + test.reason)
		manifests := []string{failing, installed("kiln-operator", ownRights, 1), test.webhooks}
		cases = append(cases, modeltest.Case{Name: name, Manifests: manifests, Want: test.want})
	}
	modeltest.Check(t, systems, cases)
}

func TestAnErrorIsOverOnceItsJobHasCompleted(t *testing.T) {
	const completed = `{apiVersion: batch/v1, kind: Job,
  metadata: {name: a/sweep-7, created: 2h, ownerReferences: [{apiVersion: kiln.io/v1, kind: Pot, name: pot}]},
  status: {conditions: [{type: Complete, status: "True", lastTransitionTime: 1m}]}}`
	changed := func(from, to string) string { return strings.Replace(completed, from, to, 1) }
	over, stands := runsAs("kiln-operator"), []string{"certain cleanup-failed Pot a/pot: inspect force"}
	var cases []modeltest.Case
	for name, test := range map[string]struct {
		message, job string
		want         []string
	}{
		"since the error":       {"job sweep-7 failed: it cracked", completed, over},
		"not if it had then":    {"job sweep-7 failed: it cracked", changed("1m", "1h"), stands},
		"not while it runs":     {"job sweep-7 failed: it cracked", changed(`"True"`, `"False"`), stands},
		"not if it is another":  {"job sweep-8 failed: it cracked", completed, stands},
		"not beside another":    {"job sweep-7 failed and job sweep-8 failed", completed, stands},
		"not if it is to go":    {"deleting job sweep-7 failed: it cracked", completed, stands},
		"not by the name alone": {"shelf sweep-7 failed: it cracked", completed, stands},
	} {
		manifests := []string{potThatFails(test.message), installed("kiln-operator", ownRights, 1), test.job}
		cases = append(cases, modeltest.Case{Name: name, Manifests: manifests, Want: test.want})
	}
	modeltest.Check(t, systems, cases)
}
