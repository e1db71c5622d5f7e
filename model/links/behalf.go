package links

import (
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

var finalUID = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

// KeptFor returns the other object whose UID ends a finalizer, among the types of the finalizer's API group, or nil.
// A controller adds such a finalizer for each user, and removes it as it finalizes that one.
func KeptFor(v model.View, o *model.Object, finalizer string) *model.Object {
	uid := model.UID(finalUID.FindString(finalizer))
	if uid == "" || uid == o.UID || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	group, _, _ := strings.Cut(finalizer, "/")
	for _, t := range v.Types() {
		if t.Group != group || !isListed(v, t, "") {
			continue
		}
		if user := byUID(v, t)[uid]; user != nil && mayUse(v, user, o, finalizer) {
			return user
		}
	}
	return nil
}

var speaksOfUse = regexp.MustCompile(`(?i)\b(in-?use|use[dr]|usage|protect\w*|ref\w*)\b`)

// mayUse is false where nothing but the UID links two objects: it may be that of the operator's own installation.
func mayUse(v model.View, user, o *model.Object, finalizer string) bool {
	return user.Deleting() || speaksOfUse.MatchString(finalizer) ||
		slices.Contains(Referrers(v, o, finalizer, user.Namespace), user)
}

func byUID(v model.View, t *model.Type) map[model.UID]*model.Object {
	return read.Once(v, "links.uids/"+t.Name(), func() map[model.UID]*model.Object {
		objects := map[model.UID]*model.Object{}
		for _, o := range read.Visible(v, t.GroupKind(), "") {
			objects[o.UID] = o
		}
		return objects
	})
}

// WaitForUser is the wait of an object that is kept until its user has gone. There is none for a nil user.
func WaitForUser(o, user *model.Object) []model.Wait {
	switch {
	case user == nil:
		return nil
	case user.Deleting():
		return []model.Wait{{On: user, Link: model.Link{Relation: model.KeptForIt}}}
	}
	return model.Because(model.Cause{
		Reason:     model.UserNotDeleted,
		Subject:    user.Ref(),
		Confidence: model.Likely,
		Evidence:   []model.Evidence{evidence.Keeps{Kept: o.Ref()}},
		Fixes:      []model.Fix{model.Advice(model.FixInspect, model.LookAtManifest, user.Ref())},
	})
}
