package tui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/limbo/limbo/model"
)

// query is a filter, split into its fuzzy words and its qualifiers.
type query struct {
	words []string
	// A row has to pass each of ofRows, and one of its objects each of ofObjects.
	ofRows    []func(*row) bool
	ofObjects []func(*model.Object) bool
}

// parseQuery has a qualifier with no value yet admit all, and one that it cannot read admit nothing:
// the next keys may mark every row, and delete it.
func parseQuery(filter string, now time.Time) query {
	var q query
	for word := range strings.FieldsSeq(filter) {
		key, value, qualified := strings.Cut(strings.ToLower(word), ":")
		switch {
		case qualified && key == "ctx":
			q.ofRows = append(q.ofRows, func(r *row) bool { return r.isIn(value) })
		case qualified && key == "class":
			q.ofRows = append(q.ofRows, func(r *row) bool { return r.hasClass(value) })
		case qualified && key == "ns":
			q.ofObjects = append(q.ofObjects, func(o *model.Object) bool { return isInNamespace(o, value) })
		case qualified && key == "kind":
			q.ofObjects = append(q.ofObjects, func(o *model.Object) bool { return isOfKind(o.Type, value) })
		case strings.HasPrefix(key, "age>") || strings.HasPrefix(key, "age<"):
			q.addAge(key[len("age"):], now)
		case strings.Contains(word, "=") || strings.HasPrefix(word, "!"):
			selector, err := labels.Parse(word)
			q.ofObjects = append(q.ofObjects, func(o *model.Object) bool { return err == nil && selector.Matches(o.Labels) })
		default:
			q.words = append(q.words, word)
		}
	}
	return q
}

func (q *query) addAge(comparison string, now time.Time) {
	wantsOlder, duration := comparison[0] == '>', comparison[1:]
	if duration == "" {
		return
	}
	limit, err := model.ParseDuration(duration)
	q.ofRows = append(q.ofRows, func(r *row) bool {
		return err == nil && !r.since.IsZero() && now.Sub(r.since) > limit == wantsOlder
	})
}

func (q query) admits(r *row) bool {
	for _, passes := range q.ofRows {
		if !passes(r) {
			return false
		}
	}
	if len(q.ofObjects) == 0 {
		return true
	}
	if len(r.among) > 0 {
		return slices.ContainsFunc(r.among, func(d *model.Deletion) bool { return q.admitsObject(d.Object) })
	}
	return q.admitsObject(cmp.Or(r.object, named(r.subject)))
}

func (q query) admitsObject(o *model.Object) bool {
	return !slices.ContainsFunc(q.ofObjects, func(passes func(*model.Object) bool) bool { return !passes(o) })
}

// named is as much of an object as a Ref tells.
func named(ref model.Ref) *model.Object {
	return &model.Object{
		Traits: &model.Traits{Type: &model.Type{Kind: ref.Kind}, Namespace: ref.Namespace},
		Name:   ref.Name,
	}
}

// isIn takes any part of a context's name, since hosted clusters have long ones.
func (r *row) isIn(context string) bool { return strings.Contains(strings.ToLower(r.context), context) }

func (r *row) hasClass(class string) bool {
	return slices.ContainsFunc(r.fixable(), func(c *model.Cause) bool {
		return strings.HasPrefix(string(c.Class()), class)
	})
}

// isInNamespace counts a Namespace as in itself. A * at the end matches any rest.
func isInNamespace(o *model.Object, namespace string) bool {
	name := o.Namespace
	if o.Is(model.KindNamespace) {
		name = o.Name
	}
	prefix, open := strings.CutSuffix(namespace, "*")
	return name == namespace || (open || namespace == "") && strings.HasPrefix(name, prefix)
}

func isOfKind(t *model.Type, name string) bool {
	return name == "" || strings.EqualFold(t.Kind, name) || t.Resource == name || t.Name() == name ||
		slices.Contains(t.ShortNames, name)
}
