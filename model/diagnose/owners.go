package diagnose

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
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
