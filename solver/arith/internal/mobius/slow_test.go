package mobius

import (
	"flag"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
)

var (
	checkedN      = flag.Float64("n", 1e12, "the size of the sum whose shards are checked")
	checkedShards = flag.String("shards", "0,20000,70000,99999", "which of its 100,000 shards")
)

// A slowSum finds the values of the totient sum's jobs from their definition, with
// no reciprocals, windows, lists, pairs or wheel sieve, and with nothing allowed to overflow.
type slowSum struct {
	n            *big.Int
	words        size
	listed, step uint64
	phi          []uint32 // up to K
	primes       []uint64
	counts       [sieve.Primorial]uint64
	gaps         [sieve.Primorial]uint8 // to the next rough number
	mobius       [1 << 11][]int8        // by block
	sums         []int32                // M′, as far as it was needed
}

func newSlowSum(n *big.Int, l Limits) *slowSum {
	s := &slowSum{n: n, words: sizeOf(n), listed: l.Listed * sieve.CellSpan, step: l.Step, sums: []int32{0}}
	s.primes = slices.Collect(sieve.Primes(wide.Sqrt(l.Sieved*sieve.CellSpan + 1<<21)))
	s.phi = make([]uint32, quo(n, l.Sieved*sieve.CellSpan).Uint64()+1)
	for d := 1; d < len(s.phi); d++ {
		s.phi[d] += uint32(d)
		for k := 2 * d; k < len(s.phi); k += d {
			s.phi[k] -= s.phi[d]
		}
	}
	isRough := func(n uint64) bool { return wide.GCD(n, sieve.Primorial) == 1 }
	for r := range uint64(sieve.Primorial) {
		if s.counts[r] = s.counts[max(r, 1)-1]; isRough(r) {
			s.counts[r]++
		}
		for s.gaps[r] = 1; !isRough(r + uint64(s.gaps[r])); {
			s.gaps[r]++
		}
	}
	return s
}

func quo(n *big.Int, d uint64) *big.Int { return new(big.Int).Quo(n, new(big.Int).SetUint64(d)) }

func (s *slowSum) count(y uint64) uint64 {
	return y/sieve.Primorial*s.counts[sieve.Primorial-1] + s.counts[y%sieve.Primorial]
}

func (s *slowSum) next(n uint64) uint64 { return n + uint64(s.gaps[n%sieve.Primorial]) }

// sieved is μ′ on [lo, hi), by multiplying up the primes of each number.
func (s *slowSum) sieved(lo, hi uint64) []int8 {
	products, mu := slices.Repeat([]int64{1}, int(hi-lo)), make([]int8, hi-lo)
	for _, p := range s.primes {
		for i := (p - lo%p) % p; p > 13 && p*p < hi && i < hi-lo; i += p {
			products[i] *= -int64(p)
		}
		for i := (p*p - lo%(p*p)) % (p * p); p > 13 && i < hi-lo; i += p * p {
			products[i] = 0
		}
	}
	for n := s.next(max(lo, 1) - 1); n < hi; n = s.next(n) {
		switch product := products[n-lo]; {
		case product == 0:
		case product == int64(n), product < 0 && product != -int64(n):
			mu[n-lo] = 1
		default:
			mu[n-lo] = -1
		}
	}
	return mu
}

func (s *slowSum) mu(n uint64) int64 {
	block := s.mobius[n>>20]
	if block == nil {
		block = s.sieved(n>>20<<20, (n>>20+1)<<20)
		s.mobius[n>>20] = block
	}
	return int64(block[n%(1<<20)])
}

func (s *slowSum) mertens(n uint64) int64 {
	for next := uint64(len(s.sums)); next <= n; next++ {
		s.sums = append(s.sums, s.sums[next-1]+int32(s.mu(next)))
	}
	return int64(s.sums[n])
}

func (s *slowSum) value(j Job) *big.Int {
	const block = 1 << 25
	sum := new(big.Int)
	for lo := j.First * sieve.CellSpan; lo < j.End*sieve.CellSpan; lo += block {
		mu := s.sieved(lo, min(lo+block, j.End*sieve.CellSpan))
		sums := make([]int32, len(mu)+1) // of μ′ before each number
		for i, step := range mu {
			sums[i+1] = sums[i] + int32(step)
		}
		if j.After == 0 {
			sum.Add(sum, s.weighted(lo, sums))
		}
		for k := j.After + 1; k <= j.Last; k++ {
			if terms := s.terms(k, lo, sums); terms != (wide.Sum{}) {
				sum.Sub(sum, new(big.Int).Mul(terms.Big(), big.NewInt(int64(s.phi[k]))))
			}
		}
	}
	return sum
}

// weighted is Σ μ′(g)·(W(N/g) − W(K)) over a block.
func (s *slowSum) weighted(lo uint64, sums []int32) *big.Int {
	sum, hi, divisors := new(big.Int), lo+uint64(len(sums)-1), wheelDivisors(nil)
	var d, q, product big.Int
	add := func(y *big.Int, times int32) { // 2·W(y) = Σ μ(d)·q·(q+1), for q = y/d
		for _, divisor := range divisors {
			q.Quo(y, d.SetUint64(divisor.d))
			product.Mul(&q, &q).Add(&product, &q)
			sum.Add(sum, q.Mul(&product, d.SetInt64(divisor.mu*int64(times))))
		}
	}
	add(big.NewInt(int64(len(s.phi)-1)), -sums[hi-lo])
	for g, end := s.next(max(lo, 1)-1), uint64(0); g < hi; g = s.next(end) {
		y := quo(s.n, g)
		end = min(hi-1, new(big.Int).Quo(s.n, y).Uint64())
		if times := sums[end+1-lo] - sums[g-lo]; times != 0 {
			add(y, times)
		}
	}
	return sum.Rsh(sum, 1)
}

