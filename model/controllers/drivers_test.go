package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
)

func TestASidecarIsFoundByTheDriverThatAVolumeNames(t *testing.T) {
	const volume = `{apiVersion: v1, kind: PersistentVolume, spec: {csi: {driver: disk.kiln.io}}, metadata: {name: data,
  deleted: 1h, finalizers: [external-provisioner.volume.kubernetes.io/finalizer], manager: csi-provisioner}}`
	const withSidecar = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/kiln-disk},
  spec: {replicas: 0, template: {spec: {containers: [{name: csi-provisioner}]}}}}`
	onNodes := func(sidecar string) string {
		return `{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: sys/kiln-disk}, status: {numberReady: 1},
  spec: {template: {spec: {containers: [{name: ` + sidecar + `}]}}}}`
	}
	leader := strings.Replace(lease("sys/external-attacher-leader-disk-kiln-io", "1h"), "someone", "storage-1", 1)
	ofAnotherDriver := deployment("other/csi-provisioner", "", 1, 1)
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "by its Lease",
			Manifests: []string{volume, ofAnotherDriver, leader, deployment("sys/storage", "", 0, 0)},
			Want:      []string{"likely scaled-to-zero Deployment sys/storage: start force"},
		},
		{
			Name:      "by its containers",
			Manifests: []string{volume, ofAnotherDriver, withSidecar},
			Want:      []string{"likely scaled-to-zero Deployment sys/kiln-disk: start force"},
		},
		{
			Name:      "on each node",
			Manifests: []string{volume, onNodes("csi-provisioner")},
			Want:      []string{"likely pods-ready DaemonSet sys/kiln-disk: read-log restart force"},
		},
		{Name: "not a node plugin", Manifests: []string{volume, onNodes("driver-registrar")}, Want: unknown},
		{
			Name: "by the attacher's finalizer, on a migrated volume",
			Manifests: []string{
				`{apiVersion: v1, kind: PersistentVolume,
  metadata: {name: data, deleted: 1h, finalizers: [external-attacher/disk-kiln-io]}}`,
				leader, deployment("sys/storage", "", 0, 0),
			},
			Want: []string{"likely scaled-to-zero Deployment sys/storage: start force"},
		},
		{
			Name: "not the controller that only added it",
			Manifests: []string{
				`{apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshotContent, spec: {driver: disk.kiln.io},
  metadata: {name: data, deleted: 1h, manager: snapshot-controller,
  finalizers: [snapshot.storage.kubernetes.io/volumesnapshotcontent-bound-protection]}}`,
				installed("snapshot-controller", "{apiGroups: [snapshot.storage.k8s.io], resources: ['*'], verbs: ['*']}", 1),
			},
			Want: unknown,
		},
		{
			Name:      "it may run elsewhere",
			Manifests: []string{volume},
			Want:      []string{"unknown controller-unknown: inspect force"},
		},
	})
}

func TestADriverIsNotKnownByTheWordsThatOthersHaveToo(t *testing.T) {
	const ofEBS = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/ebs-csi-controller},
  spec: {replicas: 0, template: {spec: {containers: [
    {name: ebs-plugin, image: aws-ebs-csi-driver}, {name: csi-provisioner, image: sig-storage/csi-provisioner}]}}}}`
	var cases []modeltest.Case
	for driver, want := range map[string][]string{
		"ebs.csi.aws.com":       {"likely scaled-to-zero Deployment sys/ebs-csi-controller: start force"},
		"efs.csi.aws.com":       unknown,
		"driver.longhorn.io":    unknown,
		"pd.csi.storage.gke.io": unknown,
	} {
		volume := `{apiVersion: v1, kind: PersistentVolume, spec: {csi: {driver: ` + driver + `}}, metadata: {name: data,
  deleted: 1h, finalizers: [external-provisioner.volume.kubernetes.io/finalizer], manager: csi-provisioner}}`
		cases = append(cases, modeltest.Case{Name: driver, Manifests: []string{volume, ofEBS}, Want: want})
	}
	modeltest.Check(t, systems, cases)
}
