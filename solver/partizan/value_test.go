package partizan

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
)

// eachSample gives check sets of related trees, half of them all small.
func eachSample(rounds, size int, check func(random *rand.Rand, all []*tree)) {
	random := rand.New(rand.NewPCG(uint64(rounds), uint64(size)))
	for round := range rounds {
		check(random, randomTrees(random, size, round%2 == 1))
	}
}

func TestValuesAgreeWithPlay(t *testing.T) {
	eachSample(60, 30, func(_ *rand.Rand, all []*tree) {
		play, written := referee{}, map[Value]*tree{}
		for _, a := range all {
			v := a.value()
			if want := play.outcome(a, all[0]); v.Outcome() != want {
				t.Fatalf("%v: %s, but in play %s", v, v.Outcome(), want)
			}
			if play.outcome(a, treeOf(v, written)) != SecondWins {
				t.Fatalf("%v does not play as the tree that it came from", v)
			}
			if back := parse(v.String()); back != v {
				t.Fatalf("%v is read as %v", v, back)
			}
			for _, b := range all {
				w, want := b.value(), play.outcome(a, b)
				if (v == w) != (want == SecondWins) || lessEq(v, w) != (want == SecondWins || want == RightWins) {
					t.Fatalf("%v and %v compare wrongly: in their difference, %s", v, w, want)
				}
			}
		}
	})
}

func TestGroupLaws(t *testing.T) {
	eachSample(100, 16, func(random *rand.Rand, all []*tree) {
		for range 5 {
			a, b := all[random.IntN(len(all))], all[random.IntN(len(all))]
			x, y, z := a.value(), b.value(), all[random.IntN(len(all))].value()
			for law, holds := range map[string]bool{
				"play":          sum(x, y) == treeSum(a, b, map[[2]*tree]*tree{}).value(),
				"commutativity": sum(x, y) == sum(y, x),
				"associativity": sum(sum(x, y), z) == sum(x, sum(y, z)),
				"inverse":       sum(x, x.Neg()) == Value{} && sum(x, y, y.Neg()) == x,
				"negation":      sum(x, y).Neg() == sum(x.Neg(), y.Neg()),
				"order":         lessEq(x, y) == lessEq(sum(x, z), sum(y, z)),
				"reading":       parse(sum(x, y, z).String()) == sum(x, y, z),
			} {
				if !holds {
					t.Fatalf("%s fails for %v, %v and %v", law, x, y, z)
				}
			}
		}
	})
}

// cooled follows the definition: tax each move by t, unless a smaller tax already
// leaves the stops equal. Taxes are tried in steps of 1/64.
type cooled map[Value][][2]*big.Rat

const taxSteps, taxLimit = 64, 6

func (known cooled) stops(v Value) [][2]*big.Rat {
	if known[v] != nil {
		return known[v]
	}
	lefts, rights, _ := v.Options(background)
	var all [][2]*big.Rat
	for i := range taxSteps * taxLimit {
		stops := [2]*big.Rat{v.Rat(), v.Rat()}
		if i > 0 && all[i-1][left].Cmp(all[i-1][right]) == 0 {
			stops = all[i-1]
		} else if v.Rat() == nil {
			for s, options := range [][]Value{lefts, rights} {
				for _, option := range options {
					x := plus(known.stops(option)[i][1-s], -side(s).sign(), big.NewRat(int64(i), taxSteps))
					if stops[s] == nil || x.Cmp(stops[s]) == side(s).sign() {
						stops[s] = x
					}
				}
			}
		}
		all = append(all, stops)
	}
	known[v] = all
	return all
}

func TestThermographsFollowCooling(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	values := []Value{parse("3"), parse("-2"), parse("1/2"), parse("0"), parse("-1*"), parse("2"), parse("-3")}
	for len(values) < 120 {
		pick := func() Value { return values[random.IntN(min(len(values), 40))] }
		values = append(values, parse(fmt.Sprintf("{%v,%v|%v,%v}", pick(), pick(), pick(), pick())))
	}
	known := cooled{}
	for _, v := range values {
		graph, want := must(v.Thermograph(background)), known.stops(v)
		for i, stops := range want {
			tax := big.NewRat(int64(i), taxSteps)
			if wall(graph.Left).at(tax).Cmp(stops[left]) != 0 || wall(graph.Right).at(tax).Cmp(stops[right]) != 0 {
				t.Fatalf("%v at the tax %v: got %v, want the stops %v", v, tax, graph, stops)
			}
		}
		frozen := slices.IndexFunc(want, func(stops [2]*big.Rat) bool { return stops[left].Cmp(stops[right]) == 0 })
		if graph.Mean.Cmp(want[frozen][left]) != 0 || v.Rat() == nil && graph.Temperature.Cmp(big.NewRat(int64(frozen), taxSteps)) != 0 {
			t.Fatalf("%v: got %v, but it freezes at step %d", v, graph, frozen)
		}
	}
}

func TestMeansAndAtomicWeightsAdd(t *testing.T) {
	eachSample(120, 14, func(random *rand.Rand, all []*tree) {
		x, y := all[len(all)-1].value(), all[random.IntN(len(all))].value()
		mean := func(v Value) *big.Rat { return must(v.Thermograph(background)).Mean }
		if mean(sum(x, y)).Cmp(plus(mean(x), 1, mean(y))) != 0 {
			t.Fatalf("the means of %v and %v do not add", x, y)
		}
		if !x.form().allSmall || !y.form().allSmall {
			return
		}
		weight := func(v Value) Value { return must(v.AtomicWeight(background)) }
		if weight(sum(x, y)) != sum(weight(x), weight(y)) || lessEq(parse("2"), weight(x)) && x.Outcome() != LeftWins {
			t.Fatalf("%v and %v have atomic weights %v and %v, and their sum %v", x, y, weight(x), weight(y), weight(sum(x, y)))
		}
	})
}

// Simple forms have shortcuts for all that they do, so each is checked against its options.
func TestSimpleFormsAgreeWithPlay(t *testing.T) {
	var values []Value
	for _, number := range []string{"0", "-3/4", "2"} {
		for _, ups := range []string{"", "^", "v", "^^", "vv", "^3"} {
			for star := range 4 {
				values = append(values, parse(fmt.Sprint(number, ups, "*", star)))
			}
		}
	}
	play, written := referee{}, map[Value]*tree{}
	for _, v := range values {
		a := treeOf(v, written)
		for _, w := range values {
			b := treeOf(w, written)
			if want := play.outcome(a, b); sum(v, w.Neg()).Outcome() != want || a.value() != v {
				t.Fatalf("%v − %v: in play, %s", v, w, want)
			}
		}
	}
}

func TestValuesAreSharedAndCollected(t *testing.T) {
	count := func() int {
		forms.Lock()
		defer forms.Unlock()
		return len(forms.byKey)
	}
	var wg sync.WaitGroup
	var values [4]Value
	for i := range values {
		wg.Go(func() { values[i] = parse("+-101+-37+-19+-11+-7+-5/2+1000001/8") })
	}
	wg.Wait()
	before := count()
	if values != [4]Value{values[0], values[0], values[0], values[0]} {
		t.Fatal("goroutines made different forms of one value")
	}
	for deadline := time.Now().Add(time.Minute); count() > before-60; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatalf("%d forms are left of %d", count(), before)
		}
	}
}
