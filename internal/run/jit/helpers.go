package jit

import (
	"math/bits"
	"strings"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// Generated code calls these functions, and those that package vm exports.

// storePointer is a store with the collector's write barrier.
func storePointer(to *unsafe.Pointer, p unsafe.Pointer) { *to = p }

// grow makes the stack have room for need more bytes. Like any Go function, it also lets the scheduler preempt.
func grow(need int) {
	if rtype.StackBytes() > task.Current().MaxStack() {
		task.Fault(vm.ErrStackOverflow)
	}
	descend(need)
}

func growAndPoll(need int) {
	grow(need)
	vm.Poll()
}

//go:noinline
func descend(bytes int) byte {
	var padding [256]byte
	if padding[bytes&255] = 1; bytes > 0 {
		return descend(bytes-len(padding)) + padding[bytes>>8&255]
	}
	return 0
}

func panicDivide() { vm.Fault("runtime error: integer divide by zero") }

func panicSignedIndex(i, length int)   { vm.PanicIndex(i, length, false) }
func panicUnsignedIndex(i, length int) { vm.PanicIndex(i, length, true) }

func compareStrings(x, y string) int { return strings.Compare(x, y) }
func equalStrings(x, y string) bool  { return x == y }

// equalInterfaces and equalEmptyInterfaces go by the layout: the runtime looks only at the dynamic types.
func equalInterfaces(x, y error) bool    { return x == y }
func equalEmptyInterfaces(x, y any) bool { return x == y }

// mulAddMod returns (x*y + z) % m.
func mulAddMod(x, y, z, m uint64) uint64 {
	high, low := bits.Mul64(x, y)
	low, carry := bits.Add64(low, z, 0)
	if high += carry; high >= m {
		high %= m
	}
	_, rest := bits.Div64(high, low, m)
	return rest
}

//go:noinline
func multiplyComplex(x, y complex128) complex128 { return x * y }

func divideComplex(x, y complex128) complex128 { return x / y }

// mapLength and channelLength also go by the layout.
func mapLength(m map[int]int) int      { return len(m) }
func channelLength(c chan int) int     { return len(c) }
func channelCapacity(c chan int) int   { return cap(c) }
func convertNumber[F, T number](x F) T { return T(x) }

type number interface {
	int64 | uint64 | float32 | float64
}
