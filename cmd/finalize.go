package cmd

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

func (a *app) finalizeCommand() *cobra.Command {
	var options writeOptions
	var all bool
	var filter deletionFilter
	intent := model.Intent{Action: model.ActionFinalize}
	command := &cobra.Command{
		Use:               "finalize (TYPE/NAME... | --all) (--finalizer NAME | --all-finalizers)",
		GroupID:           groupWrite,
		ValidArgsFunction: a.completeObject,
		Short:             "Remove a finalizer from objects that are being deleted",
		Example: `  limbo finalize topic/clicks -n team-a --finalizer queue.example.com/purge

  # One finalizer, from every deleting object in a namespace
  limbo finalize --all -n dns --finalizer dns.example.com/legacy --dry-run
  # Only from those that have waited for an hour
  limbo finalize --all -n dns --finalizer dns.example.com/legacy --older-than 1h --dry-run`,
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case (intent.Finalizer != "") == intent.AllFinalizers:
				return errors.New("give either --finalizer NAME or --all-finalizers")
			case all && intent.AllFinalizers:
				return errors.New("--all does not combine with --all-finalizers: name the finalizer")
			case all && len(args) > 0:
				return errors.New("give either objects or --all")
			case all && *a.kube.Namespace == "" && !a.allNamespaces:
				return errors.New("--all needs -n NAMESPACE or -A")
			case !all && filter.narrows():
				return errors.New("--older-than and --selector go with --all")
			}
			if err := filter.parse(); err != nil {
				return err
			}
			if all {
				return a.act(command.Context(), intent, a.heldBy(intent.Finalizer, filter), options)
			}
			targets, err := parseTargets(args)
			if err != nil {
				return err
			}
			return a.act(command.Context(), intent, a.named(targets), options)
		},
	}
	command.Flags().BoolVar(&all, "all", false, "Every deleting object that has the finalizer; needs -n or -A")
	command.Flags().StringVar(&intent.Finalizer, "finalizer", "", "The finalizer to remove, with any others of its family")
	command.Flags().BoolVar(&intent.AllFinalizers, "all-finalizers", false, "Remove every finalizer of the named objects")
	filter.addFlags(command)
	options.addFlags(command)
	return command
}

// heldBy chooses the deleting objects that have a finalizer. With -n, the Namespace itself is not one.
func (a *app) heldBy(finalizer string, filter deletionFilter) chooser {
	family := a.planner.Catalogue.Name
	return func(ctx context.Context, monitor model.Monitor) ([]model.Ref, error) {
		var holders, chosen []*model.Object
		var others []string
		var gaps []model.Gap
		err := monitor.Read(ctx, func(v model.View) {
			others = nil
			deleting, _ := v.List(model.Query{Deleting: true, Namespace: *a.kube.Namespace})
			holders = model.Filter(deleting, func(o *model.Object) bool {
				return slices.ContainsFunc(read.Holds(v, o), func(hold model.Hold) bool {
					others = append(others, hold.Finalizer)
					return family(hold.Finalizer, o.Type.Kind) == family(finalizer, o.Type.Kind)
				})
			})
			chosen = model.Filter(holders, func(o *model.Object) bool { return filter.admits(o, v.Now()) })
			gaps = v.Gaps()
		})
		a.warnOfGaps(&model.Report{Gaps: gaps})
		if len(holders) == 0 && err == nil {
			a.checkNamespace(ctx, monitor)
			slices.Sort(others)
			a.remark("limbo: No deleting object has the finalizer " + finalizer + "." +
				didYouMean(finalizer, slices.Compact(others)))
		}
		return model.Refs(chosen), err
	}
}
