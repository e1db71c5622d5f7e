package cmd

import (
	"errors"

	"github.com/spf13/cobra"
)

func (a *app) snapshotCommand() *cobra.Command {
	return &cobra.Command{
		Use: "snapshot", GroupID: groupLook, Args: cobra.NoArgs,
		Short: "Write the fields that diagnosis reads, and no others, for --from",
		Example: `  limbo snapshot > snapshot.json
  limbo list --from snapshot.json`,
		RunE: func(command *cobra.Command, _ []string) error {
			monitor, err := a.open()
			if err != nil {
				return err
			}
			if monitor.Origin().Partial {
				return errors.New("a snapshot says what was read in full, so it cannot be made from a plain dump")
			}
			snapshot, err := monitor.Snapshot(command.Context(), a.focus(monitor).Namespace)
			if err != nil {
				return err
			}
			return a.encode(snapshot)
		},
	}
}
