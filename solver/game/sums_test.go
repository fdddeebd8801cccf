package game

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/solver/internal/search"
)

func number(n int) *big.Int { return big.NewInt(int64(n)) }

func power(base, exponent int) *big.Int { return new(big.Int).Exp(number(base), number(exponent), nil) }

func TestCountLosingCountsTuples(t *testing.T) {
	ctx := t.Context()
	for _, g := range []*Game{must(Octal(".77")), must(Subtraction(1, 3, 4)), Grundys(), New(takeUpToThree), must(Rays([]int{1})), must(Octal("0.0"))} {
		for _, n := range []int{0, 1, 9, 70, 71, 72, 400, 100} { // 400 proves the period of .77
			values := must(g.Table(ctx, n)).values[1:]
			ways := map[int32]int{0: 1}
			for heaps := range 5 {
				if got := must(g.CountLosing(ctx, number(n), number(heaps), nil)); got.Int64() != int64(ways[0]) {
					t.Fatalf("%v, %d heaps to %d: got %v, want %d", g, heaps, n, got, ways[0])
				}
				for _, m := range []int{1, 64, 1234567890} {
					if got := must(g.CountLosing(ctx, number(n), number(heaps), number(m))); got.Int64() != int64(ways[0]%m) {
						t.Fatalf("%v, %d heaps to %d, modulo %d: got %v, want %d", g, heaps, n, m, got, ways[0]%m)
					}
				}
				next := map[int32]int{}
				for sum, count := range ways {
					for _, value := range values {
						next[sum^value] += count
					}
				}
				ways = next
			}
		}
	}
}

