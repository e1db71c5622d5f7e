package tui

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"sigs.k8s.io/yaml"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

// pager shows text to scroll.
type pager struct {
	title  string
	lines  []narrate.Line
	offset int
}

func (p *pager) press(a *App, key tea.KeyMsg) tea.Cmd {
	if slices.Contains([]string{"esc", "q", "?", "enter"}, key.String()) {
		a.overlay = nil
	}
	p.offset += distance(key.String(), a.height-8)
	return nil
}

func (p *pager) draw(painter Painter, width, height int) []string {
	rows, note := window(painter, p.lines, &p.offset, width-4, height-2)
	return painter.box(narrate.Strong.Say(p.title), note, inset(rows), width, height)
}

func (*pager) hints() []hint { return []hint{{"j k", "scroll"}, {"esc", "close"}} }

// load opens a pager at once, and fills it when its text has come.
func load(a *App, title string, read func(context.Context) ([]narrate.Line, error)) tea.Cmd {
	p := &pager{title: title, lines: []narrate.Line{narrate.Text(narrate.Dim.Say("Loading…"))}}
	a.overlay = p
	return a.ask(func(ctx context.Context) func(*App) tea.Cmd {
		lines, err := read(ctx)
		if err != nil {
			lines = []narrate.Line{narrate.Text(narrate.Danger.Say("It could not be read: " + err.Error()))}
		}
		return func(*App) tea.Cmd { p.lines = lines; return nil }
	})
}

func showYAML(a *App, _ string) tea.Cmd {
	r := a.page().selected()
	if r.entry != "" {
		return load(a, "As they were before "+r.entry, func(context.Context) ([]narrate.Line, error) {
			_, objects, err := a.options.Journal.Entry(r.entry)
			if err != nil {
				return nil, err
			}
			return yamlLines(objects...)
		})
	}
	return showManifest(a, r.subject)
}

func showManifest(a *App, ref model.Ref) tea.Cmd {
	monitor := a.monitor
	return load(a, ref.String(), func(ctx context.Context) ([]narrate.Line, error) {
		detail, err := monitor.Inspect(ctx, ref)
		if err != nil {
			return nil, err
		}
		return yamlLines(detail.Body.JSON)
	})
}

func yamlLines(objects ...json.RawMessage) ([]narrate.Line, error) {
	var documents [][]narrate.Line
	for _, object := range objects {
		text, err := yaml.JSONToYAML(object)
		if err != nil {
			return nil, err
		}
		var lines []narrate.Line
		for line := range strings.SplitSeq(strings.TrimSuffix(string(text), "\n"), "\n") {
			content := strings.TrimLeft(line, " -")
			key, value, isField := strings.Cut(content+" ", ": ")
			spans := []narrate.Span{narrate.Plain.Say(content)}
			if isField && !strings.Contains(key, " ") {
				spans = []narrate.Span{narrate.Code.Say(key + ": "), narrate.Plain.Say(value)}
			}
			lines = append(lines, narrate.Line{Lead: narrate.Dim.Say(line[:len(line)-len(content)]), Spans: spans})
		}
		documents = append(documents, lines)
	}
	return narrate.Paragraphs(documents...), nil
}

func describe(a *App, _ string) tea.Cmd { return showStatus(a, a.page().selected().subject) }

func showStatus(a *App, ref model.Ref) tea.Cmd {
	monitor, now := a.monitor, a.now()
	return load(a, ref.String(), func(ctx context.Context) ([]narrate.Line, error) {
		detail, err := monitor.Inspect(ctx, ref)
		conditions := []narrate.Line{narrate.Text(narrate.Strong.Say("Conditions"))}
		for _, c := range detail.Conditions {
			conditions = append(conditions, narrate.Labelled(age(now, c.LastTransitionTime), narrate.Plain.Say(c.String())))
		}
		events := []narrate.Line{narrate.Text(narrate.Strong.Say("Events"))}
		for _, event := range narrate.NewestFirst(detail.Events) {
			text := narrate.Plain.Say(narrate.EventText(event))
			if event.Warning {
				text.Role = narrate.Warning
			}
			events = append(events, narrate.Labelled(age(now, event.Last), text, narrate.Dim.Say("  "+event.Reporter)))
		}
		if detail.EventsErr != nil {
			events = append(events, narrate.Text(narrate.Warning.Say("They could not be read: "+detail.EventsErr.Error())))
		}
		return narrate.Paragraphs(orNone(conditions), orNone(events)), err
	})
}

func showLog(a *App, _ string) tea.Cmd { return showLogAbout(a, a.page().selected().logged()) }

func showLogAbout(a *App, ref model.Ref) tea.Cmd {
	monitor, request := a.monitor, model.LogRequest{Object: ref}
	return load(a, "Log about "+ref.String(), func(ctx context.Context) ([]narrate.Line, error) {
		logs, err := monitor.Logs(ctx, request)
		return narrate.Logs(request, logs), err
	})
}

func orNone(headed []narrate.Line) []narrate.Line {
	if len(headed) == 1 {
		return append(headed, narrate.Text(narrate.Dim.Say("none")))
	}
	return headed
}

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
