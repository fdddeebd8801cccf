package game

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bezout-lab/bezout/solver/internal/search"
	"github.com/bezout-lab/bezout/solver/progress"
)

// chomp changes its position in place, which is safe because positions are copied.
func chomp(rows []int, to func([]int)) {
	start := slices.Clone(rows)
	for r := range rows {
		copy(rows, start)
		for c := start[r] - 1; c >= 0 && r+c > 0; c-- {
			for i := r; i < len(rows); i++ {
				rows[i] = min(rows[i], c)
			}
			to(rows)
		}
	}
}

func TestChomp(t *testing.T) {
	for size, want := range map[[2]int]string{
		{3, 4}: "(2,3)", {3, 12}: "(3,9)", {5, 5}: "(2,2)", {8, 10}: "(4,9) (5,6)", {6, 13}: "(4,12) (5,9)",
	} {
		var bites []string
		for _, rows := range must(NewGraph(chomp).Best(t.Context(), slices.Repeat([]int{size[1]}, size[0]))) {
			r := slices.IndexFunc(rows, func(n int) bool { return n < size[1] })
			bites = append(bites, fmt.Sprintf("(%d,%d)", r+1, rows[r]+1))
		}
		if got := strings.Join(bites, " "); got != want {
			t.Errorf("%v: got %s, want %s", size, got, want)
		}
	}
}

// byRounds finds outcomes by repeating the rules until nothing changes.
func byRounds(options [][]int, misere bool) []Outcome {
	outcomes := slices.Repeat([]Outcome{Draw}, len(options))
	for range options {
		for p, list := range options {
			switch {
			case slices.ContainsFunc(list, func(q int) bool { return outcomes[q] == Loss }), misere && len(list) == 0:
				outcomes[p] = Win
			case !slices.ContainsFunc(list, func(q int) bool { return outcomes[q] != Win }):
				outcomes[p] = Loss
			}
		}
	}
	return outcomes
}

func TestRandomGraphsWithCycles(t *testing.T) {
	ctx, random := t.Context(), rand.New(rand.NewPCG(4, 4))
	for round := range 400 {
		options := make([][]int, 1+random.IntN(30))
		for p := range options {
			options[p] = randomPositions(random, 1, random.IntN(4), len(options)-1)[0]
		}
		rule := func(p int, to func(int)) {
			for _, q := range options[p] {
				to(q)
			}
		}
		graph, piles, heaps := NewGraph(rule), New(rule), NewHeap(func(n int, to func(...int)) { rule(n, func(q int) { to(q) }) })
		if round%2 == 1 {
			graph, piles, heaps = graph.Misere(), piles.Misere(), heaps.Misere()
		}
		want := byRounds(options, round%2 == 1)
		for _, p := range random.Perm(len(options)) {
			got := [3]Outcome{must(graph.Outcome(ctx, p)), must(piles.Outcome(ctx, p)), must(heaps.Outcome(ctx, p))}
			if got != [3]Outcome{want[p], want[p], want[p]} {
				t.Fatalf("%v, %v, from %d: got %v, want %s", graph, options, p, got, want[p])
			}
			if win, err := graph.Win(ctx, p); err == nil && (want[p] == Draw || win != (want[p] == Win)) || err != nil && !strings.Contains(err.Error(), "Outcome") {
				t.Fatalf("%v, %v, from %d: Win gave %v, %v, for a %s", graph, options, p, win, err, want[p])
			}
		}
	}
}

func TestASumOfHeapsWithACycle(t *testing.T) {
	// A heap of 1 may be taken or left as it is, and a heap of 2 only taken.
	g := NewHeap(func(n int, to func(...int)) {
		if to(); n == 1 {
			to(1)
		}
	})
	ctx := t.Context()
	if got := fmt.Sprint(must(g.Outcome(ctx, 1)), " ", must(g.Outcome(ctx, 1, 1)), " ", must(g.Outcome(ctx, 2, 2))); got != "win draw loss" {
		t.Errorf("got %s", got)
	}
}

