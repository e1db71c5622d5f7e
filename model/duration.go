package model

import (
	"fmt"
	"strings"
	"time"
	"unicode"
)

// ParseDuration reads what time.ParseDuration does, with days before it if need be: 1d, 1d12h.
func ParseDuration(text string) (time.Duration, error) {
	invalid := fmt.Errorf("a duration is written as 90s, 5m, 12h or 1d, not %q", text)
	days, rest, hasDays := strings.Cut(text, "d")
	if !hasDays {
		days, rest = "0", text
	} else if rest == "" {
		rest = "0"
	}
	hours, err := time.ParseDuration(days + "h")
	const mostDays = 36500 * time.Hour
	if err != nil || hours.Abs() > mostDays || strings.ContainsFunc(days, unicode.IsLetter) {
		return 0, invalid
	}
	more, err := time.ParseDuration(rest)
	if err != nil {
		return 0, invalid
	}
	return 24*hours + more, nil
}
