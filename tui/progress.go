package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

// progress shows a Plan being carried out. It cannot be left until every outcome is in.
type progress struct {
	plan     *model.Plan
	stop     context.CancelFunc
	outcomes []model.Outcome
	// stopping says that the user has asked for no more, and quitting that they want to leave.
	stopping, quitting bool
	// begin starts the Plan the first time that it is called.
	begin func() (model.Run, error)
}

func apply(a *App, plan *model.Plan) tea.Cmd {
	if len(plan.Stages) > 0 {
		return startTeardown(a, plan)
	}
	ctx, stop := context.WithCancel(a.ctx)
	monitor := a.monitor
	p := &progress{plan: plan, stop: stop, begin: sync.OnceValues(func() (model.Run, error) {
		return monitor.Apply(ctx, plan)
	})}
	a.overlay = p
	return p.next(a)
}

// next waits for an outcome, and takes any others that are ready.
func (p *progress) next(a *App) tea.Cmd {
	return a.ask(func(context.Context) func(*App) tea.Cmd {
		run, err := p.begin()
		if err != nil {
			return func(a *App) tea.Cmd { return p.notSent(a, err) }
		}
		var batch []model.Outcome
		for outcome := range run.Outcomes {
			if batch = append(batch, outcome); len(run.Outcomes) == 0 {
				break
			}
		}
		return func(a *App) tea.Cmd {
			if p.outcomes = append(p.outcomes, batch...); len(batch) > 0 {
				return p.next(a)
			}
			if fault := run.Err(); fault != nil {
				a.fail(fault.Error() + ". " + narrate.Deliveries(p.outcomes))
			}
			return p.finish(a)
		}
	})
}

func (p *progress) leave(a *App, next overlay) tea.Cmd {
	p.stop()
	if a.overlay = next; p.quitting {
		return tea.Quit
	}
	return nil
}

func (p *progress) notSent(a *App, err error) tea.Cmd {
	var grew *model.PlanGrewError
	switch {
	case errors.As(err, &grew):
		return p.leave(a, askAgain(grew))
	case p.stopping:
		a.answer(narrate.Plain.Say("Stopped. Nothing was sent."))
	default:
		a.fail(err.Error())
	}
	return p.leave(a, nil)
}

// finish leaves a line on the screen. A failure, or more than one result, stays open until it is closed.
func (p *progress) finish(a *App) tea.Cmd {
	a.outdated[feedJournal] = true
	a.extras.asked = time.Time{}
	r := newResult(p.plan, p.outcomes)
	if r.allWell() {
		a.page().unmark(p.plan)
	}
	r.show(a)
	if r.pager == nil {
		return p.leave(a, nil)
	}
	return p.leave(a, r.pager)
}

func (p *progress) press(_ *App, key tea.KeyMsg) tea.Cmd {
	if key.Type == tea.KeyEsc || key.Type == tea.KeyCtrlC {
		p.stopping, p.quitting = true, p.quitting || key.Type == tea.KeyCtrlC
		p.stop()
	}
	return nil
}

func (p *progress) draw(painter Painter, width, height int) []string {
	done := len(p.outcomes)
	total := max(len(p.plan.Tasks)+len(p.plan.Skipped), done)
	lines := []narrate.Line{
		narrate.Text(append(narrate.Bar(done, total, 40), narrate.Plain.Say(fmt.Sprintf("  %d of %d", done, total)))...),
		{},
	}
	if p.stopping {
		lines[1] = narrate.Text(narrate.Warning.Say("Stopping: what was sent is being read back."))
	} else if awaits := slices.Collect(p.plan.StepsOf(model.VerbAwait)); len(awaits) > 0 {
		lines[1] = narrate.Text(narrate.Dim.Say("This has to " + awaits[len(awaits)-1].String() + "."))
	}
	for _, outcome := range p.outcomes[max(done-(height-4), 0):] {
		lines = append(lines, narrate.Outcome(outcome)...)
	}
	return painter.box(narrate.Strong.Say(p.plan.Title), "", inset(painter.Wrap(lines, width-4)), width, height)
}

func (*progress) hints() []hint { return []hint{{"esc", "stop"}} }
