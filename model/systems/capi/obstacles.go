package capi

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/version"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

// Obstacles implements model.System. None of these shows in the Deleting condition,
// which goes on saying NotDeleting or whatever it last said.
func (System) Obstacles(v model.View, o *model.Object, hold model.Hold) []model.Cause {
	if !inFamily(o) || !strings.Contains(hold.Finalizer, group) {
		return nil
	}
	rules := []func(model.View, *model.Object) []model.Cause{pauses}
	if ownFinalizer(o, hold.Finalizer) {
		rules = append(rules, missingClass, missingProviders, missingParents)
	}
	var causes []model.Cause
	for _, rule := range rules {
		causes = append(causes, read.Causes(v, func() []model.Cause { return rule(v, o) })...)
	}
	return causes
}

func pauses(v model.View, o *model.Object) []model.Cause {
	var causes []model.Cause
	add := func(reason model.Reason, paused *model.Object, unpause model.Field) {
		causes = append(causes, model.Cause{
			Reason:     reason,
			Subject:    paused.Ref(),
			Confidence: model.Certain,
			Fixes:      []model.Fix{model.NewFix(model.FixUnpause, model.PatchStep(paused, unpause))},
		})
	}
	if cluster := clusterOf(v, o); cluster != nil && bodyOf(v, cluster).Spec.Paused {
		add(model.SpecPaused, cluster, model.NewField(false, "spec", "paused"))
	}
	if o.Annotations.Has(pausedAnnotation) {
		add(model.PausedAnnotation, o, model.RemoveAnnotation(pausedAnnotation))
	}
	return causes
}

func missing(
	v model.View,
	reason model.Reason,
	subject model.Ref,
	fix model.Fix,
	witnesses ...model.Evidence,
) []model.Cause {
	return []model.Cause{{
		Reason:     reason,
		Subject:    subject,
		Confidence: read.Absence(v),
		Evidence:   witnesses,
		Fixes:      []model.Fix{fix},
	}}
}

func missingClass(v model.View, cluster *model.Object) []model.Cause {
	b := bodyOf(v, cluster)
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
	if _, presence := v.Get(key); !read.Lacks(v, presence) {
		return nil
	}
	var witnesses []model.Evidence
	if reconciled := b.condition("TopologyReconciled"); reconciled.Status == "False" {
		witnesses = append(witnesses, evidence.Condition{Condition: reconciled})
	}
	restore := model.Advice(model.FixRestore, model.Describe, cluster.Ref())
	return missing(v, model.ClusterClassMissing, model.RefTo(key, cluster.Type.Version), restore, witnesses...)
}

// missingProviders finds a referenced kind that is no longer served. A dump lacks many kinds,
// so there the controller has to have failed too.
func missingProviders(v model.View, o *model.Object) []model.Cause {
	b := bodyOf(v, o)
	failed := b.condition("Deleting").Reason == "InternalError"
	providers := model.Look{Verb: model.LookAtList, Resource: "crd", Label: providerLabel}
	var causes []model.Cause
	for _, ref := range b.references(o) {
		if _, presence := v.Type(ref.kind()); presence == model.Absent || read.Lacks(v, presence) && failed {
			resource, _ := meta.UnsafeGuessKindToResource(ref.kind().WithVersion(""))
			crd := model.RefTo(model.Key{Kind: model.KindCRD, Name: resource.GroupResource().String()}, "v1")
			reinstall := model.Fix{ID: model.FixReinstall, Look: providers}
			namedBy := evidence.NamedBy{Object: o.Ref(), Kind: ref.Kind}
			causes = append(causes, missing(v, model.ProviderMissing, crd, reinstall, namedBy)...)
		}
	}
	return causes
}

// missingParents finds the Cluster or the owner that a worker's controller fetches before all else.
func missingParents(v model.View, o *model.Object) []model.Cause {
	if !slices.ContainsFunc(workerKinds, o.Is) {
		return nil
	}
	if key := clusterKey(v, o); key.Name != "" {
		// In a dump of Machines alone, a hook that is under way says more than the Cluster's absence.
		_, presence := v.Get(key)
		if presence == model.Absent || read.Lacks(v, presence) && len(machineHooks(v, o)) == 0 {
			return missing(v, model.ClusterMissing, model.RefTo(key, o.Type.Version), createStandIn(v, key, o))
		}
		if presence == model.Unreadable && !v.Partial() {
			v.Assume(kindCluster)
		}
	}

	if o.Is(kindMachine) && predatesV1beta2(o.Type) {
		// A Machine's controller has fetched its owners only since v1.12, a release after that API version came.
		return nil
	}
	set := o
	for i, owner := range o.Owners {
		if !o.Is(kindMachine) || owner.Key().Kind != kindSet {
			continue
		}
		var presence model.Presence
		key := model.Key{Kind: kindSet, Namespace: o.Namespace, Name: owner.Name}
		if set, presence = v.Get(key); presence == model.Absent || read.Lacks(v, presence) && !showsProgress(v, o) {
			remove := model.NewFix(model.FixRemoveOwner, model.PatchStep(o, model.RemoveOwner(o, i)))
			return missing(v, model.MachineSetMissing, model.RefTo(key, o.Type.Version), remove)
		}
	}
	if set == nil || !set.Is(kindSet) || !set.Labels.Has(deploymentLabel) {
		return nil
	}
	key := model.Key{Kind: kindDeployment, Namespace: o.Namespace, Name: set.Labels.Get(deploymentLabel)}
	if _, presence := v.Get(key); presence != model.Absent {
		return nil
	}
	remove := model.NewFix(model.FixRemoveLabel,
		model.PatchStep(set, model.Removal("metadata", "labels", deploymentLabel)))
	return missing(v, model.MachineDeploymentMissing, model.RefTo(key, o.Type.Version), remove)
}

// predatesV1beta2 is false of a type from a plain dump, whose served versions are not known.
func predatesV1beta2(t *model.Type) bool {
	isNewer := func(served string) bool { return version.CompareKubeAwareVersionStrings(served, "v1beta1") > 0 }
	return len(t.Versions) > 0 && !slices.ContainsFunc(t.Versions, isNewer)
}

// showsProgress reports whether a Machine's controller has begun its deletion, which it does not without the
// MachineSet. In a dump that holds no MachineSet at all, that is the only sign of one.
func showsProgress(v model.View, machine *model.Object) bool {
	b := bodyOf(v, machine)
	stage, _ := machineStage(b)
	return stage != "" || slices.ContainsFunc(resolve(v, machine, b.references(machine)...), (*model.Object).Deleting)
}
