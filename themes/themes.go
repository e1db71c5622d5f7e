// Package themes gives each role a look. Colour never carries meaning alone, so none is a theme too.
package themes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
)

// Theme holds a style for each role.
type Theme struct {
	Plain, Dim, Strong, Accent, Good, Warning, Danger, Code lipgloss.Style
	// Border draws boxes, Badge the program's name, and Match what a filter found.
	Border, Badge, Match lipgloss.Style
	// Cursor is laid under the other styles, on the selected row.
	Cursor lipgloss.Style
}

// Name chooses a theme.
type Name string

// The themes.
const (
	Auto         Name = "auto"
	Dark         Name = "dark"
	Light        Name = "light"
	HighContrast Name = "high-contrast"
	None         Name = "none"
)

// Names lists every theme.
var Names = []Name{Auto, Dark, Light, HighContrast, None}

// Parse reads a theme's name in any letter case.
func Parse(text string) (Name, error) {
	if name := Name(strings.ToLower(text)); slices.Contains(Names, name) {
		return name, nil
	}
	return "", fmt.Errorf("unknown theme %q: use auto, dark, light, high-contrast or none", text)
}

// palette holds ANSI 256 colours. Text keeps the terminal's own.
type palette struct {
	dim, accent, good, warning, danger, code, border, cursor, onAccent lipgloss.Color
}

var (
	dark = palette{
		dim:      "245",
		accent:   "111",
		good:     "114",
		warning:  "179",
		danger:   "210",
		code:     "116",
		border:   "240",
		cursor:   "237",
		onAccent: "233",
	}
	light = palette{
		dim:      "242",
		accent:   "25",
		good:     "28",
		warning:  "130",
		danger:   "160",
		code:     "30",
		border:   "249",
		cursor:   "254",
		onAccent: "231",
	}

	contrastOnDark = palette{
		dim:      "253",
		accent:   "51",
		good:     "46",
		warning:  "226",
		danger:   "213",
		code:     "159",
		border:   "231",
		cursor:   "19",
		onAccent: "16",
	}
	contrastOnLight = palette{
		dim:      "235",
		accent:   "18",
		good:     "22",
		warning:  "94",
		danger:   "124",
		code:     "17",
		border:   "16",
		cursor:   "228",
		onAccent: "231",
	}
)

// New returns a theme for a renderer's terminal, which drops all styling under NO_COLOR.
func New(name Name, terminal *lipgloss.Renderer) Theme {
	var p palette
	switch {
	case name == None:
		return Theme{}
	case name == HighContrast && terminal.HasDarkBackground():
		p = contrastOnDark
	case name == HighContrast:
		p = contrastOnLight
	case name == Light || name != Dark && !terminal.HasDarkBackground():
		p = light
	default:
		p = dark
	}
	plain := terminal.NewStyle()
	return Theme{
		Plain:   plain,
		Dim:     plain.Foreground(p.dim),
		Strong:  plain.Bold(true),
		Accent:  plain.Foreground(p.accent).Bold(true),
		Good:    plain.Foreground(p.good),
		Warning: plain.Foreground(p.warning),
		Danger:  plain.Foreground(p.danger).Bold(true),
		Code:    plain.Foreground(p.code),
		Border:  plain.Foreground(p.border),
		Badge:   plain.Foreground(p.onAccent).Background(p.accent).Bold(true),
		Match:   plain.Foreground(p.accent).Bold(true).Underline(true),
		Cursor:  plain.Background(p.cursor),
	}
}
