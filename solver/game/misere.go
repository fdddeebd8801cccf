package game

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"
)

// A misereSum is the engine of a heap game in misère play. Values do not add
// there, so it is a graph of whole positions.
type misereSum struct {
	rules heapRules
	// single knows the misère value of a lone heap, if heaps never split.
	single *takeAndBreak

	mu      sync.Mutex
	values  map[heapSet]int32
	choices map[int][][]int // what the rules gave for each heap
	seen    mexSet
	size    atomic.Int64
}

// A heapSet is a position's heaps in rising order, as varints.
type heapSet string

func (s heapSet) heaps() (heaps []int) {
	for rest := []byte(s); len(rest) > 0; {
		n, size := binary.Uvarint(rest)
		heaps, rest = append(heaps, int(n)), rest[size:]
	}
	return heaps
}

// newHeapSet sorts heaps in place.
func newHeapSet(heaps []int) heapSet {
	slices.Sort(heaps)
	key := make([]byte, 0, 32)
	for _, n := range heaps {
		key = binary.AppendUvarint(key, uint64(n))
	}
	return heapSet(key)
}

func (s *misereSum) grundy(r *run, pos []int) (int, error) {
	heaps := slices.Clone(pos)
	if s.single != nil {
		if heaps = slices.DeleteFunc(heaps, func(n int) bool { return n == 0 }); len(heaps) == 1 {
			return s.single.heapValue(r, heaps[0])
		}
	}
	return search[heapSet](r, s, newHeapSet(heaps))
}

func (s *misereSum) moves(r *run, pos []int, yield func([]int) error) error {
	return heapMoves(r, s.rules, pos, yield)
}

// optionsOf asks the rules only once for a heap.
func (s *misereSum) optionsOf(r *run, n int) ([][]int, error) {
	s.mu.Lock()
	options, known := s.choices[n]
	s.mu.Unlock()
	if known {
		return options, nil
	}
	list := positionList{run: r, what: "moves"}
	if err := s.rules.options(r, n, list.add); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.choices == nil {
		s.choices = map[int][][]int{}
	}
	s.choices[n] = list.positions
	s.size.Add(64 + int64(list.bytes))
	return list.positions, nil
}

func (s *misereSum) Needs(r *run, set heapSet, list []heapSet) ([]heapSet, error) {
	// Leaving out the heaps that have no move changes nothing, even in misère play.
	var heaps []int
	var options [][][]int
	for _, n := range set.heaps() {
		o, err := s.optionsOf(r, n)
		if err != nil {
			return nil, err
		}
		if len(o) > 0 {
			heaps, options = append(heaps, n), append(options, o)
		}
	}
	var next []int
	for i, n := range heaps {
		if i > 0 && heaps[i-1] == n {
			continue
		}
		for _, parts := range options[i] {
			next = append(append(append(next[:0], heaps[:i]...), heaps[i+1:]...), parts...)
			list = append(list, newHeapSet(s.withoutDead(next)))
			// Keys that wait on the list are memory too.
			if !r.fits(float64(len(list)) * float64(16+len(set))) {
				return nil, r.tooLarge("the misère search at %s", s.Describe(set))
			}
			if err := r.spend(200); err != nil {
				return nil, err
			}
		}
	}
	return list, nil
}

// withoutDead drops the heaps already known to have no move.
func (s *misereSum) withoutDead(heaps []int) []int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(heaps, func(n int) bool {
		options, known := s.choices[n]
		return known && len(options) == 0
	})
}

func (s *misereSum) Settle(set heapSet, needed, unknown []heapSet) []heapSet {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seen.reset(len(needed))
	before := len(unknown)
	for _, next := range needed {
		if value, known := s.values[next]; known {
			s.seen.add(int(value))
		} else {
			unknown = append(unknown, next)
		}
	}
	if len(unknown) == before {
		if s.values == nil {
			s.values = map[heapSet]int32{}
		}
		s.values[set] = int32(s.seen.mex(true))
		s.size.Add(int64(64 + len(set)))
	}
	return unknown
}

func (s *misereSum) Value(set heapSet) (int, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	value, known := s.values[set]
	return int(value), known
}

func (s *misereSum) Bytes() int64 { return s.size.Load() }

func (*misereSum) Describe(set heapSet) string { return describe(set.heaps()) }

func (*misereSum) Compare(a, b heapSet) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}
