package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model/pairs"
)

// The finalizers that the API server itself gives a meaning to.
const (
	FinalizerForeground = "foregroundDeletion"
	FinalizerOrphan     = "orphan"
	FinalizerNamespace  = "kubernetes"
	FinalizerCRD        = "customresourcecleanup.apiextensions.k8s.io"
)

// FinalizerInTreeVolume is on a PersistentVolume whose disk kube-controller-manager deletes itself.
const FinalizerInTreeVolume = "kubernetes.io/pv-controller"

// Object is the compact record that limbo keeps of everything in a cluster.
// It is immutable: a change is made to a Clone.
type Object struct {
	*Traits
	Name            string
	UID             UID
	ResourceVersion string
	Generation      int64
	Created         time.Time
	// Termination is nil while the object is live.
	Termination *Termination
}

// Traits are what neighbours in a list often have in common, as the Pods of a ReplicaSet do, and then share in memory.
type Traits struct {
	Type      *Type
	Namespace string
	Labels    pairs.List
	// Annotations holds only those that a system asked for, since others can hold secrets.
	Annotations pairs.List
	Owners      []Owner
	Finalizers  []string
	// Managers pairs each finalizer with each field manager that added it.
	Managers pairs.List
	// NoStatus is set when managedFields show that nobody has written a status,
	// which saves fetching the body to look for conditions.
	NoStatus bool
	// Edited is when a role, a binding or a webhook's configuration was last written, if managedFields say.
	Edited time.Time
}

// Clone returns a copy whose fields may be set, those of its Traits too.
func (o *Object) Clone() *Object {
	clone := *o
	clone.Traits = new(*o.Traits)
	return &clone
}

// Termination is the deletionTimestamp and grace period of an object that is being deleted.
type Termination struct {
	// Deadline is in the future for a Pod inside its grace period.
	Deadline time.Time
	Grace    time.Duration
	// StatusWritten is when the status of a Namespace or of a custom resource last changed, if managedFields say.
	StatusWritten time.Time
}

// Requested is when the deletion was asked for.
func (t *Termination) Requested() time.Time { return t.Deadline.Add(-t.Grace) }

// StatusIsNewer reports whether the object's status has been written since its deletion was requested.
func (t *Termination) StatusIsNewer() bool { return !t.StatusWritten.Before(t.Requested()) }

// Owner is an owner reference. Its Ref has no namespace.
type Owner struct {
	Ref
	// Blocks is blockOwnerDeletion.
	Blocks bool
}

// Is reports whether the object has the given kind.
func (o *Object) Is(kind Kind) bool { return o.Type.Kind == kind.Kind && o.Type.Group == kind.Group }

// Key names the object.
func (o *Object) Key() Key { return Key{o.Type.GroupKind(), o.Namespace, o.Name} }

// ID tells the object from all others.
func (o *Object) ID() ID { return ID{o.UID, o.Name} }

// Ref points at this very object.
func (o *Object) Ref() Ref {
	return Ref{o.Type.APIVersion(), o.Type.Kind, o.Namespace, o.Name, o.UID, o.Context()}
}

// Context is the Label of the object's Origin.
func (o *Object) Context() string { return o.Type.Context }

// Handle tells the object from all others in a Report.
func (o *Object) Handle() Handle { return Handle{o.Context(), o.UID} }

func (o *Object) String() string { return o.Ref().String() }

// LastChanged is when the object was Edited or, where that is not known, created.
func (o *Object) LastChanged() time.Time { return cmp.Or(o.Edited, o.Created) }

// Deleting reports whether the object has a deletionTimestamp.
func (o *Object) Deleting() bool { return o.Termination != nil }

// Has reports whether metadata.finalizers holds the name.
func (o *Object) Has(finalizer string) bool { return slices.Contains(o.Finalizers, finalizer) }

// ByKubernetes reports whether a finalizer is one that the control plane itself removes.
func ByKubernetes(finalizer string) bool {
	return strings.HasPrefix(finalizer, "kubernetes.io/") || strings.HasPrefix(finalizer, "batch.kubernetes.io/") ||
		finalizer == FinalizerForeground || finalizer == FinalizerOrphan || finalizer == FinalizerCRD
}

// ByKubectl reports whether a field manager is one of kubectl's, and so a person or a script.
func ByKubectl(manager string) bool { return strings.HasPrefix(manager, "kubectl") }

// HasCleanup reports whether some controller besides the control plane has to release the object.
func (o *Object) HasCleanup() bool {
	return slices.ContainsFunc(o.Finalizers, func(finalizer string) bool { return !ByKubernetes(finalizer) })
}

// OwnedBy returns the object's reference to the owner, if it has one.
func (o *Object) OwnedBy(uid UID) (Owner, bool) {
	for _, owner := range o.Owners {
		if owner.UID == uid {
			return owner, true
		}
	}
	return Owner{}, false
}

// Policy is the propagation policy in force. No field stores it: it is one of two finalizers.
func (o *Object) Policy() Policy {
	switch {
	case o.Has(FinalizerOrphan):
		return Orphaning
	case o.Has(FinalizerForeground):
		return Foreground
	default:
		return Background
	}
}

// SortObjects puts objects in the order of their keys.
func SortObjects(objects []*Object) { slices.SortFunc(objects, (*Object).Compare) }

// Compare orders objects by their contexts, and then by their keys.
func (o *Object) Compare(other *Object) int {
	switch {
	case o.Type == other.Type && o.Namespace == other.Namespace:
		return strings.Compare(o.Name, other.Name)
	case o.Type.Context != other.Type.Context:
		return strings.Compare(o.Type.Context, other.Type.Context)
	}
	return o.Key().Compare(other.Key())
}

// Refs points at each of the objects. The result is never nil.
func Refs(objects []*Object) []Ref {
	refs := make([]Ref, len(objects))
	for i, o := range objects {
		refs[i] = o.Ref()
	}
	return refs
}

// Policy is the propagation policy of a DELETE.
type Policy string

// The propagation policies, spelt as the API spells them.
const (
	Background Policy = "Background"
	Foreground Policy = "Foreground"
	Orphaning  Policy = "Orphan"
)

// Policies lists every propagation policy.
var Policies = []Policy{Background, Foreground, Orphaning}

// ParsePolicy reads a policy in any letter case.
func ParsePolicy(text string) (Policy, error) {
	for _, policy := range Policies {
		if strings.EqualFold(text, string(policy)) {
			return policy, nil
		}
	}
	return "", fmt.Errorf("unknown policy %q: use background, foreground or orphan", text)
}

// Filter returns the objects that pass the test, and leaves the list as it was.
func Filter(objects []*Object, keep func(*Object) bool) []*Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *Object) bool { return !keep(o) })
}

// Live returns the objects that are not being deleted.
func Live(objects []*Object) []*Object {
	return Filter(objects, func(o *Object) bool { return !o.Deleting() })
}
