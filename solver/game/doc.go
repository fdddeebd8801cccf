// Package game solves impartial games: who wins, the Grundy value and the best
// moves, in normal play (whoever cannot move loses) and in misère play.
//
// [New] makes a game on one, two or three piles from a function that lists the
// moves, [NewHeap] one whose heaps may split, and [NewGraph] one on positions of
// any type. Such a game is searched without recursion, and remembers each
// position that it has solved. The families [Octal], [Subtraction] and [Rays]
// have faster methods of their own. [Game.CountLosing], [XorConvolve] and
// [NimMul] are for sums and products of games.
//
// Every question takes a context. A cancelled search keeps what it has solved,
// so asking again goes on from there. A game may be used from several
// goroutines at once; its rule runs on the goroutine that asked.
//
// A game's tables may take [DefaultMemoryLimit] bytes, or what
// [WithMemoryLimit] says. A question that needs more fails with [ErrMemory].
package game
