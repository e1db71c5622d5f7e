package narrate

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/logs"
)

// ToForce returns the object whose finalizers a Plan removes, if that is its only one.
func ToForce(p *model.Plan) (model.Ref, bool) {
	if len(p.Tasks) != 1 || !p.Runnable() || p.Origin.Offline {
		return model.Ref{}, false
	}
	forces := func(step model.Step) bool { return len(step.Finalizers) > 0 }
	return p.Tasks[0].Ref, slices.ContainsFunc(p.Tasks[0].Steps, forces)
}

// BeforeForce quotes the error that an object's controller keeps logging, and says what it means.
func BeforeForce(object model.Ref, read []model.Log) []Line {
	newest, _ := logs.Newest(slices.DeleteFunc(slices.Clone(read), func(log model.Log) bool {
		return log.About.UID != object.UID
	}))
	if !isTelling(newest) || newest.OfController {
		return nil
	}
	lines := []Line{
		Labelled(Warning.Say("Log"), Warning.Say(shortened(newest.Text))),
		Labelled(Span{}, Dim.Say("in "+logName(newest.From))),
	}
	if reason := reasonOf(newest); reason != model.CleanupFailed {
		lines = append(lines, Labelled(Span{}, Plain.Say(advice[reason])))
	}
	return lines
}
