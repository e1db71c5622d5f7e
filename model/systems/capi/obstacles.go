package capi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/limbo/limbo/model"
)

// Obstacles implements model.Obstructor. None of these shows in the Deleting condition,
// which goes on saying NotDeleting or whatever it last said.
func (System) Obstacles(v model.View, o *model.Object, hold model.Hold) []model.Cause {
	if !inFamily(o) || !strings.Contains(hold.Finalizer, group) {
		return nil
	}
	causes := pauses(v, o)
	if !ownFinalizer(o, hold.Finalizer) {
		return causes
	}
	return slices.Concat(causes, missingClass(v, o), missingProviders(v, o), missingParents(v, o))
}

func pauses(v model.View, o *model.Object) []model.Cause {
	var causes []model.Cause
	add := func(subject *model.Object, summary string, command model.Script) {
		causes = append(causes, model.Cause{
			Class: model.Paused, Subject: subject.Ref(), Confidence: model.Certain, Summary: summary,
			Remedy: model.Remedy{
				Text:    "Unpause it, unless a clusterctl move or a restore is under way. The deletion then goes on, and destroys its servers.",
				Command: command,
			},
		})
	}
	if cluster := clusterOf(v, o); cluster != nil && read(v, cluster).Spec.Paused {
		add(cluster, "has spec.paused, which stops all that belongs to it", v.Shell().Set(cluster, model.NewField(false, "spec", "paused")))
	}
	if o.Annotations.Has(pausedAnnotation) {
		add(o, "has the annotation "+pausedAnnotation, v.Shell().On(o, "annotate", pausedAnnotation+"-"))
	}
	return causes
}

func missing(v model.View, subject model.Ref, consequence string, remedy model.Remedy) []model.Cause {
	confidence, absence := model.Absence(v)
	return []model.Cause{{
		Class: model.MissingDependency, Subject: subject, Confidence: confidence, Summary: absence + ", so " + consequence, Remedy: remedy,
	}}
}

func missingClass(v model.View, cluster *model.Object) []model.Cause {
	b := read(v, cluster)
	topology := b.Spec.Topology
	// A Cluster that has got as far as its stages is past needing the class.
	if !cluster.Is(kindCluster) || topology == nil || b.condition("Deleting").True() {
		return nil
	}
	key := model.Key{
		Kind:      kindClass,
		Namespace: cmp.Or(topology.ClassRef.Namespace, topology.ClassNamespace, cluster.Namespace),
		Name:      cmp.Or(topology.ClassRef.Name, topology.Class),
	}
	if _, presence := v.Get(key); !model.Lacks(v, presence) {
		return nil
	}
	causes := missing(v, model.RefTo(key, cluster.Type.Version), "the Cluster cannot start deleting", model.Remedy{
		Text:    "Create the ClusterClass again; until then the webhook also refuses to let the finalizer go. The deletion then destroys the cluster's servers.",
		Command: v.Shell().On(cluster, "describe"),
	})
	if reconciled := b.condition("TopologyReconciled"); reconciled.Status == "False" {
		causes[0].Evidence = []string{reconciled.String()}
	}
	return causes
}

// missingProviders finds a referenced kind that is no longer served. A dump lacks many kinds,
// so there the controller has to have failed too.
func missingProviders(v model.View, o *model.Object) []model.Cause {
	b := read(v, o)
	var causes []model.Cause
	for _, ref := range b.references(o) {
		_, presence := v.Type(ref.kind())
		if presence == model.Absent || model.Lacks(v, presence) && b.condition("Deleting").Reason == "InternalError" {
			resource, _ := meta.UnsafeGuessKindToResource(ref.kind().WithVersion(""))
			crd := model.RefTo(model.Key{Kind: model.KindCRD, Name: resource.GroupResource().String()}, "v1")
			causes = append(causes, missing(v, crd, "Cluster API cannot look for its "+ref.Kind, model.Remedy{
				Text:    "Install the provider again. It will then destroy what it had created.",
				Command: v.Shell().Kubectl("get", "crd", "-l", group+"/provider"),
			})...)
		}
	}
	return causes
}

// missingParents finds the Cluster or the owner that a worker's controller fetches before all else.
func missingParents(v model.View, o *model.Object) []model.Cause {
	if !slices.ContainsFunc(workerKinds, o.Is) {
		return nil
	}
	key := clusterKey(v, o)
	// In a dump of Machines alone, a hook that is under way says more than the Cluster's absence.
	if _, presence := v.Get(key); key.Name != "" && (presence == model.Absent || model.Lacks(v, presence) && len(machineHooks(v, o)) == 0) {
		return missing(v, model.RefTo(key, o.Type.Version), "the controllers of its workers give up", model.Remedy{
			Text:    "Create a Cluster of that name, with any infrastructureRef. The workers then finish; delete it afterwards.",
			Command: standInCluster(v, key, o.Type),
		})
	}
	set := o
	for i, owner := range o.Owners {
		if !o.Is(kindMachine) || owner.Key().Kind != kindSet {
			continue
		}
		var presence model.Presence
		key = model.Key{Kind: kindSet, Namespace: o.Namespace, Name: owner.Name}
		if set, presence = v.Get(key); presence == model.Absent {
			return missing(v, model.RefTo(key, o.Type.Version), "its Machines cannot be reconciled", model.Remedy{
				Text:    "Remove the dangling owner reference. The Machine is then deleted in the usual way.",
				Command: v.Shell().DropOwner(o, i),
			})
		}
	}
	if set == nil || !set.Is(kindSet) || !set.Labels.Has(deploymentLabel) {
		return nil
	}
	key = model.Key{Kind: kindDeployment, Namespace: o.Namespace, Name: set.Labels.Get(deploymentLabel)}
	if _, presence := v.Get(key); presence != model.Absent {
		return nil
	}
	return missing(v, model.RefTo(key, o.Type.Version), "its MachineSets and Machines cannot be reconciled", model.Remedy{
		Text:    "Remove the label that names it from the MachineSet (unconfirmed), or create it again with no replicas.",
		Command: v.Shell().On(set, "label", deploymentLabel+"-"),
	})
}

// standInCluster refers to a kind that is sure to be served, and to an object that does not exist.
func standInCluster(v model.View, key model.Key, t *model.Type) model.Script {
	ref := reference{APIGroup: group, Kind: kindHealthCheck.Kind, Name: key.Name + "-none"}
	if t.Version == "v1beta1" {
		ref.APIGroup, ref.APIVersion = "", t.APIVersion()
	}
	manifest := fmt.Sprintf(`{"apiVersion":%q,"kind":"Cluster","metadata":%s,"spec":{"infrastructureRef":%s}}`,
		t.APIVersion(), model.JSON(map[string]string{"namespace": key.Namespace, "name": key.Name}), model.JSON(ref))
	return model.Command("printf", "%s", manifest).Pipe(v.Shell().Kubectl("create", "-f", "-"))
}
