// Package solver solves two games of piles exactly, for integers of any size.
//
// In Euclid's game a move subtracts a positive multiple of the smaller pile
// from the larger. In Bézout's game (Project Euler 787) a move takes c and d
// stones from piles of a and b, where ad − bc = ±1. In both, whoever first
// empties a pile wins.
//
// [Euclid] and [Bezout] judge one position and [EuclidLine] plays a whole game.
// [H] and [EuclidLosing] count positions. Nothing here rounds, and no function
// changes or keeps its arguments.
//
// Package game, below this one, solves any impartial game from its rules.
package solver
