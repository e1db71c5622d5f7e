package kubernetes

import (
	"fmt"

	"github.com/limbo/limbo/model"
)

// Advise implements model.Adviser.
func (System) Advise(v model.View, plan *model.Plan) []model.Note {
	var notes []model.Note
	for _, step := range plan.StepsOf(model.VerbDelete) {
		if text := futility(v, step); text != "" {
			notes = append(notes, model.Note{Text: text})
		}
	}
	return append(notes, destroyedVolumes(v, plan)...)
}

// futility says where the server would ignore a DELETE's policy, or undo it.
func futility(v model.View, step model.Step) string {
	o := step.Object
	namespace := model.Lookup(v, model.KindNamespace, "", o.Namespace)
	switch {
	case o.Is(model.KindCRD) && !o.Deleting() && step.Policy != model.Background:
		return fmt.Sprintf("The server ignores %s on the first DELETE of a CRD: its instances and dependents go all the same.", step.Policy)
	case o.Is(model.KindNamespace) && step.Policy == model.Orphaning:
		return "Orphan does not keep a Namespace's contents: they are deleted all the same."
	case o.Deleting() && model.IgnoresDelete(v, o, step.GraceSeconds) && o.Is(model.KindNamespace):
		return "The server will ignore this: a Namespace takes no second DELETE while it has spec.finalizers."
	case o.Deleting() && model.IgnoresDelete(v, o, step.GraceSeconds):
		return "The server will ignore this: within a grace period, a second DELETE counts only if it shortens that period."
	case namespace != nil && namespace.Deleting() && step.Policy != model.Background:
		return fmt.Sprintf("%s will be undone within seconds: namespace %s is being deleted, and deletes all in it again with Background.", step.Policy, namespace.Name)
	case o.Deleting() && o.Policy() == step.Policy && step.GraceSeconds == nil:
		return fmt.Sprintf("This changes nothing where the deletion already runs under %s.", step.Policy)
	}
	return ""
}

// destroyedVolumes names the data that goes, also where the volume cannot be read.
func destroyedVolumes(v model.View, plan *model.Plan) []model.Note {
	var destroyed []*model.Object
	var unknown []string
	for _, effect := range plan.Forecast.Effects {
		o := effect.Object
		switch {
		case !effect.Doomed() && effect.Fate != model.FateFinishes && effect.Fate != model.FateFinishesLater:
		case o.Is(kindVolume):
			if body, _ := model.Read[volumeBody](v, o); body.Spec.ReclaimPolicy != "Retain" {
				destroyed = append(destroyed, o)
			}
		case o.Is(kindClaim):
			name, _, _ := boundVolume(v, o)
			if _, presence := v.Get(model.Key{Kind: kindVolume, Name: name}); name != "" && presence == model.Unreadable {
				unknown = append(unknown, name)
			}
		}
	}
	var notes []model.Note
	if len(destroyed) > 0 {
		notes = append(notes, model.Note{
			Level: model.Harmful,
			Text:  "The data on " + model.Names(destroyed) + " is destroyed: the reclaim policy is not Retain.",
			Better: &model.Offer{Remedy: model.Remedy{
				Text:    "To keep the data, first set the reclaim policy to Retain.",
				Command: v.Shell().Kubectl(append(append([]string{"patch"}, model.Arguments(destroyed...)...), "--type=merge", "-p", string(retain.MergePatch()))...),
			}},
		})
	}
	if len(unknown) > 0 {
		notes = append(notes, model.Note{
			Level: model.Harmful,
			Text:  "The data on volume " + model.Few(unknown) + " may be destroyed: its reclaim policy could not be read.",
		})
	}
	return notes
}
