// Package machinetest checks an assembler against a disassembler.
package machinetest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
)

// A Checker compares what has been assembled with the text that is expected.
type Checker struct {
	machine.Assembler
	// Top is the first instruction.
	Top         machine.Label
	t           *testing.T
	disassemble func(code []byte) []string
}

// NewChecker takes a disassembler that gives a line for each instruction.
func NewChecker(t *testing.T, arch *machine.Arch, disassemble func(code []byte) []string) *Checker {
	c := &Checker{Assembler: arch.New(), t: t, disassemble: disassemble}
	c.Reset()
	return c
}

// Reset drops what has been assembled.
func (c *Checker) Reset() {
	c.Buffer().Reset()
	c.Top = c.Buffer().NewLabel()
	c.Buffer().Mark(c.Top)
}

// Expect takes instructions with semicolons between them, and skips empty ones. It then starts afresh.
func (c *Checker) Expect(format string, args ...any) {
	c.t.Helper()
	want := slices.DeleteFunc(strings.Split(fmt.Sprintf(format, args...), "; "), func(s string) bool { return s == "" })
	if !c.Buffer().Link() {
		c.t.Fatalf("%q does not link", want)
	}
	if got := c.disassemble(c.Buffer().Code); !slices.Equal(got, want) {
		c.t.Fatalf("% x\n got %q\nwant %q", c.Buffer().Code, got, want)
	}
	c.Reset()
}
