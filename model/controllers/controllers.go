// Package controllers finds the controller behind a finalizer, and whether it is alive.
// No field says who that is, so it weighs clues, and prefers "unknown" to a confident guess.
package controllers

import (
	"cmp"
	"maps"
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
	// Hosts are those of the systems' Profiles.
	Hosts []func(model.View) string
}

// Explain says why the controller has not removed the finalizer.
func (f Finder) Explain(v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry) model.Cause {
	cause := f.Controller(v, o, finalizer, entry)
	sought, _ := evidence.First[evidence.NoMatch](&cause)
	var said account
	var mayRunUnseen bool
	doubts := model.Track(v, func() {
		s := f.newSearch(v, o, finalizer, entry)
		said = s.accountOf(v, o, cause.Subject)
		mayRunUnseen = sought.NoTrace || s.isStillWarnedOf(v, o, &cause, said)
	})
	failures := said.failures
	switch {
	case WatchesElsewhere(&cause) && predateDeletion(o, failures):
		cause.Evidence = slices.Concat(cause.Evidence, failures, said.standing)
	case CannotWork(&cause) && !failsSinceItsStart(v, o, &cause, failures) &&
		(!mayRunUnseen || len(failures) > 0 && areOld(v, o, failures)):
		// Failures from before say nothing of a controller that is not at work now.
		cause.Evidence = slices.Concat(cause.Evidence, failures)
		if cause.Reason == model.NoControllerFound && len(failures) > 0 {
			// Something was there to clean up when the controller last tried.
			cause.Fixes = []model.Fix{model.Advice(model.FixReinstall, model.Describe, o.Ref())}
		}
	case hasGoneSince(v, o, &cause, failures):
		cause.Evidence = slices.Concat(cause.Evidence, failures)
	case len(failures) == 0:
		cause.Evidence = append(slices.Clip(cause.Evidence), said.standing...)
		read.Doubt(&cause, doubts)
	default:
		if mayRunUnseen {
			// Somebody has lately reported on the object, so its controller is not missing.
			cause.Evidence = nil
		}
		failed := Failure(o, slices.Concat(failures, cause.Evidence)...)
		// An Event shows that its reporter has run within the hour, which will do while some workload may be that.
		_, hasEvent := evidence.First[evidence.Event](&failed)
		if (cause.Reason == model.ControllerUnknown && !hasEvent || mayRunUnseen) && !v.Partial() {
			failed.Evidence = append(failed.Evidence, evidence.ReporterUnseen{})
		}
		if areAsides(failures) {
			failed.Evidence, failed.Confidence = append(failed.Evidence, evidence.Aside{}), model.Likely
		}
		failed.Finalizer = cause.Finalizer
		mayHaveGone := HasProbablyGone(&cause) ||
			cause.Reason == model.ControllerUnknown && v.Origin().Has(model.FacetRights) && predateDeletion(o, failures)
		if len(o.Finalizers) > 1 || said.unsure || mayRunUnseen || mayHaveGone {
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

// IsIdle reports whether a cause is a controller that cannot work, or has probably gone.
func IsIdle(cause *model.Cause) bool { return CannotWork(cause) || HasProbablyGone(cause) }

// Stopped reports whether the controller that names alone point to is down or starting. It reads no rights.
func (f Finder) Stopped(v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry) bool {
	found := f.newSearch(v, o, finalizer, entry).judgeByName(v, o.Namespace)
	return found.cause.Class() == model.ControllerDown || found.isStarting(v, o)
}

// Workloads returns the one that removes the finalizer or, where limbo cannot tell, a few that may.
func (f Finder) Workloads(v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry) []*model.Object {
	const fewSuspects = 3
	s := f.newSearch(v, o, finalizer, entry)
	found := s.judgeFor(v, o)
	if found.workload != nil {
		return []*model.Object{found.workload}
	}
	if found.cause.Reason == model.LeaseRenewed {
		return slices.Collect(maps.Keys(holders(v, s.leases(v).own)))
	}
	suspects := suspectsOf(v, found.cause)
	return suspects[:min(len(suspects), fewSuspects)]
}

// Controller says who owns the finalizer and how they are, without reading the object's body.
func (f Finder) Controller(v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry) model.Cause {
	s := f.newSearch(v, o, finalizer, entry)
	found := s.judgeFor(v, o)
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
	case cause.Reason == model.NoControllerFound && s.reinstallFirst(o, cause):
		cause.Fixes = []model.Fix{model.Advice(model.FixReinstall, model.Describe, o.Ref())}
	case cause.Reason == model.PodsReady:
		cause.Evidence = append(cause.Evidence, outOfScope(v, found.workload, o)...)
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
