// Package model is limbo's vocabulary: objects, reports, plans, and the seams between
// the parts that read a cluster, explain it and show it. It does no I/O and has no clock.
package model

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind identifies a type of object, whichever version it is read through.
type Kind = schema.GroupKind

// The core kinds that code outside a system's package may name.
var (
	KindNamespace  = Kind{Kind: "Namespace"}
	KindPod        = Kind{Kind: "Pod"}
	KindSecret     = Kind{Kind: "Secret"}
	KindVolume     = Kind{Kind: "PersistentVolume"}
	KindConfigMap  = Kind{Kind: "ConfigMap"}
	KindService    = Kind{Kind: "Service"}
	KindAccount    = Kind{Kind: "ServiceAccount"}
	KindNode       = Kind{Kind: "Node"}
	KindEvent      = Kind{Kind: "Event"}
	KindProject    = Kind{Group: "project.openshift.io", Kind: "Project"}
	KindLease      = Kind{Group: "coordination.k8s.io", Kind: "Lease"}
	KindCRD        = Kind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	KindAPIService = Kind{Group: "apiregistration.k8s.io", Kind: "APIService"}

	KindValidatingWebhooks = Kind{Group: "admissionregistration.k8s.io", Kind: "ValidatingWebhookConfiguration"}
	KindMutatingWebhooks   = Kind{Group: "admissionregistration.k8s.io", Kind: "MutatingWebhookConfiguration"}
)

// Type is a served resource. It is immutable, and shared by all of its objects.
type Type struct {
	Group      string   `json:"group,omitempty"`
	Version    string   `json:"version"`
	Kind       string   `json:"kind"`
	Resource   string   `json:"resource"`
	Singular   string   `json:"singular,omitempty"`
	ShortNames []string `json:"shortNames,omitempty"`
	Namespaced bool     `json:"namespaced,omitempty"`
	// Categories are the names, such as all, that stand for several types.
	Categories []string `json:"categories,omitempty"`
	// Versions lists every served version, the preferred one first. A plain dump has none.
	Versions []string `json:"versions,omitempty"`
	// Context is the Label of the Origin that serves it.
	Context string `json:"-"`
}

// GroupKind is the type's identity.
func (t *Type) GroupKind() Kind { return Kind{Group: t.Group, Kind: t.Kind} }

// APIVersion is the apiVersion field of the type's objects.
func (t *Type) APIVersion() string {
	return schema.GroupVersion{Group: t.Group, Version: t.Version}.String()
}

// Name is the unambiguous name that kubectl accepts, and the name of the type's CRD.
func (t *Type) Name() string {
	return schema.GroupResource{Group: t.Group, Resource: t.Resource}.String()
}

// builtInGroups are those of Kubernetes itself that have a dot. Others under k8s.io are CRDs.
var builtInGroups = []string{
	"admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "certificates.k8s.io",
	"coordination.k8s.io", "discovery.k8s.io", "events.k8s.io", "flowcontrol.apiserver.k8s.io", "networking.k8s.io",
	"node.k8s.io", "rbac.authorization.k8s.io", "resource.k8s.io", "scheduling.k8s.io", "storage.k8s.io",
}

// BuiltIn reports whether the type comes with Kubernetes.
func (t *Type) BuiltIn() bool {
	return !strings.Contains(t.Group, ".") || slices.Contains(builtInGroups, t.Group)
}

// At returns the type as read through the given version.
func (t *Type) At(version string) *Type {
	if version == t.Version {
		return t
	}
	other := *t
	other.Version = version
	return &other
}

// ResolveType finds the type that kubectl would take name to mean. Among equals the
// earlier type wins, so types must be in the server's order of priority.
func ResolveType(types []*Type, name string) (*Type, error) {
	word, qualifier, _ := strings.Cut(strings.ToLower(name), ".")
	byName := func(t *Type) bool {
		return word == t.Resource || word == t.Singular || word == strings.ToLower(t.Kind)
	}
	byShortName := func(t *Type) bool { return slices.Contains(t.ShortNames, word) }
	inGroup := func(t *Type) bool {
		version, group, _ := strings.Cut(qualifier, ".")
		served := version == t.Version || slices.Contains(t.Versions, version)
		return qualifier == "" || qualifier == t.Group || served && group == t.Group
	}
	inGroupPrefix := func(t *Type) bool { return strings.HasPrefix(t.Group, qualifier) }

	for _, qualified := range []func(*Type) bool{inGroup, inGroupPrefix} {
		for _, named := range []func(*Type) bool{byName, byShortName} {
			for _, t := range types {
				if named(t) && qualified(t) {
					return t, nil
				}
			}
		}
	}
	return nil, fmt.Errorf("there is no deletable resource type %q", name)
}

// GroupRBAC is the API group of roles and their bindings.
const GroupRBAC = "rbac.authorization.k8s.io"
