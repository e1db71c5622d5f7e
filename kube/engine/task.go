package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/patch"
	"github.com/limbo/limbo/model/record"
)

// defaultTimeout bounds a wait for a controller, when the Intent does not.
const defaultTimeout = time.Minute

// verdict is what came of one step.
type verdict struct {
	result model.Result
	detail string
}

// runTask takes the steps in order, and reports what really happened.
func (e *Engine) runTask(ctx context.Context, p planned, task model.Task) model.Outcome {
	var landed []string
	var last verdict
	for _, step := range task.Steps {
		switch {
		case ctx.Err() != nil:
			last = verdict{model.ResultStopped, "stopped before it could " + step.String()}
		case step.Verb == model.VerbAwait:
			last = e.await(ctx, step, cmp.Or(p.Intent.Timeout, defaultTimeout))
		default:
			// A write that has left is seen through, so that its outcome is known.
			last = e.write(context.WithoutCancel(ctx), step, p.sensitive[step.Ref.UID])
		}
		switch {
		case last.result == model.ResultGone && step.Ref != task.Ref:
			return model.Outcome{
				Ref:    task.Ref,
				Result: model.ResultFailed,
				Detail: step.Ref.String() + " has gone",
				Landed: landed,
			}
		case last.result == model.ResultGone:
			return model.Outcome{Ref: task.Ref, Result: last.result, Detail: last.detail}
		case !last.result.OK():
			return model.Outcome{Ref: task.Ref, Result: last.result, Detail: last.detail, Landed: landed}
		case step.Verb != model.VerbAwait:
			landed = append(landed, step.String())
		}
	}
	return model.Outcome{Ref: task.Ref, Result: last.result, Detail: last.detail}
}

// write sends a step and reads the object back. The server answers 200 to writes that do
// nothing and 404 for objects that are there, and an answer can be lost.
func (e *Engine) write(ctx context.Context, step model.Step, sensitive bool) verdict {
	answer, err := e.source.Write(ctx, step, model.WriteOptions{})
	lost := errors.Is(err, model.ErrNoAnswer)
	switch {
	case errors.Is(err, model.ErrReplaced):
		return verdict{model.ResultReplaced, model.ErrReplaced.Error()}
	case err != nil && !lost && !errors.Is(err, model.ErrNotFound):
		return verdict{model.ResultRefused, record.Refusal(err.Error(), sensitive)}
	}
	now, readErr := e.readBack(ctx, step.Object)
	switch {
	case readErr != nil && err != nil:
		return verdict{
			model.ResultFailed, "it is not known whether the write landed: " + record.Refusal(err.Error(), sensitive),
		}
	case readErr != nil && answer == nil:
		return verdict{model.ResultChanged, "accepted, but it could not be read back: " + readErr.Error()}
	case readErr != nil:
		now = answer
	case now == nil && step.Verb == model.VerbCreate && err != nil:
		return verdict{model.ResultFailed, "it was not created: " + record.Refusal(err.Error(), sensitive)}
	case now == nil:
		return verdict{result: model.ResultGone}
	case err != nil && !lost:
		return verdict{model.ResultRefused, record.Refusal(err.Error(), sensitive)}
	}
	// A controller may have acted since the answer, so that is the better witness of the write itself.
	if !tookEffect(step, *cmp.Or(answer, now)) {
		if lost {
			return verdict{
				model.ResultFailed,
				"there was no clear answer, and the object shows no change: " + record.Refusal(err.Error(), sensitive),
			}
		}
		return verdict{model.ResultIgnored, "the server accepted the request, and changed nothing"}
	}
	return stateAfter(step, *now)
}

func tookEffect(step model.Step, body model.Body) bool {
	switch step.Verb {
	case model.VerbDelete:
		if !step.Object.Deleting() {
			return body.Object.Deleting()
		}
		// A grace period can only be shortened.
		before := step.Object.Termination.Grace
		return body.Object.Policy() == step.Policy &&
			(step.GraceSeconds == nil || before == 0 || body.Object.Termination.Grace < before)
	case model.VerbCreate:
		return true
	case model.VerbPatch, model.VerbRestart:
		return patch.Holds(body.JSON, step.Fields()...)
	case model.VerbRemoveFinalizer:
		return !slices.ContainsFunc(step.Finalizers, body.Object.Has)
	default:
		return !slices.ContainsFunc(body.Finalizers(), func(name string) bool {
			return slices.Contains(step.Finalizers, name) && !body.Object.Has(name)
		})
	}
}

func stateAfter(step model.Step, now model.Body) verdict {
	switch {
	case step.Verb == model.VerbCreate:
		return verdict{model.ResultChanged, "created"}
	case step.Verb == model.VerbRestart:
		return verdict{model.ResultChanged, "restarting"}
	case step.Verb == model.VerbPatch && step.Field.Removes():
		return verdict{model.ResultChanged, step.Field.Place() + " removed"}
	case step.Verb == model.VerbPatch:
		return verdict{model.ResultChanged, step.Field.String()}
	}
	holds := now.Finalizers()
	if now.Object.Deleting() && now.Object.Termination.Grace > 0 {
		holds = append(slices.Clone(holds), model.Hold{Grace: true}.String())
	}
	if len(holds) == 0 {
		holds = []string{"nothing that limbo can see"}
	}
	before := step.Object
	if step.Verb == model.VerbDelete && before.Deleting() && before.Policy() == step.Policy && step.GraceSeconds == nil {
		return verdict{
			model.ResultUnchanged,
			fmt.Sprintf("this changed nothing: it was already deleting with %s, and is %s", step.Policy, heldBy(holds)),
		}
	}
	return verdict{model.ResultHeld, heldBy(holds)}
}

// await watches one object until a controller has acted on it.
func (e *Engine) await(parent context.Context, step model.Step, timeout time.Duration) verdict {
	ctx, stop := context.WithCancel(parent)
	defer stop()
	expired := e.clock.After(timeout)
	changed := make(chan struct{}, 1)
	notify := func(model.Event) {
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	e.reads.start(func() { e.source.Watch(ctx, model.WantOf(step.Object), notify) })
	for {
		switch body, err := e.readBack(ctx, step.Object); {
		case err != nil:
		case body == nil || body.Object.Deleting() && !step.Object.Deleting():
			return verdict{model.ResultFailed, step.Ref.String() + " was deleted before it showed " + step.Field.String()}
		case arrived(step, *body):
			return verdict{model.ResultChanged, step.Field.String() + " is in force"}
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return verdict{model.ResultStopped, "stopped while it had to " + step.String()}
		case <-expired:
			return verdict{
				model.ResultTimedOut, fmt.Sprintf("after %s it still had to %s, so nothing further was sent", timeout, step),
			}
		}
	}
}

func arrived(step model.Step, body model.Body) bool {
	condition := body.Conditions().Get(step.Condition)
	return patch.Holds(body.JSON, step.Field) &&
		(step.Condition == "" || condition.True() && condition.ObservedGeneration == body.Object.Generation)
}
