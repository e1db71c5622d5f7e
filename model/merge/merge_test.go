package merge_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/merge"
)

func deletion(context, name, from string) *model.Deletion {
	return &model.Deletion{Ref: model.Ref{Name: name, UID: model.UID(name), Context: context}, DiagnosedFrom: from}
}

// part has one cause, in the context of its last deletion, which holds all of them.
func part(context string, deletions ...*model.Deletion) merge.Part {
	last := deletions[len(deletions)-1]
	cause := &model.Cause{
		ID: "cause|" + last.Ref.Context, Context: last.Ref.Context, Scope: model.Focus{Context: context},
		Held: model.Held{}.With(deletions...), Direct: []*model.Deletion{last},
	}
	return merge.Part{Context: context, Report: &model.Report{
		Origin: model.Origin{Label: context}, Deletions: deletions, Causes: []*model.Cause{cause},
		Status: model.Status{Settled: true},
	}}
}

func summary(r *model.Report) string {
	var words []string
	for _, d := range r.Deletions {
		words = append(words, fmt.Sprintf("%s/%s from %s", d.Ref.Context, d.Ref.Name, d.DiagnosedFrom))
	}
	for _, c := range r.Causes {
		words = append(words, fmt.Sprintf("%s from %s holds %d", c.ID, c.Scope.Context, c.Held.Count))
	}
	for _, gap := range r.Gaps {
		words = append(words, "gap "+gap.Context)
	}
	return strings.Join(append(words, fmt.Sprint("settled ", r.Status.Settled)), "; ")
}

func TestReports(t *testing.T) {
	hub := part("hub", deletion("hub", "work", "hub"), deletion("edge", "db", "hub"))
	edge := part("edge", deletion("edge", "db", "edge"))
	down := merge.Part{Context: "edge", Report: &model.Report{Status: model.Status{Err: errors.New("refused")}}}
	const joined = "edge/db from edge; hub/work from hub; cause|edge from edge holds 2; settled true"
	const hubAlone = "edge/db from hub; hub/work from hub; cause|edge from hub holds 2; "
	for name, test := range map[string]struct {
		parts []merge.Part
		want  string
	}{
		"a member speaks for itself": {[]merge.Part{hub, edge}, joined},
		"in either order":            {[]merge.Part{edge, hub}, joined},
		"one is still loading":       {[]merge.Part{hub, {Context: "edge"}}, hubAlone + "settled false"},
		"one is down":                {[]merge.Part{hub, down}, hubAlone + "gap edge; settled true"},
		"two lead to one server": {
			[]merge.Part{edge, part("again", deletion("again", "db", "again"))},
			"again/db from again; edge/db from edge; cause|again from again holds 1; cause|edge from edge holds 1; " +
				"settled true",
		},
	} {
		if got := summary(merge.Reports(model.Origin{}, test.parts)); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, test.want)
		}
	}
	if held := slices.Collect(hub.Report.Causes[0].Held.All()); len(held) != 2 || held[0].DiagnosedFrom != "hub" {
		t.Error("a part was changed")
	}
}
