package cmd

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

func (a *app) orphansCommand() *cobra.Command {
	var sweep bool
	var options writeOptions
	command := &cobra.Command{
		Use: "orphans", GroupID: groupLook, Args: cobra.NoArgs, Annotations: formats(formatWide, formatName),
		Short: "List what deletions left behind, and sweep what is safe to sweep",
		Example: `  limbo orphans

  # Preview a sweep
  limbo orphans --delete --dry-run`,
		RunE: func(command *cobra.Command, _ []string) error {
			if !sweep && options != (writeOptions{}) {
				return errors.New("--dry-run, --yes and --allow-harm go with --delete")
			}
			if sweep && a.isFleet() {
				return errors.New("one plan writes to one cluster: sweep each with --context")
			}
			if err := a.mayWrite(options); sweep && err != nil {
				return err
			}
			monitor, err := a.open()
			if err != nil {
				return err
			}
			report, err := monitor.Report(command.Context(), a.focus(monitor))
			if err != nil {
				return err
			}
			a.warnOfGaps(report)
			a.checkNamespace(command.Context(), monitor)
			if !sweep {
				return a.printOrphans(report)
			}
			intent := model.Intent{Action: model.ActionSweep, Targets: []model.Ref{}}
			for _, orphan := range report.Orphans {
				if orphan.Sweepable {
					intent.Targets = append(intent.Targets, orphan.Subject)
				}
			}
			return a.write(command.Context(), monitor, intent, options)
		},
	}
	command.Flags().
		BoolVar(&sweep, "delete", false, "Delete the orphans that are safe to sweep, after checking each again")
	options.addFlags(command)
	a.addFleetFlags(command)
	return command
}

func (a *app) printOrphans(report *model.Report) error {
	if a.output.structured() {
		return a.encode(narrate.NewDocument(report))
	}
	if len(report.Orphans) == 0 {
		a.remark("No orphans were found.")
	}
	remedy := func(i int) narrate.Remedy { return narrate.FirstRemedy(report, &report.Orphans[i].Cause) }
	var refs []model.Ref
	var groups [][]narrate.Line
	var group []narrate.Line
	for i, orphan := range report.Orphans {
		refs = append(refs, orphan.Subject)
		group = append(group, narrate.Orphan(report, &orphan))
		// Neighbours with one remedy share it.
		if i+1 == len(report.Orphans) || remedy(i+1) != remedy(i) {
			groups = append(groups, append(group, narrate.Fixes(report, &orphan.Cause, a.output == formatWide)...))
			group = nil
		}
	}
	if a.output == formatName {
		return a.printNames(refs)
	}
	return a.printWithin(listWidth(a.Out), a.Out, narrate.Paragraphs(groups...))
}
