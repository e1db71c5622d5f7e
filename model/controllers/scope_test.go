package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
)

// watching is a controller that runs with some settings, and that OLM has given namespace b.
func watching(container string) string {
	template := "{metadata: {annotations: {olm.targetNamespaces: b}}, spec: {containers: [{" + container + "}]}}"
	return strings.Replace(running, "selector:", "template: "+template+", selector:", 1)
}

func TestAControllerThatWatchesOtherNamespaces(t *testing.T) {
	from := func(source string) string { return "env: [{name: WATCH_NAMESPACE, valueFrom: {" + source + "}}]" }
	for _, test := range []struct{ container, want string }{
		{`args: ["--watch-namespace=b"]`, "b"},
		{`args: ["--watch-namespaces=b,c"]`, "b, c"},
		{`args: ["--watch-namespaces=b,a"]`, ""},
		{`args: ["--watch-namespace=$(NAMESPACE)"]`, ""},
		{`args: [--watch-namespace=b, --watch-namespace=a]`, ""},
		{`args: ["--watch-all-namespaces=false"]`, "sys"},
		{`args: ["--watch-all-namespaces=true"]`, ""},
		{`args: ["--watch-namespace="]`, ""},
		{`args: ["--watch-namespace=all"]`, ""},
		{`env: [{name: WATCH_NAMESPACE, value: b}]`, "b"},
		{`env: [{name: OPERATOR_SCOPE_NAMESPACE, value: "c, b"}]`, "b, c"},
		{`env: [{name: WATCH_NAMESPACES, value: "b,a"}]`, ""},
		{`env: [{name: WATCH_NAMESPACE, value: ""}]`, ""},
		{`env: [{name: WATCH_NAMESPACE, value: "*"}], args: [--watch-namespace=b]`, ""},
		{`env: [{name: POD_NAMESPACE, value: b}]`, ""},
		{`env: [{name: KILN_LID_WATCH_NAMESPACE, value: b}]`, ""},
		{from("fieldRef: {fieldPath: metadata.namespace}"), ""},
		{`env: [{name: EXCLUDE_WATCH_NAMESPACES, value: b}]`, ""},
		{`env: [{name: ENABLE_WATCH_NAMESPACE, value: "false"}]`, ""},
		{`env: [{name: WATCH_NAMESPACE, value: b}], args: [--watch-namespace, a]`, ""},
		{`args: [--watch-namespace, b]`, "b"},
		{`args: [--watch-namespace, --verbose]`, ""},
		{`name: manager}, {name: backup, env: [{name: WATCH_NAMESPACE, value: b}]`, ""},
		{`name: proxy}, {name: manager, env: [{name: WATCH_NAMESPACE, value: b}]`, "b"},
		{from(`fieldRef: {fieldPath: "metadata.annotations['olm.targetNamespaces']"}`), "b"},
		{from("configMapKeyRef: {name: settings, key: namespace}"), ""},
	} {
		report := modeltest.New(t, systems, byKiln, watching(test.container)).Report()
		_, watched, _ := strings.Cut(narrate.Summary(report, report.Causes[0]), "watch only ")
		if watched != test.want {
			t.Errorf("%s: it watches %q, want %q", test.container, watched, test.want)
		}
	}
}

