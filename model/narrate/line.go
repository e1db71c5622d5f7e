// Package narrate puts reports and plans into words, once for the dashboard and the commands.
// Its text comes from the cluster as it is: whoever shows it has to clean it.
package narrate

import "strings"

// Role is what a piece of text is for. A theme gives each a look.
type Role int

// The roles.
const (
	Plain Role = iota
	Dim
	Strong
	Accent
	Good
	Warning
	Danger
	Code
)

// Span is text with one role.
type Span struct {
	Text string
	Role Role
}

// Say returns text in this role.
func (r Role) Say(text string) Span { return Span{text, r} }

// Line may be wrapped. What is wrapped lines up after the Lead.
type Line struct {
	Lead  Span
	Spans []Span
	// Whole keeps a command line program from wrapping it.
	Whole bool
}

// Text is a Line with no Lead.
func Text(spans ...Span) Line { return Line{Spans: spans} }

// labelWidth lines up the text after short labels.
const labelWidth = 9

// Labelled is a Line that starts with a label, which may be empty.
func Labelled(label Span, spans ...Span) Line {
	label.Text += strings.Repeat(" ", max(labelWidth-len(label.Text), 1))
	return Line{Lead: label, Spans: spans}
}

func (l Line) String() string {
	var text strings.Builder
	text.WriteString(l.Lead.Text)
	for _, span := range l.Spans {
		text.WriteString(span.Text)
	}
	return text.String()
}

// Paragraphs joins groups of lines, with an empty line between those that have any.
func Paragraphs(groups ...[]Line) []Line {
	var lines []Line
	for _, group := range groups {
		if len(lines) > 0 && len(group) > 0 {
			lines = append(lines, Line{})
		}
		lines = append(lines, group...)
	}
	return lines
}

// Bar shows a fraction.
func Bar(done, total, width int) []Span {
	filled := width * done / max(total, 1)
	return []Span{Good.Say(strings.Repeat("█", filled)), Dim.Say(strings.Repeat("░", width-filled))}
}

// node is a line with others below it.
type node struct {
	spans    []Span
	children []node
}

func (n node) after(spans []Span) node { return node{append(spans, n.spans...), n.children} }

// maxIndent keeps a very deep tree on the screen.
const maxIndent = 48

// draw appends the tree's lines. Lip Gloss draws a tree as one string, which could not be wrapped under its branches.
func (n node) draw(lines []Line, lead, below string) []Line {
	lines = append(lines, Line{Lead: Dim.Say(lead), Spans: n.spans})
	if len([]rune(below)) > maxIndent {
		below = "… "
	}
	for i, child := range n.children {
		branch, rest := "├─ ", "│  "
		if i == len(n.children)-1 {
			branch, rest = "╰─ ", "   "
		}
		lines = child.draw(lines, below+branch, below+rest)
	}
	return lines
}

// IsCommand reports whether the line is one to paste, which a line break would spoil.
func (l Line) IsCommand() bool { return len(l.Spans) == 1 && l.Spans[0].Role == Code }

// Indent moves lines to the right.
func Indent(lines []Line) []Line {
	for i := range lines {
		lines[i].Lead.Text = "  " + lines[i].Lead.Text
	}
	return lines
}
