package controllers

import (
	"regexp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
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

var roleSuffix = regexp.MustCompile(`(-(operator|controller|manager))+$`)

// isNamedForTheKind reports whether a workload is called the controller of the type's kind, and looks after no other
// project's types.
func (s *search) isNamedForTheKind(v model.View, workload *model.Object, allowed rights.Holders) bool {
	kind, stem := naming.Dashed(s.held.Kind), roleSuffix.ReplaceAllString(workload.Name, "")
	if !s.words.native || s.name() != "" || stem == workload.Name || fieldWords[kind] || !endsInWhole(stem, kind) {
		return false
	}
	isAnothers := func(group string) bool {
		project := naming.Project(group)
		return servedProjects(v)[project] && project != naming.Project(s.held.Group)
	}
	return !s.isKnownForOthers(workload.Name) &&
		!slices.ContainsFunc(rights.GroupsOf(v, serviceAccountOf(v, workload), s.held, allowed.Scope), isAnothers)
}

// doubtMereUser doubts a workload that has nothing but a right to the type, and none to its status, beside one that is
// called the project's controller and may have lost them.
func (l *lineup) doubtMereUser(s *search) {
	if len(l.best) != 1 || l.best[0].level == rights.Status || len(l.best[0].matches) > 1 {
		return
	}
	isCalledSo := func(c candidate) bool {
		return endsInRole(c.workload.Name) && len(s.words.telling(c.workload.Name)) > 0
	}
	if l.best[0].has(evidence.MayUpdate) && slices.ContainsFunc(l.doubtful, isCalledSo) {
		l.best, l.doubtful = nil, slices.Concat(l.doubtful, l.best)
	}
}
