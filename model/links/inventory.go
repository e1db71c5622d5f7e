package links

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// listed is an entry of an inventory.
type listed struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Group      string `json:"group,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name,omitempty"`
}

// inventoryBody holds the list in which a delivery tool keeps what it has applied, and does not own.
type inventoryBody struct {
	Status struct {
		Resources []listed `json:"resources,omitempty"`
	} `json:"status,omitzero"`
}

var inventoryShape = read.Declare[inventoryBody](func(o *model.Object) bool { return !o.Type.BuiltIn() })

func (l listed) key() model.Key {
	group := groupOf(l.APIVersion, l.Group)
	return model.Key{Kind: model.Kind{Group: group, Kind: l.Kind}, Namespace: l.Namespace, Name: l.Name}
}

// DeletingInventory returns the objects that another lists as its own, and that are being deleted.
func DeletingInventory(v model.View, o *model.Object) []*model.Object {
	if o.Type.BuiltIn() || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	entries := inventoryShape.Assumed(v, o).Status.Resources
	if len(entries) == 0 {
		return nil
	}
	var scopes []model.Query
	isListed := map[model.Key]bool{}
	for _, entry := range entries {
		key := entry.key()
		isListed[key] = true
		scope := model.Query{Kind: key.Kind, Namespace: key.Namespace, Deleting: true}
		isValid := entry.Kind != "" && (key.Namespace == "" || validName.MatchString(key.Namespace))
		if isValid && !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	var deleting []*model.Object
	v.Optionally(func() {
		for _, scope := range scopes {
			found, _ := v.List(scope)
			deleting = append(deleting, found...)
		}
	})
	model.SortObjects(deleting)
	return model.Filter(slices.Compact(deleting), func(other *model.Object) bool {
		return isListed[other.Key()] && other != o
	})
}