func TestWhatAControllerDoesNotWatchHasNoOtherCause(t *testing.T) {
	const written = "managedFields: [{manager: kiln, subresource: status, time: 1h}]"
	const job = "\n---\n{apiVersion: batch/v1, kind: Job, metadata: {name: a/clean-thing, created: 50m}}"
	operator := watching("env: [{name: WATCH_NAMESPACE, value: b}]")
	failed := func(ago string) string {
		return held("x.io/cool", "kiln", `status: {conditions: [
  {type: Ready, status: "False", reason: DeleteFailed, message: no fuel, lastTransitionTime: `+ago+`}]},`)
	}
	namesASecret := held("x.io/cool", "kiln", "spec: {secretRef: {name: key}},")
	for name, test := range map[string]struct {
		object string
		want   model.Reason
	}{
		"a Secret that has gone":     {namesASecret, model.PodsReady},
		"an error from before":       {failed("2h"), model.PodsReady},
		"unless it has failed since": {failed("1h"), model.CleanupFailed},
		"or has started a Job":       {namesASecret + job, model.CleanupJobPending},
		"or has written the status":  {strings.Replace(namesASecret, "manager: kiln", written, 1), model.ReferenceMissing},
	} {
		report := modeltest.New(t, systems, test.object, operator).Report()
		if got := report.Causes[0].Reason; got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func shard(name, selector string, replicas int) string {
	watches := "containers: [{args: ['--watch-label-selector" + selector + "']}], serviceAccountName:"
	return strings.Replace(installed(name, ownRights, replicas), "serviceAccountName:", watches, 1)
}

func TestTheCopyThatWatchesANamespaceIsItsController(t *testing.T) {
	copyFor := func(namespace, home string, replicas int) string {
		container := "containers: [{image: kiln, args: [--watch-namespace=" + namespace + "]}], serviceAccountName:"
		return strings.NewReplacer(
			"serviceAccountName:", container, "{name: sys/kiln-operator}", "{name: sys/kiln-operator, uid: copy-"+home+"}",
			"account-", "account-"+home, "role-", "role-"+home, "binding-", "binding-"+home,
		).Replace(installed("kiln-operator", ownRights, replicas))
	}
	leading := copyFor("b", "one", 1) + "\n---\n" + elected("kiln-lock", "kiln-operator", "1s")
	stopped := func(namespace string) string { return strings.ReplaceAll(copyFor(namespace, "two", 0), "sys", "two") }
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "though another leads",
			Manifests: []string{pot("manager", ""), leading, stopped("a")},
			Want:      []string{"likely scaled-to-zero Deployment two/kiln-operator: start force"},
		},
		{
			Name: "though it has lost its rights",
			Manifests: []string{
				pot("manager", ""), leading,
				strings.NewReplacer("sys", "two", ownRights, "").Replace(copyFor("a", "two", 1)),
			},
			Want: []string{"likely rights-missing Deployment two/kiln-operator: restore force"},
		},
		{
			Name: "a webhook is no copy",
			Manifests: []string{
				pot("manager", ""), leading,
				strings.NewReplacer("sys", "a", "kiln-operator", "kiln-webhook").Replace(copyFor("a", "two", 0)),
			},
			Want: runsAs("kiln-operator"),
		},
		{
			Name:      "none does",
			Manifests: []string{pot("manager", ""), leading, stopped("c")},
			Want:      runsAs("kiln-operator"),
		},
	})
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

func TestWhatANamespaceDeletesShowsNoCleanup(t *testing.T) {
	const (
		going     = "{apiVersion: v1, kind: Namespace, metadata: {name: a, deleted: 1s}}"
		dependent = `{apiVersion: v1, kind: Service, metadata: {name: a/web, deleted: 1s, finalizers: [example.com/hold],
  ownerReferences: [{apiVersion: x.io/v1, kind: Thing, name: thing}]}}`
	)
	operator := watching("env: [{name: WATCH_NAMESPACE, value: b}]")
	for namespace, want := range map[string]int{going: 0, strings.Replace(going, ", deleted: 1s", "", 1): 1} {
		cluster := modeltest.New(t, systems, byKiln, operator, dependent, namespace)
		if thing := cluster.Report().ByHandle[cluster.Refs("Thing a/thing")[0].Handle()]; len(thing.WaitsFor) != want {
			t.Errorf("in %s, it waits for %v", namespace, thing.WaitsFor)
		}
	}
}

func TestOnlyAProvidersNamespaceFlagLimitsIt(t *testing.T) {
	flagged := watching("args: [--namespace=b]")
	for manifest, want := range map[string]string{
		flagged: "", marked(flagged, "labels: {cluster.x-k8s.io/provider: infrastructure-kiln}"): "b",
	} {
		report := modeltest.New(t, systems, byKiln, manifest).Report()
		if _, watched, _ := strings.Cut(narrate.Summary(report, report.Causes[0]), "watch only "); watched != want {
			t.Errorf("it watches %q, want %q", watched, want)
		}
	}
}
