package ocm

import (
	"fmt"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/read"
)

// Advise implements model.System.
func (System) Advise(v model.View, plan *model.Plan) []model.Note {
	var notes []model.Note
	for _, step := range plan.Steps() {
		if step.Verb == model.VerbDelete && !step.Object.Deleting() {
			notes = append(notes, comebackNotes(v, step.Object)...)
		}
		switch {
		case step.Verb == model.VerbDelete && step.Policy != model.Background:
			notes = append(notes, policyNotes(plan, step)...)
		case step.Verb == model.VerbRemoveFinalizer && step.Object.Is(kindCluster):
			notes = append(notes, forcedClusterNotes(v, step.Object)...)
			notes = append(notes, lastClusterNotes(v, step.Object)...)
		}
	}
	for _, o := range plan.Reconfigured() {
		notes = append(notes, undoingNotes(v, o)...)
	}
	priorities := plan.Setting("metadata", "annotations", priorityAnnotation)
	for _, effect := range plan.Forecast.Effects {
		o := effect.Object
		if !effect.Doomed() || effect.Fate == model.FateLater || !o.Is(kindWork) && !o.Is(kindAddon) {
			continue
		}
		if _, moved := priorities[o.UID]; moved {
			notes = append(notes, model.Note{
				Level: model.Wide,
				Text:  "This puts " + o.String() + " in the current wave: the hub deletes it at once.",
			})
		}
		if o.Is(kindWork) && o.Name == o.Namespace+"-klusterlet-crds" && outlivedByWorks(v, plan, o) {
			notes = append(notes, model.Note{
				Level: model.Harmful,
				Text:  o.String() + " removes the agent: the cluster's other works can then never finish.",
			})
		}
	}
	return notes
}

func policyNotes(plan *model.Plan, step model.Step) []model.Note {
	o := step.Object
	note := model.Note{Text: fmt.Sprintf("%s means nothing to a %s and keeps nothing safe: ", step.Policy, o.Type.Kind)}
	switch {
	case o.Is(kindCluster):
		note.Text += "the hub deletes its addons and works itself. Preserve each work first."
	case o.Is(kindWork):
		note.Text += "only its delete option does."
	default:
		return nil
	}
	if o.Is(kindWork) && !o.Deleting() && plan.Intent.Preserve == nil {
		note.Level = model.Wide
		note.Better = plan.Instead("Preserve the workload: set the delete option, wait for the agent, then delete.",
			func(i *model.Intent) { i.Policy, i.Preserve = "", new(true) })
	}
	return []model.Note{note}
}

func forcedClusterNotes(v model.View, cluster *model.Object) []model.Note {
	live := model.Live(read.All(v, kindWork, cluster.Name))
	if cleanupOff(v, cluster) || len(live) == 0 {
		return nil
	}
	return []model.Note{{
		Level: model.Wide,
		Text: "Forcing the cluster keeps nothing safe: until the hub next restarts it goes on deleting " +
			phrase.Tally(model.Refs(live)) + ", and so their workloads on the managed cluster.",
	}}
}

func lastClusterNotes(v model.View, cluster *model.Object) []model.Note {
	if len(read.All(v, kindCluster, "")) > 1 || len(read.All(v, kindWork, cluster.Name)) == 0 {
		return nil
	}
	return []model.Note{{
		Level: model.Wide,
		Text: "This is the last ManagedCluster. Once it has gone the hub deletes ClusterRole " + agentRole.Name +
			", and the agent can no longer finish any work.",
	}}
}

func outlivedByWorks(v model.View, plan *model.Plan, work *model.Object) bool {
	gone := map[model.UID]bool{work.UID: true}
	for _, effect := range plan.Forecast.Effects {
		if effect.Fate == model.FateFinishes || effect.Fate == model.FateDeleted {
			gone[effect.Ref.UID] = true
		}
	}
	return slices.ContainsFunc(read.All(v, kindWork, work.Namespace), func(other *model.Object) bool {
		return !gone[other.UID]
	})
}
