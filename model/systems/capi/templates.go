package capi

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/read"
)

// cloneGrace covers the time between a clone's creation and the patch that refers to it.
const cloneGrace = 10 * time.Minute

// mention is a kind and a name, anywhere under a spec. References differ by kind, version and
// provider, and taking too much for one only spares a template.
type mention struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

type referrerBody struct {
	Spec mentions `json:"spec"`
}

var referrerShape = read.Declare[referrerBody](inFamily)

// mentions encodes to a form that decodes to the same, so that a snapshot can hold it.
type mentions struct {
	All []mention `json:"mentions,omitempty"`
}

func (m *mentions) UnmarshalJSON(data []byte) error {
	var tree any
	err := json.Unmarshal(data, &tree)
	m.collect(tree)
	slices.SortFunc(m.All, func(a, b mention) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	m.All = slices.Compact(m.All)
	return err
}

func (m *mentions) collect(tree any) {
	switch node := tree.(type) {
	case []any:
		for _, child := range node {
			m.collect(child)
		}
	case map[string]any:
		kind, _ := node["kind"].(string)
		if name, _ := node["name"].(string); strings.HasSuffix(kind, "Template") && name != "" {
			m.All = append(m.All, mention{kind, name})
		}
		for _, child := range node {
			m.collect(child)
		}
	}
}

// Orphans implements model.System, for the clones that a topology has stopped using.
// Nothing in Cluster API sweeps them. They hold no cloud resource.
func (System) Orphans(v model.View, namespace string) []model.Orphan {
	if t, _ := v.Type(kindCluster); t == nil {
		return nil
	}
	var orphans []model.Orphan
	for _, t := range v.Types() {
		if !t.Namespaced || !strings.HasSuffix(t.Kind, "Template") {
			continue
		}
		owned, _ := v.List(model.Query{Kind: t.GroupKind(), Namespace: namespace, Label: pairs.Pair{Key: topologyLabel}})
		for _, template := range model.Live(owned) {
			if isSettledClone(v, template) && isUnused(v, template) {
				orphans = append(orphans, model.Orphan{Sweepable: true, Cause: model.Cause{
					Reason:     model.TemplateUnused,
					Subject:    template.Ref(),
					Confidence: read.Absence(v),
					Fixes:      []model.Fix{sweep(template)},
				}})
			}
		}
	}
	return orphans
}

// sweep deletes a template only if it has not changed since it was found to be unused.
func sweep(template *model.Object) model.Fix {
	step := model.DeleteStep(template, template.Policy())
	step.Unchanged = true
	return model.NewFix(model.FixDelete, step)
}

// isSettledClone reports whether a template is a clone, of some age, that only a running topology owns.
func isSettledClone(v model.View, template *model.Object) bool {
	cloned := template.Annotations.Has(clonedFromPrefix+"name") && template.Annotations.Has(clonedFromPrefix+"groupkind")
	cluster := read.Lookup(v, kindCluster, template.Namespace, template.Labels.Get(clusterLabel))
	if !cloned || cluster == nil || len(template.Owners) != 1 || template.Owners[0].UID != cluster.UID {
		return false
	}
	spec := bodyOf(v, cluster).Spec
	running := spec.Topology != nil && !cluster.Deleting() && !spec.Paused && !cluster.Annotations.Has(pausedAnnotation)
	return running && v.Past(template.Created.Add(cloneGrace))
}

func isUnused(v model.View, template *model.Object) bool {
	used := read.Once(v, "capi.mentions/"+template.Namespace, func() map[mention]bool {
		return mentionsIn(v, template.Namespace)
	})
	return used != nil && !used[mention{template.Type.Kind, template.Name}]
}

// mentionsIn returns nil unless every referrer was read, those that are deleting or scaled to zero too.
func mentionsIn(v model.View, namespace string) map[mention]bool {
	kinds := []model.Kind{kindCluster, kindClass, kindDeployment, kindSet, kindPool, kindHealthCheck}
	for _, cluster := range read.All(v, kindCluster, namespace) {
		b, known := bodyShape.Of(v, cluster)
		if !known {
			return nil
		}
		ref := b.Spec.ControlPlane
		if ref.Name == "" {
			continue
		}
		if _, presence := v.Type(ref.kind()); presence != model.Found {
			return nil
		}
		if !slices.Contains(kinds, ref.kind()) {
			kinds = append(kinds, ref.kind())
		}
	}
	used := map[mention]bool{}
	for _, kind := range kinds {
		referrers, presence := v.List(model.Query{Kind: kind, Namespace: namespace})
		complete := presence == model.Found || read.Lacks(v, presence)
		for _, referrer := range referrers {
			b, known := referrerShape.Of(v, referrer)
			complete = complete && known
			for _, m := range b.Spec.All {
				used[m] = true
			}
		}
		if !complete {
			return nil
		}
	}
	return used
}
