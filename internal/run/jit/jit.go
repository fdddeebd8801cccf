// Package jit is the second tier: it compiles hot functions to machine code, in the process.
//
// This package translates a function of package ir into words and operations on
// them (package ssa). Package codegen makes code of that with an assembler for the
// processor, and package stack lets the code run among Go's own frames. What has no
// translation here is left to the interpreter, one operation at a time, so every
// operation is covered and only the commonest need to be fast.
package jit

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/jit/amd64"
	"github.com/bezout-lab/bezout/internal/run/jit/arm64"
	"github.com/bezout-lab/bezout/internal/run/jit/codegen"
	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

var arch = map[string]*machine.Arch{"amd64": amd64.Arch, "arm64": arm64.Arch}[runtime.GOARCH]

// A Compiler is a vm.Compiler. Its zero value needs only Failed.
type Compiler struct {
	// Failed is told why hot code stays interpreted, the first time that happens.
	Failed func(reason error)
	failed sync.Once
}

// Function implements vm.Compiler.
func (c *Compiler) Function(code *vm.Code) (compiled *vm.Compiled) {
	c.attempt(code, func() { compiled = compileFunction(code) })
	return compiled
}

// Loop implements vm.Compiler.
func (c *Compiler) Loop(code *vm.Code, head ir.Label) (rest vm.Body) {
	c.attempt(code, func() {
		value := compileLoop(code, head)
		rest = *(*vm.Body)(unsafe.Pointer(&value))
	})
	return rest
}

// A failure is the panic with which compiling is given up.
type failure struct{ error }

func (c *Compiler) attempt(code *vm.Code, compile func()) {
	err := Available()
	if err == nil {
		if err = catch(compile); err != nil {
			err = fmt.Errorf("%s could not be compiled: %w", cmp.Or(code.Name, "the cell"), err)
		}
	}
	if err != nil {
		c.failed.Do(func() { c.Failed(err) })
	}
}

func catch(f func()) (err error) {
	defer func() {
		switch v := recover().(type) {
		case nil:
		case failure:
			err = v.error
		default:
			err = vm.InternalError{Cause: v}
		}
	}()
	f()
	return nil
}

var errTooLarge = failure{codegen.ErrTooLarge}

// Available says why this process cannot run generated code, or returns nil. Its first call tests that.
var Available = sync.OnceValue(func() error {
	if _, ok := attentionPath(); !ok {
		return errors.New("the runtime's record of a goroutine has changed")
	}
	var wrong error
	if err := catch(func() { wrong = selfTest() }); err != nil {
		return fmt.Errorf("this system does not allow generated code: %w", err)
	} else if wrong != nil {
		return fmt.Errorf("generated code failed its self-test under %s: %w", runtime.Version(), wrong)
	}
	return nil
})
