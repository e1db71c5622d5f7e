package controllers_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
)

func TestAControllerThatHasLostAllItsRights(t *testing.T) {
	const (
		toLead    = "{apiGroups: [coordination.k8s.io], resources: [leases], verbs: [update]}"
		otherWork = "{apiGroups: [glaze.io], resources: [coats], verbs: [update]}"
	)
	nameless := pot("manager", "")
	ofPart := strings.Replace(nameless, "kiln.io/cool", "pots.kiln.io/cool", 1)
	leads := elected("a1b2.kiln.io", "klm-controller-manager", "1s")
	lost := func(name string) []string {
		return []string{"likely rights-missing Deployment sys/" + name + ": restore force"}
	}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "it leads for the project",
			Manifests: []string{ofPart, installed("klm-controller-manager", toLead, 1), leads},
			Want:      lost("klm-controller-manager"),
		},
		{
			Name:      "it is named for the project, and its Lease is not",
			Manifests: []string{nameless, installed("kiln-manager", toLead, 1), elected("lock", "kiln-manager", "1s")},
			Want:      lost("kiln-manager"),
		},
		{Name: "words alone", Manifests: []string{nameless, installed("kiln-manager", toLead, 1)}, Want: unknown},
		{
			Name:      "its Lease has expired",
			Manifests: []string{nameless, installed("kiln-manager", toLead, 0), elected("lock", "kiln-manager", "100h")},
			Want:      unknown,
		},
		{
			Name: "it looks after ConfigMaps everywhere",
			Manifests: []string{
				nameless, installed("kiln-manager", "{apiGroups: [''], resources: [configmaps], verbs: [update]}", 1),
				elected("lock", "kiln-manager", "1s"),
			},
			Want: unknown,
		},
		{
			Name: "a sidecar that an uninstall has left",
			Manifests: []string{
				nameless, installed("csi-provisioner", "", 1), elected("driver-kiln-io", "csi-provisioner", "1s"),
			},
			Want: missing,
		},
		{Name: "an application", Manifests: []string{nameless, installed("order-manager", "", 1)}, Want: missing},
		{
			Name: "a workload that only uses the type is then no owner",
			Manifests: []string{
				ofPart, installed("klm-controller-manager", toLead, 1), leads, installed("oven-manager", ownRights, 1),
			},
			Want: unknown,
		},
		{
			Name: "the Lease of its CSI driver says nothing",
			Manifests: []string{
				pot("kiln", ""), installed("csi-attacher", otherWork, 1), elected("kiln-csi-io", "csi-attacher", "1s"),
			},
			Want: missing,
		},
	})
	report := modeltest.New(t, systems, nameless, installed("kiln-manager", toLead, 1)).Report()
	const want = "may be sys/kiln-manager, which seems to have lost its rights"
	if got := narrate.Summary(report, report.Causes[0]); !strings.Contains(got, want) {
		t.Errorf("%q lacks %q", got, want)
	}
	if observed := narrate.Observations(report, report.Causes[0]); strings.Count(fmt.Sprint(observed), "may be it") != 1 {
		t.Errorf("it is not listed once in %q", observed)
	}
}

func TestNothingIsMissingWhileAControllerThatMayBeItRunsWithoutRights(t *testing.T) {
	const otherRights = "{apiGroups: [glaze.io], resources: [coats], verbs: [update]}"
	program := func(rule, image string) []string {
		return []string{usesRBAC, byKeeper, withImage(installed("prod-kilnkeeper-helm", rule, 1), image)}
	}
	const reads = "{apiGroups: [''], resources: [pods], verbs: [get]}"
	unbound := func(name string, replicas int) string {
		manifests := installed(name, "", replicas)
		return manifests[:strings.LastIndex(manifests, "\n---\n")]
	}
	forAnother := unbound("oven-operator", 1) + `
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b/oven},
  roleRef: {kind: ClusterRole, name: role-oven-operator},
  subjects: [{kind: ServiceAccount, namespace: sys, name: oven-operator}]}`
	const pullsImages = `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: sys/pullers},
  roleRef: {kind: ClusterRole, name: role-oven-operator},
  subjects: [{kind: Group, name: 'system:serviceaccounts:sys'}]}`
	outside := strings.Replace(installed("remote", ownRights, 1), "ServiceAccount, namespace: sys,", "User,", 1)
	nameless := pot("manager", "")
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "one with only what its whole namespace has",
			Manifests: []string{nameless, unbound("oven-operator", 1), pullsImages}, Want: unknown,
		},
		{
			Name:      "the project's own, beside a stranger",
			Manifests: []string{nameless, unbound("kiln-operator", 1), unbound("oven-operator", 1)}, Want: unknown,
		},
		{
			Name:      "beside one with every right",
			Manifests: []string{nameless, unbound("kiln-operator", 1), installed("oven-operator", allRights, 1)},
			Want:      unknown,
		},
		{Name: "beside a user", Manifests: []string{nameless, unbound("kiln-operator", 1), outside}, Want: unknown},
		{Name: "the field manager's program", Manifests: program("", "kilnkeeper"), Want: unknown},
		{Name: "that program with other rights", Manifests: program(otherRights, "kilnkeeper"), Want: unknown},
		{Name: "another program", Manifests: program("", "redis"), Want: missing},
		{Name: "an operator of no project", Manifests: []string{nameless, unbound("oven-operator", 1)}, Want: unknown},
		{Name: "scaled to 0", Manifests: []string{nameless, unbound("oven-operator", 0)}, Want: missing},
		{Name: "one that reads", Manifests: []string{nameless, installed("oven-operator", reads, 1)}, Want: missing},
		{Name: "one for another namespace", Manifests: []string{nameless, forAnother}, Want: missing},
		{
			Name:      "one with other work",
			Manifests: []string{nameless, installed("oven-operator", otherRights, 1)}, Want: missing,
		},
		{Name: "an application", Manifests: []string{nameless, unbound("order-manager", 1)}, Want: missing},
		{
			Name:      "a manager with the project's image",
			Manifests: []string{nameless, withImage(unbound("kn-manager", 1), "kiln/manager")}, Want: unknown,
		},
		{Name: "one that is named for the type", Manifests: []string{nameless, unbound("kiln-pot", 1)}, Want: unknown},
		{
			Name: "one that the finalizer spells out",
			Manifests: []string{
				strings.Replace(nameless, "kiln.io/cool", "kiln.io/oven-operator-ext", 1), unbound("oven-operator-ext", 1),
			},
			Want: unknown,
		},
		{Name: "or for something else", Manifests: []string{nameless, unbound("kiln-shop", 1)}, Want: missing},
		{
			Name:      "the field manager names another",
			Manifests: []string{pot("kiln", ""), unbound("oven-operator", 1)}, Want: missing,
		},
	})
}
