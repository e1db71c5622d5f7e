package kubernetes

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

// foregroundCleanup follows the dependents that block their owner. The others hold nothing.
// The collector deletes each with a policy of its own, which React plays.
func foregroundCleanup(v model.View, owner *model.Object) model.Cleanup {
	blocking := blockers(v, owner)
	var waits []model.Wait
	for _, dependent := range blocking {
		if dependent.Created.After(owner.Termination.Requested()) {
			waits = append(waits, model.Because(recreatedCause(owner, dependent))...)
		}
		if dependent.Deleting() {
			waits = append(waits, model.Wait{On: dependent})
			continue
		}
		switch owners := classifyOwners(v, dependent); {
		case owners.invalid != nil:
			waits = append(waits, model.Because(invalidReferenceCause(dependent, owners))...)
		case len(owners.solid) > 0:
			// It stays with its other owner, once the collector has taken this reference off.
			waits = append(waits, detachRefusals(v, dependent)...)
		default:
			waits = append(waits, model.Wait{On: dependent})
		}
	}
	if slices.ContainsFunc(blocking, inForeground) {
		waits = append(waits, model.Because(cycleCauses(v, owner)...)...)
	}
	// A working collector would have deleted a live dependent, and released an owner that has none left.
	explained := slices.ContainsFunc(waits, func(wait model.Wait) bool { return wait.Cause != nil })
	if !explained && (len(blocking) == 0 || len(model.Live(blocking)) > 0) {
		waits = append(waits, stalledCollector(v, owner)...)
	}
	return model.Cleanup{Waits: waits, Done: len(blocking) == 0}
}

func inForeground(o *model.Object) bool {
	return o != nil && o.Deleting() && o.Has(model.FinalizerForeground)
}

// orphanWaits finds what keeps the collector from taking the owner off its dependents.
func orphanWaits(v model.View, owner *model.Object) []model.Wait {
	var waits []model.Wait
	for _, dependent := range read.Dependents(v, owner) {
		waits = append(waits, detachRefusals(v, dependent)...)
	}
	return waits
}

func detachRefusals(v model.View, dependent *model.Object) []model.Wait {
	waits := model.Because(refusals(v, model.Request{Object: dependent, Verb: model.VerbPatch})...)
	for i := range waits {
		waits[i].Link = model.Link{Relation: model.CollectorUpdates, Through: dependent.Ref()}
	}
	return waits
}

func blockers(v model.View, owner *model.Object) []*model.Object {
	return model.Filter(read.Dependents(v, owner), func(dependent *model.Object) bool {
		reference, _ := dependent.OwnedBy(owner.UID)
		return reference.Blocks
	})
}

// ownership is an object's owner references, as the garbage collector sorts them.
type ownership struct {
	// solid owners exist and keep the object, and waiting ones are in a Foreground deletion.
	solid, waiting []model.Owner
	// invalid says why the collector cannot resolve the reference at invalidAt, and so gives up.
	invalid   *evidence.InvalidOwner
	invalidAt int
}

func classifyOwners(v model.View, o *model.Object) ownership {
	var found ownership
	for i, reference := range o.Owners {
		t, presence := v.Type(read.OwnerKind(v, reference))
		served := t != nil && (len(t.Versions) == 0 || slices.ContainsFunc(t.Versions, func(version string) bool {
			return t.At(version).APIVersion() == reference.APIVersion
		}))
		owner, ownerPresence := read.Owner(v, o, reference)
		switch {
		case presence == model.Absent || t != nil && !served:
			found.invalid = &evidence.InvalidOwner{Owner: reference.Ref, Others: len(o.Owners) - 1}
			found.invalidAt = i
		case t != nil && t.Namespaced && o.Namespace == "":
			found.invalid = &evidence.InvalidOwner{Owner: reference.Ref, Others: len(o.Owners) - 1, Namespaced: true}
			found.invalidAt = i
		case inForeground(owner):
			found.waiting = append(found.waiting, reference)
		case ownerPresence != model.Absent:
			found.solid = append(found.solid, reference)
		}
	}
	return found
}

func switchToBackground(o *model.Object) []model.Fix {
	return []model.Fix{model.NewFix(model.FixBackground, model.DeleteStep(o, model.Background))}
}

func invalidReferenceCause(dependent *model.Object, owners ownership) model.Cause {
	remove := model.PatchStep(dependent, model.RemoveOwner(dependent, owners.invalidAt))
	return model.Cause{
		Reason:     model.InvalidOwnerReference,
		Subject:    dependent.Ref(),
		Confidence: model.Certain,
		Evidence:   []model.Evidence{*owners.invalid},
		Fixes:      []model.Fix{model.NewFix(model.FixRemoveOwner, remove)},
	}
}

func recreatedCause(owner, dependent *model.Object) model.Cause {
	after := dependent.Created.Sub(owner.Termination.Requested())
	return model.Cause{
		Reason:     model.DependentRecreated,
		Subject:    dependent.Ref(),
		Confidence: model.Likely,
		Evidence:   []model.Evidence{evidence.CreatedLate{Owner: owner.Ref(), After: after}},
		Fixes:      switchToBackground(owner),
	}
}
