package game

import (
	"bytes"
	"crypto/subtle"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sort"
)

// A sieve finds the value of the next heap by the sparse-space method.
//
// A mask sorts values into two classes, by the parity of their bits under it.
// In many games nearly all heaps fall in the odd, "common", class. Two common
// heaps add to a rare value, so every common option has a rare part, and the
// few rare heaps give them all. The least common value that is left is the
// answer, as soon as the other splits have shown each rare value below it,
// which they usually do early. The result is exact whatever the mask.
type sieve struct {
	seen  [math.MaxUint16 + 1]bool
	bound int   // a power of two above every value so far
	steps int64 // work done in all

	sparse bool
	mask   int
	// With alternate = 1 the classes trade places from one heap to the next.
	alternate int
	rare      []rareHeap // in rising order

	wanted []uint16 // rare values below the answer that have not been seen
	low    lowBytes
	batch  batch
	sums   [2048]byte
}

type rareHeap struct {
	size  int32
	value uint16
}

// isCommon gives the class that value would have at heap n.
func (s *sieve) isCommon(g *takeAndBreak, n, value int) bool {
	return (bits.OnesCount(uint(value&s.mask))+s.alternate*(n+g.splits[0]))&1 == 1
}

// next returns the value of the heap that follows values.
func (s *sieve) next(g *takeAndBreak, values []uint16) int {
	n := len(values)
	s.bound = max(s.bound, 2)
	seen := s.seen[:s.bound]
	clear(seen)
	s.steps += 40 + int64(s.bound/16)
	if s.sparse {
		s.low.catchUp(values)
		s.markRare(g, values)
	}
	terminal := true
	for _, t := range g.takes {
		if t.stones > n {
			break
		}
		if t.leavesAtMostOne(n - t.stones) {
			s.seen[values[n-t.stones]], terminal = true, false
		}
		s.steps += 2
	}
	if s.sparse {
		s.markSparsely(g, values)
	} else {
		for _, stones := range g.splits {
			s.markSplits(values, n-stones, 1, g.lastSplit(n-stones))
		}
	}
	value := slices.Index(seen, false)
	if g.misere && terminal {
		value = 1
	} else if value < 0 {
		value = s.bound
		s.bound = min(2*s.bound, len(s.seen))
	}
	if s.sparse && !s.isCommon(g, n, value) {
		s.rare = append(s.rare, rareHeap{int32(n), uint16(value)})
	}
	return value
}

// markSparsely marks enough of the other splits for the mex to be that of all options.
func (s *sieve) markSparsely(g *takeAndBreak, values []uint16) {
	n := len(values)
	const opening = 128 // splits that show most of the rare values
	for _, stones := range g.splits {
		s.markSplits(values, n-stones, 1, min(opening, g.lastSplit(n-stones)))
	}
	s.wanted = s.wanted[:0]
	for value, seen := range s.seen[:s.bound] {
		if seen {
			continue
		} else if s.isCommon(g, n, value) {
			break
		}
		s.wanted = append(s.wanted, uint16(value))
	}
	for first := opening + 1; first <= n/2 && len(s.wanted) > 0; first += len(s.sums) {
		for _, stones := range g.splits {
			s.markWanted(values, n-stones, first, min(first+len(s.sums)-1, g.lastSplit(n-stones)))
		}
	}
}

// markRare marks the splits that have a rare part. It must be the first to mark.
func (s *sieve) markRare(g *takeAndBreak, values []uint16) {
	n := len(values)
	if n >= s.batch.end {
		s.startBatch(g, n)
	}
	copy(s.seen[:], s.batch.seen[n+batchSize-s.batch.end][:])
	for _, stones := range g.splits {
		rest := n - stones
		for _, rare := range [][]rareHeap{s.rare[:s.batch.from], s.rare[s.batch.to:]} {
			for _, heap := range rare {
				if size := int(heap.size); size < rest && (!g.unequal || 2*size != rest) {
					s.seen[heap.value^values[rest-size]] = true
				}
			}
			s.steps += int64(len(rare))
		}
	}
}

const batchSize = 8

// A batch holds the options that rare[from:to] give the batchSize heaps before end.
type batch struct {
	end, from, to int
	seen          [batchSize][256]bool
}

