package game

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bezout-lab/bezout/solver/internal/search"
	"github.com/bezout-lab/bezout/solver/progress"
)

func randomPositions(random *rand.Rand, count, piles, n int) [][]int {
	positions := make([][]int, count)
	for i := range positions {
		for range piles {
			positions[i] = append(positions[i], random.IntN(n+1))
		}
	}
	return positions
}

func TestRandomPileGames(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(150) {
		piles := 1 + int(seed%3)
		// Moves go down a random ranking of the positions, so piles also grow.
		ranked := cube(piles, []int{1: 40, 2: 9, 3: 4}[piles])
		random.Shuffle(len(ranked), func(i, j int) { ranked[i], ranked[j] = ranked[j], ranked[i] })
		options := map[string][][]int{}
		for i, pos := range ranked[1:] {
			for range random.IntN(6) {
				options[fmt.Sprint(pos)] = append(options[fmt.Sprint(pos)], ranked[random.IntN(i+1)])
			}
		}
		moves := func(pos []int) [][]int { return slices.Clone(options[fmt.Sprint(pos)]) }
		agree(t, fromMoves(piles, moves), moves, ranked[len(ranked)-20:])
	}
}

func TestRandomHeapGames(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 60 {
		options := map[int][][]int{}
		for n := 1; n <= 12; n++ {
			for range random.IntN(4) {
				parts := random.IntN(4)
				options[n] = append(options[n], randomPositions(random, 1, parts, (n-1)/max(parts, 1))[0])
			}
		}
		rule := func(n int, to func(...int)) {
			for _, parts := range options[n] {
				to(parts...)
			}
		}
		agree(t, NewHeap(rule), sumMoves(rule), append(randomPositions(random, 5, 2, 9), nil))
	}
}

func TestRandomRays(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for i := range 150 {
		piles := 1 + i%3
		directions := slices.DeleteFunc(randomPositions(random, 1+random.IntN(5), piles, 1+random.IntN(3)),
			func(d []int) bool { return slices.Max(d) == 0 })
		if len(directions) > 0 {
			agree(t, must(Rays(directions...)), rayMoves(directions...), randomPositions(random, 8, piles, []int{1: 80, 2: 14, 3: 6}[piles]))
		}
	}
}

// Rows of more than one word, and directions that shift by more than one.
func TestWideRays(t *testing.T) {
	for _, directions := range [][][]int{{{1, 0}, {0, 1}, {1, 1}}, {{1, 70}, {2, 1}, {0, 65}}, {{1, 64}, {3, 0}, {1, 63}}, {{1, 2}, {2, 1}}} {
		rays := must(Rays(directions...))
		searched := New(func(a, b int, to func(a, b int)) {
			for _, d := range directions {
				for x, y := a-d[0], b-d[1]; x >= 0 && y >= 0; x, y = x-d[0], y-d[1] {
					to(x, y)
				}
			}
		})
		sameGame(t, rays, searched, 140)
	}
}

func sameGame(t *testing.T, g, searched *Game, n int) {
	t.Helper()
	for range 2 {
		if !slices.Equal(must(g.Table(t.Context(), n)).values, must(searched.Table(t.Context(), n)).values) {
			t.Errorf("%v: the table up to %d is not that of the search", g, n)
		}
		if !slices.EqualFunc(must(g.Losing(t.Context(), n)), must(searched.Losing(t.Context(), n)), slices.Equal) {
			t.Errorf("%v: the losing positions up to %d are not those of the search", g, n)
		}
		g, searched = g.Misere(), searched.Misere()
	}
}

func TestClassicsFollowTheirRules(t *testing.T) {
	agree(t, Euclid(), pairMoves(euclidRule), cube(2, 25))
	agree(t, Wythoff(), rayMoves([]int{1, 0}, []int{0, 1}, []int{1, 1}), cube(2, 20))
	agree(t, Bezout(), pairMoves(func(a, b int, to func(a, b int)) {
		for c := 0; c <= a && a*b > 0; c++ {
			for d := 0; d <= b; d++ {
				if e := a*d - b*c; e*e == 1 {
					to(a-c, b-d)
				}
			}
		}
	}), cube(2, 25))
	sameGame(t, Wythoff(), must(Rays([]int{1, 0}, []int{0, 1}, []int{1, 1})), 500)
}

