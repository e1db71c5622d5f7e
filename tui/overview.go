package tui

import (
	"cmp"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

func overview() view {
	return view{
		sections: []section{
			{"Clusters deleting", []column{
				{name: true, least: 12}, {yields: 2}, {right: true}, {least: 18, yields: 1}, {least: 20}, {least: 24, yields: 3},
			}},
			{"Causes", []column{
				{title: "WAITING ON", name: true, least: 28}, {title: "BECAUSE", least: 26}, {title: "STATE", yields: 1},
				{title: "HOLDS", right: true}, {title: "OLDEST", right: true},
			}},
		},
		rows: func(s scene) []row {
			var rows []row
			for _, cluster := range s.report.Clusters {
				rows = append(rows, clusterRow(s, cluster))
			}
			for _, cause := range s.report.Causes {
				rows = append(rows, causeRow(s, cause))
			}
			return rows
		},
		empty: func(s scene) string {
			if deleting, _ := s.report.Count(); deleting > 0 {
				return model.Plural(deleting, "deletion") + " under way, and nothing is known to hold any up. Press 2 to see them."
			}
			return nothingDeleting
		},
	}
}

const nothingDeleting = "Nothing is being deleted. Press 6 to browse live objects, and start a deletion there."

func clusterRow(s scene, cluster model.Cluster) row {
	d := s.report.ByUID[cluster.Ref.UID]
	r := deletionRow(s, d)
	r.cells = func(now time.Time) []narrate.Span {
		return []narrate.Span{
			narrate.Strong.Say(cluster.Ref.Path()), narrate.Dim.Say(cluster.System), age(now, d.Since), narrate.Plain.Say(cluster.Condition.Reason),
			narrate.Plain.Say(narrate.QueueSummary(s.report.Queue(d.Ref.UID))), narrate.Dim.Say(cluster.Condition.Message),
		}
	}
	return r
}

func causeRow(s scene, cause *model.Cause) row {
	stuck := stuckAmong(cause.Direct)
	state := narrate.Warning.Say("waiting")
	// Where the cause holds only queued objects, it is their owners that are stuck.
	isStuck := len(stuck) > 0 || cause.Direct[0].State == model.Queued && len(stuckAmong(cause.Held)) > 0
	if isStuck {
		state = narrate.Danger.Say("stuck")
	}
	hold, shared := holdOf(cause)
	r := row{
		id: cause.ID, section: 1, calm: !isStuck, since: oldest(cause.Held), size: cause.Holds,
		terms:   append(groupTerms(cause.Title(), cause.Held), hold.Name),
		subject: cause.Subject, members: cause.Direct,
		targets: sync.OnceValue(func() []model.Ref { return refsOf(stuck) }),
		fix:     cause.Remedy.Command,
		open:    func() view { return causeView(cause.ID, cause.Title()) },
	}
	if cause.Subject.Name != "" {
		r.terms = append(r.terms, cause.Subject.String())
	}
	if cause.Subject.UID == "" {
		r.subject = cause.Direct[0].Ref
	}
	if shared {
		r.finalizer = hold.Name
	}
	r.cells = func(now time.Time) []narrate.Span {
		return []narrate.Span{narrate.Strong.Say(cause.Title()), narrate.Plain.Say(cause.Summary), state, narrate.Plain.Say(strconv.Itoa(cause.Holds)), age(now, r.since)}
	}
	r.detail = func(c detailContext) []narrate.Line {
		top := topOf(s.report, cause)
		fix := narrate.Remedy("Fix", cause.Remedy)
		if len(stuck) > 0 && hold.Name != "" {
			fix = append(fix, narrate.Labelled(narrate.Warning.Say("Or f"), narrate.Plain.Say(model.Sentences(
				"Remove "+hold.Name+" from "+model.Tally(refsOf(stuck))+".", hold.Entry.Cost(), "Cannot be undone."))))
		}
		tree := narrate.Chain{Report: s.report, Now: c.now, Cause: cause.ID, Width: 1}.Lines(top)
		return narrate.Paragraphs(tree, fix, slices.Concat(c.drain.lines(top.Ref.UID), narrate.Evidence(cause)))
	}
	return r
}

// holdOf returns the Hold that a cause explains, and whether it is the same one on all of its objects.
func holdOf(cause *model.Cause) (first model.ExplainedHold, shared bool) {
	shared = true
	for _, d := range cause.Direct {
		for _, hold := range d.Holds {
			if slices.ContainsFunc(hold.Waits, func(w model.Wait) bool { return w.Cause != nil && w.Cause.ID == cause.ID }) {
				if first.Name == "" {
					first = hold
				}
				shared = shared && hold.Name == first.Name
			}
		}
	}
	return first, shared
}

// topOf returns the deletion to tell a cause's story from: a cluster, or else the oldest that nothing waits for.
func topOf(r *model.Report, cause *model.Cause) *model.Deletion {
	awaited := map[model.UID]bool{}
	for _, d := range cause.Held {
		if slices.ContainsFunc(r.Clusters, func(c model.Cluster) bool { return c.Ref.UID == d.Ref.UID }) {
			return d
		}
		for _, ref := range d.WaitsFor {
			awaited[ref.UID] = true
		}
	}
	var top *model.Deletion
	for _, d := range cause.Held {
		if !awaited[d.Ref.UID] && (top == nil || d.Since.Before(top.Since)) {
			top = d
		}
	}
	return cmp.Or(top, cause.Held[0])
}

// causeView lists what a cause holds, and then its subject, which is often the thing to delete.
func causeView(id, title string) view {
	v := deletionsView("Held by "+title, "This cause holds nothing any more. Press esc to go back.", func(r *model.Report) []*model.Deletion {
		if cause := r.Cause(id); cause != nil {
			queued := slices.DeleteFunc(slices.Clone(cause.Direct), func(d *model.Deletion) bool { return d.State != model.Queued })
			return slices.Concat(cause.Held, queued)
		}
		return nil
	})
	held := v.rows
	v.ordered = true
	v.rows = func(s scene) []row {
		rows := held(s)
		if cause := s.report.Cause(id); cause != nil && cause.Subject.UID != "" && s.report.ByUID[cause.Subject.UID] == nil {
			rows = append(rows, subjectRow(cause))
		}
		return rows
	}
	return v
}

func subjectRow(cause *model.Cause) row {
	ref := cause.Subject
	return row{
		id: string(ref.UID), terms: []string{ref.String()}, subject: ref, targets: one(ref), calm: true,
		fix: cause.Remedy.Command,
		cells: func(time.Time) []narrate.Span {
			return []narrate.Span{narrate.Plain.Say(ref.Kind), narrate.Strong.Say(ref.Path()), narrate.Accent.Say("cause")}
		},
		detail: func(detailContext) []narrate.Line {
			heading := narrate.Text(narrate.Strong.Say(ref.String()+"  "), narrate.Warning.Say(cause.Summary))
			return narrate.Paragraphs([]narrate.Line{heading}, narrate.Remedy("Fix", cause.Remedy), narrate.Evidence(cause))
		},
	}
}
