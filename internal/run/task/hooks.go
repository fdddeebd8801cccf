package task

import "github.com/bezout-lab/bezout/internal/exact"

// Exact arithmetic fails, and stops at Ctrl-C, as a built-in does.
func init() { exact.Fail, exact.Poll = Check, ExitIfStopped }
