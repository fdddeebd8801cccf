package search

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// piles is a position on up to three piles. One of fewer has zeros in front.
type piles [3]int

// A packing is how some number of piles share a word, and a tile of 64 positions.
type packing struct {
	width, tileWidth int    // the bits of each pile, and those of them that vary within a tile
	inTile           uint64 // those bits in the word
	gather           uint64 // multiplies them into the top six
	// spread is the factor of a linear hash. For d piles it holds the leading bits of
	// 1/g, …, 1/g^d, where g^(d+1) = g + 1. That spreads a box of tiles more evenly than
	// chance would, so that the first probe nearly always hits, and its branch is predicted.
	spread uint64
}

const (
	widthOf2, widthOf3 = 31, 21
	tileSize           = 64
)

var packings = [...]packing{
	1: {63, 6, 63, 1 << 58, 0x278DDE6E5FD29F1},
	2: {widthOf2, 3, 7<<widthOf2 | 7, 1<<58 | 1<<(61-widthOf2), 0x1827F53524784369},
	3: {widthOf3, 2, 3<<(2*widthOf3) | 3<<widthOf3 | 3, 1<<58 | 1<<(60-widthOf3) | 1<<(62-2*widthOf3), 0x346D53579308CB93},
}

// A PileTable numbers positions by tiles: runs, squares or cubes of 64. So it
// takes about a byte a position where they are dense, and still serves a game
// that jumps among huge piles.
type PileTable struct {
	packing
	piles int
	heaps bool // the rule calls AddHeaps
	rule  func(*PileMoves)

	mu      sync.Mutex
	slots   []tileSlot    // a hash table of the tiles that pack, at most half full
	shift   uint          // from a hash to a slot
	huge    map[piles]int // the other tiles, by their corners
	corners []piles       // of each tile
	spare   []uint64      // a buffer that no rule is using
	bytes   atomic.Int64
}

type tileSlot struct {
	last  uint64 // the tile's last position, packed, and 0 in an empty slot
	first int    // the number of its first
}

// NewPileTable returns the table of a game on one, two or three piles.
func NewPileTable(count int, rule func(*PileMoves)) *PileTable {
	return &PileTable{packing: packings[count], piles: count, rule: rule, slots: make([]tileSlot, 8), shift: 64 - 3, huge: map[piles]int{}}
}

// NewHeapTable returns the table of single heaps, in a game whose heaps split.
func NewHeapTable(rule func(*PileMoves)) *PileTable {
	t := NewPileTable(1, rule)
	t.heaps = true
	*t.slot(endOfMove | t.inTile) = tileSlot{endOfMove | t.inTile, -1} // so that the hot loop needs no test for it
	return t
}

// Number takes one pile for each of the game's, none of them negative.
func (t *PileTable) Number(pos ...int) int {
	var p piles
	copy(p[3-len(pos):], pos)
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.number(p)
}

// number needs the lock. It adds p's tile if that is new.
func (t *PileTable) number(p piles) int {
	var corner piles
	word, offset := 0, 0
	for i, n := range p {
		corner[i] = n >> t.tileWidth << t.tileWidth
		word, offset = word<<t.width|corner[i], offset<<t.tileWidth|(n-corner[i])
	}
	if (p[0]|p[1]|p[2])>>t.width != 0 {
		if _, known := t.huge[corner]; !known {
			t.huge[corner] = t.addTile(corner)
		}
		return t.huge[corner] + offset
	}
	last := uint64(word) | t.inTile
	if t.slot(last).last == 0 {
		first := t.addTile(corner)
		*t.slot(last) = tileSlot{last, first}
	}
	return t.slot(last).first + offset
}

// addTile returns the number of the tile's first position, and makes room for its slot.
func (t *PileTable) addTile(corner piles) int {
	t.corners = append(room(t.corners, 1), corner)
	if old := t.slots; 2*(len(t.corners)-len(t.huge)) > len(old) {
		t.slots, t.shift = make([]tileSlot, 2*len(old)), t.shift-1
		for _, s := range old {
			if s.last != 0 {
				*t.slot(s.last) = s
			}
		}
	}
	t.bytes.Store(int64(16*len(t.slots) + 24*cap(t.corners) + 64*len(t.huge)))
	return (len(t.corners) - 1) * tileSize
}

