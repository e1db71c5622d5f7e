package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/index"
	"github.com/limbo/limbo/model/record"
)

// concurrency bounds the tasks that run side by side.
const concurrency = 12

// planned is a Plan with what it takes to carry it out.
type planned struct {
	*model.Plan
	// source is the one cluster that it writes to.
	source  model.Source
	changes []model.Change
	// before holds each object that is written to, as it was.
	before []model.Body
	// censors make the server's errors about each of those safe to show.
	censors map[model.ID]record.Censor
	// untried lists the types that get no dry run.
	untried []model.Kind
}

func (e *Engine) plan(ctx context.Context, r *reader, intent model.Intent) (planned, error) {
	draw, err := e.plannerFor(intent)
	if err != nil {
		return planned{}, err
	}
	origin := e.Origin()
	var p planned
	err = r.ask(ctx, func(v *index.View) {
		p = planned{censors: map[model.ID]record.Censor{}}
		p.Plan, p.changes = draw(v)
		there := v.Of(p.Origin.Label)
		p.saveObjects(there)
		if !origin.Offline && !origin.ReadOnly {
			v.Optionally(func() { p.findUntried(there) })
		}
	})
	if err != nil {
		return planned{}, err
	}
	if p.source, err = e.sources.at(p.Origin.Label); err != nil {
		return planned{}, err
	}
	if !origin.Offline && slices.ContainsFunc(p.before, func(body model.Body) bool { return body.Sensitive }) {
		p.Notes = append(p.Notes, model.Note{
			Text: "Secret values are not saved in the journal: copy them first if you may need them.",
		})
	}
	return p, nil
}

// saveObjects keeps a copy of each object that is written to.
func (p *planned) saveObjects(v *index.View) {
	for _, step := range p.Steps() {
		if _, seen := p.censors[step.Ref.ID()]; seen || !step.IsRequest() || step.Verb == model.VerbCreate {
			continue
		}
		body, presence := v.Raw(step.Object)
		if presence != model.Found {
			body = model.Body{
				Object:    step.Object,
				JSON:      record.Skeleton(step.Object),
				Sensitive: step.Object.Is(model.KindSecret),
			}
		}
		// What could not be read may hold anything.
		p.censors[step.Ref.ID()] = record.Censor{Withhold: body.Sensitive || presence != model.Found, Values: body.Hidden}
		p.before = append(p.before, body)
	}
}

// drawer makes a Plan on a View.
type drawer func(model.View) (*model.Plan, []model.Change)

// plannerFor reads the journal's entry where the Intent is to undo one.
func (e *Engine) plannerFor(intent model.Intent) (drawer, error) {
	if intent.Action != model.ActionUndo {
		return func(v model.View) (*model.Plan, []model.Change) { return e.planner.Plan(v, intent) }, nil
	}
	entry, saved, err := e.journal.Entry(intent.Undo)
	if err != nil {
		return nil, err
	}
	if entry.Server == "" {
		return nil, fmt.Errorf("entry %s is damaged: %s", intent.Undo, entry.Damage)
	}
	if entry.Server != e.Origin().Server && entry.Member == nil {
		return nil, fmt.Errorf("%w: %s, in context %s", model.ErrOtherCluster, entry.Server, entry.Context)
	}
	return func(v model.View) (*model.Plan, []model.Change) { return e.planner.Undo(v, intent, entry, saved), nil }, nil
}

// Plan implements model.Monitor.
func (e *Engine) Plan(ctx context.Context, intent model.Intent) (*model.Plan, error) {
	if err := e.awaitTypes(ctx); err != nil {
		return nil, err
	}
	p, err := e.plan(ctx, e.reader(), intent)
	if err != nil {
		return nil, err
	}
	return p.Plan, e.dryRun(ctx, p)
}
