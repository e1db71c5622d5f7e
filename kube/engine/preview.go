package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/index"
	"github.com/limbo/limbo/model/record"
)

// concurrency bounds the tasks that run side by side.
const concurrency = 12

// planned is a Plan with what it takes to carry it out.
type planned struct {
	*model.Plan
	changes []model.Change
	// before holds each object that is written to, as it was.
	before    []model.Body
	sensitive map[model.UID]bool
}

func (e *Engine) plan(ctx context.Context, r *reader, intent model.Intent) (planned, error) {
	draw, err := e.plannerFor(intent)
	if err != nil {
		return planned{}, err
	}
	var p planned
	err = r.ask(ctx, func(v *index.View) {
		p = planned{sensitive: map[model.UID]bool{}}
		p.Plan, p.changes = draw(v)
		for _, step := range p.Steps() {
			if _, seen := p.sensitive[step.Ref.UID]; seen || step.Verb == model.VerbAwait || step.Verb == model.VerbCreate {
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
			p.sensitive[step.Ref.UID] = body.Sensitive || presence != model.Found
			p.before = append(p.before, body)
		}
	})
	if err != nil {
		return planned{}, err
	}
	origin := e.Origin()
	p.Context, p.Server = origin.Context, origin.Server
	if !origin.Offline && slices.ContainsFunc(p.before, func(body model.Body) bool { return body.Sensitive }) {
		p.Notes = append(p.Notes, model.Note{
			Text: "Secret values are not saved in the journal: copy them first if you may need them.",
		})
	}
	return p, nil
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
	if entry.Server != e.Origin().Server {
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

// dryRun asks the server about each task, and marks those that it would refuse.
func (e *Engine) dryRun(ctx context.Context, p planned) error {
	if origin := e.Origin(); origin.Offline || origin.ReadOnly || len(p.Tasks) == 0 {
		return nil
	}
	var group errgroup.Group
	group.SetLimit(concurrency)
	for i := range p.Tasks {
		group.Go(func() error {
			p.Tasks[i].Refusal = e.refusal(ctx, p, p.Tasks[i])
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	switch len(p.Refusals()) {
	case 0:
		p.DryRun = model.DryRunAccepted
		return nil
	case len(p.Tasks):
		p.DryRun = model.DryRunRefused
	default:
		p.DryRun = model.DryRunPartly
		rest, err := e.plan(ctx, e.reader(), withoutRefused(p.Plan))
		if err != nil {
			return err
		}
		p.Forecast, p.Notes, p.Better, p.Level = rest.Forecast, rest.Notes, rest.Better, max(rest.Level, model.Wide)
	}
	return e.nameRefusers(ctx, p.Tasks)
}

// withoutRefused is a Plan's Intent, less the tasks that the user is told will not be sent.
func withoutRefused(p *model.Plan) model.Intent {
	intent := p.Intent
	intent.Except = slices.Clone(intent.Except)
	for _, refused := range p.Refusals() {
		intent.Except = append(intent.Except, refused.Ref)
	}
	return intent
}

func (e *Engine) refusal(ctx context.Context, p planned, task model.Task) string {
	for _, step := range task.Steps {
		if step.Verb == model.VerbAwait || ctx.Err() != nil {
			continue
		}
		_, err := e.source.Write(ctx, step, model.WriteOptions{DryRun: true})
		if errors.Is(err, model.ErrNotFound) && step.Verb != model.VerbCreate {
			if body, readErr := e.readBack(ctx, step.Object); body == nil && readErr == nil {
				continue
			}
		}
		refusal := ""
		if err != nil {
			refusal = record.Refusal(err.Error(), p.sensitive[step.Ref.UID])
		}
		// A webhook that cannot be called fails the object's controller too, so that is evidence for
		// diagnosis. Any other refusal may be aimed at this user alone.
		tellsOfWebhooks := err == nil || strings.Contains(refusal, "failed calling webhook")
		if step.Verb == model.VerbRemoveFinalizer && tellsOfWebhooks {
			e.reader().update(func(ix *index.Index) bool {
				return ix.NoteRefusal(model.Notice{About: step.Ref.UID, Message: refusal, Last: e.source.Now()})
			})
		}
		if err != nil {
			return refusal
		}
	}
	return ""
}

// nameRefusers adds the configuration behind each refusal: the server names only the webhook.
func (e *Engine) nameRefusers(ctx context.Context, tasks []model.Task) error {
	refusers := map[int]model.Ref{}
	err := e.Read(ctx, func(v model.View) {
		for i, task := range tasks {
			if task.Refusal == "" {
				continue
			}
			for _, system := range e.planner.Systems {
				if refuser := system.Profile().Refuser; refuser != nil {
					if ref, found := refuser(v, task.Refusal); found {
						refusers[i] = ref
					}
				}
			}
		}
	})
	for i, ref := range refusers {
		tasks[i].Refusal = fmt.Sprintf("%s: %s", ref, tasks[i].Refusal)
	}
	return err
}
