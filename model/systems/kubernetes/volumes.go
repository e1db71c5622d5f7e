package kubernetes

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

type podVolumes struct {
	Spec struct {
		NodeName string      `json:"nodeName,omitempty"`
		Volumes  []podVolume `json:"volumes,omitempty"`
	} `json:"spec"`
}

type podVolume struct {
	Name  string `json:"name"`
	Claim struct {
		Name string `json:"claimName"`
	} `json:"persistentVolumeClaim,omitzero"`
	Ephemeral *struct{} `json:"ephemeral,omitempty"`
	CSI       struct {
		Driver string `json:"driver"`
	} `json:"csi,omitzero"`
}

// claimName is empty for a volume that has no claim.
func (volume podVolume) claimName(pod *model.Object) string {
	if volume.Ephemeral != nil {
		return pod.Name + "-" + volume.Name
	}
	return volume.Claim.Name
}

type attachmentBody struct {
	Spec struct {
		NodeName string `json:"nodeName"`
		Source   struct {
			Volume string `json:"persistentVolumeName"`
		} `json:"source"`
	} `json:"spec"`
	Status struct {
		DetachError struct {
			Message string `json:"message"`
		} `json:"detachError,omitzero"`
	} `json:"status,omitzero"`
}

var (
	podVolumesShape = read.Declare[podVolumes](read.Kinds(model.KindPod))
	attachmentShape = read.Declare[attachmentBody](read.Kinds(kindAttachment))
)

// claimUsers returns the Pods that hold a claim: any that is scheduled, even one that has ended.
func claimUsers(v model.View, claim *model.Object) []*model.Object {
	byClaim := read.Once(v, "kubernetes.claims/"+claim.Namespace, func() map[string][]*model.Object {
		users := map[string][]*model.Object{}
		for _, pod := range read.All(v, model.KindPod, claim.Namespace) {
			spec := podVolumesShape.Assumed(v, pod).Spec
			shutDown := pod.Deleting() && pod.Termination.Grace == 0
			for _, volume := range spec.Volumes {
				name := volume.claimName(pod)
				if spec.NodeName != "" && name != "" && (volume.Ephemeral == nil || !shutDown) {
					users[name] = append(users[name], pod)
				}
			}
		}
		return users
	})
	return slices.Compact(slices.Clone(byClaim[claim.Name]))
}

// onItsWay reports whether an object is being deleted, or will be with its namespace.
func onItsWay(v model.View, o *model.Object) bool {
	return o.Deleting() || read.Terminating(v, o.Namespace)
}

func claimWaits(v model.View, claim *model.Object) []model.Wait {
	var waits []model.Wait
	for _, pod := range claimUsers(v, claim) {
		if onItsWay(v, pod) {
			waits = append(waits, model.Wait{On: pod, Link: model.Link{Relation: model.MountsClaim}})
			continue
		}
		body := read.Pod.Assumed(v, pod)
		waits = append(waits, model.Because(model.Cause{
			Reason:     model.ClaimMounted,
			Subject:    pod.Ref(),
			Finalizer:  claimProtection,
			Confidence: model.Certain,
			Evidence: []model.Evidence{
				evidence.Mounts{Claim: claim.Ref(), Node: body.Spec.NodeName, Phase: body.Status.Phase},
			},
			Fixes: []model.Fix{keepingMountedData(v, pod, model.FixStopUser, model.DeleteStep(pod, pod.Policy()))},
		})...)
	}
	return waits
}

func boundClaim(v model.View, volume *model.Object) *model.Object {
	ref := volumeShape.Assumed(v, volume).Spec.ClaimRef
	claim := read.Lookup(v, kindClaim, ref.Namespace, ref.Name)
	if claim != nil && (ref.UID == "" || ref.UID == claim.UID) {
		return claim
	}
	return nil
}

// isUnusedOn reports whether no Pod on a Node can have a volume mounted. A Pod keeps it even if its claim is forced.
func isUnusedOn(v model.View, volume *model.Object, node string) bool {
	body, known := volumeShape.Of(v, volume)
	claim := body.Spec.ClaimRef
	if !known || claim.Name == "" {
		return known
	}
	pods, presence := v.List(model.Query{Kind: model.KindPod, Namespace: claim.Namespace})
	mayMount := func(pod *model.Object) bool {
		body, known := podVolumesShape.Of(v, pod)
		namesClaim := func(mounted podVolume) bool { return mounted.claimName(pod) == claim.Name }
		return !known || body.Spec.NodeName == node && slices.ContainsFunc(body.Spec.Volumes, namesClaim)
	}
	// Every Pod is asked for, so that they are read together.
	return presence <= model.Absent && !v.Partial() && len(model.Filter(pods, mayMount)) == 0
}

func volumeWaits(v model.View, volume *model.Object) []model.Wait {
	claim := boundClaim(v, volume)
	if claim == nil {
		return nil
	}
	if onItsWay(v, claim) {
		return []model.Wait{{On: claim, Link: model.Link{Relation: model.BoundToVolume}}}
	}
	found := []model.Evidence{evidence.Volume{Name: volume.Name}}
	v.Optionally(func() {
		if pods := claimUsers(v, claim); len(pods) > 0 {
			found = append(found, evidence.Users{Of: claim.Ref(), Users: model.Refs(pods)})
		}
	})
	return model.Because(model.Cause{
		Reason:     model.VolumeBound,
		Subject:    claim.Ref(),
		Finalizer:  volumeProtection,
		Confidence: model.Certain,
		Evidence:   found,
		Fixes: []model.Fix{
			keepingData(v, []*model.Object{claim}, model.FixStopUser, model.DeleteStep(claim, claim.Policy())),
		},
	})
}

func attachmentWaits(v model.View, volume *model.Object) []model.Wait {
	var waits []model.Wait
	for _, attachment := range read.All(v, kindAttachment, "") {
		spec := attachmentShape.Assumed(v, attachment).Spec
		node := model.RefTo(model.Key{Kind: model.KindNode, Name: spec.NodeName}, "v1")
		switch {
		case spec.Source.Volume != volume.Name:
		case attachment.Deleting():
			waits = append(waits, model.Wait{On: attachment, Link: model.Link{Relation: model.AttachedToNode, Through: node}})
		default:
			var unused bool
			v.Optionally(func() { unused = isUnusedOn(v, volume, node.Name) })
			waits = append(waits, model.Because(model.Cause{
				Reason:     model.VolumeAttached,
				Subject:    attachment.Ref(),
				Confidence: model.Certain,
				Evidence:   []model.Evidence{evidence.Volume{Name: volume.Name, Node: node.Name, Unused: unused}},
				Fixes:      []model.Fix{model.Advice(model.FixInspect, model.LookAtPods, node)},
			})...)
		}
	}
	return waits
}

func detachWaits(v model.View, attachment *model.Object) []model.Wait {
	if message := attachmentShape.Assumed(v, attachment).Status.DetachError.Message; message != "" {
		return model.Because(controllers.Failure(attachment, evidence.Field{Name: "detachError", Value: message}))
	}
	return nil
}

// claimsOf returns those that a Pod mounts. It reads the Pod only where its namespace has any.
func claimsOf(v model.View, pod *model.Object) []*model.Object {
	if len(claimsIn(v, pod.Namespace)) == 0 {
		return nil
	}
	var claims []*model.Object
	for _, volume := range podVolumesShape.Assumed(v, pod).Spec.Volumes {
		if claim := read.Lookup(v, kindClaim, pod.Namespace, volume.claimName(pod)); claim != nil {
			claims = append(claims, claim)
		}
	}
	return claims
}
