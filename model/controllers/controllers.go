// Package controllers finds the controller behind a finalizer, and whether it is alive.
// No field says who that is, so it weighs clues, and prefers "unknown" to a confident guess.
package controllers

import (
	"cmp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

// Finder explains the finalizers that no system knows more about.
type Finder struct {
	// ProviderLabels are those that a CRD shares with the workload that reconciles it.
	ProviderLabels []string
	// Known holds the finalizers of the workloads that the catalogue names.
	Known map[string][]string
}

// Explain says why the controller has not removed the finalizer.
func (f Finder) Explain(v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry) model.Cause {
	cause := f.Controller(v, o, finalizer, entry)
	var said account
	doubts := model.Track(v, func() { said = accountOf(v, o, finalizer) })
	failures := said.failures
	sought, _ := evidence.First[evidence.NoMatch](&cause)
	switch {
	case CannotWork(&cause) && (!sought.NoTrace || len(failures) > 0 && areOld(v, o, failures)):
		// Failures from before say nothing of a controller that is not at work now.
		cause.Evidence = slices.Concat(cause.Evidence, failures)
		if cause.Reason == model.NoControllerFound && len(failures) > 0 {
			// Something was there to clean up when the controller last tried.
			cause.Fixes = []model.Fix{model.Advice(model.FixReinstall, model.Describe, o.Ref())}
		}
	case len(failures) == 0:
		cause.Evidence = append(slices.Clip(cause.Evidence), said.standing...)
		read.Doubt(&cause, doubts)
	default:
		if sought.NoTrace {
			// Somebody has lately reported on the object, so its controller is not missing.
			cause.Evidence = nil
		}
		failed := Failure(o, slices.Concat(failures, cause.Evidence)...)
		failed.Finalizer = cause.Finalizer
		if len(o.Finalizers) > 1 || said.unsure {
			failed.Confidence = model.Likely
		}
		read.Doubt(&failed, model.Doubts{Stale: doubts.Stale})
		return failed
	}
	return cause
}

// CannotWork reports whether a cause is a controller that is at no cleanup now.
func CannotWork(cause *model.Cause) bool {
	switch cause.Reason {
	case model.ControllerStarting, model.NoControllerFound, model.AccountMissing, model.RightsMissing:
		return true
	default:
		return cause.Class() == model.ControllerDown
	}
}

// verdict is how a finalizer's controller is doing. Its workload is nil unless there is one candidate.
type verdict struct {
	cause    model.Cause
	workload *model.Object
	// nodeAgent is the project's DaemonSet, if it has one that may update the type.
	nodeAgent *model.Object
}

// Stopped reports whether the controller that names alone point to is down or starting. It reads no rights.
func (f Finder) Stopped(v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry) bool {
	found := f.newSearch(v, o, finalizer, entry).judgeByName(v, o.Namespace)
	return found.cause.Class() == model.ControllerDown || found.isStarting(v, o)
}

// Workloads returns the one that removes the finalizer or, where limbo cannot tell, a few that may.
func (f Finder) Workloads(v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry) []*model.Object {
	const fewSuspects = 3
	found := f.newSearch(v, o, finalizer, entry).judgeFor(v, o)
	if found.workload != nil {
		return []*model.Object{found.workload}
	}
	suspects := suspectsOf(v, found.cause)
	return suspects[:min(len(suspects), fewSuspects)]
}

// Controller says who owns the finalizer and how they are, without reading the object's body.
func (f Finder) Controller(v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry) model.Cause {
	found := f.newSearch(v, o, finalizer, entry).judgeFor(v, o)
	cause := found.cause
	cause.Finalizer = cmp.Or(entry.Family, finalizer)
	cause.Evidence, cause.Fixes = slices.Clip(cause.Evidence), slices.Clone(cause.Fixes)
	if addedBy := o.Managers.All(finalizer); len(addedBy) > 0 {
		cause.Evidence = append(cause.Evidence, evidence.AddedBy{Managers: addedBy})
	}
	if entry.Owner != "" {
		cause.Evidence = append(cause.Evidence, evidence.Catalogued{Entry: entry})
	}
	if cause.Reason == model.NoControllerFound && wasNeverReconciled(o, finalizer) {
		cause.Evidence = append(cause.Evidence, evidence.NeverReconciled{Of: o.Ref()})
	}
	switch {
	case cause.Reason == model.NoReadyPod && takesItsPlace(o, found.workload):
		// Nothing but force ends that.
		cause.Evidence, cause.Fixes = append(cause.Evidence, evidence.OwnPod{Pod: o.Ref()}), nil
	case found.isStarting(v, o):
		cause.Reason = model.ControllerStarting
		cause.Subject = found.workload.Ref()
		cause.Fixes = []model.Fix{model.Advice(model.FixWait, model.WaitUntilGone, o.Ref())}
	case cause.Reason == model.ControllerUnknown:
		cause.Fixes = []model.Fix{model.Advice(model.FixInspect, model.Describe, o.Ref())}
	case cause.Reason == model.NoControllerFound && reinstallFirst(cause, entry):
		cause.Fixes = []model.Fix{model.Advice(model.FixReinstall, model.Describe, o.Ref())}
	case cause.Reason == model.PodsReady:
		cause.Fixes = slices.Concat([]model.Fix{model.Advice(model.FixReadLog, model.LookAtLog, o.Ref())}, cause.Fixes)
	}
	return cause
}

// takesItsPlace reports whether an object is a Pod of a StatefulSet, which starts no other while that is there.
func takesItsPlace(o, workload *model.Object) bool {
	_, owned := o.OwnedBy(workload.UID)
	return owned && o.Is(model.KindPod) && workload.Is(kindStatefulSet)
}

func (found verdict) isStarting(v model.View, held *model.Object) bool {
	return found.workload != nil && mayBeStarting(found.cause.Reason) && isStarting(v, found.workload, held)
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
			if found := s.judgeByName(v, namespace); found.cause.Class() == model.ControllerDown {
				return found
			}
		}
		owners, allowed := s.owners(v, namespace)
		owners.best = nearest(v, owners.best, namespace)
		found := s.health(v, owners.best)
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
			found.cause.Evidence = slices.Concat(found.cause.Evidence, outOfScope(v, found.workload, namespace))
			if cause, lost := lostAccess(v, owners.best[0], s.held, allowed); lost {
				found.cause = cause
				if cause.Reason == model.RightsMissing && read.Terminating(v, namespace) {
					found.cause.Evidence = append(cause.Evidence, evidence.NoCreation{Namespace: namespace})
				}
			}
		}
		return found
	})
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
			return verdict{cause: preferLease(cause, byLease), workload: workload}
		}
		v.Assume(workload.Type.GroupKind())
	}
	if leased {
		return verdict{cause: byLease, workload: workload}
	}
	return verdict{}
}
