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
		var fault error
		e.writes.start(func() {
			defer close(outcomes)
			fault = e.execute(ctx, p, journal, outcomes)
		})
		return model.Run{Entry: journal.ID(), Outcomes: outcomes, Err: func() error { return fault }}, nil
	}
	close(outcomes)
	return model.Run{Outcomes: outcomes, Err: func() error { return nil }}, nil
}

// execute starts no more tasks after a fault: a server that has stopped answering, or a journal that takes no more.
func (e *Engine) execute(
	ctx context.Context, p planned, journal model.JournalWriter, outcomes chan<- model.Outcome,
) error {
	ctx, cancel := e.whileOpen(ctx)
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for _, task := range p.Tasks {
		group.Go(func() error {
			outcome, fault := e.runTask(ctx, p, task)
			if err := journal.Record(outcome); err != nil {
				outcome.Detail = phrase.Sentences(outcome.Detail, "(this result is not in the journal)")
				fault = fmt.Errorf("the plan was halted, since the journal could not be written: %w", err)
			}
			outcomes <- outcome
			return fault
		})
	}
	fault := group.Wait()
	if err := journal.Close(); err != nil && fault == nil {
		return fmt.Errorf("the results may not be in the journal: %w", err)
	}
	return fault
}

// foretell gives a rehearsal's outcomes, which are the forecast's.
func (p planned) foretell(outcomes chan<- model.Outcome) {
	effects := map[model.ID]model.Effect{}
	for _, effect := range p.Forecast.Effects {
		effects[effect.Ref.ID()] = effect
	}
	for _, task := range p.Tasks {
		outcome := model.Outcome{Ref: task.Ref, Result: model.ResultChanged}
		switch effect := effects[task.Ref.ID()]; effect.Fate {
		case model.FateDeleted, model.FateFinishes:
			outcome.Result = model.ResultGone
		case model.FateWaiting:
			outcome.Result, outcome.Detail = model.ResultHeld, heldBy(effect.WaitingOn)
		}
		outcomes <- outcome
	}
}

func heldBy(holds []string) string { return "still held by " + strings.Join(holds, ", ") }
