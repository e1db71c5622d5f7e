package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/phrase"
)

// dialog shows a Plan, and takes its confirmation. Each Plan gets a dialog of its own, so that
// neither a late answer nor a half-typed name can carry over to another.
type dialog struct {
	// plan is nil while it is being made.
	plan *model.Plan
	// earlier keeps its choices on screen meanwhile.
	earlier *model.Plan
	cancel  context.CancelFunc
	lines   []narrate.Line
	// shown says that the Plan has been drawn. No key but esc counts before that.
	shown bool
	// chosen says how the marks and the Plan's targets differ from what is on screen.
	chosen selection
	typed  field
	offset int
	err    error
}

func openDialog(a *App, intent model.Intent, chosen selection) tea.Cmd {
	ctx, cancel := context.WithCancel(a.ctx)
	d := &dialog{chosen: chosen, cancel: cancel}
	if before, replacing := a.overlay.(*dialog); replacing {
		d.earlier = before.plan
	}
	// An earlier write's failure must not be read as this one's.
	a.overlay, a.failure = d, ""
	monitor, withLogs := a.monitor, !a.options.NoLogs
	return a.ask(func(context.Context) func(*App) tea.Cmd {
		defer cancel()
		plan, err := monitor.Plan(ctx, intent)
		if err != nil {
			return func(*App) tea.Cmd { d.err = err; return nil }
		}
		lines := narrate.Plan(plan)
		if ref, forces := narrate.ToForce(plan); forces && withLogs {
			// A log that cannot be read is left out.
			read, _ := monitor.Logs(ctx, model.LogRequest{Object: ref})
			lines = narrate.Paragraphs(narrate.BeforeForce(plan, read), lines)
		}
		return func(*App) tea.Cmd { d.show(plan, lines); return nil }
	})
}

// askAgain shows a Plan that has grown since it was confirmed.
func askAgain(grew *model.PlanGrewError) *dialog {
	text := "The cluster has changed, and this now does more than you confirmed. Nothing was sent."
	if grew.Begun {
		text = "The cluster has changed, and the rest now does more than you confirmed. No later stage was touched."
	}
	warning := narrate.Labelled(narrate.Danger.Say("Changed"), narrate.Plain.Say(text))
	d := &dialog{cancel: func() {}}
	d.show(grew.Plan, narrate.Paragraphs([]narrate.Line{warning}, narrate.Plan(grew.Plan)))
	return d
}

func (d *dialog) show(plan *model.Plan, lines []narrate.Line) {
	for _, warning := range d.chosen.warnings() {
		lines = slices.Insert(lines, 0, narrate.Labelled(narrate.Warning.Say("Warning"), narrate.Plain.Say(warning)))
	}
	d.plan, d.lines, d.typed = plan, lines, newField("")
}

// DialogKeys lists what press takes, for the manual.
var DialogKeys = pairs.List{
	{Key: "← → tab", Value: "Choose the policy, or the finalizer"},
	{Key: "↑ ↓ pgup pgdown", Value: "Scroll"},
	{Key: "Y", Value: "Confirm an ordinary plan"},
	{Key: "enter", Value: "Confirm a wide or harmful plan, once the word that it asks for is typed"},
	{Key: "ctrl-o", Value: "Preview the better way instead"},
	{Key: "ctrl-y", Value: "Copy the better way's command, or else the plan's own"},
	{Key: "esc", Value: "Cancel; once the plan is running, stop it"},
}

func (d *dialog) press(a *App, key tea.KeyMsg) tea.Cmd {
	if key.Type == tea.KeyEsc {
		d.cancel()
		a.overlay = nil
	}
	if !d.shown || a.overlay == nil {
		return nil
	}
	passphrase, better := narrate.Passphrase(d.plan), d.plan.Better
	switch name := key.String(); {
	case name == "right" || name == "tab":
		return d.choose(a, 1)
	case name == "left" || name == "shift+tab":
		return d.choose(a, -1)
	case name == "ctrl+o" && better != nil && better.Intent != nil:
		return openDialog(a, *better.Intent, selection{})
	case name == "ctrl+y" && d.command() != "":
		a.copy(d.command())
	case distance(name, 1) != 0 && (key.Type != tea.KeyRunes || passphrase == ""):
		d.offset += distance(name, a.height/2)
	case !d.plan.Runnable():
	case passphrase == "" && name == "Y", passphrase != "" && name == "enter" && d.typed.Value() == passphrase:
		return apply(a, d.plan)
	case name == "enter" && passphrase != "":
		a.refuse("That is not " + passphrase + ". Nothing was sent.")
	default:
		d.typed.press(key)
	}
	return nil
}

