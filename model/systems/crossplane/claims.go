package crossplane

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

const claimFinalizer = "finalizer.apiextensions." + domain

type claimBody struct {
	Spec struct {
		DeletePolicy model.Policy `json:"compositeDeletePolicy,omitempty"`
		Composite    struct {
			APIVersion string `json:"apiVersion"`
			Kind       string `json:"kind"`
			Name       string `json:"name"`
		} `json:"resourceRef,omitzero"`
	} `json:"spec"`
}

var claimShape = read.Declare[claimBody](func(o *model.Object) bool { return o.Deleting() && o.Has(claimFinalizer) })

// compositeWaits returns the composite that a claim has deleted in the foreground. Otherwise a claim does not wait.
func compositeWaits(v model.View, claim *model.Object) []model.Wait {
	spec := claimShape.Assumed(v, claim).Spec
	if spec.DeletePolicy != model.Foreground || spec.Composite.Name == "" {
		return nil
	}
	kind := schema.FromAPIVersionAndKind(spec.Composite.APIVersion, spec.Composite.Kind).GroupKind()
	composite := read.Lookup(v, kind, "", spec.Composite.Name)
	if composite == nil || !composite.Deleting() {
		return nil
	}
	return []model.Wait{{On: composite, Link: model.Link{Relation: model.ItsComposite}}}
}
