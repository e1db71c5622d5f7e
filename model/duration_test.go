package model_test

import (
	"testing"
	"time"

	"github.com/limbo/limbo/model"
)

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "90s": 90 * time.Second, "1d": 24 * time.Hour, "1.5d": 36 * time.Hour, "1d12h": 36 * time.Hour,
	} {
		if got, err := model.ParseDuration(text); err != nil || got != want {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "d", "5", "1h1d", "1day", "1w", "99999999d"} {
		if got, err := model.ParseDuration(text); err == nil {
			t.Errorf("%q was taken for %s", text, got)
		}
	}
}
