package figure

import (
	"encoding/json"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var room = Room{Ticks: 8, Characters: 64, CellsX: 10, CellsY: 10, SquareLabels: 40}

func labels(ticks []Tick) (all []string) {
	for _, t := range ticks {
		all = append(all, t.Label)
	}
	return all
}

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		y    Numbers
		log  bool
		want string
	}{
		{Numbers{0, 100}, false, "0 20 40 60 80 100"},
		{Numbers{0, 1}, false, "0 1"},
		{Numbers{0.1, 0.7}, false, "0.1 0.2 0.3 0.4 0.5 0.6 0.7"},
		{Numbers{5, 5}, false, "4 5 6"},
		{Numbers{0, 2e17}, false, "0 5e16 1e17 1.5e17 2e17"},
		{Numbers{1, 1e4}, true, "1 10 100 1000 10000"},
		{Numbers{1, 100}, true, "1 2 5 10 20 50 100"},
		{Numbers{1e-20, 1e10}, true, "1e-20 1e-15 1e-10 1e-5 1 1e5 1e10"},
	} {
		l := Figure{Y: Axis{Log: c.log}, Series: []Series{{Y: c.y}}}.Lay(room)
		if got := strings.Join(labels(l.YTicks), " "); got != c.want {
			t.Errorf("%v: got %q, want %q", c.y, got, c.want)
		}
	}
}

func TestANarrowAxisCountsFromAnOrigin(t *testing.T) {
	huge, _ := new(big.Int).SetString("123456789012345678901234567", 10)
	for _, c := range []struct {
		series []Series
		axis   Axis
		want   string
	}{
		{[]Series{{X: Numbers{1e15, 1e15 + 100}}}, Axis{}, "x − 1e15: 0 20 40 60 80 100"},
		{[]Series{{X: Numbers{1e15, 1e15 + 100}}}, Axis{"n", true}, "n − 1e15: 0 20 40 60 80 100"},
		{[]Series{{X: Numbers{-2.5e15 - 1, -2.5e15 + 1}}}, Axis{}, "x + 2.5e15: -1 0 1"},
		{[]Series{{X: Numbers{1, 1 + 0x1p-44}}}, Axis{}, "x − 1: 0 1e-14 2e-14 3e-14 4e-14 5e-14"},
		{[]Series{{X: Numbers{0, 3}, XBase: huge}}, Axis{}, "x − 123456789012345678901234600: -33 -32 -31 -30"},
		{[]Series{{X: Numbers{0, 1}, XBase: big.NewInt(1e18 + 1)}, {X: Numbers{1e18, 1e18}}}, Axis{}, "x − 1e18: 0 1 2"},
		{[]Series{{X: Numbers{0, 1}, XBase: big.NewInt(1e18)}, {X: Numbers{0, 0}}}, Axis{}, ": 0 2e17 4e17 6e17 8e17 1e18"},
	} {
		for i := range c.series {
			c.series[i].Y = Numbers{0, 1}
		}
		l := Figure{X: c.axis, Series: c.series}.Lay(room)
		if got := l.XLabel + ": " + strings.Join(labels(l.XTicks), " "); got != c.want {
			t.Errorf("%v: got %q, want %q", c.series, got, c.want)
		}
	}
	if got := (Figure{Heat: []Numbers{{1e15, 1e15 + 1, 1e15 + 2}}}).Lay(room).Grid.Cells[0]; !slices.Equal(got, Numbers{0, 0.5, 1}) {
		t.Errorf("close values have the colours %v", got)
	}
}

