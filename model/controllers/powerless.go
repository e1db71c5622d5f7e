package controllers

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/rights"
)

// standing is what the other rights of a workload say, where it may not update the type.
type standing int

const (
	// elsewhere is that of a workload with other types to look after, which it probably always had.
	elsewhere standing = iota
	// nearby is that of one with rights in the type's API group, which may lack just this one.
	nearby
	// powerless is that of one with an account of its own, and no rights. No controller is installed so.
	powerless
)

func (s *search) standingOf(v model.View, workload *model.Object, scope string) standing {
	body := workloadShape.Assumed(v, workload)
	account := body.account(workload)
	switch groups := rights.GroupsOf(v, account, s.held, scope); {
	case account.Name == defaultAccount || body.usesKubeconfig() || slices.Contains(groups, s.held.Group):
		return nearby
	case len(groups) == 0:
		return powerless
	default:
		return elsewhere
	}
}

// isProjectsController reports whether a workload is named in the finalizer or for the project and the type, or else
// is called a controller while it or its namespace is the project's.
func (w *weighing) isProjectsController(workload *model.Object) bool {
	if w.words.native && endsInWhole(workload.Name, w.nameForType) || w.spellsOut(workload.Name) {
		return true
	}
	return endsInRole(workload.Name) && len(w.words.telling(workload.Namespace+"-"+workload.Name)) > 0
}

// noteIfPowerless keeps a controller of the project that has lost all its rights, or a leader that has kept only
// those to the type's status.
func (w *weighing) noteIfPowerless(v model.View, c candidate, body workloadBody) {
	workload := c.workload
	leads := c.has(evidence.HoldsLease) && (roleWords.In(workload.Name) || c.has(evidence.WordInName))
	mayBeIt := leads || w.isProjectsController(workload) || w.isItsProgram(workload, body)
	noted := candidate{workload: workload, score: c.score}
	switch account := body.account(workload); {
	case !mayBeIt || w.words.isSideline(workload.Name):
		return
	case leads && endsInRole(workload.Name) && w.name() == "" && w.words.native && w.allowed.OnlyReports(account):
		noted.add(0, evidence.MayOnlyReport, w.held.Name())
	case w.standingOf(v, workload, w.allowed.Scope) == powerless:
		noted.add(0, evidence.MayUpdateNothing, account.Name)
	default:
		return
	}
	isOfLease := func(match evidence.Match) bool { return match.Clue == evidence.HoldsLease }
	noted.matches = append(noted.matches, slices.DeleteFunc(slices.Clone(c.matches), isOfLease)...)
	if lease := cmp.Or(w.leaseOf[workload], leaseBeside(v, workload)); lease != nil && !hasExpired(v, lease) {
		noted.add(0, evidence.HoldsLease, lease.Ref().Path())
	}
	w.found.powerless = append(w.found.powerless, noted)
}

// surelyAController leaves out "manager", which many an application is called.
var surelyAController = regexp.MustCompile(`(^|-)(operator|controller|controller-manager)$`)

// heedPowerless takes up the controllers that have lost all their rights. One that still leads for the project is the
// owner if nobody else could be, and casts doubt on a workload that fits no better.
func (s *search) heedPowerless(v model.View, found lineup, allowed rights.Holders) lineup {
	leading := slices.DeleteFunc(slices.Clone(found.powerless), func(c candidate) bool {
		return !c.has(evidence.HoldsLease)
	})
	if s.isPlainlyTheOwner(v, found, allowed) {
		leading = found.powerless
	}
	if len(found.best) == 0 && len(leading) == 1 && !slices.ContainsFunc(found.doubtful, couldDoItsWork) {
		found.best = leading
		return found
	}
	for _, leader := range leading {
		// One that only reports may have been installed so, and casts no doubt.
		if !slices.Contains(workloadsOf(found.best), leader.workload) && !leader.has(evidence.MayOnlyReport) {
			absent := profileOf(v, leader)
			absent.seen = v.Now()
			found.doubtIfRivalled(v, s, absent)
		}
	}
	found.doubtful = slices.Concat(found.powerless, found.doubtful)
	return found
}

// isPlainlyTheOwner reports whether the only workload that could be the owner is called just as the project's
// controller would be, and has no role anywhere.
func (s *search) isPlainlyTheOwner(v model.View, found lineup, allowed rights.Holders) bool {
	if len(found.best) > 0 || len(found.powerless) != 1 || !s.words.native || s.name() != "" {
		return false
	}
	workload := found.powerless[0].workload
	isOther := func(c candidate) bool { return c.workload != workload }
	isCalledSo := surelyAController.MatchString(workload.Name) &&
		endsInWhole(roleSuffix.ReplaceAllString(workload.Name, ""), naming.Project(s.held.Group))
	hasRivals := slices.ContainsFunc(found.doubtful, isOther) || len(found.entitled)+len(found.allPowerful) > 0
	if !isCalledSo || hasRivals || rights.IsBound(v, serviceAccountOf(v, workload)) {
		return false
	}
	isOfAnother := func(suspect model.Evidence) bool {
		match, _ := suspect.(evidence.Match)
		return match.Workload != workload.Ref()
	}
	return !slices.ContainsFunc(s.suspects(v, found, allowed), isOfAnother)
}

// couldDoItsWork reports whether a workload may update the type, and is more than a server or an operand.
func couldDoItsWork(c candidate) bool {
	actsAsOne := roleWords.In(c.workload.Name) || c.level == rights.Status || c.workload.Is(kindDaemonSet)
	return c.level > rights.None && (actsAsOne || c.has(evidence.HoldsLease, evidence.WordInImage))
}
