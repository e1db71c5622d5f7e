// Package phrase has the small pieces that sentences are made of, and makes text safe to show.
package phrase

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/limbo/limbo/model"
)

// Unsafe reports whether a terminal would act on the rune, or let it reorder a line.
func Unsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == '\x7f'
	}
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == utf8.RuneError
}

// Escape spells out the runes that unsafe picks. JSON reads the result as the original.
func Escape(text string, unsafe func(rune) bool) string {
	if !strings.ContainsFunc(text, unsafe) {
		return text
	}
	var escaped strings.Builder
	for _, r := range text {
		if unsafe(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

var unfold = strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ")

// Clean makes text from a cluster safe to show, on one line.
func Clean(text string) string {
	if !strings.ContainsFunc(text, Unsafe) {
		return text
	}
	return Escape(unfold.Replace(text), Unsafe)
}

// Age is the time since then, as kubectl would show it.
func Age(now, then time.Time) string { return duration.HumanDuration(max(now.Sub(then), 0)) }

// Plural counts things: "1 Pod", "2 Ingresses", "3 NetworkPolicies".
func Plural(n int, noun string) string {
	switch {
	case n == 1, noun == "Endpoints":
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ay") && !strings.HasSuffix(noun, "ey"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// few is how many items of a long list are named.
const few = 4

// Few joins the first few items, and counts the rest.
func Few(items []string) string { return fewOf(items, len(items)) }

func fewOf(first []string, total int) string {
	if total <= few+1 {
		return strings.Join(first, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(first[:few], ", "), total-few)
}

// Names is Few for things that can name themselves.
func Names[T fmt.Stringer](things []T) string {
	names := make([]string, min(len(things), few+1))
	for i := range names {
		names[i] = things[i].String()
	}
	return fewOf(names, len(things))
}

// Sentences joins those that are not empty.
func Sentences(sentences ...string) string {
	return strings.Join(strings.Fields(strings.Join(sentences, " ")), " ")
}

// Tally names one object, or counts several: by kind, if they share one.
func Tally(refs []model.Ref) string {
	if len(refs) == 1 {
		return refs[0].String()
	}
	noun := "object"
	for i, ref := range refs {
		if i > 0 && ref.Kind != noun {
			return Plural(len(refs), "object")
		}
		noun = ref.Kind
	}
	return Plural(len(refs), noun)
}

// Fitting joins as many items as fit in a width, and at least one. It counts the others, as in "a, b +2".
func Fitting(items []string, width int) (shown, rest string) {
	for i, item := range items {
		joined, others := strings.TrimPrefix(shown+", "+item, ", "), ""
		if i+1 < len(items) {
			others = fmt.Sprintf(" +%d", len(items)-i-1)
		}
		if i > 0 && len(joined)+len(others) > width {
			break
		}
		shown, rest = joined, others
	}
	return shown, rest
}
