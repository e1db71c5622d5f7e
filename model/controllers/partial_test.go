package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
)

func TestAControllerWhoseRolesLackOneOfItsTypesIsASuspect(t *testing.T) {
	manifests := pot("manager", "") + "\n---\n" +
		installed("kiln-operator", "{apiGroups: [kiln.io], resources: [lids], verbs: [update]}", 1)
	for _, project := range []string{"kiln", "net"} {
		report := modeltest.New(t, systems, strings.ReplaceAll(manifests, "kiln", project)).Report()
		want := "its controller may be sys/" + project + "-operator, which seems to have lost its rights"
		if got := narrate.Summary(report, report.Causes[0]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAControllerThatHasLostItsRightsIsNotPassedOver(t *testing.T) {
	const (
		other     = "{apiGroups: [apps], resources: [deployments], verbs: [update]}"
		coats     = "{apiGroups: [glaze.io], resources: [coats], verbs: [update]}"
		coat      = "{apiVersion: glaze.io/v1, kind: Coat, metadata: {name: a/coat}}"
		byAccount = "kind: ServiceAccount, namespace: sys, name: controller-manager"
	)
	nameless := pot("manager", "")
	unbound, _, _ := strings.Cut(installed("kiln-operator", "", 1), "---\n{apiVersion: rbac")
	byGroup := strings.Replace(installed("controller-manager", coats, 1), byAccount,
		"kind: Group, name: 'system:serviceaccounts:sys'", 1)
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "named for the kind", Manifests: []string{nameless, installed("pot-operator", other, 1)}, Want: unknown},
		{
			Name:      "so named, with another project's types",
			Manifests: []string{nameless, coat, installed("pot-operator", coats, 1)},
			Want:      missing,
		},
		{
			Name:      "beside a mere user of the type",
			Manifests: []string{nameless, installed("kiln-operator", other, 1), installed("shop-controller", typeRights, 1)},
			Want:      unknown,
		},
		{
			Name:      "named for the project, with no role and no Lease",
			Manifests: []string{nameless, unbound},
			Want:      []string{"likely rights-missing Deployment sys/kiln-operator: restore force"},
		},
		{Name: "a stranger has its roles by a group", Manifests: []string{nameless, coat, byGroup}, Want: missing},
	})
}
