package arm64

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/bezout-lab/bezout/internal/run/jit/machine"
	"github.com/bezout-lab/bezout/internal/run/jit/machine/machinetest"
)

func newChecker(t *testing.T) *machinetest.Checker {
	return machinetest.NewChecker(t, Arch, disassemble)
}

func disassemble(code []byte) (lines []string) {
	for i := range len(code) / 4 {
		lines = append(lines, instructionAt(code, i))
	}
	return lines
}

// instructionAt uses GNU's syntax, but gives the target of a jump as @ and its index.
func instructionAt(code []byte, i int) string {
	inst, err := arm64asm.Decode(code[4*i:])
	if err != nil {
		return err.Error()
	}
	text := strings.TrimSpace(arm64asm.GNUSyntax(inst))
	for _, arg := range inst.Args {
		if distance, ok := arg.(arm64asm.PCRel); ok {
			text = strings.Replace(text, distance.String(), fmt.Sprint("@", i+int(distance)/4), 1)
		}
	}
	return text
}

// name returns the whole of a general register, or a float64.
func name(r reg) string {
	switch {
	case r.IsFloat():
		return fmt.Sprint("d", int(r-machine.FirstFloat))
	case r == sp:
		return "sp"
	}
	return fmt.Sprint("x", int(r))
}

// half returns the low 32 bits of a register.
func half(r reg) string { return strings.NewReplacer("x", "w", "d", "s").Replace(name(r)) }

// set puts n in a register: its low 16 bits under its sign, and then each other 16 that are not the sign's.
func set(dst reg, n int64) string {
	held := n>>63<<16 | n&0xFFFF
	text := fmt.Sprintf("mov %s, #%#x", name(dst), uint64(held))
	for shift := 16; shift < 64; shift += 16 {
		if uint16(n>>shift) != uint16(held>>shift) {
			text += fmt.Sprintf("; movk %s, #%#x, lsl #%d", name(dst), uint16(n>>shift), shift)
		}
	}
	return text
}

// source returns the register for y, and what must come first.
func source(y machine.Operand) (first, text string) {
	switch {
	case y.Reg != machine.NoReg:
		return "", name(y.Reg)
	case y.N == 0:
		return "", "xzr"
	}
	return set(16, y.N), "x16"
}

// sum is an instruction of the given kind on head, which is its other operands, and y.
// It takes 12 bits, and for a negative number there is its opposite.
func sum(mnemonic, opposite, head string, y machine.Operand) string {
	switch {
	case y.Reg != machine.NoReg:
		return fmt.Sprintf("%s %s, %s", mnemonic, head, name(y.Reg))
	case 0 <= y.N && y.N < 4096:
		return fmt.Sprintf("%s %s, #%#x", mnemonic, head, y.N)
	case -4096 < y.N && y.N < 0:
		return fmt.Sprintf("%s %s, #%#x", opposite, head, -y.N)
	}
	return fmt.Sprintf("%s; %s %s, x17%s", set(17, y.N), mnemonic, head, extension(head, 0))
}

// extension is how the form that can name SP shows a shift of its last register.
func extension(head string, shift uint8) string {
	switch hasSP := strings.Contains(head, "sp"); {
	case hasSP && shift == 0:
		return ""
	case hasSP:
		return fmt.Sprint(", lsl #", shift)
	case shift == 0:
		return ", uxtx"
	}
	return fmt.Sprint(", uxtx #", shift)
}

// offsetBy sets dst to base + n.
func offsetBy(dst, base reg, n int64) string {
	head := name(dst) + ", " + name(base)
	if n == 0 && base == sp {
		return "mov " + head
	}
	return sum("add", "sub", head, machine.Constant(n))
}
