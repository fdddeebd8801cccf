package game

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func randomOctal(random *rand.Rand) (code string, rule heapRule) {
	digits := []int{4 * (random.IntN(5) / 4)}
	code = fmt.Sprint(digits[0], ".")
	for range 1 + random.IntN(4) {
		digits = append(digits, random.IntN(8))
		code += strconv.Itoa(digits[len(digits)-1])
	}
	return code, octalRule(digits)
}

func TestRandomOctalGames(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 60 {
		code, rule := randomOctal(random)
		agree(t, must(Octal(code)), sumMoves(rule), randomPositions(random, 4, 2, 4))
	}
	agree(t, Grundys(), sumMoves(grundysRule), cube(2, 7))
	agree(t, must(Subtraction(4, 1, 3, 3)), sumMoves(octalRule([]int{0, 3, 0, 3, 3})), cube(3, 5))
}

// plainValues is the mex loop with no shortcut.
func plainValues(rule heapRule, limit int) []int32 {
	values, seen := make([]int32, limit+1), make([]int, 1<<12)
	for n := range values {
		rule(n, func(parts ...int) {
			sum := int32(0)
			for _, part := range parts {
				sum ^= values[part]
			}
			seen[sum] = n + 1
		})
		for seen[values[n]] == n+1 {
			values[n]++
		}
	}
	return values
}

// This checks the sparse-space method, and each period that cuts a table short.
func TestShortcutsAgreeWithThePlainLoop(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	sparse, alternating := 0, 0
	compare := func(g *Game, rule heapRule, n int) {
		want := plainValues(rule, n)
		if !slices.Equal(must(g.Table(t.Context(), n)).values, want) {
			t.Errorf("%v differs from the plain loop", g)
		}
		for limit := range 60 {
			p := must(g.Period(t.Context(), limit))
			if p.Proved && !slices.Equal(want[p.Start:len(want)-p.Length], want[p.Start+p.Length:]) {
				t.Errorf("%v up to %d: false claim of %v", g, limit, p)
			}
		}
		if s := g.engine.(takeAndBreakSum).rules.sieve; s.sparse {
			sparse, alternating = sparse+1, alternating+s.alternate
		}
	}
	for range 200 {
		code, rule := randomOctal(random)
		compare(must(Octal(code)), rule, 500)
	}
	compare(Grundys(), grundysRule, 6000)
	compare(must(Octal(".16")), octalRule([]int{0, 1, 6}), 3000)
	compare(must(Octal(".104")), octalRule([]int{0, 1, 0, 4}), 3000)
	compare(must(Octal(".364")), octalRule([]int{0, 3, 6, 4}), 4000) // sparse, with values above a byte
	if sparse < 20 || alternating == 0 {
		t.Errorf("only %d games were sparse, %d of them alternating", sparse, alternating)
	}
}

func TestPublishedSequences(t *testing.T) {
	var squares []int
	for k := 1; k <= 20; k++ {
		squares = append(squares, k*k)
	}
	games := map[string]*Game{
		"A002186": must(Octal("0.77")), "A002187": must(Octal(".137")), "A002188": Grundys(),
		"A014586": must(Subtraction(squares...)), "A004481": Wythoff(),
	}
	rows := strings.Split(strings.TrimSpace(string(must(os.ReadFile("testdata/grundy-sequences.tsv")))), "\n")[1:]
	for _, row := range rows {
		field := strings.Split(row, "\t")
		g := games[field[0]]
		pos := make([]int, g.piles)
		for term := range strings.SplitSeq(field[2], ",") {
			if got := must(g.Grundy(t.Context(), pos...)); strconv.Itoa(got) != term {
				t.Fatalf("%v at %v: got %d, want %s", g, pos, got, term)
			}
			if pos[0]++; g.piles == 2 { // by antidiagonals
				if pos[1]--; pos[1] < 0 {
					pos = []int{0, pos[0]}
				}
			}
		}
	}
	if zeros := len(must(Grundys().Losing(t.Context(), 10000))); zeros != 42 {
		t.Errorf("Grundy's game has %d losing heaps up to 10000, want 42", zeros)
	}
	if winning := 1e6 + 1 - len(must(must(Octal("0.07")).Losing(t.Context(), 1e6))); winning != 852938 {
		t.Errorf("Project Euler 306: got %d", winning)
	}
}

// The periods of 4, 4.3, .45 and .156 are from Tomek Czajka's tables of octal games.
func TestPeriods(t *testing.T) {
	for _, c := range []struct {
		game  *Game
		limit int
		want  string
	}{
		{must(Octal("0.77")), 1e18, "period 12 from heap 71, proved"},
		{must(Octal("0.77")), 167, "period 12 from heap 71, proved"},
		{must(Octal("0.77")), 166, "period 12 from heap 71, only observed up to heap 166"},
		{must(Octal("0.77")), 80, "no period seen up to heap 80"},
		{must(Octal("·07")), 1000, "period 34 from heap 53, proved"},
		{must(Octal("4")), 1000, "period 2 from heap 1, proved"},
		{must(Octal(" 4.3 ")), 1000, "period 2 from heap 2, proved"},
		{must(Octal("0")), 10, "period 1 from heap 0, proved"},
		{must(Octal(".45")), 1e4, "period 20 from heap 498, proved"},
		{must(Octal(".156")), 1e4, "period 349 from heap 3479, proved"},
		{must(Subtraction(1, 3, 4)), 20, "period 7 from heap 0, proved"},
		{must(Subtraction(1, 3, 4)).Misere(), 20, "period 7 from heap 0, proved"},
		{must(Subtraction(1, 100)), 50, "period 2 from heap 0, only observed up to heap 50"},
		{NewHeap(octalRule([]int{0, 7, 7})), 500, "period 12 from heap 71, only observed up to heap 500"},
		{New(takeUpToThree), 100, "period 4 from heap 0, only observed up to heap 100"},
		{Grundys(), 5000, "no period seen up to heap 5000"},
		{Grundys(), 0, "no period seen up to heap 0"},
	} {
		if got := must(c.game.Period(t.Context(), c.limit)).String(); got != c.want {
			t.Errorf("%v up to %d: got %s, want %s", c.game, c.limit, got, c.want)
		}
	}
}
