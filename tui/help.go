package tui

import "github.com/limbo/limbo/model/narrate"

func showHelp(a *App) {
	var working, disabled, gaps []narrate.Line
	for _, act := range actions() {
		label := fit(act.label(), 25)
		if reason := act.reason(a); reason != "" {
			disabled = append(disabled, narrate.Line{
				Lead:  narrate.Dim.Say(label),
				Spans: []narrate.Span{narrate.Dim.Say(act.help + ": " + reason)},
			})
		} else {
			working = append(working, narrate.Line{
				Lead:  narrate.Accent.Say(label),
				Spans: []narrate.Span{narrate.Plain.Say(act.help)},
			})
		}
	}
	for _, gap := range a.scene.report.Gaps {
		gaps = append(gaps, narrate.Line{
			Lead:  narrate.Warning.Say("! "),
			Spans: []narrate.Span{narrate.Plain.Say(narrate.GapName(gap) + "  "), narrate.Dim.Say(gap.Error)},
		})
	}
	a.overlay = &pager{
		title: "Keys",
		lines: narrate.Paragraphs(working, headed("Not here", disabled), headed("Could not be read", gaps)),
	}
}

func headed(heading string, lines []narrate.Line) []narrate.Line {
	if len(lines) == 0 {
		return nil
	}
	return append([]narrate.Line{narrate.Text(narrate.Strong.Say(heading))}, lines...)
}
