package factor

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/bezout-lab/bezout/solver/internal/sieve"
	"github.com/bezout-lab/bezout/solver/internal/wide"
	"github.com/bezout-lab/bezout/solver/internal/work"
)

// The self-initialising quadratic sieve (Contini, 1997) finds x where
//
//	Q(x) = ((2Ax + B)² − kn)/4A
//
// has only primes of a factor base, but for one larger prime. Linear algebra
// picks a set of these whose product is a square, so that X² ≡ Y² modulo n, and
// gcd(X − Y, n) is then a proper divisor at least half of the time. The time is
// about exp √(ln n · ln ln n).

// maxSieveDigits is where the matrix reaches some 300 MB, and the time many hours.
const maxSieveDigits = 100

// sieveSettings are interpolated between rows.
type sieveSettings struct {
	digits float64
	primes float64 // in the factor base
	width  float64 // of the interval of x
	large  float64 // the bound on the larger prime, over the base's last
}

var sieveTable = []sieveSettings{
	{19, 70, 1 << 12, 20},
	{30, 180, 1 << 14, 30},
	{40, 500, 1 << 15, 50},
	{50, 1500, 1 << 15, 80},
	{60, 4200, 1 << 16, 100},
	{70, 11_000, 1 << 17, 120},
	{80, 26_000, 1 << 18, 150},
	{90, 42_000, 1 << 18, 200},
	{maxSieveDigits + 1, 50_000, 1 << 19, 300},
}

func settingsFor(digits float64) sieveSettings {
	i := slices.IndexFunc(sieveTable, func(s sieveSettings) bool { return s.digits > digits })
	lo, hi := sieveTable[i-1], sieveTable[i]
	mix := func(a, b float64) float64 { return a * math.Pow(b/a, (digits-lo.digits)/(hi.digits-lo.digits)) }
	return sieveSettings{digits, mix(lo.primes, hi.primes), mix(lo.width, hi.width), mix(lo.large, hi.large)}
}

// A factorBase has the primes modulo which kn is a square. Entries 0 and 1 stand for −1 and 2.
type factorBase struct {
	n, kn      *big.Int
	primes     []uint32
	roots      []uint32 // of kn
	width      uint32
	largeBound uint64
}

const firstOdd = 2

// multiplier returns the k with kn ≡ 1 modulo 8 under which small primes divide
// Q the most, for its size (Knuth and Schroeppel).
func multiplier(n *big.Int) uint64 {
	var candidates []uint64
	var scores []float64
	for k := wide.Rem(n, 8); k < 200; k += 8 {
		candidates, scores = append(candidates, k), append(scores, -math.Log(float64(k))/2)
	}
	for p := range sieve.Primes(300) {
		if p == 2 {
			continue
		}
		var square [300]bool
		for x := range p/2 + 1 {
			square[x*x%p] = true
		}
		gain, rest := math.Log(float64(p)), wide.Rem(n, p)
		for i, k := range candidates {
			if k%p == 0 {
				scores[i] += gain / float64(p)
			} else if square[k*rest%p] {
				scores[i] += 2 * gain / float64(p-1)
			}
		}
	}
	return candidates[slices.Index(scores, slices.Max(scores))]
}

// newFactorBase returns the base, or a divisor of n if it meets one.
func newFactorBase(n *big.Int, s sieveSettings) (*factorBase, *big.Int) {
	k := multiplier(n)
	f := &factorBase{n: n, kn: new(big.Int).Mul(n, new(big.Int).SetUint64(k)), width: uint32(s.width) &^ 63}
	f.primes, f.roots = []uint32{1, 2}, []uint32{0, 0}
	for p := range sieve.Primes(uint64(50 * s.primes)) {
		rest := wide.Rem(n, p)
		if rest == 0 {
			return nil, new(big.Int).SetUint64(p)
		}
		if root, ok := wide.NewModulus(p).Sqrt(rest * k % p); ok && p > 2 {
			f.primes, f.roots = append(f.primes, uint32(p)), append(f.roots, uint32(root))
		}
		if len(f.primes) >= int(s.primes) {
			break
		}
	}
	f.largeBound = uint64(s.large) * uint64(f.primes[len(f.primes)-1])
	return f, nil
}

// A relation says that y² is, modulo n, the product of the listed primes of the
// base and of large: to the power 1 as it is found, and 2 once it is paired.
type relation struct {
	y       *big.Int
	factors []uint32
	large   uint64
}

