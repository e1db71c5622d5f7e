// Package rootcause merges what rules found for single objects into one Cause for all of them.
package rootcause

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/symptom"
)

// maxEvidence is how much a merged cause repeats of its instances.
const maxEvidence = 12

// Instance is a cause as a rule found it for one Hold.
type Instance struct {
	Cause *model.Cause
	Of    *model.Deletion
	Hold  *model.ExplainedHold
}

// Instances groups the causes of some deletions by ID, in the order in which each first comes.
func Instances(deletions []*model.Deletion) [][]Instance {
	var groups [][]Instance
	places := map[string]int{}
	for _, d := range deletions {
		for i := range d.Holds {
			for _, wait := range d.Holds[i].Waits {
				if wait.Cause == nil {
					continue
				}
				place, found := places[wait.Cause.ID]
				if !found {
					place = len(groups)
					places[wait.Cause.ID] = place
					groups = append(groups, nil)
				}
				groups[place] = append(groups[place], Instance{wait.Cause, d, &d.Holds[i]})
			}
		}
	}
	return groups
}

// Of returns the root causes of one deletion, in the order in which to fix them: webhooks, then the nearest.
// Their fixes reach only what it waits for.
func Of(r *model.Report, d *model.Deletion) []*model.Cause {
	var causes []*model.Cause
	for _, instances := range Instances(r.Chain(d)) {
		causes = append(causes, Merge(instances, model.Focus{Objects: []model.Ref{d.Ref}, Context: d.DiagnosedFrom}))
	}
	return InTurn(causes)
}

// InTurn returns some causes with the refusals first. Those stand in the way of every other fix, force included.
// What a controller has reported follows that controller, if it cannot work. An error that gives no reason comes last,
// since one of the others may be that.
func InTurn(causes []*model.Cause) []*model.Cause {
	unattended := map[*model.Deletion]bool{}
	for _, cause := range causes {
		if controllers.IsIdle(cause) {
			for _, d := range cause.Direct {
				unattended[d] = true
			}
		}
	}
	turn := func(cause *model.Cause) int {
		isReport := cause.Class() == model.Hook || cause.Class() == model.ControllerError && !controllers.IsIdle(cause)
		switch {
		case cause.Class() == model.Webhook && cause.Blocks():
			return 0
		case GivesNoReason(cause) || symptom.TiresOfWaiting(unsortedError(cause)) || controllers.IsAside(cause):
			return 2
		case isReport && len(cause.Direct) > 0 && unattended[cause.Direct[0]]:
			return 2
		default:
			return 1
		}
	}
	return slices.SortedStableFunc(slices.Values(causes), func(a, b *model.Cause) int { return turn(a) - turn(b) })
}

// GivesNoReason reports whether all that a cause says is that a cleanup fails.
func GivesNoReason(cause *model.Cause) bool { return symptom.GivesNoReason(unsortedError(cause)) }

// unsortedError is empty unless a cause is an error of no known kind.
func unsortedError(cause *model.Cause) string {
	if cause.Reason != model.CleanupFailed {
		return ""
	}
	return evidence.Said(cause.Evidence[0])
}

var mostCertainFirst = []model.Confidence{model.Certain, model.Likely, model.Unknown}

// Rank is lower for a cause that is more certain.
func Rank(cause *model.Cause) int { return slices.Index(mostCertainFirst, cause.Confidence) }

// Merge makes one cause of its instances, which it reorders. The most certain speaks for all, then the oldest.
func Merge(instances []Instance, scope model.Focus) *model.Cause {
	slices.SortStableFunc(instances, func(a, b Instance) int {
		return cmp.Or(Rank(a.Cause)-Rank(b.Cause), a.Of.Since.Compare(b.Of.Since))
	})
	causes := make([]*model.Cause, len(instances))
	var direct []*model.Deletion
	seen := map[*model.Deletion]bool{}
	for i, instance := range instances {
		causes[i] = instance.Cause
		if !seen[instance.Of] {
			seen[instance.Of] = true
			direct = append(direct, instance.Of)
		}
	}
	merged := Combine(causes)
	merged.Scope = scope
	merged.Direct = direct
	name := instances[0].Hold.Name
	if !slices.ContainsFunc(instances, func(in Instance) bool { return in.Hold.Name != name }) {
		merged.Hold = name
	}
	merged.Entry = instances[0].Hold.Entry
	merged.Entry.DestroysData = slices.ContainsFunc(instances, func(in Instance) bool {
		return in.Hold.Entry.DestroysData
	})
	if force := forceFix(instances); force.Runnable() {
		merged.Fixes = append(merged.Fixes, force)
	}
	if len(merged.Fixes) == 0 {
		merged.Fixes = []model.Fix{model.Advice(model.FixInspect, model.Describe, direct[0].Ref)}
	}
	return merged
}

// Combine returns the first of some causes with one ID, with the evidence and the fixes of all.
func Combine(causes []*model.Cause) *model.Cause {
	combined := *causes[0]
	combined.Evidence, combined.AtStake = nil, nil
	var fixes fixSet
	for _, cause := range causes {
		for _, piece := range cause.Evidence {
			same := func(other model.Evidence) bool { return reflect.DeepEqual(piece, other) }
			// Several controllers may share a finalizer, and a user has to hear of each before forcing it.
			_, namesController := piece.(evidence.NoMatch)
			if (len(combined.Evidence) < maxEvidence || namesController) && !slices.ContainsFunc(combined.Evidence, same) {
				combined.Evidence = append(combined.Evidence, piece)
			}
		}
		if cause.DeletesBy != combined.DeletesBy {
			combined.DeletesBy = ""
		}
		fixes.add(cause.Fixes)
		combined.AtStake = append(combined.AtStake, cause.AtStake...)
	}
	slices.SortFunc(combined.AtStake, func(a, b model.Ref) int { return cmp.Compare(a.Name, b.Name) })
	combined.AtStake = slices.Compact(combined.AtStake)
	combined.Fixes = fixes.list()
	return &combined
}
