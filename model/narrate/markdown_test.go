package narrate_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model/incident"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

func TestTextFromTheClusterStaysTextInMarkdown(t *testing.T) {
	for user, want := range map[string]string{
		"[me](https://example.com) @all <b>": "- User: `[me](https://example.com) @all <b>`\n",
		"a`b``c":                             "- User: ```` a`b``c ````\n",
		"`":                                  "- User: `` ` ``\n",
		"one\n\n# two":                       "- User: `" + phrase.Clean("one\n\n# two") + "`\n",
	} {
		entry := incident.Entry{}
		entry.User = user
		page := narrate.Markdown([]incident.Entry{entry})
		if !strings.Contains(page, want) || strings.Contains(page, "\n# ") {
			t.Errorf("%q gives\n%s", user, page)
		}
	}
}
