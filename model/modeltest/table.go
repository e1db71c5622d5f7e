package modeltest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/rootcause"
)

// Case is a row of a table of diagnoses.
type Case struct {
	Name      string
	Manifests []string
	// Want has a Brief of each cause, orphan and loosened guard.
	Want []string
}

// Check diagnoses each case, and plans each fix that limbo can run.
func Check(t *testing.T, systems model.Systems, cases []Case) {
	t.Helper()
	for _, test := range cases {
		t.Run(test.Name, func(t *testing.T) {
			cluster := New(t, systems, test.Manifests...)
			var got []string
			for _, cause := range cluster.Report().Fixable() {
				got = append(got, Brief(cause))
				for _, fix := range cause.Fixes {
					if fix.Runnable() && !cluster.Fix(cause, fix.ID).Runnable() {
						t.Errorf("the plan of %s for %s sends nothing", fix.ID, cause.ID)
					}
				}
			}
			Same(t, got, test.Want...)
		})
	}
}

// Brief spells out a cause as in "certain claim-mounted Pod a/b: stop-user force".
func Brief(cause *model.Cause) string {
	brief := fmt.Sprint(cause.Confidence, " ", cause.Reason)
	if cause.Subject.Name != "" {
		brief += " " + cause.Subject.String()
	}
	brief += ":"
	for _, fix := range cause.Fixes {
		brief += " " + string(fix.ID)
	}
	return brief
}

// Fates spells out a Plan's forecast as in "deleted Pod a/b" and "kept Pod a/b on edge".
func Fates(p *model.Plan) []string {
	var fates []string
	for _, effect := range p.Forecast.Effects {
		fates = append(fates, fmt.Sprint(effect.Fate, " ", effect.Ref))
	}
	for _, effect := range p.Forecast.Remote {
		fates = append(fates, fmt.Sprint(effect.Fate, " ", effect.Ref, " on ", effect.Cluster))
	}
	slices.Sort(fates)
	return fates
}

// Steps spells out a Plan's steps, in order.
func Steps(p *model.Plan) string {
	var steps []string
	for _, step := range p.Steps() {
		steps = append(steps, step.String())
	}
	return strings.Join(steps, "; ")
}

// Same fails the test unless two lists have the same items, in any order.
func Same(t testing.TB, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("got:\n  %s\nwant:\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

// Weighs fails the test unless a Plan has a level, and a note with each phrase.
func Weighs(t testing.TB, p *model.Plan, level model.Level, phrases ...string) {
	t.Helper()
	notes := fmt.Sprint(p.Notes)
	missing := slices.ContainsFunc(phrases, func(phrase string) bool { return !strings.Contains(notes, phrase) })
	if p.Level != level || missing {
		t.Errorf("%q is %s, with %s\nwant %s, with %q", p.Title, p.Level, notes, level, phrases)
	}
}

// InTurn checks the causes of a cluster, in the order in which to fix them.
func InTurn(t *testing.T, systems model.Systems, cases []Case) {
	t.Helper()
	Check(t, systems, cases)
	for _, test := range cases {
		var got []string
		for _, cause := range rootcause.InTurn(New(t, systems, test.Manifests...).Report().Causes) {
			got = append(got, Brief(cause))
		}
		if !slices.Equal(got, test.Want) {
			t.Errorf("%s: the order is %q, want %q", test.Name, got, test.Want)
		}
	}
}
