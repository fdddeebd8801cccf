// Package exact holds the number types that cells use like built-in ones: Int,
// Rat and Mod, and the table that gives the checker and the lowering their
// operators and conversions.
//
// A type's methods are those that users see. Its operators and conversions are
// plain functions with no error result: they fail through [Fail].
package exact

import "fmt"

// The program that runs cells replaces these two before it starts.
var (
	// Fail ends an operation that has no result. It does not return.
	Fail = func(err error) { panic(err) }
	// Poll is called between the pieces of a long operation. It does not return
	// if the operation should stop.
	Poll = func() {}
)

func failf(format string, args ...any) { Fail(fmt.Errorf(format, args...)) }
