// Package karmada knows Karmada. A template has a binding, which has a Work for each member
// cluster; only the Work's preserveResourcesOnDeletion decides what becomes of the member's object.
package karmada

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/catalogue"
)

var (
	kindCluster        = model.Kind{Group: "cluster.karmada.io", Kind: "Cluster"}
	kindPolicy         = model.Kind{Group: "policy.karmada.io", Kind: "PropagationPolicy"}
	kindClusterPolicy  = model.Kind{Group: "policy.karmada.io", Kind: "ClusterPropagationPolicy"}
	kindBinding        = model.Kind{Group: "work.karmada.io", Kind: "ResourceBinding"}
	kindClusterBinding = model.Kind{Group: "work.karmada.io", Kind: "ClusterResourceBinding"}
	kindWork           = model.Kind{Group: "work.karmada.io", Kind: "Work"}
)

const (
	executionFinalizer   = "karmada.io/execution-controller"
	clusterFinalizer     = "karmada.io/cluster-controller"
	distributorFinalizer = "karmada.io/binding-dependencies-distributor"

	// executionPrefix and a cluster's name make the namespace of its Works.
	executionPrefix = "karmada-es-"
)

// mark names the label or annotation by which one object points at another of a kind.
func mark(kind model.Kind, suffix string) string {
	return strings.ToLower(kind.Kind) + ".karmada.io/" + suffix
}

//go:embed finalizers.yaml
var finalizersYAML []byte

var finalizers = catalogue.MustParse(finalizersYAML)

// System is Karmada.
type System struct{}

// Profile implements model.System.
func (System) Profile() model.Profile {
	profile := model.Profile{Name: "karmada", Finalizers: finalizers}
	for _, kind := range []model.Kind{kindPolicy, kindClusterPolicy, kindBinding, kindClusterBinding} {
		// As a prefix, this also keeps "namespace".
		profile.Annotations = append(profile.Annotations, mark(kind, "name"))
	}
	return profile
}

// Waits implements model.System.
func (System) Waits(v model.View, o *model.Object, hold model.Hold) ([]model.Wait, bool) {
	switch {
	case o.Is(kindWork) && hold.Finalizer == executionFinalizer:
		return workWaits(v, o)
	case o.Is(kindCluster) && hold.Finalizer == clusterFinalizer:
		return clusterWaits(v, o), true
	case o.Is(kindBinding) && hold.Finalizer == distributorFinalizer:
		waits := staleParentWaits(v, o)
		return waits, len(waits) > 0
	}
	return nil, false
}

// body fits each of Karmada's kinds.
type body struct {
	Spec struct {
		Preserve   bool           `json:"preserveResourcesOnDeletion,omitempty"`
		Activation string         `json:"activationPreference,omitempty"`
		Resource   model.Ref      `json:"resource,omitzero"`
		Placement  *struct{}      `json:"placement,omitempty"`
		Clusters   []named        `json:"clusters,omitempty"`
		RequiredBy []named        `json:"requiredBy,omitempty"`
		Workload   model.Workload `json:"workload,omitzero"`
		SyncMode   string         `json:"syncMode,omitempty"`
	} `json:"spec"`
}

type named struct {
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

func read(v model.View, o *model.Object) body {
	b, _ := model.Read[body](v, o)
	return b
}

// Shapes implements model.Shaper.
func (System) Shapes(o *model.Object) []any {
	switch o.Type.GroupKind() {
	case kindCluster:
		return []any{&body{}, &model.StatusBody{}}
	case kindPolicy, kindClusterPolicy, kindBinding, kindClusterBinding, kindWork:
		return []any{&body{}}
	}
	return nil
}

func isBinding(o *model.Object) bool { return o.Is(kindBinding) || o.Is(kindClusterBinding) }

func isPolicy(o *model.Object) bool { return o.Is(kindPolicy) || o.Is(kindClusterPolicy) }

func permanentID(o *model.Object) model.Pair {
	key := mark(o.Type.GroupKind(), "permanent-id")
	return model.Pair{Key: key, Value: o.Labels.Get(key)}
}

// marked returns the key of the object that o's annotations name, as one of two kinds.
func marked(o *model.Object, kinds ...model.Kind) (model.Key, bool) {
	for _, kind := range kinds {
		if name := o.Annotations.Get(mark(kind, "name")); name != "" {
			return model.Key{Kind: kind, Namespace: o.Annotations.Get(mark(kind, "namespace")), Name: name}, true
		}
	}
	return model.Key{}, false
}

// bindingOf returns the binding of a template or a Work, or the binding itself.
func bindingOf(v model.View, o *model.Object) *model.Object {
	if isBinding(o) {
		return o
	}
	if o.Is(kindWork) {
		key, _ := marked(o, kindBinding, kindClusterBinding)
		if binding := model.Lookup(v, key.Kind, key.Namespace, key.Name); binding != nil && slices.Contains(o.Labels, permanentID(binding)) {
			return binding
		}
		return nil
	}
	kind := kindBinding
	if o.Namespace == "" {
		kind = kindClusterBinding
	}
	if owned, _ := v.List(model.Query{Kind: kind, Namespace: o.Namespace, Owner: o.UID}); len(owned) > 0 {
		return owned[0]
	}
	return nil
}

// worksOf goes by label: no owner reference joins a Work to its binding.
func worksOf(v model.View, binding *model.Object) ([]*model.Object, model.Presence) {
	return v.List(model.Query{Kind: kindWork, Label: permanentID(binding)})
}

// claimedBy returns the bindings that a policy governs.
func claimedBy(v model.View, policy *model.Object) []*model.Object {
	id := permanentID(policy)
	return slices.Concat(model.Labelled(v, kindBinding, policy.Namespace, id.Key, id.Value), model.Labelled(v, kindClusterBinding, "", id.Key, id.Value))
}

// dependenciesOf returns the bindings that are attached to a parent.
func dependenciesOf(v model.View, parent *model.Object) []*model.Object {
	if !parent.Is(kindBinding) {
		return nil
	}
	return model.Filter(model.All(v, kindBinding, parent.Namespace), func(binding *model.Object) bool {
		attached := len(binding.Labels.WithPrefix(mark(kindBinding, "depended-by-"))) > 0
		return attached && slices.Contains(read(v, binding).Spec.RequiredBy, named{parent.Namespace, parent.Name})
	})
}

// templateName names what a binding or a Work carries, which may itself be gone.
func templateName(v model.View, o *model.Object) string {
	spec := read(v, o).Spec
	if len(spec.Workload.Manifests) > 0 {
		return spec.Workload.Manifests[0].Ref().String()
	}
	return cmp.Or(spec.Resource, o.Ref()).String()
}

func memberOf(work *model.Object) string { return strings.TrimPrefix(work.Namespace, executionPrefix) }

func preserveField(keep bool) model.Field {
	return model.NewField(keep, "spec", "preserveResourcesOnDeletion")
}
