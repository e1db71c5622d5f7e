package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
)

func TestTheDaemonSetOfACSIDriver(t *testing.T) {
	manifests := []string{
		"{apiVersion: v1, kind: Node, metadata: {name: one}}",
		`{apiVersion: v1, kind: Pod, metadata: {name: a/web, deleted: 1h, deletionGracePeriodSeconds: 30},
  spec: {nodeName: one}}`,
	}
	for name := range strings.FieldsSeq(`aws-node aws-ebs-csi-driver-node juicefs-csi-node gke-metadata-server pdcsi-node
		csi-azuredisk-node csi-azurefile-node csi-rbdplugin csi-cephfsplugin longhorn-csi-plugin`) {
		manifests = append(manifests, "{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: sys/"+name+"}}")
	}
	var cases []modeltest.Case
	for driver, daemon := range map[string]string{
		"ebs.csi.aws.com":              "aws-ebs-csi-driver-node",
		"efs.csi.aws.com":              "",
		"fsx.csi.aws.com":              "",
		"pd.csi.storage.gke.io":        "pdcsi-node",
		"filestore.csi.storage.gke.io": "",
		"disk.csi.azure.com":           "csi-azuredisk-node",
		"blob.csi.azure.com":           "",
		"rook-ceph.rbd.csi.ceph.com":   "csi-rbdplugin",
		"driver.longhorn.io":           "longhorn-csi-plugin",
	} {
		want := "likely node-plugin-down DaemonSet sys/" + daemon + ": restore"
		if daemon == "" {
			want = "likely cleanup-failed Pod a/web: inspect"
		}
		warning := `{apiVersion: v1, kind: Event, metadata: {name: a/e}, type: Warning, reason: FailedUnMount,
  involvedObject: {uid: web}, message: UnmountVolume needs driver name ` + driver + "}"
		cases = append(cases,
			modeltest.Case{Name: driver, Manifests: append([]string{warning}, manifests...), Want: []string{want}})
	}
	modeltest.Check(t, systems, cases)
}
