package exact

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand"
	"runtime"
	"strings"
	"testing"
)

// samples has the neighbours of each boundary, and random numbers that are rich
// in runs of zeros and ones.
func samples(random, maxBits int) []*big.Int {
	var values []*big.Int
	for _, bits := range []uint{0, 1, 31, 32, 62, 63, 64, 65, 72, 126, 127, 128} {
		for delta := int64(-1); delta <= 1; delta++ {
			z := new(big.Int).Lsh(big.NewInt(1), bits)
			values = append(values, z.Add(z, big.NewInt(delta)), new(big.Int).Neg(z))
		}
	}
	r := rand.New(rand.NewSource(1))
	for range random {
		z := new(big.Int)
		for range 1 + r.Intn(3) {
			run := new(big.Int).Lsh(big.NewInt(1), uint(r.Intn(maxBits/3)))
			z.Mul(z, run)
			switch r.Intn(4) {
			case 0:
				z.Add(z, run)
			case 1:
				z.Sub(z, big.NewInt(1))
			default:
				z.Add(z, run.Rand(r, run))
			}
		}
		values = append(values, z)
	}
	return values
}

// panicOf returns what f panics with, or nil.
func panicOf(f func()) (v any) {
	defer func() { v = recover() }()
	f()
	return nil
}

func wantFailure(t *testing.T, want string, f func()) {
	t.Helper()
	if failure, ok := panicOf(f).(error); !ok || !strings.Contains(failure.Error(), want) {
		t.Errorf("got %v, want a failure with %q", failure, want)
	}
}

func compareWithBig(t *testing.T, values []*big.Int) {
	operators := []struct {
		name string
		ours func(x, y Int) Int
		want func(z, x, y *big.Int) *big.Int
	}{
		{"+", Add, (*big.Int).Add}, {"-", Sub, (*big.Int).Sub}, {"*", Mul, (*big.Int).Mul},
		{"/", Quo, (*big.Int).Quo}, {"%", Rem, (*big.Int).Rem}, {"&", And, (*big.Int).And},
		{"|", Or, (*big.Int).Or}, {"^", Xor, (*big.Int).Xor}, {"&^", AndNot, (*big.Int).AndNot},
		{"gcd", GCD, func(z, x, y *big.Int) *big.Int { return z.GCD(nil, nil, x, y) }},
	}
	for _, a := range values {
		x := FromBig(a)
		if parsed, _ := Parse(fmt.Sprintf("%#x", a)); x.Big().Cmp(a) != 0 || x.String() != a.String() || parsed != x {
			t.Fatalf("%v comes back as %v, %v, %v", a, x.Big(), x, parsed)
		}
		if parsed, _ := Parse(a.String()); parsed != x || BitLen(x) != a.BitLen() || Sign(x) != a.Sign() {
			t.Fatalf("%v parses as %v, has %d bits and sign %d", a, parsed, BitLen(x), Sign(x))
		}
		if Neg(x) != FromBig(new(big.Int).Neg(a)) || Not(x) != FromBig(new(big.Int).Not(a)) {
			t.Fatalf("-%v = %v, ^%[1]v = %[3]v", a, Neg(x), Not(x))
		}
		for _, b := range values {
			y := FromBig(b)
			if Cmp(x, y) != a.Cmp(b) || (x == y) != (a.Cmp(b) == 0) {
				t.Fatalf("%v and %v compare wrongly", a, b)
			}
			for _, op := range operators {
				if b.Sign() == 0 && (op.name == "/" || op.name == "%") {
					continue
				}
				if got, want := op.ours(x, y), op.want(new(big.Int), a, b); got != FromBig(want) {
					t.Fatalf("%v %s %v = %v, want %v", a, op.name, b, got, want)
				}
			}
		}
	}
}

func TestOperators(t *testing.T) { compareWithBig(t, samples(100, 250)) }

func TestOperatorsInPieces(t *testing.T) {
	defer func(bits int) { pieceBits = bits }(pieceBits)
	pieceBits = 256
	compareWithBig(t, samples(50, 5000))
}

func TestMulAddMod(t *testing.T) {
	values, r := samples(40, 70), rand.New(rand.NewSource(1))
	pick := func() *big.Int { return values[r.Intn(len(values))] }
	for range 100_000 {
		x, y, c, m := pick(), pick(), pick(), pick()
		if m.Sign() == 0 {
			continue
		}
		want := new(big.Int).Mul(x, y)
		if got := MulAddMod(FromBig(x), FromBig(y), FromBig(c), FromBig(m)); got != FromBig(want.Add(want, c).Rem(want, m)) {
			t.Fatalf("(%v * %v + %v) %% %v = %v, want %v", x, y, c, m, got, want)
		}
	}
}

