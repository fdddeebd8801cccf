package partizan

import (
	"cmp"
	"encoding/binary"
	"math/big"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"weak"
)

// The limits that the package's comment states.
const (
	maxDepth      = 2000
	maxNumberBits = 1 << 16
	maxUps        = 1_000_000_000
	maxStar       = 1<<30 - 1
)

// A side is a player, and an index of what each player has.
type side int

const (
	left side = iota
	right
)

func (s side) other() side { return 1 - s }

// sign is the direction in which the player likes values to go.
func (s side) sign() int { return 1 - 2*int(s) }

// A form is a canonical form. There is one for each value, so that equal values
// are equal pointers, and it never changes.
//
// A simple form is number + ups·↑ + *star. It does not store its options, so that
// 1000000 and *1000 cost no more than 0.
type form struct {
	// What a comparison reads comes first, to share a cache line.
	nearStops [2]float64 // the floats nearest to stops, which settle most comparisons
	id        uint64     // never used again, so caches need not keep the form alive
	number    *form      // nil unless the form is simple; a number's is itself
	rat       *big.Rat   // of a number
	options   [2][]*form // in the order of compareForms

	ups, star   int
	stops       [2]*form // the numbers that play reaches, with each player moving first
	depth       int      // down to the simple forms
	largestStar int      // no larger nimber is a position of the game
	winsFirst   [2]bool
	allSmall    bool // both players can move, or neither, all the way down
}

func (f *form) isNumber() bool { return f.rat != nil }
func (f *form) isSimple() bool { return f.number != nil }

// forms holds the forms that are in use, by keys that name their parts. It holds
// them weakly, so that the values of a finished search are collected.
var forms = struct {
	sync.Mutex
	byKey map[string]weak.Pointer[form]
}{byKey: map[string]weak.Pointer[form]{}}

var lastID atomic.Uint64

// intern returns the form with this key, and calls build if there is none.
func intern(key []byte, build func() *form) *form {
	forms.Lock()
	defer forms.Unlock()
	if f := forms.byKey[string(key)].Value(); f != nil {
		return f
	}
	f, kept := build(), string(key)
	forms.byKey[kept] = weak.Make(f)
	runtime.AddCleanup(f, forget, kept)
	return f
}

func forget(key string) {
	forms.Lock()
	defer forms.Unlock()
	if forms.byKey[key].Value() == nil { // the value may have been made again
		delete(forms.byKey, key)
	}
}

var (
	zero = numberForm(new(big.Rat))
	star = simpleForm(zero, 0, 1)
)

// numberForm keeps x, whose denominator is a power of two.
func numberForm(x *big.Rat) *form {
	key := binary.AppendUvarint(append(make([]byte, 0, 32), 'n', byte(x.Sign())), uint64(x.Denom().BitLen()))
	return intern(append(key, x.Num().Bytes()...), func() *form {
		near, _ := x.Float64()
		f := &form{id: lastID.Add(1), rat: x, nearStops: [2]float64{near, near}}
		f.number, f.stops = f, [2]*form{f, f}
		f.winsFirst, f.allSmall = [2]bool{x.Sign() > 0, x.Sign() < 0}, x.Sign() == 0
		return f
	})
}

func integerForm(n int) *form { return numberForm(big.NewRat(int64(n), 1)) }

func simpleForm(number *form, ups, star int) *form {
	if ups == 0 && star == 0 {
		return number
	}
	key := binary.AppendUvarint(append(make([]byte, 0, 32), 's'), number.id)
	return intern(binary.AppendUvarint(binary.AppendVarint(key, int64(ups)), uint64(star)), func() *form {
		sign := number.rat.Sign()
		return &form{
			id: lastID.Add(1), number: number, ups: ups, star: star, stops: number.stops, nearStops: number.nearStops,
			winsFirst: [2]bool{!atLeastZero(-sign, -ups, star), !atLeastZero(sign, ups, star)},
			allSmall:  sign == 0, largestStar: star | 1,
		}
	})
}

// atLeastZero reports whether x + ups·↑ + *star ≥ 0, for a number x of the given sign.
func atLeastZero(sign, ups, star int) bool {
	if sign != 0 {
		return sign > 0
	}
	return ups > 1 || ups == 1 && star != 1 || ups == 0 && star == 0
}

// compoundForm takes the options of a canonical form that is not simple, and sorts them.
func compoundForm(options [2][]*form) *form {
	key := append(make([]byte, 0, 64), 'c')
	for _, list := range options {
		slices.SortFunc(list, compareForms)
		for _, option := range list {
			key = binary.AppendUvarint(key, option.id)
		}
		key = append(key, 0)
	}
	return intern(key, func() *form {
		return describeForm([2][]*form{slices.Clone(options[left]), slices.Clone(options[right])})
	})
}

// describeForm works out what follows from the options of a game that is not a number.
func describeForm(options [2][]*form) *form {
	f := &form{id: lastID.Add(1), options: options, allSmall: true}
	for s := left; s <= right; s++ {
		f.stops[s] = bestStop(options[s], s)
		f.nearStops[s] = f.stops[s].nearStops[s]
		for _, option := range options[s] {
			f.depth = max(f.depth, option.depth+1)
			f.winsFirst[s] = f.winsFirst[s] || !option.winsFirst[s.other()]
			f.allSmall = f.allSmall && option.allSmall
			f.largestStar = max(f.largestStar, option.largestStar)
		}
	}
	return f
}

// bestStop is the best number that a player reaches by moving to one of options, or nil.
func bestStop(options []*form, s side) (best *form) {
	for _, option := range options {
		if stop := option.stops[s.other()]; best == nil || compareNumbers(stop, best) == s.sign() {
			best = stop
		}
	}
	return best
}

func compareNumbers(x, y *form) int {
	if order := cmp.Compare(x.nearStops[left], y.nearStops[left]); order != 0 || x == y {
		return order
	}
	return x.rat.Cmp(y.rat)
}

// compareForms is a total order that depends on the values alone, so that they
// always print alike. Numbers come first, then nimbers, then ups.
func compareForms(f, g *form) int {
	switch {
	case f == g:
		return 0
	case f.depth != g.depth:
		return f.depth - g.depth
	case f.isSimple():
		rank := func(f *form) int { return min(2, min(f.star, 1)+2*max(f.ups, -f.ups)) }
		return cmp.Or(rank(f)-rank(g), compareNumbers(f.number, g.number), cmp.Compare(f.ups, g.ups), f.star-g.star)
	}
	if order := slices.CompareFunc(f.options[left], g.options[left], compareForms); order != 0 {
		return order
	}
	return slices.CompareFunc(f.options[right], g.options[right], compareForms)
}

// negatives remembers the forms that it has negated.
type negatives map[*form]*form

func (known negatives) of(f *form) *form {
	if g := known[f]; g != nil {
		return g
	}
	if f.isSimple() {
		known[f] = simpleForm(numberForm(new(big.Rat).Neg(f.number.rat)), -f.ups, f.star)
		return known[f]
	}
	var options [2][]*form
	for s := left; s <= right; s++ {
		for _, option := range f.options[s.other()] {
			options[s] = append(options[s], known.of(option))
		}
	}
	known[f] = compoundForm(options)
	return known[f]
}
