package tui

import (
	"math"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/limbo/limbo/model/narrate"
)

var movementKeys = []string{"j", "k", "g", "G", "down", "up", "home", "end", "pgdown", "pgup", "ctrl+f", "ctrl+b"}

// distance is how far down a key moves.
func distance(key string, page int) int {
	switch key {
	case "j", "down":
		return 1
	case "k", "up":
		return -1
	case "pgdown", "ctrl+f":
		return page
	case "pgup", "ctrl+b":
		return -page
	case "G", "end":
		return math.MaxInt32
	case "g", "home":
		return -math.MaxInt32
	}
	return 0
}

// window returns the rows of some lines that show at a scroll offset, which it keeps in range,
// and a note of what does not show. It wraps no more lines than it has to.
func window(p Painter, lines []narrate.Line, offset *int, width, height int) (rows []string, note string) {
	*offset = max(*offset, 0)
	for i := 0; i < len(lines) && len(rows) <= *offset+height; i++ {
		rows = append(rows, p.Wrap(lines[i:i+1], width)...)
	}
	*offset = max(min(*offset, len(rows)-height), 0)
	switch above, below := *offset > 0, len(rows) > *offset+height; {
	case above && below:
		note = "↑↓ more"
	case above:
		note = "↑ more"
	case below:
		note = "↓ more"
	}
	return rows[*offset:min(*offset+height, len(rows))], note
}

// briefCommand keeps a long command from pushing what matters out of a box. The key copies it whole.
func briefCommand(lines []narrate.Line, command, key string, boxWidth int) []narrate.Line {
	const margins = 16
	width, more := boxWidth-margins, "… ("+key+" copies it all)"
	at := slices.IndexFunc(lines, func(line narrate.Line) bool {
		return slices.Equal(line.Spans, []narrate.Span{narrate.Code.Say(command)})
	})
	if at < 0 || len(command) <= 2*width {
		return lines
	}
	lines = slices.Clone(lines)
	lines[at].Spans = []narrate.Span{narrate.Code.Say(ansi.Truncate(command, width-len(more), "")), narrate.Dim.Say(more)}
	return lines
}
