package controllers

import (
	"fmt"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
)

// What each clue is worth, among the workloads that may update the type.
const (
	forWordInName  = 4
	forFurtherWord = 2
	forImage       = 2
	forSurrounding = 1
	forRole        = 2
	forLease       = 4
	forRelease     = 3
	forOwnTypes    = 2
	forSharedOwner = 8
	forWholeName   = 8
	// forOtherProject is taken off a workload that is named for another project, and only uses this one's types.
	forOtherProject = 4
)

var forRights = map[rights.Level]int{rights.Group: 4, rights.Type: 5, rights.Status: 7}

const (
	// plausible is the score from which a workload could be the owner, so that none is said to be missing.
	plausible = 4
	// convincing is the score from which it is said to be the owner, if no other comes within the margin.
	convincing = 7
	margin     = 1
)

// lineup is the workloads that may be a finalizer's controller.
type lineup struct {
	// best are those that fit best. The owner is known only if there is one.
	best []candidate
	// doubtful could be the owner, but nothing shows that they are.
	doubtful []candidate
	// contenders all score enough to be the owner, whether or not another fits better.
	contenders []candidate
	// powerless are the project's controllers that may update nothing.
	powerless []candidate
	// vacancy is what the owner may have left behind, if none of the best fits better than that.
	vacancy evidence.Vacancy
	// helpers would be doubtful, if what has gone did not have the owner's very name.
	helpers []*model.Object
	// copies serve other namespaces. The one that served this has probably gone.
	copies []*model.Object
	// entitled have a role that names the type, and are called as helpers or for another project than the finalizer's.
	entitled []candidate
	// allPowerful are the controllers of no known project that may update the type, and that nothing else ties to it.
	allPowerful []*model.Object
}

func (l lineup) isVacant() bool { return l.vacancy.Left.Name != "" }

// byStructure weighs the workloads that may update the type. In a namespace that is being deleted the
// RoleBindings have gone first, so there a lack of rights rules nobody out.
func (s *search) byStructure(v model.View, scope string, terminating bool) lineup {
	return read.Kept(v, fmt.Sprint(s.key, "by structure in ", scope, terminating), func() lineup {
		w := weighing{search: s, allowed: rights.Over(v, s.held, scope), terminating: terminating}
		w.nameForType = naming.Project(s.held.Group) + "-" + naming.Dashed(s.held.Kind)
		w.homes, w.leaseOf = w.allowed.Namespaces(), holders(v, s.leases(v).ofProject)
		for _, workload := range takeInventory(v).workloads {
			w.weigh(v, workload)
		}
		found := w.found
		if terminating {
			found.preferEntitled(v, s)
		}
		found.contenders = slices.Clone(found.best)
		found.best = leaders(rivalLeaders(v, specialists(found.best)), margin)
		found.best = s.withoutOtherParts(v, s.ofSubproject(speltOut(found.best)))
		found.best = despiteFieldWords(found.best, found.contenders)
		if len(found.best) == 1 && w.hasOtherTypesOfTheGroup(v, found.best[0]) {
			found.best, found.doubtful = nil, slices.Concat(found.contenders, found.doubtful)
		}
		found.doubtMereUser(s)
		if len(found.best) == 1 {
			chosen := found.best[0]
			twins := nodeTwins(v, chosen, slices.Concat(found.doubtful, found.contenders))
			found.best = slices.Concat(found.best, twins, s.runnersOfItsProgram(v, chosen))
		}
		return found
	})
}

// weighing is one pass over the workloads.
type weighing struct {
	*search
	allowed     rights.Holders
	terminating bool
	// nameForType is what a workload is called that is named for the project and the type.
	nameForType string
	// homes are the namespaces in which an account may update the type.
	homes   map[string]bool
	leaseOf map[*model.Object]*model.Object
	found   lineup
}