// slot returns that of the tile with this last position, or the empty one where it belongs.
func (t *PileTable) slot(last uint64) *tileSlot {
	for h := last * t.spread; ; h = h*0xD6E8FEB86659FD95 + 1 {
		if s := &t.slots[h>>(t.shift&63)]; s.last == last || s.last == 0 {
			return s
		}
	}
}

// Position is the inverse of Number.
func (t *PileTable) Position(p int) []int {
	t.mu.Lock()
	defer t.mu.Unlock()
	at := t.at(p)
	return at[3-t.piles:]
}

func (t *PileTable) at(p int) piles {
	corner, offset := t.corners[p/tileSize], unpack(p%tileSize, t.tileWidth)
	return piles{corner[0] + offset[0], corner[1] + offset[1], corner[2] + offset[2]}
}

func unpack(word, width int) piles {
	mask := 1<<width - 1
	return piles{word >> width >> width, word >> width & mask, word & mask}
}

// Options asks the rule.
func (t *PileTable) Options(r *Run, p int, list []int, cutoff *Values) ([]int, error) {
	m := &PileMoves{ruleCall: ruleCall{run: r}}
	t.mu.Lock()
	m.from, m.buffer, t.spare = t.at(p), t.spare, nil
	t.mu.Unlock()
	if m.From = m.from[3-t.piles:]; t.heaps {
		m.buffer, m.spilled = nil, m.buffer[:0]
	}
	words, err := t.ask(p, m)
	if err != nil {
		return nil, err
	}
	r.work += 5 * int64(len(words))
	t.mu.Lock()
	defer t.mu.Unlock()
	t.spare = words[:cap(words)]
	list = room(list, len(words)+len(m.huge))
	values, batch := cutoff.view(), len(words)
	if values != nil {
		batch = 32
	}
	for len(words)+len(m.huge) > 0 {
		if !r.Fits(float64(t.Bytes())) { // scattered moves make a tile each
			return nil, r.TooLarge("the moves from %s", DescribePiles(m.From))
		}
		start := len(list)
		if known := t.numberKnown(words[:min(len(words), batch)], list[start:cap(list)]); known > 0 {
			list, words = list[:start+known], words[known:]
		} else if len(words) > 0 {
			list, words = append(list, t.number(unpack(int(words[0]), t.width))), words[1:]
		} else {
			list, m.huge = append(list, t.number(m.huge[0])), m.huge[1:]
		}
		if i := values.firstLost(list[start:]); i >= 0 {
			return list[:start+i+1], nil
		}
	}
	return list, nil
}

func (t *PileTable) ask(p int, m *PileMoves) (words []uint64, err error) {
	defer func() { words = m.packed() }()
	defer m.finish(t, p, &err)
	t.rule(m)
	return nil, nil
}

// numberKnown is the hot loop of a search. It numbers packed moves until one has no
// tile, and returns how many. It calls nothing, so that its variables stay in registers.
func (t *PileTable) numberKnown(words []uint64, numbers []int) int {
	numbers = numbers[:len(words)]
	slots, shift := t.slots, t.shift
	for i, word := range words {
		last := word | t.inTile
		s := &slots[last*t.spread>>(shift&63)]
		if s.last != last {
			if s = t.slot(last); s.last == 0 {
				return i
			}
		}
		numbers[i] = s.first + int(word&t.inTile*t.gather>>58)
	}
	return len(words)
}

// Sort orders positions by their number of stones.
func (t *PileTable) Sort(positions []int) {
	if len(positions) < 2 {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	stones := func(p int) float64 {
		at := t.at(p)
		return float64(at[0]) + float64(at[1]) + float64(at[2])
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
