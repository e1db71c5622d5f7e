package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/rootcause"
)

func hasClass(hold model.ExplainedHold, class model.Class) bool {
	return slices.ContainsFunc(hold.Waits, func(wait model.Wait) bool {
		return wait.Cause != nil && wait.Cause.Class() == class
	})
}

// weighForcing says what removing one Hold costs, and what to do instead.
func (d *draft) weighForcing(report *model.Report, deletion *model.Deletion, hold model.ExplainedHold) {
	entry := hold.Entry
	note := model.Note{Text: phrase.Sentences(hold.Name+":", entry.Does(), entry.Cost())}
	switch {
	case entry.Guard, entry.Risk == model.RiskData:
		note.Level = model.Harmful
	case entry.Risk == model.RiskExternal:
		note.Level = model.Wide
	}
	d.weighContents(report, deletion, hold)
	// One offer stands for all the targets, and each costs a walk of its chain.
	if d.firstForced == nil || d.firstForced == deletion {
		d.firstForced = deletion
		note.Better = better(report, deletion, hold)
	}
	d.Notes = append(d.Notes, note)
	if hasClass(hold, model.ControllerRunning) {
		d.note(model.Ordinary, "The controller of "+hold.Name+" is running, and may be in the middle of its cleanup.")
	}
}

// weighContents warns of forcing a Namespace, a CRD or a cluster that is not known to be empty.
func (d *draft) weighContents(report *model.Report, deletion *model.Deletion, hold model.ExplainedHold) {
	o := deletion.Object
	isCluster := d.Systems.IsCluster(o)
	deletesContents := isCluster || hold.Finalizer == model.FinalizerNamespace || hold.Finalizer == model.FinalizerCRD
	switch {
	case d.isContainer(o) && hold.WaitsForObjects() || isCluster && report.Left(deletion) > 0:
		d.note(model.Harmful, fmt.Sprintf("%s still has contents: %s.", o, phrase.Plural(report.Left(deletion), "object")))
	case deletesContents && slices.ContainsFunc(report.Gaps, model.Gap.OfType):
		d.note(model.Harmful, o.String()+" may still have contents, in a type that could not be read.")
	}
}

// better offers to deal with the leaf that really blocks a Hold, or else the proper fix for its own cause.
func better(report *model.Report, deletion *model.Deletion, hold model.ExplainedHold) *model.Offer {
	through := deletion.Through(func(other model.ExplainedHold) bool { return other.Hold == hold.Hold })
	causes := rootcause.Of(report, through)
	if found := findLeaves(report.Chain(through)[1:]); len(found.objects) > 0 {
		cause := causes[slices.IndexFunc(causes, func(cause *model.Cause) bool { return cause.ID == found.cause })]
		return found.offer(report, cause)
	}
	for _, cause := range causes {
		if cause.Class() != model.ControllerMissing && cause.Class() != model.Unexplained &&
			cause.Fixes[0].ID != model.FixForce {
			return offerFix(report, cause, narrate.Title(cause)+": "+narrate.Summary(report, cause)+".")
		}
	}
	return nil
}

// leaves are the objects at the end of a chain that one finalizer holds.
type leaves struct {
	objects   []model.Ref
	finalizer string
	// cause is the ID of the first one's cause.
	cause string
}

func findLeaves(chain []*model.Deletion) leaves {
	var found leaves
	for _, link := range chain {
		for _, hold := range link.Holds {
			sameCluster := len(found.objects) == 0 || found.objects[0].Context == link.Ref.Context
			if isLeaf(hold) && sameCluster && (found.finalizer == "" || found.finalizer == hold.Name) {
				found.finalizer = hold.Name
				found.cause = cmp.Or(found.cause, hold.Waits[0].Cause.ID)
				found.objects = append(found.objects, link.Ref)
				break
			}
		}
	}
	return found
}

// isLeaf is false of a guard, a hook and a pause, which hold an object on purpose.
func isLeaf(hold model.ExplainedHold) bool {
	onPurpose := hold.Entry.Guard || hasClass(hold, model.Hook) || hasClass(hold, model.Paused)
	return hold.Name != "" && len(hold.Waits) > 0 && !hold.WaitsForObjects() && !onPurpose
}

func (l leaves) offer(report *model.Report, cause *model.Cause) *model.Offer {
	lead := fmt.Sprintf("The real blocker is %s on %s%s: %s. Finish that, and the rest unwinds in order.",
		l.finalizer, phrase.Tally(l.objects), factsOf(report, l.objects), narrate.Summary(report, cause))
	offer := offerFix(report, cause, lead)
	if offer.Intent == nil {
		offer.Text += " Failing that, force the blocker and not this."
		offer.Intent = &model.Intent{Action: model.ActionFinalize, Targets: l.objects, Finalizer: l.finalizer}
		offer.Intent.Context = report.Origin.Label
	}
	return offer
}

func factsOf(report *model.Report, refs []model.Ref) string {
	var facts []string
	for _, ref := range refs[:min(len(refs), 3)] {
		for _, fact := range report.FactsOf(ref) {
			facts = append(facts, fact.Name+" "+fact.Value)
		}
	}
	if len(facts) == 0 {
		return ""
	}
	return " (" + phrase.Few(facts) + ")"
}
