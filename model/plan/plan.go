// Package plan turns an Intent into a Plan: its steps, what follows from them, and how much
// confirmation that calls for.
package plan

import (
	"cmp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/diagnose"
	"github.com/limbo/limbo/model/forecast"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/preflight"
	"github.com/limbo/limbo/model/shell"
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
	// hub is the View that the Intent was given on, and v that of the cluster which is written to.
	hub, v model.View
	// excepted holds Intent.Except.
	excepted map[model.Ref]bool
	// unblocked lists the holds whose causes the Plan fixes.
	unblocked []forecast.Unblocked
	// firstForced is the first object that loses a finalizer.
	firstForced *model.Deletion
	// indirect holds the deletions that Helm sends.
	indirect []model.Step
	// fallback is the better way where no note has one. If orderMatters, only a harmful note's comes before it.
	fallback     *model.Offer
	orderMatters bool
	// findings are those of a teardown, which makes its checks before it has its steps.
	findings []preflight.Finding
	// kept lists what Helm keeps, and could then not be deleted.
	kept []model.Blocker
	// unread becomes Forecast.Unread.
	unread []string
}

// Plan plans against the view. It also returns the changes that a rehearsal feeds back.
func (p Planner) Plan(v model.View, intent model.Intent) (*model.Plan, []model.Change) {
	return p.draw(v, intent, func(d *draft) {
		if intent.Action != model.ActionFix && !d.aimAt(intent.Targets) {
			return
		}
		switch intent.Action {
		case model.ActionDelete:
			d.delete(d.targets())
		case model.ActionPolicy:
			d.policy(d.targets())
		case model.ActionFinalize:
			d.finalize(d.targets())
		case model.ActionPriority:
			d.priority(d.targets())
		case model.ActionSweep:
			d.sweep(d.targets())
		case model.ActionFix:
			d.fix()
		case model.ActionTeardown:
			d.teardown()
		}
	})
}

// draw has addTasks say what is sent, and works out what follows from that.
func (p Planner) draw(v model.View, intent model.Intent, addTasks func(*draft)) (*model.Plan, []model.Change) {
	d := p.newDraft(v, intent)
	addTasks(d)
	v = d.v

	var changes []model.Change
	doubts := model.Track(v, func() {
		d.Forecast, changes = forecast.Run(v, p.Diagnoser, d.deletions(), d.unblocked...)
	})
	switch intent.Action {
	case model.ActionDelete:
		d.preflight()
	case model.ActionTeardown:
		d.preflightStages()
		if v.Origin().Offline {
			changes = d.rehearseStages()
		}
	}
	d.Forecast.Unread = d.unread
	var advice []model.Note
	for _, system := range p.Systems {
		if fleet := system.Profile().Fleet; fleet != nil {
			effects := d.onMembers(system.Profile().Hub, fleet.RemoteEffects(v, d.Plan))
			d.Forecast.Remote = append(d.Forecast.Remote, effects...)
		}
		advice = append(advice, system.Advise(v, d.Plan)...)
	}
	// The systems may have met gaps that the forecast did not.
	d.Forecast.Gaps = slices.DeleteFunc(d.gaps(), model.Gap.OfEvents)
	d.weighReach()
	d.weighUncertainty(doubts)
	d.Notes = append(d.Notes, advice...)
	d.Notes = append(d.Notes, narrate.RemoteNotes(d.Forecast.Remote)...)
	d.weighMember()
	d.settleLevel()
	return d.Plan, changes
}

// deletions returns the Plan's steps, and those that it has Helm send.
func (d *draft) deletions() []model.Step { return append(d.Steps(), d.indirect...) }

// targets returns the objects that are still the ones that were chosen.
func (d *draft) targets() []*model.Object {
	var targets []*model.Object
	seen := map[model.ID]bool{}
	for _, ref := range d.Intent.Targets {
		if ref.IsRelease() {
			continue
		}
		o, presence := d.v.Get(ref.Key())
		switch {
		case seen[ref.ID()] || d.excepted[ref]:
		case presence == model.Absent:
			d.skip(ref, model.ResultGone, "it had gone already")
		case o == nil:
			d.skip(ref, model.ResultFailed, "it could not be read")
		case o.UID != ref.UID:
			d.skip(ref, model.ResultReplaced, model.ErrReplaced.Error())
		default:
			targets = append(targets, o)
		}
		seen[ref.ID()] = true
	}
	return targets
}

func (d *draft) skip(ref model.Ref, result model.Result, detail string) {
	d.Skipped = append(d.Skipped, model.Outcome{Ref: ref, Result: result, Detail: detail})
}

func (d *draft) task(ref model.Ref, steps ...model.Step) {
	if d.excepted[ref] {
		return
	}
	for i := range steps {
		steps[i].Command = shell.For(d.v.Origin()).Step(steps[i])
	}
	d.Tasks = append(d.Tasks, model.Task{Ref: ref, Steps: steps})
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

func (d *draft) subject() string {
	return phrase.Tally(slices.DeleteFunc(slices.Clone(d.Intent.Targets), func(ref model.Ref) bool {
		return d.excepted[ref]
	}))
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
	if d.fallback != nil && (d.Better == nil || d.orderMatters && d.Level < model.Harmful) {
		d.Better = d.fallback
	}
}

func (p Planner) newDraft(v model.View, intent model.Intent) *draft {
	d := &draft{Planner: p, hub: v, v: v, excepted: map[model.Ref]bool{}}
	d.Plan = &model.Plan{
		Intent:  intent,
		Tasks:   []model.Task{},
		Skipped: []model.Outcome{},
		Notes:   []model.Note{},
		DryRun:  model.DryRunNotRun,
	}
	for _, ref := range intent.Except {
		d.excepted[ref] = true
	}
	return d
}
