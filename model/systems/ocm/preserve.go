package ocm

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
)

// The values of spec.deleteOption.propagationPolicy, which has nothing to do with a DELETE's policy.
const (
	deleteWorkload = "Foreground"
	keepWorkload   = "Orphan"
	keepSome       = "SelectivelyOrphan"
)

func deleteOption(option string) model.Field {
	return model.NewField(option, "spec", "deleteOption", "propagationPolicy")
}

// inForce returns a work's delete option, and whether the agent has applied it to every manifest.
func inForce(v model.View, work *model.Object) (option string, applied bool) {
	body := workShape.Assumed(v, work)
	option = cmp.Or(body.Spec.DeleteOption.PropagationPolicy, deleteWorkload)
	return option, body.triedAt(work) && body.Status.Conditions.Get("Applied").True()
}

// triedAt reports whether the agent has tried to apply the spec as it is. Deleting a work adds one to its generation.
func (b workBody) triedAt(work *model.Object) bool {
	generation := work.Generation
	if work.Deleting() {
		generation--
	}
	return b.Status.Conditions.Get("Applied").ObservedGeneration == generation
}

// CanPreserve implements model.Preserver.
func (System) CanPreserve(_ model.View, o *model.Object) bool { return o.Is(kindWork) }

// Preserve implements model.Preserver.
func (System) Preserve(v model.View, work *model.Object, keep bool) ([]model.Step, []model.Note, error) {
	wanted := deleteWorkload
	if keep {
		wanted = keepWorkload
	}
	body := workShape.Assumed(v, work)
	option, applied := inForce(v, work)
	switch {
	case work.Deleting():
		return nil, nil, errors.New("too late: the work is already being deleted, " +
			"and its agent never applies a deleting work again")
	case option == wanted && applied:
		return nil, nil, nil
	case body.Status.Conditions.Get("Complete").True():
		return nil, nil, errors.New("too late: the work is Complete, and its agent never applies such a work again")
	case work.Labels.Has(replicaSetLabel):
		return nil, nil, fmt.Errorf("ManifestWorkReplicaSet %s would put its own spec back at once: "+
			"set spec.manifestWorkTemplate.deleteOption there", strings.Replace(work.Labels.Get(replicaSetLabel), ".", "/", 1))
	case work.Labels.Has(addonLabel):
		return nil, nil, fmt.Errorf("addon %s would put its own spec back at once: "+
			"annotate its manifests with addon.%s/deletion-orphan", work.Labels.Get(addonLabel), domain)
	case body.Status.Conditions.Get("Applied").Status == "False":
		return nil, nil, errors.New("the agent cannot apply the whole work (Applied=False), so the wait could not end, " +
			"and a manifest that fails would still be deleted: fix that manifest first")
	}
	var steps []model.Step
	if option != wanted {
		steps = append(steps, model.PatchStep(work, deleteOption(wanted)))
	}
	notes := []model.Note{{
		Text: "The delete option counts only once the work agent has applied it, so limbo waits for that.",
	}}
	v.Optionally(func() {
		if _, available, offline := outage(v, work.Namespace); offline {
			age := phrase.Age(v.Now(), available.LastTransitionTime)
			notes = append(notes, model.Note{
				Text: "That wait will likely time out: the agent has been offline for " + age + ".",
			})
		}
	})
	if len(work.Owners) > 0 {
		notes = append(notes, model.Note{Text: "A controller made " + work.String() + ", and may put its own spec back."})
	}
	return append(steps, model.AwaitStep(work, deleteOption(wanted), "Applied")), notes, nil
}

// Facts implements model.System.
func (s System) Facts(v model.View, o *model.Object) []model.Fact {
	if o.Is(kindCluster) {
		if _, available, offline := outage(v, o.Name); offline {
			return []model.Fact{{Ref: o.Ref(), Name: "agent", Value: "offline", Source: available.String()}}
		}
	}
	if !s.HasPriority(o.Type.GroupKind()) {
		return spokeFacts(v, o)
	}
	value, misread := priority(o)
	facts := []model.Fact{{Ref: o.Ref(), Name: "cleanup priority", Value: strconv.Itoa(value)}}
	if misread {
		facts[0].Source = fmt.Sprintf("%q is no number from 0 to 100, so it counts as 0",
			o.Annotations.Get(priorityAnnotation))
		facts[0].Surprising = true
	}
	if o.Is(kindWork) {
		option, applied := inForce(v, o)
		fact := model.Fact{
			Ref:    o.Ref(),
			Name:   "preserve",
			Value:  strconv.FormatBool(option == keepWorkload),
			Source: "delete option " + option,
		}
		if option != keepWorkload && option != deleteWorkload {
			fact.Value = "partly"
		}
		switch {
		case option == deleteWorkload || applied:
		case workShape.Assumed(v, o).triedAt(o):
			fact.Value, fact.Surprising = "partly", true
			fact.Source += ", which keeps only the manifests that the agent could apply"
		default:
			fact.Source, fact.Surprising = fact.Source+", which the agent has not applied, so it keeps nothing", true
		}
		facts = append(facts, fact)
	}
	return facts
}
