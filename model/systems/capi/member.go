package capi

import (
	"path"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/members"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/symptom"
)

var kindAttachment = model.Kind{Group: "storage.k8s.io", Kind: "VolumeAttachment"}

// nodeBody fits a Node and a VolumeAttachment.
type nodeBody struct {
	Spec struct {
		ProviderID string `json:"providerID,omitempty"`
		NodeName   string `json:"nodeName,omitempty"`
		Source     struct {
			Volume string `json:"persistentVolumeName"`
		} `json:"source,omitzero"`
	} `json:"spec,omitzero"`
}

var nodeShape = read.Declare[nodeBody](func(o *model.Object) bool {
	return o.Is(kindAttachment) || o.Is(model.KindNode) && o.Annotations.Has(machineAnnotation)
})

// hub implements model.Hub. A member's name is its Cluster's, with the namespace.
type hub struct{}

func (hub) ProxyPath(string) string     { return "" }
func (hub) Manages(*model.Object) bool  { return false }
func (hub) Holders(model.View) []string { return nil }
func (hub) Released(*model.Object) bool { return false }

func (hub) HasMember(v model.View, name string) bool { return len(machinesOf(v, name)) > 0 }

func machinesOf(v model.View, member string) []*model.Object {
	namespace, name := path.Split(member)
	return read.Labelled(v, kindMachine, strings.TrimSuffix(namespace, "/"), clusterLabel, name)
}

// Identify compares a few Nodes with the Machines that they name. Node names alone repeat between clusters.
func (hub) Identify(v, member model.View, name string) model.Identity {
	const fewNodes = 5
	nodes := model.Filter(read.All(member, model.KindNode, ""), func(node *model.Object) bool {
		return node.Annotations.Has(machineAnnotation)
	})
	machines := machinesOf(v, name)
	identity := model.Identity{Verdict: model.Unproven}
	for _, node := range nodes[:min(len(nodes), fewNodes)] {
		namespace, cluster := node.Annotations.Get(clusterNamespaceAnnotation), node.Annotations.Get(clusterLabel)
		if cluster != "" && name != cluster && name != namespace+"/"+cluster {
			return model.Identity{Verdict: model.Disproved, Ground: model.ByNode}
		}
		for _, machine := range machines {
			if machine.Name != node.Annotations.Get(machineAnnotation) || machine.Namespace != namespace {
				continue
			}
			own, expected := nodeShape.Assumed(member, node).Spec.ProviderID, bodyOf(v, machine).Spec.ProviderID
			if own != "" && own == expected {
				return model.Identity{Verdict: model.Proven, Ground: model.ByNode}
			}
			if own != "" && expected != "" {
				identity = model.Identity{Verdict: model.Disproved, Ground: model.ByNode}
			}
		}
	}
	return identity
}

// intoWorkloadCluster follows a Machine's drain, or its wait for volumes, to the Node. Any other cause stays as it is.
func intoWorkloadCluster(v model.View, machine *model.Object, onHub model.Cause) []model.Wait {
	if onHub.Reason != model.NodeDraining && onHub.Reason != model.VolumesDetaching {
		return model.Because(onHub)
	}
	b, cluster := bodyOf(v, machine), clusterKey(v, machine)
	node := b.Status.Node.Name
	if node == "" {
		return model.Because(onHub)
	}
	_, witness := machineStage(b)
	look := func(there model.View, member model.Member) []model.Wait {
		var waits []model.Wait
		if onHub.Reason == model.NodeDraining {
			waits = drainWaits(v, there, machine, node)
		} else {
			waits = attachmentWaits(there, node)
		}
		link := model.Link{Relation: model.DrainedFromNode, Through: model.Ref{Kind: model.KindNode.Kind, Name: node}}
		for i, wait := range waits {
			waits[i].Link = link
			cause := wait.Cause
			if cause == nil {
				continue
			}
			if member.Verdict == model.Proven && symptom.Mentions(witness.Message, cause.Subject.Name) {
				cause.Confidence = model.Certain
			}
			cause.Evidence = slices.Concat(cause.Evidence, onHub.Evidence)
			cause.Fixes = slices.Concat(cause.Fixes, onHub.Fixes[1:])
		}
		return waits
	}
	return members.Follow(v, hub{}, cluster.Namespace+"/"+cluster.Name, onHub, look)
}

func attachmentWaits(member model.View, node string) []model.Wait {
	var waits []model.Wait
	for _, attachment := range read.All(member, kindAttachment, "") {
		switch spec := nodeShape.Assumed(member, attachment).Spec; {
		case spec.NodeName != node:
		case attachment.Deleting():
			waits = append(waits, model.Wait{On: attachment})
		default:
			pods := model.RefTo(model.Key{Kind: model.KindNode, Name: node}, "v1")
			waits = append(waits, model.Because(model.Cause{
				Reason:     model.VolumeAttached,
				Subject:    attachment.Ref(),
				Confidence: model.Likely,
				Evidence:   []model.Evidence{evidence.Volume{Name: spec.Source.Volume, Node: node}},
				Fixes:      []model.Fix{model.Advice(model.FixInspect, model.LookAtPods, pods)},
			})...)
		}
	}
	return waits
}
