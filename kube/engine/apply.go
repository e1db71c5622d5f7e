package engine

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
)

// Apply implements model.Monitor.
func (e *Engine) Apply(ctx context.Context, confirmed *model.Plan) (model.Run, error) {
	if e.Origin().ReadOnly {
		return model.Run{}, model.ErrReadOnly
	}
	// Close has to wait from here on, or it could miss a Plan that is about to start.
	e.writes.add(1)
	defer e.writes.add(-1)
	reading, stopReading := e.whileOpen(ctx)
	defer stopReading()
	p, err := e.plan(ctx, e.fresh(reading), withoutRefused(confirmed))
	if err != nil {
		return model.Run{}, err
	}
	if p.Exceeds(confirmed) {
		if err := e.dryRun(ctx, p); err != nil {
			return model.Run{}, err
		}
		return model.Run{}, &model.PlanGrewError{Plan: p.Plan}
	}
	p.Skipped = append(p.Skipped, confirmed.Refusals()...)

	// The channel has room for every outcome, so that a write never waits for the screen.
	outcomes := make(chan model.Outcome, len(p.Tasks)+len(p.Skipped))
	for _, skipped := range p.Skipped {
		outcomes <- skipped
	}
	if rehearser, offline := e.source.(model.Rehearser); offline {
		rehearser.Rehearse(p.changes)
		p.foretell(outcomes)
	} else if len(p.Tasks) > 0 {
		journal, err := e.journal.Begin(p.Plan, p.before)
		if err != nil {
			return model.Run{}, fmt.Errorf("nothing was sent, since the journal could not be written: %w", err)
		}
		e.writes.start(func() { e.execute(ctx, p, journal, outcomes) })
		return model.Run{Entry: journal.ID(), Outcomes: outcomes}, nil
	}
	close(outcomes)
	return model.Run{Outcomes: outcomes}, nil
}

func (e *Engine) execute(ctx context.Context, p planned, journal model.JournalWriter, outcomes chan<- model.Outcome) {
	ctx, cancel := e.whileOpen(ctx)
	defer cancel()
	defer close(outcomes)
	// Each outcome was written, or was reported as not written, so closing has nothing to add.
	defer func() { _ = journal.Close() }()
	var group errgroup.Group
	group.SetLimit(concurrency)
	for _, task := range p.Tasks {
		group.Go(func() error {
			outcome := e.runTask(ctx, p, task)
			if err := journal.Record(outcome); err != nil {
				outcome.Detail = phrase.Sentences(outcome.Detail, "(this result is not in the journal: "+err.Error()+")")
			}
			outcomes <- outcome
			return nil
		})
	}
	_ = group.Wait()
}

// foretell gives a rehearsal's outcomes, which are the forecast's.
func (p planned) foretell(outcomes chan<- model.Outcome) {
	effects := map[model.UID]model.Effect{}
	for _, effect := range p.Forecast.Effects {
		effects[effect.Ref.UID] = effect
	}
	for _, task := range p.Tasks {
		outcome := model.Outcome{Ref: task.Ref, Result: model.ResultChanged}
		switch effect := effects[task.Ref.UID]; effect.Fate {
		case model.FateDeleted, model.FateFinishes:
			outcome.Result = model.ResultGone
		case model.FateWaiting:
			outcome.Result, outcome.Detail = model.ResultHeld, heldBy(effect.WaitingOn)
		}
		outcomes <- outcome
	}
}

func heldBy(holds []string) string { return "still held by " + strings.Join(holds, ", ") }
