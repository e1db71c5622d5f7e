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
		`args: ["--watch-all-namespaces=false"]`:           true,
		`args: ["--watch-all-namespaces=true"]`:            false,
		`args: ["--watch-namespace="]`:                     false,
	} {
		operator := strings.Replace(running, "selector:", "template: {spec: {containers: [{"+container+"}]}}, selector:", 1)
		report := modeltest.New(t, systems, byKiln, operator).Report()
		if summary := narrate.Summary(report, report.Causes[0]); strings.Contains(summary, "watch only") != want {
			t.Errorf("%s: the summary is %q", container, summary)
		}
	}
}

func shard(name, selector string, replicas int) string {
	watches := "containers: [{args: ['--watch-label-selector" + selector + "']}], serviceAccountName:"
	return strings.Replace(installed(name, ownRights, replicas), "serviceAccountName:", watches, 1)
}

func TestTheShardThatWatchesAnObjectIsItsController(t *testing.T) {
	usual, first := shard("kiln", "=!shard", 1), shard("kiln-one", "', 'shard=one", 0)
	var cases []modeltest.Case
	for labels, want := range map[string]string{
		"{}":           "likely pods-ready Deployment sys/kiln: read-log restart force",
		"{shard: one}": "likely scaled-to-zero Deployment sys/kiln-one: start force",
		"{shard: two}": "unknown controller-unknown: inspect force",
	} {
		cases = append(cases, modeltest.Case{
			Name:      labels,
			Manifests: []string{pot("kiln, labels: "+labels, ""), usual, first},
			Want:      []string{want},
		})
	}
	modeltest.Check(t, systems, cases)
}

func TestDeletingAShardStrandsOnlyWhatItWatches(t *testing.T) {
	live := strings.Replace(pot("kiln, labels: {shard: one}", ""), "deleted: 1h, ", "", 1)
	manifests := []string{shard("kiln", "=!shard", 1), shard("kiln-one", "=shard=one", 1), live}
	for target, want := range map[string]int{"Deployment sys/kiln": 0, "Deployment sys/kiln-one": 1} {
		stranded := modeltest.New(t, systems, manifests...).Delete(target, "").Forecast.Dependents
		if len(stranded) != want {
			t.Errorf("deleting %s strands %v", target, stranded)
		}
	}
}
