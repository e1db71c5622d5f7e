package controllers

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/rights"
)

// suspects returns whoever could be the owner, where no workload scores as one. Each is reason enough not to call
// the controller missing.
func (s *search) suspects(v model.View, found lineup, allowed rights.Holders) []model.Evidence {
	if !allowed.Known {
		return nil
	}
	suspects := s.unseenHolders(v, allowed)
	if s.name() == "" && !found.isVacant() {
		if !s.words.native {
			suspects = append(suspects, workloadsThatShow(v, allowed, s.asNamedForItsWork)...)
		}
		suspects = append(suspects, s.entitledSuspects(v, found)...)
	}
	if s.name() == "" && found.vacancy.Workload == "" {
		suspects = append(suspects, workloadsThatShow(v, allowed, s.asPowerlessStranger)...)
	}
	if len(suspects) > 0 {
		return suspects
	}
	// The search by image reads every workload, so it is the last thing to try, and not on a very large cluster.
	const mostWorkloads = 1000
	hasAnImage := s.name() != "" || s.words.native
	if hasAnImage && len(model.Live(takeInventory(v).workloads)) <= mostWorkloads {
		suspects = workloadsThatShow(v, allowed, s.asPowerlessRunner)
	}
	return append(suspects, workloadsThatShow(v, allowed, s.asWordlessController)...)
}

// entitledSuspects is for a controller that has no name, and has left nothing behind. One program can be both a webhook
// and the controller, and a project that has been renamed keeps its old finalizers.
func (s *search) entitledSuspects(v model.View, found lineup) []model.Evidence {
	if !s.words.native && servedProjects(v)[naming.Project(s.finalizer)] {
		// The finalizer's project has types of its own, and so a controller of its own.
		return nil
	}
	var suspects []model.Evidence
	for _, c := range found.entitled {
		suspects = append(suspects,
			evidence.Match{Workload: c.workload.Ref(), Clue: evidence.MayUpdate, Value: s.held.Name(), Tied: true})
	}
	return suspects
}

// suspicion reports whether a workload may be the owner, though it may not update the type, and why.
type suspicion func(model.View, *model.Object, rights.Holders) (evidence.Match, bool)

func workloadsThatShow(v model.View, allowed rights.Holders, suspect suspicion) []model.Evidence {
	var suspects []model.Evidence
	for _, workload := range model.Live(takeInventory(v).workloads) {
		if match, mayBeIt := suspect(v, workload, allowed); mayBeIt {
			match.Workload, match.Tied = workload.Ref(), true
			suspects = append(suspects, match)
		}
	}
	return suspects
}

// asNamedForItsWork suspects one that may update the type, and is called as the finalizer is after its slash.
// A vendor's domain is often not in the name of its program.
func (s *search) asNamedForItsWork(
	v model.View, workload *model.Object, allowed rights.Holders,
) (evidence.Match, bool) {
	_, part, _ := strings.Cut(s.finalizer, "/")
	work := strings.Join(naming.Telling(part), "-")
	tellsNothing := work == "" || fieldWords[work] || strings.EqualFold(work, s.held.Kind) || work == s.held.Resource
	if tellsNothing || !naming.HasWhole(workload.Name, work) || s.isHelper(workload.Name) {
		return evidence.Match{}, false
	}
	mayUpdate := allowed.Of(serviceAccountOf(v, workload)) > rights.None
	return evidence.Match{Clue: evidence.NamedForWork, Value: work}, mayUpdate && !s.isOfOtherProject(v, workload)
}

// asPowerlessStranger suspects a controller of no known project that has lost all its rights, and with them all that
// showed whose it is.
func (s *search) asPowerlessStranger(
	v model.View, workload *model.Object, allowed rights.Holders,
) (evidence.Match, bool) {
	if !endsInRole(workload.Name) || s.isHelper(workload.Name) {
		return evidence.Match{}, false
	}
	body := workloadShape.Assumed(v, workload)
	runsItsImage := len(s.words.telling(strings.Join(body.images(), "-"))) > 0
	if !surelyAController.MatchString(workload.Name) && !runsItsImage {
		return evidence.Match{}, false
	}
	if s.isKnownForOthers(workload.Name) || s.isOfOtherProject(v, workload) {
		return evidence.Match{}, false
	}
	match, isPowerless := s.runsPowerless(v, workload, allowed)
	// One that only reads, or that works in other namespaces, was installed so.
	return match, isPowerless && !rights.IsBound(v, body.account(workload))
}

// asPowerlessRunner suspects a workload that runs the controller's image under a name that tells nothing, and that
// has lost all its rights.
func (s *search) asPowerlessRunner(
	v model.View, workload *model.Object, allowed rights.Holders,
) (evidence.Match, bool) {
	if !s.isItsImage(workloadShape.Assumed(v, workload)) || s.isHelper(workload.Name) || s.isOperand(workload) {
		return evidence.Match{}, false
	}
	return s.runsPowerless(v, workload, allowed)
}

func (s *search) runsPowerless(v model.View, workload *model.Object, allowed rights.Holders) (evidence.Match, bool) {
	body := workloadShape.Assumed(v, workload)
	match := evidence.Match{Clue: evidence.MayUpdateNothing, Value: body.account(workload).Name}
	return match, !body.scaledToZero() && s.standingOf(v, workload, allowed.Scope) == powerless
}

// isItsImage reports whether an image has the controller's name or, where it has none, is the project's controller.
func (s *search) isItsImage(body workloadBody) bool {
	if s.name() == "" {
		return slices.ContainsFunc(body.images(), func(image string) bool {
			return endsInRole(image) && len(s.words.telling(image)) > 0
		})
	}
	return slices.ContainsFunc(append(slices.Clone(s.managers), s.entry.Workload), func(name string) bool {
		return name != "" && !commonNames[name] && body.runs(name)
	})
}

// asWordlessController suspects one that may have lost its rights to the type, and has no word of its project: that
// is an everyday word, or it is named for the kind.
func (s *search) asWordlessController(
	v model.View, workload *model.Object, allowed rights.Holders,
) (evidence.Match, bool) {
	if len(s.words.terms) == 0 && s.lacksOnlyTheType(v, workload, allowed) {
		return evidence.Match{Clue: evidence.HasOtherTypes, Value: s.held.Name()}, true
	}
	return evidence.Match{Clue: evidence.NamedForKind, Value: s.held.Name()}, s.isNamedForTheKind(v, workload, allowed)
}
