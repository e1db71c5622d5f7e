package narrate

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
)

// Remedy gives a fix, and its command on a line of its own.
func Remedy(label string, remedy model.Remedy) []Line {
	var lines []Line
	if remedy.Text != "" {
		lines = append(lines, Labelled(Good.Say(label), Plain.Say(remedy.Text)))
	}
	if remedy.Command != nil {
		lines = append(lines, Labelled(Span{}, Code.Say(remedy.Command.String())))
	}
	return lines
}

// Evidence lists why limbo believes in a cause.
func Evidence(cause *model.Cause) []Line { return list(Dim.Say("Evidence"), Dim, cause.Evidence) }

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

// Why tells all that is known of one deletion. It shows up to width of each list.
func Why(r *model.Report, d *model.Deletion, now time.Time, width int) []Line {
	groups := [][]Line{Chain{Report: r, Now: now, Width: width}.Lines(d)}
	for _, cluster := range r.Clusters {
		if c := cluster.Condition; cluster.Ref.UID == d.Ref.UID && c.Status != "" {
			groups = append(groups, []Line{Labelled(Dim.Say("Deleting"), Plain.Say(c.Reason), Dim.Say("  "+c.Message))})
		}
	}
	groups = append(groups, Facts(r.FactsOf(d.Ref.UID)), Queue(r, r.Queue(d.Ref.UID)))
	causes := r.RootCauses(d)
	for _, cause := range causes[:min(len(causes), width)] {
		var heading []Line
		if len(causes) > 1 {
			heading = append(heading, Labelled(Dim.Say("Cause"), Strong.Say(cause.Title())))
		}
		groups = append(groups, slices.Concat(heading, Remedy("Fix", cause.Remedy), Evidence(cause)))
	}
	switch {
	case len(causes) > width:
		groups = append(groups, []Line{Text(Dim.Say(fmt.Sprintf("It has %d more causes.", len(causes)-width)))})
	case len(causes) > 0 || d.Loading:
	case d.State == model.Queued:
		groups = append(groups, turn(r, d))
	default:
		groups = append(groups, []Line{Text(Dim.Say("It is moving: nothing is known to hold it up."))})
	}
	return Paragraphs(groups...)
}

// turn says what a queued object is in line for.
func turn(r *model.Report, d *model.Deletion) []Line {
	for _, queue := range r.Queues {
		if slices.ContainsFunc(queue.Stages, func(stage model.Stage) bool { return slices.Contains(stage.Refs, d.Ref) }) {
			return append([]Line{Text(Dim.Say("It is not being deleted yet, but is in the queue of " + queue.Cluster.String() + "."))}, Queue(r, queue)...)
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
		lines, label = append(lines, Labelled(label, heading, Plain.Say("  "+model.Few(names)))), Span{}
	}
	for _, fact := range r.Facts {
		if fact.Surprising && queued[fact.Ref.UID] {
			lines = append(lines, Labelled(label, Warning.Say(fmt.Sprintf("! %s, %s: %s", fact.Ref.Name, fact.Name, fact.Source))))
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
			forbidden = append(forbidden, gap.Resource)
		} else {
			broken = append(broken, gap.Resource)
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
		parts = append(parts, "cannot read "+model.Few(broken))
	}
	if len(forbidden) > 0 {
		parts = append(parts, "not allowed to list or watch "+model.Few(forbidden))
	}
	return strings.Join(parts, "; ")
}

// Orphan says why an object is one.
func Orphan(orphan model.Orphan) Line {
	judgement := string(orphan.Confidence)
	if orphan.Sweepable {
		judgement += ", safe to sweep"
	}
	return Text(Strong.Say(orphan.Ref.String()+": "), Warning.Say(orphan.Reason), Dim.Say("  ("+judgement+")"))
}

// Kinds counts objects by kind.
func Kinds(refs []model.Ref) string {
	return model.Few(count(refs, func(ref model.Ref) string { return ref.Kind }, model.Plural))
}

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
	return strings.Join(count(outcomes, func(o model.Outcome) string { return string(o.Result) }, func(n int, result string) string {
		return fmt.Sprint(n, " ", result)
	}), ", ")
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

// Entry tells of one past write.
func Entry(entry model.JournalEntry) []Line {
	lines := []Line{
		Text(Strong.Say(entry.Title)),
		Labelled(Dim.Say("When"), Plain.Say(entry.Time.UTC().Format(time.RFC3339)), Dim.Say("  ID "+entry.ID)),
		Labelled(Dim.Say("Context"), Plain.Say(entry.Context), Dim.Say("  "+entry.Server)),
	}
	if entry.Damage != "" {
		lines = append(lines, Labelled(Danger.Say("Damaged"), Plain.Say(entry.Damage)))
	}
	reported := map[model.UID]bool{}
	var results []Line
	for _, outcome := range entry.Outcomes {
		reported[outcome.Ref.UID], results = true, append(results, Outcome(outcome)...)
	}
	for _, task := range entry.Tasks {
		if !reported[task.Ref.UID] {
			results = append(results, Line{Lead: Warning.Say("? "), Spans: []Span{Plain.Say(task.Ref.String() + ": no result was recorded")}})
		}
	}
	return Paragraphs(lines, steps(entry.Tasks), results)
}
