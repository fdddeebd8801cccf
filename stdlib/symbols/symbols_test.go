package symbols_test

import (
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/traefik/yaegi/interp"
	"github.com/traefik/yaegi/stdlib"

	"github.com/bezout-lab/bezout/stdlib/symbols"
)

// eval returns the text of the last cell's value, or of the first error.
func eval(t *testing.T, cells ...string) (text string) {
	t.Helper()
	i := interp.New(interp.Options{Stderr: io.Discard})
	if err := i.Use(interp.Exports{"math/big/big": stdlib.Symbols["math/big/big"]}); err != nil {
		t.Fatal(err)
	}
	if err := symbols.Preload(i); err != nil {
		t.Fatal(err)
	}
	for _, cell := range cells {
		v, err := i.Eval(cell)
		if err != nil {
			return "error: " + err.Error()
		}
		text = fmt.Sprint(v)
	}
	return text
}

func TestPrelude(t *testing.T) {
	for code, want := range map[string]string{
		"H(100)": "2043",
		"n := uint8(100) ~ H(n).Big().Int64() + 1": "2044",
		`import "math/big" ~ H(big.NewInt(100))`:   "2043",
		`isqrt("1000000000000000000000000")`:       "1000000000000",
		"isqrt(pow(10, 40))":                       "100000000000000000000",
		"gcd(12, 18).(int) + 1":                    "7",
		"g, _, _ := egcd(12, 18) ~ g":              "6",
		"isPrime(1000000000000000003)":             "true",
		"pow(Mod(3, 1e9+7), 1e9+6)":                "1",
		"Rat(2, 4)":                                "1/2",
		"wythoff.Win(3, 5)":                        "false",
		"wythoff.Losing(Int(2))":                   "[[0 0] [1 2] [2 1]]",
		"subtraction(1, 2).Grundy(5)":              "2",
		"var v Verdict = euclid(1, 2) ~ v.Win":     "true",
		"game(func(n int, to func(int)) { if n > 0 { to(n - 1) } }).Win(3)":  "true",
		"guess(seq(0, 20, func(n int) int { return n * n })).At(Int(1e9))":   "1000000000000000000",
		"func gcd(a, b int) int { return -1 } ~ gcd(1, 2)":                   "-1",
		"primes := 3 ~ primes + 1":                                           "4",
		"package main; var r bool; func main() { r = euclid(1, 2).Win } ~ r": "true",

		"H(1e18 + 1)":  "error: H: argument 1: the float 1e+18 may have been rounded; write its digits, in quotes if they pass an int",
		"H(1.5)":       `error: H: argument 1: want an integer, got "1.5"`,
		"H(1, 2)":      "error: H: want 1 arguments, got 2",
		"H(nil)":       "error: H: argument 1: want exact.Int, got nil",
		"euclid(5, 0)": "error: euclid: the game needs two positive numbers, got 5 and 0",
	} {
		if got := eval(t, strings.Split(code, " ~ ")...); got != want {
			t.Errorf("%s gave %s, want %s", code, got, want)
		}
	}
	// An Int has no operators, and yaegi must say so.
	for _, code := range []string{"H(100) + 1", "H(100) == 2043", "H(100) < H(101)", "H(100000000000000000000)"} {
		if got := eval(t, code); !strings.HasPrefix(got, "error: ") {
			t.Errorf("%s gave %s", code, got)
		}
	}
}

func TestTheEvaluatorIsLeftOut(t *testing.T) {
	deps, err := exec.Command("go", "list", "-deps").Output()
	if err != nil {
		t.Fatal(err)
	}
	evaluator := regexp.MustCompile(`(?m)^.*(bezout/(stdlib$|kernel|internal/(compile|engine|session|shell|run/(vm|jit|rtype)))|gonum).*`)
	if found := evaluator.FindAll(deps, -1); found != nil {
		t.Errorf("the package depends on %s", found)
	}
}
