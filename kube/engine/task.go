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
	result   model.Result
	detail   string
	delivery model.Delivery
	// silence is the error of a server that has stopped answering.
	silence error
}

// runTask takes the steps in order, and reports what really happened. Its error halts the Plan.
func (e *Engine) runTask(ctx context.Context, p planned, task model.Task) (model.Outcome, error) {
	outcome := model.Outcome{Ref: task.Ref}
	var landed []string
	var fault error
	for _, step := range task.Steps {
		var last verdict
		switch {
		case ctx.Err() != nil || fault != nil:
			last = verdict{result: model.ResultStopped, detail: "stopped before it could " + step.String()}
			last.delivery = model.DeliveryNotSent
		case step.Verb == model.VerbAwait:
			last = e.await(ctx, p.source, step, cmp.Or(p.Intent.Timeout, defaultTimeout))
			last.delivery = outcome.Delivery
		case step.Verb == model.VerbUninstall:
			last = e.uninstall(ctx, p.Origin, step)
		default:
			// A write that has left is seen through, so that its outcome is known.
			last = write(context.WithoutCancel(ctx), p.source, step, p.censors[step.Ref.ID()])
		}
		if last.silence != nil {
			fault = fmt.Errorf("the plan was halted, since the server stopped answering: %w", last.silence)
		}
		outcome.Result, outcome.Detail, outcome.Delivery = last.result, last.detail, last.delivery
		if last.result == model.ResultGone && step.Ref != task.Ref {
			outcome.Result, outcome.Detail, outcome.Delivery = model.ResultFailed, step.Ref.String()+" has gone", ""
		}
		switch {
		case outcome.Result == model.ResultGone:
			return outcome, fault
		case !outcome.Result.OK():
			outcome.Landed = landed
			return outcome, fault
		case step.Verb != model.VerbAwait:
			landed = append(landed, step.String())
		}
	}
	return outcome, fault
}

// write sends a step and reads the object back. The server answers 200 to writes that do
// nothing and 404 for objects that are there, and an answer can be lost.
func write(ctx context.Context, source model.Source, step model.Step, censor record.Censor) verdict {
	answer, err := source.Write(ctx, step, model.WriteOptions{})
	lost, complaint := errors.Is(err, model.ErrNoAnswer), ""
	if err != nil {
		complaint = censor.Refusal(err.Error())
	}
	switch {
	case errors.Is(err, model.ErrReplaced):
		return verdict{result: model.ResultReplaced, detail: model.ErrReplaced.Error()}
	case err != nil && !lost && !errors.Is(err, model.ErrNotFound):
		return verdict{result: model.ResultRefused, detail: complaint}
	}
	now, readErr := readBack(ctx, source, step.Object)
	switch {
	case readErr != nil:
		return unread(step, answer, complaint, readErr)
	case now == nil && step.Verb == model.VerbCreate && err != nil:
		return verdict{result: model.ResultFailed, detail: "it was not created: " + complaint}
	case now == nil:
		return verdict{result: model.ResultGone, delivery: model.DeliveryLanded}
	case err != nil && !lost:
		return verdict{result: model.ResultRefused, detail: complaint}
	// A controller may have acted since the answer, so that is the better witness of the write itself.
	case tookEffect(step, *cmp.Or(answer, now)):
		result, detail := stateAfter(step, *now)
		return verdict{result: result, detail: detail, delivery: model.DeliveryLanded}
	case lost:
		// The server may still be at work on it.
		detail := "there was no clear answer, and the object shows no change: " + complaint
		return verdict{result: model.ResultFailed, detail: detail, delivery: model.DeliveryUnknown}
	}
	return ignored
}

var ignored = verdict{result: model.ResultIgnored, detail: "the server accepted the request, and changed nothing"}

// unread is the verdict on a write whose object could not be read back, and so may be gone or held.
func unread(step model.Step, answer *model.Body, complaint string, readErr error) verdict {
	found := verdict{
		result:   model.ResultChanged,
		detail:   "the write landed, but the object could not be read back: " + readErr.Error(),
		delivery: model.DeliveryLanded,
	}
	if complaint != "" {
		found.result, found.delivery = model.ResultFailed, model.DeliveryUnknown
		found.detail = "it is not known whether the write landed: " + complaint
	} else if answer != nil && !tookEffect(step, *answer) {
		found = ignored
	}
	if errors.Is(readErr, model.ErrNoAnswer) {
		found.silence = readErr
	}
	return found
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

func stateAfter(step model.Step, now model.Body) (result model.Result, detail string) {
	switch {
	case step.Verb == model.VerbCreate:
		return model.ResultChanged, "created"
	case step.Verb == model.VerbRestart:
		return model.ResultChanged, "restarting"
	case step.Verb == model.VerbPatch && step.Field.Removes():
		return model.ResultChanged, step.Field.Place() + " removed"
	case step.Verb == model.VerbPatch:
		return model.ResultChanged, step.Field.String()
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
		return model.ResultUnchanged,
			fmt.Sprintf("this changed nothing: it was already deleting with %s, and is %s", step.Policy, heldBy(holds))
	}
	return model.ResultHeld, heldBy(holds)
}

func (e *Engine) uninstall(ctx context.Context, origin model.Origin, step model.Step) verdict {
	switch err := e.helm(ctx, origin, step.Release); {
	case errors.Is(err, model.ErrNoHelm):
		detail := err.Error() + ". Run this to finish: " + step.Command
		return verdict{result: model.ResultGuarded, detail: detail, delivery: model.DeliveryNotSent}
	case err != nil:
		return verdict{result: model.ResultFailed, detail: err.Error(), delivery: model.DeliveryUnknown}
	}
	return verdict{result: model.ResultChanged, detail: "Helm has uninstalled the release", delivery: model.DeliveryLanded}
}
