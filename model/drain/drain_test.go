package drain_test

import (
	"fmt"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/drain"
	"github.com/limbo/limbo/model/modeltest"
)

func budget(selector string, allowed int) string {
	return fmt.Sprintf(`{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a/budget},
  spec: {selector: %s}, status: {disruptionsAllowed: %d}}`, selector, allowed)
}

func pod(node, phase, metadata string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, spec: {nodeName: %s}, status: {phase: %s},
  metadata: {name: a/web, labels: {app: web}, %s}}`, node, phase, metadata)
}

func TestWhatADrainWaitsFor(t *testing.T) {
	const (
		web       = "{matchLabels: {app: web}}"
		ofDaemons = "ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent}]"
	)
	running, refused := pod("n1", "Running", ""), []string{"PodDisruptionBudget a/budget"}
	for _, test := range []struct {
		name, budget, pod string
		want              []string
	}{
		{"a budget that allows nothing", budget(web, 0), running, refused},
		{"an empty selector picks every Pod", budget("{}", 0), running, refused},
		{"no selector picks none", budget("null", 0), running, nil},
		{"a budget that allows one", budget(web, 1), running, nil},
		{"a budget for other Pods", budget("{matchLabels: {app: db}}", 0), running, nil},
		{"a Pod on another Node", budget(web, 0), pod("n2", "Running", ""), nil},
		{"a pending Pod is evicted anyway", budget(web, 0), pod("n1", "Pending", ""), nil},
		{"a DaemonSet's Pod stays", budget(web, 0), pod("n1", "Running", ofDaemons), nil},
		{"a Pod that is going", budget(web, 0), pod("n1", "Running", "deleted: 1m"), []string{"Pod a/web"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			evicts := func(pod *model.Object) bool { return !drain.BelongsToNode(pod) }
			var waits []model.Wait
			cluster := modeltest.New(t, nil, test.budget, test.pod)
			cluster.Run(modeltest.Fault{}, func(v model.View) { waits = drain.Waits(v, "n1", evicts) })
			var got []string
			for _, wait := range waits {
				if wait.Cause != nil {
					got = append(got, wait.Cause.Subject.String())
				} else {
					got = append(got, wait.On.String())
				}
			}
			modeltest.Same(t, got, test.want...)
		})
	}
}
