package karmada

import (
	"fmt"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/remote"
)

// Advise implements model.System.
func (System) Advise(v model.View, plan *model.Plan) []model.Note {
	var notes []model.Note
	for step := range plan.StepsOf(model.VerbDelete) {
		notes = append(notes, policyNotes(v, plan, step)...)
		notes = append(notes, comebackNotes(step.Object)...)
	}
	for _, o := range plan.Reconfigured() {
		notes = append(notes, undoingNotes(o)...)
	}
	for _, work := range unpreserved(v, plan) {
		notes = append(notes, model.Note{
			Level: model.Harmful,
			Text: fmt.Sprintf("%s was to be preserved, and is deleted from member %s as soon as that answers.",
				templateName(v, work), memberOf(work)),
		})
	}
	a := afterPlan(v, plan)
	for _, o := range plan.Forecast.Doomed() {
		switch {
		case o.Is(kindWork) && len(o.Owners) > 0 && o.Owners[0].Kind == model.KindNamespace.Kind:
			notes = append(notes, model.Note{
				Level: model.Wide,
				Text:  "The Namespace is deleted on the members with all that is in it, whatever preserve says of its contents.",
			})
		case o.Is(kindBinding) && a.preserves(o):
			notes = append(notes, a.lostDependencies(o)...)
		}
	}
	return notes
}

// RemoteEffects implements model.Fleet: what each Work that goes does to its object on the member.
func (System) RemoteEffects(v model.View, plan *model.Plan) []model.RemoteEffect {
	a := afterPlan(v, plan)
	// A Work is released without its delete once the member's credentials have gone.
	cutOff := map[string]bool{}
	for step := range plan.StepsOf(model.VerbDelete) {
		cutOff[step.Ref.Name] = step.Object.Is(kindCluster) && step.Policy == model.Foreground
	}
	effectOf := func(work *model.Object, kept bool) model.RemoteEffect {
		effect := model.RemoteEffect{Cluster: memberOf(work), Ref: carries(v, work).Object, Via: work.UID}
		effect.Fate, effect.MayBeKept = model.FateDeleted, cutOff[effect.Cluster]
		if kept {
			effect.Fate, effect.MayBeKept = model.FateKept, false
		}
		return effect
	}
	var effects []model.RemoteEffect
	for _, work := range append(model.Filter(plan.Forecast.Doomed(), read.Kinds(kindWork)), unpreserved(v, plan)...) {
		effects = append(effects, effectOf(work, a.preserves(work)))
	}
	return remote.Settle(effects, func(member string) (bystanders []model.RemoteEffect) {
		for _, work := range read.All(v, kindWork, executionPrefix+member) {
			bystanders = append(bystanders, effectOf(work, true))
		}
		return bystanders
	})
}

// preserveValue returns what a step makes of preserve, if it sets or awaits that.
func preserveValue(step model.Step) (keep, set bool) {
	kept := preserveField(true)
	return string(step.Field.Value) == string(kept.Value), step.Field.Is(kept.Path...)
}

// unpreserved returns the deleting Works that a Plan stops from preserving, but for those with no copy to lose.
func unpreserved(v model.View, plan *model.Plan) []*model.Object {
	var works []*model.Object
	for step := range plan.StepsOf(model.VerbPatch) {
		if keep, set := preserveValue(step); set && !keep && step.Object.Is(kindWork) && step.Object.Deleting() {
			works = append(works, step.Object)
		}
	}
	return slices.DeleteFunc(works, func(work *model.Object) bool { return copyIsMissing(v, work) })
}

