package controllers_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/systems/capi"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

func withImage(manifests, image string) string {
	return strings.Replace(manifests, "serviceAccountName:", "containers: [{image: "+image+"}], serviceAccountName:", 1)
}

func TestANamesakeOfAnotherProjectIsNotToldToGetRights(t *testing.T) {
	const glazeRights = "{apiGroups: [glaze.io], resources: [coats], verbs: [update]}"
	const coat = "{apiVersion: glaze.io/v1, kind: Coat, metadata: {name: a/coat}}"
	const volume = `{apiVersion: v1, kind: PersistentVolume, spec: {csi: {driver: disk.kiln.io}}, metadata: {name: disk,
  deleted: 1h, finalizers: [external-provisioner.volume.kubernetes.io/finalizer], manager: csi-provisioner}}`
	const terminating = "{apiVersion: v1, kind: Namespace, metadata: {name: a, deleted: 1s}}"
	ofAnotherDriver := elected("driver-glaze-io", "csi-provisioner", "1s")
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name: "it has the field manager's name",
			Manifests: []string{
				pot("pot-operator", ""), coat, withImage(installed("pot-operator", glazeRights, 1), "glaze/pot-operator"),
			},
			Want: unknown,
		},
		{
			Name: "the project's own stays the owner",
			Manifests: []string{
				pot("pot-operator", ""), coat, withImage(installed("pot-operator", glazeRights, 1), "kiln/pot-operator"),
			},
			Want: []string{"likely rights-missing Deployment sys/pot-operator: restore force"},
		},
		{
			Name:      "it has the project's word, where RoleBindings have gone",
			Manifests: []string{pot("manager", ""), coat, terminating, installed("glaze-kiln-operator", glazeRights, 1)},
			Want:      missing,
		},
		{
			Name:      "it is another driver's sidecar",
			Manifests: []string{usesRBAC, volume, installed("csi-provisioner", "", 1), ofAnotherDriver},
			Want:      unknown,
		},
	})
}

func TestAControllerUnderAnotherName(t *testing.T) {
	const ingress = `{apiVersion: networking.k8s.io/v1, kind: Ingress,
  metadata: {name: a/web, deleted: 1h, finalizers: [ingress.k8s.aws/resources], manager: controller}}`
	const machine = `{apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet,
  metadata: {name: a/set, deleted: 1h, finalizers: [machineset.topology.cluster.x-k8s.io], manager: manager}}`
	const ingressRights = "{apiGroups: [networking.k8s.io], resources: [ingresses], verbs: [update]}"
	renamed := withImage(installed("edge-controller", ingressRights, 1), "eks/aws-load-balancer-controller")
	const ownWork = "{apiGroups: [ipam.io], resources: [pools], verbs: [update]}"
	modeltest.Check(t, model.Systems{capi.System{}, kubernetes.System{}}, []modeltest.Case{
		{Name: "by its image", Manifests: []string{usesRBAC, ingress, renamed}, Want: runsAs("edge-controller")},
		{
			Name:      "not one with a word of its own before the role",
			Manifests: []string{usesRBAC, machine, installed("capi-ipam-controller-manager", ownWork, 1)},
			Want:      missing,
		},
		{
			Name: "a release's name before a program of one word",
			Manifests: []string{
				usesRBAC, installed("prod-kilnkeeper", "{apiGroups: [''], resources: [configmaps, pods], verbs: [update]}", 1),
				`{apiVersion: v1, kind: ConfigMap,
  metadata: {name: a/b, deleted: 1h, finalizers: [kiln/cool], manager: kilnkeeper}}`,
			},
			Want: unknown,
		},
	})
}

