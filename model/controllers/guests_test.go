package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/systems/capi"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

func TestAProviderLabelAnswersOnlyForTheProvidersOwnFinalizers(t *testing.T) {
	const (
		label  = "labels: {cluster.x-k8s.io/provider: kiln}"
		crd    = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pots.kiln.io, "
		ofHost = "certain scaled-to-zero Deployment sys/kiln-manager: start force"
	)
	host := strings.Replace(installed("kiln-manager", ownRights, 0), "{name: sys/", "{"+label+", name: sys/", 1)
	guest := installed("glaze-controller", typeRights, 1)
	const slip = "{labels: {cluster.x-k8s.io/provider: addons-slip}, name: sys/"
	abbreviated := strings.Replace(installed("cas-controller", typeRights, 1), "{name: sys/", slip, 1)
	var cases []modeltest.Case
	for finalizer, want := range map[string]string{
		"kiln.io/cool":          ofHost,
		"pot.kiln.io":           ofHost,
		"pot.topology.kiln.io":  ofHost,
		"glaze.addons.kiln.io":  "likely pods-ready Deployment sys/glaze-controller: read-log restart force",
		"slip.addons.kiln.io":   "likely pods-ready Deployment sys/cas-controller: read-log restart force",
		"enamel.addons.kiln.io": "unknown controller-unknown: inspect force",
	} {
		held := strings.Replace(pot("manager", "spec: {secretName: gone},"), "kiln.io/cool", finalizer, 1)
		cases = append(cases, modeltest.Case{
			Name: finalizer, Manifests: []string{held, crd + label + "}}", host, guest, abbreviated}, Want: []string{want},
		})
	}
	modeltest.Check(t, model.Systems{capi.System{}, kubernetes.System{}}, cases)
}

func TestAFinalizerOfClusterAPIThatAProviderRemoves(t *testing.T) {
	with := func(group, kind, installer, finalizer string) []string {
		plural := strings.ToLower(kind) + "s"
		rights := "{apiGroups: [" + group + "], resources: [" + plural + ", " + plural + "/status], verbs: [update]}"
		provider := func(name, label string, replicas int) string {
			labelled := "{labels: {cluster.x-k8s.io/provider: " + label + "}, name: sys/"
			return strings.Replace(installed(name, rights, replicas), "{name: sys/", labelled, 1)
		}
		return []string{
			provider("lab-ipam-manager", "lab", 0), provider("capi-controller-manager", "cluster-api", 1),
			`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: ` + plural + "." + group + ", labels: {cluster.x-k8s.io/provider: " + installer + "}}}",
			"{apiVersion: " + group + "/v1, kind: " + kind + `,
  metadata: {name: a/held, deleted: 1h, manager: manager, finalizers: [` + finalizer + "]}}",
		}
	}
	claim := with("ipam.cluster.x-k8s.io", "IPAddressClaim", "cluster-api", "ipam.cluster.x-k8s.io/ReleaseAddress")
	modeltest.Check(t, model.Systems{capi.System{}, kubernetes.System{}}, []modeltest.Case{
		{
			Name:      "borrowed for its own kind",
			Manifests: with("infrastructure.cluster.x-k8s.io", "LabPool", "lab", "machinepool.cluster.x-k8s.io"),
			Want:      []string{"certain scaled-to-zero Deployment sys/lab-ipam-manager: start force"},
		},
		{
			Name:      "on a kind that the core installs",
			Manifests: claim,
			Want:      []string{"likely scaled-to-zero Deployment sys/lab-ipam-manager: start force"},
		},
		{Name: "with no provider", Manifests: claim[1:], Want: []string{"likely no-controller-found: reinstall force"}},
	})
}

func TestRightsToItsOwnTypesSpeakForAControllerOnAnothersType(t *testing.T) {
	const (
		ofMaps = `{apiGroups: [""], resources: [configmaps], verbs: [update]}`
		held   = usesRBAC + `
---
{apiVersion: kiln.io/v1, kind: Pot, metadata: {name: a/pot}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a/map, deleted: 1h, finalizers: [kiln.io/cool], manager: manager}}`
	)
	leads := strings.Replace(lease("sys/4ef9.locks.kiln.io", "1s"), "someone", "oven-operator-1", 1)
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "with a Lease",
			Manifests: []string{held, leads, installed("oven-operator", ofMaps+","+ownRights, 1)},
			Want:      runsAs("oven-operator"),
		},
		{
			Name:      "a Lease alone is too little",
			Manifests: []string{held, leads, installed("oven-operator", ofMaps+","+typeRights, 1)},
			Want:      unknown,
		},
		{
			Name:      "and so are the rights",
			Manifests: []string{held, installed("oven-operator", ofMaps+","+ownRights, 1)},
			Want:      unknown,
		},
	})
}

func TestAnotherProjectsNodeAgentIsNoSuspect(t *testing.T) {
	const ofGlaze = "{apiVersion: glaze.io/v1, kind: Coat, metadata: {name: a/coat}}"
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "it is named for its project",
			Manifests: []string{pot("kiln-node", ""), ofGlaze, installed("glaze-node-agent", allRights, 1)},
			Want:      []string{"likely no-controller-found: force"},
		},
		{
			Name:      "nothing says whose it is",
			Manifests: []string{pot("kiln-node", ""), ofGlaze, installed("node-agent", allRights, 1)},
			Want:      unknown,
		},
	})
}
