package tui_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

func many(count int, metadata string) string {
	var items strings.Builder
	for i := range count {
		fmt.Fprintf(&items,
			`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"service-%d-settings","namespace":"team-%d"%s}}`+"\n",
			i, i%50, metadata)
	}
	return items.String()
}

func reportP99(b *testing.B, unit string, took []time.Duration) {
	slices.Sort(took)
	b.ReportMetric(took[len(took)*99/100].Seconds()*1000, unit)
}

// BenchmarkKey times Update and View together, with 10,000 deleting objects.
func BenchmarkKey(b *testing.B) {
	s := dumped(b,
		many(10_000, `,"deletionTimestamp":"2020-01-01T00:00:00Z","finalizers":["example.com/hold"]`)).sees("10000 deleting")
	s.resize(160, 50)
	for _, tab := range []string{"3", "2", "1"} {
		s.press(tab).isOn("example.com/hold")
	}
	keys := strings.Fields("j k 2 j j G k g space j space o s s esc 3 j 1")
	var took []time.Duration
	for i := 0; b.Loop(); i++ {
		began := time.Now()
		s.press(keys[i%len(keys)]).app.View()
		took = append(took, time.Since(began))
		s.seesNo("Reading the cluster")
		for len(s.messages) > 0 {
			s.send(<-s.messages)
		}
	}
	reportP99(b, "p99-ms", took)
}

// BenchmarkBrowseFilter times a keystroke over 100,000 objects: until it is echoed, and until its results are in.
func BenchmarkBrowseFilter(b *testing.B) {
	s := dumped(b, many(100_000, "")).sees("0 deleting").press("6").sees("of 100000")
	var echoed, listed []time.Duration
	for b.Loop() {
		s.press("/")
		for _, letter := range "svc4217" {
			began := time.Now()
			s.press(string(letter)).app.View()
			echoed = append(echoed, time.Since(began))
			s.seesNo("filtering…")
			listed = append(listed, time.Since(began))
		}
		s.press("esc").sees("of 100000")
	}
	reportP99(b, "echo-p99-ms", echoed)
	reportP99(b, "results-p99-ms", listed)
}

// BenchmarkComb opens the dashboard on a chain in which every link has a cause too, and visits its views.
func BenchmarkComb(b *testing.B) {
	for _, size := range []int{1000, 10_000, 100_000} {
		var items strings.Builder
		for i := range size {
			fmt.Fprintf(&items, `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"o%[1]d","uid":"%[1]d",`+
				`"namespace":"a","deletionTimestamp":"2020-01-01T00:00:00Z","finalizers":["foregroundDeletion","a.io/h%[1]d"],`+
				`"ownerReferences":[{"apiVersion":"v1","kind":"ConfigMap","name":"o%[2]d","uid":"%[2]d",`+
				`"blockOwnerDeletion":true}]}}`, i, i-1)
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				s := dumped(b, items.String()).sees("rehearsal", "│ Fix ")
				s.press("2").isOn("ConfigMap").press("3").sees("IF FORCED")
				_ = s.app.Close()
			}
		})
	}
}
