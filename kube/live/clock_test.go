package live

import (
	"net/http"
	"testing"
	"time"
)

func TestASlowAnswerShowsOnlyASkewThatItsDelayCannotExplain(t *testing.T) {
	for name, test := range map[string]struct{ ahead, took, want time.Duration }{
		"fast, and in step":   {0, 0, 0},
		"fast, and ahead":     {time.Hour, 0, time.Hour},
		"slow, and ahead":     {time.Hour, 10 * time.Second, time.Hour},
		"slow, and behind":    {-time.Hour, 10 * time.Second, -time.Hour},
		"only slow to arrive": {-5 * time.Minute, 6 * time.Minute, 0},
	} {
		var g gate
		date := time.Now().Add(test.ahead).UTC().Format(http.TimeFormat)
		g.readClock(&http.Response{Header: http.Header{"Date": {date}}}, time.Now().Add(-test.took))
		if got := time.Duration(g.skew.Load()).Round(time.Minute); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}