// A collection gathers the relations of all threads.
type collection struct {
	*factorBase
	mu       sync.Mutex
	full     []relation
	unpaired map[uint64]relation
	random   *rand.Rand
	used     map[uint64]bool // each A so far, modulo 2^64
}

// quadraticSieve returns a proper divisor of n, which is odd, composite and no power.
func quadraticSieve(ctx context.Context, n *big.Int) (*big.Int, error) {
	digits := wide.Log2(n) * math.Log10(2)
	base, d := newFactorBase(n, settingsFor(digits))
	if d != nil {
		return d, nil
	}
	c := &collection{factorBase: base, unpaired: map[uint64]relation{}, used: map[uint64]bool{}, random: rand.New(rand.NewPCG(1, 2))}
	cycles := 5e7 * math.Pow(11, (digits-40)/10)
	m := work.NewMeter(ctx, "factor: quadratic sieve", cycles)
	defer m.Close()
	const spare = 24 // each more relation halves the chance of failure
	for wanted := len(base.primes) + spare; ; wanted += spare {
		// Pairs come ever faster, so the time goes as about this power of the count.
		share := func(count int) float64 { return math.Pow(float64(count)/float64(wanted), 0.7) }
		err := m.Each(m.Threads(), m.Threads(), func(_, _ int) {
			s := newSiever(base)
			for {
				for s.start(c.nextA()); ; {
					before, after := c.add(s.relations())
					if !m.Add(cycles*(share(after)-share(before))) || after >= wanted {
						return
					}
					if !s.advance() {
						break
					}
				}
			}
		})
		if err != nil {
			return nil, err
		}
		for set := range squares(m, c.full, len(base.primes)) {
			if d := base.divisorFrom(set); d != nil {
				return d, nil
			}
		}
	}
}

// add files the relations, and returns the number of full ones before and after.
func (c *collection) add(found []relation) (before, after int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before = len(c.full)
	for _, r := range found {
		if r.large == 1 {
			c.full = append(c.full, r)
		} else if mate, ok := c.unpaired[r.large]; ok {
			c.full = append(c.full, relation{r.y.Mul(r.y, mate.y), append(r.factors, mate.factors...), r.large})
		} else {
			c.unpaired[r.large] = r
		}
	}
	return before, len(c.full)
}

// nextA picks primes of the base whose product is new, and near √(2kn)/width,
// which makes Q smallest. More primes give more polynomials, but worse ones.
func (c *collection) nextA() []int {
	c.mu.Lock()
	defer c.mu.Unlock()
	target := (wide.Log2(c.kn)+1)/2 - math.Log2(float64(c.width))
	count := max(3, int(math.Ceil(target/math.Log2(min(2500, float64(c.primes[len(c.primes)/2]))))))
	near := func(size float64) int {
		i, _ := slices.BinarySearch(c.primes, uint32(min(math.Exp2(size), math.MaxUint32)))
		return i
	}
	for spread := 8; ; spread++ {
		var chosen []int
		left, product := target, uint64(1)
		for len(chosen) < count {
			i, reach := near(left/float64(count-len(chosen))), spread
			if len(chosen) == count-1 {
				reach = spread / 16
			}
			i += c.random.IntN(2*reach+1) - reach
			if i < firstOdd || i >= len(c.primes) || c.roots[i] == 0 || slices.Contains(chosen, i) {
				break
			}
			chosen, left, product = append(chosen, i), left-math.Log2(float64(c.primes[i])), product*uint64(c.primes[i])
		}
		if len(chosen) == count && !c.used[product] {
			c.used[product] = true
			return chosen
		}
		if spread > 16*len(c.primes) { // hardly any product of so few is left
			count, spread = count+1, 8
		}
	}
}

// divisorFrom tries a set of relations whose product is a square.
func (f *factorBase) divisorFrom(set []relation) *big.Int {
	x, y, t := big.NewInt(1), big.NewInt(1), new(big.Int)
	odd := make([]bool, len(f.primes))
	for _, r := range set {
		y.Mul(y, r.y).Mod(y, f.n)
		x.Mul(x, t.SetUint64(r.large))
		for _, i := range r.factors {
			if odd[i] = !odd[i]; !odd[i] {
				x.Mul(x, t.SetUint64(uint64(f.primes[i])))
			}
		}
		x.Mod(x, f.n)
	}
	return properGCD(x.Sub(x, y), f.n)
}