func TestShiftsAndPowers(t *testing.T) {
	for _, a := range samples(50, 250) {
		for n := range 140 {
			x, count := FromBig(a), FromInt(n)
			if Lsh(x, count) != FromBig(new(big.Int).Lsh(a, uint(n))) || Rsh(x, count) != FromBig(new(big.Int).Rsh(a, uint(n))) {
				t.Fatalf("%v shifted by %d gives %v and %v", a, n, Lsh(x, count), Rsh(x, count))
			}
			if n < 20 && Pow(x, count) != FromBig(new(big.Int).Exp(a, count.Big(), nil)) {
				t.Fatalf("%v to the %d is %v", a, n, Pow(x, count))
			}
		}
	}
	huge := FromFloat(1e30)
	got := fmt.Sprint(Lsh(Int{}, huge), Rsh(huge, huge), Rsh(Neg(huge), huge), Pow(FromInt(-1), huge), Pow(FromInt(-1), Not(Neg(huge))))
	if got != "0 0 -1 1 -1" {
		t.Errorf("with huge counts: %s", got)
	}
}

func TestRuntimePanicsAreGos(t *testing.T) {
	zero, minusOne := 0, -1
	divide, shift := panicOf(func() { _ = 1 / zero }), panicOf(func() { _ = 1 << minusOne })
	for _, x := range []Int{{}, FromInt(5), FromFloat(-1e30)} {
		for i, c := range []struct {
			op   func(x, y Int) Int
			y    Int
			want any
		}{{Quo, Int{}, divide}, {Rem, Int{}, divide}, {Lsh, FromInt(-1), shift}, {Rsh, FromFloat(-1e30), shift}} {
			if got := panicOf(func() { c.op(x, c.y) }); got != c.want {
				t.Errorf("case %d on %v: %v, want %v", i, x, got, c.want)
			}
		}
	}
}

func TestSizeLimit(t *testing.T) {
	one := FromInt(1)
	top := Lsh(one, FromInt(MaxBits-1))
	if Pow(FromInt(2), FromInt(MaxBits-1)) != top {
		t.Error("the largest power of two is wrong")
	}
	for _, f := range []func(){
		func() { Lsh(one, FromFloat(1e12)) },
		func() { Lsh(one, FromInt64(math.MaxInt64)) },
		func() { Lsh(top, one) },
		func() { Add(top, top) },
		func() { Mul(top, top) },
		func() { Pow(FromInt(3), FromInt(11e6)) },
		func() { Pow(FromInt(2), FromFloat(1e30)) },
	} {
		wantFailure(t, "Int too large", f)
	}
	if _, err := Parse(strings.Repeat("9", 6e6)); !errors.Is(err, errTooLarge) {
		t.Errorf("parsing six million digits: %v", err)
	}
}

func TestHugeOperationsStop(t *testing.T) {
	x := Not(Lsh(FromInt(1), FromInt(MaxBits/2-1)))
	y := Rsh(x, FromInt(MaxBits/4))
	defer func(poll func()) { Poll = poll }(Poll)
	Poll = func() { panic("stopped") }
	for name, f := range map[string]func(){
		"PowMod": func() { PowMod(NewMod(FromInt(3), FromFloat(1e30)), Neg(x)) },
		"Mul":    func() { Mul(x, y) }, "Quo": func() { Quo(x, y) }, "GCD": func() { GCD(x, y) },
		"String": func() { _ = x.String() }, "Parse": func() { _, _ = Parse(strings.Repeat("7", 1e6)) },
	} {
		if panicOf(f) != "stopped" {
			t.Errorf("%s ran to its end in a stopped task", name)
		}
	}
}

func TestSmallValuesDoNotAllocate(t *testing.T) {
	x, y := FromInt64(math.MaxInt64), FromInt(-3)
	if n := testing.AllocsPerRun(10, func() {
		runtime.KeepAlive(Cmp(Lsh(Mul(Rem(x, y), y), FromInt(9)), Sub(Neg(x), FromInt(1))))
		runtime.KeepAlive(MulMod(x, x, y))
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// BenchmarkHuge shows what working in pieces costs over math/big.
func BenchmarkHuge(b *testing.B) {
	x := Pow(FromInt(3), FromInt(2e6))
	z := x.Big()
	for _, c := range []struct {
		name string
		f    func()
	}{
		{"Mul/Int", func() { Mul(x, x) }}, {"Mul/big", func() { new(big.Int).Mul(z, z) }},
		{"String/Int", func() { _ = x.String() }}, {"String/big", func() { _ = z.String() }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.f()
			}
		})
	}
}

// BenchmarkLarge shows what an immutable Int costs over a big.Int that is used again.
func BenchmarkLarge(b *testing.B) {
	for _, bits := range []int{127, 1000, 70_000} {
		x, y := Pow(FromInt(3), FromInt(bits*5/8)), Sub(Lsh(one, FromInt(bits)), one)
		u, v, z, q := x.Big(), y.Big(), new(big.Int), new(big.Int)
		for _, c := range []struct {
			name string
			f    func()
		}{
			{"Add/Int", func() { Add(x, y) }}, {"Add/big", func() { z.Add(u, v) }},
			{"MulMod/Int", func() { MulMod(x, x, y) }}, {"MulMod/big", func() { q.QuoRem(z.Mul(u, u), v, z) }},
		} {
			b.Run(fmt.Sprint(bits, "/", c.name), func(b *testing.B) {
				for b.Loop() {
					c.f()
				}
			})
		}
	}
}
