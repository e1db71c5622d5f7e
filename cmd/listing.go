package cmd

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

// What a list shows before it folds, unless it is wide.
const (
	fewObjects = 3
	manyCauses = 50
)

// listWidth is that of the terminal, and in a pipe one that a ticket can take.
func listWidth(to io.Writer) int { return cmp.Or(terminalWidth(to), 160) }

// listLines has a summary, the clusters, and then the causes in the dashboard's order.
func (a *app) listLines(r *model.Report) []narrate.Line {
	deleting, stuck := r.Count()
	summary := fmt.Sprintf("%d deleting, %d stuck, %s", deleting, stuck, phrase.Plural(len(r.Causes), "cause"))
	groups := [][]narrate.Line{{narrate.Text(narrate.Strong.Say(summary))}, clusterLines(r)}

	listed := map[model.Handle]bool{}
	var moving []*model.Deletion
	for _, d := range r.Deletions {
		listed[d.Ref.Handle()] = true
		if d.State != model.Queued && d.Causes.Empty() {
			moving = append(moving, d)
		}
	}
	causes := model.MostUrgentFirst(r.Causes)
	if a.output != formatWide {
		causes = causes[:min(len(causes), manyCauses)]
	}
	for _, cause := range causes {
		held := slices.DeleteFunc(cause.Held.Deleting(), func(d *model.Deletion) bool { return !listed[d.Ref.Handle()] })
		groups = append(groups, append(a.causeLines(r, cause), a.deletionTable(r, endsFirst(held, cause))...))
	}
	if folded := len(r.Causes) - len(causes); folded > 0 {
		groups = append(groups, []narrate.Line{foldNote(phrase.Plural(folded, "more cause"))})
	}
	if len(moving) > 0 {
		heading := narrate.Text(narrate.Strong.Say("Moving: nothing is known to hold these up"))
		groups = append(groups, append([]narrate.Line{heading}, a.deletionTable(r, moving)...))
	}
	return narrate.Paragraphs(groups...)
}

func foldNote(what string) narrate.Line {
	return narrate.Text(narrate.Dim.Say("and " + what + ", which -o wide lists"))
}

// endsFirst puts both ends of a cause's chain where folding leaves them in sight: the deletion that
// somebody asked for, and an object that the cause holds directly.
func endsFirst(held []*model.Deletion, cause *model.Cause) []*model.Deletion {
	for _, end := range []*model.Deletion{cause.Direct[0], cause.Held.Tops()[0]} {
		if i := slices.Index(held, end); i > 0 {
			held = slices.Insert(slices.Delete(held, i, i+1), 0, end)
		}
	}
	return held
}

func clusterLines(r *model.Report) []narrate.Line {
	oldestFirst := slices.SortedStableFunc(slices.Values(r.Clusters), func(a, b model.Cluster) int {
		return r.ByHandle[a.Ref.Handle()].Since.Compare(r.ByHandle[b.Ref.Handle()].Since)
	})
	var lines []narrate.Line
	for _, c := range oldestFirst {
		d := r.ByHandle[c.Ref.Handle()]
		lines = append(lines, narrate.Text(
			narrate.Accent.Say(strings.TrimLeft(c.Ref.Context+" ", " ")),
			narrate.Strong.Say(c.Title+" cluster "+c.Ref.Path()+"  "),
			narrate.State(d),
			narrate.Dim.Say(" "+phrase.Age(r.Now, d.Since)+"  "),
			narrate.Plain.Say(c.Condition.Reason+"  "),
			narrate.Dim.Say(c.Condition.Message)))
		if queue := narrate.QueueSummary(r.Queue(c.Ref)); queue != "" {
			line := narrate.Labelled(narrate.Dim.Say("Queue"), narrate.Plain.Say(queue))
			lines = append(lines, narrate.Indent([]narrate.Line{line})...)
		}
	}
	return lines
}

func (a *app) causeLines(r *model.Report, cause *model.Cause) []narrate.Line {
	advice := narrate.Fixes(r, cause, a.output == formatWide)
	if a.output == formatWide {
		advice = append(advice, narrate.Evidence(r, cause)...)
	}
	return append([]narrate.Line{narrate.Heading(r, cause)}, narrate.Indent(advice)...)
}

func (a *app) deletionTable(r *model.Report, deletions []*model.Deletion) []narrate.Line {
	wide, shown := a.output == formatWide, deletions
	if !wide && len(deletions) > fewObjects+1 {
		shown = deletions[:fewObjects]
	}
	rows := [][]string{{"CONTEXT", "KIND", "NAME", "STATE", "AGE"}}
	for _, d := range shown {
		rows = append(rows, []string{d.Ref.Context, d.Ref.Kind, d.Ref.Path(), string(d.State), phrase.Age(r.Now, d.Since)})
	}
	rows = withoutEmptyContexts(rows)
	if wide {
		rows[0] = append(rows[0], "FINALIZERS", "POLICY", "RELEASE", "UID")
		for i, d := range shown {
			finalizers := cmp.Or(strings.Join(d.Finalizers, ","), "-")
			rows[i+1] = append(rows[i+1], finalizers, string(d.Propagation), cmp.Or(d.Release, "-"), string(d.Ref.UID))
		}
	} else {
		addFinalizers(rows, shown, listWidth(a.Out))
	}
	lines := table(rows)
	if folded := len(deletions) - len(shown); folded > 0 {
		lines = append(lines, foldNote(fmt.Sprint(folded, " more")))
	}
	return narrate.Indent(lines)
}

// addFinalizers gives a table a last column with those that fit, if there is room. No name is cut for it.
func addFinalizers(rows [][]string, deletions []*model.Deletion, width int) {
	const title, margins = "FINALIZERS", 4
	room := width - margins
	for _, line := range table(rows) {
		room = min(room, width-margins-ansi.StringWidth(line.String()))
	}
	if room < len(title) {
		return
	}
	rows[0] = append(rows[0], title)
	for i, d := range deletions {
		shown, rest := phrase.Fitting(d.Finalizers, room)
		shown = ansi.Truncate(phrase.Clean(shown), room-len(rest), "…")
		rows[i+1] = append(rows[i+1], cmp.Or(shown+rest, "-"))
	}
}
