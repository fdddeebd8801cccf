package task

import "sync/atomic"

var revision atomic.Int64

// Revision grows whenever a cell declares again something that a func may use.
// Whatever remembers the results of a user's func must forget them when it does.
func Revision() int64 { return revision.Load() }

// Revise advances Revision.
func Revise() { revision.Add(1) }
