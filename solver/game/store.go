package game

import (
	"math"
	"sync"
	"sync/atomic"
)

// piles is a position of a game that is given by its rule.
type piles interface{ [1]int | [2]int | [3]int }

func toSlice[P piles](p P) []int {
	s := make([]int, len(p))
	for i := range s {
		s[i] = p[i]
	}
	return s
}

func fromSlice[P piles](s []int) (p P) {
	for i := range s {
		p[i] = s[i]
	}
	return p
}

// A tile holds the values of a run, square or cube of 64 positions: each plus
// one, 0 if it is unknown, or tooBig.
type tile [64]uint16

const (
	tooBig    = math.MaxUint16
	tileBytes = 128 + 64 // with its entry in the map
)

// A store maps positions to values. It takes about three bytes a position where
// they are dense, and still serves a game that jumps among huge piles.
type store[P piles] struct {
	mu     sync.Mutex // for get, set and seen
	tiles  map[P]*tile
	recent []recentTile[P] // spares most lookups the map
	big    map[P]int
	seen   mexSet
	size   atomic.Int64
}

type recentTile[P piles] struct {
	corner P
	tile   *tile
}

const recentBits = 11

// cell returns nil if p has no tile and create is false.
func (s *store[P]) cell(p P, create bool) *uint16 {
	if s.tiles == nil {
		s.tiles, s.big, s.recent = map[P]*tile{}, map[P]int{}, make([]recentTile[P], 1<<recentBits)
	}
	shift, index, hash := 6/len(p), 0, uint64(0)
	for i := range len(p) {
		index = index<<shift | p[i]&(1<<shift-1)
		p[i] >>= shift
		hash = (hash + uint64(p[i])) * 0x9E3779B97F4A7C15
	}
	slot := &s.recent[hash>>(64-recentBits)]
	if slot.tile == nil || slot.corner != p {
		t := s.tiles[p]
		if t == nil && !create {
			return nil
		} else if t == nil {
			t = new(tile)
			s.tiles[p] = t
			s.size.Add(tileBytes)
		}
		*slot = recentTile[P]{p, t}
	}
	return &slot.tile[index]
}

func (s *store[P]) get(p P) (value int, known bool) {
	switch c := s.cell(p, false); {
	case c == nil || *c == 0:
		return 0, false
	case *c == tooBig:
		return s.big[p], true
	default:
		return int(*c) - 1, true
	}
}

func (s *store[P]) set(p P, value int) {
	*s.cell(p, true) = uint16(min(value+1, tooBig))
	if value+1 >= tooBig {
		s.big[p] = value
		s.size.Add(64)
	}
}

func (s *store[P]) Value(p P) (value int, known bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.get(p)
}

func (s *store[P]) Bytes() int64 { return s.size.Load() }

func (*store[P]) Describe(p P) string { return describe(toSlice(p)) }

// Compare orders positions by their number of stones.
func (*store[P]) Compare(p, q P) int {
	difference := 0.0
	for i := range len(p) {
		difference += float64(p[i] - q[i])
	}
	return int(max(-1, min(difference, 1)))
}
