package kubernetes

import (
	"iter"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/graph"
	"github.com/limbo/limbo/model/read"
)

// cycleCauses finds the objects that block each other's Foreground deletion together with o.
// The collector breaks a cycle only on its way to a member that is still live.
func cycleCauses(v model.View, o *model.Object) []model.Cause {
	// One search settles every object above the one that it starts from.
	settled := read.Once(v, "kubernetes.cycles", func() map[model.UID][]model.Cause {
		return map[model.UID][]model.Cause{}
	})
	if causes, known := settled[o.UID]; known {
		return causes
	}
	unsettledOwners := func(dependent *model.Object) iter.Seq[*model.Object] {
		return slices.Values(model.Filter(blockedOwners(v, dependent), func(owner *model.Object) bool {
			_, known := settled[owner.UID]
			return !known
		}))
	}
	for _, component := range graph.Components([]*model.Object{o}, unsettledOwners) {
		var causes []model.Cause
		if len(component) > 1 || slices.Contains(blockedOwners(v, component[0]), component[0]) {
			causes = append(causes, cycleCause(component))
		}
		for _, member := range component {
			settled[member.UID] = causes
		}
	}
	return settled[o.UID]
}

// blockedOwners returns the owners whose Foreground deletion waits for an object.
func blockedOwners(v model.View, dependent *model.Object) []*model.Object {
	var owners []*model.Object
	for _, reference := range dependent.Owners {
		if !reference.Blocks {
			continue
		}
		if owner, _ := read.Owner(v, dependent, reference); inForeground(owner) {
			owners = append(owners, owner)
		}
	}
	return owners
}

func cycleCause(members []*model.Object) model.Cause {
	model.SortObjects(members)
	return model.Cause{
		Reason:     model.OwnerCycle,
		Subject:    members[0].Ref(),
		Confidence: model.Certain,
		Evidence:   []model.Evidence{evidence.Cycle{Members: model.Refs(members)}},
		Fixes:      switchToBackground(members[0]),
	}
}
