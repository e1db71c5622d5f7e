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
	"github.com/limbo/limbo/model/read"
)

const defaultWait = 5 * time.Minute

func (a *app) waitCommand() *cobra.Command {
	var timeout time.Duration
	var selector string
	command := &cobra.Command{
		Use:               "wait (TYPE/NAME... | helm/NAME | TYPES -l SELECTOR)",
		GroupID:           groupLook,
		ValidArgsFunction: a.completeObject,
		Short:             "Show progress until objects are gone; on a timeout, say why and exit 2",
		Example: `  limbo wait namespace/shop --timeout 10s
  # Several, by label
  limbo wait records -n dns -l zone=old --timeout 10s`,
		RunE: func(command *cobra.Command, args []string) error {
			choose, err := a.awaited(selector, args)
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
			refs, err := choose(command.Context(), monitor)
			if err != nil || len(refs) == 0 {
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
	command.Flags().StringVarP(&selector, "selector", "l", "", "The objects of TYPES that match this label selector")
	return command
}

// awaited chooses what to wait for. What does not exist has gone already, and is said to.
func (a *app) awaited(selector string, args []string) (chooser, error) {
	if selector != "" {
		choose, err := a.chooserFor(selection{selector: selector}, args)
		return func(ctx context.Context, monitor model.Monitor) ([]model.Ref, error) {
			refs, err := choose(ctx, monitor)
			if len(refs) == 0 && err == nil {
				a.remark("Nothing matches, so there is nothing to wait for.")
			}
			return refs, err
		}, err
	}
	targets, err := parseTargets(args)
	return func(ctx context.Context, monitor model.Monitor) ([]model.Ref, error) {
		var refs []model.Ref
		for _, named := range targets {
			_, parts, err := a.findParts(ctx, monitor, named)
			if isNotFound(err) {
				a.remark(err.Error())
			} else if err != nil {
				return nil, err
			}
			refs = append(refs, slices.DeleteFunc(parts, func(ref model.Ref) bool { return slices.Contains(refs, ref) })...)
		}
		return refs, nil
	}, err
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