func TestAnotherPackagesWorkloadIsNotTheOwner(t *testing.T) {
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pots.kiln.io, %s}}`
	provider := func(name string) string { return "labels: {cluster.x-k8s.io/provider: " + name + "}" }
	revision := func(name string) string {
		return "ownerReferences: [{apiVersion: pkg.crossplane.io/v1, kind: ProviderRevision, name: " + name + "}]"
	}
	nameless, ofKiln := pot("manager", ""), fmt.Sprintf(crd, provider("infrastructure-kiln"))
	managed := strings.Replace(pot("provider", ""), "kiln.io/cool", "finalizer.managedresource.crossplane.io", 1)
	reinstall := []string{"likely no-controller-found: reinstall force"}
	modeltest.Check(t, model.Systems{capi.System{}, kubernetes.System{}}, []modeltest.Case{
		{
			Name:      "the core of Cluster API",
			Manifests: []string{nameless, ofKiln, marked(installed("capi-manager", groupRights, 1), provider("cluster-api"))},
			Want:      missing,
		},
		{
			Name:      "the same provider, in another part",
			Manifests: []string{nameless, ofKiln, marked(installed("kiln-manager", ownRights, 1), provider("bootstrap-kiln"))},
			Want:      runsAs("kiln-manager"),
		},
		{
			Name:      "a helper with the provider's label",
			Manifests: []string{nameless, ofKiln, marked(installed("identity", "", 1), provider("infrastructure-kiln"))},
			Want:      unknown,
		},
		{
			Name: "another controller with the provider's label",
			Manifests: []string{
				nameless, ofKiln,
				marked(installed("oven-operator", "{apiGroups: [oven.io], resources: [trays], verbs: [update]}", 1),
					provider("infrastructure-kiln")),
			},
			Want: unknown,
		},
		{
			Name: "a provider that uses the type",
			Manifests: []string{
				nameless, fmt.Sprintf(crd, ""), marked(installed("oven-manager", ownRights, 1), provider("infrastructure-oven")),
			},
			Want: unknown,
		},
		{
			Name: "Crossplane itself",
			Manifests: []string{
				strings.Replace(managed, "kiln.io/v1", "kiln.crossplane.io/v1", 1), installed("crossplane", allRights, 1),
			},
			Want: reinstall,
		},
		{
			Name: "another package of one family",
			Manifests: []string{
				managed, fmt.Sprintf(crd, revision("pots")),
				marked(installed("provider-family-kiln", groupRights, 1), revision("family")),
			},
			Want: reinstall,
		},
	})
}

func TestAWordOfAWholeFieldSettlesNoTie(t *testing.T) {
	const rights = "{apiGroups: [cluster.k8s.io], resources: [pots, pots/status], verbs: [update]}"
	held := strings.NewReplacer("kiln.io/cool", "pot.cluster.k8s.io", "kiln.io", "cluster.k8s.io").
		Replace(pot("manager", ""))
	core, fewer := installed("cluster-api-manager", rights, 1), strings.Replace(rights, ", pots/status", "", 1)
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "alone", Manifests: []string{held, core}, Want: runsAs("cluster-api-manager")},
		{
			Name:      "beside one with fewer rights",
			Manifests: []string{held, core, installed("backup-operator", fewer, 1)},
			Want:      runsAs("cluster-api-manager"),
		},
		{Name: "beside a provider", Manifests: []string{held, core, installed("oven-manager", rights, 1)}, Want: unknown},
	})
}

const byKeeper = `{apiVersion: v1, kind: Service,
  metadata: {name: a/web, deleted: 1h, finalizers: [kilnkeeper.io/cool], manager: kilnkeeper}}`

func TestAWorkloadThatIsCalledAsItsProjectsChartNeedsNoRole(t *testing.T) {
	running := func(name, image string) string { return withImage(installed(name, allRights, 1), image) }
	onEachNode := strings.Replace(running("node-kilnkeeper", "kilnkeeper"), "Deployment", "DaemonSet", 1)
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "it is",
			Manifests: []string{usesRBAC, byKeeper, running("prod-kilnkeeper-helm", "kilnkeeper/kilnkeeper")},
			Want:      runsAs("prod-kilnkeeper-helm"),
		},
		{
			Name:      "another part with the same image",
			Manifests: []string{usesRBAC, byKeeper, running("prod-kilnkeeper-worker", "kilnkeeper/kilnkeeper")},
			Want:      unknown,
		},
		{
			Name: "each node runs it too",
			Manifests: []string{
				usesRBAC, byKeeper, running("prod-kilnkeeper-controller", "kilnkeeper"), onEachNode,
			},
			Want: unknown,
		},
	})
}

func TestAWildcardBesideOtherTypesOfTheGroupMakesOnlyASuspect(t *testing.T) {
	const shelves = "{apiGroups: [kiln.io], resources: [shelves], verbs: [update]}"
	with := func(rules string) []string {
		return []string{pot("manager", ""), withImage(installed("kiln-operator", rules, 1), "kiln/operator")}
	}
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "a wildcard alone", Manifests: with(allRights), Want: runsAs("kiln-operator")},
		{Name: "and other types", Manifests: with(allRights + ", " + shelves), Want: unknown},
		{
			Name:      "and a rival",
			Manifests: append(with(allRights+", "+shelves), withImage(installed("kiln-lid-controller", allRights, 1), "kiln")),
			Want:      unknown,
		},
		{Name: "and this one", Manifests: with(allRights + ", " + typeRights), Want: runsAs("kiln-operator")},
	})
}

func TestAnImageKeepsARenamedControllerFromBeingMissing(t *testing.T) {
	renamed := func(image string) string { return withImage(installed("platform-x", "", 1), image) }
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "the field manager's", Manifests: []string{pot("potter", ""), renamed("acme/potter")}, Want: unknown},
		{Name: "the project's", Manifests: []string{pot("manager", ""), renamed("acme/kiln-operator")}, Want: unknown},
		{Name: "an application's", Manifests: []string{pot("manager", ""), renamed("acme/kiln")}, Want: missing},
	})
}
