package main

import (
	"cmp"
	"fmt"
	"runtime"
	"sync/atomic"
	"time"

	"k8s.io/utils/clock"

	"github.com/limbo/limbo/cmd"
	"github.com/limbo/limbo/kube/engine"
	"github.com/limbo/limbo/kube/live"
	"github.com/limbo/limbo/kube/metrics"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/changes"
	"github.com/limbo/limbo/model/diagnose"
	"github.com/limbo/limbo/model/plan"
)

// churn runs what limbo serve does in this process, so that its heap and its goroutines can be counted.
func (b *bench) churn(duration time.Duration) {
	source, err := live.New(live.Options{Config: b.plane.Config(), Origin: model.Origin{Namespace: "default"}})
	b.Check(err)
	e := engine.New(engine.Options{
		Source:  source,
		Planner: plan.Planner{Diagnoser: diagnose.New(cmd.Systems, nil, 5*time.Minute)},
		Clock:   clock.RealClock{},
	})
	defer e.Close()
	var latest atomic.Pointer[model.Report]
	latest.Store(&model.Report{})
	go func() {
		exporter := metrics.New(e.Origin(), "bench")
		for report := range e.Subscribe(ctx, model.Focus{}) {
			steady := changes.Steady(latest.Load(), report, model.Focus{})
			exporter.Update(steady, changes.Between(latest.Swap(steady), steady))
		}
	}()

	next := objects
	after := func(d time.Duration) (heap float64, goroutines int) {
		first := next
		next += int(d.Seconds()) * 100
		b.atRate(30, d, func(i int) error {
			s := spotOf(first + i)
			return cmp.Or(b.stick(s), b.release(s))
		})
		<-time.After(5 * time.Second)
		if left := len(latest.Load().Deletions); left != b.deleting {
			b.Fatalf("after the churn there are %d deletions", left)
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20), runtime.NumGoroutine()
	}
	earlyHeap, earlyGoroutines := after(duration / 5)
	lateHeap, lateGoroutines := after(duration - duration/5)
	report(fmt.Sprintf("Churn of 30 objects a second, at %s and at %s", duration/5, duration),
		"heap %.1f and %.1f MiB, goroutines %d and %d", earlyHeap, lateHeap, earlyGoroutines, lateGoroutines)
}
