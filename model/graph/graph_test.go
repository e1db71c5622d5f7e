package graph_test

import (
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/limbo/limbo/model/graph"
)

func TestCycles(t *testing.T) {
	for edges, want := range map[string]string{
		"ab bc":             "",
		"aa ab":             "a",
		"ab ba bc":          "ab",
		"ab bc ca cd de ed": "de abc",
		"ab ac bd cd":       "",
	} {
		next := map[rune][]rune{}
		for edge := range strings.FieldsSeq(edges) {
			next[rune(edge[0])] = append(next[rune(edge[0])], rune(edge[1]))
		}
		var got []string
		for _, cycle := range graph.Cycles([]rune("abcde"), func(n rune) iter.Seq[rune] { return slices.Values(next[n]) }) {
			got = append(got, string(cycle))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s has the cycles %q, want %q", edges, got, want)
		}
	}
}
