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
	why := e.circumstances(ctx, confirmed)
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
	if e.Origin().Offline {
		e.rehearse(p.changes)
		return p.rehearsal(outcomes), nil
	}
	if !p.Runnable() {
		close(outcomes)
		return model.Run{Outcomes: outcomes, Err: func() error { return nil }}, nil
	}
	journal, err := e.journal.Begin(p.Plan, why, p.before)
	if err != nil {
		return model.Run{}, fmt.Errorf("nothing was sent, since the journal could not be written: %w", err)
	}
	var fault error
	run := model.Run{Entry: journal.ID(), Outcomes: outcomes, Err: func() error { return fault }}
	execute := func(ctx context.Context) error { return e.runTasks(ctx, p, p.Tasks, journal, outcomes) }
	if len(p.Stages) > 0 {
		s := staged{Engine: e, planned: p, journal: journal, outcomes: outcomes, progress: make(chan model.StageProgress, 1)}
		run.Progress, execute = s.progress, s.run
	}
	e.writes.start(func() {
		defer close(outcomes)
		ctx, cancel := e.whileOpen(ctx)
		defer cancel()
		fault = execute(ctx)
		if err := journal.Close(); err != nil && fault == nil {
			fault = fmt.Errorf("the results may not be in the journal: %w", err)
		}
	})
	return run, nil
}

// runTasks starts no more of them after a fault: a server that has stopped answering, or a journal that takes no more.
func (e *Engine) runTasks(
	ctx context.Context, p planned, tasks []model.Task, journal model.JournalWriter, outcomes chan<- model.Outcome,
) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for _, task := range tasks {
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
	return group.Wait()
}

// rehearse gives each dump the changes to its own objects.
func (e *Engine) rehearse(changes []model.Change) {
	byContext := map[string][]model.Change{}
	for _, change := range changes {
		byContext[change.Object.Context()] = append(byContext[change.Object.Context()], change)
	}
	for context, changes := range byContext {
		source, _ := e.sources.at(context)
		if rehearser, ok := source.(model.Rehearser); ok {
			rehearser.Rehearse(changes)
		}
	}
}

func (p planned) rehearsal(outcomes chan model.Outcome) model.Run {
	defer close(outcomes)
	var fault error
	run := model.Run{Outcomes: outcomes, Err: func() error { return fault }}
	if len(p.Stages) > 0 {
		run.Progress, fault = p.foretellStages(outcomes)
	} else {
		p.foretell(outcomes)
	}
	return run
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
