package controllers_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
)

const (
	ownRights   = "{apiGroups: [kiln.io], resources: [pots, pots/status], verbs: [update]}"
	typeRights  = "{apiGroups: [kiln.io], resources: [pots], verbs: [update]}"
	groupRights = "{apiGroups: [kiln.io], resources: ['*'], verbs: [update]}"
	allRights   = "{apiGroups: ['*'], resources: ['*'], verbs: ['*']}"
	usesRBAC    = `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: admins},
  roleRef: {kind: ClusterRole, name: none}}`
)

func pot(manager, rest string) string {
	return usesRBAC + "\n---\n" + `{apiVersion: kiln.io/v1, kind: Pot, ` + rest + `
  metadata: {name: a/pot, deleted: 1h, finalizers: [kiln.io/cool], manager: ` + manager + `}}`
}

// installed is a Deployment in "sys", with an account that has one rule.
func installed(name, rule string, replicas int) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/%[1]s},
  status: {readyReplicas: %[3]d},
  spec: {replicas: %[3]d, selector: {matchLabels: {app: %[1]s}}, template: {spec: {serviceAccountName: %[1]s}}}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: sys/%[1]s, uid: account-%[1]s}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: role-%[1]s}, rules: [%[2]s]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: binding-%[1]s},
  roleRef: {kind: ClusterRole, name: role-%[1]s}, subjects: [{kind: ServiceAccount, namespace: sys, name: %[1]s}]}`,
		name, rule, replicas)
}

// confined binds an installed workload's role in its own namespace only.
func confined(manifests string) string {
	return strings.Replace(manifests, "ClusterRoleBinding, metadata: {name: ", "RoleBinding, metadata: {name: sys/", 1)
}

// madeFor gives an installed workload a custom resource as its owner.
func madeFor(manifests string) string {
	return marked(manifests, "ownerReferences: [{apiVersion: kiln.io/v1, kind: Studio, name: studio}]")
}

// marked adds to the metadata of the first of some manifests.
func marked(manifests, metadata string) string {
	return strings.Replace(manifests, "metadata: {", "metadata: {"+metadata+", ", 1)
}

func runsAs(name string) []string {
	return []string{"likely pods-ready Deployment sys/" + name + ": read-log restart force"}
}

func TestRightsFindTheOwner(t *testing.T) {
	nameless := pot("manager", "")
	const potAtHome = "{apiVersion: kiln.io/v1, kind: Pot, metadata: {name: sys/own, finalizers: [kiln.io/cool]}}"
	const otherProject = "{apiVersion: glaze.io/v1, kind: Coat, metadata: {name: a/coat}}"
	const failed = `status: {conditions: [{type: Ready, status: "False", reason: DeleteError, lastTransitionTime: 50m}]},`
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "by rights alone", Manifests: []string{nameless, installed("oven", ownRights, 1)}, Want: runsAs("oven")},
		{
			Name:      "a named group ranks above a wildcard",
			Manifests: []string{nameless, installed("oven-manager", ownRights, 1), installed("backup-operator", allRights, 1)},
			Want:      runsAs("oven-manager"),
		},
		{
			Name:      "a wildcard with the project's word",
			Manifests: []string{nameless, installed("kiln-manager", allRights, 1)},
			Want:      runsAs("kiln-manager"),
		},
		{Name: "a wildcard alone", Manifests: []string{nameless, installed("oven-operator", allRights, 0)}, Want: unknown},
		{
			Name: "gone, and its operand runs on with every right",
			Manifests: []string{nameless, strings.Replace(installed("kiln", allRights, 1), "sys/kiln}",
				"sys/kiln, ownerReferences: [{apiVersion: kiln.io/v1, kind: Pot, name: other}]}", 1)},
			Want: []string{"likely no-controller-found: force"},
		},
		{
			Name: "gone, and another namespace has its own copy",
			Manifests: []string{
				pot("kiln-operator", ""), confined(madeFor(installed("kiln-operator", ownRights, 1))),
				installed("kiln-manager", typeRights, 1), potAtHome,
			},
			Want: unknown,
		},
		{
			Name: "gone, and Flux has labelled another namespace's copy",
			Manifests: []string{pot("kiln-operator", ""), potAtHome, marked(
				confined(madeFor(installed("kiln-operator", ownRights, 1))), "labels: {helm.toolkit.fluxcd.io/namespace: flux}")},
			Want: unknown,
		},
		{
			Name: "gone, and another namespace's copy is down",
			Manifests: []string{
				pot("kiln-operator", ""), confined(madeFor(installed("kiln-operator", ownRights, 0))), potAtHome,
			},
			Want: unknown,
		},
		{
			Name: "gone, and the copy that is labelled for another namespace runs",
			Manifests: []string{pot("kiln-operator", ""), strings.NewReplacer(
				"sys/kiln-operator},\n  status", "sys/kiln-operator, labels: {kiln.io/scoped-namespace: b}},\n  status",
				"kind: ClusterRoleBinding, metadata: {name: ", "kind: RoleBinding, metadata: {name: b/",
			).Replace(installed("kiln-operator", ownRights, 1))},
			Want: unknown,
		},
		{
			Name:      "made by an operator, with nothing to do at home",
			Manifests: []string{pot("kiln-operator", ""), confined(madeFor(installed("kiln-operator", ownRights, 1)))},
			Want:      []string{"likely rights-missing Deployment sys/kiln-operator: restore force"},
		},
		{
			Name:      "installed by hand, with rights only at home",
			Manifests: []string{pot("kiln-operator", ""), confined(installed("kiln-operator", ownRights, 1))},
			Want:      []string{"likely rights-missing Deployment sys/kiln-operator: restore force"},
		},
		{
			Name: "gone with its namespace, and one that was installed by hand is at work in another",
			Manifests: []string{
				pot("kiln-operator", ""), confined(installed("kiln-operator", ownRights, 1)), potAtHome,
				"{apiVersion: v1, kind: Namespace, metadata: {name: a, deleted: 1s}}",
				strings.Replace(lease("sys/kiln-operator-leader", "1s"), "someone", "kiln-operator-1", 1),
			},
			Want: unknown,
		},
		{Name: "words without rights", Manifests: []string{nameless, installed("kiln-operator", "", 0)}, Want: unknown},
		{
			Name: "down, beside its own console",
			Manifests: []string{
				nameless, installed("kiln-operator", typeRights, 0), installed("kiln-operator-ui", typeRights, 1),
			},
			Want: []string{"likely scaled-to-zero Deployment sys/kiln-operator: start force"},
		},
		{
			Name: "gone, and another project uses its type",
			Manifests: []string{
				nameless, otherProject, installed("glaze-operator", typeRights, 1),
				elected("lock.kiln.io", "kiln-operator", "100h"),
			},
			Want: missing,
		},
		{
			Name:      "a rival of the one that the manager names",
			Manifests: []string{pot("raku-operator", ""), installed("oven-operator", ownRights, 1)},
			Want:      unknown,
		},
		{
			Name:      "named, with its rights lost",
			Manifests: []string{pot("kiln-operator", ""), installed("kiln-operator", "", 1)},
			Want:      []string{"likely rights-missing Deployment sys/kiln-operator: restore force"},
		},
		{
			Name: "named, with its account lost",
			Manifests: []string{
				pot("kiln-operator", ""),
				strings.Replace(installed("kiln-operator", ownRights, 1), "uid: account-", "absent: true, uid: ", 1),
			},
			Want: []string{"likely account-missing Deployment sys/kiln-operator: restore force"},
		},
		{
			Name:      "being down outranks lacking rights",
			Manifests: []string{pot("kiln-operator", ""), installed("kiln-operator", "", 0)},
			Want:      []string{"likely scaled-to-zero Deployment sys/kiln-operator: start force"},
		},
		{
			Name: "its RoleBinding has gone with the namespace",
			Manifests: []string{
				nameless, installed("kiln-operator", "", 1),
				"{apiVersion: v1, kind: Namespace, metadata: {name: a, deleted: 1h}, spec: {finalizers: [kubernetes]}}",
			},
			Want: []string{"likely rights-missing Deployment sys/kiln-operator: restore force"},
		},
		{
			Name:      "an old failure does not outrank an operator that is gone",
			Manifests: []string{pot("kiln-operator", failed)},
			Want:      []string{"likely no-controller-found: reinstall force"},
		},
		{
			Name: "a bare Pod with the rights",
			Manifests: []string{
				nameless, strings.Replace(installed("oven", ownRights, 1), "sys/oven}", "sys/oven, absent: true}", 1),
				"{apiVersion: v1, kind: Pod, metadata: {name: sys/bare}, spec: {serviceAccountName: oven}}",
			},
			Want: unknown,
		},
	})
}

func TestAFinalizerThatNamesNoProjectBelongsToItsType(t *testing.T) {
	var cases []modeltest.Case
	const ofFramework = "kopf.zalando.org/KopfFinalizerMarker"
	for _, finalizer := range []string{"pot.finalizers", "pots.finalizer.io/cool", ofFramework} {
		cases = append(cases, modeltest.Case{
			Name: finalizer,
			Manifests: []string{
				strings.Replace(pot("manager", ""), "kiln.io/cool", finalizer, 1), installed("kiln-operator", typeRights, 0),
			},
			Want: []string{"likely scaled-to-zero Deployment sys/kiln-operator: start force"},
		})
	}
	modeltest.Check(t, systems, cases)
}

func TestAProviderIsFoundByTheOwnerOfItsCRD(t *testing.T) {
	const (
		owned  = "ownerReferences: [{apiVersion: pkg.crossplane.io/v1, kind: ProviderRevision, name: revision}], "
		bucket = usesRBAC + `
---
{apiVersion: s3.cloud.example.com/v1, kind: Bucket,
  metadata: {name: logs, deleted: 1h, finalizers: [finalizer.managedresource.crossplane.io], manager: provider}}`
		crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {` + owned + `name: buckets.s3.cloud.example.com}}`
	)
	provider := strings.Replace(installed("provider-1a2b", allRights, 1), "metadata: {", "metadata: {"+owned, 1)
	modeltest.Check(t, systems, []modeltest.Case{{
		Name:      "under another domain than the finalizer's",
		Manifests: []string{bucket, crd, provider, installed("crossplane-rbac-manager", allRights, 1)},
		Want:      []string{"likely pods-ready Deployment sys/provider-1a2b: read-log restart force"},
	}})
}
