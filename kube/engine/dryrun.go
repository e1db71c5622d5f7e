package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/index"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/read"
)

// dryRun asks the server about each task, and marks those that it would refuse.
func (e *Engine) dryRun(ctx context.Context, p planned) error {
	if origin := e.Origin(); origin.Offline || origin.ReadOnly || len(p.Tasks) == 0 || p.Guard != "" {
		return nil
	}
	group, trying := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for i := range p.Tasks {
		group.Go(func() (err error) {
			p.Tasks[i].Refusal, err = e.refusal(trying, p, p.Tasks[i])
			return cmp.Or(err, ctx.Err())
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	switch refused := len(p.Refusals()); {
	case refused == 0:
		if len(p.untried) == 0 {
			p.DryRun = model.DryRunAccepted
		}
		return nil
	case len(p.Stages) > 0:
		p.DryRun = model.DryRunRefused
		p.Guard = "The server refuses a part of this, and the later stages must not go without it."
	case refused == len(p.Tasks):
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

// refusal returns what the server has against a task. Its error says that the server does not answer.
func (e *Engine) refusal(ctx context.Context, p planned, task model.Task) (string, error) {
	for _, step := range task.Steps {
		if !step.IsRequest() || ctx.Err() != nil || slices.Contains(p.untried, step.Ref.Key().Kind) {
			continue
		}
		_, err := p.source.Write(ctx, step, model.WriteOptions{DryRun: true})
		notFound := errors.Is(err, model.ErrNotFound) && step.Verb != model.VerbCreate
		if notFound || errors.Is(err, model.ErrNoAnswer) {
			body, readErr := readBack(ctx, p.source, step.Object)
			if errors.Is(readErr, model.ErrNoAnswer) {
				return "", readErr
			}
			if notFound && body == nil && readErr == nil {
				continue
			}
		}
		refusal := ""
		if err != nil {
			refusal = p.censors[step.Ref.ID()].Refusal(err.Error())
		}
		e.noteAsEvidence(step, refusal)
		if err != nil {
			return refusal, nil
		}
	}
	return "", nil
}

// noteAsEvidence tells diagnosis of a webhook that cannot be called, which fails the object's controller too.
// Any other refusal may be aimed at this user alone.
func (e *Engine) noteAsEvidence(step model.Step, refusal string) {
	tellsOfWebhooks := refusal == "" || strings.Contains(refusal, "failed calling webhook")
	if step.Verb == model.VerbRemoveFinalizer && tellsOfWebhooks {
		e.reader().update(func(ix *index.Index) bool {
			return ix.NoteRefusal(model.Notice{About: step.Ref.UID, Message: refusal, Last: e.source.Now()})
		})
	}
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
					if ref, found := refuser(v.At(task.Ref.Context), task.Refusal); found {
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

// findUntried picks the types that an aggregated API server may serve. Such a server has to honour a dry run
// itself, and some carry the write out.
func (p *planned) findUntried(v model.View) {
	var names []string
	checked := map[model.Kind]bool{}
	for _, step := range p.Steps() {
		t := step.Object.Type
		if !step.IsRequest() || checked[t.GroupKind()] {
			continue
		}
		checked[t.GroupKind()] = true
		if read.MayBeAggregated(v, t) {
			p.untried = append(p.untried, t.GroupKind())
			names = append(names, t.Name())
		}
	}
	if len(names) > 0 {
		p.Notes = append(p.Notes, model.Note{
			Text: "No dry run was sent for " + phrase.Few(names) + ": an aggregated API server may serve that, " +
				"and some of those carry a dry run out.",
		})
	}
}
