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
