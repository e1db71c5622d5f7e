package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/forecast"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/rootcause"
)

// fix diagnoses the targets afresh, and plans each chosen fix as that diagnosis gives it.
func (d *draft) fix() {
	report := d.Report(d.v, model.Focus{Objects: d.Intent.Targets})
	if slices.ContainsFunc(d.Intent.Fixes,
		func(choice model.FixChoice) bool { return report.Cause(choice.Cause) == nil }) {
		report = d.Report(d.v, model.Focus{Objects: d.Intent.Targets, Leftovers: true})
	}

	var titles []string
	var tasks rootcause.Tasks
	var causes []*model.Cause
	var fixes []model.Fix
	for _, choice := range d.Intent.Fixes {
		if cause, fix := d.findFix(report, choice); fix.Runnable() {
			titles, causes, fixes = append(titles, narrate.FixTitle(fix)), append(causes, cause), append(fixes, fix)
			tasks.Add(fix.Tasks...)
		}
	}
	d.Title = cmp.Or(strings.Join(slices.Compact(titles), "; "), "Fix "+d.subject())
	var written []model.Ref
	for _, task := range tasks.List {
		written = append(written, task.Ref)
	}
	if !d.aimAt(written) {
		return
	}
	for i, fix := range fixes {
		d.Stages = append(d.Stages, fix.Stages...)
		d.weighFix(report, causes[i], fix)
	}
	for _, task := range tasks.List {
		d.task(task.Ref, task.Steps...)
	}
}

// findFix returns a fix without the tasks that were refused. It records why, if there is no such fix.
func (d *draft) findFix(report *model.Report, choice model.FixChoice) (*model.Cause, model.Fix) {
	cause := report.Cause(choice.Cause)
	var fix model.Fix
	if cause != nil {
		fix, _ = cause.Fix(choice.Fix)
	}
	switch target := d.Intent.Targets[0]; {
	case fix.Runnable():
	case len(report.Gone) == len(d.Intent.Targets):
		d.skip(target, model.ResultGone, "it had gone already")
	case cause != nil:
		d.skip(target, model.ResultGuarded, fmt.Sprintf("limbo cannot run %s for that cause now", choice.Fix))
	case slices.ContainsFunc(report.Gaps, model.Gap.OfType):
		d.skip(target, model.ResultFailed, "that cause is no longer seen, but limbo "+narrate.Gaps(report))
	default:
		d.skip(target, model.ResultUnchanged, "that cause no longer holds it")
	}
	fix.Tasks = slices.DeleteFunc(slices.Clone(fix.Tasks), func(task model.Task) bool { return d.excepted[task.Ref] })
	return cause, fix
}

// weighFix says what a fix costs, and notes the holds that it lets go on.
func (d *draft) weighFix(report *model.Report, cause *model.Cause, fix model.Fix) {
	if fix.ID == model.FixForce {
		d.weighForceFix(report, fix)
		return
	}
	d.note(fix.Level(), narrate.FixText(cause, fix))
	for _, task := range fix.Tasks {
		for _, step := range task.Steps {
			if step.Verb == model.VerbDelete {
				d.weighDelete(step)
			}
		}
	}
	if fix.ID == model.FixRetain || fix.ID == model.FixAbandon {
		// Neither lets a controller go on.
		return
	}
	for _, deletion := range cause.Direct {
		for _, hold := range deletion.Holds {
			if hold.HasCause(cause.ID) && deletion.Ref.Context == d.v.Origin().Label {
				d.unblock(deletion.Object, hold, fix.ID)
			}
		}
	}
	d.noteOtherCauses(report, cause, fix)
}

func (d *draft) weighForceFix(report *model.Report, fix model.Fix) {
	for _, task := range fix.Tasks {
		// An orphan's finalizers are explained too, since it is deleting and in focus.
		deletion := report.ByHandle[task.Ref.Handle()]
		for _, hold := range deletion.Holds {
			removes := func(step model.Step) bool { return slices.Contains(step.Finalizers, hold.Finalizer) }
			if slices.ContainsFunc(task.Steps, removes) {
				d.weighForcing(report, deletion, hold)
			}
		}
	}
}

func (d *draft) unblock(o *model.Object, hold model.ExplainedHold, fix model.FixID) {
	// A controller that only tries again has no more reason to finish than it had before.
	released := len(hold.Waits) == 1 && fix != model.FixRestart && fix != model.FixWake
	d.unblocked = append(d.unblocked, forecast.Unblocked{Object: o, Hold: hold.Hold, Released: released})
	if loss := d.lossOf(o, hold.Finalizer); loss.what != "" {
		d.note(model.Wide, phrase.Sentences("This lets finalizer "+hold.Name+" destroy "+loss.what+".", loss.because))
	}
}

// noteOtherCauses names what will go on holding the objects that a cause holds.
func (d *draft) noteOtherCauses(report *model.Report, fixed *model.Cause, fix model.Fix) {
	others := map[string]bool{}
	for _, held := range fixed.Held.Tops() {
		for id := range held.Causes.All() {
			others[id] = true
		}
	}
	for _, choice := range d.Intent.Fixes {
		delete(others, choice.Cause)
	}
	var names []string
	for _, cause := range report.Causes {
		if others[cause.ID] && !startsToo(fix, cause) {
			names = append(names, narrate.Title(cause)+" "+narrate.Judgement(cause))
		}
	}
	if len(names) > 0 {
		d.note(model.Ordinary, "Other causes remain after this: "+phrase.Few(names)+".")
	}
}

// startsToo reports whether a fix starts the very workloads that another cause needs, as for a controller that serves
// its own webhook.
func startsToo(fix model.Fix, other *model.Cause) bool {
	start, _ := other.Fix(model.FixStart)
	isSame := func(a, b model.Task) bool { return a.Ref == b.Ref }
	return fix.ID == model.FixStart && slices.EqualFunc(fix.Tasks, start.Tasks, isSame)
}

// offerFix offers a cause's first fix in place of a Plan.
func offerFix(report *model.Report, cause *model.Cause, lead string) *model.Offer {
	remedy := narrate.FirstRemedy(report, cause)
	offer := &model.Offer{Text: phrase.Sentences(lead, remedy.Text), Command: remedy.Command}
	if remedy.Runnable {
		offer.Intent = new(cause.Intent(remedy.ID))
	}
	return offer
}
