package check

import (
	"regexp"
	"strings"
)

// A habit is a way of writing that comes from another language, or from mathematics.
type habit struct {
	// message is a part of the error. pattern is for its line, in which ‸ marks the place.
	message, pattern string
	hint             string
}

var habits = []habit{
	{"cannot indirect", `\*\s*\*\s*‸`, "for a power write pow(a, b), or math.Pow(x, y) for floats"},
	{"illegal character", `‸\?.*:`, "Go has no ?: operator; use if and else"},
	{"illegal character", `‸#`, "a comment starts with //"},
	{"illegal character", `‸[−–—×·÷≤≥≠]`, "operators are written - * / <= >= !="},
	{"illegal character", `‸[²³⁰¹⁴-⁹]`, "for a power write pow(a, b)"},
	{"illegal rune literal", `‸'`, "a string is written in double quotes"},
	{"found assignment", ``, "to compare, write =="},
	{"found 'else'", `^\s*‸else`, "else goes on the same line as the } before it"},
	{"missing import path", ``, `write the path in quotes, as in import "math"; standard packages need no import`},
	{"missing ',' before newline", ``, "end this line with a comma"},
	{"missing function body", `\)[^{]*$`, "the { goes on the same line as func"},
	{"expected 1 expression", `‸[^;]*,`, "to show several values, write fmt.Println(a, b)"},
	{"found '%'", `^\s*‸%%native`, "in a script, write //bezout:native, or use repl run --native"},
	{"found '%'", `^\s*‸%%?\pL`, "a magic stands between the statements of a cell, and not in a script or inside braces"},
	{"syntax error", `\bwhile\s*‸|\bwhile\s*\(.*‸`, "Go's while is for, as in for x > 0 { ... }"},
	{"syntax error", `\bfor\s*\(.*‸`, "for takes no parentheses, as in for i := 0; i < n; i++ { ... }"},
	{"syntax error", `\bfor\b.*‸in\b`, "write for i := range n, or for _, x := range xs"},
	{"syntax error", `\b(def|function|fn)\s+‸`, "a function is written func f(x int) int { return x }"},
	{"syntax error", `(^|[;{])\s*(let|auto|int|long|double|float64|string|bool|Int)\s+‸\pL`, "a variable is declared as x := 5, or var x int"},
	{"syntax error", `‸(and|or)\b|\bnot\s+‸`, "the logical operators are && || !"},
	{"syntax error", `‸mod\b`, "the remainder is written %"},
	{"syntax error", `[\w)]‸!($|[^=])`, "Go has no factorial; n! is Int(new(big.Int).MulRange(1, n))"},
	{"syntax error", `‸(\+\+|--)\pL`, "write x++ or x--, as a statement of its own"},
	{"syntax error", `(^|[=(,])\s*\[[^\]]*‸,`, "a slice is written []int{1, 2, 3}"},
}

// hintHabit says how Go writes what the line of p seems to mean.
func hintHabit(p Problem) string {
	if p.Position.Source == nil {
		return ""
	}
	before, after := p.Position.Context()
	for _, h := range habits {
		if strings.Contains(p.Message, h.message) && regexp.MustCompile(h.pattern).MatchString(before+"‸"+after) {
			return h.hint
		}
	}
	return ""
}
