package cmd

import (
	"os"
	"runtime"
	"runtime/debug"
)

// firstCollection is how much memory is taken before any is collected. Most of what the first lists bring stays.
const firstCollection = 52 << 20

// How far the heap grows between later collections, in percent. In the dashboard each one delays the screen.
const (
	commandHeadroom   = 40
	dashboardHeadroom = 100
)

// tuneMemory suits Go's runtime to a heap that is mostly a cluster's records, unless the user has tuned it.
func (a *app) tuneMemory(headroom int) {
	if !a.ownsProcess || a.offline() || os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	a.memoryTuned.Do(func() {
		debug.SetGCPercent(-1)
		noLimit := debug.SetMemoryLimit(firstCollection)
		// The first collection finds this value unused, and runs its cleanup.
		runtime.AddCleanup(new(string), func(limit int64) {
			debug.SetGCPercent(headroom)
			debug.SetMemoryLimit(limit)
		}, noLimit)
	})
}
