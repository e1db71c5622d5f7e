package tui

import (
	"fmt"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

// contextColumn comes first in every table. It takes no room unless some row has a context.
var contextColumn = column{title: "CONTEXT", holds: anyName, least: 10}

func withContextColumn(v view) view {
	v.sections = slices.Clone(v.sections)
	for i, s := range v.sections {
		v.sections[i].columns = append([]column{contextColumn}, s.columns...)
	}
	return v
}

// allCells is the row's context, and then its own cells.
func (r *row) allCells(now time.Time) []narrate.Span {
	return append([]narrate.Span{narrate.Accent.Say(r.context)}, r.cells(now)...)
}

// reachable lists the contexts that can be asked without a wait. One that is open by itself has no label.
func reachable(status model.Status) []string {
	if len(status.Contexts) == 0 {
		return []string{""}
	}
	var names []string
	for _, context := range status.Contexts {
		if context.Err == nil && context.Loaded > 0 {
			names = append(names, context.Name)
		}
	}
	return names
}

// contextCounts is a fleet's liveness.
func contextCounts(contexts []model.ContextStatus) []narrate.Span {
	counts := map[model.ContextState]int{}
	for _, context := range contexts {
		counts[context.State()]++
	}
	var spans []narrate.Span
	for _, state := range []model.ContextState{
		model.ContextLive, model.ContextLoading, model.ContextStale, model.ContextDown, model.ContextLoginNeeded,
	} {
		if counts[state] > 0 {
			spans = append(spans, narrate.Dim.Say(", "), stateRole(state).Say(fmt.Sprint(counts[state], " ", state)))
		}
	}
	return spans[1:]
}

func stateRole(state model.ContextState) narrate.Role {
	switch state {
	case model.ContextLive:
		return narrate.Good
	case model.ContextStale, model.ContextDown:
		return narrate.Danger
	}
	return narrate.Warning
}

// contextRows has one for each context whose deletions may be missing.
func contextRows(r *model.Report) []row {
	var rows []row
	for _, context := range r.Status.Contexts {
		if state := context.State(); state != model.ContextLive && state != model.ContextLoading {
			rows = append(rows, contextRow(context, r.Now))
		}
	}
	return rows
}

func contextRow(context model.ContextStatus, now time.Time) row {
	state, reason, advice := context.State(), context.StaleReason, "limbo keeps trying."
	if context.Err != nil {
		reason = context.Err.Error()
	}
	r := row{
		id: "context " + context.Name, section: causesSection, context: context.Name,
		terms: []string{context.Name, string(state)}, since: now.Add(time.Hour),
	}
	if state == model.ContextLoginNeeded {
		r.logsIn, reason, advice = true, "its credential plugin needs the terminal", "Press enter to log in."
	}
	r.cells = func(time.Time) []narrate.Span {
		return []narrate.Span{stateRole(state).Say(string(state)), narrate.Plain.Say(reason)}
	}
	r.detail = func(detailContext) []narrate.Line {
		return []narrate.Line{
			narrate.Text(narrate.Strong.Say("Context "+context.Name+"  "), stateRole(state).Say(string(state))),
			narrate.Labelled(narrate.Dim.Say("Because"), narrate.Plain.Say(reason)),
			narrate.Labelled(narrate.Dim.Say("Next"), narrate.Plain.Say(advice)),
		}
	}
	return r
}
