package model

// Need is an object that has to outlast another's deletion.
type Need struct {
	On      *Object
	Purpose Purpose
	// Gate is the webhook configuration, APIService or CRD that sends requests to a backend.
	Gate *Object
	// Spares are the objects that can take its place.
	Spares []*Object
	// Guessed says that limbo could not tell which of it and its Spares is the one.
	Guessed bool
}

// Purpose is what an object is needed as.
type Purpose int

// The purposes.
const (
	// AsPrecaution only orders a teardown: the deletion is not known to stick without it.
	AsPrecaution Purpose = iota
	AsController
	AsAccount
	AsRights
	AsWebhookBackend
	AsAPIBackend
	AsReference
	AsDriver
	// AsDefinition is a CRD to its instances, and AsOwnBackend a backend to the webhook that would refuse its deletion.
	AsDefinition
	AsOwnBackend
)

// Vital reports whether the deletion sticks without the object.
func (n Need) Vital() bool { return n.Purpose != AsPrecaution }

// Class is that of the cause which the deletion would have without the object.
func (p Purpose) Class() Class {
	switch p {
	case AsAccount, AsRights:
		return ControllerError
	case AsWebhookBackend, AsOwnBackend:
		return Webhook
	case AsAPIBackend:
		return APIUnavailable
	case AsReference, AsDefinition:
		return MissingDependency
	default:
		return ControllerMissing
	}
}

// Precautions needs each of some objects, for order alone.
func Precautions(objects ...*Object) []Need {
	var needs []Need
	for _, o := range objects {
		if o != nil {
			needs = append(needs, Need{On: o})
		}
	}
	return needs
}

// AnyOf needs one of some objects, whichever that is.
func AnyOf(objects []*Object, purpose Purpose, gate *Object) []Need {
	needs := make([]Need, len(objects))
	for i, o := range objects {
		needs[i] = Need{On: o, Purpose: purpose, Gate: gate, Spares: objects}
	}
	return needs
}

// Blocker is a deletion that will stick, or that would once a Plan has run.
type Blocker struct {
	Object Ref   `json:"object"`
	Class  Class `json:"class"`
	// Subject is what it sticks on. A controller that cannot be found has none.
	Subject    Ref        `json:"subject,omitzero"`
	Summary    string     `json:"summary"`
	Confidence Confidence `json:"confidence"`
	// Fix is the way past something that is broken already.
	Fix *Offer `json:"fix,omitempty"`
}

// Release is an installed application, as its installer would take it away.
type Release struct {
	// Record is the installer's newest, or nil.
	Record *Object
	// Objects go with the release, and Kept stay.
	Objects, Kept []*Object
	// PreDeleteHooks is nil also where HooksKnown is false.
	PreDeleteHooks []string
	HooksKnown     bool
}

// Exists reports whether anything is left to uninstall.
func (r Release) Exists() bool { return r.Record != nil || len(r.Objects) > 0 }

// Installer is a system whose releases can be named as targets.
type Installer interface {
	Release(View, Ref) Release
	// Releases returns those that have a record among some objects, each with its newest.
	Releases([]*Object) map[Ref]*Object
}

// ReleaseKind is how the command line spells the type of a Helm release.
const ReleaseKind = "helm"

// ReleaseRef points at a Helm release, which is no object.
func ReleaseRef(namespace, name string) Ref {
	return Ref{Kind: ReleaseKind, Namespace: namespace, Name: name}
}

// IsRelease reports whether the Ref was made by ReleaseRef.
func (r Ref) IsRelease() bool { return r.Kind == ReleaseKind && r.APIVersion == "" }
