package capi

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// createStandIn creates a Cluster that names a provider's kind, and an object of it that does not exist.
// With any other kind the new Cluster would stick, since its controller looks up the kind's contract.
func createStandIn(v model.View, key model.Key, worker *model.Object) model.Fix {
	version := worker.Type.Version
	provider := read.Once(v, "capi.provider/"+key.Namespace+"/"+key.Name, func() *model.Type {
		return providerCluster(v, key)
	})
	if provider == nil {
		return model.Advice(model.FixRestore, model.Describe, worker.Ref())
	}
	t := &model.Type{Group: group, Version: version, Kind: kindCluster.Kind, Resource: "clusters", Namespaced: true}
	t.Context = worker.Context()
	ref := reference{APIGroup: provider.Group, Kind: provider.Kind, Name: key.Name + "-none"}
	if version == "v1beta1" {
		ref.APIGroup, ref.APIVersion = "", provider.APIVersion()
	}
	metadata := map[string]string{"namespace": key.Namespace, "name": key.Name}
	manifest := fmt.Appendf(nil, `{"apiVersion":%s,"kind":"Cluster","metadata":%s,"spec":{"infrastructureRef":%s}}`,
		model.JSON(t.APIVersion()), model.JSON(metadata), model.JSON(ref))
	return model.NewFix(model.FixCreateCluster, model.CreateStep(t, key, manifest))
}

// providerCluster returns the cluster kind of the provider behind a Cluster's Machines, or else of any provider.
func providerCluster(v model.View, key model.Key) *model.Type {
	var own *model.Type
	for _, machine := range read.Labelled(v, kindMachine, key.Namespace, clusterLabel, key.Name) {
		ref := bodyOf(v, machine).Spec.Infrastructure
		if provider, found := strings.CutSuffix(ref.Kind, "Machine"); found && own == nil {
			version := cmp.Or(schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).Version, machine.Type.Version)
			own = &model.Type{Group: ref.kind().Group, Version: version, Kind: provider + "Cluster"}
		}
	}
	if own != nil {
		// A plain dump does not say what is served.
		if served, _ := v.Type(own.GroupKind()); served != nil || v.Partial() {
			return cmp.Or(served, own)
		}
	}
	for _, t := range v.Types() {
		if t.Group == infrastructureGroup && strings.HasSuffix(t.Kind, "Cluster") && hasContract(v, t) {
			return t
		}
	}
	return nil
}

func hasContract(v model.View, t *model.Type) bool {
	crd := read.Lookup(v, model.KindCRD, "", t.Name())
	return crd != nil && (crd.Labels.Has(group+"/v1beta2") || crd.Labels.Has(group+"/v1beta1"))
}
