package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

func (a *app) teardownCommand() *cobra.Command {
	var options writeOptions
	// Running it again goes on from where it was, and by then some of the objects have gone.
	selected := selection{ignoreNotFound: true}
	intent := model.Intent{Action: model.ActionTeardown}
	command := &cobra.Command{
		Use:               "teardown (TYPE/NAME... | helm/NAME | TYPES -l SELECTOR | -f FILE)",
		GroupID:           groupWrite,
		ValidArgsFunction: a.completeObject,
		Short:             "Delete in stages, each object before all that its cleanup needs",
		Example: `  # An operator's namespace: first its objects, then the operator
  limbo teardown namespace/cache-system --dry-run
  # The same for a Helm release
  limbo teardown helm/cache -n cache-system --dry-run`,
		RunE: func(command *cobra.Command, args []string) error {
			choose, err := a.chooserFor(selected, args)
			if err != nil {
				return err
			}
			if targets, _ := parseTargets(args); len(targets) == 1 && targets[0].isRelease() {
				choose = a.release(targets[0].name)
			}
			intent.Arguments = a.arguments(selected, args)
			return a.act(command.Context(), intent, choose, options)
		},
	}
	selected.addFlags(command)
	command.Flags().BoolVar(&intent.IncludeDependents, "include-dependents", false,
		"First delete the objects elsewhere that need something of the target; this is harmful")
	durationFlag(command.Flags(), &intent.Timeout, "timeout", 0,
		"How long each stage may take, stuck or not; 0 waits until it is stuck")
	options.addFlags(command)
	return command
}

// release chooses a Helm release, unless that has gone.
func (a *app) release(name string) chooser {
	return func(ctx context.Context, monitor model.Monitor) ([]model.Ref, error) {
		ref, _, err := a.findRelease(ctx, monitor, name)
		if isNotFound(err) {
			a.remark(err.Error())
			return nil, nil
		}
		return []model.Ref{ref}, err
	}
}

// followStages prints a line for each stage that goes, and then the outcomes that did not go well.
func (a *app) followStages(plan *model.Plan, run model.Run) []model.Outcome {
	a.show(narrate.Line{})
	gone, warned := 0, -1
	for progress := range run.Progress {
		a.showProgress("")
		for ; gone < progress.Stage; gone++ {
			a.show(narrate.Text(narrate.Plain.Say(narrate.StageTitle(plan, gone)+"  "), narrate.Good.Say("gone")))
		}
		if progress.Report == nil {
			continue
		}
		if _, stuck := progress.Report.Count(); stuck > 0 && warned < gone && plan.Intent.Timeout > 0 {
			warned = gone
			a.adviseMeanwhile(plan, progress)
		}
		a.showProgress(fmt.Sprintf("Stage %d of %d: %d left", gone+1, len(plan.Stages), len(progress.Left)))
	}
	a.showProgress("")
	outcomes := []model.Outcome{}
	for outcome := range run.Outcomes {
		if outcomes = append(outcomes, outcome); !outcome.Result.OK() {
			a.show(narrate.Outcome(outcome)...)
		}
	}
	return outcomes
}

// adviseMeanwhile gives the fixes of a stuck stage that is still waited for.
func (a *app) adviseMeanwhile(plan *model.Plan, progress model.StageProgress) {
	a.remark(narrate.StageTitle(plan, progress.Stage) + " is stuck. The teardown goes on once this is fixed:")
	for _, cause := range progress.Report.Causes {
		// A failure to print must not cut a Plan short.
		_ = a.print(a.Err, a.causeLines(progress.Report, cause)...)
	}
}

// stageVerdict gives the exit code of a Plan with stages that ended early, after the diagnosis of one that stuck.
func (a *app) stageVerdict(ctx context.Context, monitor model.Monitor, result *writeResult, fault error) error {
	var stuck *model.StageStuckError
	var grew *model.PlanGrewError
	switch {
	case errors.As(fault, &grew):
		return grew
	case errors.Is(fault, model.ErrStageFailed):
		return cmp.Or(verdict(result.Outcomes), fault)
	case !errors.As(fault, &stuck):
		return exitError{exitFailed, fault.Error()}
	}
	a.show(narrate.Text(narrate.Plain.Say(narrate.StageTitle(result.Plan, stuck.Stage)+"  "), narrate.Danger.Say("stuck")))
	if stuck.Report != nil {
		result.Stuck = new(narrate.NewDocument(stuck.Report))
		a.show(narrate.Line{})
		a.show(a.whyLines(ctx, monitor, stuck.Report, stuck.Left)...)
	}
	return exitError{exitStuck, stuck.Error() + "; after the fix, run the same command again"}
}
