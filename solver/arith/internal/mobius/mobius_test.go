package mobius

import (
	"math"
	"math/big"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/bezout-lab/bezout/solver/internal/cpu/cputest"
	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// rounds is how many of n random cases to try; the race detector runs with -short.
func rounds(n int) int {
	if testing.Short() {
		return n / 4
	}
	return n
}

// threadedMeter claims enough work for any number of threads.
func threadedMeter(t *testing.T) *work.Meter { return work.NewMeter(t.Context(), "", 1e15) }

// randomPlan reaches with a small n the branches that only a huge one would.
func randomPlan(random *rand.Rand, n uint64) Plan {
	power := func(lo, hi float64) uint64 { return uint64(math.Pow(float64(n), lo+(hi-lo)*random.Float64())) }
	return makePlan(size{0, n}, 100, power(0.2, 0.55), power(0.45, 0.65), power(0.5, 0.8), 0)
}

// inShards is the sum of the shards' values, each from an engine of its own.
func inShards(t *testing.T, s *Stream, p Plan, shards int) (sum *big.Int, err error) {
	sum = new(big.Int)
	for _, jobs := range p.Shards(shards) {
		if sum, err = s.finish(threadedMeter(t), p, State{sum, jobs}, nil); err != nil {
			break
		}
	}
	return sum, err
}

func randomSkip(random *rand.Rand, primes ...uint64) []uint64 {
	return slices.DeleteFunc(primes, func(uint64) bool { return random.IntN(3) > 0 })
}

// recursive is the textbook recursion for F, modulo 2^64.
func recursive(q func(uint64) int64, skip []uint64) func(n uint64) int64 {
	var allowed func(y uint64, skip []uint64) int64
	allowed = func(y uint64, skip []uint64) int64 {
		if len(skip) == 0 {
			return int64(y)
		}
		return allowed(y, skip[1:]) - allowed(y/skip[0], skip[1:])
	}
	memo := map[uint64]int64{0: 0}
	var f func(n uint64) int64
	f = func(n uint64) int64 {
		sum, known := memo[n]
		if !known {
			sum = q(n)
			for g, before := uint64(2), int64(1); g <= n; g = n/(n/g) + 1 {
				upTo := allowed(n/(n/g), skip)
				sum -= (upTo - before) * f(n/g)
				before = upTo
			}
			memo[n] = sum
		}
		return sum
	}
	return f
}

func TestStreamMatchesSieveUnderAnyPlan(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	cputest.EachPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 4))
		numbers := func(n int) (s []int64) {
			for range n {
				s = append(s, random.Int64N(2*MaxStep+1)-MaxStep)
			}
			return s
		}
		for round := range rounds(12) {
			const size = 1 << 19
			period := random.IntN(5)
			q, skip := Steps{numbers(period), numbers(period), numbers(random.IntN(4))}, randomSkip(random, 2, 3, 5, 7, 11, 13)
			switch round {
			case 0:
				q, skip = Steps{Early: []int64{1}}, nil
			case 1:
				q, skip = Steps{Value: numbers(1), Slope: numbers(1)}, sieve.WheelPrimes[:]
			}
			want, s := tabulate(q, skip, size), NewStream(q, skip)
			for i := range 60 {
				n := 1 + random.Uint64N(size>>(i%12)-1)
				runtime.GOMAXPROCS(1 + i%3)
				p := randomPlan(random, n)
				p.Step = min(random.Uint64N(30), p.longestStep())
				if got, err := inShards(t, s, p, 1+i%5); err != nil || got.Cmp(big.NewInt(want[n])) != 0 {
					t.Fatalf("%v skipping %v, plan %+v: got %v, %v; want %d", q, skip, p, got, err, want[n])
				}
			}
		}
	})
}

func TestPlansAgreeOnLargeSums(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	n := uint64(77139054543)
	if testing.Short() {
		n /= 30
	}
	cputest.EachPath(t, func(t *testing.T) {
		for _, s := range []*Stream{Mertens, Totients} {
			want, err := s.At(t.Context(), "", n)
			if err != nil {
				t.Fatal(err)
			}
			for _, p := range []Plan{makePlan(size{0, n}, 100, 3e4, 0, 1e7, 2), makePlan(size{0, n}, 100, 1e6, 3e6, 3e6, 30), makePlan(size{0, n}, 100, 1e5, 5e5, 2e7, 0)} {
				if got, err := inShards(t, s, p, 7); err != nil || got.Cmp(want) != 0 {
					t.Errorf("plan %+v: got %v, %v; want %v", p, got, err, want)
				}
			}
		}
	})
}

