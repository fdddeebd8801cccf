package rule

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/solver/guess/internal/notation"
	"github.com/bezout-lab/bezout/solver/guess/internal/surd"
)

func anySample(t *testing.T, count int) *sample {
	table, err := tabulate(t.Context(), count, 18, func(x ...int) bool { return x[0] == 2 })
	if err != nil {
		t.Fatal(err)
	}
	return newSample(t.Context(), table, []int{1: 12, 2: 12, 3: 5}[count])
}

// The search works on bits, and At on exact numbers.
func TestFeaturesAgreeWithTheirAtoms(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for count := 1; count <= 3; count++ {
		s := anySample(t, count)
		for _, f := range s.features {
			for range 10 {
				i := random.IntN(len(s.points))
				if holds, err := f.holds(t.Context(), s.points[i].position(count)); err != nil || holds != f.where.has(i) {
					t.Fatalf("%s is %v at %v, and %v", f.write(notation.Plain, false), holds, s.points[i], err)
				}
			}
		}
	}
}

// randomAtom draws lines, congruences and bounds on the gcd about equally often.
func randomAtom(random *rand.Rand, s *sample) atom {
	switch random.IntN(3) {
	case 0:
		of := s.residues[random.IntN(len(s.residues))]
		a := congruence{of: of, modulus: 2 + random.IntN(3)}
		for class := range power(a.modulus, len(of)) {
			a.classes = append(a.classes, class == 1 || class > 0 && random.IntN(2) == 0)
		}
		return a
	case 1:
		if s.count == 2 {
			return comparison{y: gcdOf([]*quantity{pile(0), pile(1)}), c: 1 + random.IntN(5)/3, exactly: random.IntN(2) == 0}
		}
	}
	return s.features[random.IntN(1+random.IntN(len(s.features)/4))].atom
}

func TestCountAgreesWithTryingEveryPair(t *testing.T) {
	const last = 70
	random, counted := rand.New(rand.NewPCG(2, 2)), 0
	samples := []*sample{anySample(t, 1), anySample(t, 2)}
	for trial := range 150 {
		s := samples[min(trial%8, 1)]
		r := Rule{Found: true, count: s.count, condition: condition{otherwise: trial%2 == 0, exceptions: s.points[trial%5:][:trial%3]}}
		for range 1 + random.IntN(3) {
			r.clauses = append(r.clauses, clause{[]literal{{randomAtom(random, s), random.IntN(2) == 0}}, random.IntN(2) == 0})
		}
		for _, n := range []int{trial % 7, last} {
			got, err := r.Count(t.Context(), integer(n))
			if err != nil && strings.Contains(err.Error(), "no fast way is known to count “") {
				break
			}
			want := 0
			for x := range (&table{count: s.count}).positions(0, n) {
				if holds, _ := r.At(t.Context(), x.position(s.count)); holds && x[0]+x[1] <= n {
					want++
				}
			}
			if counted++; err != nil || got.Cmp(integer(want)) != 0 {
				t.Fatalf("%s: Count(%d) = %v, %v; want %d", r.write(notation.Plain), n, got, err, want)
			}
		}
	}
	if counted < 150 {
		t.Errorf("only %d counts were possible", counted)
	}
}

// Project Euler 325 counts these pairs with a < b ≤ n, which a change of variables makes a count by a + b.
func TestCountAlongAnIrrationalSlope(t *testing.T) {
	golden := surd.Number{P: 1, Q: 1, D: 5, R: 2}
	// With x = b − a, that is 0 < x and φ·x < a, and x + a ≤ n.
	r := Rule{Found: true, count: 2, condition: condition{clauses: []clause{{[]literal{{comparison{y: pile(1), x: pile(0), slope: golden}, true}}, true}}}}
	if got, err := r.Count(t.Context(), big.NewInt(1e16)); err != nil || got.String() != "19098300562505254499600714532245" {
		t.Errorf("got %v, %v", got, err)
	}
}
