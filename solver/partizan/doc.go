// Package partizan computes with short partizan games, in which Left and Right
// have different moves, play must end, and whoever cannot move loses.
//
// A [Value] is a game in canonical form. [New] finds values from a rule, [Parse]
// reads them, and [Domineering], [ToadsAndFrogs], [Hackenbush] and [Clobber] are
// ready-made. The theory and the notation are those of Berlekamp, Conway and
// Guy's Winning Ways, and of Siegel's Combinatorial Game Theory, chapter II.
//
// What can take long takes a context, reports its progress, and keeps to the
// memory limit of package game. A canonical form may be nested 2,000 deep, not
// counting the depth of its numbers, ups and nimbers. A number may have 65,536
// bits on each side of the point, and there may be 10^9 ups and nimbers below
// *2^30. All of the package is safe for use from several goroutines.
package partizan
