package links

import (
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/symptom"
)

var waitingFor = regexp.MustCompile(`(?i)\bwaiting (?:for|on|until) .*`)

// SaidAwaited returns the deleting objects beside one that its controller says it is waiting for. The words have to
// give their kind, and their name unless that starts with the object's own.
func SaidAwaited(v model.View, o *model.Object, said string) []*model.Object {
	clauses := strings.Join(waitingFor.FindAllString(said, -1), "\n")
	if clauses == "" || o.Namespace == "" || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	var awaited []*model.Object
	words := naming.Dashed(clauses)
	for _, t := range v.Types() {
		kind := naming.Dashed(t.Kind)
		if t.Namespaced && t != o.Type && (naming.HasWhole(words, kind) || naming.HasWhole(words, kind+"s")) {
			query := model.Query{Kind: t.GroupKind(), Namespace: o.Namespace, Deleting: true}
			awaited = append(awaited, read.List(v, query)...)
		}
	}
	return model.Filter(awaited, func(other *model.Object) bool {
		_, owns := o.OwnedBy(other.UID)
		return !owns && (symptom.Mentions(clauses, other.Name) || isNamedAfter(v, other, o))
	})
}

// isNamedAfter is false where a sibling fits better: db-staging-0 is not named after db.
func isNamedAfter(v model.View, other, o *model.Object) bool {
	startsWith := func(name string) bool { return strings.HasPrefix(other.Name+"-", name+"-") }
	fitsBetter := func(sibling *model.Object) bool { return len(sibling.Name) > len(o.Name) && startsWith(sibling.Name) }
	return startsWith(o.Name) && !slices.ContainsFunc(read.All(v, o.Type.GroupKind(), o.Namespace), fitsBetter)
}
