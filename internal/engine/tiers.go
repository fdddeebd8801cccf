package engine

import (
	"errors"
	"go/token"
	"io"
	"math"
	"os"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/run/jit"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A Tier says when code passes from the interpreter to the compiler. These are the values of $BEZOUT_JIT.
type Tier string

const (
	WhenHot Tier = "on"
	Never   Tier = "off"
	// AtOnce compiles each function before its first call, as %%native does.
	AtOnce Tier = "always"
	// AfterOneTurn compiles only running loops. It is for tests.
	AfterOneTurn Tier = "loops"
)

var thresholds = map[Tier]vm.Thresholds{
	WhenHot: {Call: 1000, Loop: 1000}, AtOnce: {}, AfterOneTurn: {Call: math.MaxInt64, Loop: 2},
}

// setting returns the environment variable name, if that is one of values, and else the first of them.
func setting[T ~string](warnings io.Writer, name string, values ...T) T {
	value := T(os.Getenv(name))
	if slices.Contains(values, value) {
		return value
	} else if value != "" {
		fprintf(warnings, "warning: %s is %q, which is none of %q; taking it for %q\n", name, value, values, values[0])
	}
	return values[0]
}

func (e *Engine) newRuntime() *vm.Runtime {
	r := new(vm.Runtime)
	if e.options.Tier != Never {
		r.Compiler = &jit.Compiler{Failed: func(reason error) {
			e.tipf("Some code stays interpreted, and so is slower, because %v.\n", reason)
		}}
	}
	switch setting(e.options.Stderr, "BEZOUT_OVERFLOW", "warn", "error", "off") {
	case "warn":
		r.Overflow = e.warnOfOverflow
	case "error":
		r.Overflow = func(_ token.Pos, message string) { task.Fault(overflowError{errors.New(message)}) }
	}
	r.SetThresholds(thresholds[e.options.Tier])
	return r
}

// CompileAtOnce makes every later cell as if it began with %%native.
func (e *Engine) CompileAtOnce() {
	if e.options.Tier != Never {
		e.options.Tier = AtOnce
		e.runtime.SetThresholds(thresholds[AtOnce])
	}
}

// MakeNextLast promises that nothing will be run after the next cell or program.
// Its compiled code then need not allow for redefinition.
func (e *Engine) MakeNextLast() { e.lastJob = true }

// chooseTier sets the thresholds for as long as source runs.
func (e *Engine) chooseTier(source *syntax.Source) (restore func()) {
	if wantsNative(source) {
		e.runtime.SetThresholds(thresholds[AtOnce])
	}
	return func() { e.runtime.SetThresholds(thresholds[e.options.Tier]) }
}

type overflowError struct{ error }

const overflowRemedy = "for an exact result make an operand an Int, as in Int(a) * b; if wrapping is meant, use uint64"

func (e *Engine) warnOfOverflow(pos token.Pos, message string) {
	problem := syntax.Problem{Position: e.checker.Position(pos), Message: "warning: " + message, Hint: overflowRemedy}
	fprintf(task.Current().Stderr, "%s\n", formatProblem(problem))
}
