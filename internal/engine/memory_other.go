//go:build !linux

package engine

import "math"

// addressSpaceLeft has no bound, since macOS does not enforce ulimit -v and Windows has none.
func addressSpaceLeft() int64 { return math.MaxInt64 }
