package display_test

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/show/display"
)

const note = "\n(shortened; fmt.Println prints all of it)"

type loud int

func (l loud) String() string { return fmt.Sprint(int(l), "!") }

type panicky struct{}

func (panicky) String() string { panic("no") }

type node struct {
	Next *node
	N    int
}

func TestFormatAgreesWithFmt(t *testing.T) {
	ring := &node{}
	ring.Next = ring
	shared := []int{1}
	for _, v := range []any{
		nil, "a", "", 'x', true, -5, uint8(3), uintptr(7), 1e21, float32(0.1), math.NaN(), 2 + 3i, complex64(0.1),
		[]byte("ab"), []int(nil), [0]int{}, map[int]int(nil), []any{nil, 1, "s", []any{}}, [][]int{shared, shared},
		loud(1), []loud{1, 2}, map[loud]loud{2: 1, 1: 2}, struct{ A, b loud }{1, 2}, struct{ m map[string][]loud }{map[string][]loud{"a": {1}}},
		struct{ e, E error }{nil, errors.New("x")}, time.Second, panicky{}, (*loud)(nil), (*node)(nil), ring, []*node{ring, nil},
		&[]int{1}, &map[int]int{1: 2}, new(int), new(*node), make(chan int), (func())(nil), []func() string{t.Name}, struct{}{},
		map[[2]int]bool{{2, 1}: true, {1, 2}: false, {1, 1}: true}, map[bool]int{true: 1, false: 0},
		map[any]int{nil: 0, 2: 1, 1: 2}, map[float64]int{math.NaN(): 1, -1: 2}, map[struct{ a, b int }]int{{2, 1}: 0, {1, 3}: 0, {1, 2}: 0},
		big.NewInt(-7), (*big.Int)(nil), big.NewRat(4, 2), new(big.Rat), big.NewFloat(0.5),
		map[exact.Int]int{exact.FromInt64(10): 1, exact.FromInt64(-2): 2, exact.FromInt64(9): 3},
		make([]int, 5000),
	} {
		if got, want := display.Format(v), fmt.Sprint(v); got != want {
			t.Errorf("%T: got %q, want %q", v, got, want)
		}
	}
}

func TestFormatAgreesWithFmtOnGeneratedValues(t *testing.T) {
	type record struct {
		Name  string
		Pairs map[[2]int8][]loud
		Reals [2]float32
	}
	values := rapid.Make[map[uint8]record]()
	for seed := range 200 {
		v := values.Example(seed)
		if got, want := display.Format(v), fmt.Sprint(v); got != want && len(want) <= 20_000 {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func TestFormatShowsNumbersInUnexportedFields(t *testing.T) {
	v := []struct {
		n exact.Int
		z *big.Int
	}{{exact.FromInt64(5), big.NewInt(6)}}
	if got := display.Format(v, "and", nil); got != "[{5 6}] and <nil>" {
		t.Errorf("got %q", got)
	}
}

func TestFormatEndsOnCycles(t *testing.T) {
	slice := []any{1, nil}
	slice[1] = slice
	m := map[string]any{}
	m["self"] = struct{ m any }{m}
	if got := display.Format(slice, m); got != "[1 <cycle>] map[self:{<cycle>}]" {
		t.Errorf("got %q", got)
	}
}

type counted struct{ calls *int }

func (c counted) String() string { *c.calls++; return "0123456789" }

func TestFormatShortens(t *testing.T) {
	numbers, squares := make([]int, 1e6), map[int]int{}
	for i := range numbers {
		numbers[i] = i
	}
	for i := range 50_000 {
		squares[i] = i * i
	}
	var deep, doubled any
	for range 100_000 {
		deep, doubled = []any{deep}, [2]any{doubled, doubled}
	}
	for _, c := range []struct {
		value any
		want  []string
	}{
		{numbers, []string{"[0 1 2 ", " 49 … 999900 more … 999950 ", " 999999]"}},
		{squares, []string{"map[0:0 1:1 2:4 ", " 99:9801 … 49900 more …]"}},
		{"a" + strings.Repeat("é", 1e6) + "z", []string{"aéé", "é … 1998004 more bytes … é", "éz"}},
		{[][]int{numbers, numbers}, []string{"999999] [0 1"}},
		{deep, []string{"[[[…]]]"}},
		{doubled, []string{"[…]"}},
		{make([]struct{}, math.MaxInt), []string{"{} …"}},
	} {
		got := display.Format(c.value)
		if len(got) > 20_100 || !strings.HasSuffix(got, note) || !utf8.ValidString(got) {
			t.Errorf("%T: %d bytes: %.200q", c.value, len(got), got)
		}
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%T: no %q in %q", c.value, want, got)
			}
		}
	}

	calls := 0
	many := make([]counted, 1e6)
	for i := range many {
		many[i].calls = &calls
	}
	if display.Format(many); calls > 100 {
		t.Errorf("formatted %d elements", calls)
	}
}

func TestFormatShortensIntegersExactly(t *testing.T) {
	power := func(base, k int) *big.Int {
		return new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(k)), nil)
	}
	nines := func(k int) *big.Int { return new(big.Int).Sub(power(10, k), big.NewInt(1)) }
	numbers := []*big.Int{power(10, 20_000), nines(20_000), power(2, 100_000), power(-3, 30_001)}
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		numbers = append(numbers, power(3+random.IntN(1000), 22_000+random.IntN(1000)))
	}
	for _, x := range numbers {
		digits := strings.TrimPrefix(x.String(), "-")
		want := fmt.Sprintf("%s…%s (%d digits)%s", digits[:40], digits[len(digits)-40:], len(digits), note)
		if x.Sign() < 0 {
			want = "-" + want
		}
		if got := display.Format(x); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if x := nines(10_000); display.Format(x) != x.String() {
		t.Error("shortened 10,000 digits")
	}
}

func TestAFunctionAloneShowsItsType(t *testing.T) {
	if got, want := display.Format(func(exact.Int, ...any) {}), "func(Int, ...any)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
