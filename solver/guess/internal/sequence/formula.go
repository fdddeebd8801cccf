package sequence

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/solver/arith"
	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
)

// A Formula is a rule, with the terms before it holds and its evidence.
type Formula struct {
	Found bool
	Spare int // terms that it predicted
	More  int // further terms that could help, if it is not Found

	rule    rule       // without Found, a candidate that lacks evidence, or nil
	first   int        // the index of the first term
	initial []*big.Int // the exceptions before the rule holds
	modulus *big.Int   // nil for a sequence of integers
	given   bool       // by its definition, and not guessed
	reason  string     // why it is not Found
}

// A rule gives the terms from some index on.
type rule interface {
	at(ctx context.Context, n *big.Int) (*big.Int, error)
	// bits is the length of its description.
	bits() float64
	// kind describes it without giving it away.
	kind() string
	// write gives an expression in n, or a definition of the sequence of the given name.
	write(n notation.Notation, name string) string
}

// A modularRule finds a term's residue without the term.
type modularRule interface {
	atMod(ctx context.Context, n, m *big.Int) (*big.Int, error)
}

// maxBits is the size of the largest value of a formula.
const maxBits = 1 << 24

var errTooLarge = errors.New("the value would pass the limit of 2^24 bits; AtMod gives its residue")

// At returns the term at index n.
func (f Formula) At(ctx context.Context, n *big.Int) (*big.Int, error) {
	return f.value(ctx, n, f.modulus)
}

// AtMod returns the residue of the term at index n.
func (f Formula) AtMod(ctx context.Context, n, m *big.Int) (*big.Int, error) {
	switch {
	case m == nil || m.Sign() <= 0:
		return nil, errors.New("the modulus must be positive")
	case f.modulus == nil:
		return f.value(ctx, n, m)
	case new(big.Int).Rem(f.modulus, m).Sign() != 0:
		return nil, fmt.Errorf("the terms are known only modulo %v, which %v does not divide", f.modulus, m)
	}
	value, err := f.At(ctx, n)
	return reduce(value, m), err
}

// value is the term at n, modulo m unless that is nil.
func (f Formula) value(ctx context.Context, n, m *big.Int) (*big.Int, error) {
	switch {
	case !f.Found:
		return nil, errors.New(f.String())
	case f.first == 0 && (n == nil || n.Sign() < 0):
		return nil, errors.New("n must not be negative")
	case n == nil || n.Cmp(integer(f.first)) < 0:
		return nil, fmt.Errorf("n must be at least %d, the index of the first term", f.first)
	case n.Cmp(integer(f.start())) < 0:
		return reduce(new(big.Int).Set(f.initial[int(n.Int64())-f.first]), m), nil
	}
	return valueOf(ctx, f.rule, n, m)
}

func valueOf(ctx context.Context, r rule, n, m *big.Int) (*big.Int, error) {
	if modular, ok := r.(modularRule); ok && m != nil {
		return modular.atMod(ctx, n, m)
	}
	value, err := r.at(ctx, n)
	return reduce(value, m), err
}

// reduce takes x modulo m in place, unless either is nil.
func reduce(x, m *big.Int) *big.Int {
	if x == nil || m == nil {
		return x
	}
	return x.Mod(x, m)
}

// start is the index from which the rule holds.
func (f Formula) start() int { return f.first + len(f.initial) }

// HasCandidate reports whether a rule fits, with enough evidence or without.
func (f Formula) HasCandidate() bool { return f.rule != nil }

// Modulus is that of a sequence of residues, and otherwise nil.
func (f Formula) Modulus() *big.Int { return f.modulus }

// QuasiPolynomial returns f as the counting engine takes it, if it is one in integers from n ≤ 1 on.
func (f Formula) QuasiPolynomial() (arith.QuasiPolynomial, bool) {
	q, ok := f.rule.(*quasiPolynomial)
	if !ok || !f.Found || f.modulus != nil || f.first > 1 {
		return arith.QuasiPolynomial{}, false
	}
	p := q.export()
	if f.start() > max(f.first, 0) {
		p.Initial = polynomial(slices.Concat([]*big.Int{new(big.Int)}[:max(f.first, 0)], f.initial[max(-f.first, 0):])).clone()
	}
	return p, true
}

// String gives the formula and its evidence, or why there is none.
func (f Formula) String() string { return f.Text(notation.Plain) }

// Text is String in either notation.
func (f Formula) Text(n notation.Notation) string {
	switch {
	case !f.Found && f.reason == "":
		return n.Words("no formula")
	case !f.Found:
		return n.Words("no formula: " + f.reason)
	case f.given:
		return f.Write(n, "a")
	}
	return f.Write(n, "a") + n.Aside(fmt.Sprintf("guessed, with %s to spare", termCount(f.Spare)))
}

// Write gives a formula that is Found, with a name for the sequence if it needs one.
func (f Formula) Write(n notation.Notation, name string) string {
	text := f.rule.write(n, name)
	gap := " "
	if strings.Contains(text, "\n") {
		gap = "\n"
	}
	if len(f.initial) > 0 {
		text += n.Words(gap+"for ") + n.Math("n ≥ %s", n.Int(f.start())) + n.Words(", after ") + n.List(f.initial)
	}
	if f.modulus != nil {
		text += n.Words(", modulo ") + f.modulus.String()
	}
	return text
}

// Define puts "name(n) = " before a text that does not mention the name.
func Define(text, name string) string {
	if strings.Contains(text, name+"(") {
		return text
	}
	return name + "(n) = " + strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(name)+6))
}

// termAt writes the term of the named sequence at n + offset.
func termAt(n notation.Notation, name string, offset int) string {
	if offset == 0 {
		return name + "(n)"
	}
	return strings.Replace(fmt.Sprintf("%s(n%+d)", name, offset), "-", n.Math("−"), 1)
}

// writeFirst writes the terms from which a recurrence starts.
func writeFirst(n notation.Notation, name string, start int, first []*big.Int) string {
	if len(first) > 3 {
		return n.Words(", with ") + n.Math("%s(%s), …, %[1]s(%[3]s) = %s", name, n.Int(start), n.Int(start+len(first)-1), n.List(first))
	}
	var each []string
	for i, value := range first {
		each = append(each, fmt.Sprintf("%s(%s) = %s", name, n.Int(start+i), n.Number(value)))
	}
	return n.Words(", with ") + strings.Join(each, ", ")
}

func termCount(n int) string {
	if n == 1 {
		return "1 term"
	}
	return fmt.Sprint(n, " terms")
}

func integer(n int) *big.Int { return big.NewInt(int64(n)) }

func isOne(x *big.Int) bool { return x.IsInt64() && x.Int64() == 1 }

func isZero(x *big.Int) bool { return x.Sign() == 0 }
