package ocm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/limbo/limbo/model"
)

// The values of spec.deleteOption.propagationPolicy, which has nothing to do with a DELETE's policy.
const (
	deleteWorkload = "Foreground"
	keepWorkload   = "Orphan"
)

func deleteOption(option string) model.Field {
	return model.NewField(option, "spec", "deleteOption", "propagationPolicy")
}

// inForce returns a work's delete option, and whether the agent has applied it. The option
// acts when the work is applied, and deleting the work adds one to its generation.
func inForce(v model.View, work *model.Object) (option string, applied bool) {
	body, _ := model.Read[workBody](v, work)
	condition, generation := body.Status.Conditions.Get("Applied"), work.Generation
	if work.Deleting() {
		generation--
	}
	return cmp.Or(body.Spec.DeleteOption.PropagationPolicy, deleteWorkload), condition.True() && condition.ObservedGeneration == generation
}

// CanPreserve implements model.Preserver.
func (System) CanPreserve(_ model.View, o *model.Object) bool { return o.Is(kindWork) }

// Preserve implements model.Preserver.
func (System) Preserve(v model.View, work *model.Object, keep bool) ([]model.Step, []model.Note, error) {
	wanted := deleteWorkload
	if keep {
		wanted = keepWorkload
	}
	body, _ := model.Read[workBody](v, work)
	option, applied := inForce(v, work)
	switch {
	case work.Deleting():
		return nil, nil, errors.New("too late: the work is already being deleted, and its agent never applies a deleting work again")
	case option == wanted && applied:
		return nil, nil, nil
	case body.Status.Conditions.Get("Complete").True():
		return nil, nil, errors.New("too late: the work is Complete, and its agent never applies such a work again")
	}
	var steps []model.Step
	if option != wanted {
		steps = append(steps, model.PatchStep(work, deleteOption(wanted)))
	}
	notes := []model.Note{{Text: "The delete option counts only once the spoke's agent has applied it, so limbo waits for that."}}
	if offline, _, isOffline := outage(v, work.Namespace); isOffline {
		notes = append(notes, model.Note{Text: "That wait will likely time out. " + offline.Subject.String() + ": " + offline.Summary + "."})
	}
	if len(work.Owners) > 0 || work.Labels.Has(replicaSetLabel) {
		notes = append(notes, model.Note{Text: "A controller made " + work.String() + ", and may put its own spec back."})
	}
	return append(steps, model.AwaitStep(work, deleteOption(wanted), "Applied")), notes, nil
}

// Facts implements model.FactFinder.
func (s System) Facts(v model.View, o *model.Object) []model.Fact {
	if o.Is(kindCluster) {
		if offline, _, isOffline := outage(v, o.Name); isOffline {
			return []model.Fact{{Ref: o.Ref(), Name: "agent", Value: "offline", Source: offline.Evidence[0]}}
		}
	}
	if !s.HasPriority(o.Type.GroupKind()) {
		return nil
	}
	value, misread := priority(o)
	facts := []model.Fact{{Ref: o.Ref(), Name: "cleanup priority", Value: strconv.Itoa(value)}}
	if misread {
		facts[0].Source = fmt.Sprintf("the controller reads %q as 0", o.Annotations.Get(priorityAnnotation))
		facts[0].Surprising = true
	}
	if o.Is(kindWork) {
		option, applied := inForce(v, o)
		fact := model.Fact{Ref: o.Ref(), Name: "preserve", Value: strconv.FormatBool(option == keepWorkload), Source: "delete option " + option}
		if option != keepWorkload && option != deleteWorkload {
			fact.Value = "partly"
		}
		if option != deleteWorkload && !applied {
			fact.Source, fact.Surprising = fact.Source+", which the agent has not applied, so it keeps nothing", true
		}
		facts = append(facts, fact)
	}
	return facts
}

// Advise implements model.Adviser.
func (System) Advise(v model.View, plan *model.Plan) []model.Note {
	var notes []model.Note
	for _, step := range plan.StepsOf(model.VerbDelete) {
		switch o := step.Object; {
		case step.Policy == model.Background:
		case o.Is(kindWork):
			note := model.Note{Text: fmt.Sprintf("%s means nothing to a ManifestWork and keeps nothing safe: only its delete option does.", step.Policy)}
			if !o.Deleting() && plan.Intent.Preserve == nil {
				note.Level = model.Wide
				note.Better = plan.Instead("Preserve the workload: set the delete option, wait for the agent, then delete.",
					func(i *model.Intent) { i.Policy, i.Preserve = "", new(true) })
			}
			notes = append(notes, note)
		case o.Is(kindCluster):
			notes = append(notes, model.Note{Text: fmt.Sprintf(
				"%s means nothing to a ManagedCluster and keeps nothing safe: the hub deletes its addons and works itself. Preserve each work first.", step.Policy)})
		}
	}
	for _, step := range plan.StepsOf(model.VerbRemoveFinalizer) {
		if o := step.Object; o.Is(kindCluster) && !cleanupOff(v, o) {
			if live := model.Live(model.All(v, kindWork, o.Name)); len(live) > 0 {
				notes = append(notes, model.Note{Level: model.Wide, Text: "Forcing the cluster keeps nothing safe: until the hub next restarts it goes on deleting " +
					model.Tally(model.Refs(live)) + ", and so their workloads on the spoke."})
			}
		}
	}
	for _, effect := range plan.Forecast.Victims() {
		o := effect.Object
		if plan.Intent.Action == model.ActionPriority && effect.Fate != model.FateLater && slices.Contains(plan.Intent.Targets, effect.Ref) {
			notes = append(notes, model.Note{Level: model.Wide, Text: "This puts " + o.String() + " in the current wave: the hub deletes it at once."})
		}
		removesAgent := o.Is(kindWork) && o.Name == o.Namespace+"-klusterlet-crds" && effect.Doomed() && effect.Fate != model.FateLater
		if removesAgent && outlivedByWorks(v, plan, o) {
			notes = append(notes, model.Note{Level: model.Harmful, Text: o.String() + " removes the agent: the cluster's other works can then never finish."})
		}
	}
	return append(notes, spokeNotes(v, plan)...)
}

func outlivedByWorks(v model.View, plan *model.Plan, work *model.Object) bool {
	return slices.ContainsFunc(model.All(v, kindWork, work.Namespace), func(other *model.Object) bool {
		return other != work && !slices.ContainsFunc(plan.Forecast.Effects, func(e model.Effect) bool {
			return e.Ref.UID == other.UID && (e.Fate == model.FateFinishes || e.Fate == model.FateDeleted)
		})
	})
}

// spokeNotes says what the doomed works take from their spokes, and what they leave.
func spokeNotes(v model.View, plan *model.Plan) []model.Note {
	var remote model.RemoteEffects
	for _, work := range model.Filter(plan.Forecast.Doomed(), func(o *model.Object) bool { return o.Is(kindWork) }) {
		body, _ := model.Read[workBody](v, work)
		option, applied := inForce(v, work)
		kept := option == keepWorkload && applied
		if plan.Intent.Preserve != nil {
			kept = *plan.Intent.Preserve
		}
		for _, manifest := range body.Spec.Workload.Manifests {
			name := manifest.Ref().String()
			if strings.HasPrefix(option, "Selectively") && !kept {
				name += " (unless an orphaning rule keeps it)"
			}
			remote.Add(work.Namespace, name, kept)
		}
	}
	return remote.Notes()
}
