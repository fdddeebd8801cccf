package task

import (
	"runtime"
	"runtime/debug"
	"testing"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
)

// The heap can put a probe just past the stack, whose upper bound comes first in the goroutine's record.
func TestLabelIsFoundWhenAProbeIsAtTheStacksEnd(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // the collector must not follow such a probe
	runtime.GC()
	want, _, _, ok := AttentionPath(rtype.FindInGoroutine)
	if !ok {
		t.Fatal("the label was not found")
	}
	got, _, _, ok := AttentionPath(func(set func(unsafe.Pointer), _, second unsafe.Pointer) (uintptr, bool) {
		return rtype.FindInGoroutine(set, rtype.AtHeight(0), second)
	})
	if !ok || got != want {
		t.Errorf("the label was found at %d (%v), and not at %d", got, ok, want)
	}
}
