package narrate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
)

func list(label Span, role Role, items []string) []Line {
	var lines []Line
	for _, item := range items {
		if item != "" {
			lines, label = append(lines, Labelled(label, role.Say(item))), Span{}
		}
	}
	return lines
}

// Facts lists facts, each with its source.
func Facts(facts []model.Fact) []Line {
	var lines []Line
	label := Dim.Say("Facts")
	for _, fact := range facts {
		line := Labelled(label, Plain.Say(fact.Name+": "), Strong.Say(fact.Value))
		if fact.Surprising {
			line.Spans = append(line.Spans, Warning.Say("  ! "+fact.Source))
		} else if fact.Source != "" {
			line.Spans = append(line.Spans, Dim.Say("  ("+fact.Source+")"))
		}
		lines, label = append(lines, line), Span{}
	}
	return lines
}

// turn says what a queued object is in line for.
func turn(r *model.Report, d *model.Deletion) []Line {
	for _, queue := range r.Queues {
		if slices.ContainsFunc(queue.Stages, func(stage model.Stage) bool { return slices.Contains(stage.Refs, d.Ref) }) {
			return append(
				[]Line{Text(Dim.Say("It is not being deleted yet, but is in the queue of " + queue.Cluster.String() + "."))},
				Queue(r, queue)...)
		}
	}
	return []Line{Text(Dim.Say("It is not being deleted yet, and is waiting its turn."))}
}

// StageName tells a stage from the others of its queue.
func StageName(stage model.Stage) string {
	if stage.Priority == nil {
		return stage.Name
	}
	return fmt.Sprint(stage.Name, " ", *stage.Priority)
}

// Queue lists the stages that are left, and what is odd about their objects.
func Queue(r *model.Report, queue model.Queue) []Line {
	var lines []Line
	label := Dim.Say("Queue")
	queued := map[model.UID]bool{}
	for _, stage := range queue.Stages {
		var names []string
		for _, o := range stage.Objects {
			if queued[o.UID] = true; o.Deleting() {
				names = append(names, o.Name+" (deleting)")
			} else {
				names = append(names, o.Name)
			}
		}
		heading := Dim.Say("· " + StageName(stage))
		if stage.State == model.StageCurrent {
			heading = Accent.Say("▸ " + StageName(stage))
		}
		lines, label = append(lines, Labelled(label, heading, Plain.Say("  "+phrase.Few(names)))), Span{}
	}
	for _, fact := range r.Facts {
		if fact.Surprising && queued[fact.Ref.UID] {
			lines = append(lines,
				Labelled(label, Warning.Say(fmt.Sprintf("! %s, %s: %s", fact.Ref.Name, fact.Name, fact.Source))))
		}
	}
	return lines
}

// QueueSummary fits a queue on one line.
func QueueSummary(queue model.Queue) string {
	var parts []string
	for _, stage := range queue.Stages {
		switch {
		case stage.State != model.StageCurrent:
			parts = append(parts, "· "+StageName(stage))
		case len(stage.Refs) == 0:
			parts = append(parts, "▸ "+StageName(stage))
		default:
			parts = append(parts, fmt.Sprintf("▸ %s: %d left", StageName(stage), len(stage.Refs)))
		}
	}
	return strings.Join(parts, "  ")
}

// Gaps names on one line what could not be read. What is forbidden is often most types, so it is counted.
func Gaps(r *model.Report) string {
	var broken, forbidden []string
	for _, gap := range r.Gaps {
		if gap.Forbidden {
			forbidden = append(forbidden, GapName(gap))
		} else {
			broken = append(broken, GapName(gap))
		}
	}
	broken, forbidden = slices.Compact(broken), slices.Compact(forbidden)
	var parts []string
	if confined := r.Status.Confined; confined != "" {
		parts = append(parts, "no access across namespaces, so showing namespace "+confined)
	}
	if len(broken) == 1 {
		i := slices.IndexFunc(r.Gaps, func(gap model.Gap) bool { return !gap.Forbidden })
		parts = append(parts, "cannot read "+broken[0]+": "+r.Gaps[i].Error)
	} else if len(broken) > 0 {
		parts = append(parts, "cannot read "+phrase.Few(broken))
	}
	if len(forbidden) > 0 {
		parts = append(parts, "not allowed to list or watch "+phrase.Few(forbidden))
	}
	return strings.Join(parts, "; ")
}

// Orphan says why an object is one.
func Orphan(r *model.Report, orphan *model.Orphan) Line {
	judgement := string(orphan.Confidence)
	if orphan.Sweepable {
		judgement += ", safe to sweep"
	}
	return Text(Strong.Say(orphan.Subject.String()+": "), Warning.Say(Summary(r, &orphan.Cause)),
		Dim.Say("  ("+judgement+")"))
}

// Kinds counts objects by kind.
func Kinds(refs []model.Ref) string {
	return phrase.Few(count(refs, func(ref model.Ref) string { return ref.Kind }, phrase.Plural))
}

// count words how many things have each key, in the order in which the keys first come.
func count[T any](things []T, key func(T) string, word func(n int, key string) string) []string {
	var keys []string
	counts := map[string]int{}
	for _, thing := range things {
		k := key(thing)
		if counts[k]++; counts[k] == 1 {
			keys = append(keys, k)
		}
	}
	for i, k := range keys {
		keys[i] = word(counts[k], k)
	}
	return keys
}

// GapName says what could not be read, and where if there are several contexts.
func GapName(gap model.Gap) string {
	switch {
	case gap.Resource == model.WholeCluster:
		return "context " + gap.Context
	case gap.File:
		return "file " + gap.Resource
	case gap.Context != "":
		return gap.Resource + " in " + gap.Context
	}
	return gap.Resource
}
