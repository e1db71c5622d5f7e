// Package plan turns an Intent into a Plan: its steps, what follows from them, and how much
// confirmation that calls for.
package plan

import (
	"cmp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/diagnose"
	"github.com/limbo/limbo/model/forecast"
)

// Planner is immutable.
type Planner struct {
	*diagnose.Diagnoser
	Rules []Rule
}

// draft is a Plan that is being made.
type draft struct {
	Planner
	*model.Plan
	v model.View
}

// Plan plans against the view. It also returns the changes that a rehearsal feeds back.
func (p Planner) Plan(v model.View, intent model.Intent) (*model.Plan, []model.Change) {
	d := &draft{Planner: p, v: v, Plan: &model.Plan{
		Intent: intent, Tasks: []model.Task{}, Skipped: []model.Outcome{}, Notes: []model.Note{}, DryRun: model.DryRunNotRun,
	}}
	targets := d.targets()
	switch intent.Action {
	case model.ActionDelete:
		d.delete(targets)
	case model.ActionPolicy:
		d.policy(targets)
	case model.ActionFinalize:
		d.finalize(targets)
	case model.ActionPriority:
		d.priority(targets)
	case model.ActionSweep:
		d.sweep(targets)
	}
	var changes []model.Change
	d.Forecast, changes = forecast.Run(v, p.Diagnoser, d.Steps())
	d.weighReach()
	for _, adviser := range model.Having[model.Adviser](p.Systems) {
		d.Notes = append(d.Notes, adviser.Advise(v, d.Plan)...)
	}
	d.settleLevel()
	return d.Plan, changes
}

// targets returns the objects that are still the ones that were chosen.
func (d *draft) targets() []*model.Object {
	var targets []*model.Object
	seen := map[model.UID]bool{}
	for _, ref := range d.Intent.Targets {
		o, presence := d.v.Get(ref.Key())
		switch {
		case seen[ref.UID]:
		case presence == model.Absent:
			d.skip(ref, model.ResultGone, "it had gone already")
		case o == nil:
			d.skip(ref, model.ResultFailed, "it could not be read")
		case o.UID != ref.UID:
			d.skip(ref, model.ResultReplaced, model.ErrReplaced.Error())
		default:
			targets = append(targets, o)
		}
		seen[ref.UID] = true
	}
	return targets
}

func (d *draft) skip(ref model.Ref, result model.Result, detail string) {
	d.Skipped = append(d.Skipped, model.Outcome{Ref: ref, Result: result, Detail: detail})
}

func (d *draft) task(o *model.Object, steps ...model.Step) {
	for i := range steps {
		steps[i].Command = command(d.v.Shell(), steps[i]).String()
	}
	d.Tasks = append(d.Tasks, model.Task{Ref: o.Ref(), Steps: steps})
}

func (d *draft) note(level model.Level, text string) {
	d.Notes = append(d.Notes, model.Note{Level: level, Text: text})
}

// choice offers the Intent with one thing changed.
func (d *draft) choice(label string, chosen bool, change func(*model.Intent)) {
	intent := d.Intent
	change(&intent)
	d.Choices = append(d.Choices, model.Choice{Label: label, Intent: intent, Chosen: chosen})
}

func (d *draft) subject() string { return model.Tally(d.Intent.Targets) }

// isContainer reports whether an object stands for many others.
func (d *draft) isContainer(o *model.Object) bool {
	return o.Is(model.KindNamespace) || o.Is(model.KindCRD) || d.Systems.IsCluster(o)
}

// weighReach raises the level of a Plan that touches more than its one target.
func (d *draft) weighReach() {
	isTarget := map[model.UID]bool{}
	for _, task := range d.Tasks {
		isTarget[task.Ref.UID] = true
	}
	var doomed, stranded []model.Ref
	for _, effect := range d.Forecast.Victims() {
		if effect.Fate == model.FateStranded {
			stranded = append(stranded, effect.Ref)
		} else if !isTarget[effect.Ref.UID] {
			doomed = append(doomed, effect.Ref)
		}
	}
	onContainer := slices.ContainsFunc(d.Steps(), func(step model.Step) bool { return d.isContainer(step.Object) })
	if len(d.Tasks) > 1 || onContainer {
		d.Level = model.Wide
	}
	if len(doomed) > 0 {
		d.note(model.Wide, "This also deletes "+model.Tally(doomed)+", now live.")
	}
	if len(stranded) > 0 {
		level := model.Wide
		if onContainer {
			level = model.Harmful
		}
		d.note(level, "This strands "+model.Tally(stranded)+", which nothing is then sure to clean up.")
	}
	for _, o := range d.Forecast.Doomed() {
		for _, finalizer := range o.Finalizers {
			if entry := d.Catalogue.Lookup(finalizer, o.Type.Kind); entry.DestroysData {
				d.note(model.Wide, model.Sentences("Finalizer "+finalizer+" will destroy data.", entry.Does()))
			}
		}
	}
	if gaps := d.Forecast.Gaps; len(gaps) > 0 && len(d.Tasks) > 0 {
		var names []string
		for _, gap := range gaps {
			names = append(names, gap.Resource)
		}
		// Whatever hides in a type that cannot be read may go with an object that is deleted.
		level := model.Ordinary
		if len(d.Forecast.Doomed()) > 0 && slices.ContainsFunc(gaps, model.Gap.OfType) {
			level = model.Wide
		}
		d.note(level, "The forecast is incomplete, since these could not be read: "+model.Few(slices.Compact(names))+".")
	}
	if d.v.Partial() {
		d.note(model.Ordinary, "The forecast covers only what is in this dump.")
	}
	if races := d.Forecast.Races; len(races) > 0 {
		d.note(model.Ordinary, "The garbage collector's timing decides how soon these, and their dependents, go: "+model.Names(races)+".")
	}
}

// settleLevel puts the gravest notes first, each once, and takes the level and the offer from them.
func (d *draft) settleLevel() {
	slices.SortStableFunc(d.Notes, func(a, b model.Note) int { return cmp.Compare(b.Level, a.Level) })
	seen := map[string]bool{}
	d.Notes = slices.DeleteFunc(d.Notes, func(note model.Note) bool {
		d.Level, d.Better = max(d.Level, note.Level), cmp.Or(d.Better, note.Better)
		repeated := seen[note.Text]
		seen[note.Text] = true
		return repeated
	})
}
