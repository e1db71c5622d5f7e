package kubernetes

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

type budgetBody struct {
	Spec struct {
		Selector *metav1.LabelSelector `json:"selector,omitempty"`
	} `json:"spec"`
	Status struct {
		Allowed int `json:"disruptionsAllowed"`
		Healthy int `json:"currentHealthy"`
		Desired int `json:"desiredHealthy"`
	} `json:"status"`
}

var budgetShape = read.Declare[budgetBody](read.Kinds(kindBudget))

// drainWaits returns what keeps a Node from being drained: budgets that allow no eviction, and Pods that are going.
func drainWaits(v model.View, node *model.Object) []model.Wait {
	if !node.Is(model.KindNode) || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	onNode := func(pod *model.Object) bool { return read.Pod.Assumed(v, pod).Spec.NodeName == node.Name }
	var waits []model.Wait
	for _, budget := range read.All(v, kindBudget, "") {
		body, known := budgetShape.Of(v, budget)
		if !known || body.Status.Allowed > 0 || body.Spec.Selector == nil {
			continue
		}
		guarded := model.Filter(read.All(v, model.KindPod, budget.Namespace), func(pod *model.Object) bool {
			return selects(body.Spec.Selector, pod.Labels) && isEvicted(v, pod) && onNode(pod)
		})
		if len(guarded) == 0 {
			continue
		}
		waits = append(waits, model.Because(model.Cause{
			Reason:     model.BudgetRefuses,
			Subject:    budget.Ref(),
			Confidence: model.Likely,
			Evidence: []model.Evidence{evidence.Budget{
				Pods: model.Refs(guarded), Node: node.Name, Healthy: body.Status.Healthy, Desired: body.Status.Desired,
			}},
			Fixes: []model.Fix{model.Advice(model.FixInspect, model.Describe, budget.Ref())},
		})...)
	}
	for _, pod := range model.Filter(read.List(v, model.Query{Kind: model.KindPod, Deleting: true}), onNode) {
		waits = append(waits, model.Wait{On: pod, Link: model.Link{Relation: model.RunsOnNode}})
	}
	return waits
}

// isEvicted reports whether a drain asks for a Pod's eviction, and a budget has a say in it.
func isEvicted(v model.View, pod *model.Object) bool {
	stays := func(owner model.Owner) bool { return owner.Kind == "DaemonSet" || owner.Kind == model.KindNode.Kind }
	if pod.Deleting() || slices.ContainsFunc(pod.Owners, stays) {
		return false
	}
	return !slices.Contains([]string{"Pending", "Succeeded", "Failed"}, read.Pod.Assumed(v, pod).Status.Phase)
}
