package tui

import (
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

func orphansView() view {
	return view{
		sections: []section{{"Orphans", []column{
			kindColumn,
			{title: "NAME", holds: anyName, least: 24},
			{title: "SWEEP"},
			{title: "LEFT BEHIND BECAUSE", least: 24},
		}}},
		rows: func(s scene) []row {
			var rows []row
			for i := range s.report.Orphans {
				rows = append(rows, orphanRow(s.report, &s.report.Orphans[i]))
			}
			return rows
		},
		empty: always("No deletion has left anything behind that limbo can see."),
	}
}

func orphanRow(report *model.Report, orphan *model.Orphan) row {
	sweep := narrate.Dim.Say("no")
	if orphan.Sweepable {
		sweep = narrate.Good.Say("safe")
	}
	return row{
		id:      idOf(orphan.Subject),
		context: orphan.Subject.Context,
		terms:   []string{orphan.Subject.String()},
		subject: orphan.Subject,
		targets: one(orphan.Subject),
		sweep:   orphan.Sweepable,
		report:  report,
		causes:  just(&orphan.Cause),
		cells: func(time.Time) []narrate.Span {
			return []narrate.Span{
				narrate.Plain.Say(orphan.Subject.Kind),
				narrate.Strong.Say(orphan.Subject.Path()),
				sweep,
				narrate.Plain.Say(narrate.Summary(report, &orphan.Cause)),
			}
		},
		detail: func(c detailContext) []narrate.Line {
			why := c.why(report)
			fix := why.Remedy(&orphan.Cause)
			if orphan.Sweepable {
				fix = append(fix, narrate.Labelled(narrate.Warning.Say("ctrl-d"), narrate.Plain.Say("Sweep it, after checking "+
					"once more that nothing has come to use it.")))
			}
			return narrate.Paragraphs(fix, why.Grounds(&orphan.Cause))
		},
	}
}
