package tui

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/read"
)

// result is what came of the last Plan. While it is on screen, it follows the objects that were left held.
type result struct {
	title    string
	outcomes []model.Outcome
	// pager lists the outcomes, unless there is one and it went well.
	pager *pager
	// checked is the Report at which the held objects were last looked for.
	checked *model.Report
}

func newResult(plan *model.Plan, outcomes []model.Outcome) *result {
	slices.SortStableFunc(outcomes, model.FailuresFirst)
	r := &result{title: plan.Title, outcomes: outcomes}
	if len(outcomes) != 1 || !r.allWell() {
		r.pager = &pager{title: plan.Title}
	}
	return r
}

func (r *result) allWell() bool { return len(r.outcomes) == 0 || r.outcomes[0].Result.OK() }

// show puts the result on the status line, and in its pager.
func (r *result) show(a *App) {
	summary := narrate.Good.Say(narrate.Results(r.outcomes))
	if !r.allWell() {
		summary.Role = narrate.Danger
	}
	if r.pager == nil {
		summary.Text = cmp.Or(r.outcomes[0].Detail, summary.Text)
	} else {
		r.pager.lines = []narrate.Line{narrate.Text(summary), {}}
		for _, outcome := range r.outcomes {
			r.pager.lines = append(r.pager.lines, narrate.Outcome(outcome)...)
		}
	}
	a.say(summary, narrate.Dim.Say("  "+r.title))
	a.result = r
}

// followResult looks, once for each Report, whether the objects that a write left held are still there.
func (a *App) followResult() tea.Cmd {
	r, monitor := a.result, a.monitor
	if r == nil || r.checked == a.scene.report || !slices.ContainsFunc(r.outcomes, isHeld) {
		return nil
	}
	r.checked = a.scene.report
	checked, outcomes := r.checked, r.outcomes
	return a.ask(func(ctx context.Context) func(*App) tea.Cmd {
		var current []model.Outcome
		err := monitor.In(outcomes[0].Ref.Context).Read(ctx, func(v model.View) { current = asTheyAreNow(v, outcomes) })
		return func(a *App) tea.Cmd {
			if err == nil && a.result == r && r.checked == checked && !reflect.DeepEqual(current, r.outcomes) {
				r.outcomes = current
				r.show(a)
			}
			return nil
		}
	})
}

func isHeld(outcome model.Outcome) bool { return outcome.Result == model.ResultHeld }

func asTheyAreNow(v model.View, outcomes []model.Outcome) []model.Outcome {
	current := slices.Clone(outcomes)
	for i, outcome := range current {
		if !isHeld(outcome) {
			continue
		}
		if o, presence := read.Find(v, outcome.Ref); presence == model.Absent || o != nil && o.UID != outcome.Ref.UID {
			current[i] = model.Outcome{Ref: outcome.Ref, Result: model.ResultGone}
		}
	}
	return current
}
