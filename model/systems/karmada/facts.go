package karmada

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

func parentsOf(v model.View, binding *model.Object) []*model.Object {
	var parents []*model.Object
	for _, entry := range specOf(v, binding).RequiredBy {
		if parent := read.Lookup(v, kindBinding, entry.Namespace, entry.Name); parent != nil {
			parents = append(parents, parent)
		}
	}
	return parents
}

// Facts implements model.System. It shows the value that is stored, and does not work it
// out again: releases of Karmada differ in how they settle a conflict.
func (System) Facts(v model.View, o *model.Object) []model.Fact {
	binding := bindingOf(v, o)
	fact := func(name, value, source string) model.Fact {
		return model.Fact{Ref: o.Ref(), Name: name, Value: value, Source: source}
	}
	if o.Is(kindWork) {
		source := "this Work alone, which has no binding"
		if binding != nil {
			source, _ = provenance(v, binding)
		}
		return []model.Fact{
			fact("preserve", strconv.FormatBool(specOf(v, o).Preserve), source),
			fact("carries", templateName(v, o), "for member "+memberOf(o)),
		}
	}
	if binding == nil {
		return copyFacts(o)
	}
	keep := specOf(v, binding).Preserve
	source, conflict := provenance(v, binding)
	facts := []model.Fact{fact("preserve", strconv.FormatBool(keep), source)}
	facts[0].Surprising = conflict
	works, _ := worksOf(v, binding)
	for _, work := range works {
		if specOf(v, work).Preserve != keep {
			differs := fact("preserve on "+memberOf(work), strconv.FormatBool(!keep),
				work.String()+", which is what counts there")
			differs.Surprising = true
			facts = append(facts, differs)
		}
	}
	return facts
}

// provenance says where a binding's value comes from, and whether its parents disagree.
func provenance(v model.View, binding *model.Object) (source string, conflict bool) {
	spec := specOf(v, binding)
	if key, claimed := marked(binding, kindPolicy, kindClusterPolicy); claimed {
		return "its own policy, " + model.RefTo(key, "").String(), false
	}
	if spec.Placement != nil {
		return "frozen from a policy that was deleted", false
	}
	if len(spec.RequiredBy) == 0 {
		return "nothing: no policy claims it, and no parent needs it", false
	}
	var parents []string
	values := map[bool]bool{}
	for _, entry := range spec.RequiredBy {
		parent := read.Lookup(v, kindBinding, entry.Namespace, entry.Name)
		if parent == nil {
			parents = append(parents, "ResourceBinding "+entry.Namespace+"/"+entry.Name)
			continue
		}
		keep := specOf(v, parent).Preserve
		values[keep] = true
		parents = append(parents, fmt.Sprintf("%s (%t)", templateName(v, parent), keep))
	}
	source = "inherited from " + strings.Join(parents, " and ")
	if len(values) > 1 {
		return source + ", which conflict", true
	}
	return source, false
}
