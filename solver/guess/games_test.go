package guess

import (
	"math"
	"math/bits"
	"slices"
)

type piles = [3]int

// loses plays a game from its moves. In misère play, a player with no move wins.
func loses(misere bool, moves func(p piles, to func(piles))) func(...int) bool {
	known := map[piles]bool{}
	var play func(p piles) bool
	play = func(p piles) bool {
		lost, ok := known[p]
		if !ok {
			stuck := true
			lost = true
			moves(p, func(next piles) { stuck, lost = false, lost && !play(next) })
			lost = lost && (!stuck || !misere)
			known[p] = lost
		}
		return lost
	}
	return func(p ...int) bool { return play(piles(append(p, 0, 0))) }
}

func not(p func(...int) bool) func(...int) bool { return func(x ...int) bool { return !p(x...) } }

func pair(p func(a, b int) bool) func(...int) bool {
	return func(x ...int) bool { return p(x[0], x[1]) }
}

func euclid(p piles, to func(piles)) {
	a, b := min(p[0], p[1]), max(p[0], p[1])
	for b -= a; a > 0 && b >= 0; b -= a {
		to(piles{a, b})
	}
}

func bezout(p piles, to func(piles)) {
	for a, b, c := p[0], p[1], 0; c <= a && a*b > 0; c++ {
		for d := 0; d <= b; d++ {
			if e := a*d - b*c; e*e == 1 {
				to(piles{a - c, b - d})
			}
		}
	}
}

// take is the game in which a move takes an allowed number from one pile.
func take(allowed func(k, pile int) bool) func(piles, func(piles)) {
	return func(p piles, to func(piles)) {
		for i, pile := range p {
			for k := 1; k <= pile; k++ {
				if next := p; allowed(k, pile) {
					next[i] -= k
					to(next)
				}
			}
		}
	}
}

var nim = take(func(_, _ int) bool { return true })

func subtraction(set ...int) func(piles, func(piles)) {
	return take(func(k, _ int) bool { return slices.Contains(set, k) })
}

// wythoff also allows taking amounts that differ by less than t from both piles.
func wythoff(t int) func(piles, func(piles)) {
	return func(p piles, to func(piles)) {
		nim(p, to)
		for k := 1; k <= p[0]; k++ {
			for l := max(k-t+1, 1); l < k+t && l <= p[1]; l++ {
				to(piles{p[0] - k, p[1] - l})
			}
		}
	}
}

// beattyPair is true at the pairs (⌊kα⌋, ⌊kβ⌋).
func beattyPair(alpha, beta float64) func(...int) bool {
	return pair(func(a, b int) bool {
		k := math.Ceil(float64(min(a, b)) / alpha)
		return int(k*alpha) == min(a, b) && int(k*beta) == max(a, b)
	})
}

func chomp(p piles, to func(piles)) {
	for k := range p[0] {
		if k > 0 {
			to(piles{k, min(p[1], k), min(p[2], k)})
		}
		if k < p[1] {
			to(piles{p[0], k, min(p[2], k)})
		}
		if k < p[2] {
			to(piles{p[0], p[1], k})
		}
	}
}

func commonDivisor(p piles, to func(piles)) {
	take(func(k, _ int) bool { return gcd(p[0], p[1])%k == 0 })(p, to)
}

func emptyAndDivide(p piles, to func(piles)) {
	for _, pile := range p[:2] {
		for k := 1; k < pile; k++ {
			to(piles{k, pile - k})
		}
	}
}

func takeTwoPutOne(p piles, to func(piles)) {
	for i := range 2 {
		for k := 1; 2*k <= p[i]; k++ {
			to(piles{p[i] - 2*k, p[1-i] + k})
		}
	}
}

func knight(p piles, to func(piles)) {
	for _, d := range [][2]int{{-2, 1}, {-2, -1}, {1, -2}, {-1, -2}} {
		if a, b := p[0]+d[0], p[1]+d[1]; a > 0 && b > 0 {
			to(piles{a, b})
		}
	}
}

// atMost is the game on a pile and a limit, which becomes factor times the last amount taken.
func atMost(factor int) func(piles, func(piles)) {
	return func(p piles, to func(piles)) {
		for k := 1; k <= min(p[0], p[1]); k++ {
			to(piles{p[0] - k, min(factor*k, p[0]-k)})
		}
	}
}

func firstMove(p func(...int) bool) func(...int) bool {
	return func(x ...int) bool { return p(x[0], x[0]-1) }
}

func dawson(x ...int) bool {
	values := make([]int, x[0]+1)
	for n := 2; n <= x[0]; n++ {
		seen := 0
		for left := range n - 1 {
			seen |= 1 << (values[left] ^ values[n-2-left])
		}
		values[n] = bits.TrailingZeros(^uint(seen))
	}
	return values[x[0]] == 0
}
