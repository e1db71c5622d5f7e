package cmd

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

// fixOptions are the flags that choose among fixes.
type fixOptions struct {
	fix   model.FixID
	cause string
}

func (a *app) fixCommand() *cobra.Command {
	var choose fixOptions
	var options writeOptions
	intent := model.Intent{Action: model.ActionFix}
	command := &cobra.Command{
		Use:               "fix (TYPE/NAME | --cause ID) [--fix ID]",
		GroupID:           groupWrite,
		ValidArgsFunction: a.completeObject,
		Short:             "Run the fix for what holds a deletion; unless one is named, only start, restart or unpause",
		Example: `  # Start the controller that a namespace waits for
  limbo fix namespace/shop
  # See the choices, and then pick one
  limbo fix certificate/www -n edge
  limbo fix certificate/www -n edge --fix fail-open
  # One cause, on all that it holds
  limbo fix --cause 'controller-missing||dns.example.com/legacy' --fix force --dry-run`,
		RunE: func(command *cobra.Command, args []string) error {
			return a.fix(command.Context(), args, choose, intent, options)
		},
	}
	flags := command.Flags()
	flags.StringVar((*string)(&choose.fix), "fix", "", "The id of the fix to run")
	flags.StringVar(&choose.cause, "cause", "", "The id of the cause to fix, where there are several")
	flags.BoolVar(&options.wait, "wait", false, "Wait until what the cause held is gone")
	durationFlag(flags, &intent.Timeout, "timeout", defaultWait, "How long --wait may wait")
	options.addFlags(command)
	return command
}

func (a *app) fix(
	ctx context.Context,
	args []string,
	choose fixOptions,
	intent model.Intent,
	options writeOptions,
) error {
	var targets []target
	var err error
	if len(args) > 0 || choose.cause == "" {
		if targets, err = parseOneTarget(args); err != nil {
			return err
		}
	}
	monitor, err := a.open()
	if err != nil {
		return err
	}
	focus := a.focus(monitor)
	if len(targets) > 0 {
		focus = model.Focus{Leftovers: true}
		if focus.Objects, err = a.find(ctx, monitor, targets); err != nil {
			return err
		}
	}
	report, err := monitor.Report(ctx, focus)
	if err != nil {
		return err
	}

	choose.cause = causeID(report, choose.cause)
	if intent.Fixes, err = choose.among(report.Fixable()); err != nil {
		a.warnOfGaps(report)
		return cmp.Or(a.printChoices(inTurn(report), choose.cause), err)
	}
	if err := a.mayWrite(options); err != nil {
		return err
	}
	if intent.Targets = focus.Objects; len(targets) == 0 {
		intent.Targets = report.Cause(choose.cause).Intent(choose.fix).Targets
	}
	return a.write(ctx, monitor, intent, options)
}

// causeID also takes the ID that a cause has when its context is open among others.
func causeID(report *model.Report, named string) string {
	for _, cause := range report.Fixable() {
		if cause.Context == "" && cause.IdentityAt(report.Origin.Context) == named {
			return cause.ID
		}
	}
	return named
}

// among picks the fixes to run. Its error says why there are none.
func (o fixOptions) among(causes []*model.Cause) ([]model.FixChoice, error) {
	if o.cause != "" {
		causes = slices.DeleteFunc(slices.Clone(causes), func(cause *model.Cause) bool { return cause.ID != o.cause })
	}
	switch {
	case len(causes) == 0 && o.cause != "":
		return nil, guarded("there is no cause %q here now", o.cause)
	case len(causes) == 0:
		return nil, guarded("nothing is known to hold it, so there is nothing to fix")
	case o.fix == "":
		return restoring(causes)
	}
	choices := runnable(causes, o.fix)
	switch {
	case len(choices) == 0:
		return nil, guarded("%q is not a fix that limbo can run here", o.fix)
	case len(choices) > 1 && !o.fix.Restores():
		return nil, guarded("%d causes have the fix %s; choose one with --cause", len(choices), o.fix)
	}
	return choices, nil
}

// restoring leaves running controllers alone while there is a stopped or a paused one to deal with.
func restoring(causes []*model.Cause) ([]model.FixChoice, error) {
	choices := slices.Concat(runnable(causes, model.FixStart), runnable(causes, model.FixUnpause))
	if len(choices) == 0 {
		choices = runnable(causes, model.FixRestart)
	}
	if len(choices) == 0 {
		return nil, guarded("none of these runs unless you name it; choose one with --fix")
	}
	return choices, nil
}

func runnable(causes []*model.Cause, id model.FixID) []model.FixChoice {
	var choices []model.FixChoice
	for _, cause := range causes {
		if fix, _ := cause.Fix(id); fix.Runnable() {
			choices = append(choices, model.FixChoice{Cause: cause.ID, Fix: id})
		}
	}
	return choices
}

// printChoices lists the fixes of the cause that was named, or else of all.
func (a *app) printChoices(report *model.Report, named string) error {
	if a.output.structured() {
		return a.encode(narrate.NewDocument(report))
	}
	causes := report.Fixable()
	if cause := report.Cause(named); cause != nil {
		causes = []*model.Cause{cause}
	}
	var groups [][]narrate.Line
	for _, cause := range causes {
		groups = append(groups, narrate.Choices(report, cause))
	}
	return a.print(a.Out, narrate.Paragraphs(groups...)...)
}

func (a *app) undoCommand() *cobra.Command {
	var options writeOptions
	command := &cobra.Command{
		Use:               "undo ID",
		GroupID:           groupWrite,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeEntry,
		Short:             "Reverse what can be reversed of a write in the journal",
		Example: `  # Preview undoing the last write
  limbo undo "$(limbo journal -o name | head -n 1)" --dry-run`,
		RunE: func(command *cobra.Command, args []string) error {
			intent := model.Intent{Action: model.ActionUndo, Undo: args[0]}
			noTargets := func(context.Context, model.Monitor) ([]model.Ref, error) { return nil, nil }
			err := a.act(command.Context(), intent, noTargets, options)
			if errors.Is(err, model.ErrOtherCluster) {
				return guarded("refused: %v", err)
			}
			return err
		},
	}
	options.addFlags(command)
	return command
}
