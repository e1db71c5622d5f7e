package cmd

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

type listOptions struct{ stuckOnly, exitCode, watch bool }

func (a *app) listCommand() *cobra.Command {
	var options listOptions
	command := &cobra.Command{
		Use:         "list",
		Aliases:     []string{"ls"},
		GroupID:     groupLook,
		Args:        cobra.NoArgs,
		Annotations: formats(formatWide, formatName),
		Short:       "List the clusters being deleted, then every deletion by its cause",
		Example: `  # Everything that is being deleted
  limbo list

  # For a monitor: exit 2 if anything is stuck
  limbo list --stuck --exit-code -o json
  # A line for each change, until it is interrupted
  limbo list --watch`,
		RunE: func(command *cobra.Command, _ []string) error { return a.list(command.Context(), options) },
	}
	command.Flags().BoolVar(&options.stuckOnly, "stuck", false, "List only what is stuck")
	command.Flags().
		BoolVar(&options.exitCode, "exit-code", false, "Exit 2 if anything is stuck, or else 1 if anything could not be read")
	command.Flags().BoolVarP(&options.watch, "watch", "w", false, "Print a line for each change")
	a.addFleetFlags(command)
	return command
}

func (a *app) list(ctx context.Context, options listOptions) error {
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
	shown := report
	if options.stuckOnly {
		shown = onlyStuck(report)
	}
	switch deleting, _ := shown.Count(); {
	case a.output.structured():
		err = a.encode(narrate.NewDocument(shown))
	case deleting == 0 && options.stuckOnly:
		a.remark("Nothing is stuck.")
	case deleting == 0:
		a.remark("Nothing is being deleted.")
	case a.output == formatName:
		var refs []model.Ref
		for _, d := range shown.Deletions {
			// A member's object must not be taken for the hub's of the same name.
			if d.State != model.Queued && (d.Ref.Context == "" || a.isFleet()) {
				refs = append(refs, d.Ref)
			}
		}
		err = a.printNames(refs)
	default:
		err = a.print(a.Out, a.listLines(shown)...)
	}
	if err == nil && !a.output.structured() {
		err = a.printReminders(report)
	}
	switch _, stuck := report.Count(); {
	case err != nil || !options.exitCode:
		return err
	case stuck > 0:
		return exitError{code: exitStuck}
	case len(report.Gaps) > 0:
		return exitError{code: exitFailed}
	}
	return nil
}

func onlyStuck(full *model.Report) *model.Report {
	notStuck := func(ref model.Ref) bool {
		return full.ByHandle[ref.Handle()] == nil || full.ByHandle[ref.Handle()].State != model.Stuck
	}
	isStuck := func(d *model.Deletion) bool { return d.State == model.Stuck }
	r := *full
	r.Deletions = slices.DeleteFunc(slices.Clone(r.Deletions), func(d *model.Deletion) bool { return notStuck(d.Ref) })
	r.Causes = slices.DeleteFunc(slices.Clone(r.Causes), func(c *model.Cause) bool {
		return !slices.ContainsFunc(c.Held, isStuck)
	})
	r.Clusters = slices.DeleteFunc(slices.Clone(r.Clusters), func(c model.Cluster) bool { return notStuck(c.Ref) })
	r.Queues = slices.DeleteFunc(slices.Clone(r.Queues), func(q model.Queue) bool { return notStuck(q.Cluster) })
	r.Facts = slices.DeleteFunc(slices.Clone(r.Facts), func(f model.Fact) bool { return notStuck(f.Ref) })
	return &r
}

func (a *app) listLines(r *model.Report) []narrate.Line {
	var groups [][]narrate.Line
	if len(r.Clusters) > 0 {
		rows := [][]string{{"CONTEXT", "CLUSTER", "SYSTEM", "AGE", "REASON", "QUEUE", "MESSAGE"}}
		for _, c := range r.Clusters {
			age, queue := phrase.Age(r.Now, r.ByHandle[c.Ref.Handle()].Since), narrate.QueueSummary(r.Queue(c.Ref))
			rows = append(rows, []string{
				c.Ref.Context, c.Ref.Path(), c.System, age,
				cmp.Or(c.Condition.Reason, "-"), cmp.Or(queue, "-"), c.Condition.Message,
			})
		}
		groups = append(groups, table("", withoutEmptyContexts(rows)))
	}
	byCause := map[string][]*model.Deletion{}
	for _, d := range r.Deletions {
		if d.State == model.Queued {
			continue
		}
		for _, id := range d.Causes {
			byCause[id] = append(byCause[id], d)
		}
		if len(d.Causes) == 0 {
			byCause[""] = append(byCause[""], d)
		}
	}
	// The causes that hold the most go last, so that they do not scroll the others away.
	fewestFirst := func(x, y *model.Cause) int { return len(x.Held) - len(y.Held) }
	for _, cause := range slices.SortedStableFunc(slices.Values(r.Causes), fewestFirst) {
		groups = append(groups, append(a.causeLines(r, cause), a.deletionTable(r, byCause[cause.ID])...))
	}
	if moving := byCause[""]; len(moving) > 0 {
		heading := narrate.Text(narrate.Strong.Say("Moving: nothing is known to hold these up"))
		groups = append(groups, append([]narrate.Line{heading}, a.deletionTable(r, moving)...))
	}
	deleting, stuck := r.Count()
	total := narrate.Text(narrate.Dim.Say(fmt.Sprintf("%d deleting, %d stuck", deleting, stuck)))
	return narrate.Paragraphs(append(groups, []narrate.Line{total})...)
}

func (a *app) causeLines(r *model.Report, cause *model.Cause) []narrate.Line {
	advice := narrate.Fixes(r, cause)
	if a.output == formatWide {
		advice = append(advice, narrate.Evidence(r, cause)...)
	}
	for i := range advice {
		advice[i].Lead.Text = "  " + advice[i].Lead.Text
	}
	return append([]narrate.Line{narrate.Heading(r, cause)}, advice...)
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
	return a.print(to, lines...)
}

// deletionTable is cut short for a person, and whole for a pipe or with -o wide.
func (a *app) deletionTable(r *model.Report, deletions []*model.Deletion) []narrate.Line {
	const few = 5
	shown := deletions
	if isTerminal(a.Out) && a.output != formatWide && len(deletions) > few+1 {
		shown = deletions[:few]
	}
	rows := [][]string{{"CONTEXT", "KIND", "NAME", "STATE", "AGE", "FINALIZERS", "POLICY", "RELEASE", "UID"}}
	for _, d := range shown {
		rows = append(rows, []string{
			d.Ref.Context, d.Ref.Kind, d.Ref.Path(), string(d.State), phrase.Age(r.Now, d.Since),
			cmp.Or(strings.Join(d.Finalizers, ","), "-"),
			string(d.Propagation), cmp.Or(d.Release, "-"), string(d.Ref.UID),
		})
	}
	for i := range rows {
		if a.output != formatWide {
			rows[i] = rows[i][:6]
		}
	}
	lines := table("  ", withoutEmptyContexts(rows))
	if more := len(deletions) - len(shown); more > 0 {
		lines = append(lines, narrate.Text(narrate.Dim.Say(fmt.Sprintf("  and %d more, which -o wide lists", more))))
	}
	return lines
}
