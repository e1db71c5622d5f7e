package plan

import (
	"fmt"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/forecast"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/preflight"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/teardown"
)

// teardown deletes its targets in stages. It never removes a finalizer.
func (d *draft) teardown() {
	d.Title = "Tear down " + d.subject()
	request := teardown.Request{Targets: d.targets(), Policy: func(o *model.Object) model.Policy {
		policy, _ := d.policyFor(o)
		return policy
	}}
	ref, release := d.release()
	request.Installed = release.Objects
	if len(request.Targets) == 0 && !release.Exists() {
		return
	}
	order := d.order(request, release)
	if release.Record != nil && len(order.Stages) == 0 && len(order.Cycles) == 0 {
		order.Stages = []teardown.Stage{{}}
	}
	for _, cycle := range order.Cycles {
		d.Guard = phrase.Sentences(d.Guard, "There is no order for "+phrase.Names(cycle)+
			": they are in a cycle, in which the cleanup of each needs another.")
	}
	for _, stage := range order.Stages {
		d.addStage(stage)
	}
	if len(order.Stages) > 0 && release.Exists() {
		d.uninstall(ref, release, order)
	}
	d.noteOutsideOwners(request.Targets)
}

func (d *draft) release() (model.Ref, model.Release) {
	for _, ref := range d.Intent.Targets {
		if ref.IsRelease() {
			d.Title = "Tear down Helm release " + ref.Path()
			return ref, d.Systems.Installer().Release(d.v, ref)
		}
	}
	return model.Ref{}, model.Release{}
}

// order takes in the objects outside the target that need it, or else refuses for them.
func (d *draft) order(request teardown.Request, release model.Release) teardown.Order {
	var included []*model.Object
	for {
		var order teardown.Order
		var doubts model.Doubts
		d.v.Optionally(func() { doubts = model.Track(d.v, func() { order = teardown.Plan(d.Diagnoser, d.v, request) }) })
		var outside []*model.Object
		d.findings = nil
		for _, finding := range order.Outside {
			kept := slices.Contains(release.Kept, finding.Object)
			if kept && finding.Need.Purpose != model.AsDefinition {
				d.kept = append(d.kept, d.blocker(finding))
				continue
			}
			d.findings = append(d.findings, finding)
			if !kept && !slices.Contains(request.Targets, finding.Object) {
				outside = append(outside, finding.Object)
			}
		}
		if d.Intent.IncludeDependents && len(outside) > 0 {
			d.kept = nil
			request.Targets, included = slices.Concat(request.Targets, outside), append(included, outside...)
			continue
		}
		d.noteDoubts(doubts)
		if len(included) > 0 {
			d.note(model.Harmful, "This first deletes what is outside the target, and needs it: "+phrase.Names(included)+".")
		}
		d.guardOutside(outside)
		return order
	}
}

func (d *draft) guardOutside(outside []*model.Object) {
	switch {
	case len(outside) > 0:
		d.Guard = "These are outside the target, and need something in it: " + phrase.Names(outside) + ". " +
			"Delete them first, or add --include-dependents."
		d.fallback = d.Instead(
			"Delete them too, if they are meant to go.",
			func(i *model.Intent) { i.IncludeDependents = true },
		)
		d.orderMatters = true
		d.fallback.Command = d.teardownCommand(*d.fallback.Intent)
	case len(d.findings) > 0:
		kept := d.findings[0]
		d.Guard = fmt.Sprintf("%s is to be kept, and would be deleted with %s.", kept.Object, kept.Need.On)
	}
}

func (d *draft) addStage(stage teardown.Stage) {
	model.SortObjects(stage.Deletes)
	model.SortObjects(stage.Follow)
	for _, o := range model.Live(stage.Deletes) {
		policy, source := d.policyFor(o)
		if policy != model.Background {
			d.note(model.Ordinary, fmt.Sprintf("Policy %s, from %s.", policy, source))
		}
		d.task(o.Ref(), d.deleteStep(o, policy))
	}
	for _, o := range model.Filter(stage.Deletes, (*model.Object).Deleting) {
		d.indirect = append(d.indirect, model.DeleteStep(o, o.Policy()))
	}
	d.Stages = append(d.Stages, model.PlanStage{
		Reason:  d.reasonFor(stage),
		Objects: model.Refs(slices.Concat(stage.Deletes, stage.Follow)),
	})
}

