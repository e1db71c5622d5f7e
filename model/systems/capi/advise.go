package capi

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/shell"
)

// Advise implements model.System.
func (s System) Advise(v model.View, plan *model.Plan) []model.Note {
	var notes []model.Note
	background := plan.Instead("Use Background, and Cluster API deletes in its own order.", func(i *model.Intent) {
		i.Policy = model.Background
	})
	for step := range plan.StepsOf(model.VerbDelete) {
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
	for step := range plan.StepsOf(model.VerbRemoveFinalizer) {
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
	if plan.Intent.Action == model.ActionTeardown {
		return notes
	}
	return append(notes, namespaceNotes(v, plan)...)
}

// namespaceNotes warns of a namespace that takes a Cluster and all of its parts at once.
func namespaceNotes(v model.View, plan *model.Plan) []model.Note {
	var notes []model.Note
	for _, namespace := range model.Filter(plan.Forecast.Doomed(), read.Kinds(model.KindNamespace)) {
		clusters, presence := v.List(model.Query{Kind: kindCluster, Namespace: namespace.Name})
		const disorder = "its workers, control plane, infrastructure and credentials are then deleted all at once, " +
			"which breaks Cluster API's order and can leak servers."
		// Where Clusters cannot be listed, their parts still carry the label.
		hidden := presence == model.Unreadable && slices.ContainsFunc(plan.Forecast.Doomed(), func(o *model.Object) bool {
			return o.Namespace == namespace.Name && o.Labels.Has(clusterLabel)
		})
		if hidden {
			text := namespace.String() + " may hold a Cluster: " + disorder
			notes = append(notes, model.Note{Level: model.Harmful, Text: text})
		}
		if len(clusters) == 0 {
			continue
		}
		command := slices.Concat([]string{"delete"}, shell.Arguments(clusters[0].Ref()), []string{"--wait"})
		notes = append(notes, model.Note{
			Level: model.Harmful,
			Text:  namespace.String() + " holds " + phrase.Names(clusters) + ": " + disorder,
			Better: &model.Offer{
				Text:    "Delete the Cluster first, and wait until it has gone.",
				Command: shell.For(v.Origin()).Limbo(command...),
				Intent:  &model.Intent{Action: model.ActionDelete, Targets: model.Refs(clusters)},
			},
		})
	}
	return notes
}
