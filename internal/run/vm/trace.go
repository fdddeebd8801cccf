package vm

import (
	"reflect"
	"runtime"
	"strings"
	"sync"

	"github.com/bezout-lab/bezout/internal/run/task"
)

// A Site is an instruction of a function.
type Site struct {
	Code  *Code
	Index int
}

// compiledLines has, for the import path of each compiled package, the Site of
// each line. Like the packages, it belongs to the process.
var compiledLines sync.Map // of string to map[int]Site

// RegisterLines lets call chains show the frames of a compiled package.
func RegisterLines(importPath string, lines map[int]Site) { compiledLines.Store(importPath, lines) }

// maxStackTrace bounds the frames of compiled code that a call chain follows.
const maxStackTrace = 1 << 17

// stack returns the goroutine's return addresses, if compiled cells may be among them.
func (t *thread) stack() []uintptr {
	for size := 64; t.compiled; size *= 8 {
		addresses := make([]uintptr, min(size, maxStackTrace))
		if n := runtime.Callers(0, addresses); n < len(addresses) || n == maxStackTrace {
			return addresses[:n]
		}
	}
	return nil
}

func (f *Frame) instruction() *instruction {
	if f == nil || f.at == nil {
		return nil
	}
	return f.code.origins[identity(f.at)]
}

// Trace implements task.Stack.
func (t *thread) Trace(v any) []task.Call {
	p := t.panicking
	if !p.is(v) {
		p = &panicking{from: t.top, stack: t.stack()}
	}
	var calls chain
	f := p.from
	// Each call of run on the stack is the next of the interpreter's frames that has no site.
	run := runtime.FuncForPC(reflect.ValueOf((*Frame).run).Pointer()).Name()
	for frames, more := runtime.CallersFrames(p.stack), p.stack != nil; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		importPath, _, _ := strings.Cut(frame.Function, ".")
		if lines, ok := compiledLines.Load(importPath); ok {
			if site, ok := lines.(map[int]Site)[frame.Line]; ok {
				calls.add(site.Code, &site.Code.body[site.Index])
			}
		} else if frame.Function == run && f != nil {
			for ; f.site != nil; f = f.caller {
				calls.add(f.code, f.instruction())
			}
			calls.add(f.code, f.instruction())
			f = f.caller
		}
	}
	if len(p.stack) == maxStackTrace && calls != nil {
		calls[len(calls)-1].Cut = true
		return calls
	}
	for ; f != nil; f = f.caller {
		calls.add(f.code, f.instruction())
	}
	return calls
}

// A chain is the calls that the user wrote, innermost first.
type chain []task.Call

func (c *chain) add(code *Code, in *instruction) {
	switch n := len(*c); {
	case in == nil || code.role == Library || !in.Pos.IsValid():
	case n > 0 && (*c)[n-1].Pos == in.Pos && (*c)[n-1].Function == code.name:
		(*c)[n-1].Count++
	case code.role == User || n == 0:
		*c = append(*c, task.Call{Function: code.name, Pos: in.Pos, Count: 1})
	}
}
