package cmd

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/rootcause"
)

func (a *app) whyCommand() *cobra.Command {
	return &cobra.Command{
		Use: "why (TYPE/NAME | helm/NAME)", GroupID: groupLook, ValidArgsFunction: a.completeObject,
		Annotations: formats(formatWide),
		Short:       "Follow one deletion down to its causes, and give the fix",
		Example: `  limbo why namespace/shop

  # For a live object, whether its deletion would stick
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
			return a.why(command.Context(), monitor, targets[0])
		},
	}
}

// whyWidth is how much of each list why shows.
const whyWidth = 10

func (a *app) why(ctx context.Context, monitor model.Monitor, named target) error {
	subject, parts, err := a.findParts(ctx, monitor, named)
	if err != nil {
		return err
	}
	report, err := monitor.Report(ctx, model.Focus{Objects: parts})
	if err != nil {
		return err
	}
	deleting := slices.DeleteFunc(slices.Clone(parts), func(ref model.Ref) bool {
		return report.ByHandle[ref.Handle()] == nil && (subject.IsRelease() || !slices.Contains(report.Gone, ref))
	})
	if subject.Context != "" {
		// Each copy is told of, also one that stays.
		deleting = parts
	}
	if len(deleting) > 0 {
		return a.printWhy(ctx, monitor, report, deleting)
	}
	if subject.IsRelease() {
		if report.Orphans, err = a.unfinishedUninstall(ctx, monitor, subject); err != nil {
			return err
		}
	}
	return a.whyLive(ctx, monitor, report, subject)
}

// unfinishedUninstall returns a release as an orphan, if it is left in uninstalling.
func (a *app) unfinishedUninstall(ctx context.Context, monitor model.Monitor, named model.Ref) ([]model.Orphan, error) {
	_, release, err := a.findRelease(ctx, monitor, named.Name)
	if err != nil || release.Record == nil {
		return []model.Orphan{}, err
	}
	report, err := monitor.Report(ctx, model.Focus{Objects: []model.Ref{release.Record.Ref()}, Leftovers: true})
	if err != nil {
		return nil, err
	}
	return report.Orphans, nil
}

// whyLive tells of an object that is not being deleted: what would hold it, and whether its deletion would stick.
func (a *app) whyLive(ctx context.Context, monitor model.Monitor, report *model.Report, subject model.Ref) error {
	// A Plan that is drawn here, and not by the Monitor, sends no dry run.
	var plan *model.Plan
	intent := model.Intent{Action: model.ActionDelete, Targets: []model.Ref{subject}}
	var live *narrate.LiveDocument
	err := monitor.Read(ctx, func(v model.View) {
		plan, _ = a.planner.Plan(v, intent)
		if o, _ := v.Get(subject.Key()); o != nil {
			live = narrate.NewLiveDocument(report, o, a.planner.Releasers(v, o))
		}
	})
	if err != nil {
		return err
	}
	a.warnOfGaps(report)
	if a.output.structured() {
		document := narrate.NewDocument(report)
		document.Blockers, document.Live = plan.Forecast.Blockers, live
		return a.encode(document)
	}
	heading := narrate.Text(narrate.Strong.Say(subject.String()), narrate.Plain.Say("  is not being deleted"))
	facts := narrate.Facts(report.FactsOf(subject))
	if live != nil {
		facts = append(live.Lines(), facts...)
	}
	if len(report.Orphans) == 0 {
		return a.print(a.Out, slices.Concat([]narrate.Line{heading}, narrate.Outlook(plan), facts)...)
	}
	orphan := &report.Orphans[0]
	lines := append([]narrate.Line{narrate.Orphan(report, orphan)}, narrate.Fixes(report, &orphan.Cause, false)...)
	if forecast := plan.Forecast; len(forecast.Blockers)+len(forecast.Unchecked)+len(forecast.Dependents) > 0 {
		lines = append(lines, narrate.Outlook(plan)...)
	}
	return a.print(a.Out, append(lines, facts...)...)
}

// findParts finds an object, or a Helm release with the objects that have to go for it to be gone.
func (a *app) findParts(ctx context.Context, monitor model.Monitor, named target) (model.Ref, []model.Ref, error) {
	if !named.isRelease() {
		refs, err := a.find(ctx, monitor, []target{named})
		// A plain dump does not know the type of an object that was the last of its kind.
		if isNotFound(err) || err != nil && monitor.Origin().Partial {
			refs, err = a.orCopies(ctx, monitor, named, err)
		}
		if err != nil {
			return model.Ref{}, nil, err
		}
		return refs[0], refs, nil
	}
	ref, release, err := a.findRelease(ctx, monitor, named.name)
	if err == nil && len(release.Objects) == 0 {
		return ref, []model.Ref{release.Record.Ref()}, nil
	}
	return ref, model.Refs(release.Objects), err
}

// orCopies returns what the members still have of an object that is not found, or else that error.
func (a *app) orCopies(ctx context.Context, monitor model.Monitor, named target, notFound error) ([]model.Ref, error) {
	copies, err := a.findCopies(ctx, monitor, named)
	if err != nil || len(copies) == 0 {
		return nil, cmp.Or(err, notFound)
	}
	var contexts []string
	for _, ref := range copies {
		contexts = append(contexts, ref.Context)
	}
	a.remark(fmt.Sprintf("%s has gone from the hub, and is still on %s.", copies[0], phrase.Few(contexts)))
	return copies, nil
}

func (a *app) printWhy(ctx context.Context, monitor model.Monitor, report *model.Report, refs []model.Ref) error {
	a.warnOfGaps(report)
	if a.output.structured() {
		return a.encode(narrate.NewDocument(inTurn(report)))
	}
	return a.print(a.Out, a.whyLines(ctx, monitor, report, refs)...)
}

// inTurn returns a report with its causes in the order in which to fix them.
func inTurn(report *model.Report) *model.Report {
	ordered := *report
	ordered.Causes = rootcause.InTurn(report.Causes)
	return &ordered
}

func (a *app) whyLines(
	ctx context.Context,
	monitor model.Monitor,
	report *model.Report,
	refs []model.Ref,
) []narrate.Line {
	// What has gone comes last, so that it does not crowd out what is left.
	hasGone := func(ref model.Ref) bool { return report.ByHandle[ref.Handle()] == nil }
	refs = slices.Concat(slices.DeleteFunc(slices.Clone(refs), hasGone),
		slices.DeleteFunc(slices.Clone(refs), func(ref model.Ref) bool { return !hasGone(ref) }))
	var groups [][]narrate.Line
	for _, ref := range refs[:min(len(refs), whyWidth)] {
		if d := report.ByHandle[ref.Handle()]; d != nil {
			causes := rootcause.Of(report, d)
			why := narrate.Why{Report: report, Now: report.Now, Width: whyWidth, Described: describe(ctx, monitor, causes)}
			why.Wide = a.output == formatWide
			// A journal that cannot be read only leaves out which fix ran.
			why.Journal, _ = a.journal.Entries()
			why.Logged = a.logsToQuote(ctx, monitor, causes, narrate.OnTheWay(report, d))
			groups = append(groups, []narrate.Line{narrate.Standing(report, d)}, why.Lines(d, causes))
			continue
		}
		state := "  is not being deleted"
		if slices.Contains(report.Gone, ref) {
			state = "  is gone"
		}
		if ref.Context != "" {
			state += " on " + narrate.Place(report, ref.Context)
		}
		heading := narrate.Text(narrate.Strong.Say(ref.String()), narrate.Plain.Say(state))
		groups = append(groups, append([]narrate.Line{heading}, narrate.Facts(report.FactsOf(ref))...))
	}
	if more := len(refs) - whyWidth; more > 0 {
		groups = append(groups, []narrate.Line{narrate.Text(narrate.Dim.Say(fmt.Sprintf("and %d more", more)))})
	}
	return narrate.Paragraphs(groups...)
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
