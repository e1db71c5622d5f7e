package read

import (
	"strings"

	"github.com/limbo/limbo/model"
)

const openShiftAuthorization = "authorization.openshift.io"

// Original returns the stored object that an OpenShift Project, role or binding is another view of, and any other
// object as it is. Whatever is done to the view is done to the original, also where that cannot be read.
func Original(v model.View, o *model.Object) *model.Object {
	var stored *model.Type
	switch {
	case o.Is(model.KindProject):
		stored = &model.Type{Version: "v1", Kind: model.KindNamespace.Kind, Resource: "namespaces", Context: o.Context()}
	case o.Type.Group == openShiftAuthorization && strings.Contains(o.Type.Kind, "Role") &&
		!strings.HasSuffix(o.Type.Kind, "Restriction"):
		stored = new(*o.Type)
		stored.Group = model.GroupRBAC
	default:
		return o
	}
	if original := Lookup(v, stored.GroupKind(), o.Namespace, o.Name); original != nil && original.UID == o.UID {
		return original
	}
	original := o.Clone()
	original.Type = stored
	return original
}

// OwnerKind returns the kind that an owner reference resolves to. The garbage collector also takes a kind
// that is all in lower case, but no other spelling.
func OwnerKind(v model.View, owner model.Owner) model.Kind {
	kind := owner.Key().Kind
	if kind.Kind != strings.ToLower(kind.Kind) {
		return kind
	}
	for _, t := range v.Types() {
		if t.Group == kind.Group && strings.EqualFold(t.Kind, kind.Kind) {
			return t.GroupKind()
		}
	}
	return kind
}
