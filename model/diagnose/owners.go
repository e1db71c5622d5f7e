package diagnose

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/links"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
)

// byOwner explains an operator's finalizer on an object of another project's type, which one of its resources owns.
// An operator mostly removes such a finalizer as it finalizes the owner, and at no other time.
func byOwner(v model.View, o *model.Object, finalizer string, controller model.Cause) []model.Wait {
	if v.Partial() || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	for _, reference := range o.Owners {
		key := model.Key{Kind: read.OwnerKind(v, reference), Namespace: o.Namespace, Name: reference.Name}
		project := naming.Project(key.Kind.Group)
		t, _ := v.Type(key.Kind)
		isOfFinalizer := project != "" && naming.Has(finalizer, project) ||
			slices.Contains(naming.Labels(key.Kind.Group), strings.Split(finalizer, "/")[0])
		if t == nil || t.BuiltIn() || !isOfFinalizer || project == naming.Project(o.Type.Group) {
			continue
		}
		owner, presence := read.Owner(v, o, reference)
		var cause model.Cause
		switch owns := (evidence.Owns{Dependent: o.Ref()}); {
		case presence == model.Absent:
			cause = about(model.RefTo(key, t.Version), model.OwnerMissing, controller, owns)
		case owner != nil && !owner.Deleting() && !o.Is(model.KindPod) && !read.Terminating(v, owner.Namespace):
			// Pods come and go under an owner that lives.
			cause = about(owner.Ref(), model.OwnerNotDeleted, controller, owns)
		default:
			continue
		}
		cause.Fixes = []model.Fix{model.Advice(model.FixReadLog, model.LookAtLog, o.Ref())}
		return model.Because(cause)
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
	var live []*model.Object
	v.Meanwhile(func() { live = model.Live(read.Dependents(v, o)) })
	live = model.Filter(live, func(dependent *model.Object) bool {
		return !dependent.Type.BuiltIn() || dependent.Type.Group == "apps" || dependent.Is(model.KindPod)
	})
	if len(live) == 0 {
		return nil
	}
	return []model.Evidence{evidence.LiveDependents{Of: o.Ref(), Dependents: model.Refs(live)}}
}
