package tui

import (
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"github.com/limbo/limbo/model/narrate"
)

const (
	noMatch = -1 << 30
	// ownName puts a row that is named for a word before one that only holds such an object.
	ownName = 1 << 16
	// With more matches than worthRanking the user is still typing, and the shortest simply come first.
	worthRanking = 10_000
)

// score rates each row by the best of its terms for each word. It has to match every word.
func score(rows []row, filter string) []int {
	scores := make([]int, len(rows))
	for word := range strings.FieldsSeq(strings.ToLower(filter)) {
		// Nearly any long name has a word's letters in order, so that counts only if no name has the word itself.
		best := rate(rows, scores, word, strings.Contains)
		if best == nil {
			best = rate(rows, scores, word, hasLetters)
		}
		for i := range scores {
			if best == nil || best[i] == noMatch {
				scores[i] = noMatch
			} else {
				scores[i] += best[i]
			}
		}
	}
	return scores
}

// rate gives the best score of each row that is still in the running, or nil if no term fits.
func rate(rows []row, running []int, word string, fits func(term, word string) bool) []int {
	matches, owners := make(fuzzy.Matches, 0, len(rows)), make([]int, 0, len(rows))
	for i := range rows {
		for _, term := range rows[i].folded {
			if running[i] != noMatch && fits(term, word) {
				matches, owners = append(matches, fuzzy.Match{Str: term, Index: len(owners), Score: -len(term)}), append(owners, i)
			}
		}
	}
	if len(matches) == 0 {
		return nil
	}
	if len(matches) <= worthRanking {
		matches = fuzzy.FindFromNoSort(word, candidates(matches))
	}
	best := slices.Repeat([]int{noMatch}, len(rows))
	for _, match := range matches {
		owner := owners[match.Index]
		if match.Str == rows[owner].folded[0] {
			match.Score += ownName
		}
		best[owner] = max(best[owner], match.Score)
	}
	return best
}

type candidates fuzzy.Matches

func (c candidates) String(i int) string { return c[i].Str }
func (c candidates) Len() int            { return len(c) }

// fold prepares rows for filtering, once for all the keystrokes to come.
func fold(rows []row) []row {
	for i := range rows {
		rows[i].folded = make([]string, len(rows[i].terms))
		for j, term := range rows[i].terms {
			rows[i].folded[j] = strings.ToLower(term)
		}
	}
	return rows
}

func hasLetters(term, word string) bool {
	for _, letter := range word {
		var found bool
		if _, term, found = strings.Cut(term, string(letter)); !found {
			return false
		}
	}
	return true
}

// highlight picks out the letters that the filter's words match.
func highlight(cell narrate.Span, filter string) []narrate.Span {
	var matched []int
	for word := range strings.FieldsSeq(filter) {
		if at := strings.Index(strings.ToLower(cell.Text), strings.ToLower(word)); at >= 0 {
			for i := range len(word) {
				matched = append(matched, at+i)
			}
		} else if matches := fuzzy.Find(word, []string{cell.Text}); len(matches) > 0 {
			matched = append(matched, matches[0].MatchedIndexes...)
		}
	}
	if len(matched) == 0 {
		return []narrate.Span{cell}
	}
	var spans []narrate.Span
	for i, letter := range cell.Text {
		role := cell.Role
		if slices.Contains(matched, i) {
			role = roleMatch
		}
		if len(spans) == 0 || spans[len(spans)-1].Role != role {
			spans = append(spans, role.Say(""))
		}
		spans[len(spans)-1].Text += string(letter)
	}
	return spans
}