// Whatever the range, points lie on the plot and each label is the number at its place.
func TestScalesTellTheTruth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() float64 {
		if random.IntN(4) == 0 {
			return []float64{0, 1, -1, MaxValue, -MaxValue, 5e-324, 1e-300, 1 << 62}[random.IntN(8)]
		}
		return random.NormFloat64() * math.Pow(10, float64(random.IntN(60)-30))
	}
	for range 20_000 {
		a, b, log := number(), number(), random.IntN(2) == 0
		if random.IntN(2) == 0 {
			b = a * (1 - math.Pow(10, -float64(random.IntN(18))))
		}
		if log && (a <= 0 || b <= 0) {
			continue
		}
		var e extent
		e.add(a)
		e.add(b)
		s := newScale(e, log, 0.02)
		if p, q := s.place(a), s.place(b); !(min(p, q) >= 0 && max(p, q) <= 1) {
			t.Fatalf("%v, %v (log %v) are at %v, %v", a, b, log, p, q)
		}
		ticks := s.ticks(8, 64)
		for i, tick := range ticks {
			v, err := strconv.ParseFloat(tick.Label, 64)
			if err != nil || s.place(v) != tick.At || i > 0 && tick.At <= ticks[i-1].At {
				t.Fatalf("%v, %v (log %v) have the ticks %v", a, b, log, ticks)
			}
		}
		if len(ticks) == 0 && max(math.Abs(a), math.Abs(b)) > 1e-290 {
			t.Fatalf("%v, %v (log %v) have no ticks", a, b, log)
		}
	}
}

func TestThinningKeepsSpikes(t *testing.T) {
	y := make(Numbers, 500_000)
	y[123_457], y[123_460] = 1, -1
	line := Figure{Series: []Series{{Y: y}}}.Lay(room).Traces[0].Lines[0]
	high := slices.IndexFunc(line, func(p Point) bool { return p.Y > 0.9 })
	low := slices.IndexFunc(line, func(p Point) bool { return p.Y < 0.1 })
	if len(line) > 4*lineColumns || high < 0 || low < high {
		t.Errorf("%d points, spikes at %d and %d", len(line), high, low)
	}
}

func TestWhatIsNotShownIsSaid(t *testing.T) {
	zigzag := make(Numbers, 100_000)
	for i := range zigzag {
		zigzag[i] = float64(i % 2)
	}
	for want, f := range map[string]Figure{
		"1 of 4 points left out: not finite":   {Series: []Series{{Y: Numbers{1, 2, math.Inf(1), 3}}}},
		"2 of 2 points left out: not positive": {Y: Axis{Log: true}, Series: []Series{{Y: Numbers{0, -1}}}},
		"series 1 is too tangled":              {Series: []Series{{X: zigzag, Y: zigzag}}},
		"the least of 1×2942 values":           {Heat: []Numbers{zigzag}},
	} {
		if got := f.Text(); !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestHeatMapText(t *testing.T) {
	got := Figure{Title: "a\x1b\nb", Heat: []Numbers{{0, 1, 4}, {4, math.NaN(), 0}}}.Text()
	want := `
   a  b
2 ┤··██
1 ┤▒▒
0 ┤██··
  └─┬─┬
    0 1
   █ 0   ▓▒░· rising to 4
   1 of 6 values left blank: not finite`[1:]
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTextFitsEightyColumns(t *testing.T) {
	series := slices.Repeat([]Series{{Y: Numbers{1e12, 1e12 + 10_000}}}, MaxSeries)
	lines := strings.Split(Figure{Series: series}.Text(), "\n")
	for _, line := range lines {
		if len([]rune(line)) > 80 {
			t.Errorf("too wide: %s", line)
		}
	}
	if len(lines) > 24 || !strings.HasSuffix(lines[len(lines)-1], "L series 21") {
		t.Errorf("got\n%s", strings.Join(lines, "\n"))
	}
}

func TestJSONRoundTrip(t *testing.T) {
	for _, f := range []Figure{
		{Title: "t", X: Axis{"x", true}, Series: []Series{{Name: "n", Y: Numbers{0.1, math.NaN(), 1e300}, Points: true}}},
		{Heat: []Numbers{{1}, {}}},
	} {
		var back Figure
		encoded, err := json.Marshal(f)
		if err == nil {
			err = json.Unmarshal(encoded, &back)
		}
		if diff := cmp.Diff(f, back, cmpopts.EquateNaNs()); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}
