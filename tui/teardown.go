package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

// teardown is a Plan with stages that runs while the dashboard stays in use, so that a stage that sticks can be fixed.
// It is immutable: each step forward is a new one.
type teardown struct {
	model.StageProgress
	plan *model.Plan
	stop context.CancelFunc
}

// queuesTab is where a teardown shows.
const queuesTab = 3

func startTeardown(a *App, confirmed *model.Plan) tea.Cmd {
	plan := *confirmed
	plan.Intent.Patient = true
	ctx, stop := context.WithCancel(a.ctx)
	t := teardown{plan: &plan, stop: stop}
	a.page().unmark(confirmed)
	a.overlay, a.tab = nil, queuesTab
	a.stacks[queuesTab] = []*page{newPage(queuesView())}
	a.setTeardown(t)
	monitor := a.monitor
	return a.ask(func(context.Context) func(*App) tea.Cmd {
		run, err := monitor.Apply(ctx, t.plan)
		if err != nil {
			return func(a *App) tea.Cmd { return t.end(a, nil, err) }
		}
		return func(a *App) tea.Cmd { return t.follow(a, run) }
	})
}

// setTeardown puts a teardown in the scene, in place of its earlier state.
func (s *session) setTeardown(t teardown) {
	s.dropTeardown(t)
	s.scene.teardowns = append(s.scene.teardowns, t)
	slices.SortStableFunc(s.scene.teardowns, func(a, b teardown) int { return cmp.Compare(a.plan.Title, b.plan.Title) })
}

func (s *session) dropTeardown(t teardown) {
	s.scene.teardowns = slices.DeleteFunc(slices.Clone(s.scene.teardowns), func(other teardown) bool {
		return other.plan == t.plan
	})
	s.invalidate(feedReport)
}

func (t teardown) follow(a *App, run model.Run) tea.Cmd {
	return a.ask(func(context.Context) func(*App) tea.Cmd {
		if run.Progress != nil {
			if progress, running := <-run.Progress; running {
				return func(a *App) tea.Cmd { return t.advance(a, progress).follow(a, run) }
			}
		}
		var outcomes []model.Outcome
		for outcome := range run.Outcomes {
			outcomes = append(outcomes, outcome)
		}
		return func(a *App) tea.Cmd { return t.end(a, outcomes, run.Err()) }
	})
}

func (t teardown) advance(a *App, progress model.StageProgress) teardown {
	next := t
	next.StageProgress = progress
	a.setTeardown(next)
	if next.stuck() && (!t.stuck() || t.Stage != next.Stage) {
		a.say(narrate.Danger.Say(fmt.Sprintf("Stage %d is stuck. ", next.Stage+1)),
			narrate.Plain.Say("Press x on it in Queues; the teardown then goes on."))
	} else if t.stuck() && !next.stuck() {
		a.say(narrate.Good.Say("The teardown is moving again."))
	}
	return next
}

func (t teardown) stuck() bool {
	if t.Report == nil {
		return false
	}
	_, stuck := t.Report.Count()
	return stuck > 0
}

func (t teardown) end(a *App, outcomes []model.Outcome, err error) tea.Cmd {
	t.stop()
	a.dropTeardown(t)
	a.outdated[feedJournal] = true
	var grew *model.PlanGrewError
	switch {
	case err == nil:
		a.say(narrate.Good.Say(phrase.Plural(len(t.plan.Stages), "stage")+" gone"), narrate.Dim.Say("  "+t.plan.Title))
	case errors.As(err, &grew) && a.overlay == nil && a.prompt == nil:
		a.overlay = askAgain(grew)
	case errors.Is(err, model.ErrStopped) || errors.Is(err, context.Canceled):
		a.say(narrate.Plain.Say(t.plan.Title + ": " + model.ErrStopped.Error()))
	default:
		failure := err.Error()
		if i := slices.IndexFunc(outcomes, func(outcome model.Outcome) bool { return !outcome.Result.OK() }); i >= 0 {
			failure += ". " + outcomes[i].String()
		}
		a.fail(t.plan.Title + ": " + failure + ". Press T on it to go on.")
	}
	return nil
}

