package kubernetes

import (
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/drain"
)

// drainWaits returns what keeps a controller from draining a Node.
func drainWaits(v model.View, node *model.Object) []model.Wait {
	if !node.Is(model.KindNode) || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	return drain.Waits(v, node.Name, func(pod *model.Object) bool { return pod.Deleting() || !drain.BelongsToNode(pod) })
}
