package engine_test

import (
	"bytes"
	"fmt"
	"runtime"
	"strings"
	"testing"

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
				`"ownerReferences":[{"apiVersion":"v1","kind":"ConfigMap","name":"n%[1]d","uid":"%[1]d","blockOwnerDeletion":true}]`, i-1)
		}
		items = append(items, fmt.Sprintf(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"n%[1]d","uid":"%[1]d","namespace":"team-%d"%s},"data":{"k":%q}}`,
			i, i/200%50, deletion, strings.Repeat("x", 2048)))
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
	e := engine.New(b.Context(), engine.Options{Source: source, Planner: planner})
	defer e.Close()
	if report, err := e.Report(b.Context(), model.Focus{}); err != nil || len(report.Deletions) != objects/100 {
		b.Fatal(report, err)
	}
}

// BenchmarkDump reads and diagnoses a JSON dump, at two sizes.
func BenchmarkDump(b *testing.B) {
	for _, objects := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(objects), func(b *testing.B) {
			b.ReportAllocs()
			for text := dumpOf(objects); b.Loop(); {
				indexAndDiagnose(b, read(b, text), objects)
			}
		})
	}
}

// BenchmarkScale indexes and diagnoses clusters that have been read. One small cluster, taken again
// and again, stays in the processor's cache. Ten in turn are as cold as the large one.
func BenchmarkScale(b *testing.B) {
	for _, c := range []struct{ objects, clusters int }{{10_000, 1}, {10_000, 10}, {100_000, 1}} {
		b.Run(fmt.Sprintf("%d-of-%d", c.clusters, c.objects), func(b *testing.B) {
			var sources []model.Source
			for range c.clusters {
				sources = append(sources, read(b, dumpOf(c.objects)))
			}
			runtime.GC()
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				indexAndDiagnose(b, sources[i%len(sources)], c.objects)
			}
		})
	}
}
