package tui

import (
	"cmp"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/incident"
	"github.com/limbo/limbo/model/narrate"
)

func journalView() view {
	return view{
		sections: []section{{"Journal", []column{
			{title: "WHEN"},
			{title: "WRITE", holds: anyName, least: 28},
			{title: "RESULT", least: 12},
		}}},
		rows: func(s scene) []row {
			var rows []row
			for _, entry := range incident.FromJournal(s.journal, time.Time{}) {
				rows = append(rows, entryRow(entry))
			}
			return rows
		},
		empty: always("The journal is empty. Each write to a cluster is recorded here before it is sent; " +
			"a rehearsal is not."),
		ordered: true,
		needs:   feedJournal,
	}
}

func entryRow(entry incident.Entry) row {
	result := narrate.Good.Say(narrate.Results(entry.Outcomes))
	failed := slices.ContainsFunc(entry.Outcomes, func(outcome model.Outcome) bool { return !outcome.Result.OK() })
	if failed || entry.Damage != "" || len(entry.Outcomes) < len(entry.Tasks) {
		result = narrate.Danger.Say(cmp.Or(entry.Damage, result.Text, "no result"))
	}
	return row{
		id: entry.ID, entry: entry.ID, context: entry.Context,
		terms: []string{entry.Title, entry.Context}, since: entry.Time, size: len(entry.Tasks),
		cells: func(time.Time) []narrate.Span {
			return []narrate.Span{
				narrate.Dim.Say(entry.Time.Local().Format(time.DateTime)),
				narrate.Strong.Say(entry.Title),
				result,
			}
		},
		detail: func(detailContext) []narrate.Line { return narrate.Entry(entry) },
	}
}
