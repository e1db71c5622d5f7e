package karmada_test

import (
	"fmt"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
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
			Name:      "a preserving Work does not finish on a Ready member",
			Manifests: []string{member("True", ""), work(true, deleting)},
			Want:      []string{"likely preserved-object-missing ConfigMap a/web: inspect no-preserve force"},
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
	modeltest.Weighs(t, plan, model.Wide, "as soon as that answers")
}
