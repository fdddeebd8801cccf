package factor

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// A siever finds relations for one goroutine. Position i of its interval is
// x = i − width/2, and Q(x) = Ax² + Bx + C.
//
// An A with s primes has 2^(s−1) values of B = ±B₀ ± B₁ ± …, taken in the order of
// a Gray code, so that each step moves all the roots by one addition.
type siever struct {
	*factorBase
	a, b, c big.Int
	aPrimes []int      // as indices in the base
	parts   []*big.Int // 2·Bⱼ
	shifts  [][]uint32 // Bⱼ/A modulo each prime
	step    uint       // in the Gray code

	entries     []entry
	firstSieved int // smaller primes would cost more than they tell
	logs        []byte
	initial     byte    // of each sum, which is a candidate when it reaches 128
	needed      float64 // bits from the base, in a value worth dividing
	scale       float64 // units of logs in a bit

	found      []relation
	value, tmp big.Int
}

// An entry is a prime of the base, and the first two positions where it divides Q.
type entry struct {
	prime, root1, root2 uint32
	inverse, bound      uint32 // prime divides d when d·inverse ≤ bound, modulo 2^32
	hits                uint16 // of a root in the interval, or one fewer
	log                 byte
}

func (e *entry) divides(position uint32) bool {
	d := position + e.prime
	return min((d-e.root1)*e.inverse, (d-e.root2)*e.inverse) <= e.bound
}

func newSiever(f *factorBase) *siever {
	s := &siever{factorBase: f, entries: make([]entry, len(f.primes)), logs: make([]byte, f.width+1)}
	s.firstSieved = firstOdd + min(len(f.primes)/25, 28)
	size := math.Log2(float64(f.width)/2) + (wide.Log2(f.kn)-3)/2 // of the largest Q
	s.needed = size - math.Log2(float64(f.largeBound)) - 2
	s.scale = min(1, 100/s.needed)
	unsieved := 5 + 1.6*math.Log2(float64(f.primes[s.firstSieved])) // generously
	s.initial = byte(128 - (s.needed-unsieved)*s.scale)
	for i := firstOdd; i < len(f.primes); i++ {
		p := f.primes[i]
		s.entries[i] = entry{
			prime: p, inverse: uint32(wide.OddInverse(uint64(p))), bound: math.MaxUint32 / p,
			hits: uint16(f.width / p), log: byte(math.Log2(float64(p))*s.scale + 0.5),
		}
	}
	return s
}

// start sets up the first polynomial for the A with these primes.
func (s *siever) start(aPrimes []int) {
	s.aPrimes, s.parts, s.step = aPrimes, s.parts[:0], 0
	s.a.SetInt64(1)
	for _, i := range aPrimes {
		s.a.Mul(&s.a, big.NewInt(int64(s.primes[i])))
	}
	s.b.SetInt64(0)
	for j, i := range aPrimes { // Bⱼ² is kn modulo this prime, and 0 modulo the others
		q := uint64(s.primes[i])
		part := new(big.Int).Quo(&s.a, big.NewInt(int64(q)))
		inverse, _ := wide.InvMod(wide.Rem(part, q), q)
		s.b.Add(&s.b, part.Mul(part, big.NewInt(int64(inverse*uint64(s.roots[i])%q))))
		s.parts = append(s.parts, part.Lsh(part, 1))
		if j == len(s.shifts) {
			s.shifts = append(s.shifts, make([]uint32, len(s.primes)))
		}
	}
	if s.b.Bit(0) == 0 {
		s.b.Add(&s.b, &s.a)
	}
	for i := firstOdd; i < len(s.primes); i++ {
		// The roots of a prime of A are wrong, which can only waste a division.
		p, root := uint64(s.primes[i]), uint64(s.roots[i])
		inverse, _ := wide.InvMod(2*wide.Rem(&s.a, p), p)
		for j, part := range s.parts[1:] {
			s.shifts[j+1][i] = uint32(wide.Rem(part, p) * inverse % p)
		}
		minusB, middle := p-wide.Rem(&s.b, p), uint64(s.width/2)
		s.entries[i].root1 = uint32(((minusB+root)*inverse + middle) % p)
		s.entries[i].root2 = uint32(((minusB+p-root)*inverse + middle) % p)
	}
}

// advance moves to the next B, if there is one.
func (s *siever) advance() bool {
	s.step++
	j := bits.TrailingZeros(s.step) + 1
	if j == len(s.parts) {
		return false
	}
	entries := s.entries[firstOdd:]
	shifts := s.shifts[j][firstOdd:][:len(entries)]
	if s.step>>j&1 == 0 {
		s.b.Sub(&s.b, s.parts[j])
		for i := range entries {
			entries[i].lower(entries[i].prime - shifts[i])
		}
	} else {
		s.b.Add(&s.b, s.parts[j])
		for i := range entries {
			entries[i].lower(shifts[i])
		}
	}
	return true
}

