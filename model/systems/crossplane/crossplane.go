// Package crossplane knows what a claim and a Usage wait for, and how Crossplane is paused.
// A pause spares nothing: it holds a deletion, which then goes on.
package crossplane

import (
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

const (
	domain           = "crossplane.io"
	pausedAnnotation = domain + "/paused"
	managedFinalizer = "finalizer.managedresource." + domain
)

// System is Crossplane. The catalogue has its finalizers.
type System struct{ model.Passive }

var annotations = []string{pausedAnnotation}

// Profile implements model.System.
func (System) Profile() model.Profile {
	return model.Profile{Name: "crossplane", Annotations: annotations, Awaits: awaits}
}

func awaits(v model.View, o *model.Object, finalizer string) []model.Wait {
	switch {
	case !v.Origin().Has(model.FacetReferences):
		return nil
	case finalizer == claimFinalizer:
		return compositeWaits(v, o)
	case finalizer == usageFinalizer:
		return usageWaits(v, o)
	}
	return nil
}

type managedBody struct {
	Spec struct {
		// ManagementPolicies is nil where the field is absent, and pauses only where it is empty.
		ManagementPolicies *[]string `json:"managementPolicies,omitempty"`
	} `json:"spec"`
}

var managedShape = read.Declare[managedBody](func(o *model.Object) bool { return o.Has(managedFinalizer) })

// Obstacles implements model.System.
func (System) Obstacles(v model.View, o *model.Object, hold model.Hold) []model.Cause {
	if !strings.HasSuffix(hold.Finalizer, "."+domain) {
		return nil
	}
	cause := model.Cause{Subject: o.Ref(), Confidence: model.Certain}
	if o.Annotations.Get(pausedAnnotation) == "true" {
		cause.Reason = model.ReconcilePaused
		cause.Fixes = []model.Fix{
			model.NewFix(model.FixUnpause, model.PatchStep(o, model.RemoveAnnotation(pausedAnnotation))),
		}
		return []model.Cause{cause}
	}
	if policies := managedShape.Assumed(v, o).Spec.ManagementPolicies; policies != nil && len(*policies) == 0 {
		cause.Reason = model.NoManagementPolicies
		cause.Fixes = []model.Fix{model.Advice(model.FixInspect, model.LookAtManifest, o.Ref())}
		return []model.Cause{cause}
	}
	return nil
}
