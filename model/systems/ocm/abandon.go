package ocm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// needsAgent reports whether only the spoke can bring about the removal of a finalizer.
func needsAgent(finalizer string) bool {
	return finalizer == workCleanup || strings.HasSuffix(finalizer, "."+domain+"/addon-pre-delete")
}

// abandon does for a deleting cluster what its agent never will, in the hub's own order.
// Finalizers that a controller on the hub removes are left to that.
func abandon(v model.View, cluster *model.Object) []model.Fix {
	if !cluster.Deleting() {
		return nil
	}
	return read.Once(v, "ocm.abandon/"+cluster.Name, func() []model.Fix {
		fix := model.Fix{ID: model.FixAbandon}
		for _, wave := range queue(v, cluster.Name) {
			reason := fmt.Sprintf("%s of cleanup priority %d", wave.Name, *wave.Priority)
			fix.Stages = append(fix.Stages, model.PlanStage{Reason: reason, Objects: model.Refs(wave.Objects)})
			for _, o := range wave.Objects {
				if steps := release(o); len(steps) > 0 {
					fix.Tasks = append(fix.Tasks, model.Task{Ref: o.Ref(), Steps: steps})
				}
			}
		}
		if !fix.Runnable() {
			return nil
		}
		return []model.Fix{fix}
	})
}

func release(o *model.Object) []model.Step {
	var steps []model.Step
	if !o.Deleting() {
		steps = append(steps, model.DeleteStep(o, model.Background))
	}
	var holds []model.Hold
	for _, finalizer := range o.Finalizers {
		if needsAgent(finalizer) {
			holds = append(holds, model.Hold{Finalizer: finalizer})
		}
	}
	return append(steps, model.ForceSteps(o, holds...)...)
}

// forcedWorks returns those whose agent a Plan does not wait for, and whose objects therefore stay on the spoke.
func forcedWorks(plan *model.Plan) []*model.Object {
	var works []*model.Object
	for step := range plan.StepsOf(model.VerbRemoveFinalizer) {
		if step.Object.Is(kindWork) && slices.Contains(step.Finalizers, workCleanup) {
			works = append(works, step.Object)
		}
	}
	return works
}
