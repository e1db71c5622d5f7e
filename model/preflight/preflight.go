// Package preflight says which of a Plan's deletions will stick, and whose deletion it makes impossible.
package preflight

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/diagnose"
	"github.com/limbo/limbo/model/read"
)

// Finding is a deletion that sticks: on a Cause that is there already, or on a Need that the Plan takes away.
type Finding struct {
	Object *model.Object
	Cause  *model.Cause
	Need   model.Need
	// Through is the object that sticks first, where Object only waits for that.
	Through *model.Object
}

// Check holds what one forecast deletes.
type Check struct {
	*diagnose.Diagnoser
	v       model.View
	leaving []model.Effect
	effects map[model.ID]model.Effect
	// sent holds the policy of each object that the Plan itself deletes.
	sent map[model.ID]model.Policy
	// needs holds what NeedsOf has worked out.
	needs map[*model.Object][]model.Need
}

// New prepares the checks of some steps and their forecast.
func New(d *diagnose.Diagnoser, v model.View, steps []model.Step, forecast model.Forecast) *Check {
	c := &Check{
		Diagnoser: d,
		v:         v,
		leaving:   make([]model.Effect, 0, len(forecast.Effects)),
		effects:   make(map[model.ID]model.Effect, len(forecast.Effects)),
		sent:      make(map[model.ID]model.Policy, len(steps)),
		needs:     map[*model.Object][]model.Need{},
	}
	for _, effect := range forecast.Effects {
		if effect.Leaves() {
			c.leaving = append(c.leaving, effect)
			c.effects[effect.Ref.ID()] = effect
		}
	}
	for _, step := range steps {
		if step.Verb == model.VerbDelete {
			c.sent[step.Ref.ID()] = step.Policy
		}
	}
	return c
}

// Leaves reports whether an object is among those that go.
func (c *Check) Leaves(o *model.Object) bool {
	_, leaves := c.effects[o.ID()]
	return leaves
}

// NeedsOf returns all that has to outlast the deletion of an object.
func (c *Check) NeedsOf(o *model.Object) []model.Need {
	needs, known := c.needs[o]
	if !known {
		needs = slices.Concat(c.Needs(c.v, o), diagnose.References(c.v, o))
		c.needs[o] = needs
	}
	return needs
}

// Broken finds the deletions that stick on something that is broken already, and the finalizers that limbo cannot
// judge.
func (c *Check) Broken() (found []Finding, unchecked []string) {
	for _, effect := range c.leaving {
		o := effect.Object
		causes, unsure := c.Foresee(c.v, o)
		// The dry run answers for the Plan's own requests.
		if _, sent := c.sent[o.ID()]; !sent && !o.Deleting() {
			causes = append(causes, c.Refuses(c.v, o)...)
		}
		for _, cause := range causes {
			if !c.mends(cause) {
				found = append(found, Finding{Object: o, Cause: &cause})
			}
		}
		unchecked = append(unchecked, unsure...)
	}
	slices.Sort(unchecked)
	return found, slices.Compact(unchecked)
}

// mends reports whether the Plan deletes what is in the way.
func (c *Check) mends(cause model.Cause) bool {
	_, goes := c.effects[cause.Subject.ID()]
	switch cause.Class() {
	case model.InUse, model.Webhook:
		return goes
	case model.APIUnavailable:
		return goes && cause.Reason == model.APIServiceUnavailable
	}
	return false
}

// SelfInflicted finds the deletions that stick because the Plan takes away what they need before they have ended.
func (c *Check) SelfInflicted() []Finding {
	if len(c.leaving) < 2 {
		return nil
	}
	var found []Finding
	for _, effect := range c.leaving {
		o := effect.Object
		tooSoon := func(needed *model.Object) bool {
			// With no finalizer to remove, only the DELETE needs anything, and the Plan sends its own at once.
			if _, sent := c.sent[o.ID()]; sent && len(read.Holds(c.v, o)) == 0 && !o.Is(model.KindPod) {
				return false
			}
			goesFirst := c.effects[needed.ID()].Begins < effect.Ends || c.together(o, needed)
			return needed.ID() != o.ID() && c.takes(needed) && goesFirst
		}
		if need, lost := c.firstLost(c.NeedsOf(o), tooSoon); lost {
			found = append(found, Finding{Object: o, Need: need})
		}
	}
	return found
}

// together reports whether one namespace's controller deletes both objects, in an order that nothing promises.
func (c *Check) together(a, b *model.Object) bool {
	via := c.effects[a.ID()].Via
	return a.Namespace != "" && via != "" && via == c.effects[b.ID()].Via
}

// takes reports whether the Plan puts an end to what an object does for others.
func (c *Check) takes(o *model.Object) bool {
	if controllers.IsWorkload(o) && c.sent[o.ID()] == model.Orphaning {
		return false
	}
	return c.effects[o.ID()].Object != nil && !o.Deleting()
}

// firstLost returns the gravest of the needs that cannot be done without, and that nothing is left to meet.
func (c *Check) firstLost(needs []model.Need, isLost func(*model.Object) bool) (model.Need, bool) {
	for _, need := range needs {
		switch {
		case !need.Vital() || !isLost(need.On):
		case slices.ContainsFunc(need.Spares, func(spare *model.Object) bool { return !isLost(spare) }):
		case need.Gate != nil && !need.Gate.Is(model.KindCRD) && c.Leaves(need.Gate):
		case need.Purpose == model.AsReference && need.On.HasCleanup() && waitsForUsers(need.On):
		default:
			return need, true
		}
	}
	return model.Need{}, false
}

var protective = regexp.MustCompile(`(?i)in-?use|protect|exists|usage`)

// waitsForUsers reports whether an object's finalizer is named as one that keeps it for those that refer to it.
func waitsForUsers(o *model.Object) bool {
	return o.Type.BuiltIn() || slices.ContainsFunc(o.Finalizers, protective.MatchString)
}

// WithWaiters adds the deletions that wait for one that sticks: its Namespace, its CRD, an owner or a cluster.
func (c *Check) WithWaiters(found []Finding) []Finding {
	if len(found) == 0 {
		return nil
	}
	byUID, byKey := map[model.UID]model.Effect{}, map[model.Key]model.Effect{}
	for _, effect := range c.leaving {
		byUID[effect.Ref.UID], byKey[effect.Ref.Key()] = effect, effect
	}
	listed := map[model.ID]bool{}
	for _, finding := range found {
		listed[finding.Object.ID()] = true
	}
	for i := 0; i < len(found); i++ {
		finding := found[i]
		o := finding.Object
		waiters := []model.Effect{
			byKey[model.Key{Kind: model.KindNamespace, Name: o.Namespace}],
			byKey[model.Key{Kind: model.KindCRD, Name: o.Type.Name()}],
		}
		if effect := c.effects[o.ID()]; byUID[effect.Via].Ends > effect.Ends {
			waiters = append(waiters, byUID[effect.Via])
		}
		for _, waiter := range waiters {
			if waiter.Object != nil && !listed[waiter.Ref.ID()] {
				listed[waiter.Ref.ID()] = true
				finding.Object, finding.Through = waiter.Object, cmp.Or(found[i].Through, o)
				found = append(found, finding)
			}
		}
	}
	return found
}
