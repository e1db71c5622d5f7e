package tui

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/themes"
)

// The roles that only the dashboard has.
const (
	roleBorder = narrate.Code + 1 + iota
	roleBadge
	roleMatch
)

// Painter is the one way from text to a terminal. It cleans all that it paints.
type Painter struct {
	// A style's escape sequences are worked out once: a frame has thousands of spans.
	plain, selected []ink
}

type ink struct{ on, off string }

// NewPainter paints in a theme.
func NewPainter(t themes.Theme) Painter {
	mix := func(style lipgloss.Style) ink {
		on, off, _ := strings.Cut(style.Render("X"), "X")
		return ink{on, off}
	}
	var p Painter
	for _, style := range []lipgloss.Style{
		t.Plain, t.Dim, t.Strong, t.Accent, t.Good, t.Warning, t.Danger, t.Code, t.Border, t.Badge, t.Match,
	} {
		p.plain, p.selected = append(p.plain, mix(style)), append(p.selected, mix(style.Inherit(t.Cursor)))
	}
	return p
}

// Line paints a line whole, for a terminal to wrap.
func (p Painter) Line(line narrate.Line) string { return p.paint(line.Lead) + p.paint(line.Spans...) }

func (p Painter) paint(spans ...narrate.Span) string { return paintWith(p.plain, spans) }

func paintWith(inks []ink, spans []narrate.Span) string {
	var painted strings.Builder
	for _, span := range spans {
		if span.Text != "" {
			painted.WriteString(inks[span.Role].on + phrase.Clean(span.Text) + inks[span.Role].off)
		}
	}
	return painted.String()
}

// fit cuts or pads painted text to a width.
func fit(painted string, width int) string {
	if ansi.StringWidth(painted) > width {
		painted = ansi.Truncate(painted, width, "…")
	}
	return painted + blank(width-ansi.StringWidth(painted))
}

func blank(width int) string { return strings.Repeat(" ", max(width, 0)) }

// ends puts two pieces at the ends of a line. The left one gives way.
func ends(left, right string, width int) string {
	return fit(fit(left, width-ansi.StringWidth(right)-1)+" "+right, width)
}

// shorten cuts the middle out of a name, since it is the end that tells it from its siblings.
func shorten(name string, width int) string {
	full := ansi.StringWidth(name)
	if full <= width {
		return name
	}
	head := ansi.Truncate(name, (width-1)/3, "") + "…"
	for cut := full - width + ansi.StringWidth(head); ; cut++ {
		if short := head + ansi.TruncateLeft(name, cut, ""); ansi.StringWidth(short) <= width || cut > full {
			return short
		}
	}
}

// Wrap paints lines into rows of at most a width, breaking at spaces where it can.
// ansi.Wrap would also break at each hyphen, and so in the middle of most names.
func (p Painter) Wrap(lines []narrate.Line, width int) []string {
	var rows []string
	for _, line := range lines {
		lead := p.paint(line.Lead)
		indent := min(ansi.StringWidth(lead), width/2)
		row, used := lead, ansi.StringWidth(lead)
		newRow := func() { rows, row, used = append(rows, row), p.paint(continued(line.Lead, indent)), indent }
		for _, span := range line.Spans {
			var run strings.Builder
			flush := func() { row += p.paint(span.Role.Say(run.String())); run.Reset() }
			for word := range strings.SplitAfterSeq(phrase.Clean(span.Text), " ") {
				size := ansi.StringWidth(strings.TrimSuffix(word, " "))
				if used+size > width && size > 0 && (size <= width-indent || used >= width) {
					flush()
					newRow()
				}
				for used+ansi.StringWidth(strings.TrimSuffix(word, " ")) > width && strings.TrimSpace(word) != "" {
					head := ansi.Truncate(word, width-used, "")
					run.WriteString(head)
					word = word[len(head):]
					flush()
					newRow()
				}
				if used >= width {
					continue
				}
				word = ansi.Truncate(word, width-used, "")
				run.WriteString(word)
				used += ansi.StringWidth(word)
			}
			flush()
		}
		rows = append(rows, row)
	}
	return rows
}

// continued is what stands below a Lead: the branches of a tree go on, and a label does not.
func continued(lead narrate.Span, width int) narrate.Span {
	branches := strings.Map(func(r rune) rune {
		if r == '│' || r == '├' {
			return '│'
		}
		return ' '
	}, lead.Text)
	return lead.Role.Say(fit(ansi.Truncate(branches, width, ""), width))
}

// box frames rows to an exact size. The note goes at the right of its lower edge.
func (p Painter) box(title narrate.Span, note string, rows []string, width, height int) []string {
	edge := func(text string) string { return p.paint(roleBorder.Say(text)) }
	rule := func(taken int) string { return strings.Repeat("─", max(width-taken, 0)) }
	title.Text = shorten(phrase.Clean(title.Text), width-6)
	framed := []string{edge("╭─ ") + p.paint(title) + edge(" "+rule(ansi.StringWidth(title.Text)+5)+"╮")}
	for i := range height - 2 {
		row := ""
		if i < len(rows) {
			row = rows[i]
		}
		framed = append(framed, edge("│")+fit(row, width-2)+edge("│"))
	}
	if note != "" {
		note = " " + note + " "
	}
	return append(framed, edge("╰"+rule(ansi.StringWidth(note)+3))+p.paint(narrate.Dim.Say(note))+edge("─╯"))
}

// inset leaves a space between rows and their box.
func inset(rows []string) []string {
	moved := make([]string, len(rows))
	for i, row := range rows {
		moved[i] = " " + row
	}
	return moved
}