func (d *draft) reasonFor(stage teardown.Stage) string {
	switch {
	case slices.ContainsFunc(stage.Deletes, read.Kinds(model.KindNamespace)):
		return "the namespace, with all that is left in it"
	case slices.ContainsFunc(stage.Deletes, d.Systems.IsCluster):
		return "the cluster, whose controllers delete the rest in their own order"
	case stage.Needed != nil:
		return "before " + stage.Needed.String() + ", which their deletion needs"
	case stage.Cleans:
		return "their cleanups run while everything else is still there"
	}
	return "nothing else depends on these"
}

// uninstall leaves the last stage to Helm, so that its hooks run and its records are right.
func (d *draft) uninstall(ref model.Ref, release model.Release, order teardown.Order) {
	for _, o := range order.ByHelm {
		d.indirect = append(d.indirect, model.DeleteStep(o, model.Background))
	}
	if release.Record == nil {
		if live := model.Live(order.ByHelm); len(live) > 0 {
			d.Guard = "limbo sees no record of the release, so it cannot tell what Helm would do with " +
				phrase.Names(live) + "."
		}
		return
	}
	step := model.NewStep(model.VerbUninstall, release.Record)
	step.Release = ref
	d.task(step.Ref, step)
	last := &d.Stages[len(d.Stages)-1]
	last.Reason, last.Objects = "helm uninstall takes the rest", append(last.Objects, step.Ref)
	if len(release.Kept) > 0 {
		d.note(model.Ordinary, "Helm keeps "+phrase.Names(release.Kept)+".")
	}
	const tooLate = "would run only after the earlier stages, and not find the objects that those delete."
	switch {
	case len(d.Stages) == 1:
	case len(release.PreDeleteHooks) > 0:
		d.note(model.Harmful, "The chart's pre-delete hook, "+phrase.Few(release.PreDeleteHooks)+", "+tooLate)
	case !release.HooksKnown:
		d.note(model.Harmful, "The release's record could not be read. If the chart has a pre-delete hook, it "+tooLate)
	}
}

// noteOutsideOwners warns of targets whose owner stays.
func (d *draft) noteOutsideOwners(targets []*model.Object) {
	planned := map[model.UID]bool{}
	for _, stage := range d.Stages {
		for _, ref := range stage.Objects {
			planned[ref.UID] = true
		}
	}
	for _, o := range model.Live(targets) {
		for _, reference := range o.Owners {
			owner, _ := d.v.Get(model.Key{Kind: read.OwnerKind(d.v, reference), Namespace: o.Namespace, Name: reference.Name})
			if owner != nil && !owner.Deleting() && !planned[owner.UID] && len(planned) > 0 {
				d.note(model.Wide, owner.String()+" stays, and may create again what it owns. Tear that down instead.")
			}
		}
	}
}

// preflightStages finds what sticks although the order is right.
func (d *draft) preflightStages() {
	d.check(func(check *preflight.Check) {
		broken, unchecked := check.Broken()
		d.addBlockers(append(d.findings, check.WithWaiters(broken)...))
		d.Forecast.Unchecked, d.Forecast.Dependents = unchecked, d.kept
	})
}

// rehearseStages returns the changes of a teardown that gets as far as its first blocker.
func (d *draft) rehearseStages() []model.Change {
	var changes []model.Change
	for i, stage := range d.Stages {
		if i == d.FirstBlockedStage() {
			var steps []model.Step
			for _, task := range d.TasksOf(i) {
				steps = append(steps, task.Steps...)
			}
			_, held := forecast.Run(d.v, d.Diagnoser, steps)
			return append(changes, held...)
		}
		for _, ref := range stage.Objects {
			if o, _ := d.v.Get(ref.Key()); o != nil {
				changes = append(changes, model.Change{Object: o, Gone: true})
			}
		}
	}
	return changes
}
