package crossplane

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/links"
	"github.com/limbo/limbo/model/read"
)

const (
	usageFinalizer = "usage.apiextensions." + domain
	composedLabel  = domain + "/composite"
)

type usageBody struct {
	Spec struct {
		By struct {
			APIVersion string `json:"apiVersion,omitempty"`
			Kind       string `json:"kind,omitempty"`
			Resource   struct {
				Name string `json:"name,omitempty"`
			} `json:"resourceRef,omitzero"`
		} `json:"by,omitzero"`
	} `json:"spec"`
}

var usageShape = read.Declare[usageBody](func(o *model.Object) bool { return o.Deleting() && o.Has(usageFinalizer) })

// usageWaits returns the using resource of a Usage that is part of a composition. Any other Usage goes at once.
func usageWaits(v model.View, usage *model.Object) []model.Wait {
	if usage.Labels.Get(composedLabel) == "" {
		return nil
	}
	by := usageShape.Assumed(v, usage).Spec.By
	kind := schema.FromAPIVersionAndKind(by.APIVersion, by.Kind).GroupKind()
	t, _ := v.Type(kind)
	if t == nil || by.Resource.Name == "" {
		return nil
	}
	var namespace string
	if t.Namespaced {
		namespace = usage.Namespace
	}
	return links.WaitForUser(usage, read.Lookup(v, kind, namespace, by.Resource.Name))
}
