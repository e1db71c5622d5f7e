// Package remote works out what a hub's Plan does on its members, from what the hub itself knows.
package remote

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/limbo/limbo/model"
)

// Bystanders returns, as kept, the objects on a member that a Plan does not touch directly.
type Bystanders func(cluster string) []model.RemoteEffect

// Settle gives each object one fate. One that any carrier deletes is deleted, and so is one whose Namespace
// or CRD is, whatever was to keep it.
func Settle(effects []model.RemoteEffect, bystanders Bystanders) []model.RemoteEffect {
	deleted := map[model.RemotePlace]bool{}
	var emptied []string
	for _, effect := range effects {
		if effect.Fate != model.FateDeleted {
			continue
		}
		deleted[effect.Place()] = true
		kind := effect.Ref.Key().Kind
		if (kind == model.KindNamespace || kind == model.KindCRD) && !slices.Contains(emptied, effect.Cluster) {
			emptied = append(emptied, effect.Cluster)
		}
	}
	contained := func(effect model.RemoteEffect) bool {
		return slices.ContainsFunc(containersOf(effect.Ref), func(key model.Key) bool {
			return deleted[model.RemotePlace{Cluster: effect.Cluster, Key: key}]
		})
	}
	all := slices.Clone(effects)
	for _, cluster := range emptied {
		for _, effect := range bystanders(cluster) {
			if contained(effect) {
				all = append(all, effect)
			}
		}
	}

	var settled []model.RemoteEffect
	seen := map[model.RemotePlace]bool{}
	for _, effect := range all {
		if contained(effect) {
			effect.Fate, effect.MayBeKept = model.FateDeleted, false
		}
		outvoted := effect.Fate == model.FateKept && deleted[effect.Place()]
		if !outvoted && !seen[effect.Place()] {
			seen[effect.Place()] = true
			settled = append(settled, effect)
		}
	}
	return settled
}

// containersOf names the Namespace and the CRD that would take an object with them.
func containersOf(ref model.Ref) []model.Key {
	return []model.Key{
		{Kind: model.KindNamespace, Name: ref.Namespace},
		{Kind: model.KindCRD, Name: ResourceOf(ref).String()},
	}
}

// ResourceOf guesses an object's resource from its kind, since a hub need not serve its members' types.
func ResourceOf(ref model.Ref) schema.GroupResource {
	resource, _ := meta.UnsafeGuessKindToResource(ref.Key().Kind.WithVersion(""))
	return resource.GroupResource()
}