func TestSearchAgreesWithClosedForms(t *testing.T) {
	for closed, searched := range map[*Game]*Game{Euclid(): New(euclidRule), Bezout(): New(bezoutRule)} {
		if !slices.Equal(must(closed.Table(t.Context(), 1000)).values, must(searched.Table(t.Context(), 1000)).values) {
			t.Errorf("%v differs from the search up to 1000", closed)
		}
		sameGame(t, closed, searched, 150)
	}
}

func TestHugePiles(t *testing.T) {
	ctx := t.Context()
	halving := New(func(a int, to func(int)) {
		if a > 0 {
			to(a / 2)
		}
	})
	for _, c := range [][2]string{
		{fmt.Sprint(Euclid().Best(ctx, 1e18, 3)), "[[4 3]] <nil>"},
		{fmt.Sprint(Euclid().Grundy(ctx, math.MaxInt, 1)), "9223372036854775807 <nil>"},
		{fmt.Sprint(Bezout().Moves(ctx, 1e18, 1e18+1)), "[[1 1] [999999999999999999 1000000000000000000]] <nil>"},
		{fmt.Sprint(Wythoff().Win(ctx, 1618033988749894848, 2618033988749894848)), "false <nil>"},
		{fmt.Sprint(Wythoff().Best(ctx, math.MaxInt, 1618033988749894848)), "[[2618033988749894848 1618033988749894848]] <nil>"},
		{fmt.Sprint(Wythoff().Win(ctx, 165580140, 165580140+102334155)), "false <nil>"},
		{fmt.Sprint(halving.Win(ctx, math.MaxInt)), "true <nil>"},
		{fmt.Sprint(must(Octal(".77")).Grundy(ctx, 1e18)), "1 <nil>"},
		{fmt.Sprint(must(Subtraction(1, 2, 3)).Misere().Best(ctx, 1e18)), "[[999999999999999997]] <nil>"},
		{fmt.Sprint(must(Subtraction(2, math.MaxInt)).Grundy(ctx, 102)), "1 <nil>"},
		{fmt.Sprint(must(Rays([]int{1})).Grundy(ctx, 300_000)), "300000 <nil>"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestEuler260Sample(t *testing.T) {
	if sum := sumOfSorted(must(stoneGame().Losing(t.Context(), 100))); sum != 173895 {
		t.Errorf("got %d", sum)
	}
}

func takeUpToThree(a int, to func(int)) {
	for k := 1; k <= min(a, 3); k++ {
		to(a - k)
	}
}

func TestEachPositionIsAskedOnceAndDepthIsFree(t *testing.T) {
	const n = 500_000
	calls := 0
	g := New(func(a int, to func(int)) { calls++; takeUpToThree(a, to) })
	if must(g.Grundy(t.Context(), n-1)) != 3 || must(g.Win(t.Context(), n)) || len(must(g.Losing(t.Context(), n))) != n/4+1 || calls != n+1 {
		t.Errorf("wrong values, or %d calls for %d positions", calls, n+1)
	}
}

func TestASearchCanBeStoppedAndAskedAgain(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	for name, stop := range map[string]func(){"cancel": cancel, "panic": func() { panic("mine") }, "Goexit": runtime.Goexit} {
		calls := 0
		g := New(func(a, b int, to func(a, b int)) {
			if calls++; calls == 300 {
				stop()
			}
			euclidRule(a, b, to)
		})
		asked := t.Context()
		if name == "cancel" {
			asked = ctx
		}
		var wg sync.WaitGroup
		wg.Go(func() {
			defer func() {
				if v := recover(); (v == "mine") != (name == "panic") {
					t.Errorf("%s: recovered %v", name, v)
				}
			}()
			if _, err := g.Grundy(asked, 1000, 1); !errors.Is(err, context.Canceled) {
				t.Errorf("%s: got %v", name, err)
			}
		})
		wg.Wait()
		if value := must(g.Grundy(t.Context(), 1000, 1)); value != 1000 || calls > 1005 {
			t.Errorf("%s: got %d after %d calls", name, value, calls)
		}
	}
}

func TestFamiliesStopAndReportProgress(t *testing.T) {
	for g, n := range map[*Game]int{Grundys(): 20_000, must(Octal(".04")): 9000, stoneGame(): 60, Euclid(): 200} {
		ctx, cancel := context.WithCancel(t.Context())
		var reports []float64
		_, err := g.Table(progress.With(ctx, func(_ string, fraction float64) { reports = append(reports, fraction); cancel() }), n)
		if !errors.Is(err, context.Canceled) || len(reports) != 2 || reports[1] != 1 {
			t.Errorf("%v: got %v after reports %v", g, err, reports)
		}
		cancel()
		must(g.Table(t.Context(), n))
	}
}

func TestALongRowOfRays(t *testing.T) {
	const n = 9 * search.PollEvery
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	row := make([]uint64, n/64+1)
	if err := markAbove(search.NewRun(cancelled, ""), row, 0, n, []int{2}); !errors.Is(err, context.Canceled) || row[n/64-1] != 0 {
		t.Errorf("got %v, and marks %x at the end", err, row[n/64-1])
	}
	if got := fmt.Sprint(must(must(Rays([]int{3})).Losing(t.Context(), n))); got != "[[0] [1] [2]]" {
		t.Errorf("got %.100s", got)
	}
}

func TestGoroutinesShareAGame(t *testing.T) {
	for _, fresh := range []func() *Game{
		Grundys, Wythoff, func() *Game { return New(euclidRule) }, func() *Game { return NewHeap(grundysRule).Misere() },
	} {
		g, want := fresh(), must(fresh().Table(t.Context(), 30))
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				for _, pos := range cube(g.piles, 30) {
					if got := must(g.Grundy(t.Context(), pos...)); got != must(want.At(pos...)) {
						t.Errorf("%v at %v: got %d", g, pos, got)
					}
				}
			})
		}
		wg.Wait()
	}
}

