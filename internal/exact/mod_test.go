package exact

import (
	"encoding/json"
	"go/token"
	"math"
	"math/big"
	"math/rand"
	"runtime"
	"testing"
)

func TestModAgainstBig(t *testing.T) {
	values, r := samples(40, 200), rand.New(rand.NewSource(1))
	pick := func() *big.Int { return values[r.Intn(len(values))] }
	for range 10_000 {
		a, b, m := pick(), pick(), new(big.Int).Abs(pick())
		if m.Sign() == 0 {
			continue
		}
		residue := func(z *big.Int) Mod { return NewMod(FromBig(new(big.Int).Mod(z, m)), FromBig(m)) }
		x, y := NewMod(FromBig(a), FromBig(m)), NewMod(FromBig(b), FromBig(m))
		if x != residue(a) || Residue(x).Big().Cmp(new(big.Int).Mod(a, m)) != 0 || x.Modulus() != FromBig(m) {
			t.Fatalf("%v mod %v is %v mod %v", a, m, x, x.Modulus())
		}
		if got := PowMod(x, Abs(FromBig(b))); got != residue(new(big.Int).Exp(a, new(big.Int).Abs(b), m)) {
			t.Fatalf("%v to the |%v| mod %v is %v", a, b, m, got)
		}
		switch r.Intn(3) { // either side may have met no modulus
		case 0:
			x = convert[Int, Mod](FromBig(a))
		case 1:
			y = convert[Int, Mod](FromBig(b))
		}
		for op, want := range map[token.Token]func(z, x, y *big.Int) *big.Int{
			token.ADD: (*big.Int).Add, token.SUB: (*big.Int).Sub, token.MUL: (*big.Int).Mul,
		} {
			if got := operator[Mod, Mod](op)(x, y); got != residue(want(new(big.Int), a, b)) {
				t.Fatalf("%v %v %v mod %v = %v", a, op, b, m, got)
			}
		}
		if equalMod(x, y) != (residue(a) == residue(b)) || !equalMod(residue(a), x) {
			t.Fatalf("%v == %v mod %v is wrong", a, b, m)
		}
		if new(big.Int).GCD(nil, nil, b, m).BitLen() != 1 {
			wantFailure(t, "has no inverse modulo", func() { QuoMod(x, y) })
		} else if got := QuoMod(x, y); mulMod(got, y) != residue(a) || got != mulMod(x, PowMod(residue(b), FromInt(-1))) {
			t.Fatalf("%v / %v mod %v = %v", a, b, m, got)
		}
	}
}

func TestModWithNoModulusIsExact(t *testing.T) {
	x := convert[int64, Mod](math.MinInt64)
	if got := QuoMod(subMod(mulMod(x, x), x), x); got.String() != "-9223372036854775809" || got.Modulus() != (Int{}) {
		t.Errorf("got %v mod %v", got, got.Modulus())
	}
	wantFailure(t, "neither has a modulus", func() { QuoMod(Mod{residue: 1}, x) })
	wantFailure(t, "must be positive", func() { NewMod(one, Int{}) })
}

func TestDifferentModuliAreRefused(t *testing.T) {
	moduli := []Int{FromInt(5), FromInt(7), FromFloat(1e30), FromFloat(1e40)}
	for i, m := range moduli {
		for _, n := range moduli[:i] {
			x, y := NewMod(one, m), NewMod(one, n)
			for _, op := range []func(x, y Mod) Mod{addMod, subMod, mulMod, QuoMod} {
				wantFailure(t, "the moduli differ", func() { op(x, y) })
				wantFailure(t, "the moduli differ", func() { op(y, x) })
			}
			wantFailure(t, "the moduli differ", func() { equalMod(x, y) })
		}
	}
}

func TestModOf64BitsDoesNotAllocate(t *testing.T) {
	x, plain := NewMod(FromInt(-2), FromUint64(math.MaxUint64)), convert[int64, Mod](-7)
	if n := testing.AllocsPerRun(10, func() {
		runtime.KeepAlive(equalMod(QuoMod(subMod(addMod(mulMod(x, x), plain), negMod(x)), x), PowMod(x, FromInt(-99))))
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestModAsJSON(t *testing.T) {
	list := [2]Mod{NewMod(one, FromInt(7))}
	if err := json.Unmarshal([]byte("[10, 10]"), &list); err != nil {
		t.Fatal(err)
	}
	if got, _ := json.Marshal(list); string(got) != "[3,10]" {
		t.Errorf("got %s", got)
	}
}
