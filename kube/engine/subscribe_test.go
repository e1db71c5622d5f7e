package engine

import (
	"testing"
	"time"
)

func TestEnginesRefreshTogetherWheneverTheyLastReported(t *testing.T) {
	tick := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	for _, late := range []time.Duration{0, time.Nanosecond, 3 * time.Second, refreshEvery - time.Nanosecond} {
		reported := tick.Add(late)
		if got, want := reported.Add(untilNext(refreshEvery, reported)), tick.Add(refreshEvery); !got.Equal(want) {
			t.Errorf("%s after a refresh, the next is at %s, want %s", late, got, want)
		}
	}
}
