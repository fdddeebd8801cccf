package sieve

import (
	"iter"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/bezout-lab/bezout/solver/internal/wide"
)

// The sieve has a byte for each number. Every prime p up to the root of the
// range's end adds the odd weight ⌊log₂ p⌋ | 1 to its multiples, and p² sets bit 7
// of its own. A byte's parity then counts the primes found, and a small total
// shows that one larger prime is left: see threshold.
//
// Small primes strike a block at a time, which fits the first-level cache;
// middling ones a segment, which fits the second; the rest a whole round.
const (
	blockCells   = 256
	segmentCells = 16 * blockCells
	cellBytes    = 64
	squareFlag   = 0x80

	blockPrimeLimit   = 1024
	segmentPrimeLimit = segmentCells * 8
	blockSquares      = 5 // how many of the least squares go by the block
	denseSquareLimit  = 180
)

// A Sieve computes μ′ on ranges of integers. It serves one goroutine, and keeps
// its buffers from range to range: O(√hi) bytes for ranges that end at hi.
type Sieve struct {
	primes   []uint32 // from 17 up
	strikers []striker
	dense    []progression
	sparse   []square
	logs     []byte
	cells    []Cell
}

// A striker adds a prime's weight to its multiples, a turn of the wheel at a
// time. The last turn spills past the end, into the buffer's tail.
type striker struct {
	offsets [8]uint32 // of the multiples in a turn
	next    uint32    // where the next turn starts
	step    uint32
	weight  uint8
}

// A progression flags one residue class of the multiples of a small square.
type progression struct{ next, step uint64 }

// A square flags the multiples of a large square one by one.
type square struct{ next, cofactor, value uint64 }

// New returns a sieve for ranges that end at or before the given cell.
func New(cells uint64) *Sieve {
	s := new(Sieve)
	for p := range Primes(wide.Sqrt(cells * CellSpan)) {
		if p > WheelPrimes[len(WheelPrimes)-1] {
			s.primes = append(s.primes, uint32(p))
		}
	}
	return s
}

// Fork returns a sieve like s for another goroutine.
func (s *Sieve) Fork() *Sieve { return &Sieve{primes: s.primes} }

func weight(p uint64) uint8 { return uint8(bits.Len64(p)-1) | 1 }

// Segments yields the cells [first, end) in order. A segment is valid until the next.
func (s *Sieve) Segments(first, end uint64) iter.Seq[*Segment] {
	return func(yield func(*Segment) bool) {
		round := s.start(first, end)
		small, middling := s.strikersBelow(blockPrimeLimit), s.strikersBelow(segmentPrimeLimit)
		frequent := min(len(s.dense), 8*blockSquares)
		segment := new(Segment)
		for base := first; base < end; base += round {
			count := min(round, end-base)
			strike(s.logs, s.strikers[middling:], count*cellBytes)
			s.flagSparse(base*cellBytes, count*cellBytes)
			for lo := uint64(0); lo < count; lo += segmentCells {
				hi := min(lo+segmentCells, count)
				segment.First, segment.Cells = base+lo, s.cells[:hi-lo]
				strike(s.logs, s.strikers[small:middling], hi*cellBytes)
				s.flagDense(s.dense[frequent:], base*cellBytes, hi*cellBytes)
				for a := lo; a < hi; a += blockCells {
					b := min(a+blockCells, hi)
					strike(s.logs, s.strikers[:small], b*cellBytes)
					s.flagDense(s.dense[:frequent], base*cellBytes, b*cellBytes)
					segment.Total = finish(segment.Cells[a-lo:b-lo], s.logs[a*cellBytes:b*cellBytes], base+a, segment.Total)
				}
				if !yield(segment) {
					return
				}
			}
			s.advance(count * cellBytes)
		}
	}
}

// start prepares to sieve the cells [first, end), and returns the cells in a round.
func (s *Sieve) start(first, end uint64) (round uint64) {
	root := wide.Sqrt(end * CellSpan)
	tail := 8 * root
	round = min(end-first, (tail/cellBytes/segmentCells+1)*segmentCells)
	s.logs = resize(s.logs, round*cellBytes+tail)
	s.cells = resize(s.cells, min(round, segmentCells))
	s.strikers, s.dense, s.sparse = s.strikers[:0], s.dense[:0], s.sparse[:0]
	for _, p := range s.primes {
		if uint64(p) > root {
			break
		}
		if p > lastPatternPrime {
			s.addStriker(uint64(p), first*cellBytes)
		}
		s.addSquare(uint64(p), first*cellBytes)
	}
	return round
}

