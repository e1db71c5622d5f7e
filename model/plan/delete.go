package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/shell"
)

func (d *draft) delete(targets []*model.Object) {
	d.Title = "Delete " + d.subject()
	policies := map[model.Policy]bool{}
	for _, o := range targets {
		var steps []model.Step
		if keep := d.Intent.Preserve; keep != nil {
			var err error
			if steps, err = d.preserve(o, *keep); err != nil {
				d.skip(o.Ref(), model.ResultGuarded, err.Error())
				continue
			}
		}
		policy, source := d.policyFor(o)
		policies[policy] = true
		d.note(model.Ordinary, fmt.Sprintf("Policy %s, from %s.", policy, source))
		d.task(o.Ref(), append(steps, d.deleteStep(o, policy))...)
	}
	if len(targets) == 1 && !targets[0].Deleting() && len(targets[0].Owners) > 0 {
		owner := targets[0].Owners[0]
		d.note(model.Ordinary, "Its owner, "+owner.Kind+" "+owner.Name+", may create it again.")
	}

	// why asks this of a release, for what a plain helm uninstall would do.
	for _, ref := range d.Intent.Targets {
		if ref.IsRelease() {
			for _, o := range d.Systems.Installer().Release(d.v, ref).Objects {
				d.indirect = append(d.indirect, model.DeleteStep(o, model.Background))
			}
		}
	}
	plain := d.Intent.Preserve == nil && d.Intent.GraceSeconds == nil
	if len(policies) > 1 {
		d.choice("Each its own", plain, func(*model.Intent) {})
	}
	for _, policy := range model.Policies {
		d.choice(string(policy), plain && len(policies) == 1 && policies[policy], func(i *model.Intent) {
			i.Policy, i.Preserve, i.GraceSeconds = policy, nil, nil
		})
	}
	if d.canPreserve(targets) {
		d.choice("Preserve", d.Intent.Preserve != nil, func(i *model.Intent) { i.Policy, i.Preserve = "", new(true) })
	}
	if all(targets, func(o *model.Object) bool { return read.Overdue(d.v, o, 0) && o.Termination.Grace > 0 }) {
		d.choice("Grace period 0", d.Intent.GraceSeconds != nil, func(i *model.Intent) {
			i.Policy, i.GraceSeconds = "", new(int64(0))
		})
	}
}

func all(objects []*model.Object, test func(*model.Object) bool) bool {
	return len(objects) > 0 && len(model.Filter(objects, test)) == len(objects)
}

func (d *draft) deleteStep(o *model.Object, policy model.Policy) model.Step {
	step := model.DeleteStep(o, policy)
	step.GraceSeconds = d.Intent.GraceSeconds
	d.weighDelete(step)
	return step
}

func (d *draft) weighDelete(step model.Step) {
	if step.Object.Has(model.FinalizerOrphan) && step.Policy != model.Orphaning {
		d.Notes = append(d.Notes, model.Note{
			Level:  model.Harmful,
			Text:   string(step.Policy) + " overrides the orphan finalizer: dependents that were to be kept are deleted.",
			Better: d.Instead("Keep to Orphan, and the dependents stay.", func(i *model.Intent) { i.Policy = model.Orphaning }),
		})
	}
	if grace := step.GraceSeconds; grace != nil && *grace == 0 {
		d.Notes = append(d.Notes, model.Note{
			Level: model.Harmful,
			Text: "Grace period 0 does not wait for the kubelet: containers may run on, " +
				"and a StatefulSet may start a second copy on the same data.",
			Better: &model.Offer{
				Text:    "Let the kubelet stop it, or first make sure that its node is off.",
				Command: shell.For(d.v.Origin()).Look(model.Look{Verb: model.Describe, Object: step.Ref}),
			},
		})
	}
}

