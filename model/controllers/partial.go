package controllers

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/rights"
)

// lacksOnlyTheType reports whether a controller's roles name a type's API group and not the type, as when an upgrade
// has left them behind. It may as well be a sibling of the owner.
func (s *search) lacksOnlyTheType(v model.View, workload *model.Object, allowed rights.Holders) bool {
	if !allowed.Complete || !s.words.native || s.name() != "" || !endsInRole(workload.Name) || s.isHelper(workload.Name) {
		return false
	}
	account := serviceAccountOf(v, workload)
	return allowed.Of(account) == rights.None &&
		slices.Contains(rights.GroupsOf(v, account, s.held, allowed.Scope), s.held.Group)
}

// groupMates returns such controllers for a project that is called by an everyday word, so that no name points to them.
func (s *search) groupMates(v model.View, allowed rights.Holders) []model.Evidence {
	if len(s.words.terms) > 0 {
		return nil
	}
	var suspects []model.Evidence
	for _, workload := range model.Live(takeInventory(v).workloads) {
		if s.lacksOnlyTheType(v, workload, allowed) {
			suspects = append(suspects,
				evidence.Match{Workload: workload.Ref(), Clue: evidence.HasOtherTypes, Value: s.held.Name(), Tied: true})
		}
	}
	return suspects
}
