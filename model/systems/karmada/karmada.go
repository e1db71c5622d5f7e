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
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/read"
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
	executionFinalizer      = "karmada.io/execution-controller"
	clusterFinalizer        = "karmada.io/cluster-controller"
	bindingFinalizer        = "karmada.io/binding-controller"
	clusterBindingFinalizer = "karmada.io/cluster-resource-binding-controller"
	distributorFinalizer    = "karmada.io/binding-dependencies-distributor"

	// managedLabel is on each copy that Karmada has put on a member, and has not let go.
	managedLabel = "karmada.io/managed"
	// conflictAnnotation is the one mark that stays on a copy which is preserved.
	conflictAnnotation = "work.karmada.io/conflict-resolution"
	// executionPrefix and a cluster's name make the namespace of its Works.
	executionPrefix = "karmada-es-"

	leaseNamespace = "karmada-system"
	managerLease   = "karmada-controller-manager"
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

// As a prefix, each of these also keeps the annotation for the namespace.
var annotations = []string{
	mark(kindPolicy, "name"), mark(kindClusterPolicy, "name"), mark(kindBinding, "name"), mark(kindClusterBinding, "name"),
	mark(kindWork, "name"), conflictAnnotation,
}

// Profile implements model.System.
func (s System) Profile() model.Profile {
	return model.Profile{
		Name:        "karmada",
		Title:       "Karmada",
		Annotations: annotations,
		Finalizers:  finalizers,
		Fleet:       s,
		Hub:         hub{},
		Preserver:   s,
		Host:        host,
	}
}

// host knows Karmada's own API server by the manager's Lease, and by its having no Node.
func host(v model.View) string {
	if read.Lookup(v, model.KindLease, leaseNamespace, managerLease) == nil ||
		len(read.Visible(v, model.KindNode, "")) > 0 {
		return ""
	}
	return "Karmada's host cluster"
}

// Cleanup implements model.System.
func (System) Cleanup(v model.View, o *model.Object, hold model.Hold) (model.Cleanup, bool) {
	switch finalizer := hold.Finalizer; {
	case o.Is(kindWork) && finalizer == executionFinalizer:
		return workCleanup(v, o), true
	case o.Is(kindCluster) && finalizer == clusterFinalizer:
		return clusterCleanup(v, o), true
	case isBinding(o) && (finalizer == bindingFinalizer || finalizer == clusterBindingFinalizer):
		return bindingCleanup(v, o), true
	case o.Is(kindBinding) && finalizer == distributorFinalizer:
		return distributorCleanup(v, o), true
	}
	return model.Cleanup{}, false
}

// body fits each of Karmada's kinds.
type body struct {
	Spec spec `json:"spec"`
}

type spec struct {
	Preserve   bool           `json:"preserveResourcesOnDeletion,omitempty"`
	Activation string         `json:"activationPreference,omitempty"`
	Resource   model.Ref      `json:"resource,omitzero"`
	Placement  *struct{}      `json:"placement,omitempty"`
	Clusters   []named        `json:"clusters,omitempty"`
	RequiredBy []named        `json:"requiredBy,omitempty"`
	Workload   model.Workload `json:"workload,omitzero"`
	ID         string         `json:"id,omitempty"`
	SyncMode   string         `json:"syncMode,omitempty"`
	Suspended  bool           `json:"suspendDispatching,omitempty"`
	Secret     named          `json:"secretRef,omitzero"`
}

type named struct {
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

var (
	bodyShape = read.Declare[body](
		read.Kinds(kindCluster, kindPolicy, kindClusterPolicy, kindBinding, kindClusterBinding, kindWork),
	)
	clusterStatus = read.Declare[read.Status](read.Kinds(kindCluster))
)

func specOf(v model.View, o *model.Object) spec { return bodyShape.Assumed(v, o).Spec }

func isBinding(o *model.Object) bool { return o.Is(kindBinding) || o.Is(kindClusterBinding) }

func isPolicy(o *model.Object) bool { return o.Is(kindPolicy) || o.Is(kindClusterPolicy) }

func permanentID(o *model.Object) pairs.Pair {
	key := mark(o.Type.GroupKind(), "permanent-id")
	return pairs.Pair{Key: key, Value: o.Labels.Get(key)}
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
		binding := read.Lookup(v, key.Kind, key.Namespace, key.Name)
		if binding != nil && slices.Contains(o.Labels, permanentID(binding)) {
			return binding
		}
		return nil
	}
	if owned := read.List(v, model.Query{Kind: bindingKindFor(o), Namespace: o.Namespace, Owner: o.UID}); len(owned) > 0 {
		return owned[0]
	}
	return nil
}

func bindingKindFor(template *model.Object) model.Kind {
	if template.Namespace == "" {
		return kindClusterBinding
	}
	return kindBinding
}

// worksOf goes by label: no owner reference joins a Work to its binding.
func worksOf(v model.View, binding *model.Object) ([]*model.Object, model.Presence) {
	return v.List(model.Query{Kind: kindWork, Label: permanentID(binding)})
}

// claimedBy returns the bindings that a policy governs.
func claimedBy(v model.View, policy *model.Object) []*model.Object {
	id := permanentID(policy)
	return slices.Concat(read.Labelled(v, kindBinding, policy.Namespace, id.Key, id.Value),
		read.Labelled(v, kindClusterBinding, "", id.Key, id.Value))
}

// dependenciesOf returns the bindings that are attached to a parent.
func dependenciesOf(v model.View, parent *model.Object) []*model.Object {
	if !parent.Is(kindBinding) {
		return nil
	}
	return model.Filter(read.All(v, kindBinding, parent.Namespace), func(binding *model.Object) bool {
		attached := len(binding.Labels.WithPrefix(mark(kindBinding, "depended-by-"))) > 0
		return attached && slices.Contains(specOf(v, binding).RequiredBy, named{parent.Namespace, parent.Name})
	})
}

// carries says what a binding or a Work propagates, which may itself be gone.
func carries(v model.View, o *model.Object) evidence.Carries {
	spec := specOf(v, o)
	carried := evidence.Carries{Carrier: o.Ref(), Object: cmp.Or(spec.Resource, o.Ref()), Preserve: spec.Preserve}
	if len(spec.Workload.Manifests) > 0 {
		carried.Object = spec.Workload.Manifests[0].Ref()
	}
	if o.Is(kindWork) {
		carried.Member = memberOf(o)
	}
	return carried
}

func templateName(v model.View, o *model.Object) string { return carries(v, o).Object.String() }

func memberOf(work *model.Object) string { return strings.TrimPrefix(work.Namespace, executionPrefix) }

func preserveField(keep bool) model.Field {
	return model.NewField(keep, "spec", "preserveResourcesOnDeletion")
}
