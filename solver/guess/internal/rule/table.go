package rule

import (
	"context"
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/bezout-lab/bezout/solver/progress"
)

// A piles is a position of a table. The piles that it does not have are 0.
type piles [3]int

// A table holds a predicate's values for all piles from 1 to n.
type table struct {
	count, n  int
	values    []bool
	symmetric bool // whether the order of the piles never matters
}

// tabulate calls p on each position once, by rising largest pile.
func tabulate(ctx context.Context, count, n int, p func(piles ...int) bool) (*table, error) {
	const perReport = 1 << 12
	t := &table{count: count, n: n, values: make([]bool, power(n, count))}
	report, done := progress.From(ctx), 0
	if len(t.values) > perReport {
		defer report("guessRule", 1)
	}
	for x := range t.positions(0, n) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t.values[t.index(x)] = p(slices.Clone(x[:count])...)
		if done++; done%perReport == 0 && done < len(t.values) {
			report("guessRule", float64(done)/float64(len(t.values)))
		}
	}
	symmetric := count > 1
	for x := range t.positions(0, n) {
		if symmetric = symmetric && t.at(x) == t.at(x.sorted(count)); !symmetric {
			break
		}
	}
	t.symmetric = symmetric
	return t, nil
}

func (t *table) index(x piles) (i int) {
	for _, pile := range x[:t.count] {
		i = i*t.n + pile - 1
	}
	return i
}

func (t *table) at(x piles) bool { return t.values[t.index(x)] }

// positions yields those whose largest pile is above low and at most high, by
// rising largest pile. Of a symmetric table it yields only the sorted ones.
func (t *table) positions(low, high int) iter.Seq[piles] {
	return func(yield func(piles) bool) {
		var x piles
		var fill func(i, largest int, reached bool) bool
		fill = func(i, largest int, reached bool) bool {
			if i == t.count {
				return yield(x)
			}
			least := 1
			if i == t.count-1 && (!reached || t.symmetric) {
				least = largest
			} else if i > 0 && t.symmetric {
				least = x[i-1]
			}
			for x[i] = least; x[i] <= largest; x[i]++ {
				if !fill(i+1, largest, reached || x[i] == largest) {
					return false
				}
			}
			return true
		}
		for largest := low + 1; largest <= high && fill(0, largest, false); largest++ {
		}
	}
}

// sizeFor is the largest pile up to which there are about the given number of positions.
func (t *table) sizeFor(positions float64) int {
	if t.symmetric {
		positions *= []float64{2: 2, 3: 6}[t.count]
	}
	return int(math.Pow(positions, 1/float64(t.count)))
}

func (x piles) sorted(count int) piles {
	slices.Sort(x[:count])
	return x
}

func (x piles) largest() int { return slices.Max(x[:]) }

func (x piles) position(count int) position {
	p := make(position, count)
	for i := range p {
		p[i] = integer(x[i])
	}
	return p
}

// orders lists the positions that x stands for: in a symmetric table, its piles in any order.
func (x piles) orders(count int, symmetric bool) []piles {
	all := []piles{x}
	for i := 0; i < len(all) && symmetric; i++ {
		for k := 1; k < count; k++ {
			y := all[i]
			if y[k-1], y[k] = y[k], y[k-1]; !slices.Contains(all, y) {
				all = append(all, y)
			}
		}
	}
	return all
}

// A tally counts false positions and true ones.
type tally [2]int

func side(value bool) int {
	if value {
		return 1
	}
	return 0
}

func (t tally) plus(u tally) tally  { return tally{t[0] + u[0], t[1] + u[1]} }
func (t tally) minus(u tally) tally { return tally{t[0] - u[0], t[1] - u[1]} }

// information is log₂ of the number of ways to choose which positions are true.
func (t tally) information() float64 {
	return (logFactorial(t[0]+t[1]) - logFactorial(t[0]) - logFactorial(t[1])) / math.Ln2
}

func logFactorial(n int) float64 {
	if small := smallLogFactorials(); n < len(small) {
		return small[n]
	}
	value, _ := math.Lgamma(float64(n + 1))
	return value
}

var smallLogFactorials = sync.OnceValue(func() []float64 {
	logs := make([]float64, 1<<14)
	for n := 2; n < len(logs); n++ {
		logs[n] = logs[n-1] + math.Log(float64(n))
	}
	return logs
})
