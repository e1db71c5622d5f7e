package cmd

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/charmbracelet/lipgloss"
	"github.com/spf13/cobra"
	"golang.org/x/term"
	"sigs.k8s.io/yaml"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/themes"
	"github.com/limbo/limbo/tui"
)

// format is the value of -o.
type format string

const (
	formatText     format = ""
	formatJSON     format = "json"
	formatYAML     format = "yaml"
	formatWide     format = "wide"
	formatName     format = "name"
	formatMarkdown format = "markdown"
)

func (f format) structured() bool { return f == formatJSON || f == formatYAML }

// formats annotates a command with the formats that it takes besides JSON and YAML.
func formats(others ...format) map[string]string {
	annotations := map[string]string{}
	for _, other := range others {
		annotations["formats"] += " " + string(other)
	}
	return annotations
}

func formatsOf(command *cobra.Command) []string {
	return strings.Fields("json yaml" + command.Annotations["formats"])
}

func (a *app) checkFormat(command *cobra.Command) error {
	if taken := formatsOf(command); a.output != formatText && !slices.Contains(taken, string(a.output)) {
		return fmt.Errorf("-o takes one of %s here, not %q", strings.Join(taken, ", "), a.output)
	}
	return nil
}

func isTerminal[Stream any](stream Stream) bool {
	file, isFile := any(stream).(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// encode prints a value as YAML if that was asked for, and else as JSON.
func (a *app) encode(value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// JSON lets some characters through that a terminal would act on.
	unsafe := func(r rune) bool { return r != '\n' && phrase.Unsafe(r) }
	encoded := phrase.Escape(text.String(), unsafe)
	if a.output == formatYAML {
		converted, err := yaml.JSONToYAML([]byte(encoded))
		if err != nil {
			return err
		}
		encoded = phrase.Escape(string(converted), unsafe)
	}
	_, err := io.WriteString(a.Out, encoded)
	return err
}

// terminalWidth is 0 for anything but a terminal.
func terminalWidth(to io.Writer) int {
	file, isFile := to.(*os.File)
	if !isFile {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return width
}

// print writes lines. On a terminal they are in colour, and wrapped.
func (a *app) print(to io.Writer, lines ...narrate.Line) error {
	return a.printWithin(terminalWidth(to), to, lines)
}

// printWithin wraps to a width, unless that is 0. It never breaks a command or a row of a table.
func (a *app) printWithin(width int, to io.Writer, lines []narrate.Line) error {
	const narrowest = 40
	var theme themes.Theme
	if isTerminal(to) {
		theme = themes.New(a.theme, lipgloss.DefaultRenderer())
	}
	painter, buffered := tui.NewPainter(theme), bufio.NewWriter(to)
	for _, line := range lines {
		rows := []string{painter.Line(line)}
		if width > 0 && !line.IsCommand() && !line.Whole {
			rows = painter.Wrap([]narrate.Line{line}, max(width, narrowest))
		}
		for _, row := range rows {
			fmt.Fprintln(buffered, strings.TrimRight(row, " "))
		}
	}
	return buffered.Flush()
}

// remark writes progress and warnings, which are no reason to fail if they cannot be written.
func (a *app) remark(text string) { fmt.Fprintln(a.Err, phrase.Clean(text)) }

// table lines up cells. The first row is drawn as the heading.
func table(rows [][]string) []narrate.Line {
	var text strings.Builder
	writer := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = phrase.Clean(cell)
		}
		fmt.Fprintln(writer, strings.Join(cells, "\t"))
	}
	_ = writer.Flush()
	var lines []narrate.Line
	role := narrate.Dim
	for line := range strings.Lines(text.String()) {
		lines = append(lines, narrate.Line{Spans: []narrate.Span{role.Say(strings.TrimRight(line, " \n"))}, Whole: true})
		role = narrate.Plain
	}
	return lines
}

// withoutEmptyContexts drops a table's first column, unless some row has a context there.
func withoutEmptyContexts(rows [][]string) [][]string {
	if slices.ContainsFunc(rows[1:], func(row []string) bool { return row[0] != "" }) {
		return rows
	}
	for i := range rows {
		rows[i] = rows[i][1:]
	}
	return rows
}

func (a *app) warnOfGaps(report *model.Report) {
	for _, caution := range narrate.Cautions(report) {
		a.remark(caution)
	}
	if gaps := narrate.Gaps(report); gaps != "" {
		a.remark("limbo: incomplete: " + gaps)
	}
}

// printNames puts the context before each name, where there are several.
func (a *app) printNames(refs []model.Ref) error {
	lines := make([]narrate.Line, len(refs))
	for i, ref := range refs {
		lines[i] = narrate.Text(narrate.Plain.Say(strings.TrimSpace(ref.Context + " " + ref.TypeSlashName())))
	}
	return a.printWithin(0, a.Out, lines)
}

// show prints what a running Plan does, unless the output is JSON. A closed pipe must not cut a Plan short.
func (a *app) show(lines ...narrate.Line) {
	if !a.output.structured() {
		_ = a.print(a.Out, lines...)
	}
}

// showProgress rewrites the last line of a terminal.
func (a *app) showProgress(text string) {
	if isTerminal(a.Err) && text+a.progress != "" {
		fmt.Fprint(a.Err, "\r\x1b[K"+text)
	}
	a.progress = text
}
