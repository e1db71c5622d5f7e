package kubernetes

import (
	"fmt"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
)

// foregroundWaits follows the dependents that block their owner. The others hold nothing.
func foregroundWaits(v model.View, owner *model.Object) []model.Wait {
	blocking := blockers(v, owner)
	// The collector matches by UID alone, so what holds the owner may be outside its namespace.
	// Reading the whole cluster for that is put off until nothing else explains the wait.
	if len(blocking) == 0 && model.Overdue(v, owner, 2*time.Second) {
		v.List(model.Query{Owner: owner.UID})
	}
	var waits []model.Wait
	for _, dependent := range blocking {
		if dependent.Created.After(owner.Termination.Requested()) {
			waits = append(waits, model.Because(recreatedCause(v, owner, dependent))...)
		}
		if dependent.Deleting() {
			waits = append(waits, model.Wait{On: dependent})
			continue
		}
		switch owners := classifyOwners(v, dependent); {
		case owners.invalid != "":
			waits = append(waits, model.Because(invalidReferenceCause(v, dependent, owners))...)
		case len(owners.solid) > 0:
			// It stays with its other owner, once the collector has taken this reference off.
			waits = append(waits, detachRefusals(v, dependent)...)
		default:
			waits = append(waits, model.Wait{On: dependent})
		}
	}
	if members := cycle(v, owner); len(members) > 0 {
		waits = append(waits, model.Because(cycleCause(v, members))...)
	}
	return waits
}

// orphanWaits finds what keeps the collector from taking the owner off its dependents.
func orphanWaits(v model.View, owner *model.Object) []model.Wait {
	var waits []model.Wait
	for _, dependent := range model.Dependents(v, owner) {
		waits = append(waits, detachRefusals(v, dependent)...)
	}
	return waits
}

func detachRefusals(v model.View, dependent *model.Object) []model.Wait {
	waits := model.Because(webhookCauses(v, admission{object: dependent, operation: opUpdate})...)
	for i := range waits {
		waits[i].Note = "the collector has to update " + dependent.String()
	}
	return waits
}

func blockers(v model.View, owner *model.Object) []*model.Object {
	return model.Filter(model.Dependents(v, owner), func(dependent *model.Object) bool {
		reference, _ := dependent.OwnedBy(owner.UID)
		return reference.Blocks
	})
}

// ownership is an object's owner references, as the garbage collector sorts them.
type ownership struct {
	// solid owners exist and keep the object, and waiting ones are in a Foreground deletion.
	solid, waiting []model.Owner
	// invalid says why the collector cannot resolve the reference at invalidAt, and so gives up.
	invalid   string
	invalidAt int
}

func classifyOwners(v model.View, o *model.Object) ownership {
	var found ownership
	for i, reference := range o.Owners {
		t, presence := v.Type(reference.Key().Kind)
		served := t != nil && (len(t.Versions) == 0 || slices.ContainsFunc(t.Versions, func(version string) bool {
			return t.At(version).APIVersion() == reference.APIVersion
		}))
		owner, ownerPresence := ownerOf(v, o, reference)
		switch {
		case presence == model.Absent || t != nil && !served:
			found.invalid, found.invalidAt = fmt.Sprintf("names an owner of %s %s, which is not served", reference.APIVersion, reference.Kind), i
		case t != nil && t.Namespaced && o.Namespace == "":
			found.invalid, found.invalidAt = "is cluster-scoped and names a namespaced owner, "+reference.String(), i
		case owner != nil && owner.Deleting() && owner.Has(model.FinalizerForeground):
			found.waiting = append(found.waiting, reference)
		case ownerPresence != model.Absent:
			found.solid = append(found.solid, reference)
		}
	}
	return found
}

// ownerOf looks where the collector does: beside the dependent, and for that very UID.
func ownerOf(v model.View, dependent *model.Object, reference model.Owner) (*model.Object, model.Presence) {
	owner, presence := v.Get(model.Key{Kind: reference.Key().Kind, Namespace: dependent.Namespace, Name: reference.Name})
	if owner != nil && owner.UID != reference.UID {
		return nil, model.Absent
	}
	return owner, presence
}

// cycle returns the objects that block each other's Foreground deletion together with o.
// The collector breaks a cycle only on its way to a member that is still live.
func cycle(v model.View, o *model.Object) []*model.Object {
	above := func(from *model.Object) map[model.UID]*model.Object {
		found := map[model.UID]*model.Object{}
		for next := []*model.Object{from}; len(next) > 0; next = next[1:] {
			for _, reference := range next[0].Owners {
				if !reference.Blocks || found[reference.UID] != nil {
					continue
				}
				if owner, _ := ownerOf(v, next[0], reference); owner != nil && owner.Deleting() && owner.Has(model.FinalizerForeground) {
					found[owner.UID] = owner
					next = append(next, owner)
				}
			}
		}
		return found
	}
	ancestors := above(o)
	if ancestors[o.UID] == nil {
		return nil
	}
	var members []*model.Object
	for _, ancestor := range ancestors {
		if above(ancestor)[o.UID] != nil {
			members = append(members, ancestor)
		}
	}
	model.SortObjects(members)
	return members
}

func cycleCause(v model.View, members []*model.Object) model.Cause {
	summary := "is in a cycle of owners that wait for each other"
	if len(members) == 1 {
		summary = "owns itself, and waits for itself"
	}
	return model.Cause{
		Class: model.GCBlocked, Subject: members[0].Ref(), Confidence: model.Certain, Summary: summary,
		Evidence: []string{"in a Foreground deletion, and blocking: " + model.Names(members)},
		Remedy: model.Remedy{
			Text:    "Switch one member to Background. It then goes without waiting, and the others follow.",
			Command: v.Shell().On(members[0], "delete", "--cascade=background", "--wait=false"),
		},
	}
}

func invalidReferenceCause(v model.View, dependent *model.Object, owners ownership) model.Cause {
	consequence := "With no owner left, the object stays."
	if len(dependent.Owners) > 1 {
		consequence = "The collector will then delete the object, unless another owner keeps it."
	}
	return model.Cause{
		Class: model.GCBlocked, Subject: dependent.Ref(), Confidence: model.Certain, Summary: owners.invalid,
		Evidence: []string{"the garbage collector never deletes an object with an owner reference that it cannot resolve"},
		Remedy: model.Remedy{
			Text:    "Remove that reference. " + consequence,
			Command: v.Shell().DropOwner(dependent, owners.invalidAt),
		},
	}
}

func recreatedCause(v model.View, owner, dependent *model.Object) model.Cause {
	return model.Cause{
		Class: model.GCBlocked, Subject: dependent.Ref(), Confidence: model.Likely,
		Summary:  "was created after its owner was deleted: something recreates it",
		Evidence: []string{fmt.Sprintf("created %s into the deletion of %s", model.Age(dependent.Created, owner.Termination.Requested()), owner)},
		Remedy: model.Remedy{
			Text:    "Switch the owner to Background. Once it is gone its controller stops, and the dependents are collected.",
			Command: v.Shell().On(owner, "delete", "--cascade=background", "--wait=false"),
		},
	}
}
