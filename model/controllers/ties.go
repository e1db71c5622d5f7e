package controllers

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/rights"
)

// specialists leaves out those that only hold the whole API group, if an elected controller holds this very type.
// A project's main workload has the most of its words, and often hands some types to another.
func specialists(candidates []candidate) []candidate {
	isSpecialist := func(c candidate) bool { return c.level == rights.Status && c.has(evidence.HoldsLease) }
	if !slices.ContainsFunc(candidates, isSpecialist) {
		return candidates
	}
	return slices.DeleteFunc(candidates, func(c candidate) bool { return c.level == rights.Group })
}

// ofSubproject settles a tie between the controllers of one vendor, by the first label of the API group.
func (s *search) ofSubproject(tied []candidate) []candidate {
	labels := naming.Labels(s.held.Group)
	if len(tied) < 2 || len(labels) < 2 || !s.words.native || fieldWords[labels[0]] {
		return tied
	}
	named := slices.DeleteFunc(slices.Clone(tied), func(c candidate) bool {
		return !naming.HasWhole(c.workload.Name, labels[0]) || !roleWords.In(c.workload.Name)
	})
	if len(named) != 1 {
		return tied
	}
	return named
}

// withoutOtherParts settles a tie between a project's own workload and those that are named for its other API groups,
// as kiln-backup is for backup.kiln.io.
func (s *search) withoutOtherParts(v model.View, tied []candidate) []candidate {
	// A third group may belong to either.
	if len(tied) < 2 || !s.words.native || len(frontLabels(s.held.Group)) > 0 {
		return tied
	}
	project := naming.Project(s.held.Group)
	var otherParts []string
	for _, t := range v.Types() {
		if naming.Project(t.Group) == project {
			otherParts = append(otherParts, frontLabels(t.Group)...)
		}
	}
	otherParts = slices.DeleteFunc(otherParts, func(part string) bool {
		return fieldWords[part] || naming.Has(s.finalizer+"-"+naming.Dashed(s.held.Kind), part) || len(s.words.in(part)) > 0
	})
	rest := slices.DeleteFunc(slices.Clone(tied), func(c candidate) bool {
		return slices.ContainsFunc(otherParts, func(part string) bool { return naming.HasWhole(c.workload.Name, part) })
	})
	if len(rest) != 1 || !slices.Equal(naming.Telling(rest[0].workload.Name), naming.Telling(project)) {
		return tied
	}
	return rest
}

// rivalLeaders credits the Leases that are not named for the project, where its words are in the names of several
// controllers. Otherwise the one that happens to name its Lease so would win.
func rivalLeaders(v model.View, candidates []candidate) []candidate {
	if !slices.ContainsFunc(candidates, func(c candidate) bool { return c.has(evidence.HoldsLease) }) {
		return candidates
	}
	for i, c := range candidates {
		if c.has(evidence.HoldsLease) || !c.has(evidence.WordInName) {
			continue
		}
		if lease := leaseBeside(v, c.workload); lease != nil {
			candidates[i].add(forLease, evidence.HoldsLease, lease.Ref().Path())
		}
	}
	return candidates
}

// nodeTwins returns the DaemonSets that run a controller's program with its rights. What lives on a node is released
// from there, and nothing shows whether this type does. One that only borrows the account of a workload which has
// the project's name, or its Lease, is a helper.
func nodeTwins(v model.View, controller candidate, others []candidate) []candidate {
	own := workloadShape.Assumed(v, controller.workload)
	standsOut := !commonNames[controller.workload.Name] || controller.has(evidence.HoldsLease)
	return slices.DeleteFunc(slices.Clone(others), func(c candidate) bool {
		isAnotherDaemonSet := c.workload != controller.workload && c.workload.Is(kindDaemonSet)
		if !isAnotherDaemonSet || c.level < max(controller.level, rights.Wildcard) {
			return true
		}
		body := workloadShape.Assumed(v, c.workload)
		isShared := func(image string) bool { return image != "" && slices.Contains(own.images(), image) }
		isHelper := standsOut && body.account(c.workload) == own.account(controller.workload)
		return isHelper || !slices.ContainsFunc(body.images(), isShared)
	})
}

// runnersOfItsProgram returns the workloads beside a controller whose image is called as the field manager is,
// if the controller's own is not.
func (s *search) runnersOfItsProgram(v model.View, controller candidate) []candidate {
	var runners []candidate
	for _, manager := range s.words.addedBy {
		program := naming.Dashed(manager)
		runsIt := func(workload *model.Object) bool { return workloadShape.Assumed(v, workload).runs(program) }
		if program == "" || commonNames[program] || appliers[program] || runsIt(controller.workload) {
			continue
		}
		for _, workload := range takeInventory(v).workloads {
			if workload.Namespace == controller.workload.Namespace && runsIt(workload) {
				runner := candidate{workload: workload}
				runner.add(forImage, evidence.ManagerLikeness, manager)
				runners = append(runners, runner)
			}
		}
	}
	return runners
}

// preferEntitled doubts those that may not update the type even in their own namespace, if a rival may.
// That tells them apart where the object's namespace has lost its RoleBindings.
func (l *lineup) preferEntitled(v model.View, s *search) {
	isEntitled := func(c candidate) bool { return c.level > rights.None || s.hasRightsAtHome(v, c.workload) }
	leads := func(c candidate) bool { return c.has(evidence.HoldsLease) && isEntitled(c) }
	if slices.ContainsFunc(l.best, isEntitled) || slices.ContainsFunc(l.doubtful, leads) {
		l.doubtful = slices.Concat(l.doubtful, slices.DeleteFunc(slices.Clone(l.best), isEntitled))
		l.best = slices.DeleteFunc(l.best, func(c candidate) bool { return !isEntitled(c) })
	}
}

// speltOut settles a tie for those whose names the finalizer has, if there are any.
func speltOut(candidates []candidate) []candidate {
	named := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool {
		return !c.has(evidence.NamedInFinalizer)
	})
	if len(named) == 0 {
		return candidates
	}
	return named
}

// despiteFieldWords brings back the contenders with the type's status, if a word such as "cluster" is all that has
// put one of them ahead.
func despiteFieldWords(best, contenders []candidate) []candidate {
	tellsMore := func(match evidence.Match) bool { return match.Clue != evidence.MayUpdate && !fieldWords[match.Value] }
	if len(best) != 1 || best[0].level < rights.Status || slices.ContainsFunc(best[0].matches, tellsMore) {
		return best
	}
	return slices.DeleteFunc(slices.Clone(contenders), func(c candidate) bool { return c.level < rights.Status })
}
