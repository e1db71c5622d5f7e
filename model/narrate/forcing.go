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

// BeforeForce quotes, for each finalizer that a Plan removes, the error that its controller keeps logging.
func BeforeForce(p *model.Plan, read []model.Log) []Line {
	var lines []Line
	quoted := map[string]bool{}
	for _, step := range p.Tasks[0].Steps {
		for _, finalizer := range step.Finalizers {
			newest, _ := logs.Newest(slices.DeleteFunc(slices.Clone(read), func(log model.Log) bool {
				return log.About.UID != step.Ref.UID || !log.Dedicated && !slices.Contains(log.Finalizers, finalizer)
			}))
			if !isTelling(newest) || newest.OfController || quoted[newest.Text] {
				continue
			}
			quoted[newest.Text] = true
			lines = append(lines,
				Labelled(Warning.Say("Log"), Warning.Say(shortened(newest.Text))),
				Labelled(Span{}, Dim.Say("in the cleanup of "+finalizer+", by "+logName(newest.From))))
			if reason := reasonOf(newest); reason != model.CleanupFailed {
				lines = append(lines, Labelled(Span{}, Plain.Say(advice[reason])))
			}
		}
	}
	return lines
}