func TestTableMatchesRecursion(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for i := range rounds(60) {
		n, skip := 1+random.Uint64N(4e6>>(i%16)), randomSkip(random, 2, 5, 13, 17, 1009, 1<<61-1)
		want := recursive(func(uint64) int64 { return 1 }, skip)
		planned, err := followTable(threadedMeter(t), randomPlan(random, n), skip)
		if err != nil {
			t.Fatal(err)
		}
		usual, err := NewTable(threadedMeter(t), n, skip)
		if err != nil {
			t.Fatal(err)
		}
		for i := range usual.Len + 1 {
			if y := usual.Value(i); planned.At(i) != want(y) || usual.At(i) != want(y) {
				t.Fatalf("n = %d skipping %v: at %d got %d and %d, want %d", n, skip, y, planned.At(i), usual.At(i), want(y))
			}
		}
	}
}

func TestJobsCoverEachTermOnce(t *testing.T) {
	for _, n := range []*big.Int{big.NewInt(0), big.NewInt(239), big.NewInt(1 << 17), big.NewInt(1e9), big.NewInt(1e13), MaxN} {
		for variant, count := range []int{1, 2, 7, 192} {
			p := Totients.Plan(n, 3*variant)
			if _, err := Totients.Plan(n, 0).WithLimits(p.Limits); err != nil {
				t.Errorf("%+v: %v", p, err)
			}
			jobs := slices.Concat(p.Shards(count)...)
			if !p.IsCoveredBy(jobs) || p.IsCoveredBy(jobs[1:]) || p.IsCoveredBy(append(jobs, jobs[0])) {
				t.Errorf("n = %d in %d shards: %v", n, count, jobs)
			}
			if n != MaxN && !p.IsCoveredBy(p.cut(p.whole(), count)) {
				t.Errorf("n = %d on %d threads: %v", n, count, p.cut(p.whole(), count))
			}
		}
	}
}

func TestWindowHoldsItsValues(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		w := new(window)
		for s := range sieve.New(1e6).Segments(777, 777+windowCells+9) {
			for mu := int64(-1); mu <= 1; mu++ {
				w.fill(s.First+9, s.Cells[9:], mu)
				for q := w.origin; q < w.origin+windowCells*sieve.CellSpan; q++ {
					if got, want := w.base+w.at(int64(q)), s.Sum(q)+mu*sieve.Count(q); got != want {
						t.Fatalf("μ = %d: at %d got %d, want %d", mu, q, got, want)
					}
				}
			}
		}
	})
}

// The kernels must round right where x/n is whole or just short of it, at every size.
func TestRowsDivideExactly(t *testing.T) {
	w, random := new(window), rand.New(rand.NewPCG(7, 8))
	for i := range w.entries {
		w.entries[i] = uint16(random.Uint32())
	}
	cputest.EachPath(t, func(t *testing.T) {
		for range rounds(20000) {
			const length = 40
			n := 1000 + random.Uint64N(1<<(12+random.IntN(18)))
			q := min(1+random.Uint64N(1<<(1+random.IntN(34))), n*2000, 1e19/n)
			x := q*n - random.Uint64N(2)
			at := random.Uint64N(length)
			values, inverse := make([]uint32, at+1+random.Uint64N(length-at)), []float64(nil)
			w.origin = x / (n + length - at)
			want := int64(0)
			for i := range values {
				values[i] = uint32(n + uint64(i) - at)
				inverse = append(inverse, 1/float64(values[i]))
				want += w.at(int64(x / uint64(values[i])))
			}
			if got := w.sumWideRow(x, float64(x), values, inverse); got != want {
				t.Fatalf("sumWideRow(%d, %v) = %d, want %d", x, values, got, want)
			}
			if x >= floatLimit {
				continue
			}
			if got := w.sumRow(float64(x)+0.5, inverse); got != want {
				t.Fatalf("sumRow(%d, %v) = %d, want %d", x, values, got, want)
			}
			xs, sums := make([]float64, len(values)), make([]int64, len(values))
			for i := range xs {
				xs[i], sums[i] = float64(x+uint64(i))+0.5, int64(i)
			}
			w.base = -1 << 40
			w.addColumn(sums, xs, 1/float64(n))
			for i, got := range sums {
				if want := int64(i) + w.base + w.at(int64((x+uint64(i))/n)); got != want {
					t.Fatalf("addColumn at %d/%d gives %d, want %d", x+uint64(i), n, got, want)
				}
			}
		}
	})
}

