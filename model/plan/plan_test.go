package plan_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/diagnose"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/plan"
	"github.com/limbo/limbo/model/record"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

var systems = model.Systems{kubernetes.System{}}

func configMap(metadata string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: a/c, " + metadata + "}}"
}

const (
	held      = "deleted: 1h, finalizers: [x.io/hold], manager: kiln"
	stopped   = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/kiln}, spec: {replicas: 0}}`
	namespace = `{apiVersion: v1, kind: Namespace, metadata: {name: a, deleted: 1h}, spec: {finalizers: [kubernetes]}}`
)

func TestLevels(t *testing.T) {
	remove := model.Intent{Action: model.ActionDelete, Policy: model.Background}
	force := model.Intent{Action: model.ActionFinalize, AllFinalizers: true}
	for name, test := range map[string]struct {
		manifests []string
		target    string
		intent    model.Intent
		want      model.Level
		note      string
	}{
		"one object": {[]string{configMap("")}, "ConfigMap a/c", remove, model.Ordinary, "from your choice"},
		"a namespace": {
			[]string{configMap("")}, "Namespace a", remove, model.Wide, "This also deletes ConfigMap a/c",
		},
		"overriding orphan": {
			[]string{configMap("finalizers: [orphan]")}, "ConfigMap a/c", remove, model.Harmful, "overrides",
		},
		"forcing a leaf": {[]string{configMap(held)}, "ConfigMap a/c", force, model.Ordinary, "Cost unknown"},
		"forcing above a leaf": {
			[]string{configMap(held), namespace}, "Namespace a", force, model.Harmful, "still has contents",
		},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := modeltest.New(t, systems, test.manifests...)
			test.intent.Targets = cluster.Refs(test.target)
			modeltest.Weighs(t, cluster.Plan(test.intent), test.want, test.note)
		})
	}
}

func TestForcingOffersTheProperFixAsAPlan(t *testing.T) {
	cluster := modeltest.New(t, systems, configMap(held), namespace, stopped)
	for _, target := range []string{"Namespace a", "ConfigMap a/c"} {
		forced := cluster.Plan(model.Intent{Action: model.ActionFinalize, AllFinalizers: true, Targets: cluster.Refs(target)})
		better := cluster.Plan(*forced.Better.Intent)
		modeltest.Same(t, []string{modeltest.Steps(better)}, "set spec.replicas=1 on Deployment sys/kiln")
	}
}

func TestAFixWhoseCauseHasGoneSendsNothing(t *testing.T) {
	cause := modeltest.New(t, systems, configMap(held), stopped).Report().Causes[0]
	started := strings.Replace(stopped, "spec: {replicas: 0}", "status: {readyReplicas: 1}", 1)
	late := modeltest.New(t, systems, configMap(held), started).Fix(cause, model.FixForce)
	if late.Runnable() || late.Skipped[0].Result != model.ResultUnchanged {
		t.Errorf("got %s, and %v", modeltest.Steps(late), late.Skipped)
	}
}

func TestAFixThatLetsACleanupDestroyDataIsWide(t *testing.T) {
	cluster := modeltest.New(t, systems, configMap(held), stopped)
	destructive := []model.FinalizerEntry{{Names: []string{"x.io/hold"}, Cleanup: "drops the table", DestroysData: true}}
	planner := plan.Planner{Diagnoser: diagnose.New(systems, destructive, time.Minute)}
	start := cluster.Fix(cluster.Report().Causes[0], model.FixStart)
	modeltest.Weighs(t, start, model.Ordinary)
	cluster.Run(modeltest.Fault{}, func(v model.View) { start, _ = planner.Plan(v, start.Intent) })
	modeltest.Weighs(t, start, model.Wide, "drops the table")
}

func TestUndo(t *testing.T) {
	before := modeltest.New(t, systems, configMap(held), stopped)
	entry := model.JournalEntry{Tasks: before.Fix(before.Report().Causes[0], model.FixStart).Tasks}
	whole := before.Body("Deployment sys/kiln")
	scaled := func(replicas string) string { return strings.Replace(stopped, "replicas: 0", "replicas: "+replicas, 1) }
	for name, test := range map[string]struct {
		now   string
		saved json.RawMessage
		want  string
	}{
		"as limbo left it":  {scaled("1"), whole.JSON, "set spec.replicas=0 on Deployment sys/kiln"},
		"changed since":     {scaled("3"), whole.JSON, "guarded"},
		"put back by hand":  {scaled("0"), whole.JSON, "unchanged"},
		"gone":              {"", whole.JSON, "guarded"},
		"created again":     {strings.Replace(scaled("1"), "name:", "uid: new, name:", 1), whole.JSON, "replaced"},
		"with no old value": {scaled("1"), record.Skeleton(whole.Object), "guarded"},
	} {
		cluster := modeltest.New(t, systems, test.now)
		var undo *model.Plan
		cluster.Run(modeltest.Fault{}, func(v model.View) {
			undo = cluster.Planner().Undo(v, model.Intent{}, entry, []json.RawMessage{test.saved})
		})
		got := modeltest.Steps(undo)
		for _, skipped := range undo.Skipped {
			got += string(skipped.Result)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
