package tui

import (
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

func overview() view {
	return view{
		sections: []section{
			{"Clusters deleting", []column{
				{holds: anyName, least: 12}, {yields: 2}, {right: true},
				{least: 18, yields: 1}, {least: 20}, {least: 24, yields: 3},
			}},
			{"Causes", []column{
				{title: "WAITING ON", holds: objectName, least: 28},
				{title: "BECAUSE", least: 26},
				{title: "STATE", yields: 1},
				{title: "HOLDS", right: true},
				{title: "OLDEST", right: true},
			}},
		},
		rows: func(s scene) []row {
			var rows []row
			for _, cluster := range s.report.Clusters {
				rows = append(rows, clusterRow(s, cluster))
			}
			for _, cause := range model.MostUrgentFirst(s.report.Causes) {
				rows = append(rows, causeRow(s, cause))
			}
			for _, guard := range s.report.Reminders() {
				rows = append(rows, guardRow(s, guard))
			}
			return append(rows, contextRows(s.report)...)
		},
		empty: func(s scene) string {
			if deleting, _ := s.report.Count(); deleting > 0 {
				return phrase.Plural(deleting, "deletion") + " under way, and nothing is known to hold any up. Press 2 to see them."
			}
			return nothingDeleting
		},
	}
}

// causesSection follows that of the clusters.
const causesSection = 1

const nothingDeleting = "Nothing is being deleted. Press 6 to browse live objects, and start a deletion there."

func clusterRow(s scene, cluster model.Cluster) row {
	d := s.report.ByHandle[cluster.Ref.Handle()]
	r := deletionRow(s, d, path{})
	r.cells = func(now time.Time) []narrate.Span {
		return []narrate.Span{
			narrate.Strong.Say(cluster.Ref.Path()),
			narrate.Dim.Say(cluster.Title),
			age(now, d.Since),
			narrate.Plain.Say(cluster.Condition.Reason),
			narrate.Plain.Say(narrate.QueueSummary(s.report.Queue(d.Ref))),
			narrate.Dim.Say(cluster.Condition.Message),
		}
	}
	return r
}

// guardRow sorts last, so that the cursor does not start on a fix that would block deletions again.
func guardRow(s scene, guard *model.Cause) row {
	r := subjectRow(s, guard)
	r.id, r.section, r.since = guard.ID, causesSection, s.report.Now.Add(time.Hour)
	r.cells = func(time.Time) []narrate.Span {
		return []narrate.Span{
			narrate.Strong.Say(guard.Subject.String()),
			narrate.Plain.Say(narrate.Summary(s.report, guard)),
			narrate.Warning.Say(string(guard.Class())),
		}
	}
	return r
}

// subjectRow is the object that a cause is about.
func subjectRow(s scene, cause *model.Cause) row {
	ref := cause.Subject
	return row{
		id:       idOf(ref),
		context:  ref.Context,
		terms:    []string{ref.String()},
		notStuck: true,
		subject:  ref,
		targets:  one(ref),
		report:   s.report,
		causes:   just(cause),
		cells: func(time.Time) []narrate.Span {
			return []narrate.Span{narrate.Plain.Say(ref.Kind), narrate.Strong.Say(ref.Path()), narrate.Accent.Say("cause")}
		},
		detail: func(c detailContext) []narrate.Line {
			return narrate.Paragraphs(c.why(s.report).Remedy(cause), c.why(s.report).Grounds(cause))
		},
	}
}
