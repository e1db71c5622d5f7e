package tui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

func objectsView() view {
	return deletionsView("Objects", nothingDeleting, func(r *model.Report) []*model.Deletion {
		return slices.DeleteFunc(slices.Clone(r.Deletions), func(d *model.Deletion) bool { return d.State == model.Queued })
	})
}

// deletionsView is a table of the deletions that pick finds in each Report.
func deletionsView(title, empty string, pick func(*model.Report) []*model.Deletion) view {
	return view{
		sections: []section{{title, []column{
			{title: "KIND", name: true, least: 12}, {title: "NAME", name: true, least: 24}, {title: "STATE"}, {title: "AGE", right: true},
			{title: "POLICY", yields: 2}, {title: "FINALIZERS", name: true, least: 18, yields: 1}, {title: "RELEASE", name: true, least: 8, yields: 3},
		}}},
		rows: func(s scene) []row {
			deletions := pick(s.report)
			rows := make([]row, len(deletions))
			for i, d := range deletions {
				rows[i] = deletionRow(s, d)
			}
			return rows
		},
		empty: always(empty),
	}
}

func deletionRow(s scene, d *model.Deletion) row {
	r := row{
		id: string(d.Ref.UID), terms: termsOf(d.Object, d.Finalizers, d.Package), calm: d.State != model.Stuck,
		since: d.Since, size: len(d.WaitsFor), subject: d.Ref, targets: one(d.Ref),
		cells: func(now time.Time) []narrate.Span {
			return []narrate.Span{
				narrate.Plain.Say(d.Ref.Kind), narrate.Strong.Say(d.Ref.Path()), narrate.State(d), age(now, d.Since),
				narrate.Dim.Say(string(d.Propagation)), narrate.Plain.Say(strings.Join(d.Finalizers, ", ")), narrate.Dim.Say(cmp.Or(d.Release, d.Chart)),
			}
		},
		detail: func(c detailContext) []narrate.Line {
			return append(c.drain.lines(d.Ref.UID), narrate.Why(s.report, d, c.now, 3)...)
		},
		fix: func() string {
			if causes := s.report.RootCauses(d); len(causes) > 0 {
				return causes[0].Remedy.Command.String()
			}
			return ""
		},
	}
	if len(d.WaitsFor) > 0 {
		r.open = func() view { return chainView(d.Ref) }
	}
	return r
}

// chainView is one step along a chain.
func chainView(from model.Ref) view {
	return deletionsView(from.String()+" waits for", "It waits for no other object now. Press esc to go back.", func(r *model.Report) []*model.Deletion {
		var next []*model.Deletion
		if d := r.ByUID[from.UID]; d != nil {
			for _, ref := range d.WaitsFor {
				next = append(next, r.ByUID[ref.UID])
			}
		}
		return next
	})
}
