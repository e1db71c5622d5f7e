package model

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// UID tells an object from a later one of the same name.
type UID = types.UID

// ID tells objects apart. A UID alone does not: OpenShift gives each ImageStreamTag that of its ImageStream.
// An object that two API groups serve has one ID.
type ID struct {
	UID  UID
	Name string
}

// Key names an object. With its name, or name and namespace, left empty it names a scope:
// all objects of the kind in that namespace, or anywhere.
type Key struct {
	Kind      Kind
	Namespace string
	Name      string
}

// Covers reports whether other lies within the scope k.
func (k Key) Covers(other Key) bool {
	return k.Kind == other.Kind &&
		(k.Namespace == "" || k.Namespace == other.Namespace) &&
		(k.Name == "" || k.Name == other.Name)
}

// Compare gives keys the order that reports are in.
func (k Key) Compare(other Key) int {
	if k.Namespace != other.Namespace {
		return cmp.Compare(k.Namespace, other.Namespace)
	}
	if k.Kind != other.Kind {
		return cmp.Or(cmp.Compare(k.Kind.Kind, other.Kind.Kind), cmp.Compare(k.Kind.Group, other.Kind.Group))
	}
	return cmp.Compare(k.Name, other.Name)
}

// Ref points at an object in reports and plans. An object that is missing has no UID.
type Ref struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
	UID        UID    `json:"uid,omitempty"`
	// Context is the Label of the object's Origin.
	Context string `json:"context,omitempty"`
}

// Handle tells an object from all others in a Report. Two contexts can lead to one server, and so share UIDs.
type Handle struct {
	Context string
	UID     UID
}

// Handle is that of the object that is pointed at.
func (r Ref) Handle() Handle { return Handle{r.Context, r.UID} }

// RefTo points at an object that may not exist.
func RefTo(key Key, version string) Ref {
	apiVersion, kind := key.Kind.WithVersion(version).ToAPIVersionAndKind()
	return Ref{APIVersion: apiVersion, Kind: kind, Namespace: key.Namespace, Name: key.Name}
}

// Key drops the version and the UID.
func (r Ref) Key() Key {
	return Key{schema.FromAPIVersionAndKind(r.APIVersion, r.Kind).GroupKind(), r.Namespace, r.Name}
}

// ID is that of the object that is pointed at.
func (r Ref) ID() ID { return ID{r.UID, r.Name} }

// Path is namespace/name, or the name alone.
func (r Ref) Path() string {
	if r.Namespace == "" {
		return r.Name
	}
	return r.Namespace + "/" + r.Name
}

func (r Ref) String() string { return r.Kind + " " + r.Path() }

// TypeSlashName is the name that kubectl prints for an object with -o name.
func (r Ref) TypeSlashName() string { return strings.ToLower(r.Key().Kind.String()) + "/" + r.Name }
