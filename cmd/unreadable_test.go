package cmd_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/limbo/limbo/cmd"
	"github.com/limbo/limbo/kube/dump"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/record"
)

// TestWhatCouldNotBeReadNeverBecomesAFact takes the demo and each capture through modeltest, which
// makes each read fail in turn: in the diagnosis, in each fix, and in deleting or forcing one object of each kind.
func TestWhatCouldNotBeReadNeverBecomesAFact(t *testing.T) {
	t.Parallel()
	const demo = "../kube/dump/demo.json"
	paths, _ := filepath.Glob("testdata/captures/*/*.yaml")
	for _, path := range append(paths, demo) {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			source, err := dump.Open(path, dump.Options{Recorder: record.Recorder{Annotations: cmd.Systems.Annotations()}})
			if err != nil {
				t.Fatal(err)
			}
			cluster := modeltest.Copy(t, cmd.Systems, source)
			for _, cause := range cluster.Report().Fixable() {
				for _, fix := range cause.Fixes {
					if fix.Runnable() && cause.Held.Count < 20 {
						cluster.Fix(cause, fix.ID)
					}
				}
			}
			tried := map[string]bool{}
			for _, o := range cluster.Objects() {
				sort := fmt.Sprint(o.Type.Name(), o.Deleting())
				// The demo has so many kinds that its live objects would take a fifth of make test-fast.
				if tried[sort] || testing.Short() && path == demo && !o.Deleting() {
					continue
				}
				tried[sort] = true
				intent := model.Intent{Action: model.ActionDelete, Targets: []model.Ref{o.Ref()}}
				if o.Deleting() {
					intent.Action, intent.AllFinalizers = model.ActionFinalize, true
				}
				cluster.Plan(intent)
			}
		})
	}
}
