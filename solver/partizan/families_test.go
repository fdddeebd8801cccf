package partizan

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/solver/game"
	"github.com/bezout-lab/bezout/solver/progress"
)

func TestPublishedValues(t *testing.T) {
	ctx, rows := t.Context(), 0
	for line := range strings.Lines(string(must(os.ReadFile("testdata/values.tsv")))) {
		if line[0] == '#' {
			continue
		}
		fields := strings.Split(strings.TrimSpace(line), "\t")
		subject, questions, _ := strings.Cut(fields[0], ": ")
		family, position := subject[:strings.LastIndex(subject, " ")], subject[strings.LastIndex(subject, " ")+1:]
		v := must(map[string]func(context.Context, string) (Value, error){
			"Toads and Frogs": ToadsAndFrogs, "Hackenbush string": Hackenbush, "Clobber": Clobber,
			"Domineering": func(ctx context.Context, size string) (Value, error) {
				var rows, columns int
				must(fmt.Sscanf(size, "%dx%d", &rows, &columns))
				return Domineering(ctx, rows, columns)
			},
		}[family](ctx, position))
		graph := must(v.Thermograph(ctx))
		weight, _ := v.AtomicWeight(ctx)
		got := strings.NewReplacer("canonical form", v.String(), "mean", graph.Mean.RatString(),
			"temperature", graph.Temperature.RatString(), "atomic weight", weight.String()).Replace(questions)
		if form, _, _ := strings.Cut(fields[1], ";"); got != fields[1] || parse(form) != v {
			t.Errorf("%s: got %s, want %s", fields[0], got, fields[1])
		}
		rows++
	}
	if rows != 24 {
		t.Errorf("checked %d rows", rows)
	}
}

// rewriting plays on a string, where a move replaces a pair of letters that are
// next to each other, or a row apart. Nothing is split or reflected.
func rewriting(row int, moves [2][]string) *Game[[]byte] {
	return New(func(p []byte, l, r func(...[]byte)) {
		for s, to := range []func(...[]byte){l, r} {
			for _, move := range moves[s] {
				step := map[byte]int{'-': 1, '|': row}[move[0]]
				from, after, _ := strings.Cut(move[1:], ">")
				for i := 0; i+(len(from)-1)*step < len(p); i++ {
					next, matches := slices.Clone(p), true
					for j := range from {
						matches, next[i+j*step] = matches && p[i+j*step] == from[j], after[j]
					}
					if matches {
						to(next)
					}
				}
			}
		}
	})
}

