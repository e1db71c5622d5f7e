// Package kubernetes knows how Kubernetes itself deletes: the garbage collector, Namespaces,
// CRDs, volumes, Pods, and the webhooks and APIs that get in their way.
package kubernetes

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
)

const admissionGroup = "admissionregistration.k8s.io"

var (
	kindNode          = model.Kind{Kind: "Node"}
	kindClaim         = model.Kind{Kind: "PersistentVolumeClaim"}
	kindVolume        = model.Kind{Kind: "PersistentVolume"}
	kindService       = model.Kind{Kind: "Service"}
	kindEndpoints     = model.Kind{Kind: "Endpoints"}
	kindEndpointSlice = model.Kind{Group: "discovery.k8s.io", Kind: "EndpointSlice"}
	kindAttachment    = model.Kind{Group: "storage.k8s.io", Kind: "VolumeAttachment"}
	kindValidating    = model.Kind{Group: admissionGroup, Kind: "ValidatingWebhookConfiguration"}
	kindMutating      = model.Kind{Group: admissionGroup, Kind: "MutatingWebhookConfiguration"}
	kindPolicy        = model.Kind{Group: admissionGroup, Kind: "ValidatingAdmissionPolicy"}
	kindPolicyBinding = model.Kind{Group: admissionGroup, Kind: "ValidatingAdmissionPolicyBinding"}
)

const (
	claimProtection      = "kubernetes.io/pvc-protection"
	volumeProtection     = "kubernetes.io/pv-protection"
	provisionerFinalizer = "external-provisioner.volume.kubernetes.io/finalizer"
	attacherPrefix       = "external-attacher/"
	jobTracking          = "batch.kubernetes.io/job-tracking"
)

// System is core Kubernetes. It goes last in the list of systems.
type System struct{}

// Profile implements model.System. The catalogue has the built-in finalizers.
func (System) Profile() model.Profile { return model.Profile{Name: "kubernetes"} }

// Waits implements model.System.
func (System) Waits(v model.View, o *model.Object, hold model.Hold) ([]model.Wait, bool) {
	var waits []model.Wait
	switch finalizer := hold.Finalizer; {
	case hold.Grace:
		return model.Because(graceCause(v, o)), true
	case finalizer == model.FinalizerForeground:
		return foregroundWaits(v, o), true
	case finalizer == model.FinalizerOrphan:
		return orphanWaits(v, o), true
	case hold.InSpec && finalizer == model.FinalizerNamespace:
		return namespaceWaits(v, o), true
	case o.Is(model.KindCRD) && finalizer == model.FinalizerCRD:
		return crdWaits(v, o), true
	case o.Is(kindClaim) && finalizer == claimProtection:
		return claimWaits(v, o), true
	case o.Is(kindVolume) && finalizer == volumeProtection:
		return volumeWaits(v, o), true

	// These have a controller of their own to ask after, once nothing comes before them.
	case o.Is(kindVolume) && finalizer == provisionerFinalizer:
		waits = volumeWaits(v, o)
	case o.Is(kindVolume) && strings.HasPrefix(finalizer, attacherPrefix):
		waits = attachmentWaits(v, o)
	case o.Is(kindAttachment) && strings.HasPrefix(finalizer, attacherPrefix):
		waits = detachWaits(v, o)
	case o.Is(model.KindPod) && finalizer == jobTracking:
		return nil, o.Termination.Grace > 0
	}
	return waits, len(waits) > 0
}

// Obstacles implements model.Obstructor.
func (System) Obstacles(v model.View, o *model.Object, hold model.Hold) []model.Cause {
	if hold.Grace && !model.Overdue(v, o, 0) {
		return nil
	}
	request := admission{object: o, operation: opUpdate}
	switch {
	case hold.Finalizer == "":
		request.operation = opDelete
	case hold.InSpec:
		request.subresource = "finalize"
	}
	causes := slices.Concat(webhookCauses(v, request), conversionCauses(v, o))
	if request.operation == opUpdate {
		causes = append(causes, strandedCauses(v, o)...)
	}
	if hold.InSpec && hold.Finalizer == model.FinalizerNamespace {
		causes = append(causes, unavailableAPIs(v, o)...)
	}
	return causes
}

// Shapes implements model.Shaper.
func (System) Shapes(o *model.Object) []any {
	switch o.Type.GroupKind() {
	case model.KindNamespace:
		return []any{&model.NamespaceBody{}}
	case model.KindPod:
		return []any{&model.PodBody{}, &podVolumes{}}
	case model.KindCRD:
		return []any{&crdBody{}}
	case model.KindAPIService:
		return []any{&apiServiceBody{}}
	case kindNode:
		return []any{&model.StatusBody{}}
	case kindClaim:
		return []any{&claimBody{}}
	case kindVolume:
		return []any{&volumeBody{}}
	case kindAttachment:
		return []any{&attachmentBody{}}
	case kindService:
		return []any{&serviceBody{}}
	case kindEndpoints, kindEndpointSlice:
		return []any{&endpointsBody{}}
	case kindValidating, kindMutating:
		return []any{&webhooksBody{}}
	case kindPolicy, kindPolicyBinding:
		return []any{&policyBody{}}
	}
	return nil
}
