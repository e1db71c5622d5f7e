package controllers

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// staticPod returns the Pod that last held a Lease of the control plane, where the cluster shows one, or nil.
// It is named after its component and its node, and the holder's identity starts with the node.
func staticPod(v model.View, entry model.FinalizerEntry) *model.Object {
	if entry.Lease == "" || entry.Namespace != metav1.NamespaceSystem {
		return nil
	}
	lease := read.Lookup(v, model.KindLease, entry.Namespace, entry.Lease)
	if lease == nil {
		return nil
	}
	return read.Lookup(v, model.KindPod, entry.Namespace, entry.Lease+"-"+leaseShape.Assumed(v, lease).holder())
}

// StaticSpeakers returns the log of the static Pod that holds a Lease of the control plane.
func StaticSpeakers(v model.View, entry model.FinalizerEntry) []model.LogWant {
	pod := staticPod(v, entry)
	if pod == nil {
		return nil
	}
	return []model.LogWant{{Pod: pod.Ref(), Container: entry.Lease}}
}

// withStaticPod adds to an expired Lease why the static Pod that held it is not ready, if that shows.
func withStaticPod(v model.View, byLease model.Cause, entry model.FinalizerEntry) model.Cause {
	if byLease.Reason != model.LeaseExpired || !v.Origin().Has(model.FacetRights) {
		return byLease
	}
	var pod *model.Object
	var health podHealth
	model.Track(v, func() {
		v.Optionally(func() {
			if pod = staticPod(v, entry); pod != nil {
				health, _ = podHealthShape.Of(v, pod)
			}
		})
	})
	if pod == nil {
		return byLease
	}
	if trouble, found := health.trouble(pod); found {
		byLease.Evidence = append(byLease.Evidence, trouble)
		byLease.Fixes = []model.Fix{model.Advice(model.FixRestore, model.Describe, pod.Ref())}
	}
	return byLease
}
