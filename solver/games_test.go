package solver

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

const bruteLimit = 300

type pileRule func(a, b int) [][2]int

func euclidRule(a, b int) (moves [][2]int) {
	for k := 1; a > 0 && b > 0 && k*min(a, b) <= max(a, b); k++ {
		if a >= b {
			moves = append(moves, [2]int{a - k*b, b})
		}
		if b >= a {
			moves = append(moves, [2]int{a, b - k*a})
		}
	}
	return moves
}

func bezoutRule(a, b int) (moves [][2]int) {
	for c := 0; c <= a && a > 0 && b > 0; c++ {
		for _, ad := range []int{b*c - 1, b*c + 1} {
			if d := ad / a; ad >= 0 && ad%a == 0 && d <= b {
				moves = append(moves, [2]int{a - c, b - d})
			}
		}
	}
	return moves
}

func grundyByRule(rule pileRule) *[bruteLimit + 1][bruteLimit + 1]int {
	var g [bruteLimit + 1][bruteLimit + 1]int
	for a := range g {
		for b := range g[a] {
			seen := map[int]bool{}
			for _, m := range rule(a, b) {
				seen[g[m[0]][m[1]]] = true
			}
			for seen[g[a][b]] {
				g[a][b]++
			}
		}
	}
	return &g
}

func pile(n int) *big.Int { return big.NewInt(int64(n)) }

func smallPair(p []*big.Int) [2]int { return [2]int{int(p[0].Int64()), int(p[1].Int64())} }

func TestGamesAgreeWithTheirRules(t *testing.T) {
	for name, game := range map[string]struct {
		rule  pileRule
		solve func(context.Context, *big.Int, *big.Int) (Verdict, error)
	}{"Euclid": {euclidRule, Euclid}, "Bezout": {bezoutRule, Bezout}} {
		g := grundyByRule(game.rule)
		for a := 1; a <= bruteLimit; a++ {
			for b := 1; b <= bruteLimit; b++ {
				v, err := game.solve(t.Context(), pile(a), pile(b))
				moves := game.rule(a, b)
				if err != nil || v.Grundy.Cmp(pile(g[a][b])) != 0 || v.Win != (g[a][b] > 0) ||
					v.Playable != (len(moves) > 0) || v.Win != (len(v.Move) == 2) {
					t.Fatalf("%s(%d, %d) = %#v, %v; want Grundy value %d", name, a, b, v, err, g[a][b])
				}
				if v.Win {
					if m := smallPair(v.Move); !slices.Contains(moves, m) || g[m[0]][m[1]] != 0 {
						t.Fatalf("%s(%d, %d): %v is no winning move", name, a, b, m)
					}
				}
			}
		}
	}
}

func TestEuclidLineIsPerfectPlay(t *testing.T) {
	g := grundyByRule(euclidRule)
	for a := 1; a <= 100; a++ {
		for b := 1; b <= 100; b++ {
			line, err := EuclidLine(t.Context(), pile(a), pile(b))
			if err != nil || smallPair(line[0]) != [2]int{a, b} {
				t.Fatalf("EuclidLine(%d, %d) = %v, %v", a, b, line, err)
			}
			for i := range line[1:] {
				from, to := smallPair(line[i]), smallPair(line[i+1])
				if !slices.Contains(euclidRule(from[0], from[1]), to) || g[from[0]][from[1]] > 0 && g[to[0]][to[1]] > 0 {
					t.Fatalf("EuclidLine(%d, %d) moves from %v to %v", a, b, from, to)
				}
			}
			last := smallPair(line[len(line)-1])
			wins, _ := EuclidWins(pile(a), pile(b))
			if last[0]*last[1] != 0 || wins != (len(line)%2 == 0) {
				t.Fatalf("EuclidLine(%d, %d) = %v, but EuclidWins = %v", a, b, line, wins)
			}
		}
	}
}

// The closed form must equal the published rule on long runs of equal quotients.
func TestEuclidGrundyFollowsContinuedFraction(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		q := slices.Repeat([]int{1 + random.IntN(4)}, 1+random.IntN(150))
		for range random.IntN(3) {
			q = append(q, 1+random.IntN(5))
		}
		if last := len(q) - 1; last > 0 && q[last] == 1 {
			q[last] = 2
		}
		i := 0
		for i+1 < len(q) && q[i] == q[0] && q[i+1] >= q[0] {
			i++
		}
		a, b := pile(0), pile(1+random.IntN(1000))
		for _, quotient := range slices.Backward(q) {
			a, b = b, add(mul(b, pile(quotient)), a)
		}
		v, err := Euclid(t.Context(), a, b)
		wins, _ := EuclidWins(b, a)
		if want := q[0] - i%2; err != nil || v.Grundy.Cmp(pile(want)) != 0 || wins != (want > 0) {
			t.Fatalf("quotients %v: Grundy value %v, EuclidWins %v, %v; want %d", q, v.Grundy, wins, err, want)
		}
	}
}

