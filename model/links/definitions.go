package links

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
)

// GoneDefinition returns the object that set a general operator to work on another, if that has gone. Such an operator
// starts a controller for each definition, and stops it when the definition goes, whatever still has its finalizer.
func GoneDefinition(v model.View, o *model.Object, finalizer string) (Missing, bool) {
	if v.Partial() || !v.Origin().Has(model.FacetReferences) {
		return Missing{}, false
	}
	for _, t := range family(v, o.Type, finalizer) {
		if t == o.Type || !isDefinition(t) {
			continue
		}
		field, name := definitionNamedBy(o, finalizer, t)
		if name == "" {
			continue
		}
		key := model.Key{Kind: t.GroupKind(), Name: name}
		if read.KnownAbsent(v, key) {
			return Missing{Of: o.Ref(), Field: field, Target: model.RefTo(key, t.Version)}, true
		}
	}
	return Missing{}, false
}

func isDefinition(t *model.Type) bool {
	return !t.Namespaced && (strings.HasSuffix(t.Kind, "Definition") || strings.HasSuffix(t.Kind, "Controller"))
}

// definitionNamedBy reads a controller's finalizer of the form PROJECT/KIND-NAME, or else a label PROJECT/KIND-name.
func definitionNamedBy(o *model.Object, finalizer string, t *model.Type) (field, name string) {
	domain, _, _ := strings.Cut(finalizer, "/")
	name, found := strings.CutPrefix(finalizer, domain+"/"+strings.ToLower(t.Kind)+"-")
	if found && strings.HasSuffix(t.Kind, "Controller") && len(naming.Telling(name)) > 0 {
		return "metadata.finalizers", name
	}
	label := domain + "/" + naming.Dashed(t.Kind) + "-name"
	return "the label " + label, o.Labels.Get(label)
}

// DeletingInstances returns what is being deleted of the types that an object defines, whose CRDs it owns.
// A CRD that is being deleted is left out, since it leads to its instances itself.
func DeletingInstances(v model.View, o *model.Object) []*model.Object {
	if !isDefinition(o.Type) || o.Type.BuiltIn() || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	var instances []*model.Object
	v.Optionally(func() {
		crds, _ := v.List(model.Query{Kind: model.KindCRD, Owner: o.UID})
		for _, t := range v.Types() {
			definesIt := func(crd *model.Object) bool { return crd.Name == t.Name() && !crd.Deleting() }
			if slices.ContainsFunc(crds, definesIt) {
				deleting, _ := v.List(model.Query{Kind: t.GroupKind(), Deleting: true})
				instances = append(instances, deleting...)
			}
		}
	})
	return instances
}
