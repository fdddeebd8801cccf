package difftest

import (
	"fmt"
	"io"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/internal/session"
)

// The compiler has no Int, so expressions that mix it with Go's integers are
// compared with a model of the rules.

// A term is an expression with its type and value.
type term struct {
	text  string
	typ   *typ // exactType, one of Go's integers, or nil for an untyped constant
	value *big.Int
}

var exactType = &typ{name: "Int"}

// wrap brings a value into the range of a Go integer type.
func wrap(z *big.Int, t *typ) *big.Int {
	if t == exactType || t == nil {
		return z
	}
	size := new(big.Int).Lsh(big.NewInt(1), uint(t.bits))
	if z = new(big.Int).Mod(z, size); !t.unsigned && z.Bit(t.bits-1) == 1 {
		z.Sub(z, size)
	}
	return z
}

var intOperators = []struct {
	format string
	apply  func(z, x, y *big.Int) *big.Int
}{
	{"(%s + %s)", (*big.Int).Add}, {"(%s - %s)", (*big.Int).Sub}, {"(%s * %s)", (*big.Int).Mul},
	{"(%s / %s)", (*big.Int).Quo}, {"(%s %% %s)", (*big.Int).Rem}, {"(%s & %s)", (*big.Int).And},
	{"(%s | %s)", (*big.Int).Or}, {"(%s ^ %s)", (*big.Int).Xor}, {"(%s &^ %s)", (*big.Int).AndNot},
	{"max(%s, %s)", func(_, x, y *big.Int) *big.Int { return []*big.Int{y, y, x}[x.Cmp(y)+1] }},
}

// A mixer makes terms over the variables that it has declared.
type mixer struct {
	*generator
	variables map[*typ][]term
}

func (m mixer) number() *big.Int {
	z := new(big.Int).Lsh(big.NewInt(1), pick[uint](m.generator, 0, 3, 7, 31, 32, 53, 63, 64, 100, 600))
	if z.Add(z, big.NewInt(m.Int64N(5)-2)); m.oneIn(3) {
		z.Neg(z)
	}
	return z
}

func (m mixer) term(t *typ, depth int) term {
	switch {
	case t == nil && m.oneIn(4):
		power := m.IntN(40)
		return term{fmt.Sprint("1e", power), nil, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(power)), nil)}
	case t == nil:
		z := m.number()
		return term{"(" + z.String() + ")", nil, z}
	case depth == 0:
		return pick(m.generator, m.variables[t]...)
	}
	x := m.term(t, m.IntN(depth))
	switch count := m.IntN(130); m.IntN(8) {
	case 0:
		return term{"(-" + x.text + ")", t, wrap(new(big.Int).Neg(x.value), t)}
	case 1:
		return term{fmt.Sprintf("(%s << counts[%d])", x.text, count), t, wrap(new(big.Int).Lsh(x.value, uint(count)), t)}
	case 2:
		return term{fmt.Sprintf("(%s >> %d)", x.text, count), t, new(big.Int).Rsh(x.value, uint(count))}
	case 3:
		if t == exactType { // the constant takes the type of the other operand
			power := new(big.Int).Lsh(big.NewInt(1), uint(count))
			return term{fmt.Sprintf("(%s ^ 1<<counts[%d])", x.text, count), t, power.Xor(power, x.value)}
		}
	}
	y := m.term(t, depth-1)
	if t == exactType {
		y = m.partner(depth - 1)
	}
	if m.oneIn(2) {
		x, y = y, x
	}
	op := pick(m.generator, intOperators...)
	if y.value.Sign() == 0 {
		op = intOperators[0]
	}
	return term{fmt.Sprintf(op.format, x.text, y.text), t, wrap(op.apply(new(big.Int), x.value, y.value), t)}
}

// partner is a term of any type that mixes with Int.
func (m mixer) partner(depth int) term {
	return m.term(pick(m.generator, nil, exactType, m.anyType(), m.anyType()), depth)
}

// intScript returns a script, and what it must print.
func intScript(seed uint64) (script, want []string) {
	m := mixer{&generator{Rand: rand.New(rand.NewPCG(seed, 1))}, map[*typ][]term{}}
	m.types = numberTypes
	m.types = list(m.generator, 3, 3, func() *typ { return m.typeWhere((*typ).isInteger) })
	declarations := "var counts [130]uint8; for i := range counts { counts[i] = uint8(i) }"
	for _, t := range append(m.types, exactType, exactType) {
		for range 2 {
			v := term{m.name("v"), t, wrap(m.number(), t)}
			m.variables[t] = append(m.variables[t], v)
			declarations += fmt.Sprintf("; var %s %s = %v", v.text, t, v.value)
		}
	}
	script, want = []string{declarations + `; fmt.Println("declared")`}, []string{"declared"}
	for range 30 {
		x, y := m.term(exactType, 4), m.partner(2)
		script = append(script, fmt.Sprintf("{ x := %s; fmt.Print(x, x < %s, %[2]s == x, \" \"); x -= %[2]s; x++; fmt.Println(x, gcd(x, %[2]s)) }", x.text, y.text))
		z := new(big.Int).Sub(x.value, y.value)
		z.Add(z, big.NewInt(1))
		want = append(want, fmt.Sprint(x.value, x.value.Cmp(y.value) < 0, x.value.Cmp(y.value) == 0, z, new(big.Int).GCD(nil, nil, z, y.value)))
	}
	return script, want
}

func TestIntAgreesWithModel(t *testing.T) {
	for i := range uint64(*programs+1) / 2 {
		script, want := intScript(*first + i)
		var output strings.Builder
		s := session.New(session.Options{Stdout: &output, Stderr: io.Discard})
		for line, code := range script {
			output.Reset()
			_, err := s.Eval(t.Context(), session.Cell{Code: code})
			if got := strings.TrimSpace(output.String()); err != nil || got != want[line] {
				t.Errorf("script %d:\n%s\n%s\n got %s\nwant %s\n%v", *first+i, script[0], code, got, want[line], err)
			}
		}
		s.Close()
	}
}