func TestGamesGiveKnownValues(t *testing.T) {
	table, err := os.ReadFile("testdata/games.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		field := strings.Split(row, "\t")
		var n []*big.Int
		for word := range strings.FieldsSeq(field[1]) {
			x, _ := new(big.Int).SetString(word, 10)
			n = append(n, x)
		}
		if got := answerRow(t, strings.Fields(field[0])[0], n); got != field[2] {
			t.Errorf("%s of %s = %s, want %s", field[0], field[1], got, field[2])
		}
	}
}

func answerRow(t *testing.T, task string, n []*big.Int) string {
	pair := func(p []*big.Int) string {
		if len(p) == 0 {
			return "none"
		}
		return fmt.Sprint(p[0], p[1])
	}
	outcome := map[bool]string{true: "N", false: "P"}
	var v Verdict
	if len(n) == 2 && strings.HasPrefix(task, "euclid") {
		v, _ = Euclid(t.Context(), n[0], n[1])
	} else if len(n) == 2 {
		v, _ = Bezout(t.Context(), n[0], n[1])
	}
	switch task {
	case "euclid":
		return v.String()
	case "euclid_grundy", "bezout_grundy":
		return v.Grundy.String()
	case "euclid_move":
		return pair(v.Move)
	case "euclid_misere":
		return outcome[v.Win && n[0].Cmp(n[1]) != 0]
	case "bezout_misere":
		return outcome[v.Grundy.Cmp(pile(1)) != 0]
	case "bezout_moves":
		parents, coprime := sternBrocotParents(n[0], n[1])
		if !coprime {
			return "none"
		}
		slices.SortFunc(parents[:], func(p, q []*big.Int) int { return slices.CompareFunc(p, q, (*big.Int).Cmp) })
		return pair(parents[0]) + ";" + pair(parents[1])
	case "euclid_losing_count":
		count, _, _ := EuclidLosing(t.Context(), n[0])
		return count.String()
	case "euclid_losing_sum":
		_, sum, _ := EuclidLosing(t.Context(), n[0])
		return sum.String()
	case "pe325":
		_, sum, _ := EuclidLosing(t.Context(), big.NewInt(1e16))
		return sum.Mod(sum, big.NewInt(282475249)).String()
	case "floor_phi":
		return add(n[0], floorOverPhi(n[0])).String()
	}
	return "an unknown task"
}

func TestBeattySumsAgreeWithLoops(t *testing.T) {
	g := grundyByRule(euclidRule)
	var sumT, sumKT, sumTT, losing, losingSum int
	for n := range bruteLimit + 1 {
		floor := n
		for (floor+1)*(floor+1-n) < n*n {
			floor++
		}
		sumT, sumKT, sumTT = sumT+floor, sumKT+n*floor, sumTT+floor*floor
		for x := 1; x < n; x++ {
			if g[x][n] == 0 {
				losing, losingSum = losing+1, losingSum+x+n
			}
		}
		if got, want := fmt.Sprint(Beatty(t.Context(), pile(n))), fmt.Sprint(sumT, sumKT, sumTT, nil); got != want {
			t.Fatalf("Beatty(%d) = %s, want %s", n, got, want)
		}
		if got, want := fmt.Sprint(EuclidLosing(t.Context(), pile(n))), fmt.Sprint(losing, losingSum, nil); got != want {
			t.Fatalf("EuclidLosing(%d) = %s, want %s", n, got, want)
		}
	}
}

func TestGamesRefuseBadInput(t *testing.T) {
	ctx, huge := t.Context(), new(big.Int).Lsh(pile(1), 20000)
	for _, p := range [][2]*big.Int{{pile(5), pile(0)}, {pile(-1), pile(2)}, {nil, pile(1)}, {pile(0), huge}} {
		_, err1 := Euclid(ctx, p[0], p[1])
		_, err2 := Bezout(ctx, p[0], p[1])
		_, err3 := EuclidLine(ctx, p[0], p[1])
		_, err4 := EuclidWins(p[0], p[1])
		for _, err := range []error{err1, err2, err3, err4} {
			if err == nil || !strings.Contains(err.Error(), "two positive numbers") || len(err.Error()) > 100 {
				t.Errorf("got error %v, want a short one that asks for positive numbers", err)
			}
		}
	}
	for _, n := range []*big.Int{nil, pile(-1), huge} {
		if _, _, err := EuclidLosing(ctx, n); err == nil {
			t.Errorf("EuclidLosing(%v) did not fail", n)
		}
	}
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	_, err1 := EuclidLine(cancelled, pile(34), pile(12))
	_, _, err2 := EuclidLosing(cancelled, pile(10))
	if !errors.Is(err1, context.Canceled) || !errors.Is(err2, context.Canceled) {
		t.Errorf("after a cancel: %v and %v", err1, err2)
	}
}
