package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/bezout-lab/bezout/internal/run/task"
)

// paceCollector lets a small heap grow to 16 MB between collections, not Go's 4 MB.
// Every collection marks the evaluator's own data too, which took half the time
// of a loop on large Ints. From 8 MB of live data on, the pace is Go's usual one.
func paceCollector() {
	const usual, relaxed, small = 100, 400, 8 << 20
	if os.Getenv("GOGC") != "" {
		return
	}
	var afterCollection func(percent int)
	afterCollection = func(percent int) {
		wanted := usual
		if task.LiveBytes() < small {
			wanted = relaxed
		}
		if wanted != percent {
			if found := debug.SetGCPercent(wanted); found != percent {
				debug.SetGCPercent(found) // a cell has chosen its own
				return
			}
		}
		runtime.AddCleanup(new(*int), afterCollection, wanted)
	}
	debug.SetGCPercent(relaxed)
	runtime.AddCleanup(new(*int), afterCollection, relaxed)
}
