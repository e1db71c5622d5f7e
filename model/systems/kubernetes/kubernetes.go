// Package kubernetes knows how Kubernetes itself deletes: the garbage collector, Namespaces,
// CRDs, volumes, Pods, and the webhooks and APIs that get in their way.
package kubernetes

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/links"
	"github.com/limbo/limbo/model/read"
)

const admissionGroup = "admissionregistration.k8s.io"

var (
	kindClaim         = model.Kind{Kind: "PersistentVolumeClaim"}
	kindEndpoints     = model.Kind{Kind: "Endpoints"}
	kindStatefulSet   = model.Kind{Group: "apps", Kind: "StatefulSet"}
	kindJob           = model.Kind{Group: "batch", Kind: "Job"}
	kindEndpointSlice = model.Kind{Group: "discovery.k8s.io", Kind: "EndpointSlice"}
	kindAttachment    = model.Kind{Group: "storage.k8s.io", Kind: "VolumeAttachment"}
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

var annotations = append([]string{loosenedPrefix, accountPrefix, doNotDisrupt}, links.DeletionSecrets...)

// Profile implements model.System. The catalogue has the built-in finalizers.
func (System) Profile() model.Profile {
	return model.Profile{
		Name:        "kubernetes",
		Annotations: annotations,
		Preserver:   retainer{},
		Refuser:     refuser,
		Outages:     quotedOutages,
		Mended:      mendedWebhook,
		Needs:       needs,
		Refusals:    refusals,
		Awaits: func(v model.View, o *model.Object, finalizer string) []model.Wait {
			return slices.Concat(drainWaits(v, o, finalizer), snapshotWaits(v, o, finalizer),
				copyWaits(v, o), endWaits(v, o), reservationWaits(v, o), userWaits(v, o, finalizer))
		},
		Suspects: func(v model.View, o *model.Object, finalizer string) []model.Evidence {
			return slices.Concat(untestedWebhooks(v, o), lostJob(v, o, finalizer))
		},
		AtStake:  volumesAtStake,
		Loosened: loosenedGuards,
	}
}

// Cleanup implements model.System.
func (System) Cleanup(v model.View, o *model.Object, hold model.Hold) (model.Cleanup, bool) {
	var waits []model.Wait
	switch finalizer := hold.Finalizer; {
	case hold.Grace:
		return model.Cleanup{Waits: model.Because(graceCause(v, o))}, true
	case hold.InSpec && (finalizer == model.FinalizerForeground || finalizer == model.FinalizerOrphan):
		// The garbage collector reads metadata.finalizers only.
		misplaced := model.Cause{Reason: model.MisplacedFinalizer, Finalizer: finalizer, Confidence: model.Certain}
		waits = model.Because(misplaced)
	case finalizer == model.FinalizerForeground:
		return foregroundCleanup(v, o), true
	case finalizer == model.FinalizerOrphan:
		waits = orphanWaits(v, o)
		if len(waits) == 0 {
			waits = stalledCollector(v, o)
		}
		return model.Cleanup{Waits: waits, Done: len(read.Dependents(v, o)) == 0}, true
	case hold.InSpec && finalizer == model.FinalizerNamespace:
		return namespaceCleanup(v, o), true
	case o.Is(model.KindCRD) && finalizer == model.FinalizerCRD:
		return crdCleanup(v, o), true
	case o.Is(kindClaim) && finalizer == claimProtection:
		return guard(claimWaits(v, o)), true
	case o.Is(model.KindVolume) && finalizer == volumeProtection:
		return guard(volumeWaits(v, o)), true
	case o.Is(model.KindPod) && finalizer == jobTracking:
		return jobTrackingCleanup(v, o), true

	// These have a controller of their own to ask after, once nothing comes before them.
	case o.Is(model.KindVolume) && deletesDisk(finalizer):
		waits = volumeWaits(v, o)
	case o.Is(model.KindVolume) && strings.HasPrefix(finalizer, attacherPrefix):
		waits = attachmentWaits(v, o)
	case o.Is(kindAttachment) && strings.HasPrefix(finalizer, attacherPrefix):
		waits = detachWaits(v, o)
	}
	return model.Cleanup{Waits: waits}, len(waits) > 0
}

// guard is the cleanup of a finalizer that only waits for an object's users.
func guard(users []model.Wait) model.Cleanup {
	return model.Cleanup{Waits: users, Done: len(users) == 0}
}

// Obstacles implements model.System.
func (System) Obstacles(v model.View, o *model.Object, hold model.Hold) []model.Cause {
	if hold.Grace && !read.Overdue(v, o, 0) {
		return nil
	}
	request := admission{object: o, operation: opUpdate}
	switch {
	case hold.Finalizer == "":
		request.operation = opDelete
	case hold.InSpec:
		request.subresource = "finalize"
	}
	// Each rule answers for its own reads, so that one which is forbidden casts no doubt on the others.
	rules := []obstacleRule{
		unlessBypassed(webhookCauses), unlessBypassed(policyCauses), conversionCauses, strandedCauses,
	}
	if hold.InSpec && hold.Finalizer == model.FinalizerNamespace {
		rules = append(rules, unavailableAPIs)
	}
	var causes []model.Cause
	for _, rule := range rules {
		causes = append(causes, read.Causes(v, func() []model.Cause { return rule(v, request) })...)
	}
	return causes
}

// obstacleRule finds what would refuse a request.
type obstacleRule func(model.View, admission) []model.Cause