func TestARuleMayAskItsOwnGame(t *testing.T) {
	var g *Game
	g = New(func(a int, to func(int)) {
		if a > 0 && !must(g.Win(t.Context(), a-1)) {
			to(a - 1)
		}
	})
	if got := fmt.Sprint(must(g.Losing(t.Context(), 6))); got != "[[0] [2] [4] [6]]" {
		t.Errorf("got %s", got)
	}
}

func TestARuleThatGivesUpAtCancelLeavesNoValue(t *testing.T) {
	for _, misere := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		g := NewHeap(func(n int, to func(...int)) {
			if n == 2 && ctx.Err() == nil {
				cancel()
				return
			}
			takeUpToThree(n, func(a int) { to(a) })
		})
		if misere {
			g = g.Misere()
		}
		if _, err := g.Grundy(ctx, 2); !errors.Is(err, context.Canceled) || must(g.Grundy(t.Context(), 2)) != 2 {
			t.Errorf("%v: got %v, and then the value %d", g, err, must(g.Grundy(t.Context(), 2)))
		}
	}
}

func TestARuleMayListMovesFromGoroutines(t *testing.T) {
	splitAnywhere := func(n int, to func(...int)) {
		var wg sync.WaitGroup
		for a := range n {
			wg.Go(func() { to(a, n-1-a) })
			wg.Go(func() { to(a) })
		}
		wg.Wait()
	}
	for n, value := range must(NewHeap(splitAnywhere).Table(t.Context(), 100)).values {
		if int(value) != n {
			t.Fatalf("heap %d has the value %d", n, value)
		}
	}
}

func TestALateMovePanics(t *testing.T) {
	var kept func(int)
	g := New(func(a int, to func(int)) { kept = to; takeUpToThree(a, to) })
	must(g.Win(t.Context(), 5))
	defer func() {
		if err, _ := recover().(error); !errors.Is(err, search.ErrLateMove) {
			t.Errorf("recovered %v", err)
		}
	}()
	kept(0)
}

func TestEmptyHeapsCostNothingInMiserePlay(t *testing.T) {
	best := must(must(Subtraction(1, 2)).Misere().Best(WithMemoryLimit(t.Context(), 1<<20), 0, 1e18+1))
	if got := fmt.Sprint(best); got != "[[0 1000000000000000000]]" {
		t.Errorf("got %s", got)
	}
}

func second[T any](_ T, err error) error { return err }

