package karmada

import (
	"fmt"
	"slices"

	"github.com/limbo/limbo/model"
)

// Advise implements model.Adviser.
func (System) Advise(v model.View, plan *model.Plan) []model.Note {
	var notes []model.Note
	for _, step := range plan.StepsOf(model.VerbDelete) {
		notes = append(notes, policyNotes(v, plan, step)...)
	}
	a := after{v: v, values: map[model.UID]bool{}, doomed: map[model.UID]bool{}}
	for _, step := range plan.Steps() {
		if step.Field.Path != nil && plan.Intent.Preserve != nil {
			a.values[step.Ref.UID] = *plan.Intent.Preserve
		}
	}
	doomed := plan.Forecast.Doomed()
	for _, o := range doomed {
		a.doomed[o.UID] = true
	}
	var remote model.RemoteEffects
	for _, o := range doomed {
		switch {
		case o.Is(kindWork):
			remote.Add(memberOf(o), templateName(v, o), a.preserves(o))
			if len(o.Owners) > 0 && o.Owners[0].Kind == model.KindNamespace.Kind {
				notes = append(notes, model.Note{
					Level: model.Wide, Text: "The Namespace is deleted on the members with all that is in it, whatever preserve says of its contents.",
				})
			}
		case o.Is(kindBinding) && a.preserves(o):
			notes = append(notes, a.lostDependencies(o)...)
		}
	}
	return append(notes, remote.Notes()...)
}

func policyNotes(v model.View, plan *model.Plan, step model.Step) []model.Note {
	o := step.Object
	if isPolicy(o) {
		return []model.Note{{Text: "Deleting a policy deletes nothing else: its bindings keep their placement and their preserve value."}}
	}
	if step.Policy == model.Background || !o.Is(kindWork) && bindingOf(v, o) == nil {
		return nil
	}
	note := model.Note{Level: model.Wide, Text: fmt.Sprintf("%s is not preserve, and keeps nothing safe: only a Work's own value decides what stays on a member.", step.Policy)}
	if step.Policy == model.Orphaning && !o.Is(kindWork) && !isBinding(o) {
		note.Text = "Orphan is not preserve, and keeps nothing safe: it leaves an ownerless binding, and Karmada goes on managing the members' objects."
	}
	if plan.Intent.Preserve == nil {
		note.Better = plan.Instead("Preserve the members' objects: set the value, and wait until every Work shows it.",
			func(i *model.Intent) { i.Policy, i.Preserve = "", new(true) })
	}
	return []model.Note{note}
}

// after is Karmada's state once a Plan's edits have landed.
type after struct {
	v              model.View
	values, doomed map[model.UID]bool
}

func (a after) preserves(o *model.Object) bool {
	if value, edited := a.values[o.UID]; edited {
		return value
	}
	return read(a.v, o).Spec.Preserve
}

// lostDependencies warns of what a preserved workload needs, and that will not be preserved with it.
func (a after) lostDependencies(parent *model.Object) []model.Note {
	var notes []model.Note
	for _, dependency := range dependenciesOf(a.v, parent) {
		staying := model.Filter(model.Live(parentsOf(a.v, dependency)), func(other *model.Object) bool { return !a.doomed[other.UID] })
		var when string
		switch {
		case read(a.v, dependency).Spec.Placement != nil && !a.preserves(dependency):
			when = "its own policy does not preserve it, so it goes when it is deleted here"
		case read(a.v, dependency).Spec.Placement == nil && len(staying) > 0 && !slices.ContainsFunc(staying, a.preserves):
			when = "it is shared with " + templateName(a.v, staying[0]) + ", which does not preserve, and goes when that does"
		case len(staying) == 0 && slices.ContainsFunc(parentsOf(a.v, dependency), func(other *model.Object) bool { return !a.preserves(other) }):
			when = "it is shared with a parent that does not preserve, and goes if that one leaves last"
		default:
			continue
		}
		notes = append(notes, model.Note{Level: model.Wide, Text: fmt.Sprintf(
			"%s is preserved, but can lose its dependency %s: %s.", templateName(a.v, parent), templateName(a.v, dependency), when)})
	}
	return notes
}
