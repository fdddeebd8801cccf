package task

import (
	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/show/steady"
)

// These packages lie below this one, so they are handed what they need of it.
func init() {
	exact.Fail, exact.Poll = Check, ExitIfStopped
	steady.Shared, steady.CopyMap = func() bool { return goroutines.Load() > 0 }, copyOfMap
}
