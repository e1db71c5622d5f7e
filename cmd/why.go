package cmd

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/rootcause"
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
			return a.printWhy(command.Context(), monitor, report, refs)
		},
	}
}

// whyWidth is how much of each list why shows.
const whyWidth = 10

func (a *app) printWhy(ctx context.Context, monitor model.Monitor, report *model.Report, refs []model.Ref) error {
	a.warnOfGaps(report)
	if a.output.structured() {
		return a.encode(narrate.NewDocument(report))
	}
	var groups [][]narrate.Line
	for _, ref := range refs[:min(len(refs), whyWidth)] {
		if d := report.ByUID[ref.UID]; d != nil {
			causes := rootcause.Of(report, d)
			why := narrate.Why{Report: report, Now: report.Now, Width: whyWidth, Described: describe(ctx, monitor, causes)}
			why.Logged = a.logsToQuote(ctx, monitor, causes)
			groups = append(groups, why.Lines(d, causes))
			continue
		}
		state := "  is not being deleted"
		if slices.Contains(report.Gone, ref) {
			state = "  is gone"
		}
		heading := narrate.Text(narrate.Strong.Say(ref.String()), narrate.Plain.Say(state))
		groups = append(groups, append([]narrate.Line{heading}, narrate.Facts(report.FactsOf(ref.UID))...))
	}
	return a.print(a.Out, narrate.Paragraphs(groups...)...)
}

// describe reads the objects that advice says to describe. For one that it cannot read, the command still stands.
func describe(ctx context.Context, monitor model.Monitor, causes []*model.Cause) narrate.Described {
	described := narrate.Described{}
	for _, cause := range causes[:min(len(causes), whyWidth)] {
		if ref, describes := narrate.ToDescribe(cause); describes {
			if detail, err := monitor.Inspect(ctx, ref); err == nil {
				described[ref.UID] = detail
			}
		}
	}
	return described
}
