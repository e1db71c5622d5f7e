package cmd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/incident"
	"github.com/limbo/limbo/model/narrate"
)

func (a *app) journalCommand() *cobra.Command {
	var since time.Duration
	command := &cobra.Command{
		Use:         "journal [ID]",
		GroupID:     groupLook,
		Args:        cobra.MaximumNArgs(1),
		Annotations: formats(formatWide, formatName, formatMarkdown),
		Short:       "List past writes and what became of their objects; with an ID, show those as they were before",
		Example: `  limbo journal
  # For an incident report
  limbo journal --since 2h -o markdown
  # The objects that the last write was sent to
  limbo journal "$(limbo journal -o name | head -n 1)" -o yaml`,
		ValidArgsFunction: a.completeEntry,
		RunE: func(command *cobra.Command, args []string) error {
			var from time.Time
			switch limited := command.Flags().Changed("since"); {
			case limited && len(args) == 1:
				return errors.New("give either an ID or --since")
			case since < 0:
				return errors.New("--since cannot be negative")
			case limited:
				from = time.Now().Add(-since)
			case len(args) == 1:
				return a.printEntry(command.Context(), args[0])
			}
			return a.printJournal(command.Context(), from)
		},
	}
	durationFlag(command.Flags(), &since, "since", 0, "List only the writes of this much of the past, as in 2h or 1d")
	return command
}

func (a *app) printJournal(ctx context.Context, since time.Time) error {
	all, err := a.journal.Entries()
	if err != nil {
		return err
	}
	entries := incident.FromJournal(all, since)
	if a.output != formatName {
		entries = a.checked(ctx, entries)
	}
	var lines []narrate.Line
	switch {
	case a.output.structured():
		return a.encode(entries)
	case a.output == formatMarkdown:
		_, err := io.WriteString(a.Out, narrate.Markdown(entries))
		return err
	case len(all) == 0:
		a.remark("The journal is empty.")
	case len(entries) == 0:
		a.remark("The journal has no write in that time.")
	case a.output == formatName:
		for _, entry := range entries {
			lines = append(lines, narrate.Text(narrate.Plain.Say(entry.ID)))
		}
	case a.output == formatWide:
		for _, entry := range entries {
			lines = narrate.Paragraphs(lines, narrate.Entry(entry))
		}
	default:
		lines = narrate.Paragraphs(journalTable(entries), narrate.StillLoosened(entries))
	}
	return a.print(a.Out, lines...)
}

func journalTable(entries []incident.Entry) []narrate.Line {
	rows := [][]string{{"ID", "WHEN", "CONTEXT", "WRITE", "RESULT", "NOW", "USER"}}
	for _, entry := range entries {
		rows = append(rows, []string{
			entry.ID, entry.Time.UTC().Format(time.RFC3339), entry.Context, entry.Title,
			narrate.EntryResult(entry.JournalEntry), cmp.Or(narrate.Aftermath(entry), "-"), cmp.Or(entry.User, "-"),
		})
	}
	return table(rows)
}

// checkTimeout keeps the journal readable while its cluster does not answer.
const checkTimeout = 5 * time.Second

// checked adds what the current context shows of the entries that were written to it. It dials no other.
func (a *app) checked(ctx context.Context, entries []incident.Entry) []incident.Entry {
	if a.offline() {
		return entries
	}
	a.readOnly, a.unattended = true, true
	monitor, err := a.open()
	needsCheck := func(entry incident.Entry) bool { return entry.NeedsCheck(monitor.Origin().Server) }
	if err != nil || !slices.ContainsFunc(entries, needsCheck) {
		return entries
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	checked := entries
	if err := monitor.Read(ctx, func(v model.View) { checked = incident.Check(v, entries) }); err != nil {
		a.remark("limbo: some objects are unchecked, since the cluster could not be read: " + err.Error())
	}
	return checked
}

// objectList is the List that kubectl prints and reads.
type objectList struct {
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Items      []json.RawMessage `json:"items"`
}

func (a *app) printEntry(ctx context.Context, id string) error {
	entry, objects, err := a.journal.Entry(id)
	if err != nil {
		return err
	}
	if !a.output.structured() {
		// Later entries say what has been undone since. Without them, the entry still stands by itself.
		all, _ := a.journal.Entries()
		later := slices.DeleteFunc(all, func(other model.JournalEntry) bool { return !other.Time.After(entry.Time) })
		entries := incident.FromJournal(append(later, entry), time.Time{})
		entries = a.checked(ctx, entries[len(later):])
		if a.output == formatMarkdown {
			_, err := io.WriteString(a.Out, narrate.Markdown(entries))
			return err
		}
		if err := a.print(a.Out, append(narrate.Entry(entries[0]), narrate.Line{})...); err != nil {
			return err
		}
		a.output = formatYAML
	}
	return a.encode(objectList{"v1", "List", objects})
}
