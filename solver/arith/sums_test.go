package arith_test

import (
	"context"
	"encoding/csv"
	"errors"
	"flag"
	"math/big"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/bezout-lab/bezout/solver"
	"github.com/bezout-lab/bezout/solver/arith"
	"github.com/bezout-lab/bezout/solver/progress"
)

var upTo = flag.Float64("upto", 1e12, "the largest n to check in testdata/sums.tsv")

// rounds is how many of n random cases to try; the race detector runs with -short.
func rounds(n int) int {
	if testing.Short() {
		return n / 4
	}
	return n
}

// sums has each function of testdata/sums.tsv.
var sums = map[string]func(ctx context.Context, n uint64) (*big.Int, error){
	"H":          func(ctx context.Context, n uint64) (*big.Int, error) { return solver.H(ctx, new(big.Int).SetUint64(n)) },
	"totientSum": arith.TotientSum,
	"mertens": func(ctx context.Context, n uint64) (*big.Int, error) {
		m, err := arith.Mertens(ctx, n)
		return big.NewInt(m), err
	},
	"squarefree": func(ctx context.Context, n uint64) (*big.Int, error) {
		count, err := arith.Squarefree(ctx, n)
		return new(big.Int).SetUint64(count), err
	},
}

// The large rows take minutes: go test ./solver/arith -run Published -upto 1e16 -timeout 0
func TestPublishedValues(t *testing.T) {
	text, err := os.ReadFile("testdata/sums.tsv")
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(strings.NewReader(string(text)))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	limit := *upTo
	if testing.Short() {
		limit = 1e10
	}
	for _, row := range rows[1:] {
		n, err := strconv.ParseUint(row[1], 10, 64)
		if err != nil {
			t.Fatal(err)
		}
		if float64(n) > limit && (row[0] != "squarefree" || float64(n) > limit*1e4) {
			continue
		}
		t.Run(row[0]+"/"+row[1], func(t *testing.T) {
			if got, err := sums[row[0]](t.Context(), n); err != nil || got.String() != row[2] {
				t.Errorf("got %v, %v; want %s", got, err, row[2])
			}
		})
	}
}

const sieveSize = 1 << 21

// plainSieve is μ and φ below sieveSize, from their sums over divisors.
var plainSieve = sync.OnceValues(func() (mu, phi []int) {
	mu, phi = make([]int, sieveSize), make([]int, sieveSize)
	mu[1] = 1
	for d := 1; d < sieveSize; d++ {
		phi[d] += d
		for k := 2 * d; k < sieveSize; k += d {
			mu[k] -= mu[d]
			phi[k] -= phi[d]
		}
	}
	return mu, phi
})

func TestSumsMatchPlainSieve(t *testing.T) {
	points := map[int]bool{}
	around := func(n int) { points[n-1], points[n], points[n+1] = true, true, true }
	random := rand.New(rand.NewPCG(1, 1))
	for k := 1; k <= rounds(127); k++ {
		r := 1 + random.IntN(1400)
		for _, n := range []int{k, k * k * k, r * r, r * (r + 1), 240 * r, 240 * 240 * (k%36 + 1), 30030 * (k%69 + 1), 1 << (k % 21), 1 + random.IntN(sieveSize)} {
			around(n)
		}
	}
	mu, phi := plainSieve()
	var mertens, totients, squarefree int64
	for n := range sieveSize {
		mertens, totients, squarefree = mertens+int64(mu[n]), totients+int64(phi[n]), squarefree+int64(mu[n]*mu[n])
		if !points[n] {
			continue
		}
		for name, want := range map[string]int64{"mertens": mertens, "totientSum": totients, "squarefree": squarefree} {
			if got, err := sums[name](t.Context(), uint64(n)); err != nil || got.Cmp(big.NewInt(want)) != 0 {
				t.Fatalf("%s(%d) = %v, %v; want %d", name, n, got, err, want)
			}
		}
	}
}

func TestSquarefreeMatchesDirectSum(t *testing.T) {
	mu, _ := plainSieve()
	random := rand.New(rand.NewPCG(2, 2))
	for i := range rounds(100) {
		r := 1<<12 + random.IntN(1<<(i%20))
		n, want := []int{r * r, r*r - 1, r*r + random.IntN(r), r / 240 * 240 * (r / 240 * 240)}[i%4], 0
		for d := 1; d*d <= n; d++ {
			want += mu[d] * (n / (d * d))
		}
		if got, err := arith.Squarefree(t.Context(), uint64(n)); err != nil || got != uint64(want) {
			t.Fatalf("Squarefree(%d) = %d, %v; want %d", n, got, err, want)
		}
	}
}

func TestSumsRefusePastTheirLimit(t *testing.T) {
	for name, sum := range sums {
		if name == "H" { // its limit is past uint64
			continue
		}
		if _, err := sum(t.Context(), 1e19+1); err == nil || !strings.Contains(err.Error(), "at most 1e1") {
			t.Errorf("%s: got %v, want an error that names the limit", name, err)
		}
	}
}

func TestSumsReportAndStop(t *testing.T) {
	for name, sum := range sums {
		n := uint64(1e14)
		if name == "squarefree" {
			n = 1e19
		}
		ctx, cancel := context.WithCancel(t.Context())
		var fractions []float64
		_, err := sum(progress.With(ctx, func(label string, fraction float64) {
			if fractions = append(fractions, fraction); label != name {
				t.Errorf("%s reports as %q", name, label)
			}
			if len(fractions) == 3 {
				cancel()
			}
		}), n)
		cancel()
		last := len(fractions) - 1
		if !errors.Is(err, context.Canceled) || last < 3 || fractions[last] != 1 || fractions[last-1] > 0.2 {
			t.Errorf("%s: got %v after reports %v", name, err, fractions)
		}
	}
}

func TestProgressCoversTheWork(t *testing.T) {
	var fractions []float64
	ctx := progress.With(t.Context(), func(_ string, fraction float64) { fractions = append(fractions, fraction) })
	if _, err := arith.TotientSum(ctx, 3e11); err != nil {
		t.Fatal(err)
	}
	last := 0.0
	for _, fraction := range fractions {
		if fraction <= last || fraction > last+0.15 {
			t.Fatalf("progress goes from %v to %v", last, fraction)
		}
		last = fraction
	}
	if last != 1 {
		t.Errorf("progress ends at %v", last)
	}
}
