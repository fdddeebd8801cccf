package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// Piles is a position on up to three piles. One of fewer has zeros in front.
type Piles struct{ A, B, C int }

// A PileTable numbers positions by tiles: runs, squares or cubes of 64. So it
// takes about a byte a position where they are dense, and still serves a game
// that jumps among huge piles.
type PileTable struct {
	piles  int
	heaps  bool // the rule calls AddHeaps
	rule   func(*PileMoves)
	mask   Piles // of the bits that vary within a tile
	step   int   // from one value of B to the next, within a tile
	spread Piles

	mu      sync.Mutex
	slots   []tileSlot // a hash table, at most half full
	shift   uint       // from a hash to a slot
	corners []Piles    // of each tile
	spare   []Piles    // a buffer that no rule is using
	bytes   atomic.Int64
}

type tileSlot struct {
	corner Piles
	end    int // the number after the tile's last, and 0 in an empty slot
}

const tileSize = 64

// NewPileTable returns the table of a game on one, two or three piles.
func NewPileTable(piles int, rule func(*PileMoves)) *PileTable {
	mask := [...]Piles{1: {0, 0, 63}, 2: {0, 7, 7}, 3: {3, 3, 3}}[piles]
	return &PileTable{piles: piles, rule: rule, mask: mask, step: mask.C + 1, spread: spreads[piles], slots: make([]tileSlot, 8), shift: 64 - 3}
}

// spreads are the factors of a linear hash for d piles: 2^64/gⁱ over a tile's
// side, where g^(d+1) = g + 1. They spread a box of tiles more evenly than chance
// would, so that the first probe nearly always hits, and its branch is predicted.
var spreads = [...]Piles{
	1: {0, 0, 0x278DDE6E5FD29F1},
	2: {0, 0x1827F5352054C651, 0x123C21B4B8F3CF63},
	3: {0x346D528CB464BB41, 0x2AF260E23EE3EB01, 0x232E4AE9CBCF6375},
}

// NewHeapTable returns the table of single heaps, in a game whose heaps split.
func NewHeapTable(rule func(*PileMoves)) *PileTable {
	t := NewPileTable(1, rule)
	t.heaps = true
	return t
}

// Number takes one pile for each of the game's, none of them negative.
func (t *PileTable) Number(pos ...int) int {
	var p [3]int
	copy(p[3-len(pos):], pos)
	t.mu.Lock()
	defer t.mu.Unlock()
	var number [1]int
	t.numberAll([]Piles{{p[0], p[1], p[2]}}, number[:], nil)
	return number[0]
}

// Position is the inverse of Number.
func (t *PileTable) Position(p int) []int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.slice(t.at(p))
}

func (t *PileTable) slice(p Piles) []int { return []int{p.A, p.B, p.C}[3-t.piles:] }

func (t *PileTable) at(p int) Piles {
	corner := t.corners[p/tileSize]
	return Piles{corner.A | p>>4&t.mask.A, corner.B | p>>bits.TrailingZeros(uint(t.step))&t.mask.B, corner.C | p&t.mask.C}
}

// Options asks the rule.
func (t *PileTable) Options(r *Run, p int, list []int, cutoff *Values) ([]int, error) {
	m := &PileMoves{ruleCall: ruleCall{run: r}}
	t.mu.Lock()
	m.From, m.buffer, t.spare = t.at(p), t.spare, nil
	t.mu.Unlock()
	if t.heaps {
		m.buffer, m.spilled = nil, m.buffer[:0]
	}
	moves, err := t.ask(p, m)
	if err != nil {
		return nil, err
	}
	if !r.Fits(float64(t.Bytes()) + float64(len(moves))*24) {
		return nil, r.TooLarge("the moves from %s", t.Describe(p))
	}
	r.work += 5 * int64(len(moves))
	t.mu.Lock()
	defer t.mu.Unlock()
	t.spare = moves[:cap(moves)]
	start := len(list)
	list = room(list, len(moves))[:start+len(moves)]
	count := 0
	for count < len(moves) {
		// Scattered moves make a tile each, so memory is checked between batches.
		batch := moves[count:min(count+1<<12, len(moves))]
		done := t.numberAll(batch, list[start+count:], cutoff.view())
		if count += done; done < len(batch) {
			break
		} else if count < len(moves) && !r.Fits(float64(t.Bytes())) {
			return nil, r.TooLarge("the moves from %s", DescribePiles(t.slice(m.From)))
		}
	}
	for _, move := range moves[count:] {
		if move.A|move.B|move.C < 0 {
			return nil, negativePile(t.slice(m.From), t.slice(move))
		}
	}
	return list[:start+count], nil
}

