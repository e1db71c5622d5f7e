package tui

import (
	"context"
	"encoding/json"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"sigs.k8s.io/yaml"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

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
