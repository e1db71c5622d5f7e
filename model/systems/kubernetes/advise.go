package kubernetes

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// Advise implements model.System.
func (System) Advise(v model.View, plan *model.Plan) []model.Note {
	var notes []model.Note
	for step := range plan.StepsOf(model.VerbDelete) {
		if text := futility(v, step); text != "" {
			notes = append(notes, model.Note{Text: text})
		}
	}
	v.Optionally(func() { notes = append(notes, backendNotes(v, plan)...) })
	return slices.Concat(notes, dataNotes(v, plan), snapshotNotes(v, plan))
}

// futility says where the server would ignore a DELETE's policy, or undo it.
func futility(v model.View, step model.Step) string {
	o, policy := read.Original(v, step.Object), string(step.Policy)
	ignored := o.Deleting() && read.IgnoresDelete(v, o, step.GraceSeconds)
	switch {
	case o.Is(model.KindCRD) && !o.Deleting() && step.Policy != model.Background:
		return "The server ignores " + policy + " on the first DELETE of a CRD: " +
			"its instances and dependents go all the same."
	case o.Is(model.KindNamespace) && step.Policy == model.Orphaning:
		return "Orphan does not keep a Namespace's contents: they are deleted all the same."
	case ignored && o.Is(model.KindNamespace):
		return "The server will ignore this: a Namespace takes no second DELETE while it has spec.finalizers."
	case ignored:
		return "The server will ignore this: within a grace period, a second DELETE counts only if it shortens that period."
	case step.Policy != model.Background && read.Terminating(v, o.Namespace):
		return policy + " will be undone within seconds: namespace " + o.Namespace + " is being deleted, " +
			"and deletes all in it again with Background."
	case o.Deleting() && o.Policy() == step.Policy && step.GraceSeconds == nil:
		return "This changes nothing where the deletion already runs under " + policy + "."
	}
	return ""
}