// policy changes a running deletion, or what is preserved. It never starts a deletion.
func (d *draft) policy(targets []*model.Object) {
	preservable := d.canPreserve(targets)
	if d.Intent.Policy == "" && d.Intent.Preserve == nil && len(targets) > 0 {
		if preservable {
			d.Intent.Preserve = new(true)
		} else {
			d.Intent.Policy = targets[0].Policy()
		}
	}
	keep := d.Intent.Preserve
	label := map[bool]string{true: "Preserve", false: "No-preserve"}
	d.Title = fmt.Sprintf("Switch %s to %s", d.subject(), cmp.Or(string(d.Intent.Policy), label[keep != nil && *keep]))
	for _, o := range targets {
		switch {
		case keep != nil:
			if steps, err := d.preserve(o, *keep); err != nil {
				d.skip(o.Ref(), model.ResultGuarded, err.Error())
			} else if len(steps) == 0 {
				d.skip(o.Ref(), model.ResultUnchanged, "that is in force already")
			} else {
				d.task(o.Ref(), steps...)
			}
		case !o.Deleting():
			d.skip(o.Ref(), model.ResultGuarded, "it is not being deleted, and a change of policy never starts a deletion")
		default:
			d.task(o.Ref(), d.deleteStep(o, d.Intent.Policy))
		}
	}
	for _, value := range []bool{true, false} {
		if preservable {
			d.choice(label[value], keep != nil && *keep == value, func(i *model.Intent) { i.Policy, i.Preserve = "", &value })
		}
	}
	for _, policy := range model.Policies {
		if slices.ContainsFunc(targets, (*model.Object).Deleting) {
			d.choice(string(policy), policy == d.Intent.Policy, func(i *model.Intent) { i.Policy, i.Preserve = policy, nil })
		}
	}
}

func (d *draft) preserver(o *model.Object) model.Preserver {
	for _, system := range d.Systems {
		if preserver := system.Profile().Preserver; preserver != nil && preserver.CanPreserve(d.v, o) {
			return preserver
		}
	}
	return nil
}

func (d *draft) canPreserve(targets []*model.Object) bool {
	return all(targets, func(o *model.Object) bool { return d.preserver(o) != nil })
}

func (d *draft) preserve(o *model.Object, keep bool) ([]model.Step, error) {
	preserver := d.preserver(o)
	if preserver == nil {
		return nil, errors.New("it puts nothing on other clusters, so there is nothing to preserve")
	}
	var steps []model.Step
	var notes []model.Note
	var err error
	doubts := model.Track(d.v, func() { steps, notes, err = preserver.Preserve(d.v, o, keep) })
	if len(doubts.Assumed) > 0 {
		return nil, fmt.Errorf("a %s could not be read, so limbo cannot tell what is preserved", doubts.Assumed[0].Kind)
	}
	d.Notes = append(d.Notes, notes...)
	return steps, err
}

// sweep deletes what is still an orphan, and only if it has not changed since it was judged one.
func (d *draft) sweep(targets []*model.Object) {
	d.Title = "Sweep " + d.subject()
	for _, o := range targets {
		sweepable := read.Once(d.v, "plan.sweepable/"+o.Namespace, func() map[model.UID]bool {
			found := map[model.UID]bool{}
			for _, orphan := range d.Orphans(d.v, o.Namespace) {
				found[orphan.Subject.UID] = orphan.Sweepable
			}
			return found
		})
		if !sweepable[o.UID] {
			d.skip(o.Ref(), model.ResultUnchanged, "spared: it is not an orphan that is safe to sweep")
			continue
		}
		policy, _ := d.policyFor(o)
		step := d.deleteStep(o, policy)
		step.Unchanged = true
		d.task(o.Ref(), step)
	}
}

// priority moves objects in their queue.
func (d *draft) priority(targets []*model.Object) {
	d.Title = fmt.Sprintf("Set the cleanup priority of %s to %d", d.subject(), *d.Intent.Priority)
	for _, o := range targets {
		prioritizer := d.Systems.PrioritizerOf(o.Type.GroupKind())
		if prioritizer == nil {
			d.skip(o.Ref(), model.ResultFailed, "objects of this kind have no cleanup priority")
			continue
		}
		steps, notes := prioritizer.Prioritize(d.v, o, *d.Intent.Priority)
		d.Notes = append(d.Notes, notes...)
		if len(steps) == 0 {
			d.skip(o.Ref(), model.ResultUnchanged, fmt.Sprintf("its priority is %d already", *d.Intent.Priority))
			continue
		}
		d.task(o.Ref(), steps...)
	}
}