func (e *entry) lower(by uint32) {
	r1, r2 := e.root1-by, e.root2-by
	e.root1, e.root2 = r1+e.prime&uint32(int32(r1)>>31), r2+e.prime&uint32(int32(r2)>>31)
}

// relations sieves the polynomial. The result is valid until the next call.
func (s *siever) relations() []relation {
	s.c.Mul(&s.b, &s.b).Sub(&s.c, s.kn).Quo(&s.c, &s.a).Rsh(&s.c, 2)
	s.logs[0] = s.initial
	for filled := 1; filled < len(s.logs); filled *= 2 {
		copy(s.logs[filled:], s.logs[:filled])
	}
	addLogs(s.logs, s.entries[s.firstSieved:])
	s.found = s.found[:0]
	for at := uint32(0); at < s.width; at += 32 {
		run := (*[32]byte)(s.logs[at:])
		word := binary.LittleEndian.Uint64
		if (word(run[:])|word(run[8:])|word(run[16:])|word(run[24:]))&0x8080808080808080 == 0 {
			continue
		}
		for i, sum := range run {
			if position := at + uint32(i); sum >= 128 && s.promising(position, sum-s.initial) {
				s.divide(position)
			}
		}
	}
	return s.found
}

// addLogs adds each prime's logarithm where it divides Q. The last byte of logs
// takes the hits that miss, which spares a branch that cannot be predicted.
func addLogs(logs []byte, entries []entry) {
	spill := uint(len(logs) - 1)
	for i := range entries {
		e := &entries[i]
		p, r1, r2, log := uint(e.prime), uint(e.root1), uint(e.root2), e.log
		for range e.hits {
			logs[r1] += log
			logs[r2] += log
			r1, r2 = r1+p, r2+p
		}
		logs[lesser(r1, spill)] += log
		logs[lesser(r2, spill)] += log
	}
}

// lesser is min with no branch. The compiler keeps one in min where the result is an index.
func lesser(a, b uint) uint { return b + (a-b)&uint(int(a-b)>>(bits.UintSize-1)) }

// promising adds the primes that were not sieved to a candidate's sum.
func (s *siever) promising(position uint32, sum byte) bool {
	total := int(sum)
	for i := firstOdd; i < s.firstSieved; i++ {
		if e := &s.entries[i]; e.divides(position) {
			total += int(e.log)
		}
	}
	low := func(z *big.Int) int {
		if z.Sign() == 0 {
			return 0
		}
		return z.Sign() * int(z.Bits()[0])
	}
	x := int(position) - int(s.width/2)
	twos := bits.TrailingZeros(uint((low(&s.a)*x+low(&s.b))*x + low(&s.c)))
	return float64(total)/s.scale+float64(twos) >= s.needed
}

// divide factors Q at the position, and keeps the relation if there is one.
func (s *siever) divide(position uint32) {
	x := big.NewInt(int64(position) - int64(s.width/2))
	q := &s.value
	q.Mul(s.tmp.Mul(&s.a, x).Add(&s.tmp, &s.b), x).Add(q, &s.c)
	if q.Sign() == 0 {
		return
	}
	factors := append(make([]uint32, 0, 64), 1, 1) // y² = 4·A·Q
	if q.Sign() < 0 {
		factors = append(factors, 0)
	}
	twos := q.TrailingZeroBits()
	for range twos {
		factors = append(factors, 1)
	}
	q.Abs(q).Rsh(q, twos)
	remove := func(i int) {
		for p := uint64(s.primes[i]); wide.Rem(q, p) == 0; {
			q.Quo(q, s.tmp.SetUint64(p))
			factors = append(factors, uint32(i))
		}
	}
	for _, i := range s.aPrimes {
		factors = append(factors, uint32(i))
		remove(i)
	}
	for i := nextDivisor(s.entries, firstOdd, position); i < len(s.entries); i = nextDivisor(s.entries, i+1, position) {
		remove(i)
	}
	if q.IsUint64() && q.Uint64() <= s.largeBound {
		y := new(big.Int).Mul(&s.a, x)
		s.found = append(s.found, relation{y.Lsh(y, 1).Add(y, &s.b), slices.Clone(factors), q.Uint64()})
	}
}

// nextDivisor is the first entry from i on that divides Q at the position. It is
// a function of its own so that its loop keeps the registers.
//
//go:noinline
func nextDivisor(entries []entry, i int, position uint32) int {
	for ; uint(i) < uint(len(entries)) && !entries[i].divides(position); i++ {
	}
	return i
}
