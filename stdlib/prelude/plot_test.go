package prelude

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/chart"
	"github.com/bezout-lab/bezout/internal/show/display/figure"
)

func TestPlotReadsItsArguments(t *testing.T) {
	type numbers = figure.Numbers
	type series = []figure.Series
	xs, nan, huge := []int{1, 2}, math.NaN(), big.NewInt(1e18+1)
	a, b := figure.Axis{Label: "a"}, figure.Axis{Label: "b"}
	for i, c := range []struct {
		got  *Chart
		want figure.Figure
	}{
		{Plot([2]uint8{3, 4}), figure.Figure{Series: series{{Y: numbers{3, 4}}}}},
		{
			Plot([]any{exact.FromInt(5), big.NewInt(6), big.NewRat(1, 2), float32(2)}, "mixed"),
			figure.Figure{Series: series{{Name: "mixed", Y: numbers{5, 6, 0.5, 2}}}},
		},
		{
			Plot(xs, []float64{3, 4}, func(n int) int { return -n }, "minus", math.Abs),
			figure.Figure{Series: series{
				{X: numbers{1, 2}, Y: numbers{3, 4}}, {Name: "minus", X: numbers{1, 2}, Y: numbers{-1, -2}}, {X: numbers{1, 2}, Y: numbers{1, 2}},
			}},
		},
		{Plot(xs, func(n Int) Int { return n }), figure.Figure{Series: series{{X: numbers{1, 2}, Y: numbers{1, 2}}}}},
		{Plot([][]int{{1, 2}, {3, 4}}), figure.Figure{Series: series{{X: numbers{1, 3}, Y: numbers{2, 4}, Points: true}}}},
		{Plot(map[int]uint{3: 1, -1: 5, 2: 4}), figure.Figure{Series: series{{X: numbers{-1, 2, 3}, Y: numbers{5, 4, 1}, Points: true}}}},
		{Plot([][]bool{{true}, {false, true}}), figure.Figure{Heat: []numbers{{1}, {0, 1}}}},
		{Plot([][]int{{1}, {3}}), figure.Figure{Series: series{{Y: numbers{1, 3}, Points: true}}}},
		{Plot([][]int{{1}, {3, 4}}), figure.Figure{Heat: []numbers{{1}, {3, 4}}}},
		{Plot([][]int{{0, 0, 0}, {0, 1, 1}, {1, 0, 1}, {1, 1, 0}}), figure.Figure{X: a, Y: b, Height: "c", Heat: []numbers{{0, 1}, {1, 0}}}},
		{
			Plot([][3]int{{1, 0, 5}, {1, 0, 7}}),
			figure.Figure{X: a, Y: b, Height: "the least of its several c", Heat: []numbers{{nan, nan}, {5, nan}}},
		},
		{Plot([][]int{{1, 2, 3}, {4, 5, 6}}), figure.Figure{Heat: []numbers{{1, 2, 3}, {4, 5, 6}}}},
		{Plot([][]int{{1, 1, 1}, {1, 2, 3}, {1, 3, 6}}), figure.Figure{Heat: []numbers{{1, 1, 1}, {1, 2, 3}, {1, 3, 6}}}},
		{Plot([]int{1e18 + 1, 1e18 + 3}, xs), figure.Figure{Series: series{{X: numbers{0, 2}, XBase: huge, Y: numbers{1, 2}}}}},
		{Plot([]Int{exact.FromInt(1e18 + 1), exact.FromInt(1e18)}), figure.Figure{Series: series{{Y: numbers{0, -1}, YBase: huge}}}},
		{Plot([]int{1e18, 1e18 + 1, 3}), figure.Figure{Series: series{{Y: numbers{1e18, 1e18, 3}}}}},
		{Plot([]float64{1e18, math.Inf(1)}), figure.Figure{Series: series{{Y: numbers{1e18, math.Inf(1)}}}}},
		{
			Plot(xs).Add(xs).Points().LogY().Title("t"),
			figure.Figure{Title: "t", Y: figure.Axis{Log: true}, Series: series{{Y: numbers{1, 2}}, {Y: numbers{1, 2}, Points: true}}},
		},
		{
			Plot(Wythoff.Table(exact.FromInt(1))),
			figure.Figure{X: a, Y: b, Heat: []numbers{{0, 1}, {1, 2}}, Least: "losing"},
		},
	} {
		if diff := cmp.Diff(c.want, c.got.figure, cmpopts.EquateNaNs(), cmp.Transformer("text", (*big.Int).String)); diff != "" {
			t.Errorf("case %d: %s", i, diff)
		}
	}
}

func TestPlotRefusesBadArguments(t *testing.T) {
	xs, matrix := []int{1, 2}, [][]int{{1}, {2, 3}}
	for want, f := range map[string]func(){
		"give a slice of numbers":    func() { Plot() },
		"the slice is empty":         func() { Plot([]int{}) },
		"the map is empty":           func() { Plot(map[int]int{}) },
		"every row is empty":         func() { Plot([][]int{{}}) },
		"a slice of numbers, got in": func() { Plot(1, 2, 3) },
		"numbers, got nil":           func() { Plot([]*big.Int{nil}) },
		"want numbers, got string":   func() { Plot([]string{"a"}) },
		"beyond ±1e300":              func() { Plot([]*big.Int{new(big.Int).Lsh(big.NewInt(1), 2000)}) },
		"2 x values but 1 y":         func() { Plot(xs, xs[:1]) },
		"names no series":            func() { Plot("title", xs) },
		"names the x values":         func() { Plot(xs, "a", xs) },
		"needs x values first":       func() { Plot(math.Sin) },
		"from one number to one":     func() { Plot(xs, math.Pow) },
		"the function takes int,":    func() { Plot([]float64{0.5}, func(n int) int { return n }) },
		"on a grid, up to 4000":      func() { Plot([][]int{{0, 0, 0}, {0, 1e9, 0}}) },
		"cannot share":               func() { Plot(xs).Add(matrix) },
		"LogX does not apply":        func() { Plot(matrix).LogX() },
		"this Table is empty":        func() { Plot((*Table)(nil)) },
		"cannot draw images":         func() { Plot(xs).Save("a.png") },
		"22 series": func() {
			for c := Plot(xs); ; {
				c.Add(xs)
			}
		},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.HasPrefix(got, "plot: ") || !strings.Contains(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			}()
			f()
		}()
	}
}

func TestPlotSave(t *testing.T) {
	dir := t.TempDir()
	cell := task.New(context.Background(), task.Env{Charts: chart.Renderer{}})
	cell.Go(func() {
		for _, name := range []string{"a.PNG", "a.svg", "missing/a.svg"} {
			Plot([]int{1, 2}).Save(filepath.Join(dir, name))
		}
		cell.Stop(nil)
	})
	<-cell.Context().Done()
	if failure, ok := context.Cause(cell.Context()).(*task.Panic); !ok || !strings.Contains(fmt.Sprint(failure.Value), "missing") {
		t.Errorf("saving in a missing directory: %v", failure)
	}
	for name, start := range map[string]string{"a.PNG": "\x89PNG", "a.svg": "<?xml"} {
		if file, err := os.ReadFile(filepath.Join(dir, name)); !bytes.HasPrefix(file, []byte(start)) {
			t.Errorf("%s: %.10q, %v", name, file, err)
		}
	}
}
