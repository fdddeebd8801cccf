package amd64

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/machine/machinetest"
)

func newChecker(t *testing.T) *machinetest.Checker {
	return machinetest.NewChecker(t, Arch, disassemble)
}

// disassemble writes the destination first, numbers in decimal, memory as
// bytes[address], and the target of a jump as @ and the index of an instruction.
func disassemble(code []byte) (lines []string) {
	var instructions []x86asm.Inst
	starts := []int{0}
	for at := 0; at < len(code); {
		inst, err := x86asm.Decode(code[at:], 64)
		if err != nil {
			return []string{err.Error()}
		}
		at += inst.Len
		instructions, starts = append(instructions, inst), append(starts, at)
	}
	for i, inst := range instructions {
		var args []string
		for _, arg := range inst.Args {
			switch arg := arg.(type) {
			case x86asm.Reg:
				args = append(args, arg.String())
			case x86asm.Imm:
				args = append(args, fmt.Sprint(int64(arg)))
			case x86asm.Rel:
				args = append(args, fmt.Sprint("@", slices.Index(starts, starts[i+1]+int(arg))))
			case x86asm.Mem:
				args = append(args, memoryText(inst.MemBytes, arg))
			}
		}
		lines = append(lines, strings.TrimSpace(inst.Op.String()+" "+strings.Join(args, ", ")))
	}
	return lines
}

func memoryText(bytes int, m x86asm.Mem) string {
	if m.Index == 0 {
		return fmt.Sprintf("%d[%v%+d]", bytes, m.Base, int32(m.Disp))
	}
	return fmt.Sprintf("%d[%v+%v*%d%+d]", bytes, m.Base, m.Index, m.Scale, int32(m.Disp))
}

// name returns the whole register.
func name(r reg) x86asm.Reg { return part(r, 8) }

// part returns the low bytes of a general register.
func part(r reg, bytes int) x86asm.Reg {
	switch {
	case r.IsFloat():
		return x86asm.X0 + x86asm.Reg(r-machine.FirstFloat)
	case bytes == 1 && r >= rsp: // not AH, CH, DH or BH
		return x86asm.SPB + x86asm.Reg(r-rsp)
	}
	return [...]x86asm.Reg{1: x86asm.AL, 2: x86asm.AX, 4: x86asm.EAX, 8: x86asm.RAX}[bytes] + x86asm.Reg(r)
}

func memory(bytes int, m machine.Memory) string {
	decoded := x86asm.Mem{Base: name(m.Base), Scale: 1 << m.Shift, Disp: int64(m.Offset)}
	if m.Index != machine.NoReg {
		decoded.Index = name(m.Index)
	}
	return memoryText(bytes, decoded)
}

// move is a copy between registers of one kind, if they differ.
func move(dst, src reg) string {
	switch {
	case dst == src:
		return ""
	case dst.IsFloat():
		return fmt.Sprintf("MOVAPS %v, %v", name(dst), name(src))
	}
	return fmt.Sprintf("MOV %v, %v", name(dst), name(src))
}

// set puts n in a general register. Writing the low half clears the high one.
func set(dst reg, n int64) string {
	if n>>32 == 0 {
		return fmt.Sprintf("MOV %v, %d", part(dst, 4), int32(n))
	}
	return fmt.Sprintf("MOV %v, %d", name(dst), n)
}

// source returns the text of y, and what must come first: a constant beyond 32 signed bits goes in RDX.
func source(y machine.Operand) (first, text string) {
	switch {
	case y.Reg != machine.NoReg:
		return "", name(y.Reg).String()
	case -1<<31 <= y.N && y.N < 1<<31:
		return "", fmt.Sprint(y.N)
	}
	return set(rdx, y.N), "RDX"
}
