package kubernetes

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
)

type podVolumes struct {
	Spec struct {
		NodeName string `json:"nodeName,omitempty"`
		Volumes  []struct {
			Name  string `json:"name"`
			Claim struct {
				Name string `json:"claimName"`
			} `json:"persistentVolumeClaim,omitzero"`
			Ephemeral *struct{} `json:"ephemeral,omitempty"`
		} `json:"volumes,omitempty"`
	} `json:"spec"`
}

type claimBody struct {
	Spec struct {
		VolumeName string `json:"volumeName,omitempty"`
	} `json:"spec"`
}

type volumeBody struct {
	Spec struct {
		ReclaimPolicy string    `json:"persistentVolumeReclaimPolicy,omitempty"`
		ClaimRef      model.Ref `json:"claimRef,omitzero"`
	} `json:"spec"`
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

var retain = model.NewField("Retain", "spec", "persistentVolumeReclaimPolicy")

// claimUsers returns the Pods that hold a claim: any that is scheduled, even one that has ended.
func claimUsers(v model.View, claim *model.Object) []*model.Object {
	byClaim := model.Once(v, "kubernetes.claims/"+claim.Namespace, func() map[string][]*model.Object {
		users := map[string][]*model.Object{}
		for _, pod := range model.All(v, model.KindPod, claim.Namespace) {
			body, _ := model.Read[podVolumes](v, pod)
			shutDown := pod.Deleting() && pod.Termination.Grace == 0
			for _, volume := range body.Spec.Volumes {
				switch {
				case body.Spec.NodeName == "":
				case volume.Claim.Name != "":
					users[volume.Claim.Name] = append(users[volume.Claim.Name], pod)
				case volume.Ephemeral != nil && !shutDown:
					users[pod.Name+"-"+volume.Name] = append(users[pod.Name+"-"+volume.Name], pod)
				}
			}
		}
		return users
	})
	return slices.Compact(slices.Clone(byClaim[claim.Name]))
}

// boundVolume returns a claim's volume, if it can be read, and whether deleting the claim destroys it.
func boundVolume(v model.View, claim *model.Object) (name string, volume *model.Object, destroyed bool) {
	body, _ := model.Read[claimBody](v, claim)
	name = body.Spec.VolumeName
	if volume = model.Lookup(v, kindVolume, "", name); volume == nil {
		return name, nil, false
	}
	spec, _ := model.Read[volumeBody](v, volume)
	if ref := spec.Spec.ClaimRef; ref.UID != "" && ref.UID != claim.UID {
		return "", nil, false
	}
	return name, volume, spec.Spec.ReclaimPolicy != "Retain"
}

// keepingData puts the step that saves a claim's data before a remedy that lets the claim go.
func keepingData(v model.View, claim *model.Object, remedy model.Remedy) model.Remedy {
	name, volume, destroyed := boundVolume(v, claim)
	if name == "" || volume != nil && !destroyed {
		return remedy
	}
	fate := "is destroyed"
	if volume == nil {
		fate = "may be destroyed"
	}
	return model.Remedy{
		Text:    "To keep the data, first set volume " + name + " to Retain: otherwise it " + fate + " when the claim goes. " + remedy.Text,
		Command: v.Shell().Kubectl("patch", "persistentvolume/"+name, "--type=merge", "-p", string(retain.MergePatch())).Then(remedy.Command),
	}
}

// keepingMountedData does so for each claim that goes once a Pod has.
func keepingMountedData(v model.View, pod *model.Object, remedy model.Remedy) model.Remedy {
	body, _ := model.Read[podVolumes](v, pod)
	for _, volume := range body.Spec.Volumes {
		if claim := model.Lookup(v, kindClaim, pod.Namespace, volume.Claim.Name); claim != nil && onItsWay(v, claim) {
			remedy = keepingData(v, claim, remedy)
		}
	}
	return remedy
}

// onItsWay reports whether an object is being deleted, or will be with its namespace.
func onItsWay(v model.View, o *model.Object) bool {
	namespace := model.Lookup(v, model.KindNamespace, "", o.Namespace)
	return o.Deleting() || namespace != nil && namespace.Deleting()
}

func claimWaits(v model.View, claim *model.Object) []model.Wait {
	var waits []model.Wait
	for _, pod := range claimUsers(v, claim) {
		if onItsWay(v, pod) {
			waits = append(waits, model.Wait{On: pod, Note: "mounts the claim"})
			continue
		}
		body, _ := model.Read[model.PodBody](v, pod)
		summary, text := "mounts claim "+claim.Name, "Stop the Pod, and the claim will go."
		if phase := body.Status.Phase; phase != "" {
			summary = "is " + phase + " and " + summary
		}
		if len(pod.Owners) > 0 {
			text += " Its " + pod.Owners[0].Kind + " may replace it with one that cannot start."
		}
		waits = append(waits, model.Because(model.Cause{
			Class: model.InUse, Subject: pod.Ref(), Finalizer: claimProtection, Confidence: model.Certain, Summary: summary,
			Evidence: []string{"it is scheduled on node " + body.Spec.NodeName + " and names " + claim.String()},
			Remedy:   keepingData(v, claim, model.Remedy{Text: text, Command: v.Shell().On(pod, "delete", "--wait=false")}),
		})...)
	}
	return waits
}

func boundClaim(v model.View, volume *model.Object) *model.Object {
	body, _ := model.Read[volumeBody](v, volume)
	ref := body.Spec.ClaimRef
	if claim := model.Lookup(v, kindClaim, ref.Namespace, ref.Name); claim != nil && (ref.UID == "" || ref.UID == claim.UID) {
		return claim
	}
	return nil
}

func volumeWaits(v model.View, volume *model.Object) []model.Wait {
	claim := boundClaim(v, volume)
	if claim == nil {
		return nil
	}
	if onItsWay(v, claim) {
		return []model.Wait{{On: claim, Note: "is bound to the volume"}}
	}
	return model.Because(model.Cause{
		Class: model.InUse, Subject: claim.Ref(), Finalizer: volumeProtection, Confidence: model.Certain,
		Summary: "is bound to volume " + volume.Name,
		Remedy: keepingData(v, claim, model.Remedy{
			Text: "Delete the claim, and the volume will go.", Command: v.Shell().On(claim, "delete", "--wait=false"),
		}),
	})
}

func attachmentWaits(v model.View, volume *model.Object) []model.Wait {
	var waits []model.Wait
	for _, attachment := range model.All(v, kindAttachment, "") {
		switch body, _ := model.Read[attachmentBody](v, attachment); {
		case body.Spec.Source.Volume != volume.Name:
		case attachment.Deleting():
			waits = append(waits, model.Wait{On: attachment, Note: "on node " + body.Spec.NodeName})
		default:
			waits = append(waits, model.Because(model.Cause{
				Class: model.InUse, Subject: attachment.Ref(), Confidence: model.Certain,
				Summary: "attaches volume " + volume.Name + " to node " + body.Spec.NodeName,
				Remedy: model.Remedy{
					Text:    "Stop the Pods that use the volume on that node, and it will be detached.",
					Command: v.Shell().Kubectl("get", "pods", "-A", "--field-selector=spec.nodeName="+body.Spec.NodeName),
				},
			})...)
		}
	}
	return waits
}

func detachWaits(v model.View, attachment *model.Object) []model.Wait {
	body, _ := model.Read[attachmentBody](v, attachment)
	if message := body.Status.DetachError.Message; message != "" {
		return model.Because(controllers.Failure(v, attachment, "detachError: "+message))
	}
	return nil
}

// Facts implements model.FactFinder, for what becomes of a claim's data.
func (System) Facts(v model.View, o *model.Object) []model.Fact {
	if !o.Is(kindClaim) {
		return nil
	}
	_, volume, _ := boundVolume(v, o)
	if volume == nil {
		return nil
	}
	body, _ := model.Read[volumeBody](v, volume)
	return []model.Fact{{Ref: o.Ref(), Name: "reclaim policy", Value: body.Spec.ReclaimPolicy, Source: volume.String()}}
}
