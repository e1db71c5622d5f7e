package members

import (
	"testing"

	"github.com/limbo/limbo/model"
)

func TestWhichContextAMemberWasGiven(t *testing.T) {
	routes := model.Routes{Known: []model.Member{
		{Name: "build", Context: "any-build"},
		{Name: "team-a/build", Context: "build-of-a"},
		{Name: "team-a/web", Context: "web-of-a"},
	}}
	for name, want := range map[string]string{
		"build":        "any-build",
		"team-b/build": "any-build",
		"team-a/build": "build-of-a",
		"team-b/web":   "",
		"web":          "",
	} {
		if known, found := knownAs(routes, name); known.Context != want || found != (want != "") {
			t.Errorf("%s is reached through %q, want %q", name, known.Context, want)
		}
	}
}

func TestAProxyDoesNotTakeTheNameOfAnotherContext(t *testing.T) {
	routes := model.Routes{Open: []string{"hub/open"}, Known: []model.Member{{Name: "edge", Context: "hub/named"}}}
	for context, want := range map[string]bool{"hub/open": true, "hub/named": true, "hub/edge": false} {
		if got := isTaken(model.Origin{Routes: routes}, context); got != want {
			t.Errorf("%s is taken: %v, want %v", context, got, want)
		}
	}
}
