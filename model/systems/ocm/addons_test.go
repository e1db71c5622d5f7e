package ocm_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
)

const managedAddon = `{apiVersion: addon.open-cluster-management.io/v1alpha1, kind: ManagedClusterAddOn,
  metadata: {name: edge/policy, deleted: 1h, manager: policy-manager,
    finalizers: [addon.open-cluster-management.io/addon-pre-delete]}}`

func hookWith(manifest string) string {
	return `{apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork,
  metadata: {name: edge/addon-policy-pre-delete}, status: {resourceStatus: {manifests: [` + manifest + "]}}}"
}

func TestAnAddonsManagerHasToCreateItsHook(t *testing.T) {
	const (
		stopped = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: hub/policy-manager}, spec: {replicas: 0}}"
		hook    = "certain addon-pre-delete-hook ManagedClusterAddOn edge/policy: inspect force"
	)
	modeltest.InTurn(t, systems, []modeltest.Case{
		{
			Name:      "it has not",
			Manifests: []string{cluster(""), managedAddon, stopped},
			Want:      []string{"likely scaled-to-zero Deployment hub/policy-manager: start force", hook},
		},
		{
			Name: "the hook has run, and gone",
			Manifests: []string{cluster(""), stopped, strings.Replace(managedAddon, "metadata:",
				`status: {conditions: [{type: HookManifestCompleted, status: "True"}]}, metadata:`, 1)},
			Want: []string{"likely scaled-to-zero Deployment hub/policy-manager: start force"},
		},
		{Name: "it has", Manifests: []string{cluster(""), managedAddon, stopped, hookWith("")}, Want: []string{hook}},
	})
}

func TestHowFarAHookHasGot(t *testing.T) {
	refused := hookWith(`{conditions: [{type: Applied, status: "False", message: no such account}]}`)
	for work, want := range map[string]string{
		access:       "the work for its pre-delete hook does not exist",
		refused:      "its pre-delete hook cannot be applied on the managed cluster: no such account",
		hookWith(""): "its pre-delete hook has not completed",
	} {
		report := modeltest.New(t, systems, cluster(""), managedAddon, work).Report()
		if got := narrate.Summary(report, report.Causes[0]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
