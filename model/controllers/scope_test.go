package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
)

func TestAControllerThatWatchesOtherNamespaces(t *testing.T) {
	for container, want := range map[string]bool{
		`args: ["--watch-namespace=b"]`:                    true,
		`args: ["--watch-namespaces=b,c"]`:                 true,
		`args: ["--watch-namespaces=b,a"]`:                 false,
		`args: ["--watch-namespace=$(NAMESPACE)"]`:         false,
		`args: [--watch-namespace=b, --watch-namespace=a]`: false,
		`args: ["--watch-namespace="]`:                     false,
	} {
		operator := strings.Replace(running, "selector:", "template: {spec: {containers: [{"+container+"}]}}, selector:", 1)
		report := modeltest.New(t, systems, byKiln, operator).Report()
		if summary := narrate.Summary(report, report.Causes[0]); strings.Contains(summary, "watch only") != want {
			t.Errorf("%s: the summary is %q", container, summary)
		}
	}
}