func TestErrorsNameTheirCause(t *testing.T) {
	ctx := WithMemoryLimit(t.Context(), 1<<20)
	one := func(next func(int) int) *Game { return New(func(a int, to func(int)) { to(next(a)) }) }
	swap := New(func(a, b int, to func(a, b int)) { to(0, 0); to(b, a) })
	endless := New(func(_ int, to func(int)) {
		for {
			to(0)
		}
	})
	for want, err := range map[string]error{
		"cycle, so the game need not end: (0, 0) → (0, 0)":     second(swap.Win(ctx, 2, 1)),
		"end: (3) → (4) → (0) → (1) → (2) → (3)":               second(one(func(a int) int { return (a + 1) % 5 }).Win(ctx, 7)),
		"(5) → … → (999) → (0)":                                second(one(func(a int) int { return (a + 1) % 1000 }).Win(ctx, 0)),
		"end: (4) → (4)":                                       second(NewHeap(func(n int, to func(...int)) { to(n) }).Misere().Win(ctx, 4)),
		"from (0) to (-1), which has a negative pile":          second(one(func(a int) int { return a - 1 }).Win(ctx, 3)),
		"from (1) to (2, -1), which has a negative pile":       second(NewHeap(func(n int, to func(...int)) { to(2, n-2) }).Moves(ctx, 1)),
		"the search from (1), now":                             second(one(func(a int) int { return a + 1 }).Win(ctx, 1)),
		"the moves from (1) would pass the memory limit of 1 ": second(endless.Win(ctx, 1)),
		"would pass the memory limit of 1 MiB":                 second(must(Octal(".77")).Misere().Win(ctx, 200)),
		"a table of 8.51e+37 positions":                        second(Euclid().Table(ctx, math.MaxInt)),
		"positions up to (9223372036854775807, 1, 5)":          second(stoneGame().Win(ctx, math.MaxInt, 1, 5)),
		"positions up to (1, 1, 9223372036854775807)":          second(stoneGame().Grundy(ctx, 1, 1, math.MaxInt)),
		"a table up to heap 1000000000000 would":               second(Grundys().Win(ctx, 1e12)),
		"no period is proved by heap":                          second(must(Subtraction(1, 1e9)).Win(ctx, 1e12)),
		"the moves from a heap of 1000000000000":               second(Grundys().Moves(ctx, 1e12)),
		"the list of 1000000000 moves":                         second(Euclid().Moves(ctx, 1e9, 1)),
		"the list of 2e+18 moves":                              second(Wythoff().Moves(ctx, 1e18, 1e18/2)),
		"the list of losing positions":                         second(Wythoff().Losing(ctx, math.MaxInt)),
		"the game has 2 piles, got 1":                          second(Euclid().Win(ctx, 1)),
		"a pile must not be negative, got (3, -1)":             second(Grundys().Best(ctx, 3, -1)),
		"n must not be negative, got -1":                       second(Grundys().Table(ctx, -1)),
		"n must not be negative, got -2":                       second(Grundys().Losing(ctx, -2)),
		"(3, 0) is outside the table":                          second(must(Euclid().Table(ctx, 2)).At(3, 0)),
		"a period needs a heap game":                           second(Euclid().Period(ctx, 10)),
		`"0.78": '8' is not a digit from 0 to 7`:               second(Octal("0.78")),
		`"77": only 0 or 4`:                                    second(Octal("77")),
		`"0.7.7": '.' is not`:                                  second(Octal("0.7.7")),
		"no digits":                                            second(Octal(".")),
		"at least one stone, got 0":                            second(Subtraction(1, 0)),
		"at least one number":                                  second(Subtraction()),
		"differ in their number":                               second(Rays([]int{1, 0}, []int{1})),
		"(1, -1) is negative":                                  second(Rays([]int{1, -1})),
		"(0, 0) takes nothing":                                 second(Rays([]int{0, 0})),
		"three piles, got 4":                                   second(Rays([]int{1, 1, 1, 1})),
	} {
		if !strings.Contains(fmt.Sprint(err), want) || errors.Is(err, ErrMemory) != strings.Contains(err.Error(), "memory") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWriteCSV(t *testing.T) {
	for g, want := range map[*Game]string{
		must(Octal(".77")):         "n,grundy\n0,0\n1,1\n",
		must(Rays([]int{1, 0})):    "a\\b,0,1\n0,0,0\n1,1,1\n",
		must(Rays([]int{0, 1, 1})): "a,b,c,grundy\n0,0,0,0\n0,0,1,0\n0,1,0,0\n0,1,1,1\n1,0,0,0\n1,0,1,0\n1,1,0,0\n1,1,1,1\n",
	} {
		var got strings.Builder
		if err := must(g.Table(t.Context(), 1)).WriteCSV(&got); err != nil || got.String() != want {
			t.Errorf("%v: got %q, %v", g, got.String(), err)
		}
	}
}
