// Package capi knows Cluster API. Its controllers delete their children themselves, in an
// order of their own, and its conditions go stale: so limbo lists, and shows messages only as evidence.
package capi

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/catalogue"
	"github.com/limbo/limbo/model/read"
)

const group = "cluster.x-k8s.io"

var (
	kindCluster     = model.Kind{Group: group, Kind: "Cluster"}
	kindClass       = model.Kind{Group: group, Kind: "ClusterClass"}
	kindDeployment  = model.Kind{Group: group, Kind: "MachineDeployment"}
	kindSet         = model.Kind{Group: group, Kind: "MachineSet"}
	kindMachine     = model.Kind{Group: group, Kind: "Machine"}
	kindPool        = model.Kind{Group: group, Kind: "MachinePool"}
	kindHealthCheck = model.Kind{Group: group, Kind: "MachineHealthCheck"}

	workerKinds = []model.Kind{kindPool, kindDeployment, kindSet, kindMachine}
)

const (
	clusterLabel      = group + "/cluster-name"
	deploymentLabel   = group + "/deployment-name"
	controlPlaneLabel = group + "/control-plane"
	providerLabel     = group + "/provider"
	topologyLabel     = "topology." + group + "/owned"

	pausedAnnotation           = group + "/paused"
	clusterNamespaceAnnotation = group + "/cluster-namespace"
	machineAnnotation          = group + "/machine"
	clonedFromPrefix           = group + "/cloned-from-"
	okToDelete                 = "runtime." + group + "/ok-to-delete"
	preDrainPrefix             = "pre-drain.delete.hook.machine." + group
	preTerminatePrefix         = "pre-terminate.delete.hook.machine." + group
	skipDrain                  = "machine." + group + "/exclude-node-draining"
	skipVolumes                = "machine." + group + "/exclude-wait-for-node-volume-detach"
)

//go:embed finalizers.yaml
var finalizersYAML []byte

var finalizers = catalogue.MustParse(finalizersYAML)

// System is Cluster API.
type System struct{}

var (
	providerLabels = []string{providerLabel}
	annotations    = []string{
		pausedAnnotation, clonedFromPrefix, okToDelete, preDrainPrefix, preTerminatePrefix, skipDrain, skipVolumes,
		clusterLabel, clusterNamespaceAnnotation, machineAnnotation,
	}
)

// Profile implements model.System.
func (s System) Profile() model.Profile {
	return model.Profile{
		Name:           "capi",
		Title:          "Cluster API",
		Annotations:    annotations,
		Finalizers:     finalizers,
		ProviderLabels: providerLabels,
		Fleet:          s,
		Hub:            hub{},
		Awaits:         providerWaits,
		Lender:         infrastructureCluster,
	}
}

// inFamily reports whether an object is of Cluster API's own kinds, or a provider's.
func inFamily(o *model.Object) bool { return strings.HasSuffix(o.Type.Group, group) }

func isControlPlane(o *model.Object) bool { return o.Type.Group == "controlplane."+group }

// ownFinalizer reports whether Cluster API's core or control plane manager removes the finalizer.
func ownFinalizer(o *model.Object, finalizer string) bool {
	return inFamily(o) && slices.ContainsFunc(finalizers, func(entry model.FinalizerEntry) bool {
		isOfKind := len(entry.Kinds) == 0 || slices.Contains(entry.Kinds, o.Type.Kind)
		return slices.Contains(entry.Names, finalizer) && isOfKind && !entry.Framework
	})
}

// reference is v1beta2's {apiGroup, kind, name}, or v1beta1's with an apiVersion.
type reference struct {
	APIGroup   string `json:"apiGroup,omitempty"`
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
}

func (r reference) kind() model.Kind {
	return model.Kind{Group: cmp.Or(r.APIGroup, schema.FromAPIVersionAndKind(r.APIVersion, r.Kind).Group), Kind: r.Kind}
}

type machineRefs struct {
	Infrastructure reference `json:"infrastructureRef,omitzero"`
	Bootstrap      struct {
		Config reference `json:"configRef,omitzero"`
	} `json:"bootstrap,omitzero"`
}

