package plan

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

// isContainer reports whether an object stands for many others.
func (d *draft) isContainer(o *model.Object) bool {
	return o.Is(model.KindNamespace) || o.Is(model.KindProject) || o.Is(model.KindCRD) || d.Systems.IsCluster(o)
}

// weighReach raises the level of a Plan that touches more than its one target.
func (d *draft) weighReach() {
	isTarget := map[model.ID]bool{}
	for _, task := range d.Tasks {
		isTarget[task.Ref.ID()] = true
	}
	var doomed, stranded []model.Ref
	for _, effect := range d.Forecast.Victims() {
		if effect.Fate == model.FateStranded {
			stranded = append(stranded, effect.Ref)
		} else if !isTarget[effect.Ref.ID()] {
			doomed = append(doomed, effect.Ref)
		}
	}
	onContainer := slices.ContainsFunc(d.Steps(), func(step model.Step) bool { return d.isContainer(step.Object) })
	if len(d.Tasks) > 1 || onContainer || len(d.Stages) > 0 {
		d.Level = max(d.Level, model.Wide)
	}
	if len(doomed) > 0 && len(d.Stages) == 0 && len(d.Intent.Targets) > 0 {
		d.note(model.Wide, "This also deletes "+phrase.Tally(doomed)+", now live.")
	}
	if len(stranded) > 0 {
		level := model.Wide
		if onContainer {
			level = model.Harmful
		}
		d.note(level, "This strands "+phrase.Tally(stranded)+", which nothing is then sure to clean up.")
	}
	d.weighCleanups()
}

// weighUncertainty says what the forecast could not see, or cannot know.
func (d *draft) weighUncertainty(doubts model.Doubts) {
	if gaps := d.Forecast.Gaps; len(gaps) > 0 && len(d.Tasks) > 0 {
		var names []string
		for _, gap := range gaps {
			names = append(names, narrate.GapName(gap))
		}
		d.note(d.levelOfGaps(doubts),
			"The forecast is incomplete, since these could not be read: "+phrase.Few(slices.Compact(names))+".")
	}
	if d.v.Partial() {
		d.note(model.Ordinary, "The forecast covers only what is in this dump.")
	}
	if races := d.Forecast.Races; len(races) > 0 {
		const timing = "The garbage collector's timing decides how soon these, and their dependents, go: "
		d.note(model.Ordinary, timing+phrase.Names(races)+".")
	}
}

// levelOfGaps is the worst that what could not be read may hide.
func (d *draft) levelOfGaps(doubts model.Doubts) model.Level {
	assumed := len(doubts.Assumed) > 0
	deletesCluster := slices.ContainsFunc(d.Forecast.Doomed(), d.Systems.IsCluster)
	// Whatever is of a type that cannot be read may go with an object that is deleted, or that finishes.
	hidesDependents := slices.ContainsFunc(d.Forecast.Effects, model.Effect.Goes) &&
		slices.ContainsFunc(d.Forecast.Gaps, model.Gap.OfType)
	switch {
	case assumed && deletesCluster:
		return model.Harmful
	case assumed || hidesDependents:
		return model.Wide
	default:
		return model.Ordinary
	}
}
