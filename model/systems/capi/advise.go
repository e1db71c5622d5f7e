package capi

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
)

// Advise implements model.System.
func (s System) Advise(v model.View, plan *model.Plan) []model.Note {
	var notes []model.Note
	background := plan.Instead("Use Background, and Cluster API deletes in its own order.", func(i *model.Intent) {
		i.Policy = model.Background
	})
	for _, step := range plan.StepsOf(model.VerbDelete) {
		o := step.Object
		switch ordered := o.Is(kindCluster) || isControlPlane(o) || slices.ContainsFunc(workerKinds, o.Is); {
		case ordered && step.Policy == model.Foreground:
			notes = append(
				notes,
				model.Note{Level: model.Harmful, Better: background, Text: "Foreground breaks Cluster API's order: " +
					"the garbage collector deletes the control plane and the infrastructure while workers still need them."},
			)
		case ordered && step.Policy == model.Orphaning:
			notes = append(notes, model.Note{Level: model.Harmful, Better: background, Text: "Orphan preserves nothing here: " +
				"Cluster API's controllers delete the children themselves, and every Machine is destroyed."})
		}
		if o.Is(kindDeployment) && o.Labels.Has(topologyLabel) && !o.Deleting() {
			notes = append(notes, model.Note{
				Text: o.String() + " belongs to a topology, and will be created again. " +
					"Remove it from the Cluster's spec.topology instead.",
			})
		}
	}
	for _, step := range plan.StepsOf(model.VerbRemoveFinalizer) {
		for _, fact := range s.Facts(v, step.Object) {
			notes = append(notes, model.Note{
				Level: model.Wide,
				Text:  "Note the provider ID first, since this server may run on: " + fact.Value + ".",
			})
		}
	}
	machines := model.Filter(plan.Forecast.Doomed(), func(o *model.Object) bool { return o.Is(kindMachine) })
	if len(machines) > 0 {
		notes = append(notes, model.Note{
			Level: model.Wide,
			Text:  "The servers behind " + phrase.Tally(model.Refs(machines)) + " are destroyed.",
		})
	}
	return notes
}
