package narrate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
)

// How much of a long list a Plan spells out.
const (
	fewSteps    = 4
	fewRefusals = 5
	manyEffects = 100
)

// Plan tells all but a Plan's title and context, with what matters most first.
func Plan(p *model.Plan) []Line {
	var better []Line
	if p.Better != nil {
		better = textWithCommand(Good.Say("Better"), p.Better.Text, p.Better.Command)
	}
	var guard, preflight []Line
	if p.Guard != "" {
		guard = []Line{Labelled(Danger.Say("Refused"), Plain.Say(p.Guard))}
	}
	deletes := p.Intent.Action == model.ActionDelete || p.Intent.Action == model.ActionTeardown
	if deletes && len(p.Forecast.Effects) > 0 && (p.Guard == "" || len(p.Forecast.Blockers) > 0) {
		preflight = Preflight(p.Forecast)
	}
	head := Paragraphs(slices.Concat(guard, preflight), better, slices.Concat(refusals(p), notes(p.Notes)))
	if len(p.Stages) > 0 {
		return Paragraphs(head, stageLines(p), steps(p.Tasks))
	}
	return Paragraphs(head, slices.Concat(targets(p), fates(p.Forecast)), steps(p.Tasks), effects(p.Forecast))
}

// Where names the cluster that a Plan is for, and what that said of it.
func Where(p *model.Plan) []Line {
	verdict := map[model.DryRun]Role{
		model.DryRunAccepted: Good, model.DryRunNotRun: Dim, model.DryRunPartly: Danger, model.DryRunRefused: Danger,
	}
	dryRun := "dry run " + string(p.DryRun)
	if p.DryRun == model.DryRunNotRun {
		dryRun = "not checked by a server"
	}
	context := Labelled(Dim.Say("Context"), Strong.Say(p.Context), Dim.Say(strings.TrimRight("  "+p.Server, " ")+" · "),
		verdict[p.DryRun].Say(dryRun), Dim.Say(" · "), LevelRole(p.Level).Say(p.Level.String()))
	return append([]Line{context}, memberLine(p.Member)...)
}

// Passphrase is what has to be typed to confirm a Plan, or nothing for an ordinary one. A count is soon
// typed unread, so for a harmful Plan over several objects it is the context's name.
func Passphrase(p *model.Plan) string {
	sent := slices.DeleteFunc(slices.Clone(p.Tasks), func(task model.Task) bool { return task.Refusal != "" })
	switch {
	case p.Level == model.Ordinary:
		return ""
	case p.Member != nil && p.Member.Verdict != model.Proven:
		return phrase.Clean(p.Member.Name)
	case p.Intent.Action == model.ActionTeardown && len(p.Intent.Targets) == 1:
		return phrase.Clean(p.Intent.Targets[0].Name)
	case len(sent) == 1:
		return phrase.Clean(sent[0].Ref.Name)
	case p.Level == model.Harmful:
		return phrase.Clean(p.Context)
	default:
		return strconv.Itoa(len(sent))
	}
}

// LevelRole is the look of a level.
func LevelRole(level model.Level) Role { return [...]Role{Plain, Warning, Danger}[level] }

// Harm gives the first harm of a Plan that can be confirmed, and says how many more there are.
func Harm(p *model.Plan) []Line {
	harms := slices.DeleteFunc(slices.Clone(p.Notes), func(note model.Note) bool { return note.Level < model.Harmful })
	if len(harms) == 0 || !p.Runnable() {
		return nil
	}
	if len(harms) > 1 {
		harms[0].Text = fmt.Sprintf("(1 of %d) %s", len(harms), harms[0].Text)
	}
	return notes(harms[:1])
}

func notes(all []model.Note) []Line {
	var lines []Line
	for _, note := range all {
		label := [...]Span{Dim.Say("Note"), Warning.Say("Warning"), Danger.Say("Harm")}[note.Level]
		lines = append(lines, Labelled(label, Plain.Say(note.Text)))
	}
	return lines
}

func refusals(p *model.Plan) []Line {
	var refused, skipped []string
	for _, task := range p.Tasks {
		if task.Refusal != "" {
			refused = append(refused, task.Ref.String()+": "+task.Refusal)
		}
	}
	for _, outcome := range p.Skipped {
		skipped = append(skipped, outcome.Ref.String()+": "+outcome.Detail)
	}
	return slices.Concat(list(Danger.Say("Refused"), Plain, first(refused, fewRefusals)),
		list(Warning.Say("Skipped"), Plain, first(skipped, fewRefusals)))
}

