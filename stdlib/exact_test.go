package stdlib_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/internal/engine"
	"github.com/bezout-lab/bezout/internal/session"
)

var (
	exactSeed   = flag.Int("seed", 1, "of the random tests of exact types")
	exactRounds = flag.Int("rounds", 1500, "of the random tests of exact types")
)

var tiers = []engine.Tier{engine.Never, engine.AtOnce, engine.AfterOneTurn}

func TestExactTypesAgreeWithBig(t *testing.T) {
	script, err := os.ReadFile("testdata/exact.bez")
	if err != nil {
		t.Fatal(err)
	}
	code := fmt.Sprintf("const seed, rounds = %d, %d; %s", *exactSeed, *exactRounds, script)
	for _, tier := range tiers {
		if got := newConsole(t, session.Options{Tier: tier}).run(t.Context(), code); got != "" {
			t.Errorf("BEZOUT_JIT=%s: %s", tier, got)
		}
	}
}

// A loop that makes a call never reuses the storage of its Ints, so it is the oracle for the same loop with none.
func TestRecyclingChangesNoResult(t *testing.T) {
	r := rand.New(rand.NewPCG(uint64(*exactSeed), 0))
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	variable := func() string { return pick("a", "b", "c", "d") }
	operand := func() string {
		x, y := variable(), variable()
		return pick(x, x, "-"+x, "*p", x+"+"+y, x+"+"+y, x+"-"+y, x+"*3", "max("+x+", "+y+"+1)", "("+x+"+"+y+")/1", x+"*"+y+"%m", "("+x+"+i)>>1")
	}
	statement := func() string {
		x, y, e, f := variable(), variable(), operand(), operand()
		if r.IntN(25) == 0 {
			return pick("list[i%3] = "+e, "*p = "+e, "seen["+e+"]++", "if i == 9 { boxed = "+e+" }", "if i == 30 { break }")
		}
		return pick(x+" = "+e, x+", "+y+" = "+e+", "+f, x+" += "+e, x+" -= "+e, x+"++",
			"{ t := "+e+"; "+x+" = "+y+"; "+y+" = t }", "if i%7 == 0 { "+x+" = "+e+" }", "if i%5 == 0 { continue }")
	}
	var consoles []*console
	for _, tier := range tiers {
		consoles = append(consoles, newConsole(t, session.Options{Tier: tier}))
	}
	for round := range *exactRounds / 10 {
		c := consoles[round%len(consoles)]
		body := statement() + "; " + statement() + "; " + statement() + "; " + statement()
		run := func(call string) string {
			return c.run(t.Context(), `func() string {
				a, b, c, d, m, list, seen, boxed := pow(3, 90), pow(2, 63), Int(-5), -pow(7, 40), pow(5, 70), [3]Int{}, map[Int]int{}, any(nil)
				p := &c
				for i := range 40 { `+call+body+` }
				return fmt.Sprint("values ", a, b, *p, d, m, list, seen, boxed)
			}()`)
		}
		if got, want := run(""), run("_ = isqrt(0); "); got != want || !strings.HasPrefix(got, "values") {
			t.Fatalf("%s\n got %s\nwant %s", body, got, want)
		}
	}
}
