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

// BenchmarkScale reads and diagnoses a dump, and then only diagnoses it, at two sizes.
func BenchmarkScale(b *testing.B) {
	for _, objects := range []int{10_000, 100_000} {
		text := dumpOf(objects)
		read := func() *dump.Source {
			source, err := dump.Read("dump", bytes.NewReader(text), dump.Options{})
			if err != nil {
				b.Fatal(err)
			}
			return source
		}
		diagnose := func(source model.Source) {
			e := engine.New(b.Context(), engine.Options{Source: source, Planner: planner})
			defer e.Close()
			if report, err := e.Report(b.Context(), model.Focus{}); err != nil || len(report.Deletions) != objects/100 {
				b.Fatal(report, err)
			}
		}
		b.Run(fmt.Sprint("dump-", objects), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				diagnose(read())
			}
		})
		source := read()
		text = nil
		runtime.GC()
		b.Run(fmt.Sprint("engine-", objects), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				diagnose(source)
			}
		})
	}
}
