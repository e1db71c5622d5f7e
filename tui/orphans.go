package tui

import (
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

func orphansView() view {
	return view{
		sections: []section{{"Orphans", []column{
			{title: "KIND", name: true, least: 12}, {title: "NAME", name: true, least: 24}, {title: "SWEEP"}, {title: "LEFT BEHIND BECAUSE", least: 24},
		}}},
		rows: func(s scene) []row {
			var rows []row
			for _, orphan := range s.report.Orphans {
				rows = append(rows, orphanRow(orphan))
			}
			return rows
		},
		empty: always("No deletion has left anything behind that limbo can see."),
	}
}

func orphanRow(orphan model.Orphan) row {
	sweep := narrate.Dim.Say("no")
	if orphan.Sweepable {
		sweep = narrate.Good.Say("safe")
	}
	return row{
		id: string(orphan.Ref.UID), terms: []string{orphan.Ref.String()}, subject: orphan.Ref, targets: one(orphan.Ref), sweep: orphan.Sweepable,
		fix: orphan.Remedy.Command,
		cells: func(time.Time) []narrate.Span {
			return []narrate.Span{narrate.Plain.Say(orphan.Ref.Kind), narrate.Strong.Say(orphan.Ref.Path()), sweep, narrate.Plain.Say(orphan.Reason)}
		},
		detail: func(detailContext) []narrate.Line {
			fix := narrate.Remedy("Fix", orphan.Remedy)
			if orphan.Sweepable {
				fix = append(fix, narrate.Labelled(narrate.Warning.Say("ctrl-d"), narrate.Plain.Say("Sweep it, after checking once more that nothing has come to use it.")))
			}
			return narrate.Paragraphs([]narrate.Line{narrate.Orphan(orphan)}, fix)
		},
	}
}
