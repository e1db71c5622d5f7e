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
	best := slices.Repeat([]int{noMatch}, len(rows))
	credit := func(owner int, term string, score int) {
		if term == rows[owner].folded[0] {
			score += ownName
		}
		best[owner] = max(best[owner], score)
	}
	// The shortest term is best, unless so few fit that they are worth ranking.
	var few []string
	var owners []int
	for i := range rows {
		for _, term := range rows[i].folded {
			if running[i] == noMatch || !fits(term, word) {
				continue
			}
			credit(i, term, -len(term))
			if len(few) <= worthRanking {
				few, owners = append(few, term), append(owners, i)
			}
		}
	}
	if len(few) == 0 {
		return nil
	}
	if len(few) <= worthRanking {
		for _, owner := range owners {
			best[owner] = noMatch
		}
		for _, match := range fuzzy.FindNoSort(word, few) {
			credit(owners[match.Index], match.Str, match.Score)
		}
	}
	return best
}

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
