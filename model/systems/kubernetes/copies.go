package kubernetes

import (
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

var kindVolumeSnapshot = model.Kind{Group: "snapshot.storage.k8s.io", Kind: "VolumeSnapshot"}

// copyBody says what a claim is filled from, and whether that is still to come.
type copyBody struct {
	Spec struct {
		Source struct {
			Kind string `json:"kind,omitempty"`
			Name string `json:"name,omitempty"`
		} `json:"dataSource,omitzero"`
	} `json:"spec"`
	Status struct {
		Phase string `json:"phase,omitempty"`
	} `json:"status,omitzero"`
}

var copyShape = read.Declare[copyBody](read.Kinds(kindClaim))

// copyWaits returns the pending claims that are to be filled from a snapshot or a claim, which is kept for them.
func copyWaits(v model.View, source *model.Object) []model.Wait {
	if !source.Is(kindVolumeSnapshot) && !source.Is(kindClaim) || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	var causes []model.Cause
	for _, claim := range read.All(v, kindClaim, source.Namespace) {
		body := copyShape.Assumed(v, claim)
		from := body.Spec.Source
		if from.Kind == source.Type.Kind && from.Name == source.Name && body.Status.Phase == "Pending" {
			causes = append(causes, model.Cause{
				Reason:     model.CopyPending,
				Subject:    claim.Ref(),
				Confidence: model.Likely,
				Evidence:   []model.Evidence{evidence.Users{Of: source.Ref(), Users: []model.Ref{claim.Ref()}}},
				Fixes:      []model.Fix{model.Advice(model.FixInspect, model.Describe, claim.Ref())},
			})
		}
	}
	return model.Because(causes...)
}
