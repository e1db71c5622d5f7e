package cmd

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

type listOptions struct {
	stuckOnly, exitCode, watch bool
	deletionFilter
}

func (a *app) listCommand() *cobra.Command {
	var options listOptions
	command := &cobra.Command{
		Use:         "list",
		Aliases:     []string{"ls"},
		GroupID:     groupLook,
		Args:        cobra.NoArgs,
		Annotations: formats(formatWide, formatName),
		Short:       "List every deletion by its cause, the most urgent first",
		Example: `  # Everything that is being deleted
  limbo list

  # For a monitor: exit 2 if anything is stuck
  limbo list --stuck --exit-code -o json
  # All that has been stuck for an hour
  limbo list --stuck --older-than 1h
  # A line for each change, until it is interrupted
  limbo list --watch`,
		RunE: func(command *cobra.Command, _ []string) error { return a.list(command.Context(), options) },
	}
	command.Flags().BoolVar(&options.stuckOnly, "stuck", false, "List only what is stuck")
	command.Flags().
		BoolVar(&options.exitCode, "exit-code", false, "Exit 2 if anything is stuck, or else 1 if anything could not be read")
	command.Flags().BoolVarP(&options.watch, "watch", "w", false, "Print a line for each change")
	options.addFlags(command)
	a.addFleetFlags(command)
	return command
}

func (a *app) list(ctx context.Context, options listOptions) error {
	if err := options.parse(); err != nil {
		return err
	}
	if options.watch {
		return a.watch(ctx, options)
	}
	monitor, err := a.open()
	if err != nil {
		return err
	}
	report, err := monitor.Report(ctx, a.focus(monitor))
	if err != nil {
		return err
	}
	a.warnOfGaps(report)
	a.checkNamespace(ctx, monitor)
	shown := report
	if options.stuckOnly || options.narrows() {
		shown = report.Narrowed(func(d *model.Deletion) bool {
			return (d.State == model.Stuck || !options.stuckOnly) && options.admits(d.Object, report.Now)
		})
	}
	if err := a.printList(shown, options); err != nil {
		return err
	}
	switch _, stuck := shown.Count(); {
	case options.exitCode && stuck > 0:
		return exitError{code: exitStuck}
	case options.exitCode && len(report.Gaps) > 0:
		return exitError{code: exitFailed}
	}
	return nil
}

func (a *app) printList(r *model.Report, options listOptions) (err error) {
	switch deleting, _ := r.Count(); {
	case a.output.structured():
		return a.encode(narrate.NewDocument(r))
	case deleting == 0 && options.narrows():
		a.remark("No deletion matches.")
	case deleting == 0 && options.stuckOnly:
		a.remark("Nothing is stuck.")
	case deleting == 0:
		a.remark("Nothing is being deleted.")
	case a.output == formatName:
		var refs []model.Ref
		for _, d := range r.Deletions {
			// A member's object must not be taken for the hub's of the same name.
			if d.State != model.Queued && (d.Ref.Context == "" || a.isFleet()) {
				refs = append(refs, d.Ref)
			}
		}
		err = a.printNames(refs)
	default:
		err = a.printWithin(listWidth(a.Out), a.Out, a.listLines(r))
	}
	return cmp.Or(err, a.printReminders(r))
}

// printReminders tells of loosened guards, and of deletions that are about to begin by themselves.
// It keeps out of the way of -o name, whose output goes to other programs.
func (a *app) printReminders(r *model.Report) error {
	to := a.Out
	if a.output == formatName {
		to = a.Err
	}
	var lines []narrate.Line
	for _, cause := range r.Reminders() {
		lines = append(append(lines, narrate.Line{}), a.causeLines(r, cause)...)
	}
	return a.printWithin(listWidth(to), to, lines)
}
