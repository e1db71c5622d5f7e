package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
)

// finalize removes one finalizer, or one family, by value and from deleting objects only.
func (d *draft) finalize(targets []*model.Object) {
	report := d.Report(d.hub, model.Focus{Objects: d.Intent.Targets})
	names := finalizerNames(report, targets)
	if d.Intent.Finalizer == "" && !d.Intent.AllFinalizers && len(names) > 0 {
		d.Intent.Finalizer = names[0]
	}
	d.Title = fmt.Sprintf("Remove %s from %s", cmp.Or(d.Intent.Finalizer, "every finalizer"), d.subject())
	var lacking []*model.Object
	for _, o := range targets {
		if !o.Deleting() {
			d.skip(o.Ref(), model.ResultGuarded, "it is not being deleted, "+
				"and limbo removes finalizers only from objects that are")
			continue
		}
		deletion := report.ByHandle[o.Handle()]
		var forced []model.Hold
		for _, hold := range deletion.Holds {
			if hold.Finalizer == "" ||
				!d.Intent.AllFinalizers && hold.Name != d.Catalogue.Name(d.Intent.Finalizer, o.Type.Kind) {
				continue
			}
			forced = append(forced, hold.Hold)
			d.weighForcing(report, deletion, hold)
		}
		if len(forced) == 0 {
			lacking = append(lacking, o)
			continue
		}
		d.task(deletion.Ref, model.ForceSteps(deletion.Object, forced...)...)
	}
	for _, o := range lacking {
		// Where no target has the finalizer, its name is more likely wrong than the work done.
		result := model.ResultUnchanged
		if len(d.Tasks) == 0 && d.Intent.Finalizer != "" {
			result = model.ResultFailed
		}
		has := cmp.Or(strings.Join(report.ByHandle[o.Handle()].Finalizers, ", "), "none")
		d.skip(o.Ref(), result, phrase.Sentences("it has no finalizer", d.Intent.Finalizer, "(it has "+has+")"))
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
		for _, hold := range report.ByHandle[o.Handle()].Holds {
			switch {
			case hold.Name == "" || slices.Contains(abandoned, hold.Name) || slices.Contains(others, hold.Name):
			case hasClass(hold, model.ControllerMissing):
				abandoned = append(abandoned, hold.Name)
			default:
				others = append(others, hold.Name)
			}
		}
	}
	return append(abandoned, others...)
}
