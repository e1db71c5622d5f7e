package diagnose

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/links"
	"github.com/limbo/limbo/model/read"
)

// clues returns what may be why a controller that runs has not finished. Each is too common to be a cause.
func (d *Diagnoser) clues(v model.View, o *model.Object, finalizer string) []model.Evidence {
	found := slices.Concat(emptiedOwners(v, o), liveDependents(v, o))
	if o.Type.BuiltIn() || !v.Origin().Has(model.FacetReferences) || !read.Overdue(v, o, d.StuckAfter) {
		return found
	}
	v.Optionally(func() {
		found = slices.Concat(found, unreadyTargets(v, o), lostSecrets(v, o))
		if controllers.ReportsProgress(v, o) {
			found = append(found, evidence.UnderWay{Of: o.Ref()})
		}
		// A guard is mostly added only while something uses the object, so newer objects may well lack it.
		if !isGuard(d.Catalogue.Lookup(finalizer, o.Type.Kind), finalizer) {
			found = append(found, retired(v, o, finalizer)...)
		} else if len(o.Owners) == 0 && links.IsUnused(v, o, finalizer) {
			// An owner may be the user, as that of a Crossplane Usage is.
			found = append(found, evidence.NoUser{Of: o.Ref()})
		}
	})
	return found
}

// noSuchUser finds that an error blames a kind of the project, of which there is no object.
func noSuchUser(v model.View, o *model.Object, finalizer string, inUse model.Cause) []model.Evidence {
	if !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	if kind, isAbsent := links.AbsentKindIn(v, o, finalizer, evidence.Said(inUse.Evidence[0])); isAbsent {
		return []model.Evidence{evidence.NoSuchUser{Kind: kind}}
	}
	return nil
}

// emptiedOwners returns the owners that an object names, and that wait for it in the foreground. Their other
// dependents have gone first, and the cleanup may have needed those.
func emptiedOwners(v model.View, o *model.Object) []model.Evidence {
	if len(o.Owners) == 0 {
		return nil
	}
	var found []model.Evidence
	v.Optionally(func() {
		for _, named := range links.Needed(v, o) {
			_, owns := o.OwnedBy(named.UID)
			if owns && named.Deleting() && slices.Contains(named.Finalizers, model.FinalizerForeground) {
				found = append(found, evidence.EmptiedOwner{Owner: named.Ref()})
			}
		}
	})
	return found
}

// liveDependents returns what an object owns and nobody has deleted. Without the Foreground policy the garbage
// collector waits for the owner to go, so a controller that waits for these waits for ever.
func liveDependents(v model.View, o *model.Object) []model.Evidence {
	inForeground := o.Has(model.FinalizerForeground)
	if o.Type.BuiltIn() || o.Namespace == "" || inForeground || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	var all []*model.Object
	v.Meanwhile(func() { all = model.Live(read.Dependents(v, o)) })
	live := model.Filter(all, func(dependent *model.Object) bool {
		return !dependent.Type.BuiltIn() || dependent.Type.Group == "apps" || dependent.Is(model.KindPod)
	})
	stalled := controllers.StalledJobs(v, o, all)
	if len(live) == 0 {
		return stalled
	}
	owns := evidence.LiveDependents{Of: o.Ref(), Dependents: model.Refs(live)}
	operands := slices.Clone(live)
	for _, dependent := range live[:min(len(live), fewOperands)] {
		if !dependent.Type.BuiltIn() {
			// Some operators have a workload type of their own.
			v.Meanwhile(func() { operands = append(operands, model.Live(read.Dependents(v, dependent))...) })
		}
	}
	return slices.Concat(controllers.DownOperands(v, o, operands), stalled, []model.Evidence{owns})
}

// fewOperands is how many dependents are searched for dependents of their own.
const fewOperands = 3

var readiness = read.DeclareCut(func(o *model.Object) bool { return !o.Type.BuiltIn() && !o.NoStatus }, onlyUnready)

func onlyUnready(_ model.View, o *model.Object, body read.Status) read.Status {
	if !o.Deleting() {
		body.Status.Conditions = slices.DeleteFunc(slices.Clone(body.Status.Conditions), func(c model.Condition) bool {
			return !isUnready(c)
		})
	}
	return body
}

func isUnready(condition model.Condition) bool {
	return (condition.Type == "Ready" || condition.Type == "Available") && condition.Status == "False"
}

// unreadyTargets returns what an object names and is not ready. A cleanup often goes through that, as a user's
// goes through its database.
func unreadyTargets(v model.View, o *model.Object) []model.Evidence {
	var found []model.Evidence
	for _, named := range links.Needed(v, o) {
		body, _ := readiness.Of(v, named)
		if i := slices.IndexFunc(body.Status.Conditions, isUnready); i >= 0 {
			found = append(found, evidence.UnreadyTarget{Of: o.Ref(), Target: named.Ref(), Condition: body.Status.Conditions[i]})
		}
	}
	return found
}

// lostSecrets returns the Secrets that an object names and that its Namespace has deleted, which it does in no order.
func lostSecrets(v model.View, o *model.Object) []model.Evidence {
	if !read.Terminating(v, o.Namespace) {
		return nil
	}
	lost := evidence.WentWithNamespace{Of: o.Ref()}
	for _, missing := range links.Gone(v, o) {
		secret := missing.Target
		if secret.Key().Kind == model.KindSecret && secret.Namespace == o.Namespace {
			lost.Secrets = append(lost.Secrets, secret)
		}
	}
	if len(lost.Secrets) == 0 {
		return nil
	}
	return []model.Evidence{lost}
}

// retired finds that a controller has stopped adding a finalizer. A release that does so often forgets to remove it.
func retired(v model.View, o *model.Object, finalizer string) []model.Evidence {
	all, presence := v.List(model.Query{Kind: o.Type.GroupKind()})
	if presence != model.Found {
		return nil
	}
	newer := model.Filter(all, func(other *model.Object) bool {
		return other != o && !other.Created.Before(o.Created)
	})
	if slices.ContainsFunc(newer, func(other *model.Object) bool { return other.Has(finalizer) }) {
		return nil
	}
	reconciled := model.Filter(model.Live(newer), func(other *model.Object) bool {
		return !other.NoStatus || other.HasCleanup()
	})
	if len(reconciled) == 0 || controllers.CameWithManifest(o, finalizer) {
		return nil
	}
	return []model.Evidence{evidence.NewerLackIt{Newer: model.Refs(reconciled)}}
}
