package karmada_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/systems/karmada"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

var systems = model.Systems{karmada.System{}, kubernetes.System{}}

const (
	deleting = "deleted: 1h"
	template = `{apiVersion: v1, kind: ConfigMap, metadata: {name: a/web}}`
	owned    = "ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: web}]"
	id       = `labels: {resourcebinding.karmada.io/permanent-id: "1"}`
)

func member(ready, metadata string) string {
	return `{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: m, ` + metadata + `},
  status: {conditions: [{type: Ready, status: "` + ready + `"}]}}`
}

func binding(metadata string) string {
	return `{apiVersion: work.karmada.io/v1alpha2, kind: ResourceBinding,
  metadata: {name: a/web-configmap, finalizers: [karmada.io/binding-controller], ` + id + `, ` + metadata + `},
  spec: {placement: {}, resource: {apiVersion: v1, kind: ConfigMap, namespace: a, name: web}}}`
}

func work(preserve bool, metadata string) string {
	return fmt.Sprintf(`{apiVersion: work.karmada.io/v1alpha1, kind: Work,
  metadata: {name: karmada-es-m/w, finalizers: [karmada.io/execution-controller], %s,
    annotations: {resourcebinding.karmada.io/namespace: a, resourcebinding.karmada.io/name: web-configmap}, %s},
  spec: {preserveResourcesOnDeletion: %t,
    workload: {manifests: [{apiVersion: v1, kind: ConfigMap, metadata: {namespace: a, name: web}}]}}}`,
		id, metadata, preserve)
}

func TestCauses(t *testing.T) {
	const expired = `{apiVersion: coordination.k8s.io/v1, kind: Lease,
  metadata: {name: karmada-system/karmada-controller-manager}, spec: {renewTime: 1h}}`
	const space = `{apiVersion: v1, kind: Namespace, metadata: {name: karmada-es-m, deleted: 1h},
  spec: {finalizers: [kubernetes]}}`
	const distributing = `{apiVersion: work.karmada.io/v1alpha2, kind: ResourceBinding,
  metadata: {name: a/parent, deleted: 1h, finalizers: [karmada.io/binding-dependencies-distributor]}}
---
{apiVersion: work.karmada.io/v1alpha2, kind: ResourceBinding,
  metadata: {name: a/dependency, labels: {resourcebinding.karmada.io/depended-by-1: x}},
  spec: {requiredBy: [{namespace: a, name: parent}, {namespace: a, name: gone}]}}`
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "the member is not Ready",
			Manifests: []string{member("False", ""), work(false, deleting)},
			Want:      []string{"certain member-not-ready Cluster m: restore force"},
		},
		{
			Name: "a preserving Work holds a member that is being removed",
			Manifests: []string{
				member("False", deleting+", finalizers: [karmada.io/cluster-controller]"), space, work(true, deleting),
			},
			Want: []string{"certain member-not-ready Cluster m: restore no-preserve force"},
		},
		{
			Name: "the hub has not released the Work of a Pull member that is being removed",
			Manifests: []string{
				strings.Replace(member("Unknown", deleting+", finalizers: [karmada.io/cluster-controller]"),
					"status:", "spec: {syncMode: Pull}, status:", 1),
				space, work(false, deleting),
			},
			Want: []string{"likely member-not-ready Cluster m: restore force"},
		},
		{
			Name:      "a preserving Work does not finish on a Ready member",
			Manifests: []string{member("True", ""), work(true, deleting)},
			Want:      []string{"likely preserved-object-missing ConfigMap a/web: wake no-preserve force"},
		},
		{
			Name: "the member's credentials have gone",
			Manifests: []string{work(false, deleting), `{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster,
  metadata: {name: m}, spec: {secretRef: {namespace: karmada-cluster, name: m}},
  status: {conditions: [{type: Ready, status: "False", message: 'Secret "m" not found'}]}}`},
			Want: []string{"certain member-secret-missing Secret karmada-cluster/m: restore force"},
		},
		{
			Name:      "the member has gone",
			Manifests: []string{member("True", "absent: true"), work(false, deleting)},
			Want:      []string{"certain member-missing Cluster m: inspect force"},
		},
		{
			Name:      "the controller has stopped",
			Manifests: []string{member("True", ""), work(false, deleting), expired},
			Want:      []string{"certain lease-expired Lease karmada-system/karmada-controller-manager: restore force"},
		},
		{
			Name:      "a dependency names a parent that has gone",
			Manifests: []string{distributing},
			Want:      []string{"certain parent-binding-missing ResourceBinding a/gone: remove-parent"},
		},
		{
			Name:      "a Work has lost its binding",
			Manifests: []string{member("True", ""), binding("absent: true"), work(false, "")},
			Want:      []string{"certain binding-gone Work karmada-es-m/w: delete"},
		},
		{
			Name:      "a binding has lost its template",
			Manifests: []string{member("True", ""), binding(""), work(false, "")},
			Want:      []string{"certain template-gone ResourceBinding a/web-configmap: delete"},
		},
	})
}

func TestOnlyTheWorkDecidesWhatStaysOnTheMember(t *testing.T) {
	for preserve, want := range map[bool]string{false: "deleted ConfigMap a/web on m", true: "kept ConfigMap a/web on m"} {
		c := modeltest.New(t, systems, member("True", ""), template, binding(owned), work(preserve, ""))
		modeltest.Same(t, modeltest.Fates(c.Delete("ConfigMap a/web", "")),
			"deleted ConfigMap a/web", "deleted ResourceBinding a/web-configmap", "waiting Work karmada-es-m/w", want)
	}
}

