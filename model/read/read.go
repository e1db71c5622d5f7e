// Package read is how rules read a View. A function here that does not say whether its read worked
// records a failure as an assumption, and a Cause that rests on one is never certain.
package read

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/pairs"
)

// assume records a failed read. A plain dump lacks most kinds, which Absence accounts for.
func assume(v model.View, kind model.Kind, presence model.Presence) {
	if presence == model.Unreadable && !v.Partial() {
		v.Assume(kind)
	}
}

// Lookup returns the named object, or nil.
func Lookup(v model.View, kind model.Kind, namespace, name string) *model.Object {
	if name == "" {
		return nil
	}
	o, presence := v.Get(model.Key{Kind: kind, Namespace: namespace, Name: name})
	assume(v, kind, presence)
	return o
}

// List returns what is known of the objects that a query selects.
func List(v model.View, q model.Query) []*model.Object {
	objects, presence := v.List(q)
	assume(v, q.Kind, presence)
	return objects
}

// All returns what is known of a kind in a namespace, or in all of them.
func All(v model.View, kind model.Kind, namespace string) []*model.Object {
	return List(v, model.Query{Kind: kind, Namespace: namespace})
}

// Labelled returns what is known of a kind with one label, in a namespace or in all of them.
func Labelled(v model.View, kind model.Kind, namespace, key, value string) []*model.Object {
	return List(v, model.Query{Kind: kind, Namespace: namespace, Label: pairs.Pair{Key: key, Value: value}})
}

// Visible returns what is known of a kind, for a rule that concludes nothing from what is not among it.
func Visible(v model.View, kind model.Kind, namespace string) []*model.Object {
	objects, _ := v.List(model.Query{Kind: kind, Namespace: namespace})
	return objects
}

// Dependents returns the visible objects that name o as an owner.
func Dependents(v model.View, o *model.Object) []*model.Object {
	dependents, _ := v.List(model.Query{Owner: o.UID, Namespace: o.Namespace})
	return dependents
}

// Warnings returns the Warning events of an object, newest first.
func Warnings(v model.View, o *model.Object) []model.Notice {
	warnings, presence := v.Warnings(o)
	assume(v, model.KindEvent, presence)
	return warnings
}

// Once shares a costly answer between all the deletions that ask for it.
func Once[T any](v model.View, key string, compute func() T) T {
	value, _ := v.Memo(key, func() any { return compute() }).(T)
	return value
}

// Kept is Once for an answer that is worth keeping from one diagnosis to the next. compute has to
// read for itself all that is not in the key. Nobody may change the answer, and it must not hold the View.
func Kept[T any](v model.View, key string, compute func() T) T {
	value, _ := v.Keep(key, func() any { return compute() }).(T)
	return value
}

// Lacks reports whether a read shows that an object is missing. A plain dump lacks
// whatever it does not hold, also when it holds nothing of the kind.
func Lacks(v model.View, presence model.Presence) bool {
	return presence == model.Absent || presence == model.Unreadable && v.Partial()
}

// KnownAbsent reports whether a read shows that an object does not exist. One that fails leaves no gap.
func KnownAbsent(v model.View, key model.Key) bool {
	presence := model.Unreadable
	v.Optionally(func() { _, presence = v.Get(key) })
	return presence == model.Absent
}

// Absence is how sure limbo can be that an object which it does not see is missing.
func Absence(v model.View) model.Confidence {
	if v.Partial() {
		return model.Likely
	}
	return model.Certain
}

// Causes runs a rule, and has each of its causes own up to the rule's doubts.
func Causes(v model.View, rule func() []model.Cause) []model.Cause {
	var causes []model.Cause
	doubts := model.Track(v, func() { causes = slices.Clone(rule()) })
	for i := range causes {
		Doubt(&causes[i], doubts)
	}
	return causes
}

// Doubt lowers a cause's confidence, and says why among its evidence.
func Doubt(cause *model.Cause, doubts model.Doubts) {
	if len(doubts.Assumed) == 0 && !doubts.Stale && !doubts.Recent {
		return
	}
	certain := cause.Confidence == model.Certain || cause.CertainUntilStale
	cause.CertainUntilStale = certain && len(doubts.Assumed) == 0 && !doubts.Recent
	if certain {
		cause.Confidence = model.Likely
	}
	cause.Evidence = slices.Clone(cause.Evidence)
	for _, kind := range doubts.Assumed {
		cause.Evidence = append(cause.Evidence, evidence.Unread{Kind: kind})
	}
	if doubts.Stale {
		cause.Evidence = append(cause.Evidence, evidence.Stale{})
	}
	if doubts.Recent {
		cause.Evidence = append(cause.Evidence, evidence.Recent{})
	}
}

// Find returns the object that has a Ref's name, in the Ref's own context.
func Find(v model.View, ref model.Ref) (*model.Object, model.Presence) {
	return v.At(ref.Context).Get(ref.Key())
}

// Selects reports whether a selector matches some labels. A nil one matches all, and an invalid one none.
func Selects(selector *metav1.LabelSelector, labels pairs.List) bool {
	if selector == nil {
		return true
	}
	compiled, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && compiled.Matches(labels)
}

// Lists reports whether one list of a rule, in a role or a webhook, has a value or the wildcard.
func Lists(list []string, value string) bool {
	return slices.Contains(list, "*") || slices.Contains(list, value)
}

// Owner looks where the collector does: beside the dependent, and for that very UID.
func Owner(v model.View, dependent *model.Object, reference model.Owner) (*model.Object, model.Presence) {
	key := model.Key{Kind: OwnerKind(v, reference), Namespace: dependent.Namespace, Name: reference.Name}
	owner, presence := v.Get(key)
	if owner != nil && owner.UID != reference.UID {
		return nil, model.Absent
	}
	return owner, presence
}