// body fits each of Cluster API's kinds, in v1beta2 and in v1beta1.
type body struct {
	Spec struct {
		machineRefs
		ClusterName  string    `json:"clusterName,omitempty"`
		Paused       bool      `json:"paused,omitempty"`
		ProviderID   string    `json:"providerID,omitempty"`
		ControlPlane reference `json:"controlPlaneRef,omitzero"`
		Template     struct {
			Spec machineRefs `json:"spec,omitzero"`
		} `json:"template,omitzero"`
		Topology *struct {
			Class          string `json:"class,omitempty"`
			ClassNamespace string `json:"classNamespace,omitempty"`
			ClassRef       struct {
				Name      string `json:"name"`
				Namespace string `json:"namespace,omitempty"`
			} `json:"classRef,omitzero"`
		} `json:"topology,omitempty"`
	} `json:"spec"`
	Status struct {
		Conditions model.Conditions `json:"conditions,omitempty"`
		Node       struct {
			Name string `json:"name"`
		} `json:"nodeRef,omitzero"`
		V1Beta2 struct {
			Conditions model.Conditions `json:"conditions,omitempty"`
		} `json:"v1beta2,omitzero"`
	} `json:"status,omitzero"`
}

func (b body) condition(name string) model.Condition {
	return cmp.Or(b.Status.V1Beta2.Conditions.Get(name), b.Status.Conditions.Get(name))
}

// references returns the provider objects that an object deletes, in order.
func (b body) references(o *model.Object) []reference {
	var refs []reference
	switch spec := b.Spec; {
	case o.Is(kindCluster):
		refs = []reference{spec.ControlPlane, spec.Infrastructure}
	case o.Is(kindMachine):
		refs = []reference{spec.Infrastructure, spec.Bootstrap.Config}
	case o.Is(kindPool):
		refs = []reference{spec.Template.Spec.Bootstrap.Config, spec.Template.Spec.Infrastructure}
	}
	return slices.DeleteFunc(refs, func(r reference) bool { return r.Name == "" })
}

var bodyShape = read.Declare[body](inFamily)

func bodyOf(v model.View, o *model.Object) body { return bodyShape.Assumed(v, o) }

// resolve returns those of the referenced objects that exist. A reference stays in its namespace.
func resolve(v model.View, from *model.Object, refs ...reference) []*model.Object {
	var found []*model.Object
	for _, ref := range refs {
		if o := read.Lookup(v, ref.kind(), from.Namespace, ref.Name); o != nil {
			found = append(found, o)
		}
	}
	return found
}

func clusterKey(v model.View, o *model.Object) model.Key {
	name := o.Name
	if !o.Is(kindCluster) {
		name = cmp.Or(bodyOf(v, o).Spec.ClusterName, o.Labels.Get(clusterLabel))
	}
	return model.Key{Kind: kindCluster, Namespace: o.Namespace, Name: name}
}

func clusterOf(v model.View, o *model.Object) *model.Object {
	return read.Lookup(v, kindCluster, o.Namespace, clusterKey(v, o).Name)
}

// Facts implements model.System: the provider ID is how to find a server that was leaked.
func (System) Facts(v model.View, o *model.Object) []model.Fact {
	if !inFamily(o) {
		return nil
	}
	if id := bodyOf(v, o).Spec.ProviderID; id != "" {
		return []model.Fact{{Ref: o.Ref(), Name: "provider ID", Value: id}}
	}
	for _, owner := range o.Owners {
		if machine := read.Lookup(v, owner.Key().Kind, o.Namespace, owner.Name); machine != nil && machine.Is(kindMachine) {
			if spec := bodyOf(v, machine).Spec; spec.ProviderID != "" && spec.Infrastructure.Kind == o.Type.Kind {
				return []model.Fact{{Ref: o.Ref(), Name: "provider ID", Value: spec.ProviderID, Source: machine.String()}}
			}
		}
	}
	return nil
}