// terms is a block's share of −M′(x) for x = N/k, as the package's comment writes it.
func (s *slowSum) terms(k, lo uint64, sums []int32) wide.Sum {
	low, _ := bits.Div64(s.words.hi%k, s.words.lo, k)
	high, v, hi := s.words.hi/k, wide.Sqrt(low), lo+uint64(len(sums)-1)
	if high > 0 {
		v = new(big.Int).Sqrt(quo(s.n, k)).Uint64()
	}
	over := func(d uint64) uint64 { q, _ := bits.Div64(high, low, d); return q }
	upTo := func(y uint64) int64 { return int64(sums[min(max(y+1, lo), hi)-lo]) }

	substituted := s.count(uint64(len(s.phi)-1) / k)
	inRows, sum := v, wide.Sum{}.PlusScaled(s.count(v), -upTo(v))
	if corner := s.step * k; corner > v { // the rows count from here; all before belongs to the first block
		inRows = over(corner)
		if sum = (wide.Sum{}).PlusScaled(s.count(inRows)-substituted, -upTo(corner)); lo == 0 {
			sum = sum.PlusScaled(s.count(inRows)-substituted, s.mertens(corner)).PlusScaled(s.count(v), -s.mertens(v))
			for n := s.next(inRows); n <= v; n = s.next(n) {
				sum = sum.Plus(s.mertens(over(n))).PlusScaled(s.count(over(n)), s.mu(n))
			}
		}
	}
	past := min(inRows, over(hi))
	sum = sum.PlusScaled(s.count(past)-substituted, upTo(hi))
	for n := s.next(past); n <= inRows && over(n) >= lo; n = s.next(n) {
		q := over(n)
		if sum = sum.Plus(upTo(q)); n < s.listed {
			sum = sum.PlusScaled(s.count(q), s.mu(n))
		}
	}
	for n := max(lo, s.listed); n < hi && n <= v; n++ {
		sum = sum.PlusScaled(s.count(over(n)), upTo(n)-upTo(n-1))
	}
	if lo == 0 {
		sum = sum.Plus(-1)
		for n := uint64(1); k*n < uint64(len(s.phi)); n = s.next(n) {
			turns := over(n * sieve.Primorial) // x/n may pass 64 bits
			rest := (low - turns*n*sieve.Primorial) / n
			sum = sum.PlusScaled(turns, s.mu(n)*int64(s.count(sieve.Primorial))).PlusScaled(s.count(rest), s.mu(n))
		}
	}
	return sum
}

func (s *slowSum) check(t *testing.T, p Plan, jobs []Job) {
	want := new(big.Int)
	for _, j := range jobs {
		want.Add(want, s.value(j))
	}
	got, err := Totients.Finish(t.Context(), "", p, State{new(big.Int), jobs}, nil)
	if err != nil || got.Cmp(want) != 0 {
		t.Errorf("%+v, jobs %v: got %v, %v; want %v", p, jobs, got, err, want)
	}
	t.Logf("jobs %v: %v", jobs, want)
}

// At 1e21 a shard takes about 20 s, and up to 12 GB:
//
//	go test ./solver/arith/internal/mobius -run ShardsMatch -v -timeout 0 -args -n 1e21 -shards 0,99999
func TestShardsMatchSlowMethod(t *testing.T) {
	n, _ := big.NewFloat(*checkedN).Int(nil)
	p := Totients.Plan(n, 0)
	slow, count := newSlowSum(n, p.Limits), min(100_000, int(p.top()/100))
	shards := p.Shards(count)
	slow.check(t, p, []Job{{0, 1, p.top() - 20, p.top()}}) // the pairs with the largest y
	for _, number := range strings.Fields(strings.ReplaceAll(*checkedShards, ",", " ")) {
		shard, err := strconv.Atoi(number)
		if err != nil {
			t.Fatal(err)
		}
		slow.check(t, p, shards[shard*count/100_000])
	}
}

// The first k have the x that pass 64 bits, and the unlisted terms. These jobs are
// a few cells wide, at the limits. A large u and short lists keep them quick.
func TestFirstQuotientsMatchSlowMethod(t *testing.T) {
	n := new(big.Int).Sub(MaxN, big.NewInt(123456789123456789))
	p := makePlan(sizeOf(n), 100, 8e6, 0, 2e14, 0)
	root, far := p.n.sqrt()/sieve.CellSpan, p.above(p.Listed)/sieve.CellSpan
	jobs := []Job{{0, 1, 0, 70}, {p.Listed - 1, p.Listed + 1, 0, 70}, {root / 2, root/2 + 2, 0, 70}, {root, root + 1, 0, 70},
		{p.Near, p.Near + 2, 0, 70}, {far - 1, far + 2, 0, 70}, {1 << 18, 1<<18 + 2, 300_000, 301_000}}
	newSlowSum(n, p.Limits).check(t, p, jobs)
}
