package game

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// BenchmarkAgainstPlainMex reports how many times faster than a plain C++ loop
// we reach 200,000 heaps: its CPU time over our elapsed time. It needs g++.
func BenchmarkAgainstPlainMex(b *testing.B) {
	const n = 200_000
	program := filepath.Join(b.TempDir(), "plain_mex")
	if out, err := exec.Command("g++", "-O2", "-o", program, "testdata/plain_mex.cpp").CombinedOutput(); err != nil {
		b.Fatalf("g++: %v\n%s", err, out)
	}
	for code, fresh := range map[string]func() *Game{"grundy": Grundys, "16": func() *Game { return must(Octal("0.16")) }} {
		b.Run(code, func(b *testing.B) {
			plain := exec.Command(program, code, strconv.Itoa(n))
			want := strings.TrimSpace(string(must(plain.Output())))
			for b.Loop() {
				sum := 0
				for _, value := range must(fresh().Table(b.Context(), n)).values {
					sum += int(value)
				}
				if strconv.Itoa(sum) != want {
					b.Fatalf("the values sum to %d, but to %s in C++", sum, want)
				}
			}
			b.ReportMetric(plain.ProcessState.UserTime().Seconds()*float64(b.N)/b.Elapsed().Seconds(), "times-faster")
		})
	}
}

func stoneGame() *Game {
	return must(Rays([]int{1, 0, 0}, []int{0, 1, 0}, []int{0, 0, 1}, []int{1, 1, 0}, []int{1, 0, 1}, []int{0, 1, 1}, []int{1, 1, 1}))
}

func sumOfSorted(positions [][]int) (sum int) {
	for _, p := range positions {
		if p[0] <= p[1] && p[1] <= p[2] {
			sum += p[0] + p[1] + p[2]
		}
	}
	return sum
}

func BenchmarkEuler260(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if sum := sumOfSorted(must(stoneGame().Losing(b.Context(), 1000))); sum != 167542057 {
			b.Fatalf("got %d", sum)
		}
	}
}

// euler665 sums the losing pairs x ≤ y with x + y ≤ n, in Proportionate Nim.
func euler665(tb testing.TB, n int) (sum int) {
	g := must(Rays([]int{1, 0}, []int{0, 1}, []int{1, 1}, []int{1, 2}, []int{2, 1}))
	for _, p := range must(g.Losing(tb.Context(), n)) {
		if p[0] <= p[1] && p[0]+p[1] <= n {
			sum += p[0] + p[1]
		}
	}
	return sum
}

func BenchmarkEuler665(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if sum := euler665(b, 1e7); sum != 11541685709674 {
			b.Fatalf("got %d", sum)
		}
	}
}
