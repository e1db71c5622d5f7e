package tui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
)

// order is how a table is sorted.
type order int

const (
	// natural is a view's own order, or else the stuck rows first and the oldest of those.
	natural order = iota
	byName
	newestFirst
	largestFirst
	orders
)

func (o order) String() string { return [...]string{"", "by name", "newest first", "largest first"}[o] }

// criteria are what the user has asked of a table.
type criteria struct {
	filter    string
	stuckOnly bool
	order     order
}

// listing is a view's rows for one scene and one set of criteria. It is immutable.
type listing struct {
	criteria
	// words are those of the filter that are no qualifiers.
	words string
	all   []row
	shown []*row
	// place finds a row among those shown, and widths holds what each section's columns would like.
	place  map[string]int
	widths [][]int
	// types give kinds their short names.
	types []*model.Type
}

// withFinished keeps the rows that have just ended where they were, so that they are seen to end.
func withFinished(rows, before []row, finished []*model.Object) []row {
	if len(finished) == 0 {
		return rows
	}
	ended, present := map[model.Handle]bool{}, make(map[string]bool, len(rows))
	for _, o := range finished {
		ended[o.Handle()] = true
	}
	for _, r := range rows {
		present[r.id] = true
	}
	hasEnded := func(d *model.Deletion) bool { return ended[d.Ref.Handle()] }
	merged := make([]row, 0, len(rows)+len(finished))
	for i, r := range before {
		justEnded := ended[r.subject.Handle()] || slices.ContainsFunc(r.members, hasEnded)
		if present[r.id] || !justEnded {
			continue
		}
		// The rows that are still there fill the places above the one that has ended.
		above := min(max(i-len(merged), 0), len(rows))
		merged = append(merged, rows[:above]...)
		rows = rows[above:]
		r.finished = true
		merged = append(merged, r)
	}
	return append(merged, rows...)
}

// match holds what a row is first sorted by. Rows are large, and to read each again and again would miss the cache.
type match struct{ index, section, score int }

func list(v view, all []row, s criteria, report *model.Report) *listing {
	q := parseQuery(s.filter, report.Now)
	l := &listing{criteria: s, words: strings.Join(q.words, " "), all: all, types: report.Types}
	scores := score(all, l.words)
	matches := make([]match, 0, len(all))
	for i := range all {
		if scores[i] != noMatch && (!s.stuckOnly || !all[i].notStuck) && q.admits(&all[i]) {
			matches = append(matches, match{index: i, section: all[i].section, score: scores[i]})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		if ranked := cmp.Or(a.section-b.section, b.score-a.score); ranked != 0 {
			return ranked
		}
		return cmp.Or(compare(&all[a.index], &all[b.index], s.order, v.ordered), a.index-b.index)
	})
	l.shown, l.place = make([]*row, len(matches)), make(map[string]int, len(matches))
	for place, m := range matches {
		l.shown[place], l.place[all[m.index].id] = &all[m.index], place
	}
	l.widths = naturalWidths(v.sections, l.shown)
	return l
}

func compare(a, b *row, o order, ordered bool) int {
	switch {
	case o == byName:
		return cmp.Compare(a.terms[0], b.terms[0])
	case o == newestFirst:
		return b.since.Compare(a.since)
	case o == largestFirst:
		return b.size - a.size
	case ordered:
		return 0
	case a.notStuck && !b.notStuck:
		return 1
	case b.notStuck && !a.notStuck:
		return -1
	}
	return a.since.Compare(b.since)
}
