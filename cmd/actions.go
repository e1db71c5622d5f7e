package cmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model"
)

// chooser finds the targets of a write.
type chooser func(context.Context, model.Monitor) ([]model.Ref, error)

func (a *app) named(targets []target) chooser {
	return func(ctx context.Context, monitor model.Monitor) ([]model.Ref, error) {
		return a.find(ctx, monitor, targets)
	}
}

func (a *app) act(ctx context.Context, intent model.Intent, choose chooser, options writeOptions) error {
	if err := a.mayWrite(options); err != nil {
		return err
	}
	monitor, err := a.open()
	if err != nil {
		return err
	}
	if intent.Targets, err = choose(ctx, monitor); err != nil {
		return err
	}
	return a.write(ctx, monitor, intent, options)
}

func (a *app) deleteCommand() *cobra.Command {
	var options writeOptions
	var selected selection
	var cascade string
	var preserve bool
	var grace int64
	intent := model.Intent{Action: model.ActionDelete}
	command := &cobra.Command{
		Use:     "delete (TYPE/NAME... | TYPES -l SELECTOR | -f FILE)",
		GroupID: groupWrite, ValidArgsFunction: a.completeObject,
		Short: "Delete objects, after a preview of all that goes with them",
		Example: `  # See what would go
  limbo delete namespace/data --dry-run

  # Delete an owner and keep its dependents
  limbo delete deployment/backup-controller -n backup-system --cascade orphan

  # Delete by label
  limbo delete records -n dns -l zone=current --dry-run

  # Keep the workload on the other cluster
  limbo delete manifestwork/database -n edge-7 --preserve --dry-run`,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if cascade != "" {
				if intent.Policy, err = model.ParsePolicy(cascade); err != nil {
					return err
				}
			}
			if preserve {
				intent.Preserve = &preserve
			}
			if grace >= 0 {
				intent.GraceSeconds = &grace
			}
			choose, err := a.chooserFor(selected, args)
			if err != nil {
				return err
			}
			intent.Arguments = a.arguments(selected, args)
			return a.act(command.Context(), intent, choose, options)
		},
	}
	flags := command.Flags()
	selected.addFlags(command)
	flags.BoolVar(&selected.ignoreNotFound, "ignore-not-found", false, "Take an object that does not exist as deleted")
	flags.StringVar(&cascade, "cascade", "",
		"background, foreground or orphan, in place of what the object and the config say")
	flags.BoolVar(&preserve, "preserve", false,
		"First have OCM or Karmada keep what is on other clusters, and wait until that is in force")
	flags.Int64Var(&grace, "grace-period", -1, "Seconds that a Pod gets to shut down; negative means its own")
	flags.BoolVar(&options.wait, "wait", false, "Wait until the objects are gone")
	durationFlag(flags, &intent.Timeout, "timeout", defaultWait, "How long --wait and --preserve may each wait")
	options.addFlags(command)
	offer(command, "cascade", "background", "foreground", "orphan")
	return command
}

// withValue is a command that takes one object and then a value, which set puts into the Intent.
func (a *app) withValue(command *cobra.Command, intent *model.Intent, set func(string) error) *cobra.Command {
	var options writeOptions
	command.GroupID = groupWrite
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) < 2 {
			return fmt.Errorf("usage: limbo %s", command.Use)
		}
		targets, err := parseOneTarget(args[:len(args)-1])
		if err = cmp.Or(set(args[len(args)-1]), err); err != nil {
			return err
		}
		return a.act(command.Context(), *intent, a.named(targets), options)
	}
	options.addFlags(command)
	return command
}

func (a *app) policyCommand() *cobra.Command {
	intent := model.Intent{Action: model.ActionPolicy}
	command := &cobra.Command{
		Use:   "policy TYPE/NAME (background | foreground | orphan | preserve | no-preserve)",
		Short: "Change the policy of a running deletion, or preserve; it never starts a deletion",
		Example: `  # Stop waiting for dependents
  limbo policy deployment/frontend -n web background

  # Keep the workload on the other cluster, should this be deleted
  limbo policy manifestwork/database -n edge-7 preserve --dry-run`,
		ValidArgsFunction: a.completeObjectThen("background", "foreground", "orphan", "preserve", "no-preserve"),
	}
	durationFlag(command.Flags(), &intent.Timeout, "timeout", time.Minute, "How long to wait for preserve to be in force")
	return a.withValue(command, &intent, func(value string) (err error) {
		if keep, isPreserve := map[string]bool{"preserve": true, "no-preserve": false}[strings.ToLower(value)]; isPreserve {
			intent.Preserve = &keep
		} else if intent.Policy, err = model.ParsePolicy(value); err != nil {
			return fmt.Errorf("unknown policy %q: use background, foreground, orphan, preserve or no-preserve", value)
		}
		return nil
	})
}

func (a *app) priorityCommand() *cobra.Command {
	intent := model.Intent{Action: model.ActionPriority, Priority: new(int)}
	command := &cobra.Command{
		Use:   "priority TYPE/NAME 0..100",
		Short: "Set an OCM cleanup priority; the lowest is deleted first",
		Example: `  # Have this work deleted last
  limbo priority manifestwork/web -n edge-7 100`,
		ValidArgsFunction: a.completeObjectThen(),
	}
	return a.withValue(command, &intent, func(value string) (err error) {
		*intent.Priority, err = model.ParsePriority(value)
		return err
	})
}
