package lanes

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bezout-lab/bezout/solver/internal/cpu/cputest"
)

// Each kernel is compared with the same sum in plain residues. Half of the inputs
// are the largest that a lane can hold, where sums come nearest to overflowing.
func TestKernelsMatchPlainArithmetic(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 1))
		for round := range 200 {
			moduli := []uint64{1<<Bits - 1, 1<<Bits - 35, 1e9 + 7, 1, 3, 15015, 1<<Bits - 3, random.Uint64N(1<<Bits) | 1}
			random.Shuffle(Width, func(i, j int) { moduli[i], moduli[j] = moduli[j], moduli[i] })
			testKernels(t, random, moduli[:1+round%Width], []int{round % 11, 300}[round%20/19], round%2 == 0)
		}
	})
}

func testKernels(t *testing.T, random *rand.Rand, moduli []uint64, n int, largest bool) {
	r := NewRing(moduli)
	list := func(n int) []Vec {
		xs := make([]Vec, n)
		for i := range xs {
			for l, m := range moduli {
				if xs[i][l] = uint32(m - 1); !largest {
					xs[i][l] = uint32(random.Uint64N(m))
				}
			}
		}
		return xs
	}
	plain := func(x Vec, lane int) uint64 {
		var residue [1]uint32
		r.Residues(residue[:], []Vec{x}, lane)
		return uint64(residue[0])
	}
	check := func(name string, got Vec, want func(lane int, m uint64) uint64) {
		t.Helper()
		if want := r.From(want); got != want {
			t.Fatalf("%s of %d modulo %v: got %v, want %v", name, n, moduli, got, want)
		}
	}
	const size = 3 * Block
	xs, ys, table, w := list(n), list(3*n), list(size), list(1)[0]
	at, rank, inverses, points := make([]uint32, n), make([]uint32, 1000), make([]float64, n), make([]uint64, n)
	for i := range rank {
		rank[i] = random.Uint32N(size)
	}
	const x = 1<<50 - 1
	for i := range at {
		d := x/(1+random.Uint64N(999)) + random.Uint64N(2)
		at[i], inverses[i], points[i] = rank[x/d], 1/float64(d), []uint64{1<<60 - 1, 1<<32 - 1, random.Uint64() >> (4 + i%60)}[random.IntN(3)]
	}

	check("Sub", r.Sub(table[0], w), func(l int, m uint64) uint64 { return plain(table[0], l) + m - plain(w, l) })
	check("Sub of 0", r.Sub(w, Vec{}), func(l int, _ uint64) uint64 { return plain(w, l) })
	dot := func(l int, m uint64) (sum uint64) {
		for i, index := range at {
			sum += plain(xs[i], l) * plain(table[index], l) % m
		}
		return sum
	}
	check("DotAt", r.DotAt(xs, table, at), dot)
	check("DotQuotients", r.DotQuotients(xs, table, rank, x, inverses), dot)

	sums, running, values := slices.Clone(xs), slices.Clone(xs), make([]Vec, n)
	r.AddScaled(sums, ys, 3, w)
	r.AddEach(sums, ys)
	r.AddConstant(sums, w)
	r.Accumulate(running)
	columns := [][]Vec{table, list(size), list(size)}
	r.Evaluate(values, r.NewPolynomials(columns), at, points)
	var total Vec
	for i := range xs {
		check("a sum", sums[i], func(l int, _ uint64) uint64 {
			return plain(xs[i], l) + plain(w, l)*(plain(ys[3*i], l)+1) + plain(ys[i], l)
		})
		check("Accumulate", running[i], func(l int, _ uint64) uint64 { return plain(total, l) + plain(xs[i], l) })
		total = running[i]
		check("Evaluate", values[i], func(l int, m uint64) (value uint64) {
			for _, column := range slices.Backward(columns) {
				value = (value*(points[i]%m) + plain(column[at[i]], l)) % m
			}
			return value
		})
	}

	cells, blocks, ends := make([]Vec, size), make([]Vec, size/Block), []uint32{size, size - 1, Block, Block, random.Uint32N(Block), 0}
	r.AddProducts(cells, blocks, at, xs, w)
	got := make([]Vec, len(ends))
	r.RunningSums(got, cells, blocks, ends)
	for j, end := range ends {
		check("RunningSums", got[j], func(l int, m uint64) (sum uint64) {
			for i, index := range at {
				if index < end {
					sum += plain(w, l) * plain(xs[i], l) % m
				}
			}
			return sum
		})
	}
}
