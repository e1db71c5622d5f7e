package diagnose

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/links"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/symptom"
)

// missingDependencies returns what the controller says is missing or else what the spec names and it may need.
func (d *Diagnoser) missingDependencies(
	v model.View, o *model.Object, controller model.Cause, said words, mayNeed func(model.Ref) bool,
) []model.Wait {
	var confirmed, recalled, guessed []model.Cause
	earlier := earlierWords(controller)
	for _, missing := range d.gone(v, o, said) {
		target := missing.Target
		cause := referenceMissing(missing, controller)
		switch {
		case said.miss(target):
			cause.Confidence = model.Certain
			confirmed = append(confirmed, cause)
		case said.missCredentials(missing.Field, target):
			recalled = append(recalled, cause)
		case !mayNeed(target):
		case earlier.miss(target):
			recalled = append(recalled, cause)
		case target.Namespace == o.Namespace && read.Terminating(v, o.Namespace) && failsOtherwise(controller):
			// A Namespace deletes what every object in it names, so that this tells less than the error does.
		case !missing.Loose && !isBesideController(v, missing, controller):
			guessed = append(guessed, cause)
		}
	}
	switch {
	case len(confirmed) > 0:
		return model.Because(confirmed...)
	case len(recalled) > 0:
		return model.Because(recalled...)
	default:
		return model.Because(guessed...)
	}
}

// goneDefinition explains an operator that runs, and has stopped its controller for an object.
func goneDefinition(v model.View, o *model.Object, finalizer string, controller model.Cause) []model.Wait {
	missing, isGone := links.GoneDefinition(v, o, finalizer)
	if !isGone || hasBegun(v, o, finalizer, controller) {
		return nil
	}
	return model.Because(referenceMissing(missing, controller))
}

func referenceMissing(missing links.Missing, controller model.Cause) model.Cause {
	namedBy := evidence.NamedBy{Object: missing.Of, Field: missing.Field}
	cause := about(missing.Target, model.ReferenceMissing, controller, namedBy)
	cause.Fixes = []model.Fix{model.Advice(model.FixRestore, model.LookAtManifest, missing.Of)}
	return cause
}

// noteNoCreation takes back the fix of creating an object in a namespace that is being deleted.
func noteNoCreation(v model.View, o *model.Object, cause *model.Cause) {
	home := cause.Subject.Namespace
	if !cause.Reason.NeedsCreation() || !read.Terminating(v.At(cause.Context), home) {
		return
	}
	cause.Evidence = append(slices.Clip(cause.Evidence), evidence.NoCreation{Namespace: home})
	if slices.ContainsFunc(cause.Fixes, creates) {
		cause.Fixes = []model.Fix{model.Advice(model.FixInspect, model.Describe, o.Ref())}
	}
}

func creates(fix model.Fix) bool {
	return slices.ContainsFunc(fix.Tasks, func(task model.Task) bool {
		return slices.ContainsFunc(task.Steps, func(step model.Step) bool { return step.Verb == model.VerbCreate })
	})
}

// failsOtherwise reports whether a condition from before the deletion has an error that misses nothing.
func failsOtherwise(controller model.Cause) bool {
	return slices.ContainsFunc(controller.Evidence, func(piece model.Evidence) bool {
		standing, found := piece.(evidence.Standing)
		return found && standing.Fails && !symptom.SaysAbsent(standing.Condition.Message)
	})
}

// isBesideController reports whether the controller's own namespace has an object of that name. Some look there.
func isBesideController(v model.View, missing links.Missing, controller model.Cause) bool {
	key := missing.Target.Key()
	if key.Namespace == "" || key.Namespace != missing.Of.Namespace || controller.Subject.Namespace == "" {
		return false
	}
	key.Namespace = controller.Subject.Namespace
	var found *model.Object
	v.Optionally(func() { found, _ = v.Get(key) })
	return found != nil
}

// gone returns what an object names and the cluster does not hold. From one step further away it takes
// credentials, and whatever the controller says is missing.
func (d *Diagnoser) gone(v model.View, o *model.Object, said words) []links.Missing {
	gone := links.Gone(v, o)
	if !v.Origin().Has(model.FacetReferences) {
		return gone
	}
	var further []links.Missing
	v.Optionally(func() {
		further = links.GoneCredentials(v, o, d.lenders(v, o))
		if !symptom.SaysAbsent(string(said)) {
			return
		}
		for _, named := range links.Needed(v, o) {
			isOther := func(missing links.Missing) bool { return !said.miss(missing.Target) }
			further = append(further, slices.DeleteFunc(links.Gone(v, named), isOther)...)
		}
	})
	for _, missing := range further {
		if !slices.ContainsFunc(gone, func(other links.Missing) bool { return other.Target == missing.Target }) {
			gone = append(gone, missing)
		}
	}
	return gone
}

func (d *Diagnoser) lenders(v model.View, o *model.Object) []*model.Object {
	var lenders []*model.Object
	for _, system := range d.Systems {
		if find := system.Profile().Lender; find != nil {
			if lender := find(v, o); lender != nil {
				lenders = append(lenders, lender)
			}
		}
	}
	return lenders
}
