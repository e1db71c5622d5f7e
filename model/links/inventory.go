package links

import (
	"slices"
	"strings"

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
	Spec struct {
		Destination destination `json:"destination,omitzero"`
	} `json:"spec,omitzero"`
	Status struct {
		Resources []listed `json:"resources,omitempty"`
	} `json:"status,omitzero"`
}

// destination is the cluster that Argo CD applies to.
type destination struct {
	Server string `json:"server,omitempty"`
	Name   string `json:"name,omitempty"`
}

func (d destination) isElsewhere() bool {
	isLocal := d.Server == "" || strings.HasPrefix(d.Server, "https://kubernetes.default.svc")
	return !isLocal || d.Name != "" && d.Name != "in-cluster"
}

var inventoryShape = read.DeclareCut(func(o *model.Object) bool { return !o.Type.BuiltIn() }, onlyLocal)

// onlyLocal leaves out what is on another cluster, where this one may have namesakes, and that cluster's address.
func onlyLocal(_ model.View, _ *model.Object, whole inventoryBody) inventoryBody {
	var local inventoryBody
	if !whole.Spec.Destination.isElsewhere() {
		local.Status = whole.Status
	}
	return local
}

func (l listed) key() model.Key {
	group := groupOf(l.APIVersion, l.Group)
	return model.Key{Kind: model.Kind{Group: group, Kind: l.Kind}, Namespace: l.Namespace, Name: l.Name}
}

// DeletingInventory returns the objects that another lists as its own, and that are being deleted.
func DeletingInventory(v model.View, o *model.Object) []*model.Object {
	if o.Type.BuiltIn() || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	entries := onlyLocal(v, o, inventoryShape.Assumed(v, o)).Status.Resources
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
