package tui

import (
	"cmp"
	"maps"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
)

// selection is what a write is aimed at: the marked rows, or else the one under the cursor.
type selection struct {
	targets []model.Ref
	// finalizer is set when every row offers the same one.
	finalizer string
	sweep     bool
	// hidden counts the marks that the filter hides.
	hidden int
	// elsewhere counts the targets that are left for later, since one Plan writes to one cluster.
	elsewhere int
}

func (p *page) selection(action model.Action) selection {
	rows := []*row{p.selected()}
	if len(p.marks) > 0 {
		rows = slices.Collect(maps.Values(p.marks))
	}
	s := selection{finalizer: rows[0].finalizer}
	for _, r := range rows {
		s.targets = append(s.targets, r.aim(action)()...)
		s.sweep = s.sweep || r.sweep
		if r.finalizer != s.finalizer {
			s.finalizer = ""
		}
		if _, shown := p.listing.place[r.id]; !shown {
			s.hidden++
		}
	}
	slices.SortFunc(s.targets, func(a, b model.Ref) int {
		return cmp.Or(cmp.Compare(a.Context, b.Context), cmp.Compare(a.Path(), b.Path()), cmp.Compare(a.UID, b.UID))
	})
	s.targets = slices.Compact(s.targets)
	isElsewhere := func(ref model.Ref) bool { return ref.Context != s.targets[0].Context }
	if end := slices.IndexFunc(s.targets, isElsewhere); end > 0 {
		s.targets, s.elsewhere = s.targets[:end], len(s.targets)-end
	}
	return s
}

func (s selection) warnings() []string {
	var warnings []string
	if s.hidden > 0 {
		warnings = append(warnings, "This includes "+phrase.Plural(s.hidden, "marked row")+" that the filter hides.")
	}
	if s.elsewhere > 0 {
		warnings = append(warnings, "This is for one context. It leaves "+phrase.Plural(s.elsewhere, "marked object")+
			" in others marked, for the same key afterwards.")
	}
	return warnings
}

// unmark clears the marks that a Plan has dealt with, which are those of its context.
func (p *page) unmark(plan *model.Plan) {
	maps.DeleteFunc(p.marks, func(_ string, r *row) bool {
		aim := r.aim(plan.Intent.Action)
		return aim == nil || slices.ContainsFunc(aim(), func(ref model.Ref) bool {
			return ref.Context == plan.Origin.Label
		})
	})
}