// startBatch marks for heaps n and on at once, while values fit in a byte. It
// takes the rare heaps whose other part is known already, and is the larger.
func (s *sieve) startBatch(g *takeAndBreak, n int) {
	s.batch = batch{end: n + batchSize}
	if s.bound > 256 {
		return
	}
	below := func(size int) int {
		return sort.Search(len(s.rare), func(i int) bool { return int(s.rare[i].size) >= size })
	}
	s.batch.to = below((n - g.splits[len(g.splits)-1]) / 2)
	s.batch.from = min(below(batchSize), s.batch.to)
	seen, low := &s.batch.seen, s.low.forward
	for _, stones := range g.splits {
		for _, heap := range s.rare[s.batch.from:s.batch.to] {
			sums := binary.LittleEndian.Uint64(low[n-stones-int(heap.size):]) ^ uint64(heap.value)*0x0101010101010101
			seen[0][byte(sums)], seen[1][byte(sums>>8)], seen[2][byte(sums>>16)], seen[3][byte(sums>>24)] = true, true, true, true
			seen[4][byte(sums>>32)], seen[5][byte(sums>>40)], seen[6][byte(sums>>48)], seen[7][byte(sums>>56)] = true, true, true, true
		}
		s.steps += int64(s.batch.to-s.batch.from) * batchSize / 2
	}
}

// markWanted is markSplits for the wanted values alone. It looks at low bytes
// first, for which the standard library has vector instructions.
func (s *sieve) markWanted(values []uint16, rest, first, last int) {
	if last < first {
		return
	}
	sums := s.sums[:subtle.XORBytes(s.sums[:], s.low.forward[first:last+1], s.low.downFrom(rest-first))]
	s.steps += int64(len(sums) / 32 * (1 + len(s.wanted)))
	s.wanted = slices.DeleteFunc(s.wanted, func(value uint16) bool {
		for at := 0; ; at++ {
			i := bytes.IndexByte(sums[at:], byte(value))
			if i < 0 {
				return false
			}
			if at += i; values[first+at]^values[rest-first-at] == value {
				s.seen[value] = true
				return true
			}
		}
	})
}

// lowBytes holds the low byte of each heap's value, in both directions.
type lowBytes struct {
	forward  []byte
	backward []byte // filled from its end
}

func (b *lowBytes) catchUp(values []uint16) {
	if len(values) > len(b.backward) {
		b.backward = append(make([]byte, len(values)), b.backward...)
	}
	for n := len(b.forward); n < len(values); n++ {
		b.forward = append(b.forward, byte(values[n]))
		b.downFrom(n)[0] = byte(values[n])
	}
}

// downFrom returns the bytes of heaps n, n − 1 and so on.
func (b *lowBytes) downFrom(n int) []byte { return b.backward[len(b.backward)-1-n:] }

// markSplits marks the splits of rest stones whose smaller part is first to last.
func (s *sieve) markSplits(values []uint16, rest, first, last int) {
	if last < first {
		return
	}
	seen, small, large := &s.seen, values[first:last+1], values[rest-last:rest-first+1]
	s.steps += int64(len(small))
	for len(small) >= 4 && len(large) >= 4 {
		tail := large[len(large)-4:]
		a, b, c, d := small[0]^tail[3], small[1]^tail[2], small[2]^tail[1], small[3]^tail[0]
		seen[a], seen[b], seen[c], seen[d] = true, true, true, true
		small, large = small[4:], large[:len(large)-4]
	}
	for i, value := range small {
		seen[value^large[len(large)-1-i]] = true
	}
}

// tune picks the mask with the fewest rare heaps so far. A Walsh–Hadamard
// transform of the values' counts gives rare minus common for every mask at once.
func (s *sieve) tune(g *takeAndBreak, values []uint16) {
	if g.splits == nil {
		return
	}
	excess := make([]int, 2*s.bound)
	for n := 1; n < len(values); n++ {
		excess[int(values[n])<<1|(n+g.splits[0])&1]++
	}
	for step := 1; step < len(excess); step *= 2 {
		for i := range excess {
			if i&step == 0 {
				excess[i], excess[i+step] = excess[i]+excess[i+step], excess[i]-excess[i+step]
			}
		}
	}
	// Classes can alternate only if all splits take stones of one parity.
	stride := 1
	if slices.ContainsFunc(g.splits, func(stones int) bool { return (stones-g.splits[0])%2 != 0 }) {
		stride = 2
	}
	best := 0
	for i := 0; i < len(excess); i += stride {
		if excess[i] < excess[best] {
			best = i
		}
	}
	s.mask, s.alternate, s.rare, s.batch = best>>1, best&1, s.rare[:0], batch{}
	rare := (len(values) + excess[best]) / 2
	if s.sparse = rare < len(values)/4; !s.sparse {
		return
	}
	for n := 1; n < len(values); n++ {
		if !s.isCommon(g, n, int(values[n])) {
			s.rare = append(s.rare, rareHeap{int32(n), values[n]})
		}
	}
}
