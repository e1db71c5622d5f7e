package kubernetes

import (
	"cmp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/shell"
)

// dataNotes names the data that a Plan destroys, and the data that it may destroy for all that limbo can read.
func dataNotes(v model.View, plan *model.Plan) []model.Note {
	var going, destroyed []*model.Object
	var unknown []model.Ref
	leaked, notes := leakedDisks(v, plan)
	retained := plan.Setting(retain.Path...)
	for _, effect := range plan.Forecast.Effects {
		if !effect.Goes() {
			continue
		}
		o := effect.Object
		going = append(going, o)
		switch {
		case o.Is(kindClaim) && storageOf(v, o).unknown:
			unknown = append(unknown, o.Ref())
		case !o.Is(model.KindVolume) || retained[o.UID].Text() == policyRetain || leaked[o.UID]:
		case !isReadable(v, o):
			unknown = append(unknown, o.Ref())
		case volumeShape.Assumed(v, o).Spec.ReclaimPolicy != policyRetain:
			destroyed = append(destroyed, o)
		}
	}

	if len(destroyed) > 0 {
		notes = append(notes, model.Note{
			Level:  model.Harmful,
			Text:   "The data on " + phrase.Names(destroyed) + " is destroyed: the reclaim policy is not Retain.",
			Better: offerRetain(v, destroyed),
		})
	}
	if len(unknown) > 0 {
		notes = append(notes, model.Note{
			Level: model.Harmful,
			Text:  "The data of " + phrase.Names(unknown) + " may be destroyed: the reclaim policy could not be read.",
		})
	}
	if hidesClaims(v, plan, going) {
		notes = append(notes, model.Note{
			Level: model.Harmful,
			Text:  "Data may be destroyed: limbo could not read which PersistentVolumeClaims go with this.",
		})
	}
	return append(notes, unretainedNotes(plan)...)
}

func isReadable(v model.View, volume *model.Object) bool {
	_, known := volumeShape.Of(v, volume)
	return known
}

func offerRetain(v model.View, volumes []*model.Object) *model.Offer {
	var commands []string
	for _, volume := range volumes {
		commands = append(commands, shell.For(v.Origin()).Step(model.PatchStep(volume, retain)))
	}
	return &model.Offer{
		Text:    "To keep the data, first set the reclaim policy to Retain.",
		Command: shell.Then(commands...),
		Intent:  &model.Intent{Action: model.ActionPolicy, Targets: model.Refs(volumes), Preserve: new(true)},
	}
}

// unretainedNotes warns of a step that takes Retain away, as an undo does.
func unretainedNotes(plan *model.Plan) []model.Note {
	var notes []model.Note
	for step := range plan.StepsOf(model.VerbPatch) {
		if step.Object.Is(model.KindVolume) && step.Field.Is(retain.Path...) && step.Field.Text() != policyRetain {
			notes = append(notes, model.Note{
				Level: model.Harmful,
				Text:  "The data on " + step.Ref.String() + " is destroyed as soon as it has no claim, which may be at once.",
			})
		}
	}
	return notes
}

// hidesClaims reports whether a gap may keep a claim that goes out of the forecast.
func hidesClaims(v model.View, plan *model.Plan, going []*model.Object) bool {
	if v.Partial() || !slices.ContainsFunc(plan.Forecast.Gaps, model.Gap.OfType) {
		return false
	}
	// A user who may never list claims is told so by the gap, and stopped only for what may have some.
	forbidden := slices.ContainsFunc(plan.Forecast.Gaps, func(gap model.Gap) bool {
		return gap.Resource == "persistentvolumeclaims" && gap.Forbidden
	})
	checked := map[string]bool{}
	for _, o := range going {
		if o.Is(model.KindNode) && hidesPods(v) {
			return true
		}
		namespace := o.Namespace
		if o.Is(model.KindNamespace) {
			namespace = o.Name
		}
		if checked[namespace] {
			continue
		}
		claims, presence := v.List(model.Query{Kind: kindClaim, Namespace: namespace})
		if presence == model.Unreadable && (!forbidden || mayHaveClaims(v, o)) {
			return true
		}
		checked[namespace] = presence != model.Unreadable
		if slices.ContainsFunc(claims, func(claim *model.Object) bool { return atRiskUnseen(v, claim) }) {
			return true
		}
	}
	return false
}

// hidesPods reports whether a Pod's node could not be read.
func hidesPods(v model.View) bool {
	pods, presence := v.List(model.Query{Kind: model.KindPod})
	return presence == model.Unreadable || slices.ContainsFunc(pods, func(pod *model.Object) bool {
		_, known := read.Pod.Of(v, pod)
		return !known
	})
}

func mayHaveClaims(v model.View, o *model.Object) bool {
	if !o.Is(model.KindPod) {
		return o.Is(model.KindNamespace) || o.Is(kindStatefulSet)
	}
	body, known := podVolumesShape.Of(v, o)
	return !known || slices.ContainsFunc(body.Spec.Volumes, func(volume podVolume) bool {
		return volume.claimName(o) != ""
	})
}

// atRiskUnseen reports whether a claim's data would go with an owner, of any degree, that cannot be read.
func atRiskUnseen(v model.View, claim *model.Object) bool {
	seen := map[model.UID]bool{}
	for next := []*model.Object{claim}; len(next) > 0; next = next[1:] {
		for _, reference := range next[0].Owners {
			owner, presence := read.Owner(v, next[0], reference)
			if presence == model.Unreadable {
				data := storageOf(v, claim)
				return data.unknown || data.destroyed()
			}
			if owner != nil && !seen[owner.UID] {
				seen[owner.UID] = true
				next = append(next, owner)
			}
		}
	}
	return false
}

// deletesDisk reports whether a volume's finalizer is that of whoever deletes the disk.
func deletesDisk(finalizer string) bool {
	return finalizer == provisionerFinalizer || finalizer == model.FinalizerInTreeVolume
}

// leakedDisks finds the volumes that lose that finalizer, and that the provisioner then passes over.
func leakedDisks(v model.View, plan *model.Plan) (leaked map[model.UID]bool, notes []model.Note) {
	leaked = map[model.UID]bool{}
	var disks []string
	for step := range plan.StepsOf(model.VerbRemoveFinalizer) {
		if step.Object.Is(model.KindVolume) && slices.ContainsFunc(step.Finalizers, deletesDisk) {
			leaked[step.Ref.UID] = true
			disks = append(disks, cmp.Or(volumeShape.Assumed(v, step.Object).Spec.CSI.Handle, "the disk of "+step.Ref.Name))
		}
	}
	if len(disks) == 0 {
		return leaked, nil
	}
	return leaked, []model.Note{{
		Level: model.Wide,
		Text: "Left behind in the storage system, for you to delete by hand: " + phrase.Few(disks) + ". " +
			"A delete that the provisioner has already begun is not called back.",
	}}
}
