package forecast_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

func node(name, metadata string, owners ...string) string {
	for i, owner := range owners {
		owners[i] = "{apiVersion: v1, kind: ConfigMap, blockOwnerDeletion: true, name: " + owner + "}"
	}
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: ns/%s, ownerReferences: [%s], %s}}",
		name, strings.Join(owners, ", "), metadata)
}

func TestDeleting(t *testing.T) {
	const held = "finalizers: [x.io/hold]"
	const pod = `{apiVersion: v1, kind: Pod, metadata: {name: ns/p}, spec: {nodeName: one}}`
	for name, test := range map[string]struct {
		manifests []string
		target    string
		policy    model.Policy
		want      []string
	}{
		"Background takes the dependents": {
			[]string{node("a", ""), node("b", "", "a")}, "ConfigMap ns/a", model.Background,
			[]string{"deleted ConfigMap ns/a", "deleted ConfigMap ns/b"},
		},
		"a finalizer only puts that off": {
			[]string{node("a", held), node("b", "", "a")}, "ConfigMap ns/a", model.Background,
			[]string{"waiting ConfigMap ns/a", "deleted-later ConfigMap ns/b"},
		},
		"Foreground waits for a held dependent": {
			[]string{node("a", ""), node("b", held, "a")}, "ConfigMap ns/a", model.Foreground,
			[]string{"waiting ConfigMap ns/a", "waiting ConfigMap ns/b"},
		},
		"Orphan leaves them": {
			[]string{node("a", ""), node("b", "", "a")}, "ConfigMap ns/a", model.Orphaning,
			[]string{"deleted ConfigMap ns/a", "orphaned ConfigMap ns/b"},
		},
		"another owner keeps one": {
			[]string{node("a", ""), node("other", ""), node("b", "", "a", "other")}, "ConfigMap ns/a", model.Background,
			[]string{"deleted ConfigMap ns/a", "survives ConfigMap ns/b"},
		},
		"a Pod and its claim that wait for each other only put off what follows": {
			[]string{
				`{apiVersion: v1, kind: Pod, metadata: {name: ns/p},
  spec: {nodeName: one, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}`,
				`{apiVersion: v1, kind: PersistentVolumeClaim, spec: {volumeName: disk}, metadata: {name: ns/data,
  finalizers: [kubernetes.io/pvc-protection],
  ownerReferences: [{apiVersion: v1, kind: Pod, name: p, blockOwnerDeletion: true}]}}`,
				`{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {persistentVolumeReclaimPolicy: Delete}}`,
			},
			"Pod ns/p", model.Foreground,
			[]string{"waiting Pod ns/p", "waiting PersistentVolumeClaim ns/data", "deleted-later PersistentVolume disk"},
		},
		"a Namespace deletes its Pods first": {
			[]string{node("a", ""), pod}, "Namespace ns", model.Background,
			[]string{"waiting Namespace ns", "waiting Pod ns/p", "deleted-later ConfigMap ns/a"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := modeltest.New(t, model.Systems{kubernetes.System{}}, test.manifests...)
			modeltest.Same(t, modeltest.Fates(cluster.Delete(test.target, test.policy)), test.want...)
		})
	}
}

func TestAFixIsForecastThroughTheCleanupThatItLetsRun(t *testing.T) {
	cluster := modeltest.New(t, model.Systems{kubernetes.System{}},
		`{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/kiln}, spec: {replicas: 0}}`,
		node("a", "deleted: 1h, finalizers: [x.io/hold], manager: kiln"),
		node("b", "", "a"),
	)
	start := cluster.Fix(cluster.Report().Causes[0], model.FixStart)
	modeltest.Same(t, modeltest.Fates(start), "finishes-later ConfigMap ns/a", "deleted-later ConfigMap ns/b")
	modeltest.Weighs(t, start, model.Wide, "This also deletes ConfigMap ns/b")
}