// command is what ctrl-y copies: the better way, or else the Plan's own one step.
func (d *dialog) command() string {
	if better := d.plan.Better; better != nil && better.Command != "" {
		return better.Command
	}
	if len(d.plan.Tasks) == 1 && len(d.plan.Tasks[0].Steps) == 1 {
		return d.plan.Tasks[0].Steps[0].Command
	}
	return ""
}

func (d *dialog) choose(a *App, by int) tea.Cmd {
	choices := d.plan.Choices
	at := slices.IndexFunc(choices, func(c model.Choice) bool { return c.Chosen })
	if len(choices) == 0 || len(choices) == 1 && at == 0 {
		return nil
	}
	return openDialog(a, choices[(at+by+len(choices))%len(choices)].Intent, d.chosen)
}

func (d *dialog) draw(p Painter, width, height int) []string {
	if d.plan == nil {
		title, lines := "Preview", []narrate.Line{narrate.Text(narrate.Dim.Say("Working out what would follow…"))}
		if d.err != nil {
			lines = []narrate.Line{narrate.Text(narrate.Danger.Say("No plan could be made: " + d.err.Error()))}
		} else if d.earlier != nil {
			title, lines = d.earlier.Title, narrate.Paragraphs(choiceLines(d.earlier), lines)
		}
		return p.box(narrate.Strong.Say(title), "", inset(p.Wrap(lines, width-4)), width, height)
	}
	d.shown = true
	top := append(p.Wrap(append(choiceLines(d.plan), narrate.Where(d.plan)...), width-4), "")
	top = top[:min(len(top), height/3)]
	rule := []string{p.paint(roleBorder.Say(strings.Repeat("─", width-4)))}
	bottom := slices.Concat(rule, p.Wrap(d.confirmation(width-4), width-4))
	room := height - 2 - len(top) - len(bottom)
	if len(p.Wrap(d.lines[:min(len(d.lines), room+1)], width-4)) > room {
		// Nobody should confirm a harm that has scrolled out of sight.
		harm := p.Wrap(narrate.Harm(d.plan), width-4)
		harm = harm[:min(len(harm), room/3)]
		bottom, room = slices.Insert(bottom, 1, harm...), room-len(harm)
	}
	lines := d.lines
	if d.plan.Better != nil {
		lines = briefCommand(lines, d.plan.Better.Command, "ctrl-y", width)
	}
	rows, note := window(p, lines, &d.offset, width-4, room)
	rows = slices.Concat(top, rows, make([]string, room-len(rows)), bottom)
	title := cmp.Or(narrate.LevelRole(d.plan.Level), narrate.Strong).Say(d.plan.Title)
	return p.box(title, note, inset(rows), width, height)
}

func choiceLines(plan *model.Plan) []narrate.Line {
	if len(plan.Choices) < 2 {
		return nil
	}
	line := narrate.Labelled(narrate.Dim.Say("Choose"))
	for _, choice := range plan.Choices {
		if choice.Chosen {
			line.Spans = append(line.Spans, narrate.Accent.Say("["+choice.Label+"] "))
		} else {
			line.Spans = append(line.Spans, narrate.Dim.Say(" "+choice.Label+"  "))
		}
	}
	return []narrate.Line{line}
}

func (d *dialog) confirmation(width int) []narrate.Line {
	where := narrate.Strong.Say(shorten(phrase.Clean(narrate.Destination(d.plan)), width/2))
	switch passphrase := narrate.Passphrase(d.plan); {
	case d.plan.Guard != "":
		return []narrate.Line{narrate.Text(narrate.Danger.Say("limbo refuses this, and sends nothing."))}
	case !d.plan.Runnable():
		return []narrate.Line{narrate.Text(narrate.Warning.Say("There is nothing to send."))}
	case passphrase == "":
		return []narrate.Line{
			narrate.Text(narrate.Plain.Say("Press "), narrate.Accent.Say("Y"), narrate.Plain.Say(" to do this in "), where),
		}
	default:
		return []narrate.Line{
			narrate.Text(narrate.Plain.Say("Type "), narrate.Danger.Say(passphrase),
				narrate.Plain.Say(" and press enter to do this in "), where),
			{Lead: narrate.Accent.Say("> "), Spans: d.typed.spans(width - 2)},
		}
	}
}

func (d *dialog) hints() []hint {
	var hints []hint
	if d.plan != nil {
		if len(d.plan.Choices) > 1 {
			hints = append(hints, hint{"←→", "choose"})
		}
		if better := d.plan.Better; better != nil && better.Intent != nil {
			hints = append(hints, hint{"ctrl-o", "take the better way"})
		}
		hints = append(hints, hint{"↑↓", "scroll"})
		if d.command() != "" {
			hints = append(hints, hint{"ctrl-y", "copy command"})
		}
	}
	return append(hints, hint{"esc", "cancel"})
}
