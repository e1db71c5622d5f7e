package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
)

// finalize removes one finalizer, or one family, by value and from deleting objects only.
func (d *draft) finalize(targets []*model.Object) {
	report := d.Report(d.v, model.Focus{Objects: d.Intent.Targets})
	names := finalizerNames(report, targets)
	if d.Intent.Finalizer == "" && !d.Intent.AllFinalizers && len(names) > 0 {
		d.Intent.Finalizer = names[0]
	}
	d.Title = fmt.Sprintf("Remove %s from %s", cmp.Or(d.Intent.Finalizer, "every finalizer"), d.subject())
	var lacking []*model.Object
	for _, o := range targets {
		if !o.Deleting() {
			d.skip(o.Ref(), model.ResultGuarded, "it is not being deleted, and limbo removes finalizers only from objects that are")
			continue
		}
		deletion := report.ByUID[o.UID]
		inMetadata, inSpec := model.NewStep(model.VerbRemoveFinalizer, o), model.NewStep(model.VerbFinalizeNamespace, o)
		for _, hold := range deletion.Holds {
			if hold.Finalizer == "" || !d.Intent.AllFinalizers && hold.Name != d.Catalogue.Name(d.Intent.Finalizer, o.Type.Kind) {
				continue
			}
			if hold.InSpec {
				inSpec.Finalizers = append(inSpec.Finalizers, hold.Finalizer)
			} else {
				inMetadata.Finalizers = append(inMetadata.Finalizers, hold.Finalizer)
			}
			d.weighForcing(report, deletion, hold)
		}
		steps := slices.DeleteFunc([]model.Step{inMetadata, inSpec}, func(step model.Step) bool { return len(step.Finalizers) == 0 })
		if len(steps) == 0 {
			lacking = append(lacking, o)
			continue
		}
		d.task(o, steps...)
	}
	for _, o := range lacking {
		// Where no target has the finalizer, its name is more likely wrong than the work done.
		result := model.ResultUnchanged
		if len(d.Tasks) == 0 && d.Intent.Finalizer != "" {
			result = model.ResultFailed
		}
		has := cmp.Or(strings.Join(report.ByUID[o.UID].Finalizers, ", "), "none")
		d.skip(o.Ref(), result, model.Sentences("it has no finalizer", d.Intent.Finalizer, "(it has "+has+")"))
	}
	for _, name := range names {
		chosen := !d.Intent.AllFinalizers && name == d.Catalogue.Name(d.Intent.Finalizer, targets[0].Type.Kind)
		d.choice(name, chosen, func(i *model.Intent) { i.Finalizer, i.AllFinalizers = name, false })
	}
}

// finalizerNames lists what could be removed, the ones whose controller is gone first.
func finalizerNames(report *model.Report, targets []*model.Object) []string {
	var abandoned, others []string
	for _, o := range targets {
		if !o.Deleting() {
			continue
		}
		for _, hold := range report.ByUID[o.UID].Holds {
			switch {
			case hold.Name == "" || slices.Contains(abandoned, hold.Name) || slices.Contains(others, hold.Name):
			case slices.ContainsFunc(hold.Waits, func(w model.Wait) bool { return w.Cause != nil && w.Cause.Class == model.ControllerMissing }):
				abandoned = append(abandoned, hold.Name)
			default:
				others = append(others, hold.Name)
			}
		}
	}
	return append(abandoned, others...)
}

// weighForcing says what removing one Hold costs, and what to do instead.
func (d *draft) weighForcing(report *model.Report, deletion *model.Deletion, hold model.ExplainedHold) {
	o, entry := deletion.Object, hold.Entry
	note := model.Note{Text: model.Sentences(hold.Name+":", entry.Does(), entry.Cost())}
	switch {
	case entry.Guard, entry.Risk == model.RiskData:
		note.Level = model.Harmful
	case entry.Risk == model.RiskExternal:
		note.Level = model.Wide
	}
	waitsForOthers := slices.ContainsFunc(hold.Waits, func(wait model.Wait) bool { return wait.On != nil })
	unseen := hold.Finalizer == model.FinalizerNamespace || hold.Finalizer == model.FinalizerCRD
	switch {
	case d.isContainer(o) && (waitsForOthers || d.Systems.IsCluster(o) && report.Left(deletion) > 0):
		d.note(model.Harmful, fmt.Sprintf("%s still has contents: %s.", o, model.Plural(report.Left(deletion), "object")))
	case unseen && slices.ContainsFunc(report.Gaps, model.Gap.OfType):
		d.note(model.Harmful, o.String()+" may still have contents, in a type that could not be read.")
	}
	if len(d.Intent.Targets) == 1 || len(d.Tasks) == 0 {
		note.Better = d.better(report, deletion, hold)
	}
	d.Notes = append(d.Notes, note)
	for _, wait := range hold.Waits {
		if wait.Cause != nil && wait.Cause.Class == model.ControllerRunning {
			d.note(model.Ordinary, "The controller of "+hold.Name+" is running, and may be in the middle of its cleanup.")
		}
	}
}

// better offers the leaf that really blocks a Hold, or else the proper fix for its cause.
func (d *draft) better(report *model.Report, deletion *model.Deletion, hold model.ExplainedHold) *model.Offer {
	through := *deletion
	through.Holds, through.WaitsFor = []model.ExplainedHold{hold}, nil
	for _, wait := range hold.Waits {
		if wait.On != nil {
			through.WaitsFor = append(through.WaitsFor, wait.On.Ref())
		}
	}
	if leaves, cause, name := forceableLeaves(report.Chain(&through)[1:]); len(leaves) > 0 {
		intent := model.Intent{Action: model.ActionFinalize, Targets: leaves, Finalizer: name}
		text := fmt.Sprintf("The real blocker is %s on %s%s: %s. Finish that, and the rest unwinds in order.",
			name, model.Tally(leaves), factsOf(report, leaves), cause.Summary)
		return &model.Offer{Remedy: model.Remedy{Text: model.Sentences(text, cause.Remedy.Text), Command: cause.Remedy.Command}, Intent: &intent}
	}
	for _, cause := range report.RootCauses(&through) {
		if cause.Class != model.ControllerMissing && cause.Class != model.Unexplained {
			text := model.Sentences(cause.Title()+": "+cause.Summary+".", cause.Remedy.Text)
			return &model.Offer{Remedy: model.Remedy{Text: text, Command: cause.Remedy.Command}}
		}
	}
	return nil
}

// forceableLeaves returns the objects at the end of a chain that one finalizer holds, a guard aside.
func forceableLeaves(chain []*model.Deletion) (leaves []model.Ref, cause *model.Cause, name string) {
	for _, link := range chain {
		for _, hold := range link.Holds {
			isLeaf := len(hold.Waits) > 0 && !slices.ContainsFunc(hold.Waits, func(wait model.Wait) bool {
				return wait.On != nil || wait.Cause.Class == model.Hook || wait.Cause.Class == model.Paused
			})
			if !isLeaf || hold.Name == "" || hold.Entry.Guard || name != "" && name != hold.Name {
				continue
			}
			name, cause, leaves = hold.Name, cmp.Or(cause, hold.Waits[0].Cause), append(leaves, link.Ref)
			break
		}
	}
	return leaves, cause, name
}

func factsOf(report *model.Report, refs []model.Ref) string {
	var facts []string
	for _, ref := range refs[:min(len(refs), 3)] {
		for _, fact := range report.FactsOf(ref.UID) {
			facts = append(facts, fact.Name+" "+fact.Value)
		}
	}
	if len(facts) == 0 {
		return ""
	}
	return " (" + model.Few(facts) + ")"
}
