package rootcause_test

import (
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/rootcause"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

var systems = model.Systems{kubernetes.System{}}

func held(name, deleted, manager string) string {
	return `{apiVersion: v1, kind: ConfigMap,
  metadata: {name: ` + name + `, deleted: ` + deleted + `, finalizers: [x.io/hold], manager: ` + manager + `}}`
}

func forced(cause *model.Cause) []string {
	force, _ := cause.Fix(model.FixForce)
	var names []string
	for _, task := range force.Tasks {
		names = append(names, task.Ref.Name)
	}
	return names
}

func TestWhomForceReaches(t *testing.T) {
	const running = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/other}, status: {readyReplicas: 1}}`
	const namespace = `{apiVersion: v1, kind: Namespace, metadata: {name: a, deleted: 1h},
  spec: {finalizers: [kubernetes]}}`
	for name, test := range map[string]struct{ manifests, want []string }{
		"the stuck ones": {[]string{held("a/old", "1h", "gone"), held("a/young", "1s", "gone")}, []string{"old"}},
		"all, where none is stuck": {
			[]string{held("a/one", "2s", "gone"), held("a/two", "1s", "gone")}, []string{"one", "two"},
		},
		"not another cause's": {
			[]string{held("a/one", "1h", "gone"), held("a/two", "1h", "other"), running}, []string{"one"},
		},
		"not what waits for them": {[]string{held("a/one", "1h", "gone"), namespace}, []string{"one"}},
	} {
		t.Run(name, func(t *testing.T) {
			report := modeltest.New(t, systems, test.manifests...).Report()
			modeltest.Same(t, forced(report.Cause("controller-missing||x.io/hold")), test.want...)
		})
	}
}

func TestTheCausesOfOneDeletionReachOnlyItsChain(t *testing.T) {
	report := modeltest.New(t, systems, held("a/one", "1h", "gone"), held("b/two", "1h", "gone")).Report()
	modeltest.Same(t, forced(report.Causes[0]), "one", "two")
	modeltest.Same(t, forced(rootcause.Of(report, report.ByHandle[model.Handle{UID: "two"}])[0]), "two")
}

func TestCombineKeepsEachPieceOnceAndPreparesBeforeItDeletes(t *testing.T) {
	object := func(name string) *model.Object {
		return &model.Object{
			Traits: &model.Traits{Type: &model.Type{Kind: "Thing"}},
			Name:   name,
		}
	}
	saving := func(volume string) *model.Cause {
		save := model.PatchStep(object(volume), model.Removal("x"))
		return &model.Cause{
			Evidence: []model.Evidence{evidence.Message{Text: "same"}, evidence.Volume{Name: volume}},
			Fixes:    []model.Fix{model.NewFix(model.FixStopUser, save, model.DeleteStep(object("pod"), model.Background))},
		}
	}
	combined := rootcause.Combine([]*model.Cause{saving("one"), saving("two"), saving("one")})
	steps := modeltest.Steps(&model.Plan{Tasks: combined.Fixes[0].Tasks})
	const want = "remove x from Thing one; remove x from Thing two; delete Thing pod with Background"
	if steps != want || len(combined.Evidence) != 3 {
		t.Errorf("got %s, with %v", steps, combined.Evidence)
	}
}
