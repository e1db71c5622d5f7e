package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/index"
	"github.com/limbo/limbo/model/phrase"
)

// staged carries out a Plan one stage at a time. It keeps no state but the cluster's.
type staged struct {
	*Engine
	planned
	journal  model.JournalWriter
	outcomes chan<- model.Outcome
	progress chan model.StageProgress
}

func (s staged) run(ctx context.Context) error {
	defer close(s.progress)
	for i := range s.Stages {
		s.tell(model.StageProgress{Stage: i})
		err := s.stillConfirmed(ctx, i)
		if err == nil {
			err = s.runStage(ctx, i)
		}
		if err != nil {
			return err
		}
	}
	s.tell(model.StageProgress{Stage: len(s.Stages)})
	return nil
}

// tell replaces progress that has not been taken.
func (s staged) tell(progress model.StageProgress) {
	select {
	case <-s.progress:
	default:
	}
	s.progress <- progress
}

// stillConfirmed plans the rest afresh before each later stage, for what has appeared in the meantime.
func (s staged) stillConfirmed(ctx context.Context, stage int) error {
	if stage == 0 || s.Intent.Action != model.ActionTeardown {
		return nil
	}
	reading, stopReading := context.WithCancel(ctx)
	defer stopReading()
	rest, err := s.plan(ctx, s.fresh(reading), s.Intent)
	if err != nil || !rest.Exceeds(s.planned.Plan) {
		return err
	}
	if newcomers := rest.Newcomers(s.planned.Plan); len(newcomers) > 0 {
		note := model.Note{Level: model.Wide, Text: "New since the teardown was confirmed: " + phrase.Names(newcomers) + "."}
		rest.Notes = append(rest.Notes, note)
	}
	return cmp.Or[error](s.dryRun(ctx, rest), &model.PlanGrewError{Plan: rest.Plan, Begun: true})
}

func (s staged) runStage(ctx context.Context, stage int) error {
	// Helm comes after the stage's own deletions, whose policies it would not apply.
	tasks := s.TasksOf(stage)
	byHelm := slices.IndexFunc(tasks, func(task model.Task) bool { return task.Steps[0].Verb == model.VerbUninstall })
	if byHelm < 0 {
		byHelm = len(tasks)
	}
	sent := make(chan model.Outcome, len(tasks))
	err := s.runTasks(ctx, s.planned, tasks[:byHelm], s.journal, sent)
	if err == nil {
		err = s.runTasks(ctx, s.planned, tasks[byHelm:], s.journal, sent)
	}
	close(sent)
	var outcomes []model.Outcome
	for outcome := range sent {
		outcomes = append(outcomes, outcome)
		if !outcome.Result.OK() {
			err = cmp.Or(err, model.ErrStageFailed)
		}
	}
	var left []model.Ref
	if err == nil {
		left, err = s.awaitStage(ctx, stage)
	}
	var stuck *model.StageStuckError
	stillThere := map[model.Ref]bool{}
	for _, ref := range left {
		stillThere[ref] = true
	}
	for _, outcome := range outcomes {
		if (err == nil || errors.As(err, &stuck)) && outcome.Result != model.ResultGone && !stillThere[outcome.Ref] {
			outcome.Result, outcome.Detail = model.ResultGone, ""
			err = errors.Join(err, s.journal.Record(outcome))
		}
		s.outcomes <- outcome
	}
	return err
}

// awaitStage returns when a stage has gone, or with what is left of it once it has had its time.
func (s staged) awaitStage(ctx context.Context, stage int) ([]model.Ref, error) {
	var expired <-chan time.Time
	if s.Intent.Timeout > 0 && !s.Intent.Patient {
		expired = s.clock.After(s.Intent.Timeout)
	}
	watcher := s.startWatching()
	awaited := newAwaited(s.Stages, stage)
	progress := model.StageProgress{Stage: stage, Left: s.Stages[stage].Objects}
	for {
		var now model.StageProgress
		pass := watcher.run(func(v *index.View) {
			now = model.StageProgress{Stage: stage, Left: awaited.left(v)}
			if len(now.Left) > 0 {
				now.Report = s.diagnose(v, model.Focus{Objects: now.Left})
			}
		})
		if pass.settled {
			if progress = now; len(progress.Left) == 0 {
				return nil, nil
			}
			s.tell(progress)
			if _, stuck := progress.Report.Count(); stuck > 0 && expired == nil && !s.Intent.Patient {
				return progress.Left, &model.StageStuckError{StageProgress: progress}
			}
		}
		rest := s.clock.After(max(publishEvery, 2*pass.cost))
		select {
		case <-pass.changed:
			<-rest
		case <-s.clock.After(earliest(refreshEvery, pass.deadline, s.Engine.source.Now())):
		case <-expired:
			return progress.Left, &model.StageStuckError{StageProgress: progress}
		case <-ctx.Done():
			return progress.Left, model.ErrStopped
		}
	}
}

// awaited is the objects of a stage, and all that those have come to own since it was planned.
type awaited struct {
	refs []model.Ref
	// known also holds the objects of later stages, which are not waited for.
	known map[model.UID]bool
}

func newAwaited(stages []model.PlanStage, stage int) *awaited {
	a := &awaited{refs: slices.Clone(stages[stage].Objects), known: map[model.UID]bool{}}
	for _, s := range stages {
		for _, ref := range s.Objects {
			a.known[ref.UID] = true
		}
	}
	return a
}

// left returns those that are not known to have gone.
func (a *awaited) left(v model.View) []model.Ref {
	var left []model.Ref
	for i := 0; i < len(a.refs); i++ {
		ref := a.refs[i]
		if o, presence := v.At(ref.Context).Get(ref.Key()); presence != model.Absent && (o == nil || o.UID == ref.UID) {
			left = append(left, ref)
		}
		if ref.Namespace == "" {
			continue
		}
		dependents, _ := v.At(ref.Context).List(model.Query{Owner: ref.UID, Namespace: ref.Namespace})
		for _, dependent := range dependents {
			if !a.known[dependent.UID] && dependent.Deleting() {
				a.known[dependent.UID] = true
				a.refs = append(a.refs, dependent.Ref())
			}
		}
	}
	return left
}

// foretellStages ends a rehearsal at the first stage that the forecast says will stick.
func (p planned) foretellStages(outcomes chan<- model.Outcome) (<-chan model.StageProgress, error) {
	reached := model.StageProgress{Stage: p.FirstBlockedStage()}
	for stage := range reached.Stage {
		for _, task := range p.TasksOf(stage) {
			outcomes <- model.Outcome{Ref: task.Ref, Result: model.ResultGone}
		}
	}
	progress := make(chan model.StageProgress, 1)
	progress <- reached
	close(progress)
	if reached.Stage < len(p.Stages) {
		return progress, &model.StageStuckError{StageProgress: reached}
	}
	return progress, nil
}
