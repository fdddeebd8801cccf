package prelude

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
)

func TestGameNamesRefuseBadInput(t *testing.T) {
	always := func(_, _ int) bool { return true }
	nim := Rays([]int{1, 0, 0}, []int{0, 1, 0}, []int{0, 0, 1})
	for want, call := range map[string]func(){
		"game: want a rule such as":             func() { NewGame(always) },
		"game: the rule is nil":                 func() { NewGame((func(int, func(int)))(nil)) },
		"is for heapGame":                       func() { NewGame(func(int, func(...int)) {}) },
		"heapGame: the rule is nil":             func() { HeapGame(nil) },
		"Win: this Game has no rules":           func() { new(Game).Win(1) },
		"Best: the game has 2 piles, got 3":     func() { Wythoff.Best(1, 2, 3) },
		"Losing: 18446744073709551615 does not": func() { Wythoff.Losing(exact.FromUint64(math.MaxUint64)) },
		"got func(Int, func(Int))":              func() { NewGame(func(Int, func(Int)) {}) },
		"At: this Table is empty":               func() { new(Table).At(1) },
		".Layer(c)":                             func() { nim.Table(exact.FromInt(1)).Values() },
		"Layer: c = 2 is outside":               func() { nim.Table(exact.FromInt(1)).Layer(2) },
		"Layer: only a table of three piles":    func() { Wythoff.Table(exact.FromInt(1)).Layer(0) },
		"seq: -9223372036854775808 to":          func() { Seq(math.MinInt, math.MaxInt, func(int) int { return 0 }) },
		"counts: n must not be negative":        func() { Counts(-1, always) },
		"check: n must be at most":              func() { Check(math.MaxInt, always) },
		"At: no formula":                        func() { Guess([]int{1, 5}).At(Int{}) },
		"coprimeCount: no formula":              func() { CoprimeCount(Guess(nil)) },
		"At: no formula: no quasi-polynomial":   func() { GuessCount(Counts(60, func(a, b int) bool { return EuclidGame.Win(a, b) })).At(Int{}) },
	} {
		func() {
			defer func() {
				if failure, _ := recover().(*task.Failure); failure == nil || !strings.Contains(failure.Error(), want) {
					t.Errorf("got %v, want %s", failure, want)
				}
			}()
			call()
		}()
	}
}

func TestGameTakesANamedRuleType(t *testing.T) {
	type rule func(a int, to func(a int))
	g := NewGame(rule(func(a int, to func(int)) {
		if a > 0 {
			to(a - 1)
		}
	}))
	if got := fmt.Sprint(g.Losing(exact.FromInt(4))); got != "[[0] [2] [4]]" {
		t.Errorf("got %s", got)
	}
}

func TestGameTablesShowAndSave(t *testing.T) {
	const heaps = `Grundy values of subtraction game (1, 2)
 n │  +0  +1  +2  +3  +4  +5  +6  +7  +8  +9 +10 +11 +12 +13 +14 +15 +16 +17 +18 +19
───┼────────────────────────────────────────────────────────────────────────────────
 0 │   0   1   2   0   1   2   0   1   2   0   1   2   0   1   2   0   1   2   0   1
20 │   2   0`
	if got := Subtraction(1, 2).Table(exact.FromInt(21)).String(); got != heaps {
		t.Errorf("got\n%s", got)
	}
	big := Wythoff.Table(exact.FromInt(100))
	html := big.Render().Data[display.HTML].(string)
	if strings.Count(html, "<td") != (1+shownSide)*(1+shownSide) || !strings.Contains(html, "shown up to 40 of 100") || !strings.Contains(html, "Wythoff&#39;s") {
		t.Errorf("got %.300s", html)
	}
	path := filepath.Join(t.TempDir(), "table.CSV")
	big.Save(path)
	if text, err := os.ReadFile(path); err != nil || strings.Count(string(text), "\n") != 102 || !strings.Contains(string(text), "\n1,1,2,0,4,") {
		t.Errorf("saved %.100q, %v", text, err)
	}
}

func TestCheckTriesEachPairInOrder(t *testing.T) {
	var tried []int
	result := Check(3, func(a, b int) bool { tried = append(tried, 10*a+b); return true })
	if got := fmt.Sprint(result.OK, tried); got != "true [11 12 21 13 22 31 23 32 33]" {
		t.Errorf("got %s", got)
	}
}

// Each kind of guessed count must extend its terms, in At and in Sum.
func TestGuessCountExtendsItsTerms(t *testing.T) {
	const n = 55
	farey := Counts(n, func(a, b int) bool { return GcdInt(a, b) == 1 })
	necklaces := make([]int, n+1) // aperiodic binary words up to each length: Q is a recurrence
	for k := 1; k <= n; k++ {
		necklaces[k] += 1 << k
		for multiple := 2 * k; multiple <= n; multiple += k {
			necklaces[multiple] -= necklaces[k]
		}
	}
	for k := 1; k <= n; k++ {
		farey[k], necklaces[k] = farey[k]+2, necklaces[k]+necklaces[k-1]
	}
	farey[0] = 2
	shared := Counts(n, func(a, b int) bool { return GcdInt(a, b) > 1 })
	for _, terms := range [][]int{farey, necklaces, shared, Counts(n, func(a, b int) bool { return a < b })} {
		c, sum := GuessCount(terms[:30]), 0
		for k, want := range terms {
			if got := c.At(exact.FromInt(k)); got != exact.FromInt(want) {
				t.Fatalf("%v: At(%d) = %v, want %d", c, k, got, want)
			}
			if k > 0 {
				sum += (2*k - 1) * terms[n/k]
			}
		}
		if got := c.Sum(exact.FromInt(n), func(g Int) Int { return exact.Mul(g, g) }); got != exact.FromInt(sum) {
			t.Errorf("%v: Sum = %v, want %d", c, got, sum)
		}
	}
}
