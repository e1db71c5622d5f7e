package links

import (
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/symptom"
)

// mostSearched is how many objects of a project are read in search of a user that nothing has spoken of.
const mostSearched = 300

// MayHold reports whether a referrer may hold an object up, where nothing says that the object has users.
// A backup is there to outlast what it names, and what has been applied from a source does without it.
func MayHold(v model.View, referrer, o *model.Object) bool {
	isSource := namesBy(v, referrer, o, func(r Reference) bool { return source.MatchString(r.Field) })
	outlasts := strings.HasSuffix(referrer.Type.Kind, "Backup") && !referrer.Deleting()
	return !isSource && !outlasts && Surely(v, referrer, o)
}

// UsersElsewhere returns the objects in any namespace that surely name one, if its project has few enough.
func UsersElsewhere(v model.View, o *model.Object, finalizer string) []*model.Object {
	if o.Namespace == "" || o.Type.BuiltIn() || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	count := 0
	for _, t := range family(v, o.Type, finalizer) {
		if isListed(v, t, "") {
			count += len(read.Visible(v, t.GroupKind(), ""))
		}
		if count > mostSearched {
			return nil
		}
	}
	return model.Filter(Referrers(v, o, finalizer, ""), func(referrer *model.Object) bool {
		return MayHold(v, referrer, o) && (referrer.Deleting() || !IsBoundTo(v, referrer, o))
	})
}

// AbsentKindIn returns a kind of an object's project that a text spells out, if the cluster has no object of any such.
func AbsentKindIn(v model.View, o *model.Object, finalizer, text string) (string, bool) {
	var absent string
	for _, t := range family(v, o.Type, finalizer) {
		if t.Kind == o.Type.Kind || !symptom.Mentions(text, t.Kind) && !symptom.Mentions(text, t.Kind+"s") {
			continue
		}
		if v.Partial() || !isListed(v, t, "") || len(read.Visible(v, t.GroupKind(), "")) > 0 {
			return "", false
		}
		absent = t.Kind
	}
	return absent, absent != ""
}

// DeletingDependentsAnywhere looks among every type for those of a cluster-scoped object, which is costly.
func DeletingDependentsAnywhere(v model.View, o *model.Object, finalizer string) []*model.Object {
	if o.Namespace != "" || o.Type.BuiltIn() || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	var owned []*model.Object
	v.Optionally(func() { owned, _ = v.List(model.Query{Owner: o.UID}) })
	return awaitedAmong(v, owned, o, finalizer)
}
