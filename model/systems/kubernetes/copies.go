package kubernetes

import (
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

var kindVolumeSnapshot = model.Kind{Group: "snapshot.storage.k8s.io", Kind: "VolumeSnapshot"}

type dataSource struct {
	Kind string `json:"kind,omitempty"`
	Name string `json:"name,omitempty"`
}

// copyBody says what a claim is filled from, and whether that is still to come.
type copyBody struct {
	Spec struct {
		Source dataSource `json:"dataSource,omitzero"`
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
	for _, claim := range pendingCopies(v, source.Namespace)[dataSource{source.Type.Kind, source.Name}] {
		causes = append(causes, model.Cause{
			Reason:     model.CopyPending,
			Subject:    claim.Ref(),
			Confidence: model.Likely,
			Evidence:   []model.Evidence{evidence.Users{Of: source.Ref(), Users: []model.Ref{claim.Ref()}}},
			Fixes:      []model.Fix{model.Advice(model.FixInspect, model.Describe, claim.Ref())},
		})
	}
	return model.Because(causes...)
}

// pendingCopies indexes a namespace's Pending claims by their source, once for all the sources that ask.
func pendingCopies(v model.View, namespace string) map[dataSource][]*model.Object {
	return read.Once(v, "kubernetes.pending copies/"+namespace, func() map[dataSource][]*model.Object {
		bySource := map[dataSource][]*model.Object{}
		for _, claim := range read.All(v, kindClaim, namespace) {
			if body := copyShape.Assumed(v, claim); body.Status.Phase == "Pending" {
				bySource[body.Spec.Source] = append(bySource[body.Spec.Source], claim)
			}
		}
		return bySource
	})
}
