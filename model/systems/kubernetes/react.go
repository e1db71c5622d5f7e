package kubernetes

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// React implements model.System: it plays the garbage collector, and what follows an object's end.
func (System) React(w model.World, o *model.Object, gone bool) {
	switch {
	case gone:
		afterDeparture(w, o)
	case o.Has(model.FinalizerOrphan) && o.Deleting():
		orphanDependents(w, o)
	case inForeground(o):
		collectDependents(w, o)
	}
	if o.Deleting() {
		deleteCompanions(w, o, gone)
	}
	if o.Is(model.KindNode) && (gone || nodeShape.Assumed(w, o).outOfService()) {
		for _, pod := range podsOn(w, o.Name) {
			w.EndPod(pod)
		}
	}
}

func orphanDependents(w model.World, owner *model.Object) {
	if slices.ContainsFunc(orphanWaits(w, owner), func(wait model.Wait) bool { return wait.Cause.Blocks() }) {
		return
	}
	for _, dependent := range read.Dependents(w, owner) {
		isOwner := func(reference model.Owner) bool { return reference.UID == owner.UID }
		w.SetOwners(dependent, slices.DeleteFunc(slices.Clone(dependent.Owners), isOwner))
		// What other owners it has may be gone already.
		collect(w, w.Current(dependent))
	}
}

func collectDependents(w model.World, owner *model.Object) {
	for _, dependent := range read.Dependents(w, owner) {
		collect(w, w.Current(dependent))
	}
}

// collect is the garbage collector's look at one dependent.
func collect(w model.World, o *model.Object) {
	if o == nil || o.Deleting() || len(o.Owners) == 0 {
		return
	}
	owners := classifyOwners(w, o)
	dependents := read.Dependents(w, o)
	if races(w, o, owners, len(dependents) > 0) {
		w.Race(o)
	}
	switch {
	case owners.invalid != nil:
	case len(owners.solid) == len(o.Owners):
	case len(owners.solid) > 0:
		w.SetOwners(o, owners.solid)
	case len(owners.waiting) > 0 && len(dependents) > 0:
		if slices.ContainsFunc(dependents, inForeground) {
			// The collector takes this for a cycle, and breaks it.
			unblocked := slices.Clone(o.Owners)
			for i := range unblocked {
				unblocked[i].Blocks = false
			}
			w.Race(o)
			w.SetOwners(o, unblocked)
		}
		w.Delete(o, model.Foreground)
	default:
		w.Delete(o, o.Policy())
	}
}

// races reports whether it matters which of an object's owners are still waiting when the collector
// looks at it. An owner that it does not block can stop waiting first. If that owner then goes,
// the object gets Background and not Foreground; if another finalizer holds it, the object stays until then.
func races(v model.View, o *model.Object, owners ownership, hasDependents bool) bool {
	return hasDependents && len(o.Owners) > 1 || slices.ContainsFunc(owners.waiting, func(reference model.Owner) bool {
		owner, _ := read.Owner(v, o, reference)
		return !reference.Blocks && (hasDependents || len(owner.Finalizers) > 1)
	})
}

// afterDeparture acts on what was waiting for an object that has gone.
func afterDeparture(w model.World, o *model.Object) {
	collectDependents(w, o)
	for _, reference := range o.Owners {
		owner, _ := read.Owner(w, o, reference)
		w.Revisit(owner)
	}
	if o.Namespace != "" {
		namespace, _ := w.Get(model.Key{Kind: model.KindNamespace, Name: o.Namespace})
		w.Revisit(namespace)
	}
	if o.Type.Group != "" {
		crd, _ := w.Get(model.Key{Kind: model.KindCRD, Name: o.Type.Name()})
		w.Revisit(crd)
	}
	switch o.Type.GroupKind() {
	case model.KindNamespace:
		left, _ := w.List(model.Query{Namespace: o.Name})
		w.Strand(left...)
	case model.KindCRD:
		w.Strand(instances(w, o)...)
	case model.KindPod:
		for _, claim := range claimsOf(w, o) {
			if claim.Deleting() {
				w.Revisit(claim)
			}
		}
	case kindClaim:
		data := storageOf(w, o)
		if data.destroyed() {
			w.Delete(data.volume, model.Background)
		}
		w.Revisit(data.volume)
	case model.KindAPIService, model.KindValidatingWebhooks, model.KindMutatingWebhooks:
		w.RevisitBlockedBy(o)
	}
}
