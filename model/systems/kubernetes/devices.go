package kubernetes

import (
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

var kindResourceClaim = model.Kind{Group: "resource.k8s.io", Kind: "ResourceClaim"}

type resourceClaimBody struct {
	Status struct {
		ReservedFor []struct {
			Resource string    `json:"resource"`
			Name     string    `json:"name"`
			UID      model.UID `json:"uid"`
		} `json:"reservedFor,omitempty"`
	} `json:"status,omitzero"`
}

var resourceClaimShape = read.Declare[resourceClaimBody](read.Kinds(kindResourceClaim))

// reservationWaits returns the Pods that a ResourceClaim is reserved for. Unlike a volume's claim, it is not held by
// one that has ended.
func reservationWaits(v model.View, claim *model.Object) []model.Wait {
	if !claim.Is(kindResourceClaim) || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	var waits, stale []model.Wait
	onlyPods := true
	for _, reserved := range resourceClaimShape.Assumed(v, claim).Status.ReservedFor {
		key := model.Key{Kind: model.KindPod, Namespace: claim.Namespace, Name: reserved.Name}
		_, presence := v.Get(key)
		pod := read.Lookup(v, key.Kind, key.Namespace, key.Name)
		switch {
		case reserved.Resource != "pods":
			onlyPods = false
		case presence == model.Absent && !v.Partial():
			stale = append(stale, model.Because(staleReservation(claim, key))...)
		case pod == nil || pod.UID != reserved.UID || isDone(v, pod):
		case onItsWay(v, pod):
			waits = append(waits, leavingPodWaits(v, pod)...)
		default:
			waits = append(waits, model.Because(stillReferenced(claim, pod))...)
		}
	}
	// The controller drops no reservation of a claim that has another consumer.
	if len(waits) == 0 && onlyPods {
		return stale
	}
	return waits
}

// leavingPodWaits passes over a Pod on a lost node, since that Pod may be waiting for its claim in turn.
func leavingPodWaits(v model.View, pod *model.Object) []model.Wait {
	if pod.Deleting() {
		if lostNode := endWaits(v, pod); len(lostNode) > 0 {
			return lostNode
		}
	}
	return []model.Wait{{On: pod, Link: model.Link{Relation: model.RefersToIt}}}
}

// isDone reports whether a Pod has ended, or can never start.
func isDone(v model.View, pod *model.Object) bool {
	body := read.Pod.Assumed(v, pod)
	return body.Ended() || pod.Deleting() && body.Spec.NodeName == ""
}

// staleReservation is only likely, since the controller mostly drops one as soon as its Pod has gone.
func staleReservation(claim *model.Object, pod model.Key) model.Cause {
	return model.Cause{
		Reason:     model.OwnerMissing,
		Subject:    model.RefTo(pod, "v1"),
		Confidence: model.Likely,
		Evidence:   []model.Evidence{evidence.Reserved{Claim: claim.Ref()}},
		Fixes:      []model.Fix{model.Advice(model.FixInspect, model.LookAtManifest, claim.Ref())},
	}
}
