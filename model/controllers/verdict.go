package controllers

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
)

// verdict is how a finalizer's controller is doing. Its workload is nil unless there is one candidate.
type verdict struct {
	cause    model.Cause
	workload *model.Object
	// nodeAgent is the project's DaemonSet, if it has one that may update the type.
	nodeAgent *model.Object
}

// unseen is the verdict on a controller that limbo cannot find, and does not take for missing.
func unseen(why model.Evidence) verdict { return verdict{cause: unknownOwner(why)} }

func isUnfound(controller model.Cause) bool {
	return controller.Reason == model.ControllerUnknown || controller.Reason == model.NoControllerFound
}

// isRunning reports whether a controller has a Pod at work, whatever its Lease says.
func isRunning(controller model.Cause) bool {
	_, hasReadyPods := evidence.First[evidence.ReadyPods](&controller)
	return controller.Reason == model.PodsReady || controller.Reason == model.LeaseExpired && hasReadyPods
}

func (found verdict) isDown() bool {
	return found.cause.Class() == model.ControllerDown && !isRunning(found.cause)
}

// judgeFor is the verdict for one object, which may have another controller than its neighbours.
func (s *search) judgeFor(v model.View, o *model.Object) verdict {
	if s.isHosted(o) {
		return unseen(evidence.Hosted{By: s.entry.Hosted.By})
	}
	found, server := s.judge(v, o.Namespace), s.distributionServer()
	// A server also writes the finalizers that a manifest or a template lists.
	_, leftSomething := evidence.First[evidence.Vacancy](&found.cause)
	switch {
	case found.workload != nil:
		return ofItsShard(v, o, s.ofItsNamespace(v, o, found))
	case server != "" && isUnfound(found.cause) && s.entry.Workload == "" && !leftSomething:
		return unseen(evidence.Hosted{By: server})
	case found.cause.Reason != model.NoControllerFound:
		return found
	case s.isOnItsPlatform(v):
		return unseen(evidence.Hosted{By: s.entry.Hosted.By})
	}
	if !leftSomething {
		if host := s.finder.host(v); host != "" {
			return unseen(evidence.Hosted{By: host})
		}
	}
	if s.isStillReportedOn(v, o) {
		return unseen(evidence.StatusWritten{Of: o.Ref(), At: o.Termination.StatusWritten})
	}
	return found
}

// judgeByName is the verdict with no regard to rights. It has no cause where it finds no controller.
func (s *search) judgeByName(v model.View, namespace string) verdict {
	return read.Kept(v, s.key+"named in "+namespace, func() verdict {
		return s.health(v, nearest(v, s.byName(v), namespace))
	})
}

// judge finds the controller for an object in a namespace, and says how it is doing.
func (s *search) judge(v model.View, namespace string) verdict {
	return read.Kept(v, s.key+"in "+namespace, func() verdict {
		// Being down outranks lacking rights, so these need not be read, unless they decide between namesakes.
		named := nearest(v, s.byName(v), namespace)
		if len(named) == 1 && named[0].isNamed() && s.isTheOnlyOne(v, named[0], namespace) {
			if found := s.judgeByName(v, namespace); found.isDown() {
				return s.withWhatItLacks(v, found, rights.Holders{})
			}
		}
		owners, allowed := s.owners(v, namespace)
		owners.best = nearest(v, owners.best, namespace)
		found := s.health(v, owners.best)
		if len(owners.best) == 0 && s.isLedByOneOf(v, owners.copies) {
			found = verdict{}
		}
		found = s.withWhatItLacks(v, found, allowed)
		found.nodeAgent = owners.nodeAgent()
		switch found.cause.Reason {
		case "":
			found.cause = s.notFound(v, namespace, owners, allowed)
		case model.LeaseExpired:
			// An uninstalled controller leaves its Lease behind.
			if len(owners.best) == 0 && !s.entry.Outside {
				if cause := s.notFound(v, namespace, owners, allowed); cause.Reason == model.NoControllerFound {
					found.cause = cause
				}
			}
		case model.PodsReady:
			found.cause.Evidence = slices.Concat(found.cause.Evidence, s.leaderless(v, found.workload))
		}
		// One that has lost its rights cannot renew its Lease either.
		if isRunning(found.cause) {
			if cause, lost := lostAccess(v, owners.best[0], s.held, allowed); lost {
				found.cause = cause
				if cause.Reason == model.RightsMissing && read.Terminating(v, namespace) {
					found.cause.Evidence = append(cause.Evidence, evidence.NoCreation{Namespace: namespace})
				}
			}
		}
		if isUnfound(found.cause) && owners.isVacant() {
			found.cause.Evidence = append(slices.Clip(found.cause.Evidence), owners.vacancy)
		}
		return found
	})
}

// withWhatItLacks adds to the verdict on a workload that has no Pod at work.
func (s *search) withWhatItLacks(v model.View, found verdict, allowed rights.Holders) verdict {
	if found.cause.Reason == model.ScaledToZero || found.cause.Reason == model.NoReadyPod {
		found.cause.Evidence = slices.Concat(found.cause.Evidence, alsoLacks(v, found.workload, s.held, allowed))
	}
	return found
}

// isTheOnlyOne is false of a workload that has a namesake, or that may be another namespace's copy.
func (s *search) isTheOnlyOne(v model.View, named candidate, namespace string) bool {
	mayBeACopy := namespace != "" && named.workload.Namespace != namespace && isMadeByAnOperator(named.workload)
	return !mayBeACopy && len(s.namesakes(v, named)) == 0
}

// nearest picks, of several copies of an operator, the one beside the object.
func nearest(v model.View, candidates []candidate, namespace string) []candidate {
	beside := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool {
		return c.workload.Namespace != namespace
	})
	if len(beside) != 1 || len(candidates) == 1 {
		return candidates
	}
	own := beside[0]
	isAnother := func(c candidate) bool {
		if c.isNamed() && own.isNamed() || c.workload.Name == own.workload.Name {
			return false
		}
		images := workloadShape.Assumed(v, c.workload).images()
		return len(images) == 0 || !slices.Equal(images, workloadShape.Assumed(v, own.workload).images())
	}
	if slices.ContainsFunc(candidates, isAnother) {
		return candidates
	}
	beside[0].score = strong
	return beside
}

// health decides between the one candidate, if there is one, and the Leases.
func (s *search) health(v model.View, candidates []candidate) verdict {
	byLease, leased := s.byLease(v)
	var workload *model.Object
	if len(candidates) == 1 {
		workload = candidates[0].workload
		if cause, known := candidates[0].cause(v); known {
			if byLease.Reason == model.LeaseExpired && s.leadsElsewhere(v, workload) {
				return verdict{cause: cause, workload: workload}
			}
			return verdict{cause: preferLease(cause, byLease), workload: workload}
		}
		v.Assume(workload.Type.GroupKind())
	}
	if leased {
		return verdict{cause: byLease, workload: workload}
	}
	return verdict{}
}
