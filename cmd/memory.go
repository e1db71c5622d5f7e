package cmd

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// firstCollection is how much memory is taken before any is collected. Most of what the first lists bring stays.
	firstCollection = 56 << 20
	// headroom is how far the heap grows between later collections, in percent.
	headroom = 45
)

// tuneMemory suits Go's runtime to a heap that is mostly a cluster's records, unless the user has tuned it.
func tuneMemory() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	noLimit := debug.SetMemoryLimit(firstCollection)
	// The first collection finds this value unused, and runs its cleanup.
	runtime.AddCleanup(new(string), func(limit int64) {
		debug.SetGCPercent(headroom)
		debug.SetMemoryLimit(limit)
	}, noLimit)
}
