package ocm

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
)

// The values and their waves were observed with the real hub.
func TestPriorityIsReadAsTheHubReadsIt(t *testing.T) {
	read := map[string]int{
		"0": 0, "-0": 0, "1": 1, "5": 5, "+5": 5, "007": 7, "9": 9, "10": 10, "010": 10, "100": 100, "0100": 100,
	}
	misread := []string{"", "abc", "-1", "101", " 5", "5 ", "5\n", "5.0", "0x10", "1e1", "1_0", strings.Repeat("9", 25)}
	check := func(text string, want int, wantMisread bool) {
		o := &model.Object{Traits: &model.Traits{Annotations: pairs.List{{Key: priorityAnnotation, Value: text}}}}
		if got, gotMisread := priority(o); got != want || gotMisread != wantMisread {
			t.Errorf("%q: got %d, misread %t", text, got, gotMisread)
		}
	}
	for text, want := range read {
		check(text, want, false)
	}
	for _, text := range misread {
		check(text, 0, true)
	}
}
