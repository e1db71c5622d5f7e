package crossplane_test

import (
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/systems/crossplane"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

var systems = model.Systems{crossplane.System{}, kubernetes.System{}}

func bucket(paused, spec string) []string {
	return []string{`{apiVersion: s3.example.com/v1, kind: Bucket, spec: {` + spec + `},
  metadata: {name: logs, deleted: 1h, finalizers: [finalizer.managedresource.crossplane.io],
    annotations: {crossplane.io/paused: "` + paused + `"}}}`}
}

func TestWhatCountsAsAPause(t *testing.T) {
	const notPaused = "unknown controller-unknown: inspect force"
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "the annotation",
			Manifests: bucket("true", ""),
			Want:      []string{"certain reconcile-paused Bucket logs: unpause"},
		},
		{
			Name:      "no management policies",
			Manifests: bucket("false", "managementPolicies: []"),
			Want:      []string{"certain no-management-policies Bucket logs: inspect"},
		},
		{Name: "not another value of the annotation", Manifests: bucket("True", ""), Want: []string{notPaused}},
		{Name: "not some policies", Manifests: bucket("false", "managementPolicies: [Observe]"), Want: []string{notPaused}},
	})
}

func TestAClaimWaitsForItsCompositeOnlyInTheForeground(t *testing.T) {
	with := func(policy string) []string {
		return append(bucket("true", ""),
			`{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/crossplane}, status: {readyReplicas: 1}}`,
			`{apiVersion: s3.example.com/v1, kind: Store,
  metadata: {name: a/store, deleted: 1h, manager: crossplane, finalizers: [finalizer.apiextensions.crossplane.io]},
  spec: {compositeDeletePolicy: `+policy+`, resourceRef: {apiVersion: s3.example.com/v1, kind: Bucket, name: logs}}}`)
	}
	const paused = "certain reconcile-paused Bucket logs: unpause"
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "Foreground", Manifests: with("Foreground"), Want: []string{paused}},
		{
			Name:      "Background",
			Manifests: with("Background"),
			Want:      []string{paused, "likely pods-ready Deployment sys/crossplane: read-log restart force"},
		},
	})
}

func TestAComposedUsageWaitsForItsUser(t *testing.T) {
	with := func(labels, user string) []string {
		return []string{
			user,
			`{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/crossplane}, status: {readyReplicas: 1}}`,
			`{apiVersion: protection.crossplane.io/v1beta1, kind: Usage,
  metadata: {name: a/use, deleted: 1h, manager: crossplane, finalizers: [usage.apiextensions.crossplane.io],
    labels: {` + labels + `}},
  spec: {by: {apiVersion: s3.example.com/v1, kind: Bucket, resourceRef: {name: logs}}}}`,
		}
	}
	const (
		composed = "crossplane.io/composite: store"
		live     = "{apiVersion: s3.example.com/v1, kind: Bucket, metadata: {name: logs}}"
		gone     = "{apiVersion: s3.example.com/v1, kind: Bucket, metadata: {name: logs, absent: true}}"
		runs     = "likely pods-ready Deployment sys/crossplane: read-log restart force"
	)
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "live", Manifests: with(composed, live), Want: []string{"likely user-not-deleted Bucket logs: inspect force"}},
		{
			Name:      "deleting",
			Manifests: with(composed, bucket("true", "")[0]),
			Want:      []string{"certain reconcile-paused Bucket logs: unpause"},
		},
		{Name: "gone", Manifests: with(composed, gone), Want: []string{runs}},
		{Name: "not composed", Manifests: with("", live), Want: []string{runs}},
	})
}