func TestBlockRowsDivideExactly(t *testing.T) {
	b, random := new(block), rand.New(rand.NewPCG(9, 8))
	for i := range b.entries {
		b.entries[i] = random.Int64()
	}
	cputest.EachPath(t, func(t *testing.T) {
		for range rounds(5000) {
			k := 100 + random.Uint64N(1<<(1+random.IntN(25)))
			g := k + random.Uint64N(13*k)
			y, values, inverse, want := k*g-random.Uint64N(2), make([]uint32, 1+random.IntN(40)), []float64(nil), int64(0)
			b.origin = k - 99
			for i := range values {
				values[i] = uint32(g + uint64(i))
				inverse, want = append(inverse, 1/float64(values[i])), want+b.at(int64(y/uint64(values[i])))
			}
			if b.sumWideRow(size{0, y}, values, inverse) != want || y < floatLimit && b.sumRow(float64(y)+0.5, inverse) != want {
				t.Fatalf("the row of %d over %v is not %d", y, values, want)
			}
		}
	})
}

// The limit of a row is its lookups alone, with the quotients known beforehand.
func BenchmarkRow(b *testing.B) {
	const x = 1e9 + 0.5
	w, inverse, quotients := new(window), make([]float64, tileLength), make([]uint16, tileLength)
	for i := range inverse {
		inverse[i] = 1 / float64(20000+11*i)
		quotients[i] = uint16(x * inverse[i])
	}
	bench := func(name string, row func() int64) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				row()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*tileLength), "ns/term")
		})
	}
	bench("best", func() int64 { return w.sumRow(x, inverse) })
	bench("portable", func() int64 { return w.sumRowGo(x, inverse) })
	bench("limit", func() (sum int64) {
		e := &w.entries
		for q := quotients; len(q) >= 8; q = q[8:] {
			sum += int64(e[q[0]]) + int64(e[q[1]]) + int64(e[q[2]]) + int64(e[q[3]])
			sum += int64(e[q[4]]) + int64(e[q[5]]) + int64(e[q[6]]) + int64(e[q[7]])
		}
		return sum
	})
}

func BenchmarkTotients(b *testing.B) {
	n, _ := big.NewFloat(*checkedN).Uint64()
	for b.Loop() {
		if _, err := Totients.At(b.Context(), "", n); err != nil {
			b.Fatal(err)
		}
	}
}

// This estimates a sum that is too long to run, from evenly spaced shards that share one set of tables.
func BenchmarkShards(b *testing.B) {
	const count, sample = 40_000, 32
	n, _ := big.NewFloat(*checkedN).Int(nil)
	p, m := Totients.Plan(n, 0), work.NewMeter(b.Context(), "", 0)
	shards, reach := p.Shards(count), p.extent(p.whole())
	b.ResetTimer()
	f := invert(Totients.q, nil, reach.last+1, m.Err)
	e, err := newEngine(m, p, reach, nil)
	if err != nil {
		b.Fatal(err)
	}
	w := &worker{engine: e, sieve: e.primes.Fork(), sums: slices.Repeat([]int64{0}, len(e.k))}
	tables, times := b.Elapsed(), make([]float64, sample)
	for i := range times {
		start := b.Elapsed()
		for _, j := range shards[(2*i+1)*count/(2*sample)] {
			Totients.value(w, p.trimmed(j), f)
		}
		times[i] = (b.Elapsed() - start).Seconds()
	}
	mean := (b.Elapsed() - tables).Seconds() / sample
	b.Logf("%.2f s", times)
	b.ReportMetric(tables.Seconds(), "s/tables")
	b.ReportMetric(mean*count/3600, "hours/sum")
	b.ReportMetric(slices.Max(times)/mean, "slowest/mean")
}
