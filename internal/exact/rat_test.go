package exact

import (
	"encoding/json"
	"fmt"
	"go/constant"
	"go/token"
	"math/big"
	"math/rand"
	"reflect"
	"testing"
)

// operator returns an entry of T's row.
func operator[T, Result any](op token.Token) func(x, y T) Result {
	return TypeOf(reflect.TypeFor[T]()).Binary[op].(func(x, y T) Result)
}

func convert[From, To any](x From) To {
	return Conversion(reflect.TypeFor[From](), reflect.TypeFor[To]()).(func(From) To)(x)
}

func TestRatAgainstBig(t *testing.T) {
	values, r := samples(40, 200), rand.New(rand.NewSource(1))
	pick := func() (Rat, *big.Rat) {
		for {
			if num, den := values[r.Intn(len(values))], values[r.Intn(len(values))]; den.Sign() != 0 {
				return NewRat(FromBig(num), FromBig(den)), new(big.Rat).SetFrac(num, den)
			}
		}
	}
	for range 5000 {
		x, a := pick()
		y, b := pick()
		for op, want := range map[token.Token]func(z, x, y *big.Rat) *big.Rat{
			token.ADD: (*big.Rat).Add, token.SUB: (*big.Rat).Sub, token.MUL: (*big.Rat).Mul, token.QUO: (*big.Rat).Quo,
		} {
			if op == token.QUO && b.Sign() == 0 {
				wantFailure(t, "division by zero", func() { quoRat(x, y) })
			} else if got := operator[Rat, Rat](op)(x, y); got != RatFromBig(want(new(big.Rat), a, b)) {
				t.Fatalf("%v %v %v = %v", a, op, b, got)
			}
		}
		for _, op := range []token.Token{token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ} {
			if operator[Rat, bool](op)(x, y) != constant.Compare(constant.Make(a), op, constant.Make(b)) {
				t.Fatalf("%v %v %v is wrong", a, op, b)
			}
		}
		var parsed Rat
		if _, err := fmt.Sscan(a.String(), &parsed); err != nil || parsed != x || x.String() != a.RatString() || x.Big().Cmp(a) != 0 {
			t.Fatalf("%v comes back as %v, %v, %v", a, x, parsed, err)
		}
		if want, _ := a.Float64(); convert[Rat, float64](x) != want || convert[Rat, Int](x) != FromBig(new(big.Int).Quo(a.Num(), a.Denom())) {
			t.Fatalf("%v converts wrongly", a)
		}
		if subRat(x, x) != (Rat{}) || a.Sign() != 0 && mulRat(PowRat(x, FromInt(-3)), mulRat(x, x)) != invertRat(x) {
			t.Fatalf("%v has wrong inverses", a)
		}
	}
}

func TestRatAsText(t *testing.T) {
	r := NewRat(FromInt(5), FromInt(-8))
	for _, format := range []string{"%f", "%.4f", "%9.3f", "%-9.3f|", "%09.3f", "%+.3f", "%e", "%.3E", "%g", "%10.5g"} {
		for _, x := range []Rat{r, negRat(r), {}} {
			if got, want := fmt.Sprintf(format, x), fmt.Sprintf(format, ratToFloat64(x)); got != want {
				t.Errorf("%s gives %q, want %q", format, got, want)
			}
		}
	}
	if got := fmt.Sprintf("%v %6d|%-6s|%[1]x", r, r, r); got != "-5/8   -5/8|-5/8  |%!x(Rat=-5/8)" {
		t.Errorf("got %s", got)
	}
	var list []Rat
	if err := json.Unmarshal([]byte(`["-5/8", 0.1, 3, "1e-2"]`), &list); err != nil {
		t.Fatal(err)
	}
	if got, _ := json.Marshal(list); string(got) != `["-5/8","1/10","3","1/100"]` {
		t.Errorf("got %s", got)
	}
	for _, text := range []string{"", "1/0", "1/", "x", ".", "1/2/3", "1e999999999"} {
		if err := r.UnmarshalText([]byte(text)); err == nil {
			t.Errorf("%q is read as %v", text, r)
		}
	}
}

func TestConstants(t *testing.T) {
	for _, c := range []struct{ row, literal, want string }{
		{"Int", "1e20", "100000000000000000000 <nil>"}, {"Rat", "0.1", "1/10 <nil>"}, {"Rat", "7", "7 <nil>"}, {"Mod", "1e9", "1000000000 <nil>"},
		{"Int", "0.5", "<nil> the constant 1/2 is not an integer, so it is no Int"},
		{"Mod", "0.5", "<nil> the constant 1/2 is not an integer, so it is no Mod"},
		{"Rat", "1e-5000", "<nil> this constant is too long to be exact; compute it from variables"},
	} {
		for _, row := range Types() {
			if row.Name != c.row {
				continue
			}
			x, err := row.Constant(constant.MakeFromLiteral(c.literal, token.FLOAT, 0))
			if got := fmt.Sprint(x, err); got != c.want || err == nil && reflect.TypeOf(x) != row.Go {
				t.Errorf("%s(%s) is %s, a %T", c.row, c.literal, got, x)
			}
		}
	}
}
