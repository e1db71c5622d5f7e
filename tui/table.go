package tui

import (
	"fmt"
	"sort"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/limbo/limbo/model/narrate"
)

// sectionRows returns the range of the shown rows that is in a section.
func (l *listing) sectionRows(section int) (from, to int) {
	start := func(section int) int {
		return sort.Search(len(l.shown), func(i int) bool { return l.shown[i].section >= section })
	}
	return start(section), start(section + 1)
}

// chrome is the lines that a section takes besides its rows.
func (s section) chrome() int {
	if s.columns[len(s.columns)-1].title == "" {
		return 2
	}
	return 3
}

// heights shares out the lines between the sections. The last is always drawn, and takes what is left.
func (p *page) heights(total int) []int {
	heights := make([]int, len(p.sections))
	last := len(heights) - 1
	for i, s := range p.sections[:last] {
		if from, to := p.listing.sectionRows(i); to > from {
			heights[i] = s.chrome() + min(to-from, max((total-5)/3, 1))
			total -= heights[i]
		}
	}
	heights[last] = total
	return heights
}

// wantedHeight is how many lines would show every row.
func (p *page) wantedHeight() int {
	wanted := 0
	for i, s := range p.sections {
		if from, to := p.listing.sectionRows(i); to > from || i == len(p.sections)-1 {
			wanted += s.chrome() + max(to-from, 1)
		}
	}
	return wanted
}

// draw draws the tables. An empty last section shows the message.
func (p *page) draw(painter Painter, now time.Time, message string, width, height int) []string {
	var lines []string
	for i, height := range p.heights(height) {
		s := p.sections[i]
		from, to := p.listing.sectionRows(i)
		if height == 0 {
			continue
		}
		if from == to {
			text := painter.Wrap([]narrate.Line{narrate.Text(narrate.Dim.Say(message))}, width-4)
			lines = append(lines, painter.box(narrate.Strong.Say(s.title), "", inset(text), width, height)...)
			continue
		}
		widths, visible := layOut(s.columns, p.listing.widths[i], width-3-gutter), height-s.chrome()
		if at := p.listing.place[p.cursor] - from; at >= 0 && at < to-from {
			p.offsets[i] = min(max(p.offsets[i], at-visible+1), at)
		}
		p.offsets[i] = max(min(p.offsets[i], to-from-visible), 0)

		var rows []string
		if s.chrome() == 3 {
			titles := make([]narrate.Span, len(s.columns))
			for c, col := range s.columns {
				titles[c] = narrate.Dim.Say(col.title)
			}
			rows = append(rows, blank(gutter)+painter.paint(p.listing.arrange(s.columns, widths, titles, "")...))
		}
		for _, r := range p.listing.shown[from+p.offsets[i] : min(from+p.offsets[i]+visible, to)] {
			rows = append(rows, p.drawRow(painter, r, now, widths, width-2))
		}
		note := ""
		if to-from > visible {
			note = fmt.Sprintf("%d–%d of %d", p.offsets[i]+1, p.offsets[i]+visible, to-from)
		}
		lines = append(lines, painter.box(narrate.Strong.Say(s.title), note, rows, width, height)...)
	}
	return lines
}

func (p *page) drawRow(painter Painter, r *row, now time.Time, widths []int, width int) string {
	cells, columns := r.allCells(now), p.sections[r.section].columns
	pointer, mark, inks := narrate.Plain.Say(" "), narrate.Plain.Say("  "), painter.plain
	if r == p.selected() {
		pointer, inks = narrate.Accent.Say("▸"), painter.selected
	}
	if p.marks[r.id] != nil {
		mark = narrate.Warning.Say("● ")
	}
	if r.finished {
		mark = narrate.Good.Say("✓ ")
		for i := range cells {
			if cells[i].Role = narrate.Dim; columns[i].title == "STATE" {
				cells[i] = narrate.Good.Say("done")
			}
		}
	}
	arranged := p.listing.arrange(columns, widths, cells, p.listing.words)
	painted := paintWith(inks, append([]narrate.Span{pointer, mark}, arranged...))
	return painted + paintWith(inks, []narrate.Span{narrate.Plain.Say(blank(width - ansi.StringWidth(painted)))})
}