func TestFamiliesFollowTheirRules(t *testing.T) {
	ctx, random := t.Context(), rand.New(rand.NewPCG(7, 7))
	word := func(alphabet string, n int) string {
		text := make([]byte, n)
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	same := func(position string, got, want Value) {
		t.Helper()
		if got != want {
			t.Errorf("%s: got %v, want %v", position, got, want)
		}
	}
	for rows := range 6 {
		for columns := range min(7, 15/max(rows, 1)+1) {
			board := strings.Repeat(strings.Repeat(".", columns)+"|", rows)
			same(board, must(Domineering(ctx, rows, columns)), must(rewriting(columns+1, [2][]string{{"|..>##"}, {"-..>##"}}).Value(ctx, []byte(board))))
		}
	}
	toads := rewriting(0, [2][]string{{"-t.>.t", "-tf.>.ft"}, {"-.f>f.", "-.tf>ft."}})
	stalks := New(func(p string, l, r func(...string)) {
		for i, edge := range p {
			if edge != 'r' {
				l(p[:i])
			}
			if edge != 'l' {
				r(p[:i])
			}
		}
	})
	for range 60 {
		strip, stalk, columns := word("ttff.", 10), word("lre", 9), 1+random.IntN(4)
		same(strip, must(ToadsAndFrogs(ctx, strip)), must(toads.Value(ctx, []byte(strip))))
		same(stalk, must(Hackenbush(ctx, stalk)), must(stalks.Value(ctx, stalk)))
		board := ""
		for range 9 / columns {
			board += word("xxoo.", columns) + "|"
		}
		clobber := rewriting(columns+1, [2][]string{{"-xo>.x", "-ox>x.", "|xo>.x", "|ox>x."}, {"-xo>o.", "-ox>.o", "|xo>o.", "|ox>.o"}})
		same(board, must(Clobber(ctx, board)), must(clobber.Value(ctx, []byte(board))))
	}
}

func TestPositionsAtTheEdges(t *testing.T) {
	ctx := t.Context()
	for _, c := range [][2]string{
		{fmt.Sprint(Domineering(ctx, 1, 64)), "-32 <nil>"},
		{fmt.Sprint(Domineering(ctx, 64, 1)), "32 <nil>"},
		{fmt.Sprint(Domineering(ctx, 0, 1e9)), "0 <nil>"},
		{fmt.Sprint(Clobber(ctx, strings.Repeat("x", 63)+"o")), "^62* <nil>"},
		{fmt.Sprint(Clobber(ctx, "\r\n  XOX\r\n  OX.\r\n")), "{^^*|*,v} <nil>"},
		{fmt.Sprint(Clobber(ctx, "")), "0 <nil>"},
		{fmt.Sprint(ToadsAndFrogs(ctx, "T"+strings.Repeat(".", 3000))), "3000 <nil>"},
		{fmt.Sprint(Hackenbush(ctx, "b"+strings.Repeat("R", 100))), "1/1267650600228229401496703205376 <nil>"},
		{fmt.Sprint(Hackenbush(ctx, strings.Repeat("g", 1000))), "*1000 <nil>"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	ctx := game.WithMemoryLimit(t.Context(), 1<<20)
	type spot struct{ x int }
	for want, err := range map[string]error{
		"need not end: {x:0} → {x:1} → {x:0}": second(New(func(p spot, l, _ func(...spot)) { l(spot{1 - p.x}) }).Value(ctx, spot{})),
		"the search from 1, now":              second(New(func(p int, _, r func(...int)) { r(p + 1) }).Value(ctx, 1)),
		"memory limit of 1 MiB":               second(Domineering(ctx, 6, 6)),
		"may have 64 squares, got 11×11":      second(Domineering(ctx, 11, 11)),
		"must not be negative, got 2×-1":      second(Domineering(ctx, 2, -1)),
		`"t_f" has '_'; write t for a toad`:   second(ToadsAndFrogs(ctx, "t_f")),
		"may have 10000 letters":              second(Hackenbush(ctx, strings.Repeat("l", 10001))),
		"row 2 is 2 long, but row 1 is 3":     second(Clobber(ctx, "xox|ox")),
		"a row with no squares":               second(Clobber(ctx, "xo||ox")),
		"Tiny(1) has no atomic weight":        second(parse("Tiny").AtomicWeight(ctx)),
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestASearchReportsProgressAndStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var reports []float64
	_, err := Domineering(progress.With(ctx, func(_ string, fraction float64) { reports = append(reports, fraction); cancel() }), 8, 8)
	if !errors.Is(err, context.Canceled) || len(reports) != 2 || reports[1] != 1 {
		t.Errorf("got %v after reports %v", err, reports)
	}
	if _, err := Parse(ctx, "*100000+{1|0}"); !errors.Is(err, context.Canceled) {
		t.Errorf("a sum gave %v", err)
	}
}

func BenchmarkDomineering(b *testing.B) {
	for _, c := range []struct {
		rows, columns int
		want          Outcome
	}{{5, 5, SecondWins}, {4, 7, LeftWins}, {5, 6, RightWins}} {
		b.Run(fmt.Sprint(c.rows, "x", c.columns), func(b *testing.B) {
			for b.Loop() {
				if v := must(Domineering(b.Context(), c.rows, c.columns)); v.Outcome() != c.want {
					b.Fatalf("got %v", v)
				}
			}
		})
	}
}
