package karmada

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

// bindingCleanup deletes the Works of some bindings and lets go, without waiting for them.
func bindingCleanup(v model.View, emptied ...*model.Object) model.Cleanup {
	cleanup := model.Cleanup{Done: true, AskController: true}
	for _, binding := range emptied {
		works, _ := worksOf(v, binding)
		cleanup.Deletes = append(cleanup.Deletes, works...)
	}
	return cleanup
}

// distributorCleanup empties the dependencies that leave with a parent.
func distributorCleanup(v model.View, parent *model.Object) model.Cleanup {
	var stale []model.Cause
	for _, dependency := range dependenciesOf(v, parent) {
		stale = append(stale, missingParents(v, dependency)...)
	}
	if len(stale) > 0 {
		return model.Cleanup{Waits: model.Because(stale...)}
	}
	return bindingCleanup(v, leavingWith(v, parent)...)
}

// leavingWith returns the dependencies of a deleting binding that have no other parent, and no policy of their own.
func leavingWith(v model.View, parent *model.Object) []*model.Object {
	return model.Filter(dependenciesOf(v, parent), func(dependency *model.Object) bool {
		return specOf(v, dependency).Placement == nil && len(model.Live(parentsOf(v, dependency))) == 0
	})
}

// missingParents finds why a dependency cannot be updated: it names a parent that is gone.
func missingParents(v model.View, dependency *model.Object) []model.Cause {
	var causes []model.Cause
	for i, parent := range specOf(v, dependency).RequiredBy {
		key := model.Key{Kind: kindBinding, Namespace: parent.Namespace, Name: parent.Name}
		if _, presence := v.Get(key); presence != model.Absent {
			continue
		}
		entry := model.Removal("spec", "requiredBy")
		entry.Entry = &model.Entry{Key: "name", Name: parent.Name, Index: i}
		causes = append(causes, model.Cause{
			Reason:     model.ParentBindingMissing,
			Subject:    model.RefTo(key, dependency.Type.Version),
			Confidence: read.Absence(v),
			Evidence:   []model.Evidence{evidence.NamedBy{Object: dependency.Ref()}},
			Fixes:      []model.Fix{model.NewFix(model.FixRemoveParent, model.PatchStep(dependency, entry))},
		})
	}
	return causes
}

// Orphans implements model.System. A Work that never had a binding is not one, nor is
// the empty binding of a former dependency.
func (System) Orphans(v model.View, namespace string) []model.Orphan {
	var orphans []model.Orphan
	add := func(o *model.Object, reason model.Reason) {
		if _, known := bodyShape.Of(v, o); !known {
			return
		}
		orphans = append(orphans, model.Orphan{Cause: model.Cause{
			Reason:     reason,
			Subject:    o.Ref(),
			Confidence: read.Absence(v),
			Evidence:   []model.Evidence{carries(v, o)},
			Fixes:      []model.Fix{model.DeleteFix(o)},
		}})
	}
	for _, work := range model.Live(read.Visible(v, kindWork, namespace)) {
		key, bound := marked(work, kindBinding, kindClusterBinding)
		if !bound {
			continue
		}
		if _, presence := v.Get(key); presence <= model.Absent && bindingOf(v, work) == nil &&
			v.Past(work.Created.Add(promptly)) {
			add(work, model.BindingGone)
		}
	}
	bindings := read.Visible(v, kindBinding, namespace)
	if namespace == "" {
		bindings = slices.Concat(bindings, read.Visible(v, kindClusterBinding, ""))
	}
	for _, binding := range model.Live(bindings) {
		if len(binding.Owners) > 0 {
			continue
		}
		b, _ := bodyShape.Of(v, binding)
		if template := b.Spec.Resource; template.Name != "" {
			if _, presence := v.Get(template.Key()); read.Lacks(v, presence) {
				add(binding, model.TemplateGone)
			}
		}
	}
	return orphans
}
