//go:build unix

package teardown_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
)

// BenchmarkTeardown plans a namespace of 10,000 objects: an operator, its Stores, and a Secret for each.
// An iteration starts with an empty Index, and so includes the passes that only find out what to read.
func BenchmarkTeardown(b *testing.B) {
	var manifests strings.Builder
	manifests.WriteString(operator("big"))
	for i := range 5000 {
		fmt.Fprintf(&manifests, "\n---\n{apiVersion: v1, kind: Secret, metadata: {name: big/secret-%d}}\n---\n", i)
		manifests.WriteString(store(fmt.Sprint("big/store-", i), fmt.Sprintf("secretRef: {name: secret-%d}", i)))
	}
	cluster := modeltest.New(b, systems, manifests.String())
	intent := model.Intent{Action: model.ActionTeardown, Targets: cluster.Refs("Namespace big")}
	before := processorTime(b)
	for b.Loop() {
		var p *model.Plan
		cluster.Run(modeltest.Fault{}, func(v model.View) { p, _ = cluster.Planner().Plan(v, intent) })
		if len(p.TasksOf(0)) != 5000 {
			b.Fatalf("the first stage has %d tasks", len(p.TasksOf(0)))
		}
	}
	b.ReportMetric((processorTime(b)-before).Seconds()/float64(b.N), "cpu-s/op")
}

// processorTime includes the garbage collector's, on every core.
func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
