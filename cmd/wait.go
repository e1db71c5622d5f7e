package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/read"
)

const defaultWait = 5 * time.Minute

func (a *app) waitCommand() *cobra.Command {
	var timeout time.Duration
	command := &cobra.Command{
		Use: "wait (TYPE/NAME | helm/NAME)", GroupID: groupLook, ValidArgsFunction: a.completeObject,
		Short:   "Show progress until an object is gone; on a timeout, say why and exit 2",
		Example: "  limbo wait namespace/shop --timeout 10s",
		RunE: func(command *cobra.Command, args []string) error {
			targets, err := parseOneTarget(args)
			if err != nil {
				return err
			}
			if a.offline() {
				return errors.New("nothing changes in a dump, so there is nothing to wait for; use limbo why")
			}
			monitor, err := a.open()
			if err != nil {
				return err
			}
			_, refs, err := a.findParts(command.Context(), monitor, targets[0])
			if isNotFound(err) {
				a.remark(err.Error())
				return nil
			} else if err != nil {
				return err
			}
			report, err := a.wait(command.Context(), monitor, refs, timeout)
			if report == nil {
				return err
			}
			return cmp.Or(a.printWhy(command.Context(), monitor, report, refs), err)
		},
	}
	durationFlag(command.Flags(), &timeout, "timeout", defaultWait, "How long to wait; 0 means for ever")
	return command
}

// wait follows objects until they are gone. It returns the last settled Report, also on a timeout.
func (a *app) wait(
	ctx context.Context,
	monitor model.Monitor,
	refs []model.Ref,
	timeout time.Duration,
) (*model.Report, error) {
	const reminder = 30 * time.Second
	reports := monitor.Subscribe(ctx, model.Focus{Objects: refs})
	var expired <-chan time.Time
	if timeout != 0 {
		expired = time.After(timeout)
	}
	var last *model.Report
	var m meter
	for reminders := time.Tick(reminder); ; {
		select {
		case report, open := <-reports:
			switch {
			case !open:
				return nil, ctx.Err()
			case report.Status.Err != nil:
				return nil, report.Status.Err
			case len(report.Gone) == len(refs):
				return report, nil
			case report.Status.Settled:
				if last = report; m.update(report, refs) {
					a.remark(m.String())
				}
			}
		case <-reminders:
			if last != nil {
				a.remark(fmt.Sprintf("%s; no change for %s", m.text, time.Since(m.changed).Round(time.Second)))
			}
		case <-expired:
			var err error
			if last == nil {
				last, err = monitor.Report(ctx, model.Focus{Objects: refs})
			}
			if err != nil || len(last.Gone) == len(refs) {
				return last, err
			}
			return last, exitError{exitStuck, fmt.Sprintf("timed out after %s", timeout)}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// meter words what is left of some deletions, and which way that is going.
type meter struct {
	text, trend string
	left        int
	changed     time.Time
}

func (m *meter) String() string { return m.text + m.trend }

// update reports whether there is anything new to say.
func (m *meter) update(r *model.Report, refs []model.Ref) bool {
	var left []model.Ref
	for _, d := range r.Deletions {
		if len(refs) > 1 || d.Ref != refs[0] {
			left = append(left, d.Ref)
		}
	}
	text := phrase.Tally(refs) + ": " + phrase.Plural(len(left), "object") + " left"
	switch d := r.ByHandle[refs[0].Handle()]; {
	case len(left) > 0:
		text += " (" + narrate.Kinds(left) + ")"
	case d == nil && len(r.Gaps) > 0:
		text = narrate.Gaps(r)
	case d == nil:
		text = phrase.Tally(refs) + ": not being deleted yet"
	default:
		text = refs[0].String() + ": held by " + cmp.Or(phrase.Few(d.Finalizers), "its grace period")
	}
	if !r.Status.StaleSince.IsZero() {
		text += "; stale: " + r.Status.StaleReason
	}
	if text == m.text {
		return false
	}
	trend := ""
	if len(left) < m.left {
		trend = fmt.Sprintf("; shrinking, from %d", m.left)
	} else if len(left) > m.left && m.text != "" {
		trend = fmt.Sprintf("; growing, from %d", m.left)
	}
	*m = meter{text, trend, len(left), time.Now()}
	return true
}

// waitUntilGone follows what a delete left held or a fix was for, and brings the outcomes up to date.
func (a *app) waitUntilGone(ctx context.Context, monitor model.Monitor, result *writeResult) error {
	var held []model.Ref
	for _, outcome := range result.Outcomes {
		if outcome.Result != model.ResultGone {
			held = append(held, outcome.Ref)
		}
	}
	for _, carrier := range result.Plan.Forecast.Carriers() {
		if !slices.Contains(held, carrier) {
			held = append(held, carrier)
		}
	}
	for _, effect := range result.Plan.Forecast.Remote {
		if effect.Fate == model.FateDeleted && effect.Ref.UID != "" && !effect.Follows && !effect.MayBeKept {
			held = append(held, effect.Ref)
		}
	}
	if result.Plan.Intent.Action == model.ActionFix {
		var err error
		if held, err = deletingAmong(ctx, monitor, result.Plan.Intent.Targets); err != nil {
			return err
		}
	}
	if len(held) == 0 {
		return nil
	}
	report, err := a.wait(ctx, monitor, held, result.Plan.Intent.Timeout)
	if report == nil {
		return err
	}
	for i, outcome := range result.Outcomes {
		if slices.Contains(report.Gone, outcome.Ref) {
			result.Outcomes[i] = model.Outcome{Ref: outcome.Ref, Result: model.ResultGone}
		}
	}
	if unchecked := narrate.Unchecked(result.Plan.Forecast.Remote); unchecked != "" && err == nil {
		defer a.remark(unchecked)
	}
	if a.output.structured() {
		return err
	}
	return cmp.Or(a.printWhy(ctx, monitor, report, held), err)
}

// deletingAmong leaves out what a fix leaves live, such as a guard that was put back.
func deletingAmong(ctx context.Context, monitor model.Monitor, refs []model.Ref) ([]model.Ref, error) {
	var deleting []model.Ref
	err := monitor.Read(ctx, func(v model.View) {
		deleting = slices.DeleteFunc(slices.Clone(refs), func(ref model.Ref) bool {
			o, _ := read.Find(v, ref)
			return o != nil && !o.Deleting()
		})
	})
	return deleting, err
}
