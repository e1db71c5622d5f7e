package cmd

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/changes"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

// follow yields each steady Report with the changes that led to it, until the context ends. While its consumer
// is busy, only the latest Report waits, so a slow one gets fewer changes and costs no memory.
func (a *app) follow(ctx context.Context, monitor model.Monitor) iter.Seq2[*model.Report, []changes.Change] {
	return func(yield func(*model.Report, []changes.Change) bool) {
		focus, before := a.focus(monitor), &model.Report{}
		for latest := range monitor.Subscribe(ctx, focus) {
			steady := changes.Steady(before, latest, focus)
			if !yield(steady, changes.Between(before, steady)) {
				return
			}
			before = steady
		}
	}
}

// watch prints changes until it is interrupted. Nothing changes in a dump, so there it ends by itself.
func (a *app) watch(ctx context.Context, options listOptions) error {
	if options.exitCode || options.olderThan > 0 || a.output == formatName {
		return errors.New("--watch does not combine with --exit-code, --older-than or -o name")
	}
	monitor, err := a.open()
	if err != nil {
		return err
	}
	a.checkNamespace(ctx, monitor)
	var sight sightLog
	for report, changed := range a.follow(ctx, monitor) {
		if report.Status.Err != nil {
			return report.Status.Err
		}
		sight.note(a, report)
		for _, change := range changed {
			if options.stuckOnly && !change.OfStuck || !options.matcher.Matches(change.Labels) {
				continue
			}
			if err := a.printChange(report, change); err != nil {
				return err
			}
		}
		if a.offline() && report.Status.Primed {
			break
		}
	}
	return nil
}

func (a *app) printChange(report *model.Report, change changes.Change) error {
	switch a.output {
	case formatJSON:
		_, err := fmt.Fprintln(a.Out, phrase.Escape(string(model.JSON(change)), phrase.Unsafe))
		return err
	case formatYAML:
		fmt.Fprintln(a.Out, "---")
		return a.encode(change)
	}
	return a.printWithin(0, a.Out, []narrate.Line{narrate.Change(report, change)})
}

// sightLog says on standard error when limbo loses sight of a context, or of some types, and when it has it back.
type sightLog struct {
	// lost holds the contexts that were last said to be out of sight.
	lost map[string]bool
	gaps string
}

func (s *sightLog) note(a *app, report *model.Report) {
	if s.lost == nil {
		s.lost = map[string]bool{}
	}
	contexts := report.Status.Contexts
	if len(contexts) == 0 {
		contexts = []model.ContextStatus{{Status: report.Status}}
	}
	for _, c := range contexts {
		prefix, trouble := "limbo: ", c.StaleReason
		if c.Name != "" {
			prefix += c.Name + ": "
		}
		if c.Err != nil {
			trouble = c.Err.Error()
		}
		switch {
		case trouble != "" && !s.lost[c.Name]:
			s.lost[c.Name] = true
			a.remark(prefix + "changes are being missed, and limbo keeps trying: " + trouble)
		case c.Current() && s.lost[c.Name]:
			delete(s.lost, c.Name)
			a.remark(prefix + "the view is current again")
		}
	}
	if gaps := narrate.Gaps(report); report.Status.Settled && gaps != s.gaps {
		s.gaps = gaps
		a.warnOfGaps(report)
	}
}
