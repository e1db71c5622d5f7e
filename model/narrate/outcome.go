package narrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
)

// Outcome words one result.
func Outcome(outcome model.Outcome) []Line {
	mark := Good.Say("✓ ")
	if !outcome.Result.OK() {
		mark = Danger.Say("✗ ")
	}
	lines := []Line{{Lead: mark, Spans: []Span{Plain.Say(outcome.String())}}}
	for _, step := range outcome.Landed {
		lines = append(lines, Line{Lead: Plain.Say("    "), Spans: []Span{Dim.Say("landed before that: " + step)}})
	}
	return lines
}

// Results counts outcomes by result.
func Results(outcomes []model.Outcome) string {
	return strings.Join(count(outcomes, func(o model.Outcome) string {
		return string(o.Result)
	}, func(n int, result string) string {
		return fmt.Sprint(n, " ", result)
	}), ", ")
}

// StillHeld counts the objects that a write left held, by what holds them.
func StillHeld(outcomes []model.Outcome) []Line {
	held := slices.DeleteFunc(slices.Clone(outcomes), func(o model.Outcome) bool { return o.Result != model.ResultHeld })
	tallies := count(held, func(o model.Outcome) string { return o.Detail }, func(n int, detail string) string {
		return phrase.Plural(n, "object") + " " + detail
	})
	var lines []Line
	for _, tally := range first(tallies, fewRefusals) {
		lines = append(lines, Text(Dim.Say(tally)))
	}
	return lines
}

// Deliveries tells apart what landed, what was never sent and what is not known, after a Plan was halted.
func Deliveries(outcomes []model.Outcome) string {
	counts := map[model.Delivery]int{}
	for _, outcome := range outcomes {
		counts[outcome.Delivery]++
	}
	return fmt.Sprintf("%d landed, %d never sent, %d not known. Running it again finishes the rest.",
		counts[model.DeliveryLanded], counts[model.DeliveryNotSent], counts[model.DeliveryUnknown])
}