func policyNotes(v model.View, plan *model.Plan, step model.Step) []model.Note {
	o := step.Object
	if isPolicy(o) {
		return []model.Note{{
			Text: "Deleting a policy deletes nothing else: its bindings keep their placement and their preserve value.",
		}}
	}
	if o.Is(kindCluster) && step.Policy == model.Foreground {
		return []model.Note{{
			Level: model.Harmful,
			Text: "Foreground deletes the member's credentials first. Karmada then cannot reach it: " +
				"what was to be deleted there leaks, and a Work that preserves sticks.",
			Better: plan.Instead("Use Background, and the credentials go last.",
				func(i *model.Intent) { i.Policy = model.Background }),
		}}
	}
	if step.Policy == model.Background || !o.Is(kindWork) && bindingOf(v, o) == nil && !mayHaveBinding(v, o) {
		return nil
	}
	note := model.Note{
		Level: model.Wide,
		Text: fmt.Sprintf("%s is not preserve, and keeps nothing safe: "+
			"only a Work's own value decides what stays on a member.", step.Policy),
	}
	if step.Policy == model.Orphaning && !o.Is(kindWork) && !isBinding(o) && !afterPlan(v, plan).allPreserve(o) {
		note.Level = model.Harmful
		note.Text = "Orphan is not preserve, and keeps nothing safe: Karmada races the garbage collector, " +
			"and the members' objects may be deleted. If they are not, an ownerless binding goes on managing them."
	}
	if plan.Intent.Preserve == nil {
		note.Better = plan.Instead("Preserve the members' objects: set the value, and wait until every Work shows it.",
			func(i *model.Intent) { i.Policy, i.Preserve = "", new(true) })
	}
	return []model.Note{note}
}

// mayHaveBinding reports whether an object on a Karmada API server could have a binding that limbo cannot list.
func mayHaveBinding(v model.View, o *model.Object) bool {
	_, presence := v.List(model.Query{Kind: bindingKindFor(o), Namespace: o.Namespace})
	_, claimed := marked(o, kindPolicy, kindClusterPolicy)
	return presence == model.Unreadable && (claimed || !v.Partial())
}

// after is Karmada's state once a Plan's edits have landed.
type after struct {
	v              model.View
	values, doomed map[model.UID]bool
}

func afterPlan(v model.View, plan *model.Plan) after {
	a := after{v: v, values: map[model.UID]bool{}, doomed: map[model.UID]bool{}}
	for _, step := range plan.Steps() {
		if keep, set := preserveValue(step); set {
			a.values[step.Ref.UID] = keep
		}
	}
	for _, o := range plan.Forecast.Doomed() {
		a.doomed[o.UID] = true
	}
	return a
}

func (a after) preserves(o *model.Object) bool {
	if value, edited := a.values[o.UID]; edited {
		return value
	}
	return specOf(a.v, o).Preserve
}

// allPreserve reports whether every Work of a template is known to preserve.
func (a after) allPreserve(template *model.Object) bool {
	binding := bindingOf(a.v, template)
	if binding == nil {
		return false
	}
	works, presence := worksOf(a.v, binding)
	return presence == model.Found && len(model.Filter(works, a.preserves)) == len(works)
}

// lostDependencies warns of what a preserved workload needs, and that will not be preserved with it.
func (a after) lostDependencies(parent *model.Object) []model.Note {
	var notes []model.Note
	for _, dependency := range dependenciesOf(a.v, parent) {
		staying := model.Filter(model.Live(parentsOf(a.v, dependency)), func(other *model.Object) bool {
			return !a.doomed[other.UID]
		})
		drops := func(parent *model.Object) bool { return !a.preserves(parent) }
		var when string
		switch {
		case specOf(a.v, dependency).Placement != nil && !a.preserves(dependency):
			when = "its own policy does not preserve it, so it goes when it is deleted here"
		case specOf(a.v, dependency).Placement == nil && len(staying) > 0 && !slices.ContainsFunc(staying, a.preserves):
			when = "it is shared with " + templateName(a.v, staying[0]) + ", which does not preserve, and goes when that does"
		case len(staying) == 0 && slices.ContainsFunc(parentsOf(a.v, dependency), drops):
			when = "it is shared with a parent that does not preserve, and goes if that one leaves last"
		default:
			continue
		}
		notes = append(notes, model.Note{Level: model.Wide, Text: fmt.Sprintf(
			"%s is preserved, but can lose its dependency %s: %s.",
			templateName(a.v, parent),
			templateName(a.v, dependency),
			when,
		)})
	}
	return notes
}
