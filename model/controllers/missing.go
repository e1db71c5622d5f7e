package controllers

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
)

// notFound tells a controller that is missing from one that limbo cannot name.
func (s *search) notFound(v model.View, namespace string, found lineup, allowed rights.Holders) model.Cause {
	if candidates := s.undecided(v, found, allowed); len(candidates) > 0 {
		return unknownOwner(candidates...)
	}
	switch {
	case s.driver != "" && s.sawEverything(v):
		return unknownOwner(evidence.NoSidecar{Driver: s.driver})
	case s.mayRunElsewhere(v):
		if agent := s.agentOfAHub(v); agent != "" {
			return unknownOwner(evidence.RemoteAgent{Manager: agent})
		}
		return unknownOwner()
	case !s.sawEverything(v), allowed.Known && !allowed.Complete, !allowed.Known && s.name() == "":
		return unknownOwner()
	}
	if suspects := s.suspects(v, found, allowed); len(suspects) > 0 {
		return unknownOwner(suspects...)
	}
	sought := s.sought(v, namespace, found, allowed)
	switch {
	case sought.NoTrace && len(found.allPowerful) > 0:
		return unknownOwner(evidence.AllPowerful{Workloads: model.Refs(found.allPowerful)})
	case sought.Name == "":
		return unknownOwner()
	}
	return s.missing(v, namespace, sought, found, allowed)
}

func unknownOwner(why ...model.Evidence) model.Cause {
	return model.Cause{Reason: model.ControllerUnknown, Confidence: model.Unknown, Evidence: why}
}

// undecided returns the workloads that were weighed and may be the owner.
func (s *search) undecided(v model.View, found lineup, allowed rights.Holders) []model.Evidence {
	var candidates []model.Evidence
	listed := map[*model.Object]bool{}
	for _, c := range slices.Concat(found.best, found.doubtful) {
		match := c.matches[0]
		if c.level == rights.None && !found.isVacant() && s.lacksOnlyTheType(v, c.workload, allowed) {
			match = evidence.Match{Workload: c.workload.Ref(), Clue: evidence.HasOtherTypes, Value: s.held.Name()}
		}
		match.Tied = true
		if !listed[c.workload] {
			candidates, listed[c.workload] = append(candidates, match), true
		}
	}
	copyAddedIt := len(found.best) == 0 && slices.ContainsFunc(found.copies, s.resemblesItsManager)
	if copyAddedIt || len(candidates) == 0 && len(found.copies) > 0 {
		candidates = append(candidates, evidence.OtherCopies{Workloads: model.Refs(found.copies)})
	}
	return candidates
}

// sought names the controller that would be missing. It is empty where nothing shows that the cluster ever had one.
func (s *search) sought(v model.View, namespace string, found lineup, allowed rights.Holders) evidence.NoMatch {
	switch left := found.vacancy.Workload; {
	case s.name() != "":
		return evidence.NoMatch{Name: s.name()}
	case s.words.native:
		traces := left != "" || s.leftTraces(v, allowed) || s.isLosingItsHome(v, namespace)
		return evidence.NoMatch{Name: s.held.Group, NoTrace: !traces}
	case left != "" && len(found.allPowerful) == 0:
		return evidence.NoMatch{Name: left}
	case s.isLosingItsHome(v, namespace) || s.leftTraces(v, allowed) && !s.runsBeyond(v, namespace):
		domain, _, _ := strings.Cut(s.finalizer, "/")
		return evidence.NoMatch{Name: domain}
	case s.wasAddedByAnOperator() && !s.runsBeyond(v, namespace):
		return evidence.NoMatch{Name: naming.Project(s.finalizer), NoTrace: true}
	}
	return evidence.NoMatch{}
}

func (s *search) missing(
	v model.View, namespace string, sought evidence.NoMatch, found lineup, allowed rights.Holders,
) model.Cause {
	cause := model.Cause{
		Reason:     model.NoControllerFound,
		Confidence: model.Likely,
		Evidence:   []model.Evidence{sought},
	}
	if allowed.Known {
		cause.Evidence = append(cause.Evidence, evidence.NoHolder{Resource: s.held.Name()})
	}
	if len(found.helpers) > 0 {
		cause.Evidence = append(cause.Evidence, evidence.HelpersRemain{Workloads: model.Refs(found.helpers)})
	}
	for _, home := range slices.Compact([]string{namespace, s.entry.Namespace}) {
		if read.Terminating(v, home) {
			isHome := home == s.entry.Namespace || len(s.words.in(home)) > 0
			cause.Evidence = append(cause.Evidence, evidence.NamespaceDeleting{Name: home, Home: isHome})
		}
	}
	return cause
}

// wasAddedByAnOperator reports whether a finalizer names a project, and its field manager is Kubebuilder's program.
// The domain example.com is nobody's.
func (s *search) wasAddedByAnOperator() bool {
	namesProject := naming.Project(s.finalizer) != "" && !strings.Contains(s.finalizer, "example.")
	return namesProject && slices.Contains(s.words.addedBy, "manager")
}

// sawEverything reports whether a controller in the cluster would have been found.
func (s *search) sawEverything(v model.View) bool {
	return takeInventory(v).complete && !slices.ContainsFunc(s.leases(v).own, func(lease *model.Object) bool {
		_, known := leaseShape.Of(v, lease)
		return !known
	})
}

// reinstallFirst reports whether installing a missing controller again comes before force. Into its own
// namespace, while that is being deleted, nothing can be installed.
func (s *search) reinstallFirst(o *model.Object, cause model.Cause) bool {
	homeless := slices.ContainsFunc(cause.Evidence, func(piece model.Evidence) bool {
		deleting, found := piece.(evidence.NamespaceDeleting)
		return found && deleting.Home
	})
	_, isPartlyInstalled := evidence.First[evidence.HelpersRemain](&cause)
	isWorthIt := s.entry.CostsToForce() || isPartlyInstalled || s.mayLeak(o, cause)
	return isWorthIt && (!homeless || s.entry.Risk == model.RiskData)
}

// mayLeak reports whether an operator has worked on an object of its own type, at a cost that nobody has catalogued.
// A namespace that is being deleted mostly takes what the operator made with it.
func (s *search) mayLeak(o *model.Object, cause model.Cause) bool {
	_, goesWithNamespace := evidence.First[evidence.NamespaceDeleting](&cause)
	wasReportedOn := o.Deleting() && !o.Termination.StatusWritten.IsZero()
	return s.entry.Risk == "" && s.words.native && wasReportedOn && !goesWithNamespace
}

// wasNeverReconciled reports whether a finalizer came with the manifest of an object that has never had a status.
func wasNeverReconciled(o *model.Object, finalizer string) bool {
	return !o.Type.BuiltIn() && o.NoStatus && CameWithManifest(o, finalizer)
}
