package engine_test

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/utils/clock"

	"github.com/limbo/limbo/kube/dump"
	"github.com/limbo/limbo/kube/engine"
	"github.com/limbo/limbo/model"
)

// dumpOf has one deletion in a hundred, half of them Foreground owners of the others.
func dumpOf(objects int) []byte {
	var items []string
	for i := range objects {
		var deletion string
		switch i % 200 {
		case 0:
			deletion = `,"deletionTimestamp":"2020-01-01T00:00:00Z","finalizers":["foregroundDeletion"]`
		case 1:
			deletion = fmt.Sprintf(`,"deletionTimestamp":"2020-01-01T00:00:00Z","finalizers":["example.com/hold"],`+
				`"ownerReferences":[{"apiVersion":"v1","kind":"ConfigMap","name":"n%[1]d",`+
				`"uid":"%[1]d","blockOwnerDeletion":true}]`, i-1)
		}
		items = append(
			items,
			fmt.Sprintf(
				`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"n%[1]d","uid":"%[1]d",`+
					`"namespace":"team-%d"%s},"data":{"k":%q}}`,
				i,
				i/200%50,
				deletion,
				strings.Repeat("x", 2048),
			),
		)
	}
	return []byte(`{"apiVersion":"v1","kind":"List","items":[` + strings.Join(items, ",") + "]}")
}

func read(b *testing.B, text []byte) *dump.Source {
	source, err := dump.Read("dump", bytes.NewReader(text), dump.Options{})
	if err != nil {
		b.Fatal(err)
	}
	return source
}

func indexAndDiagnose(b *testing.B, source model.Source, objects int) {
	e := engine.New(engine.Options{Source: source, Planner: planner, Clock: clock.RealClock{}})
	defer e.Close()
	if report, err := e.Report(b.Context(), model.Focus{}); err != nil || len(report.Deletions) != objects/100 {
		b.Fatal(report, err)
	}
}

// costs holds what each run of something took.
type costs struct{ milliseconds, bytes []float64 }

// add measures some runs together, so that short ones get their share of garbage collections.
func (c *costs) add(runs int, run func(i int)) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	began := time.Now()
	for i := range runs {
		run(i)
	}
	c.milliseconds = append(c.milliseconds, time.Since(began).Seconds()*1000/float64(runs))
	runtime.ReadMemStats(&after)
	c.bytes = append(c.bytes, float64(after.TotalAlloc-before.TotalAlloc)/float64(runs))
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func reportGrowth(b *testing.B, small, large costs) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(small.milliseconds), "small-ms")
	b.ReportMetric(median(large.milliseconds), "large-ms")
	b.ReportMetric(median(large.milliseconds)/median(small.milliseconds), "x-time")
	b.ReportMetric(median(large.bytes)/median(small.bytes), "x-bytes")
}

const fewer, more = 10_000, 100_000

// BenchmarkDump reads and diagnoses a JSON dump, at two sizes in turn.
func BenchmarkDump(b *testing.B) {
	var small, large costs
	smallText, largeText := dumpOf(fewer), dumpOf(more)
	for b.Loop() {
		small.add(more/fewer, func(int) { indexAndDiagnose(b, read(b, smallText), fewer) })
		large.add(1, func(int) { indexAndDiagnose(b, read(b, largeText), more) })
	}
	reportGrowth(b, small, large)
}

// BenchmarkScale indexes and diagnoses clusters that have been read, at two sizes in turn. Ten small
// ones are as cold as the large one. One that is taken again and again stays in the processor's cache.
func BenchmarkScale(b *testing.B) {
	var small, cached, large costs
	var sources []model.Source
	for range more / fewer {
		sources = append(sources, read(b, dumpOf(fewer)))
	}
	source := read(b, dumpOf(more))
	for b.Loop() {
		small.add(len(sources), func(i int) { indexAndDiagnose(b, sources[i], fewer) })
		cached.add(len(sources), func(int) { indexAndDiagnose(b, sources[0], fewer) })
		large.add(1, func(int) { indexAndDiagnose(b, source, more) })
	}
	reportGrowth(b, small, large)
	b.ReportMetric(median(large.milliseconds)/median(cached.milliseconds), "x-time-of-cached")
}
