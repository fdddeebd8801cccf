package check

import (
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"strings"
)

// This file has all that depends on how go/types and go/parser report errors. What a
// cell means depends only on their codes and extents. Their English is used for nothing
// but better messages and hints.

// A typeError is an error of go/types, or one of ours in the same form.
type typeError struct {
	kind       errorKind
	start, end token.Pos
	message    string
}

type errorKind int

const (
	otherError   errorKind = iota
	continuation           // more about the error before
	initializationCycle
	constantOverflow
	notRepresentable
	badShiftCount
	undefinedName
	undefinedMember
	unusedValue
	unusedName
)

// kinds is by the codes of Go's internal/types/errors, which never change.
var kinds = map[int64]errorKind{
	9: initializationCycle, 14: constantOverflow, 43: notRepresentable, 44: notRepresentable, 56: badShiftCount,
	73: undefinedMember, 75: undefinedName, 76: undefinedMember, 100: unusedValue, 101: unusedName, 122: unusedName,
}

// classify reads an error's code and extent. They are not exported, but go/types keeps them for tools to read this way.
func classify(err types.Error) typeError {
	fields := reflect.ValueOf(err)
	e := typeError{kinds[fields.FieldByName("go116code").Int()], err.Pos, token.Pos(fields.FieldByName("go116end").Int()), err.Msg}
	if strings.HasPrefix(err.Msg, "\t") {
		e.kind = continuation
	}
	return e
}

// offersName reports whether go/types has a suggestion of its own.
func (e typeError) offersName() bool { return strings.Contains(e.message, "but ") }

// wantsInteger reports whether e is about a fraction where only an integer will do.
func (e typeError) wantsInteger() bool {
	return e.kind == notRepresentable || strings.Contains(e.message, "untyped float constant")
}

var (
	// rewording hides what exact types are to go/types, and how an expression to be shown is checked.
	rewording = strings.NewReplacer(
		" of untyped int type ", " of type ", " of untyped float type ", " of type ", "truncated to untyped int", "truncated to Int",
		" in assignment to _ identifier", "", " in multiple assignment", " in assignment")
	likeArgument       = regexp.MustCompile(`in argument to ` + string(Like) + `\(&[^)]*\)`)
	insertedConversion = regexp.MustCompile(`(Int|type)` + marker + `\w+\(|\(\(func\(\w+ type` + marker + `.*? literal\)\)\(`)
)

// inUsersWords takes out of a message all that the passes have put into the code.
func (r *rewrites) inUsersWords(message string) string {
	message = strings.ReplaceAll(likeArgument.ReplaceAllString(message, "in assignment"), " << "+zeroName, "")
	var kept strings.Builder
	var ours []bool // for each open parenthesis, whether it is that of an inserted conversion
	calls := insertedConversion.FindAllStringIndex(message, -1)
	for i := 0; i < len(message); i++ {
		switch n := len(ours); {
		case len(calls) > 0 && calls[0][0] == i:
			ours, i, calls = append(ours, true), calls[0][1]-1, calls[1:]
			continue
		case message[i] == '(':
			ours = append(ours, false)
		case message[i] == ')' && n > 0:
			if ours = ours[:n-1]; ours[:n][n-1] {
				continue
			}
		}
		kept.WriteByte(message[i])
	}
	message = kept.String()
	for id, written := range r.methodNames {
		message = strings.ReplaceAll(message, "."+id.Name, "."+written)
	}
	return strings.TrimSuffix(rewording.Replace(Plain(message)), ":")
}

// remedies pair a pattern for a message with a hint, in which $1 is the pattern's group.
var remedies = [][2]string{
	{`type Int\) as (u?int\d*|float\d+) value`, "convert it with $1(...), which fails if it does not fit, or make the other an Int"},
	{`type (?:Rat|Mod)\) as (Int|u?int\d*|float\d+) value`, "convert it with $1(...)"},
	{`mismatched types ([iI]nt\d* and float64|float64 and [iI]nt\d*)`, "convert one side; n := 1e9 makes a float64, while const n = 1e9 goes with any type"},
	{`^invalid operation: ([\pL\pN_]+) \S+= .*mismatched types u?int\d* and Int`, "declare it as an Int, as in $1 := Int(0)"},
	{`type u?int\d*\) as Int value in assignment`, "receive it in a variable of its own type, and assign that to the Int"},
	{`type Int\) as \*big.Int|\*big.Int\) as Int|mismatched types (Int and \*big.Int|\*big.Int and Int)`, "Int(z) converts a *big.Int, and x.Big() converts back"},
	{`operator \S+ not defined on .*\*big.Int\)|mismatched types \*big.Int and untyped`, "Int(z) converts a *big.Int to an integer that takes operators"},
	{`string( constant)?\) to type Int$`, "to read digits, write var x Int; fmt.Sscan(text, &x)"},
	{`(?:index|operand|count|not defined on|range over) (.+?) \(\w+ of type float64\)|^cannot use (.+?) \(\w+ of type float64\) as u?int`, "write int($1$2); n := 1e9 makes a float64, while const n = 1e9 goes with any type"},
	{`\[\]int\) as int value in argument to (mex|subtraction|\S+\.(?:Win|Grundy|Moves|Best))$`, "to pass the elements of a slice, write $1(s...)"},
	{`^undefined: rand\.(N|IntN|Int32N?|Int64N?|Uint|UintN|Uint32N|Uint64N|NewPCG|NewChaCha8)\b`, `rand is math/rand, unless you import "math/rand/v2"`},
}

func hintRemedy(message string) string {
	for _, remedy := range remedies {
		pattern := regexp.MustCompile(remedy[0])
		if match := pattern.FindStringSubmatchIndex(message); match != nil {
			return string(pattern.ExpandString(nil, remedy[1], message, match))
		}
	}
	return ""
}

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
	{"syntax error", `[\w)]‸!($|[^=])`, "for n! write factorial(n)"},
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
