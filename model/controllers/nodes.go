package controllers

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
)

// nodeBound holds the fields in which a custom resource names the node that it lives on.
type nodeBound struct {
	Spec struct {
		NodeName    string `json:"nodeName,omitempty"`
		OwnerNodeID string `json:"ownerNodeID,omitempty"`
	} `json:"spec,omitzero"`
}

var nodeBoundShape = read.Declare[nodeBound](func(o *model.Object) bool { return !o.Type.BuiltIn() })

// nodeAgent returns the DaemonSet of the project that may update the type, or nil.
func (l lineup) nodeAgent() *model.Object {
	for _, c := range slices.Concat(l.best, l.doubtful) {
		if c.workload.Is(kindDaemonSet) && (c.level >= rights.Wildcard || c.isNamed()) {
			return c.workload
		}
	}
	return nil
}

// lostNode returns the cause for an object whose node has gone, and with it the Pod that would release it.
func lostNode(v model.View, o, agent *model.Object) (model.Cause, bool) {
	if agent == nil || v.Partial() || !v.Origin().Has(model.FacetReferences) {
		return model.Cause{}, false
	}
	spec := nodeBoundShape.Assumed(v, o).Spec
	node := model.Key{Kind: model.KindNode, Name: cmp.Or(spec.NodeName, spec.OwnerNodeID)}
	if len(validation.IsDNS1123Subdomain(node.Name)) > 0 {
		return model.Cause{}, false
	}
	_, presence := v.Get(node)
	return model.Cause{
		Reason:     model.NodeAgentMissing,
		Subject:    model.RefTo(node, "v1"),
		Confidence: model.Likely,
		Evidence:   []model.Evidence{evidence.OnNode{Object: o.Ref(), DaemonSet: agent.Ref()}},
		Fixes:      []model.Fix{model.Advice(model.FixInspect, model.LookAtManifest, o.Ref())},
	}, presence == model.Absent
}