func (w *weighing) weigh(v model.View, workload *model.Object) {
	c, lease := candidate{workload: workload}, w.leaseOf[workload]
	w.matchInstallation(&c)
	isWorthReading := c.score > 0 || lease != nil || w.homes[workload.Namespace] || w.isSuggestive(workload) ||
		w.isProjectsController(workload) || w.resemblesItsManager(workload)
	if !isWorthReading || w.isOperand(workload) || w.isOfAnotherPackage(c) {
		return
	}
	if w.servesAnother(v, workload, w.allowed, w.terminating) {
		w.found.copies = append(w.found.copies, workload)
		return
	}
	body := workloadShape.Assumed(v, workload)
	c.level = w.allowed.Of(body.account(workload))
	ofOtherProject := w.isOfOtherProject(v, workload)
	w.matchTerms(&c, body, ofOtherProject)
	if lease != nil {
		c.add(forLease, evidence.HoldsLease, lease.Ref().Path())
	}
	if c.level == rights.None {
		w.noteIfPowerless(v, c, body)
	} else if !w.words.native && !ofOtherProject {
		w.matchOwnTypes(v, &c, body.account(workload))
	}
	switch {
	case c.level == rights.Wildcard && w.rulesOutWildcard(v, c, body):
	case c.level > rights.None || w.isExcused(v, c, ofOtherProject):
		w.found.place(w.search, c, ofOtherProject, body)
	case w.words.isSideline(workload.Name):
	case w.isSuggestive(workload) && !ofOtherProject, w.isItsProgram(workload, body):
		w.found.doubtful = append(w.found.doubtful, c)
	}
}

// isSuggestive reports whether a workload's name has both a word of the project and a controller's role.
func (s *search) isSuggestive(workload *model.Object) bool {
	return len(s.words.in(workload.Name)) > 0 && roleWords.In(workload.Name)
}

// isExcused reports whether a workload may be the owner, though it may not update the type.
func (w *weighing) isExcused(v model.View, c candidate, ofOtherProject bool) bool {
	if c.has(evidence.SharesOwner) {
		return true
	}
	workload, lease := c.workload, w.leaseOf[c.workload]
	// Whoever leads the project's election is its controller, and may have lost its rights.
	mayHaveLostThem := lease != nil && w.entry.Lease == "" && w.mayHold(lease)
	if w.terminating && !mayHaveLostThem {
		isOfProject := w.words.native && w.isSuggestive(workload) && len(w.words.telling(workload.Name)) > 0
		mayHaveLostThem = isOfProject || lease != nil && w.hasRightsAtHome(v, workload)
	}
	return mayHaveLostThem && (!ofOtherProject || w.standingOf(v, workload, w.allowed.Scope) != elsewhere)
}

// place adds rights and role to a candidate's score, and puts it where it then belongs.
func (l *lineup) place(s *search, c candidate, ofOtherProject bool, body workloadBody) {
	name, level := c.workload.Name, c.level
	linked := c.has(evidence.WordInName, evidence.WordInImage, evidence.HoldsLease, evidence.SharesOwner,
		evidence.NamedInFinalizer, evidence.WritesStatusOf)
	if s.words.native && level > rights.Wildcard {
		c.add(forRights[level], evidence.MayUpdate, s.held.Name())
	}
	if !linked && !c.has(evidence.MayUpdate, evidence.SharesRelease) {
		if roleWords.In(name) && !ofOtherProject && !s.isKnownForOthers(name) {
			l.allPowerful = append(l.allPowerful, c.workload)
		}
		isAtHome := c.has(evidence.WordInNamespace, evidence.WordInAccount)
		if isAtHome && !ofOtherProject && (roleWords.In(name) || !s.words.isSideline(name)) {
			l.doubtful = append(l.doubtful, c)
		} else if level > rights.Wildcard && !s.held.BuiltIn() && !appliers[name] {
			l.entitled = append(l.entitled, c)
		}
		return
	}
	if roleWords.In(name) {
		c.score += forRole
	}
	if !linked && (ofOtherProject || s.onlyUsesTheType(c.workload)) {
		c.score -= forOtherProject
	}
	sibling := s.isSiblingOfOwner(name)
	switch {
	case s.words.isSideline(name) && level < rights.Status && !c.has(evidence.HoldsLease):
		if c.has(evidence.MayUpdate) {
			l.entitled = append(l.entitled, c)
		}
	case sibling && s.entry.Workload != "":
		// The catalogue names another too.
	case level == rights.Wildcard && ofOtherProject && !c.hasMoreThan(nodeWords):
		// Many projects have an agent on each node.
	case level == rights.Wildcard && ofOtherProject && s.words.native && !s.hasProjectsName(c):
		// It shares no more than a word such as "configuration" with the API group.
		l.doubtful = append(l.doubtful, c)
	case c.score >= convincing && !sibling && s.fitsTheRole(c, body):
		l.best = append(l.best, c)
	case c.score >= plausible, c.has(evidence.WordInImage) && level > rights.None && !ofOtherProject:
		l.doubtful = append(l.doubtful, c)
	case c.has(evidence.MayUpdate) && !appliers[name]:
		l.entitled = append(l.entitled, c)
	}
}

