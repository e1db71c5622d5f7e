package links

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/read"
)

// DeletingLabelled returns what has been deleted beside an object since that was, and has its name in a label of its
// API group. That is how a controller marks what it makes and does not own.
func DeletingLabelled(v model.View, o *model.Object) []*model.Object {
	if !mayLabel(v, o) {
		return nil
	}
	if read.Terminating(v, o.Namespace) {
		// Then the Namespace has deleted them, and not the controller.
		return nil
	}
	prefix, kind := o.Type.Group+"/", strings.ToLower(o.Type.Kind)
	var marks []pairs.Pair
	for _, key := range []string{"name", kind, kind + "-name"} {
		// A label that the object has too marks them all as another's.
		if label := (pairs.Pair{Key: prefix + key, Value: o.Name}); !slices.Contains(o.Labels, label) {
			marks = append(marks, label)
		}
	}
	return model.Filter(deletingWithValue(v, o.Namespace, o.Name), func(other *model.Object) bool {
		isMarked := slices.ContainsFunc(marks, func(mark pairs.Pair) bool { return slices.Contains(other.Labels, mark) })
		home := other.Labels.Get(prefix + "namespace")
		isOfNamesake := home != "" && home != o.Namespace
		isLater := !other.Termination.Requested().Before(o.Termination.Requested())
		return isMarked && isLater && !isOfNamesake && mayGoFirst(v, other, o)
	})
}

// An ApplySet's parent has the first label, and its members the same value under the second.
const applySetID, applySetPartOf = "applyset.kubernetes.io/id", "applyset.kubernetes.io/part-of"

const uuidLength = 36

// DeletingMembers returns what is being deleted beside an object, and is marked as its own beyond doubt: by its UID
// in a label, or as a member of its ApplySet. Its dependents are left out.
func DeletingMembers(v model.View, o *model.Object) []*model.Object {
	if !mayLabel(v, o) {
		return nil
	}
	var members []*model.Object
	// A dump that was written by hand may have a UID that any label could have.
	if len(o.UID) >= uuidLength {
		members = append(members, deletingWithValue(v, o.Namespace, string(o.UID))...)
	}
	if id := o.Labels.Get(applySetID); id != "" {
		isPart := func(other *model.Object) bool { return other.Labels.Get(applySetPartOf) == id }
		members = append(members, model.Filter(deletingWithValue(v, o.Namespace, id), isPart)...)
	}
	model.SortObjects(members)
	return model.Filter(slices.Compact(members), func(member *model.Object) bool {
		_, owned := member.OwnedBy(o.UID)
		return !owned && mayGoFirst(v, member, o)
	})
}

// mayGoFirst is false of what an object's cleanup reads and of its owners, which wait for it instead.
func mayGoFirst(v model.View, other, o *model.Object) bool {
	_, owns := o.OwnedBy(other.UID)
	return other != o && !owns && !isSupply(other) && !needs(v, o, other)
}

func mayLabel(v model.View, o *model.Object) bool {
	return !o.Type.BuiltIn() && o.Namespace != "" && v.Origin().Has(model.FacetReferences)
}

// deletingWithValue returns what is being deleted in a namespace, and has a label with a certain value.
func deletingWithValue(v model.View, namespace, value string) []*model.Object {
	var byValue map[string][]*model.Object
	v.Meanwhile(func() {
		byValue = read.Once(v, "links.deleting by label/"+namespace, func() map[string][]*model.Object {
			found := map[string][]*model.Object{}
			deleting, _ := v.List(model.Query{Namespace: namespace, Deleting: true})
			for _, o := range deleting {
				for _, label := range o.Labels {
					if others := found[label.Value]; len(others) == 0 || others[len(others)-1] != o {
						found[label.Value] = append(others, o)
					}
				}
			}
			return found
		})
	})
	return byValue[value]
}
