package cmd

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

func (a *app) logsCommand() *cobra.Command {
	var request model.LogRequest
	command := &cobra.Command{
		Use: "logs TYPE/NAME", GroupID: groupLook, ValidArgsFunction: a.completeObject,
		Short: "Show what the responsible controller has logged about an object",
		Example: `  limbo logs database/orders -n shop
  # The end of the same log, whole
  limbo logs database/orders -n shop --all-lines`,
		RunE: func(command *cobra.Command, args []string) error {
			if a.output.structured() {
				return errors.New("logs prints text only: a log line may hold anything, so it is never exported")
			}
			targets, err := parseOneTarget(args)
			if err != nil {
				return err
			}
			monitor, err := a.open()
			if err != nil {
				return err
			}
			refs, err := a.find(command.Context(), monitor, targets)
			if isNotFound(err) {
				refs, err = a.orCopies(command.Context(), monitor, targets[0], err)
			}
			if err != nil {
				return err
			}
			var logs []model.Log
			for _, request.Object = range refs {
				read, err := monitor.Logs(command.Context(), request)
				if err != nil {
					return err
				}
				logs = append(logs, read...)
			}
			return a.printWithin(0, a.Out, narrate.Logs(request, logs))
		},
	}
	command.Flags().BoolVar(&request.AllLines, "all-lines", false, "Show the lines about other objects too")
	return command
}

// logsToQuote reads the logs that may say more than some causes do, and those about some other objects.
func (a *app) logsToQuote(
	ctx context.Context, monitor model.Monitor, causes []*model.Cause, refs []model.Ref,
) narrate.Logged {
	const fewCauses = 3
	for _, cause := range causes[:min(len(causes), fewCauses)] {
		if ref, quotes := narrate.ToQuote(cause); quotes {
			refs = append(refs, ref)
		}
	}
	logged := narrate.Logged{}
	for _, ref := range refs {
		if !a.noLogs && logged[ref.UID] == nil {
			logged[ref.UID], _ = monitor.Logs(ctx, model.LogRequest{Object: ref})
		}
	}
	return logged
}