// pressTeardown stops the teardown that the row is a part of, or else previews one.
func pressTeardown(a *App, key string) tea.Cmd {
	if r := a.page().selected(); r != nil && r.stop != nil {
		r.stop()
		return nil
	}
	return write(model.ActionTeardown)(a, key)
}

func cannotTearDown(a *App) string {
	p := a.page()
	if r := p.selected(); r != nil && r.stop != nil && !p.jumped {
		return ""
	}
	for _, marked := range p.marks {
		if marked.isRelease() && len(p.marks) > 1 {
			return "a Helm release is torn down by itself; press esc to clear the marks"
		}
	}
	return cannotWrite(model.ActionTeardown)(a)
}

// rows lists what the current stage still waits for, and then each other stage on one line.
func (t teardown) rows(s scene) []row {
	var rows []row
	for stage := range t.plan.Stages {
		var left []row
		if stage == t.Stage && t.Report != nil {
			left = t.leftRows(s)
		}
		if len(left) == 0 {
			left = []row{t.stageRow(stage)}
		}
		rows = append(rows, left...)
	}
	for i := range rows {
		rows[i].context = t.plan.Origin.Label
		rows[i].id, rows[i].stop = t.plan.Title+rows[i].context+rows[i].id, t.stop
	}
	return rows
}

func (t teardown) leftRows(s scene) []row {
	// The stage has a diagnosis of its own, since it may reach beyond the namespace on screen.
	s.report = t.Report
	var rows []row
	for _, ref := range t.Left {
		if d := t.Report.ByHandle[ref.Handle()]; d != nil {
			r := deletionRow(s, d, path{})
			left := fmt.Sprintf("%d of %d left", len(t.Left), max(len(t.Left), len(t.plan.Stages[t.Stage].Objects)))
			r.cells = t.cells(t.Stage, ref.Kind, ref.Name, narrate.State(d), left)
			rows = append(rows, r)
		}
	}
	return rows
}

func (t teardown) stageRow(stage int) row {
	planned := t.plan.Stages[stage]
	state := narrate.Dim.Say("queued")
	switch {
	case stage < t.Stage:
		state = narrate.Good.Say("gone")
	case stage == t.Stage:
		state = narrate.Warning.Say("deleting")
	}
	title := narrate.StageTitle(t.plan, stage)
	return row{
		id: strconv.Itoa(stage), terms: []string{title, t.plan.Title}, notStuck: true,
		cells: t.cells(stage, "", phrase.Tally(planned.Objects), state, planned.Reason),
		detail: func(detailContext) []narrate.Line {
			return []narrate.Line{
				narrate.Text(narrate.Strong.Say(title)),
				narrate.Labelled(narrate.Dim.Say("Why"), narrate.Plain.Say(planned.Reason)),
				narrate.Labelled(narrate.Dim.Say("Objects"), narrate.Plain.Say(phrase.Names(planned.Objects))),
				narrate.Labelled(narrate.Dim.Say("T"), narrate.Plain.Say("Stops the teardown. No later stage is touched.")),
			}
		},
	}
}

func (t teardown) cells(stage int, kind, name string, state narrate.Span, note string) func(time.Time) []narrate.Span {
	turn := turnOf(fmt.Sprintf("%d of %d", stage+1, len(t.plan.Stages)), stage == t.Stage)
	queue := "teardown"
	if targets := t.plan.Intent.Targets; len(targets) == 1 {
		queue = targets[0].Name
	}
	return func(time.Time) []narrate.Span {
		return []narrate.Span{
			narrate.Plain.Say(queue), turn, narrate.Plain.Say(kind), narrate.Strong.Say(name), state, narrate.Dim.Say(note),
		}
	}
}
