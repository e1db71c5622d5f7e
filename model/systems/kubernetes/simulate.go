package kubernetes

import (
	"slices"

	"github.com/limbo/limbo/model"
)

// Simulate implements model.Simulator: it plays the controllers of kube-controller-manager.
func (System) Simulate(w model.World, o *model.Object, gone bool) {
	if gone {
		simulateDeparture(w, o)
		return
	}
	if !o.Deleting() {
		return
	}
	for _, hold := range model.Holds(w, o) {
		if finishCleanup(w, o, hold) {
			w.Release(o, hold)
		}
	}
}

// finishCleanup does what the Hold's controller would do now, and reports whether it is done.
func finishCleanup(w model.World, o *model.Object, hold model.Hold) bool {
	switch {
	case hold.Finalizer == model.FinalizerOrphan:
		if len(orphanRefusals(w, o)) > 0 {
			return false
		}
		for _, dependent := range model.Dependents(w, o) {
			w.SetOwners(dependent, slices.DeleteFunc(slices.Clone(dependent.Owners), func(owner model.Owner) bool { return owner.UID == o.UID }))
			// What other owners it has may be gone already.
			collect(w, w.Current(dependent))
		}
		return true
	case hold.Finalizer == model.FinalizerForeground:
		for _, dependent := range model.Dependents(w, o) {
			collect(w, w.Current(dependent))
		}
		return len(blockers(w, o)) == 0
	case hold.InSpec && hold.Finalizer == model.FinalizerNamespace:
		// Nothing else is touched while a Pod is left.
		contents := model.All(w, model.KindPod, o.Name)
		if len(contents) == 0 {
			contents, _ = w.List(model.Query{Namespace: o.Name})
		}
		return deleteAll(w, contents)
	case hold.Finalizer == model.FinalizerCRD && o.Is(model.KindCRD):
		return deleteAll(w, instances(w, o))
	case hold.Finalizer == claimProtection && o.Is(kindClaim):
		return len(claimUsers(w, o)) == 0
	case hold.Finalizer == volumeProtection && o.Is(kindVolume):
		return boundClaim(w, o) == nil
	default:
		return hold.Finalizer == jobTracking && o.Termination.Grace == 0
	}
}

func orphanRefusals(v model.View, owner *model.Object) []model.Wait {
	return slices.DeleteFunc(orphanWaits(v, owner), func(wait model.Wait) bool { return !wait.Cause.Blocks() })
}

// deleteAll reports whether there was nothing left to delete.
func deleteAll(w model.World, objects []*model.Object) bool {
	for _, o := range objects {
		w.Delete(o, model.Background)
	}
	return len(objects) == 0
}

// collect is the garbage collector's look at one dependent.
func collect(w model.World, o *model.Object) {
	if o == nil || o.Deleting() || len(o.Owners) == 0 {
		return
	}
	owners := classifyOwners(w, o)
	dependents := model.Dependents(w, o)
	if races(w, o, owners, len(dependents) > 0) {
		w.Race(o)
	}
	switch {
	case owners.invalid != "":
	case len(owners.solid) == len(o.Owners):
	case len(owners.solid) > 0:
		w.SetOwners(o, owners.solid)
	case len(owners.waiting) > 0 && len(dependents) > 0:
		if slices.ContainsFunc(dependents, func(d *model.Object) bool { return d.Deleting() && d.Has(model.FinalizerForeground) }) {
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
		owner, _ := ownerOf(v, o, reference)
		return !reference.Blocks && (hasDependents || len(owner.Finalizers) > 1)
	})
}

// simulateDeparture acts on what was waiting for an object that has gone.
func simulateDeparture(w model.World, o *model.Object) {
	for _, dependent := range model.Dependents(w, o) {
		collect(w, w.Current(dependent))
	}
	for _, reference := range o.Owners {
		owner, _ := ownerOf(w, o, reference)
		w.Revisit(owner)
	}
	w.Revisit(model.Lookup(w, model.KindNamespace, "", o.Namespace))
	if o.Type.Group != "" {
		w.Revisit(model.Lookup(w, model.KindCRD, "", o.Type.Name()))
	}
	var affected []*model.Object
	switch o.Type.GroupKind() {
	case model.KindNamespace:
		left, _ := w.List(model.Query{Namespace: o.Name})
		strand(w, left)
	case model.KindCRD:
		strand(w, instances(w, o))
	case model.KindPod:
		affected, _ = w.List(model.Query{Kind: kindClaim, Namespace: o.Namespace, Deleting: true})
	case kindClaim:
		_, volume, destroyed := boundVolume(w, o)
		if destroyed {
			w.Delete(volume, model.Background)
		}
		w.Revisit(volume)
	case model.KindAPIService, kindValidating, kindMutating:
		affected, _ = w.List(model.Query{Deleting: true})
	}
	for _, o := range affected {
		w.Revisit(o)
	}
}

func strand(w model.World, objects []*model.Object) {
	for _, o := range objects {
		w.Strand(o)
	}
}
