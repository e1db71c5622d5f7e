// Package drain finds what keeps the Pods of a Node from being evicted.
package drain

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

// Prompt is how long a drain takes if nothing holds it up.
const Prompt = time.Minute

var kindBudget = model.Kind{Group: "policy", Kind: "PodDisruptionBudget"}

type budgetBody struct {
	Spec struct {
		Selector       *metav1.LabelSelector `json:"selector,omitempty"`
		Unhealthy      string                `json:"unhealthyPodEvictionPolicy,omitempty"`
		MaxUnavailable *intstr.IntOrString   `json:"maxUnavailable,omitempty"`
		MinAvailable   *intstr.IntOrString   `json:"minAvailable,omitempty"`
	} `json:"spec"`
	Status struct {
		Allowed int `json:"disruptionsAllowed"`
		Healthy int `json:"currentHealthy"`
		Desired int `json:"desiredHealthy"`
	} `json:"status"`
}

var (
	budgetShape    = read.Declare[budgetBody](read.Kinds(kindBudget))
	podStatusShape = read.Declare[read.Status](read.Kinds(model.KindPod))
)

func (b budgetBody) allowsNone() bool {
	return slices.Contains([]string{"0", "0%"}, b.Spec.MaxUnavailable.String()) || b.Spec.MinAvailable.String() == "100%"
}

// letsGo reports whether a budget that allows no disruption still lets a Pod be evicted, for not being ready.
func (b budgetBody) letsGo(v model.View, pod *model.Object) bool {
	isMet := b.Status.Desired > 0 && b.Status.Healthy >= b.Status.Desired
	if b.Spec.Unhealthy != "AlwaysAllow" && !isMet {
		return false
	}
	ready := podStatusShape.Assumed(v, pod).Status.Conditions.Get("Ready")
	return ready.Status != "" && !ready.True()
}

// Waits returns the budgets that allow no eviction from a Node, and the Pods there that are going.
// The drain leaves alone each Pod that evicts is false of.
func Waits(v model.View, node string, evicts func(pod *model.Object) bool) []model.Wait {
	drained := func(pod *model.Object) bool { return evicts(pod) && IsOn(v, pod, node) }
	var waits []model.Wait
	for _, budget := range read.All(v, kindBudget, "") {
		body, known := budgetShape.Of(v, budget)
		if !known || body.Status.Allowed > 0 || body.Spec.Selector == nil {
			continue
		}
		guarded := model.Filter(read.All(v, model.KindPod, budget.Namespace), func(pod *model.Object) bool {
			isCovered := read.Selects(body.Spec.Selector, pod.Labels) && countsForBudgets(v, pod)
			return isCovered && drained(pod) && !body.letsGo(v, pod)
		})
		if len(guarded) == 0 {
			continue
		}
		waits = append(waits, model.Because(model.Cause{
			Reason:     model.BudgetRefuses,
			Subject:    budget.Ref(),
			Confidence: model.Likely,
			Evidence: []model.Evidence{evidence.Budget{
				Pods: model.Refs(guarded), Node: node, Healthy: body.Status.Healthy, Desired: body.Status.Desired,
				AllowsNone: body.allowsNone(),
			}},
			Fixes: []model.Fix{model.Advice(model.FixInspect, model.Describe, budget.Ref())},
		})...)
	}
	for _, pod := range model.Filter(read.List(v, model.Query{Kind: model.KindPod, Deleting: true}), drained) {
		waits = append(waits, model.Wait{On: pod, Link: model.Link{Relation: model.RunsOnNode}})
	}
	return waits
}

// HasEnded reports whether a Node has no Pod left that a drain would wait for.
func HasEnded(v model.View, node string) bool {
	busy := read.Once(v, "drain.busy nodes", func() map[string]bool { return busyNodes(v) })
	return busy != nil && !busy[node]
}

// busyNodes returns the Nodes that have such a Pod, or nil if some Pod cannot be read.
func busyNodes(v model.View) map[string]bool {
	pods, presence := v.List(model.Query{Kind: model.KindPod})
	if presence > model.Absent {
		return nil
	}
	busy := map[string]bool{}
	for _, pod := range model.Filter(pods, Awaits) {
		body, known := read.Pod.Of(v, pod)
		if !known {
			return nil
		}
		if !body.Ended() {
			busy[body.Spec.NodeName] = true
		}
	}
	return busy
}

// Awaits reports whether a drain waits for a Pod to go.
func Awaits(pod *model.Object) bool { return pod.Deleting() || !BelongsToNode(pod) }

// IsOn reports whether a Pod is scheduled to a Node.
func IsOn(v model.View, pod *model.Object, node string) bool {
	return read.Pod.Assumed(v, pod).Spec.NodeName == node
}

// BelongsToNode is true of a DaemonSet's Pod and of a mirror Pod, which no drain evicts.
func BelongsToNode(pod *model.Object) bool {
	return IsMirror(pod) || hasOwner(pod, "DaemonSet")
}

// IsMirror is true of the Pod that stands for a static one.
func IsMirror(pod *model.Object) bool { return hasOwner(pod, model.KindNode.Kind) }

func hasOwner(pod *model.Object, kind string) bool {
	return slices.ContainsFunc(pod.Owners, func(owner model.Owner) bool { return owner.Kind == kind })
}

// countsForBudgets is false of the Pods that the server evicts without asking a budget.
func countsForBudgets(v model.View, pod *model.Object) bool {
	phase := read.Pod.Assumed(v, pod).Status.Phase
	return !pod.Deleting() && !slices.Contains([]string{"Pending", "Succeeded", "Failed"}, phase)
}