func TestNoPreserveSaysWhatItDeletesOnTheMember(t *testing.T) {
	c := modeltest.New(t, systems, member("True", ""), work(true, deleting))
	plan := c.Fix(c.Report().Causes[0], model.FixNoPreserve)
	modeltest.Same(t, modeltest.Fates(plan), "finishes-later Work karmada-es-m/w", "deleted ConfigMap a/web on m")
	modeltest.Weighs(t, plan, model.Harmful, "as soon as that answers")
}

func TestOrphanIsHarmfulUnlessEveryWorkPreserves(t *testing.T) {
	for preserve, want := range map[bool]model.Level{false: model.Harmful, true: model.Wide} {
		c := modeltest.New(t, systems, member("True", ""), template, binding(owned), work(preserve, ""))
		modeltest.Weighs(t, c.Delete("ConfigMap a/web", model.Orphaning), want, "is not preserve")
	}
}

func TestForegroundOnAClusterIsHarmful(t *testing.T) {
	c := modeltest.New(t, systems, member("True", "finalizers: [karmada.io/cluster-controller]"), work(false, ""))
	modeltest.Weighs(t, c.Delete("Cluster m", model.Foreground), model.Harmful, "credentials first")
}

func TestAStoppedControllerOnlyPutsTheMembersLossOff(t *testing.T) {
	c := modeltest.New(t, systems, member("True", ""), template, binding(owned), work(false, ""),
		`{apiVersion: coordination.k8s.io/v1, kind: Lease,
  metadata: {name: karmada-system/karmada-controller-manager}, spec: {renewTime: 1h}}`)
	modeltest.Same(t, modeltest.Fates(c.Delete("ConfigMap a/web", "")), "deleted ConfigMap a/web",
		"waiting ResourceBinding a/web-configmap", "deleted-later Work karmada-es-m/w", "deleted ConfigMap a/web on m")
}

func TestAPreservedObjectGoesWithItsNamespace(t *testing.T) {
	c := modeltest.New(t, systems, member("True", ""), template, binding(owned), work(true, ""),
		`{apiVersion: work.karmada.io/v1alpha1, kind: Work, metadata: {name: karmada-es-m/a-space},
  spec: {workload: {manifests: [{apiVersion: v1, kind: Namespace, metadata: {name: a}}]}}}`)
	modeltest.Same(t, modeltest.Fates(c.Delete("Work karmada-es-m/a-space", "")),
		"deleted Work karmada-es-m/a-space", "deleted Namespace a on m", "deleted ConfigMap a/web on m")
}

func TestPreserveOnADeletingBindingReachesItsDependencies(t *testing.T) {
	c := modeltest.New(t, systems, member("True", ""), binding(deleting), work(false, ""), `
{apiVersion: work.karmada.io/v1alpha2, kind: ResourceBinding, spec: {requiredBy: [{namespace: a, name: web-configmap}]},
  metadata: {name: a/dependency,
    labels: {resourcebinding.karmada.io/depended-by-1: x, resourcebinding.karmada.io/permanent-id: "2"}}}
---
{apiVersion: work.karmada.io/v1alpha1, kind: Work,
  metadata: {name: karmada-es-m/needed, labels: {resourcebinding.karmada.io/permanent-id: "2"}}}`)
	targets := c.Refs("ResourceBinding a/web-configmap")
	steps := modeltest.Steps(c.Plan(model.Intent{Action: model.ActionPolicy, Targets: targets, Preserve: new(true)}))
	if !strings.Contains(steps, "karmada-es-m/needed") || !strings.Contains(steps, "karmada-es-m/w") {
		t.Errorf("the steps are %s", steps)
	}
}

func TestOnTheMemberOnlyAManagedCopyComesBack(t *testing.T) {
	for labels, want := range map[string]model.Level{`{karmada.io/managed: "true"}`: model.Wide, "{}": model.Ordinary} {
		c := modeltest.New(t, systems, `{apiVersion: v1, kind: ConfigMap, metadata: {name: a/web, labels: `+labels+`,
  annotations: {work.karmada.io/namespace: karmada-es-m, work.karmada.io/name: w}}}`)
		modeltest.Weighs(t, c.Delete("ConfigMap a/web", ""), want)
	}
}

func TestAMemberThatIsBeingDeletedIsNotToBeDeleted(t *testing.T) {
	for metadata, want := range map[string]bool{"": true, deleting + ", finalizers: [a.io/b]": false} {
		pulls := strings.Replace(member("Unknown", metadata), "status:", "spec: {syncMode: Pull}, status:", 1)
		report := modeltest.New(t, systems, pulls, work(false, deleting)).Report()
		i := slices.IndexFunc(report.Causes, func(cause *model.Cause) bool { return cause.Reason == model.MemberNotReady })
		text := narrate.FirstRemedy(report, report.Causes[i]).Text
		if strings.Contains(text, "deleting the Cluster") != want {
			t.Errorf("%q: got %s", metadata, text)
		}
	}
}

func TestNoControllerIsMissingFromAnAPIServerThatRunsNone(t *testing.T) {
	const (
		template = `{apiVersion: kiln.io/v1, kind: Pot,
  metadata: {name: a/pot, deleted: 1h, finalizers: [kiln.io/cool], manager: kiln}}`
		lease = `{apiVersion: coordination.k8s.io/v1, kind: Lease, spec: {renewTime: 1s},
  metadata: {name: karmada-system/karmada-controller-manager}}`
		node = "{apiVersion: v1, kind: Node, metadata: {name: one}}"
	)
	missing := []string{"likely no-controller-found: force"}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name: "Karmada's", Manifests: []string{template, lease},
			Want: []string{"unknown controller-unknown: inspect force"},
		},
		{Name: "one that is its own host", Manifests: []string{template, lease, node}, Want: missing},
		{Name: "any other", Manifests: []string{template}, Want: missing},
	})
}