func TestGraphsAgreeWithPiles(t *testing.T) {
	type position struct{ a, b int }
	ctx, piles := t.Context(), Euclid()
	graph := NewGraph(func(p position, to func(position)) {
		var wg sync.WaitGroup
		euclidRule(p.a, p.b, func(a, b int) { wg.Go(func() { to(position{a, b}); to(position{a, b}) }) })
		wg.Wait()
	})
	sorted := func(positions []position) (list [][]int) {
		for _, p := range positions {
			list = append(list, []int{p.a, p.b})
		}
		slices.SortFunc(list, slices.Compare)
		return list
	}
	for range 2 {
		for _, pos := range slices.Backward(cube(2, 20)) {
			p := position{pos[0], pos[1]}
			got := fmt.Sprint(must(graph.Win(ctx, p)), sorted(must(graph.Best(ctx, p))), must(graph.Grundy(ctx, p)), sorted(must(graph.Moves(ctx, p))))
			if want := fmt.Sprint(must(piles.Win(ctx, pos...)), must(piles.Best(ctx, pos...)), must(piles.Grundy(ctx, pos...)), must(piles.Moves(ctx, pos...))); got != want {
				t.Fatalf("%v at %v: got %s, want %s", graph, p, got, want)
			}
		}
		graph, piles = graph.Misere(), piles.Misere()
	}
}

// distinct checks that a game tells the positions apart, and gives them back as they were.
func distinct[P any](t *testing.T, positions ...P) {
	t.Helper()
	got := must(NewGraph(func(_ P, to func(P)) {
		for _, p := range slices.Concat(positions, positions) {
			to(p)
		}
	}).Moves(t.Context(), positions[0]))
	if fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", positions) {
		t.Errorf("got %#v, want %#v", got, positions)
	}
}

func TestPositionsOfEveryKind(t *testing.T) {
	type mixed struct {
		name  string
		turn  bool
		cells [][]byte
		held  any
		at    *int
	}
	distinct(t, math.MinInt64, -1, 0, math.MaxInt64)
	distinct[uint64](t, 0, math.MaxUint64)
	distinct(t, "", "\x00", "\x00\x00", strings.Repeat("long", 20), strings.Repeat("long", 20)+"er")
	distinct(t, [2]string{"a", "b"}, [2]string{"ab", ""}, [2]string{"", "ab"})
	distinct(t, [][]int{}, [][]int{{}}, [][]int{{1}, {2}}, [][]int{{1, 2}}, [][]int{{1, 2}, {}})
	distinct(t, 0.5, math.Inf(1), math.NaN())
	distinct(t, 1i, 1)
	distinct[any](t, nil, 1, int8(1), "1", []int{1}, struct{}{}, make(chan int), make(chan int))
	distinct(t, struct{}{})
	none := [][]byte{}
	distinct(t, mixed{cells: none}, mixed{"a", true, [][]byte{{1}}, mixed{cells: none}, nil}, mixed{cells: none, at: new(int)}, mixed{cells: none, at: new(int)})
	zeros := NewGraph(func(_ float64, to func(float64)) { to(0); to(math.Copysign(0, -1)) })
	if got := must(zeros.Moves(t.Context(), 1)); len(got) != 1 {
		t.Errorf("0 and −0 are the positions %v", got)
	}
}

// Piles are packed into a word while they fit, so these games straddle that limit.
func TestPilesAroundTheLimitsOfPacking(t *testing.T) {
	for piles, limit := range map[int]int{1: math.MaxInt - 5, 2: 1 << 31, 3: 1 << 21} {
		base := limit - 3
		small := rayMoves([][][]int{1: {{1}}, 2: {{1, 0}, {0, 1}, {1, 2}}, 3: {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 0}}}[piles]...)
		shift := func(pos []int, by int) []int {
			pos = slices.Clone(pos)
			for i := range pos {
				pos[i] += by
			}
			return pos
		}
		g := fromMoves(piles, func(pos []int) (moves [][]int) {
			for _, move := range small(shift(pos, -base)) {
				moves = append(moves, shift(move, base))
			}
			return moves
		})
		o := oracle{small, false, map[string]int{}}
		for _, pos := range slices.Backward(cube(piles, 7)) {
			at := shift(pos, base)
			if must(g.Win(t.Context(), at...)) != (o.grundy(pos) != 0) || must(g.Grundy(t.Context(), at...)) != o.grundy(pos) {
				t.Fatalf("%v should have the value %d", at, o.grundy(pos))
			}
		}
	}
}

