package cmd

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model/narrate"
)

func (a *app) journalCommand() *cobra.Command {
	return &cobra.Command{
		Use: "journal [ID]", GroupID: groupLook, Args: cobra.MaximumNArgs(1), Annotations: formats(formatWide, formatName),
		Short: "List past writes; with an ID, show the objects as they were before one",
		Example: `  limbo journal

  # The objects that the last write was sent to
  limbo journal "$(limbo journal -o name | head -n 1)" -o yaml`,
		ValidArgsFunction: a.completeEntry,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 1 {
				return a.printEntry(args[0])
			}
			return a.printJournal()
		},
	}
}

func (a *app) printJournal() error {
	entries, err := a.journal.Entries()
	switch {
	case err != nil:
		return err
	case a.output.structured():
		return a.encode(entries)
	case len(entries) == 0:
		a.remark("The journal is empty.")
		return nil
	}
	var ids []narrate.Line
	rows := [][]string{{"ID", "WHEN", "CONTEXT", "WRITE", "RESULT"}}
	for _, entry := range entries {
		ids = append(ids, narrate.Text(narrate.Plain.Say(entry.ID)))
		result := cmp.Or(entry.Damage, narrate.Results(entry.Outcomes), "no result")
		rows = append(rows, []string{entry.ID, entry.Time.UTC().Format(time.RFC3339), entry.Context, entry.Title, result})
	}
	if a.output == formatName {
		return a.print(a.Out, ids...)
	}
	return a.print(a.Out, table("", rows)...)
}

// objectList is the List that kubectl prints and reads.
type objectList struct {
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Items      []json.RawMessage `json:"items"`
}

func (a *app) printEntry(id string) error {
	entry, objects, err := a.journal.Entry(id)
	if err != nil {
		return err
	}
	if !a.output.structured() {
		if err := a.print(a.Out, append(narrate.Entry(entry), narrate.Line{})...); err != nil {
			return err
		}
		a.output = formatYAML
	}
	return a.encode(objectList{"v1", "List", objects})
}
