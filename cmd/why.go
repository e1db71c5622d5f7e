package cmd

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

func (a *app) whyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "why TYPE/NAME", GroupID: groupLook, ValidArgsFunction: a.completeObject,
		Short: "Follow one deletion down to its causes, and give the fix",
		Example: `  limbo why namespace/shop

  # For a live object, what is worth knowing before it is deleted
  limbo why pvc uploads -n data`,
		RunE: func(command *cobra.Command, args []string) error {
			targets, err := parseOneTarget(args)
			if err != nil {
				return err
			}
			monitor, err := a.open()
			if err != nil {
				return err
			}
			refs, err := a.find(command.Context(), monitor, targets)
			if err != nil {
				return err
			}
			report, err := monitor.Report(command.Context(), model.Focus{Objects: refs})
			if err != nil {
				return err
			}
			return a.printWhy(report, refs)
		},
	}
}

func (a *app) printWhy(report *model.Report, refs []model.Ref) error {
	const width = 10
	a.warnOfGaps(report)
	if a.output.structured() {
		return a.encode(report)
	}
	var groups [][]narrate.Line
	for _, ref := range refs[:min(len(refs), width)] {
		if d := report.ByUID[ref.UID]; d != nil {
			groups = append(groups, narrate.Why(report, d, report.Now, width))
			continue
		}
		state := "  is not being deleted"
		if slices.Contains(report.Gone, ref) {
			state = "  is gone"
		}
		groups = append(groups, append([]narrate.Line{narrate.Text(narrate.Strong.Say(ref.String()), narrate.Plain.Say(state))}, narrate.Facts(report.FactsOf(ref.UID))...))
	}
	return a.print(a.Out, narrate.Paragraphs(groups...)...)
}