// resize returns n zero values, in the memory of s if they fit.
func resize[T any](s []T, n uint64) []T {
	s = slices.Grow(s[:0], int(n))[:n]
	clear(s)
	return s
}

// addStriker strikes the rest of the turn of p that holds the byte origin.
func (s *Sieve) addStriker(p, origin uint64) {
	past := origin % (8 * p)
	k := striker{next: uint32(8*p - past), step: uint32(8 * p), weight: weight(p)}
	for i, r := range residues {
		offset := index(p * r)
		k.offsets[i] = uint32(offset)
		if offset >= past {
			s.logs[offset-past] += k.weight
		}
	}
	s.strikers = append(s.strikers, k)
}

func (s *Sieve) addSquare(p, origin uint64) {
	value := p * p
	cofactor := origin / (8 * value) * 8
	for index(value*number(cofactor)) < origin {
		cofactor++
	}
	if p > denseSquareLimit {
		s.sparse = append(s.sparse, square{index(value * number(cofactor)), cofactor, value})
		return
	}
	for i := range uint64(8) {
		s.dense = append(s.dense, progression{index(value * number(cofactor+i)), 8 * value})
	}
}

func (s *Sieve) strikersBelow(p uint32) int {
	return sort.Search(len(s.strikers), func(i int) bool { return s.strikers[i].step >= 8*p })
}

// flagDense flags the multiples of small squares in the first n bytes of a
// round that begins at origin. Weights never carry into the flag.
func (s *Sieve) flagDense(dense []progression, origin, n uint64) {
	logs := s.logs[:n]
	for i := range dense {
		d := &dense[i]
		j, step := d.next-origin, d.step
		for ; j < uint64(len(logs)); j += step {
			logs[j] |= squareFlag
		}
		d.next = origin + j
	}
}

// flagSparse is flagDense for the large squares.
func (s *Sieve) flagSparse(origin, n uint64) {
	for i := range s.sparse {
		for q := &s.sparse[i]; q.next-origin < n; {
			s.logs[q.next-origin] |= squareFlag
			q.cofactor++
			q.next = index(q.value * number(q.cofactor))
		}
	}
}

// advance drops the first n bytes of the buffer, which finish has cleared.
func (s *Sieve) advance(n uint64) {
	tail := copy(s.logs, s.logs[n:])
	clear(s.logs[max(uint64(tail), n):])
	for i := range s.strikers {
		s.strikers[i].next -= uint32(n)
	}
}

// finish turns the bytes of a block into cells, from the one with index first,
// and clears them. It returns total plus the block's sum.
func finish(cells []Cell, logs []byte, first uint64, total int64) int64 {
	for lo := uint64(0); lo < uint64(len(cells)); {
		hi := min(uint64(len(cells)), lo+max(1, first+lo)) // as threshold requires
		classify(cells[lo:hi], logs[lo*cellBytes:hi*cellBytes], patternsAt(first+lo), threshold(first+hi))
		lo = hi
	}
	if first == 0 { // below 17² a rough number is 1 or a prime
		cells[0].Plus, cells[0].Minus = 1, ^uint64(1)
	}
	phase := first % periodCells
	for i := range cells {
		c, rough := &cells[i], period[phase].rough
		c.Plus, c.Minus, c.Before = c.Plus&rough, c.Minus&rough, total
		total += int64(bits.OnesCount64(c.Plus) - bits.OnesCount64(c.Minus))
		if phase++; phase == periodCells {
			phase = 0
		}
	}
	return total
}

// threshold is a total that a squarefree n reaches iff all its primes were
// sieved, for n in [hi/2, hi), where hi ≥ 480 is the start of the cell end.
//
// From 17 up, a weight lies between 0.84 and 1.224 times log₂ p. So a full total
// is above 0.84·log₂(hi/2), and one that lacks a prime above √hi is below
// 0.612·log₂ hi.
func threshold(end uint64) uint8 {
	return uint8(0.612*math.Log2(float64(end*CellSpan))) + 1
}
