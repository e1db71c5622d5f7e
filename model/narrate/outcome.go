package narrate

import (
	"fmt"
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

// Remaining tells of the objects that a write left held or unchanged, once for all that are alike.
func Remaining(outcomes []model.Outcome) []Line {
	var details []string
	alike := map[string][]model.Ref{}
	for _, outcome := range outcomes {
		if outcome.Result != model.ResultHeld && outcome.Result != model.ResultUnchanged {
			continue
		}
		if alike[outcome.Detail] == nil {
			details = append(details, outcome.Detail)
		}
		alike[outcome.Detail] = append(alike[outcome.Detail], outcome.Ref)
	}
	for i, detail := range details {
		details[i] = phrase.Tally(alike[detail]) + ": " + detail
	}
	var lines []Line
	for _, detail := range first(details, fewRefusals) {
		lines = append(lines, Text(Dim.Say(detail)))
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
