// Package controllers finds the controller behind a finalizer, and whether it is alive.
// No field says who that is, so it weighs clues, and prefers "unknown" to a confident guess.
package controllers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
)

// Finder explains the finalizers that no system knows more about.
type Finder struct {
	// ProviderLabels are those that a CRD shares with the workload that reconciles it.
	ProviderLabels []string
}

// Explain says why the controller has not removed the finalizer.
func (f Finder) Explain(v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry) model.Cause {
	cause := f.Controller(v, o, finalizer, entry)
	complaints := Complaints(v, o, finalizer)
	switch {
	case len(complaints) == 0:
	case cause.Class != model.ControllerDown:
		failed := Failure(v, o, complaints...)
		failed.Finalizer, failed.Evidence = cause.Finalizer, slices.Concat(complaints, cause.Evidence)
		if len(o.Finalizers) > 1 {
			failed.Confidence = model.Likely
		}
		cause = failed
	default:
		cause.Evidence = slices.Concat(cause.Evidence, complaints)
	}
	if entry.DestroysData {
		cause.Remedy.Text = model.Sentences("Save the data first: letting this cleanup run destroys it.", entry.Does(), cause.Remedy.Text)
	}
	return cause
}

// Controller says who owns the finalizer and how they are, without reading the object's body.
func (f Finder) Controller(v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry) model.Cause {
	t := f.trail(v, o, finalizer, entry)
	added := o.Managers.All(finalizer)
	// The objects of every type with one trail share the search. A finalizer's entries differ in their Kinds.
	key := strings.Join(slices.Concat([]string{"controllers", finalizer, t.provider.Key, t.provider.Value, strings.Join(entry.Kinds, ",")}, added), "\x00")
	suspects := model.Once(v, key, func() []suspect { return t.suspects(v, takeInventory(v)) })
	cause := model.Once(v, key+"\x00in "+o.Namespace, func() model.Cause {
		cause := t.verdict(v, o.Namespace, suspects)
		cause.Finalizer = cmp.Or(entry.Family, finalizer)
		if len(added) > 0 {
			cause.Evidence = append(cause.Evidence, "the finalizer was added by field manager "+strings.Join(added, ", "))
		}
		if entry.Owner != "" {
			cause.Evidence = append(cause.Evidence, model.Sentences("The catalogue gives the finalizer to "+entry.Owner+".", entry.Does()))
		}
		return cause
	})
	switch cause.Class {
	case model.ControllerMissing:
		cause.Remedy.Command = v.Shell().Force(o, finalizer)
		// Where forcing is known to cost, the command to paste is the one that shows that and asks.
		// No patch reaches spec.finalizers.
		if entry.Guard || entry.Risk == model.RiskData || entry.Risk == model.RiskExternal || !o.Has(finalizer) {
			cause.Remedy.Command = v.Shell().Finalize(o, "--finalizer="+finalizer)
		}
	case model.Unexplained:
		cause.Remedy.Command = v.Shell().On(o, "describe")
	}
	return cause
}

func (f Finder) trail(v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry) trail {
	t := trail{finalizer: finalizer, entry: entry}
	for _, manager := range o.Managers.All(finalizer) {
		if namesAController(manager) {
			t.managers = append(t.managers, manager)
		}
	}
	// The kind's own controller answers only for finalizers in the kind's own group.
	if o.Type.Group == "" || !strings.Contains(finalizer, o.Type.Group) {
		return t
	}
	if crd := model.Lookup(v, model.KindCRD, "", o.Type.Name()); crd != nil {
		for _, label := range f.ProviderLabels {
			if value, found := crd.Labels.Lookup(label); found {
				t.provider = model.Pair{Key: label, Value: value}
			}
		}
	}
	return t
}

func (t trail) verdict(v model.View, namespace string, suspects []suspect) model.Cause {
	inv := takeInventory(v)
	// Of several copies of an operator, the one beside the object is its own.
	if beside := slices.IndexFunc(suspects, func(s suspect) bool { return s.workload.Namespace == namespace }); beside >= 0 && len(suspects) > 1 {
		s := suspects[beside]
		s.score = strong
		suspects = []suspect{s}
	}
	byLease, leased := t.byLease(v, inv)
	if len(suspects) == 1 {
		s := suspects[0]
		cause, known := workloadCause(v, s.workload)
		cause.Confidence = model.Likely
		if s.score >= conclusive {
			cause.Confidence = model.Certain
		}
		for _, clue := range s.clues {
			cause.Evidence = append(cause.Evidence, s.workload.String()+": "+clue)
		}
		// The Lease has the last word: Pods can be ready and idle, and the leader can run elsewhere.
		if known && (!leased || byLease.Class == cause.Class || byLease.Confidence != model.Certain) {
			return cause
		}
		if known && cause.Class == model.ControllerDown {
			cause.Confidence = model.Likely
			cause.Evidence = append(cause.Evidence, byLease.Evidence...)
			return cause
		}
	}
	if leased {
		return byLease
	}
	return t.notFound(v, namespace, inv, suspects)
}

func (t trail) byLease(v model.View, inv inventory) (model.Cause, bool) {
	leases, catalogued := t.leases(inv.leases)
	if len(leases) != 1 {
		return model.Cause{}, false
	}
	cause, known := LeaseCause(v, leases[0])
	if catalogued {
		return cause, known
	}
	cause.Confidence = model.Likely
	// An uninstalled operator leaves its Lease behind, so a stale one alone does not show that it exists.
	return cause, known && (cause.Class == model.ControllerRunning || !inv.complete)
}

func (t trail) notFound(v model.View, namespace string, inv inventory, suspects []suspect) model.Cause {
	cause := model.Cause{
		Class: model.Unexplained, Confidence: model.Unknown,
		Summary: "limbo cannot tell which controller removes it",
		Remedy:  model.Remedy{Text: "Find the controller that added the finalizer, and read its log."},
	}
	if t.entry.Owner != "" {
		cause.Summary = t.entry.Owner + " removes it, and limbo cannot see that controller"
		cause.Remedy.Text = "Check that " + t.entry.Owner + " runs, and read its log."
	}
	for _, s := range suspects {
		cause.Evidence = append(cause.Evidence, s.workload.String()+" may be it: "+s.clues[0])
	}
	name := cmp.Or(t.entry.Workload, strings.Join(t.managers, ", "), t.provider.Value)
	if name == "" || len(suspects) > 0 || !inv.complete || t.entry.Outside {
		return cause
	}
	cause.Class, cause.Confidence, cause.Summary = model.ControllerMissing, model.Likely, "no controller found for "+name
	cause.Evidence = []string{"no Deployment, StatefulSet, DaemonSet or live Lease matches " + name}
	cause.Remedy.Text = model.Sentences("Install "+name+" again and it will run the pending cleanup.",
		"If it is gone for good, remove the finalizer, which cannot be undone.", t.entry.Cost())
	for _, name := range slices.Compact([]string{namespace, t.entry.Namespace}) {
		if home := model.Lookup(v, model.KindNamespace, "", name); home != nil && home.Deleting() {
			cause.Evidence = append(cause.Evidence, "namespace "+name+" is being deleted: a controller that lived in it has gone with it")
		}
	}
	return cause
}