func first(items []string, n int) []string {
	if len(items) <= n {
		return items
	}
	return append(items[:n:n], fmt.Sprintf("and %d more", len(items)-n))
}

// targets counts several by kind and namespace, so that a stray one stands out.
func targets(p *model.Plan) []Line {
	if len(p.Tasks) < 2 {
		return nil
	}
	groups := count(p.Tasks, func(task model.Task) string {
		return task.Ref.Kind + " " + task.Ref.Namespace
	}, func(n int, key string) string {
		kind, namespace, _ := strings.Cut(key, " ")
		return strings.TrimSuffix(phrase.Plural(n, kind)+" in "+namespace, " in ")
	})
	return []Line{Labelled(Dim.Say("Targets"), Plain.Say(strings.Join(groups, ", ")))}
}

var fateLooks = map[model.Fate]Span{
	model.FateDeleted:       Danger.Say("Deleted"),
	model.FateFinishes:      Good.Say("Finishes"),
	model.FateWaiting:       Warning.Say("Waits"),
	model.FateLater:         Danger.Say("Later"),
	model.FateFinishesLater: Good.Say("Follows"),
	model.FateStranded:      Danger.Say("Stranded"),
	model.FateOrphaned:      Accent.Say("Orphaned"),
	model.FateSurvives:      Good.Say("Survives"),
}

// fates counts what meets each fate, by kind.
func fates(forecast model.Forecast) []Line {
	var lines []Line
	for _, fate := range model.Fates {
		met := slices.DeleteFunc(slices.Clone(forecast.Effects), func(effect model.Effect) bool {
			return effect.Fate != fate
		})
		if len(met) == 0 {
			continue
		}
		kinds := count(met, func(effect model.Effect) string { return effect.Ref.Kind }, phrase.Plural)
		line := Labelled(fateLooks[fate], Plain.Say(strings.Join(kinds, ", ")))
		var holds []string
		for _, effect := range met {
			holds = append(holds, effect.WaitingOn...)
		}
		if slices.Sort(holds); len(holds) > 0 {
			line.Spans = append(line.Spans, Dim.Say("  deleting, held by "+phrase.Few(slices.Compact(holds))))
		} else if fate == model.FateLater {
			line.Spans = append(line.Spans, Dim.Say("  deleted later, when those that wait have gone"))
		} else if fate == model.FateFinishesLater {
			line.Spans = append(line.Spans, Dim.Say("  deleting already, and can then finish"))
		}
		lines = append(lines, line)
	}
	return lines
}

func steps(tasks []model.Task) []Line {
	var lines []Line
	label, total := Dim.Say("Steps"), 0
	for i, task := range tasks {
		for _, step := range task.Steps {
			if total++; i == 0 || total <= fewSteps {
				lines = append(lines, textWithCommand(label, step.String(), step.Command)...)
				label = Span{}
			}
		}
	}
	if more := total - len(lines)/2; more > 0 {
		lines = append(lines, Labelled(label, Dim.Say(fmt.Sprintf("and %d more", more))))
	}
	return lines
}

// effects draws each object below the one whose fate brings its own about.
func effects(forecast model.Forecast) []Line {
	shown := forecast.Effects[:min(len(forecast.Effects), manyEffects)]
	if len(shown) < 2 {
		return nil
	}
	below := map[model.UID][]model.Effect{}
	known := map[model.UID]bool{}
	for _, effect := range shown {
		if !known[effect.Via] {
			effect.Via = ""
		}
		below[effect.Via], known[effect.Ref.UID] = append(below[effect.Via], effect), true
	}
	var grow func(model.Effect) node
	grow = func(effect model.Effect) node {
		n := node{spans: []Span{Plain.Say(effect.Ref.String() + "  "), fateLooks[effect.Fate].Role.Say(string(effect.Fate))}}
		if len(effect.WaitingOn) > 0 {
			n.spans = append(n.spans, Dim.Say(" on "+phrase.Few(effect.WaitingOn)))
		}
		for _, child := range below[effect.Ref.UID] {
			n.children = append(n.children, grow(child))
		}
		return n
	}
	var lines []Line
	for _, root := range below[""] {
		lines = grow(root).draw(lines, "", "")
	}
	if more := len(forecast.Effects) - len(shown); more > 0 {
		lines = append(lines, Text(Dim.Say(fmt.Sprintf("and %d more, which --dry-run -o json lists", more))))
	}
	return lines
}