// isSiblingOfOwner reports whether a workload plays another part in the project than the one that the field manager,
// the catalogue or the finalizer names.
func (s *search) isSiblingOfOwner(name string) bool {
	_, part, _ := strings.Cut(s.finalizer, "/")
	programs := append(slices.Clone(s.managers), naming.Project(s.finalizer)+"-"+part)
	return slices.ContainsFunc(programs, func(program string) bool { return isSibling(name, program) }) ||
		isSibling(name, s.entry.Workload) && len(s.finder.Known[name]) > 0
}

// hasProjectsName reports whether anything but a label at the front of the API group ties a workload to the project.
func (s *search) hasProjectsName(c candidate) bool {
	front := frontLabels(s.held.Group)
	return slices.ContainsFunc(c.matches, func(match evidence.Match) bool { return !slices.Contains(front, match.Value) })
}

// isKnownForOthers reports whether the catalogue gives a workload to other projects than this one.
func (s *search) isKnownForOthers(name string) bool {
	ofProject := func(finalizer string) bool { return len(s.words.in(finalizer)) > 0 }
	return len(s.finder.Known[name]) > 0 && !commonNames[name] && !slices.ContainsFunc(s.finder.Known[name], ofProject)
}

// fitsTheRole tells a controller from the operands, helpers and rivals that share its words and its rights.
func (s *search) fitsTheRole(c candidate, body workloadBody) bool {
	name := c.workload.Name
	if c.has(evidence.SharesOwner, evidence.NamedInFinalizer) {
		return !s.words.isSideline(name)
	}
	about := body.about(c.workload)
	if s.words.isSideline(name) || s.words.isStrangeTo(about) {
		return false
	}
	// On another project's type, rights tell nothing, so the field manager has to.
	program := naming.Telling(strings.Join(s.managers, "-"))
	if !s.words.native && len(program) > 0 && len(naming.Among(about, program)) == 0 {
		return false
	}
	mayBeIt := func(manager string) bool { return !namesAnother(manager, about) }
	if len(s.managers) > 0 && !slices.ContainsFunc(s.managers, mayBeIt) && !c.has(evidence.WordInName) {
		return false
	}
	isTelling := func(term string) bool { return !fieldWords[term] }
	if c.level == rights.Wildcard && !slices.ContainsFunc(s.words.terms, isTelling) {
		// All that speaks for it is a word that many projects have.
		return false
	}
	words := naming.Words(chartSuffix.ReplaceAllString(name, ""))
	endsInTerm := len(words) > 0 && len(s.words.in(words[len(words)-1])) > 0
	isInCharge := c.level == rights.Status && s.words.native || c.has(evidence.HoldsLease)
	return roleWords.In(name) || endsInTerm || isInCharge
}

// isItsProgram reports whether a workload has a word of the project in its name, and the field manager as its image.
func (s *search) isItsProgram(workload *model.Object, body workloadBody) bool {
	return len(s.words.in(workload.Name)) > 0 && slices.ContainsFunc(s.managers, body.runs)
}
