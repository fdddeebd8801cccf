package stdlib_test

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/bezout-lab/bezout/internal/session"
)

var (
	exactSeed   = flag.Int("seed", 1, "of the operands in TestExactTypesAgreeWithBig")
	exactRounds = flag.Int("rounds", 1500, "of TestExactTypesAgreeWithBig")
)

func TestExactTypesAgreeWithBig(t *testing.T) {
	script, err := os.ReadFile("testdata/exact.bez")
	if err != nil {
		t.Fatal(err)
	}
	code := fmt.Sprintf("const seed, rounds = %d, %d; %s", *exactSeed, *exactRounds, script)
	if got := newConsole(t, session.Options{}).run(t.Context(), code); got != "" {
		t.Error(got)
	}
}
