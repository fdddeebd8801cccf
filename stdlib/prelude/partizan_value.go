package prelude

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/internal/show/display/figure"
	"github.com/bezout-lab/bezout/solver/partizan"
)

// A GameValue is a partizan game in canonical form, which works like a number.
//
// It has +, - and the comparisons, and mixes with any integer, and with a Rat or
// a constant whose denominator is a power of 2. The order is partial: v <= w and
// v >= w may both be false. n*v is the sum of n copies. == and map keys compare by
// value. Rat(v) converts a number, and plot(v) draws the thermograph.
//
// It prints as in Winning Ways: ^ is up, v down, ^^ and ^3 their multiples, *2 a
// nimber, +-1 is {1|-1}, 1^* is a sum, and {3|1||0} is {{3|1}|0}. A form may be
// nested 2,000 deep, and its text is cut off at 1 MiB.
//
//	> up, star := gameValue("^"), gameValue("*")
//	> 2*up + star + 1
//	1^^*
//	> fmt.Println(up > 0, up > star, up < star)
//	true false false
//
//help:group partizan
//prelude:overloads GameValueOf
type GameValue struct{ value partizan.Value }

// GameValueOf is GameValue(text).
func GameValueOf(text string) GameValue { return NewGameValue(text) }

// SumGameValues is Sum for GameValues.
func SumGameValues(xs []GameValue) GameValue { return fold(xs, GameValue.plus) }

// SeqGameValues is Seq for GameValues.
func SeqGameValues(lo, hi int, f func(int) GameValue) []GameValue { return tabulate(lo, hi, f) }

func checkedValue(name string, value partizan.Value, err error) GameValue {
	checkNamed(name, err)
	return GameValue{value}
}

// NewGameValue reads what a GameValue prints, and any sum or difference of such values.
//
// That is numbers, *2, ^, v, ^[2], ^<2>, Tiny(2), Miny(2), +-1 and braces with one
// or more bars, and also ↑, ↓, ⇑, ⇓ and ±. The text need not be canonical. It may
// have 1 MiB, and be nested 2,000 deep.
//
//	> gameValue("{0, -1 | *}")
//	^
//	> gameValue("1 ± 2")
//	{3|-1}
//
//help:group partizan
func NewGameValue(text string) GameValue {
	value, err := partizan.Parse(gameContext(), text)
	return checkedValue("gameValue", value, err)
}

// Outcome says who wins: Left, Right, the first player or the second.
//
//	> domineering(3, 3).Outcome()
//	the first player wins
//	> hackenbush("lr").Outcome() == "Left wins"
//	true
func (v GameValue) Outcome() partizan.Outcome { return v.value.Outcome() }

// Mean is what one copy of the game is worth in a sum of many.
//
//	> domineering(2, 3).Mean()
//	3/4
func (v GameValue) Mean() Rat { return exact.RatFromBig(v.thermograph("Mean").Mean) }

// Temperature is how much it is worth to move first.
//
// For a number with denominator 2^k it is −1/2^k, so an integer has −1.
//
//	> domineering(2, 3).Temperature()
//	5/4
func (v GameValue) Temperature() Rat {
	return exact.RatFromBig(v.thermograph("Temperature").Temperature)
}

func (v GameValue) thermograph(name string) partizan.Thermograph {
	graph, err := v.value.Thermograph(gameContext())
	checkNamed(name, err)
	return graph
}

// AtomicWeight is the number of ups that the game is worth beside a remote star.
//
// It may be any game, not only an integer. Left wins if it is 2 or more. The game
// must be all small: in each position both players can move, or neither.
//
//	> clobber("xxxxo").AtomicWeight()
//	3
func (v GameValue) AtomicWeight() GameValue {
	weight, err := v.value.AtomicWeight(gameContext())
	return checkedValue("AtomicWeight", weight, err)
}

// Options gives Left's moves in the canonical form, and Right's.
//
//	> gameValue("^*").Options()
//	[0 *] [0]
func (v GameValue) Options() (left, right []GameValue) {
	lefts, rights, err := v.value.Options(gameContext())
	checkNamed("Options", err)
	wrap := func(option partizan.Value) GameValue { return GameValue{option} }
	return converted(lefts, wrap), converted(rights, wrap)
}

// String gives the text that gameValue reads.
func (v GameValue) String() string { return v.value.String() }

// Format writes that text for any verb of package fmt.
func (v GameValue) Format(s fmt.State, verb rune) {
	if verb != 'q' {
		verb = 's'
	}
	_, _ = fmt.Fprintf(s, fmt.FormatString(s, verb), v.String()) // a State does not fail
}

// MarshalText gives the same, for JSON and its like.
func (v GameValue) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// Render gives the value as text and, unless that is long, as LaTeX.
func (v GameValue) Render() display.Data {
	const longest = 150 // mathematics does not wrap
	if len(v.String()) > longest {
		return display.Data{}
	}
	return typeset(v.value, true)
}

// plotThermographs has Left's gains on the left, as the books do.
func plotThermographs(data []any, names map[int]string) figure.Figure {
	f := figure.Figure{X: figure.Axis{Label: "value"}, Y: figure.Axis{Label: "temperature"}, Mirrored: true}
	top := 0.0 // of all masts
	var masts []*float64
	for i, item := range data {
		v, ok := item.(GameValue)
		if !ok {
			task.Failf("plot: want only GameValues beside a GameValue, got %s", typeName(item))
		}
		line, mast := v.outline()
		top, masts = max(top, 1.3*line.Y[mast]), append(masts, &line.Y[mast])
		if text := v.String(); len(text) <= 30 {
			line.Name = text
		}
		line.Name = cmp.Or(names[i], line.Name)
		f.Series = append(f.Series, line)
	}
	for _, mast := range masts {
		*mast = cmp.Or(top, 1)
	}
	return f
}

// outline is the thermograph as one line: up Left's wall and down Right's. The
// point between them, at the given index, is to be raised as the mast.
func (v GameValue) outline() (line figure.Series, mast int) {
	graph := v.thermograph("plot")
	mast = len(graph.Left)
	corners := slices.Concat(graph.Left, graph.Left[mast-1:], graph.Right)
	slices.Reverse(corners[mast+1:])
	var base big.Rat
	if whole := new(big.Int).Quo(graph.Mean.Num(), graph.Mean.Denom()); whole.BitLen() > 40 { // a float64 would merge the walls
		line.XBase = base.SetInt(whole).Num()
	}
	for _, corner := range corners {
		x, _ := new(big.Rat).Sub(corner.X, &base).Float64()
		t, _ := corner.T.Float64()
		if mean, _ := graph.Mean.Float64(); max(x, -x, t, mean, -mean) > figure.MaxValue {
			task.Failf("plot: the thermograph passes the limit of %g", figure.MaxValue)
		}
		line.X, line.Y = append(line.X, x), append(line.Y, t)
	}
	return line, mast
}