func TestCountLosingReachesAnySize(t *testing.T) {
	ctx := t.Context()
	// Taking 1 to 3 gives the values n mod 4, so a quarter of the tuples lose if 4 divides n.
	g, n := must(Subtraction(1, 2, 3)), power(10, 40)
	if got, want := must(g.CountLosing(ctx, n, number(3), nil)), power(10, 120); got.Cmp(want.Rsh(want, 2)) != 0 {
		t.Errorf("got %v", got)
	}
	// Project Euler 560's sample: L(1000, 1000) in Coprime Nim.
	coprime := New(func(a int, to func(int)) {
		for k := 1; k <= a; k++ {
			x, y := a, k
			for ; y > 0; x, y = y, x%y {
			}
			if x == 1 {
				to(a - k)
			}
		}
	})
	for _, c := range [][2]string{
		{fmt.Sprint(coprime.CountLosing(ctx, number(999), number(1000), number(1e9+7))), "954021836 <nil>"},
		{fmt.Sprint(g.CountLosing(ctx, number(4), power(10, 30), number(7))), "1 <nil>"}, // 4^(10^30 − 1), and 3 divides the exponent
		{fmt.Sprint(g.CountLosing(ctx, number(1), power(10, 30), nil)), "1 <nil>"},
		{fmt.Sprint(g.Misere().CountLosing(ctx, number(4e18+1), number(1), nil)), "1000000000000000001 <nil>"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestXorConvolve(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	for range 100 {
		var terms [2][]*big.Int
		for i := range terms {
			for range 1 + random.IntN(20) {
				terms[i] = append(terms[i], big.NewInt(int64(random.Uint64())))
			}
		}
		got := must(XorConvolve(t.Context(), terms[0], terms[1]))
		for i, a := range terms[0] {
			for j, b := range terms[1] {
				got[i^j].Sub(got[i^j], new(big.Int).Mul(a, b))
			}
		}
		if widest(got) > 0 || len(got) >= 2*max(len(terms[0]), len(terms[1])) {
			t.Fatalf("%v leaves %v", terms, got)
		}
	}
}

func TestNimMul(t *testing.T) {
	const n = 40
	var table [n][n]int // by the definition: the mex of a′b xor ab′ xor a′b′
	for a := range n {
		for b := range n {
			var seen [256]bool
			for i := range a {
				for j := range b {
					seen[table[i][b]^table[a][j]^table[i][j]] = true
				}
			}
			if table[a][b] = slices.Index(seen[:], false); must(NimMul(number(a), number(b))).Int64() != int64(table[a][b]) {
				t.Fatalf("%d ⊗ %d should be %d", a, b, table[a][b])
			}
		}
	}
	// CGSuite's values.
	for a, want := range map[uint64]uint64{8: 13, 255: 156, 1 << 63: 16017865340936038689, math.MaxUint64: 11290409524105353207} {
		if got := must(NimMul(new(big.Int).SetUint64(a), new(big.Int).SetUint64(a))); got.Uint64() != want {
			t.Errorf("the square of %d is %v, want %d", a, got, want)
		}
	}
	// In the field of 2^256 elements, x^(2^256) = x.
	x := power(3, 160)
	y := x
	for i := range 256 {
		if y = must(NimMul(y, y)); (y.Cmp(x) == 0) != (i == 255) {
			t.Fatalf("squaring %d times gives %v", i+1, y)
		}
	}
	if got := must(NimMul(power(2, 64), power(2, 64))); got.Cmp(new(big.Int).Lsh(number(3), 63)) != 0 {
		t.Errorf("the square of 2^64 is %v", got)
	}
}

func TestWythoffInBigNumbersAgreesWithInts(t *testing.T) {
	ctx, random := t.Context(), rand.New(rand.NewPCG(9, 9))
	for _, g := range []*Game{Wythoff(), Wythoff().Misere()} {
		for _, pos := range slices.Concat(cube(2, 12), randomPositions(random, 300, 2, math.MaxInt-1)) {
			got := must(closedMoves(search.NewRun(ctx, ""), g.engine.(closedForm), toBig(pos), false))
			if want := must(g.Best(ctx, pos...)); fmt.Sprint(got) != fmt.Sprint(want) {
				t.Fatalf("%v at %v: got %v, want %v", g, pos, got, want)
			}
		}
	}
}

func TestPilesBeyondInt(t *testing.T) {
	ctx, huge := t.Context(), power(10, 40)
	// ⌊10^40·φ⌋, from the digits of φ.
	lower, _ := new(big.Int).SetString("16180339887498948482045868343656381177203", 10)
	upper := new(big.Int).Add(lower, huge)
	for _, c := range [][2]string{
		{fmt.Sprint(Wythoff().Big().Outcome(ctx, lower, upper)), "loss<nil>"},
		{fmt.Sprint(Wythoff().Big().Best(ctx, huge, number(3))), "[[5 3]] <nil>"},
		{fmt.Sprint(Wythoff().Big().Best(ctx, power(10, 41), lower)), fmt.Sprint([][]*big.Int{{upper, lower}}, nil)},
		{fmt.Sprint(Euclid().Big().Grundy(ctx, huge, number(1))), fmt.Sprint(huge, nil)},
		{fmt.Sprint(Euclid().Big().Best(ctx, huge, number(3))), "[[4 3]] <nil>"},
		{fmt.Sprint(Euclid().Misere().Big().Win(ctx, huge, huge)), "false <nil>"},
		{fmt.Sprint(Bezout().Big().Moves(ctx, number(1), huge)), "[[0 1] [1 " + strings.Repeat("9", 40) + "]] <nil>"},
		{fmt.Sprint(must(Octal(".77")).Big().Grundy(ctx, huge, number(2))), "3 <nil>"},
		{fmt.Sprint(must(Subtraction(1, 2)).Big().Best(ctx, number(3), huge)), "[[1 " + huge.String() + "] [3 " + strings.Repeat("9", 40) + "]] <nil>"},
		{fmt.Sprint(must(Octal(".77")).Big().Moves(ctx, number(3))), "[[1] [1 1] [2]] <nil>"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestErrorsOfSumsAndBigPiles(t *testing.T) {
	ctx, huge, one := WithMemoryLimit(t.Context(), 1<<20), power(10, 40), number(1)
	kayles := must(Octal(".77"))
	for want, err := range map[string]error{
		"a game on one pile, but this has 2":   second(Wythoff().CountLosing(ctx, one, one, nil)),
		"the modulus must be positive, got 0":  second(kayles.CountLosing(ctx, one, one, number(0))),
		"heaps must not be negative":           second(kayles.CountLosing(ctx, one, number(-1), nil)),
		"do not add":                           second(kayles.Misere().CountLosing(ctx, one, number(2), nil)),
		"give a modulus":                       second(kayles.CountLosing(ctx, number(2), huge, nil)),
		"only octal and subtraction games can": second(New(takeUpToThree).CountLosing(ctx, huge, one, nil)),
		"a convolution of 65536 numbers":       second(XorConvolve(ctx, slices.Repeat([]*big.Int{one}, 40000), []*big.Int{one})),
		"a nimber must not be negative":        second(NimMul(one, number(-1))),
		"a nimber may have 16384 bits":         second(NimMul(power(2, 16384), one)),
		"no closed form is known":              second(Wythoff().Big().Grundy(ctx, huge, one)),
		"the moves from a pile of 133 bits":    second(Wythoff().Big().Moves(ctx, huge, one)),
		"the moves that split a heap":          second(kayles.Big().Best(ctx, huge)),
		"has no closed form or proved period":  second(New(takeUpToThree).Big().Win(ctx, huge)),
		"needs a proved period":                second(Grundys().Big().Win(ctx, huge)),
		"a pile must not be negative, got -10": second(Euclid().Big().Win(ctx, one, new(big.Int).Neg(huge))),
		"the game has 2 piles, got 1":          second(Euclid().Big().Win(ctx, huge)),
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
