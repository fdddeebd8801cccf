package task

import (
	"iter"
	"runtime"
)

// Callers yields the user's calls in progress on the calling goroutine, innermost
// first. Each has only its Function, File and Line.
func Callers() iter.Seq[runtime.Frame] {
	return func(yield func(runtime.Frame) bool) {
		locate := Current().Locate
		if locate == nil {
			return
		}
		for _, call := range trace(nil) {
			frame := locate(call)
			for range call.Count {
				if !yield(frame) {
					return
				}
			}
		}
	}
}
