package model

import (
	"slices"
	"strings"
	"time"
)

// Presence says what a read found. Absence is evidence only where limbo could have seen the thing.
type Presence int

// The answers to a read. Of two, the greater is the less certain.
const (
	// Found means that the object is there, or that a list is complete.
	Found Presence = iota
	// Absent means that the scope was read, or that the kind is not served, and it is not there.
	Absent
	// Unreadable means that the scope is a gap.
	Unreadable
	// Pending means that the read is under way. The rule will run again.
	Pending
)

// Query selects objects. Its zero value selects everything.
type Query struct {
	Kind Kind
	// Namespace leaves out cluster-scoped kinds. With Owner it only bounds what has to be read:
	// a dependent that is already known to be elsewhere is returned too.
	Namespace string
	Owner     UID
	// Label selects the objects that have this very label.
	Label    Pair
	Deleting bool
}

// Matches reports whether the query selects the object.
func (q Query) Matches(o *Object) bool {
	if q.Owner != "" {
		if _, owned := o.OwnedBy(q.Owner); !owned {
			return false
		}
	} else if q.Namespace != "" && q.Namespace != o.Namespace {
		return false
	}
	return (q.Kind.Empty() || o.Is(q.Kind)) &&
		(q.Label.Key == "" || slices.Contains(o.Labels, q.Label)) &&
		(!q.Deleting || o.Deleting())
}

// View is all that a rule sees. A miss is recorded, to be read before the rule runs again.
// Lists are in key order, and hold what is known even when they are not complete.
type View interface {
	Get(Key) (*Object, Presence)
	List(Query) ([]*Object, Presence)
	// Body decodes into a pointer to a struct. What it gives is shared, and must not be changed.
	Body(o *Object, into any) Presence
	// Warnings returns the Warning events of an object, newest first.
	Warnings(*Object) []Notice
	Type(Kind) (*Type, Presence)
	Types() []*Type
	// Namespaces lists those that hold an object, whether or not the Namespace exists.
	Namespaces() []string
	Now() time.Time
	// Past also schedules the next diagnosis, when the time is still to come.
	Past(time.Time) bool
	// Partial is true of a plain dump, where an absence is likely at best.
	Partial() bool
	Shell() Shell
	// Misses counts the Pending answers so far.
	Misses() int
	// Gaps lists what the reads so far could not see.
	Gaps() []Gap
	// Memo computes a value once for the life of the view. Rules use Once.
	Memo(key string, compute func() any) any
}

// Read decodes the fields that T names from an object's body, and reports whether it could.
func Read[T any](v View, o *Object) (T, bool) {
	var body T
	presence := v.Body(o, &body)
	return body, presence == Found
}

// Once shares a costly answer between all the deletions that ask for it.
func Once[T any](v View, key string, compute func() T) T {
	value, _ := v.Memo(key, func() any { return compute() }).(T)
	return value
}

// Lookup returns the named object, or nil, for rules to which the reason makes no difference.
func Lookup(v View, kind Kind, namespace, name string) *Object {
	if name == "" {
		return nil
	}
	o, _ := v.Get(Key{kind, namespace, name})
	return o
}

// All returns what is known of a kind in a namespace, or in all of them.
func All(v View, kind Kind, namespace string) []*Object {
	objects, _ := v.List(Query{Kind: kind, Namespace: namespace})
	return objects
}

// Dependents returns the objects that name o as an owner.
func Dependents(v View, o *Object) []*Object {
	dependents, _ := v.List(Query{Owner: o.UID, Namespace: o.Namespace})
	return dependents
}

// Filter returns the objects that pass the test, and leaves the list as it was.
func Filter(objects []*Object, keep func(*Object) bool) []*Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o *Object) bool { return !keep(o) })
}

// Live returns the objects that are not being deleted.
func Live(objects []*Object) []*Object {
	return Filter(objects, func(o *Object) bool { return !o.Deleting() })
}

// Labelled returns what is known of a kind with one label, in a namespace or in all of them.
func Labelled(v View, kind Kind, namespace, key, value string) []*Object {
	objects, _ := v.List(Query{Kind: kind, Namespace: namespace, Label: Pair{key, value}})
	return objects
}

// Lacks reports whether a read shows that an object is missing. A plain dump lacks
// whatever it does not hold, also when it holds nothing of the kind.
func Lacks(v View, presence Presence) bool {
	return presence == Absent || presence == Unreadable && v.Partial()
}

// Absence returns how sure an absence is, and the words for it.
func Absence(v View) (Confidence, string) {
	if v.Partial() {
		return Likely, "is not in this dump"
	}
	return Certain, "does not exist"
}

// Gap is something that could not be read.
type Gap struct {
	Resource  string `json:"resource"`
	Namespace string `json:"namespace,omitempty"`
	Error     string `json:"error"`
	Forbidden bool   `json:"forbidden,omitempty"`
}

// OfType reports whether the gap is a known type of object, and not Events or a group/version that failed discovery.
func (g Gap) OfType() bool { return !g.OfEvents() && !strings.Contains(g.Resource, "/") }

// OfEvents reports whether the gap hides only evidence.
func (g Gap) OfEvents() bool { return g.Resource == "events" }
