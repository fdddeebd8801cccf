package prelude

import "github.com/bezout-lab/bezout/solver/partizan"

// NewPartizan makes a game in which Left and Right have different moves.
//
// The rule calls left with each position that a move of Left's may leave, and
// right likewise. Whoever cannot move loses, and play must end. If left and right
// are variadic, a move may leave several independent parts, whose values add;
// splitting wherever possible is what makes large positions feasible.
//
// Positions, and the rule, are as for game. The game keeps its values, in up to
// 1 GiB, so an interrupted question goes on where it stopped.
//
//	> g := partizan(func(n int, left, right func(int)) {
//	. 	if n >= 1 { left(n - 1) }
//	. 	if n >= 2 { right(n - 2) }
//	. })
//	> g.Value(2)
//	{1|0}
//	> type Cake struct{ h, w int }
//	> cutcake := partizan(func(c Cake, left, right func(...Cake)) {
//	. 	for k := 1; k < c.w; k++ { left(Cake{c.h, k}, Cake{c.h, c.w - k}) }
//	. 	for k := 1; k < c.h; k++ { right(Cake{k, c.w}, Cake{c.h - k, c.w}) }
//	. })
//	> cutcake.Value(Cake{2, 9})
//	3
//
//help:group partizan
//prelude:overloads NewPartizan NewPartizanInParts
func NewPartizan[P any](rule func(p P, left, right func(P))) *Partizan[P] {
	needRule("partizan", rule != nil)
	return NewPartizanInParts(func(p P, left, right func(...P)) {
		rule(p, func(next P) { left(next) }, func(next P) { right(next) })
	})
}

// NewPartizanInParts is NewPartizan for moves that may split a position.
func NewPartizanInParts[P any](rule func(p P, left, right func(parts ...P))) *Partizan[P] {
	needRule("partizan", rule != nil)
	return &Partizan[P]{upToDate(func() *partizan.Game[P] { return partizan.New(rule) })}
}

// A Partizan is a game whose positions are of type P, as partizan makes it.
//
//help:group partizan
type Partizan[P any] struct{ rules func() *partizan.Game[P] }

// Value is the canonical form of a position, or of the sum of several.
func (g *Partizan[P]) Value(parts ...P) GameValue {
	needMade("Value", "partizan", g != nil && g.rules != nil)
	value, err := g.rules().Value(gameContext(), parts...)
	return checkedValue("Value", value, err)
}

// String names the game.
func (g *Partizan[P]) String() string { return "a partizan game" }

// Domineering is the value of an empty board, on which Left places vertical
// dominoes and Right horizontal ones.
//
// A board may have 64 squares, but the time is exponential: 5×6 takes seconds.
//
//	> domineering(2, 3)
//	{2|-1/2}
//
//help:group partizan
func Domineering(rows, cols int) GameValue {
	value, err := partizan.Domineering(gameContext(), rows, cols)
	return checkedValue("domineering", value, err)
}

// ToadsAndFrogs is the value of a strip of toads (t), frogs (f) and empty squares (.).
//
// Left moves a toad to the right, and Right a frog to the left: by one square, or
// over one animal of the other kind. The time is exponential in the length.
//
//	> toadsAndFrogs("t.tff")
//	^
//
//help:group partizan
func ToadsAndFrogs(strip string) GameValue {
	value, err := partizan.ToadsAndFrogs(gameContext(), strip)
	return checkedValue("toadsAndFrogs", value, err)
}

// Hackenbush is the value of a string of edges, written from the ground up.
//
// Left may cut an l, Right an r, and either an e; all above the cut falls. The
// colours b, r and g mean the same. There may be 10,000 edges.
//
//	> hackenbush("llrlr")
//	13/8
//
//help:group partizan
func Hackenbush(edges string) GameValue {
	value, err := partizan.Hackenbush(gameContext(), edges)
	return checkedValue("hackenbush", value, err)
}

// Clobber is the value of a board of Left's stones (x), Right's (o) and empty squares (.).
//
// A bar or a new line ends a row. A move takes an opposing stone with one of the
// player's own that is next to it. A board may have 64 squares, but the time is
// exponential in the number of stones.
//
//	> clobber("xox|ox.")
//	{^^*|*,v}
//
//help:group partizan
func Clobber(board string) GameValue {
	value, err := partizan.Clobber(gameContext(), board)
	return checkedValue("clobber", value, err)
}
