package tui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

// column is a table's column. A section whose columns have no titles has no heading.
type column struct {
	title string
	holds content
	right bool
	// least is how narrow it may get. Zero means that it is never cut.
	least int
	// yields orders the columns that are dropped for lack of room, the highest first. Zero is never dropped.
	yields int
}

// content says how a column's text is cut. All but prose show what the filter matched.
type content int

const (
	prose content = iota
	anyName
	kindName
	// objectName is a kind and a name, or a finalizer.
	objectName
	nameList
)

var kindColumn = column{title: "KIND", holds: kindName, least: 12}

const (
	gutter = 3
	gap    = 2
)

// cut keeps the part of a text that tells the most.
func (c content) cut(text string, width int, types []*model.Type) string {
	if ansi.StringWidth(text) <= width {
		return text
	}
	kind, name, hasKind := strings.Cut(text, " ")
	switch {
	case c == kindName:
		return ansi.Truncate(shortKind(text, types), width, "…")
	case c == objectName && hasKind:
		kind = ansi.Truncate(shortKind(kind, types), width/2, "…")
		return kind + " " + shorten(name, width-ansi.StringWidth(kind)-1)
	case c == nameList:
		shown, rest := phrase.Fitting(strings.Split(text, ", "), width)
		return shorten(shown, width-len(rest)) + rest
	case c == prose:
		return ansi.Truncate(text, width, "…")
	}
	return shorten(text, width)
}

// shortKind is the name that kubectl would take for a kind, if that is shorter.
func shortKind(kind string, types []*model.Type) string {
	for _, t := range types {
		if t.Kind == kind && len(t.ShortNames) > 0 {
			return t.ShortNames[0]
		}
	}
	if strings.HasSuffix(kind, "WebhookConfiguration") {
		return "webhook"
	}
	return kind
}

// naturalWidths measures a sample of the rows, so that columns keep still as the table scrolls.
func naturalWidths(sections []section, rows []*row) [][]int {
	const sample, widestAge = 300, 6
	widths := make([][]int, len(sections))
	for i, s := range sections {
		widths[i] = make([]int, len(s.columns))
	}
	for i, r := range rows {
		if i > sample && i%(len(rows)/sample) != 0 {
			continue
		}
		for c, cell := range r.allCells(r.since) {
			col := sections[r.section].columns[c]
			if width := ansi.StringWidth(phrase.Clean(cell.Text)); width > 0 {
				widths[r.section][c] = max(widths[r.section][c], width, len(col.title))
			}
			if col.right {
				widths[r.section][c] = max(widths[r.section][c], widestAge)
			}
		}
	}
	return widths
}

// layOut drops and narrows columns until they fit. A dropped or empty one has no width.
func layOut(columns []column, natural []int, room int) []int {
	widths := make([]int, len(columns))
	for i, col := range columns {
		if widths[i] = natural[i]; col.least > 0 {
			widths[i] = min(natural[i], col.least)
		}
	}
	spare := func() int {
		left := room + gap
		for _, width := range widths {
			if width > 0 {
				left -= width + gap
			}
		}
		return left
	}
	for yields := 3; yields > 0 && spare() < 0; yields-- {
		for i, col := range columns {
			if col.yields == yields {
				widths[i] = 0
			}
		}
	}
	// What is spare goes round, to the columns that never yield before the others.
	for _, essential := range []bool{true, false} {
		for left, grew := spare(), true; left > 0 && grew; {
			grew = false
			for i, col := range columns {
				if left > 0 && widths[i] > 0 && widths[i] < natural[i] && (col.yields == 0) == essential {
					widths[i], left, grew = widths[i]+1, left-1, true
				}
			}
		}
	}
	return widths
}

// arrange fits cells to their columns.
func (l *listing) arrange(columns []column, widths []int, cells []narrate.Span, filter string) []narrate.Span {
	var spans []narrate.Span
	for i, cell := range cells {
		if widths[i] == 0 {
			continue
		}
		cell.Text = columns[i].holds.cut(phrase.Clean(cell.Text), widths[i], l.types)
		padding := narrate.Plain.Say(blank(widths[i] - ansi.StringWidth(cell.Text)))
		if len(spans) > 0 {
			spans = append(spans, narrate.Plain.Say(blank(gap)))
		}
		switch {
		case columns[i].right:
			spans = append(spans, padding, cell)
		case columns[i].holds != prose:
			spans = append(append(spans, highlight(cell, filter)...), padding)
		default:
			spans = append(spans, cell, padding)
		}
	}
	return spans
}
