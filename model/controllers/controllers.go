// Package controllers finds the controller behind a finalizer, and whether it is alive.
// No field says who that is, so it weighs clues, and prefers "unknown" to a confident guess.
package controllers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/read"
)

// Finder explains the finalizers that no system knows more about.
type Finder struct {
	// ProviderLabels are those that a CRD shares with the workload that reconciles it.
	ProviderLabels []string
}

// Explain says why the controller has not removed the finalizer.
func (f Finder) Explain(v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry) model.Cause {
	cause := f.Controller(v, o, finalizer, entry)
	var failures []model.Evidence
	doubts := v.Track(func() { failures = reportedFailures(v, o, finalizer) })
	switch {
	case cause.Class() == model.ControllerDown || cause.Reason == model.ControllerStarting:
		// Failures from before say nothing of a controller that is not at work yet.
		cause.Evidence = slices.Concat(cause.Evidence, failures)
	case len(failures) == 0:
		read.Doubt(&cause, doubts)
	default:
		failed := Failure(o, slices.Concat(failures, cause.Evidence)...)
		failed.Finalizer = cause.Finalizer
		if len(o.Finalizers) > 1 {
			failed.Confidence = model.Likely
		}
		read.Doubt(&failed, model.Doubts{Stale: doubts.Stale})
		return failed
	}
	return cause
}

// verdict is how a finalizer's controller is doing. Its workload is nil unless there is one candidate.
type verdict struct {
	cause    model.Cause
	workload *model.Object
}

// Controller says who owns the finalizer and how they are, without reading the object's body.
func (f Finder) Controller(v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry) model.Cause {
	s := f.newSearch(v, o, finalizer, entry)
	addedBy := o.Managers.All(finalizer)
	// Objects of every type share a search that has the same clues. A finalizer's entries differ in their Kinds.
	clues := slices.Concat([]string{"controllers", finalizer, s.provider.Key, s.provider.Value}, entry.Kinds, addedBy)
	key := strings.Join(clues, "\x00")
	candidates := read.Once(v, key, func() []candidate { return s.candidates(v) })
	found := read.Once(v, key+"\x00in "+o.Namespace, func() verdict {
		found := s.judge(v, o.Namespace, candidates)
		found.cause.Finalizer = cmp.Or(entry.Family, finalizer)
		if len(addedBy) > 0 {
			found.cause.Evidence = append(found.cause.Evidence, evidence.AddedBy{Managers: addedBy})
		}
		if entry.Owner != "" {
			found.cause.Evidence = append(found.cause.Evidence, evidence.Catalogued{Entry: entry})
		}
		return found
	})

	cause := found.cause
	switch {
	case found.workload != nil && mayBeStarting(cause.Reason) && isStarting(v, found.workload, o):
		cause.Reason = model.ControllerStarting
		cause.Subject = found.workload.Ref()
		cause.Fixes = []model.Fix{model.Advice(model.FixWait, model.WaitUntilGone, o.Ref())}
	case cause.Reason == model.ControllerUnknown:
		cause.Fixes = []model.Fix{model.Advice(model.FixInspect, model.Describe, o.Ref())}
	case cause.Reason == model.NoControllerFound && entry.CostsToForce():
		cause.Fixes = []model.Fix{model.Advice(model.FixReinstall, model.Describe, o.Ref())}
	}
	return cause
}

func (f Finder) newSearch(v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry) search {
	s := search{finalizer: finalizer, entry: entry}
	for _, manager := range o.Managers.All(finalizer) {
		if namesAController(manager) {
			s.managers = append(s.managers, manager)
		}
	}
	// The kind's own controller answers only for finalizers in the kind's own group.
	if o.Type.Group == "" || !strings.Contains(finalizer, o.Type.Group) {
		return s
	}
	if crd := read.Lookup(v, model.KindCRD, "", o.Type.Name()); crd != nil {
		for _, label := range f.ProviderLabels {
			if value, found := crd.Labels.Lookup(label); found {
				s.provider = pairs.Pair{Key: label, Value: value}
			}
		}
	}
	return s
}

// judge decides between the candidates and the Leases, for an object in a namespace.
func (s search) judge(v model.View, namespace string, candidates []candidate) verdict {
	// Of several copies of an operator, the one beside the object is its own.
	beside := slices.IndexFunc(candidates, func(c candidate) bool { return c.workload.Namespace == namespace })
	if beside >= 0 && len(candidates) > 1 {
		own := candidates[beside]
		own.score = strong
		candidates = []candidate{own}
	}
	byLease, leased := s.byLease(v)
	var workload *model.Object
	if len(candidates) == 1 {
		workload = candidates[0].workload
		if cause, known := candidates[0].cause(v); known {
			return verdict{preferLease(cause, byLease), workload}
		}
		v.Assume(workload.Type.GroupKind())
	}
	if leased {
		return verdict{byLease, workload}
	}
	return verdict{cause: s.notFound(v, namespace, candidates)}
}

// preferLease gives the catalogue's Lease the last word: Pods can be ready and idle, and the leader
// can run elsewhere.
func preferLease(byWorkload, byLease model.Cause) model.Cause {
	switch {
	case byLease.Confidence != model.Certain || byLease.Class() == byWorkload.Class():
		return byWorkload
	case byWorkload.Class() == model.ControllerDown:
		byWorkload.Confidence = model.Likely
		byWorkload.Evidence = append(byWorkload.Evidence, byLease.Evidence...)
		return byWorkload
	default:
		return byLease
	}
}

// byLease reports whether one Lease shows how the controller is doing.
func (s search) byLease(v model.View) (model.Cause, bool) {
	inventory := takeInventory(v)
	leases, catalogued := s.leases(inventory.leases)
	if len(leases) != 1 {
		return model.Cause{}, false
	}
	cause, known := LeaseCause(v, leases[0])
	if !known {
		return model.Cause{}, false
	}
	if catalogued {
		return cause, true
	}
	cause.Confidence = model.Likely
	// An uninstalled operator leaves its Lease behind, so a stale one alone does not show that it exists.
	return cause, cause.Reason == model.LeaseRenewed || !inventory.complete
}

func (s search) notFound(v model.View, namespace string, candidates []candidate) model.Cause {
	name := cmp.Or(s.entry.Workload, strings.Join(s.managers, ", "), s.provider.Value)
	if name == "" || len(candidates) > 0 || s.entry.Outside || !s.sawEverything(v) {
		cause := model.Cause{Reason: model.ControllerUnknown, Confidence: model.Unknown}
		for _, c := range candidates {
			match := c.matches[0]
			match.Tied = true
			cause.Evidence = append(cause.Evidence, match)
		}
		return cause
	}
	cause := model.Cause{
		Reason:     model.NoControllerFound,
		Confidence: model.Likely,
		Evidence:   []model.Evidence{evidence.NoMatch{Name: name}},
	}
	for _, home := range slices.Compact([]string{namespace, s.entry.Namespace}) {
		if read.Terminating(v, home) {
			cause.Evidence = append(cause.Evidence, evidence.NamespaceDeleting{Name: home})
		}
	}
	return cause
}

// sawEverything reports whether a controller in the cluster would have been found.
func (s search) sawEverything(v model.View) bool {
	inventory := takeInventory(v)
	leases, _ := s.leases(inventory.leases)
	return inventory.complete && !slices.ContainsFunc(leases, func(lease *model.Object) bool {
		_, known := leaseShape.Of(v, lease)
		return !known
	})
}
