package index

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
)

// topic is a part of the cluster that a rule has read: one object, a scope, the dependents of an
// owner, the objects of a kind that have a label, or an object's warnings. Its zero value is everything.
type topic struct {
	model.Key
	owner, warnings model.UID
	label           pairs.Pair
}

// interest holds what rules have read since they were last told of a change. Any other change
// leaves every answer as it was, so the bustle of a large cluster costs no diagnosis.
type interest map[topic]struct{}

func (in interest) add(t topic) { in[t] = struct{}{} }

// topicOf returns one that holds at least what the query matches.
// A query for deletions needs none, since a deletion always matters.
func topicOf(q model.Query) topic {
	switch {
	case q.Owner != "":
		return topic{owner: q.Owner}
	case q.Label.Key != "":
		return topic{Key: model.Key{Kind: q.Kind}, label: q.Label}
	}
	return topic{Key: model.Key{Kind: q.Kind, Namespace: q.Namespace}}
}

func (in interest) has(t topic) bool {
	_, found := in[t]
	return found
}

// concerns reports whether the object is, or would have been, part of an answer.
func (in interest) concerns(o *model.Object) bool {
	if o.Deleting() {
		return true
	}
	kind := o.Type.GroupKind()
	scopes := []model.Key{o.Key(), {Kind: kind, Namespace: o.Namespace}, {Kind: kind}, {Namespace: o.Namespace}, {}}
	return slices.ContainsFunc(scopes, func(scope model.Key) bool { return in.has(topic{Key: scope}) }) ||
		slices.ContainsFunc(o.Owners, func(owner model.Owner) bool { return in.has(topic{owner: owner.UID}) }) ||
		slices.ContainsFunc(o.Labels, func(label pairs.Pair) bool {
			return in.has(topic{Key: model.Key{Kind: kind}, label: label}) || in.has(topic{label: label})
		})
}

// ForgetReads is called when every rule that waits is about to run again, and so to say anew what it reads.
func (ix *Index) ForgetReads() { clear(ix.interest) }