func TestWinStopsAtAWinningMove(t *testing.T) {
	calls := 0
	g := New(func(a int, to func(int)) {
		calls++
		for k := range a {
			to(k)
		}
	})
	if !must(g.Win(t.Context(), 1000)) || calls != 2 || must(g.Grundy(t.Context(), 1000)) != 1000 {
		t.Errorf("wrong values, or %d calls", calls)
	}
}

func TestGraphErrorsShowThePosition(t *testing.T) {
	type spot struct{ x, y int }
	type nest []nest
	loop := make(nest, 1)
	loop[0] = loop
	ctx := WithMemoryLimit(t.Context(), 1<<20)
	endless := NewGraph(func(p string, to func(string)) {
		for p != "" {
			to("")
		}
	})
	must(endless.Win(ctx, "")) // so that the first move wins, and the rest are ignored
	for want, err := range map[string]error{
		"{x:1 y:2} → {x:2 y:1} → {x:1 y:2}; Outcome allows": second(NewGraph(func(p spot, to func(spot)) { to(spot{p.y, p.x}) }).Grundy(ctx, spot{1, 2})),
		`the search from "", now`:                           second(NewGraph(func(p string, to func(string)) { to(p + "a") }).Win(ctx, "")),
		`the moves from "b" would pass the memory`:          second(endless.Win(ctx, "b")),
		"positions that 0 leads to, so far as":              second(NewGraph(func(p int, to func(int)) { to(p); to(p + 1) }).Outcome(ctx, 0)),
		"cannot hold a map":                                 second(NewGraph(func(_ any, to func(any)) { to(map[int]int{}) }).Win(ctx, 1)),
		"cannot hold a func":                                second(NewGraph(func(any, func(any)) {}).Win(ctx, chomp)),
		"nested 1000 deep":                                  second(NewGraph(func(nest, func(nest)) {}).Win(ctx, loop)),
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %.300v, want %s", err, want)
		}
	}
}

func TestSearchesReportProgressAndStop(t *testing.T) {
	ring := func(p int, to func(int)) { to((p + 1) % 1e6); to(p * 2 % 1e6) }
	for name, ask := range map[string]func(context.Context) error{
		"Grundy": func(ctx context.Context) error {
			return second(NewGraph(chomp).Grundy(ctx, []int{20, 20, 20, 20, 20, 20}))
		},
		"Outcome": func(ctx context.Context) error { return second(NewGraph(ring).Outcome(ctx, 0)) },
		"Losing":  func(ctx context.Context) error { return second(must(Rays([]int{1, 0}, []int{0, 1})).Losing(ctx, 1e6)) },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		var labels []string
		err := ask(progress.With(ctx, func(label string, _ float64) { labels = append(labels, label); cancel() }))
		if cancel(); !errors.Is(err, context.Canceled) || !slices.Equal(labels, []string{name, name}) {
			t.Errorf("%s: got %v after reports %v", name, err, labels)
		}
	}
}

// The sweep for three piles is the simpler method, and takes two as well.
func TestThePlaneAgreesWithTheSweep(t *testing.T) {
	ctx, random := t.Context(), rand.New(rand.NewPCG(6, 6))
	for round := range 300 {
		directions := slices.DeleteFunc(randomPositions(random, 1+random.IntN(6), 2, 1+random.IntN(5)),
			func(d []int) bool { return slices.Max(d) == 0 })
		if round%3 == 0 || len(directions) == 0 {
			directions = append(directions, []int{1, 0}, []int{0, 1 + round%2}, []int{1, 1})
		}
		plane, corner := newRayGame(round%4 == 0, directions...), point{0, random.IntN(600), random.IntN(600)}
		if round%100 == 0 {
			corner = point{0, 9000, 9000}
		}
		sweep := &rayGame{piles: 3, directions: plane.directions, misere: plane.misere}
		got, want := must(plane.solveOutcomes(search.NewRun(ctx, ""), corner)), must(sweep.solveOutcomes(search.NewRun(ctx, ""), corner))
		if !slices.Equal(got.starts, want.starts) || !slices.Equal(got.last, want.last) {
			t.Fatalf("%v up to %v, misère %v: the losing positions differ", directions, corner, plane.misere)
		}
	}
	if got := fmt.Sprint(euler665(t, 10), euler665(t, 100), euler665(t, 1000)); got != "21 1164 117002" {
		t.Errorf("Project Euler 665's samples: got %s", got)
	}
}