// ask returns the moves in m's buffer, or in a larger one.
func (t *PileTable) ask(p int, m *PileMoves) (moves []Piles, err error) {
	defer func() {
		count := m.count.Swap(math.MaxInt64 / 2) // a late move will find no room
		if moves = m.spilled; m.buffer != nil {
			moves = append(m.buffer[:min(count, int64(len(m.buffer)))], m.spilled...)
		}
	}()
	defer m.finish(t, p, &err)
	t.rule(m)
	return nil, nil
}

// numberAll needs the lock. It returns how many moves it has numbered: it stops
// before a negative pile, and after a lost position.
func (t *PileTable) numberAll(moves []Piles, numbers []int, cutoff view) int {
	for i := 0; ; {
		if i = t.numberKnown(moves, numbers, i, cutoff); i == len(moves) || i > 0 && cutoff.at(numbers[i-1]) == lost {
			return i
		}
		move := moves[i]
		if move.A|move.B|move.C < 0 {
			return i
		}
		t.addTile(Piles{move.A &^ t.mask.A, move.B &^ t.mask.B, move.C &^ t.mask.C})
	}
}

// numberKnown is the hot loop of a search. It goes on from moves[i] while they have
// tiles and none is lost, and calls nothing, so that its variables stay in registers.
func (t *PileTable) numberKnown(moves []Piles, numbers []int, i int, cutoff view) int {
	for ; i < len(moves); i++ {
		move := &moves[i]
		if move.A < 0 && t.heaps {
			numbers[i] = -1
			continue
		}
		end := t.slot(move.A&^t.mask.A, move.B&^t.mask.B, move.C&^t.mask.C).end
		if end == 0 {
			break
		}
		number := end - tileSize + move.A&t.mask.A<<4 + move.B&t.mask.B*t.step + move.C&t.mask.C
		if numbers[i] = number; len(cutoff) > 0 && cutoff.at(number) == lost {
			return i + 1
		}
	}
	return i
}

// slot returns the slot of the tile with this corner, or the empty one where it belongs.
func (t *PileTable) slot(a, b, c int) *tileSlot {
	for h := uint64(a*t.spread.A + b*t.spread.B + c*t.spread.C); ; h = h*0xD6E8FEB86659FD95 + 1 {
		if s := &t.slots[h>>(t.shift&63)]; s.corner == (Piles{a, b, c}) || s.end == 0 {
			return s
		}
	}
}

func (t *PileTable) addTile(corner Piles) {
	t.corners = append(room(t.corners, 1), corner)
	first := len(t.corners) - 1
	if 2*len(t.corners) > len(t.slots) {
		t.slots, t.shift, first = make([]tileSlot, 2*len(t.slots)), t.shift-1, 0
	}
	for tile := first; tile < len(t.corners); tile++ {
		corner := t.corners[tile]
		*t.slot(corner.A, corner.B, corner.C) = tileSlot{corner, (tile + 1) * tileSize}
	}
	t.bytes.Store(int64(32*len(t.slots) + 24*cap(t.corners)))
}

// Sort orders positions by their number of stones.
func (t *PileTable) Sort(positions []int) {
	if len(positions) < 2 {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	stones := func(p int) float64 {
		piles := t.at(p)
		return float64(piles.A) + float64(piles.B) + float64(piles.C)
	}
	slices.SortFunc(positions, func(p, q int) int { return cmp.Compare(stones(q), stones(p)) })
}

// Bytes is the size of the table.
func (t *PileTable) Bytes() int64 { return t.bytes.Load() }

// Describe writes a position for a message.
func (t *PileTable) Describe(p int) string { return DescribePiles(t.Position(p)) }

// DescribePiles writes piles for a message.
func DescribePiles(pos []int) string {
	const most = 12
	var words []string
	for _, n := range pos[:min(len(pos), most)] {
		words = append(words, strconv.Itoa(n))
	}
	if len(pos) > most {
		words = append(words, "…")
	}
	return "(" + strings.Join(words, ", ") + ")"
}
