package engine

import (
	"context"
	"fmt"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/patch"
)

// await watches one object until a controller has acted on it.
func (e *Engine) await(parent context.Context, source model.Source, step model.Step, timeout time.Duration) verdict {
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
	e.reads.start(func() { source.Watch(ctx, model.WantOf(step.Object), notify) })
	for {
		switch body, err := readBack(ctx, source, step.Object); {
		case err != nil:
		case body == nil || body.Object.Deleting() && !step.Object.Deleting():
			detail := step.Ref.String() + " was deleted before it showed " + step.Field.String()
			return verdict{result: model.ResultFailed, detail: detail}
		case arrived(step, *body):
			return verdict{result: model.ResultChanged, detail: step.Field.String() + " is in force"}
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return verdict{result: model.ResultStopped, detail: "stopped while it had to " + step.String()}
		case <-expired:
			detail := fmt.Sprintf("after %s it still had to %s, so nothing further was sent", timeout, step)
			return verdict{result: model.ResultTimedOut, detail: detail}
		}
	}
}

func arrived(step model.Step, body model.Body) bool {
	condition := body.Conditions().Get(step.Condition)
	return patch.Holds(body.JSON, step.Field) &&
		(step.Condition == "" || condition.True() && condition.ObservedGeneration == body.Object.Generation)
}
