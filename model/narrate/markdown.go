package narrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model/incident"
	"github.com/limbo/limbo/model/phrase"
)

// Markdown is the record of some writes for an incident report, oldest first.
func Markdown(entries []incident.Entry) string {
	var page strings.Builder
	page.WriteString("## Writes sent with limbo\n")
	var guards []string
	for _, entry := range slices.Backward(entries) {
		writeEntry(&page, entry)
		for _, guard := range entry.Loosened {
			guards = append(guards, fmt.Sprintf("- %s %s. To put it back: %s\n",
				literal(guard.Ref.String()), guardState(guard), literal(undoCommand(entry))))
		}
	}
	if len(entries) == 0 {
		page.WriteString("\nNone.\n")
	}
	page.WriteString("\n## Guards that these have left loosened\n\n" + cmp.Or(strings.Join(guards, ""), "None.\n"))
	return page.String()
}

func writeEntry(page *strings.Builder, entry incident.Entry) {
	fmt.Fprintf(page, "\n### %s %s\n\n", entry.Time.UTC().Format(time.RFC3339), literal(entry.Title))
	item := func(label, text string) {
		if text != "" {
			fmt.Fprintf(page, "- %s: %s\n", label, literal(text))
		}
	}
	item("User", entry.User)
	item("Context", entry.Context)
	item("Server", entry.Server)
	if entry.Member != nil {
		item("Member", entry.Member.Name)
	}
	for _, cause := range entry.Causes {
		item("Cause", cause.Summary+" "+causeJudgement(cause))
	}
	item("Journal ID", entry.ID)
	item("Damaged", entry.Damage)

	written := writtenTo(entry)
	for _, object := range entry.Objects {
		result := notWritten
		if outcome := object.Outcome; outcome.Result != "" {
			result = literal(strings.TrimSuffix(string(outcome.Result)+": "+outcome.Detail, ": "))
		} else if written[object.Ref] {
			result = noResult
		}
		fmt.Fprintf(page, "- %s: %s; now %s\n", literal(object.Ref.String()), result, literal(string(object.State)))
	}
}

// literal returns a code span, in which no renderer finds a link, a tag or a mention.
// Its fence is longer than any run of backticks in the text.
func literal(text string) string {
	text = phrase.Clean(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += fence
	}
	if fence != "`" || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}
