package diagnose

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/links"
	"github.com/limbo/limbo/model/read"
)

// awaited returns the deletions that come before an object's, or else the live objects that use it.
func (d *Diagnoser) awaited(
	v model.View, o *model.Object, finalizer string, controller model.Cause, said words, guards bool,
) []model.Wait {
	var waits []model.Wait
	for _, system := range d.Systems {
		if awaits := system.Profile().Awaits; awaits != nil {
			waits = append(waits, awaits(v, o, finalizer)...)
		}
	}
	for _, wait := range waits {
		if wait.Cause != nil && said.agreeWith(wait) {
			wait.Cause.Confidence = model.Certain
		}
	}
	waits = append(waits, waitsOn(links.DeletingDependents(v, o, finalizer), model.IsDependent)...)
	waits = append(waits, waitsOn(links.DeletingInstances(v, o), model.OfItsType)...)
	members := links.DeletingMembers(v, o)
	waits = append(waits, waitsOn(members, model.LabelledAsIts)...)
	for _, applied := range links.DeletingInventory(v, o) {
		if _, owned := applied.OwnedBy(o.UID); !owned && !slices.Contains(members, applied) {
			waits = append(waits, model.Wait{On: applied, Link: model.Link{Relation: model.InItsInventory}})
		}
	}
	if namespace := links.NamesakeNamespace(v, o); namespace != nil {
		waits = append(waits, model.Wait{On: namespace, Link: model.Link{Relation: model.NamedAsIt}})
	}
	isUsed := guards || controller.Reason == model.StillInUse
	referrers := links.Referrers(v, o, finalizer, o.Namespace)
	// To read every namespace is only worth it where something says that the object has users, and they stay.
	isKept := controller.Reason == model.StillInUse || guards && read.Overdue(v, o, d.StuckAfter)
	if len(referrers) == 0 && len(waits) == 0 && isKept && o.Namespace != "" {
		referrers = links.Referrers(v, o, finalizer, "")
	}
	referrers = model.Filter(referrers, func(referrer *model.Object) bool {
		if !referrer.Deleting() && links.IsBoundTo(v, referrer, o) {
			return said.name(referrer.Ref()) && controller.Reason == model.StillInUse
		}
		return isUsed || links.MayHold(v, referrer, o)
	})
	waits = append(waits, waitsOn(model.Filter(referrers, (*model.Object).Deleting), model.RefersToIt)...)
	if len(waits) == 0 {
		named := links.SaidAwaited(v, o, string(said+"\n"+earlierWords(controller)))
		waits = waitsOn(named, model.SaidToBeAwaited)
	}
	if staying := peersThatStay(referrers); isUsed && len(staying) > 0 {
		return append(waits, model.Because(inUse(o, staying, controller, said))...)
	}
	if len(waits) > 0 || len(referrers) == 0 {
		return waits
	}
	if bound := model.Filter(referrers, func(user *model.Object) bool { return links.Uses(v, user, o) }); len(bound) > 0 {
		referrers = bound
	}
	return model.Because(inUse(o, referrers, controller, said))
}

// waitsOn is model.WaitsOn, with the relation that each object has to the one that waits.
func waitsOn(objects []*model.Object, relation model.Relation) []model.Wait {
	waits := model.WaitsOn(objects)
	for i := range waits {
		waits[i].Link.Relation = relation
	}
	return waits
}

// peersThatStay returns the live referrers of the same type as a deleting one. What waits for that waits for them too.
func peersThatStay(referrers []*model.Object) []*model.Object {
	going := map[*model.Type]bool{}
	for _, referrer := range model.Filter(referrers, (*model.Object).Deleting) {
		going[referrer.Type] = true
	}
	return model.Filter(model.Live(referrers), func(referrer *model.Object) bool { return going[referrer.Type] })
}

// awaitedFarOff is awaited for what takes a search of the whole cluster: dependents of other projects' types, and users
// in other namespaces.
func awaitedFarOff(v model.View, o *model.Object, finalizer string, controller model.Cause, said words) []model.Wait {
	waits := waitsOn(links.DeletingDependentsAnywhere(v, o, finalizer), model.IsDependent)
	users := links.UsersElsewhere(v, o, finalizer)
	waits = append(waits, waitsOn(model.Filter(users, (*model.Object).Deleting), model.RefersToIt)...)
	if len(waits) > 0 || len(users) == 0 {
		return waits
	}
	return model.Because(inUse(o, users, controller, said))
}

func inUse(o *model.Object, users []*model.Object, controller model.Cause, said words) model.Cause {
	blamed := model.Filter(users, func(user *model.Object) bool {
		return said.name(user.Ref()) && user.Name != o.Name || said.nameKind(user.Ref()) && user.Type.Kind != o.Type.Kind
	})
	if len(blamed) > 0 {
		users = blamed
	}
	cause := about(users[0].Ref(), model.StillReferenced, controller,
		evidence.Users{Of: o.Ref(), Users: model.Refs(users)})
	cause.Fixes = []model.Fix{model.Advice(model.FixInspect, model.LookAtManifest, users[0].Ref())}
	if len(blamed) > 0 || controller.Reason == model.StillInUse {
		cause.Confidence = model.Certain
	}
	return cause
}
