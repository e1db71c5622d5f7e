package kubetest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// minimalCRDs lists, for each apiVersion, the kinds that the cases use. A star marks a cluster-scoped one.
var minimalCRDs = map[string]string{
	"cache.example.com/v1": "Cache",
	"db.example.com/v1":    "Database",
	"queue.example.com/v1": "Topic",
	"tls.example.com/v1":   "Certificate",
	"dns.example.com/v1":   "Record",
	"test.example.com/v1":  "Widget Gadget*",

	"cluster.open-cluster-management.io/v1":       "ManagedCluster*",
	"cluster.open-cluster-management.io/v1alpha1": "ClusterClaim*",
	"addon.open-cluster-management.io/v1alpha1":   "ManagedClusterAddOn",
	"work.open-cluster-management.io/v1":          "ManifestWork AppliedManifestWork*",

	"cluster.karmada.io/v1alpha1": "Cluster*",
	"policy.karmada.io/v1alpha1":  "PropagationPolicy",
	"work.karmada.io/v1alpha1":    "Work",
	"work.karmada.io/v1alpha2":    "ResourceBinding",

	"cluster.x-k8s.io/v1beta2":                "Cluster ClusterClass MachineDeployment MachineSet Machine",
	"infrastructure.cluster.x-k8s.io/v1beta2": "LabCluster LabMachine LabMachineTemplate",
	"controlplane.cluster.x-k8s.io/v1beta2":   "LabControlPlane",

	"instancemgr.keikoproj.io/v1alpha1": "InstanceGroup",
}

// CRD returns the manifest of a CRD that accepts anything. A star after the kind makes it cluster-scoped.
func CRD(apiVersion, kind string) string {
	scope := "Namespaced"
	if name, starred := strings.CutSuffix(kind, "*"); starred {
		kind, scope = name, "Cluster"
	}
	resource, _ := meta.UnsafeGuessKindToResource(schema.FromAPIVersionAndKind(apiVersion, kind))
	return fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]s.%[2]s}
spec:
  group: %[2]s
  scope: %[5]s
  names: {plural: %[1]s, kind: %[4]s}
  versions:
    - name: %[3]s
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
`, resource.Resource, resource.Group, resource.Version, kind, scope)
}

func (c *Client) installCRDs(upstream, more string) {
	c.t.Helper()
	crds := map[string]*Object{}
	add := func(manifests string) {
		for _, crd := range Decode(c.t, manifests) {
			delete(crd.Object, "status")
			crds[crd.GetName()] = crd
		}
	}
	for apiVersion, kinds := range minimalCRDs {
		for kind := range strings.FieldsSeq(kinds) {
			add(CRD(apiVersion, kind))
		}
	}
	add(more)
	if upstream != "" {
		for _, file := range must(filepath.Glob(filepath.Join(upstream, "*", "*.yaml")))(c.t) {
			add(string(must(os.ReadFile(file))(c.t)))
		}
	}
	for _, crd := range crds {
		c.create("", crd)
	}
	for name := range crds {
		c.AwaitCondition("customresourcedefinition "+name, "Established", "True")
		c.Resource(name, "")
	}
}
