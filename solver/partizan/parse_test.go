package partizan

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/bezout-lab/bezout/solver/game"
)

var printed = map[string]string{
	"{|}": "0", "{ . | · }": "0", "{0|}": "1", "{|-999999999999999999999}": "-1000000000000000000000", "{0|1}": "1/2",
	"{-5|7}": "0", "{2|9}": "3", "{-9/4|-2}": "-17/8", "{1*|1*}": "1", "{*|1}": "0", "{1/4|1*}": "1", "{^|1}": "1/2",
	"010/8": "5/4", "0.75": "3/4", "−1½": "-3/2", "¼": "1/4", "1 + -3": "-2", "1+-3": "{4|-2}", "1 ± 3": "{4|-2}",
	"{0|0}": "*", "{0,*,*3|*,0,*5}": "*2", "*0": "0", "*5+*3": "*6", "*1000000+*1": "*1000001", "2*3": "2*3",
	"{0|*}": "^", "↑∗": "^*", "{0|^}": "^^*", "⇓": "vv", "↓↓↓*2": "v3*2", "-1^": "-1^", "-(1^)": "-1v", "^999999999+^": "^1000000000",
	"3 - 1^": "2v", "3 - 1*": "2*", "-^^": "vv", "-^*": "v*", "-v[2]*": "^[2]*",
	"{^|*}": "^[2]", "^+^<2>+^<3>": "^[3]", "{0|v*}": "^<2>", "v<3>": "v<3>", "^[2]+*": "^[2]*", "1/2+v[4]": "1/2v[4]", "^<1>": "^",
	"{0||0|-2}": "Tiny(2)", "tiny": "Tiny(1)", "{3|1||1}": "1Miny(2)", "Tiny(1/2^*)": "Tiny(1/2^*)", "Miny(1v)": "Miny(1v)", "Tiny(0)": "^",
	"1|-1": "+-1", "±1*": "+-(1*)", "+-{2|1}": "+-{2|1}", "{*,^|v,*}": "+-{*,^}", "+-1+-1": "0", "+-1+-2": "+-{3|1}", "+-0": "*",
	"{{3|2}|{0|-4}}": "{3|2||0|-4}", "3|2‖0": "{3|2||0}", "\t{ 2 |\r\n -1/2 }\n": "{2|-1/2}",
	"{9|{7|{5|{3|{1|0}}}}}": "{9|{7||||5|||3||1|0}}",
}

func TestPrintingAndReading(t *testing.T) {
	for text, want := range printed {
		v, err := Parse(t.Context(), text)
		if err != nil || v.String() != want || parse(want) != v {
			t.Errorf("%q is %v, %v; want %s", text, v, err, want)
		}
	}
}

func TestLaTeX(t *testing.T) {
	for text, want := range map[string]string{
		"{2|-1/2||-3^*}": `\{2\mathrel{|}-\tfrac{1}{2}\mathrel{||}-3{\uparrow}{\ast}\}`,
		"2Tiny(2)":       `2{\boldsymbol{+}}_{2}`,
		"+-{*,^}":        `{\pm}\{{\ast}, {\uparrow}\}`,
		"v3*2":           `3{\cdot}{\downarrow}{\ast}2`,
		"1^3":            `1+3{\cdot}{\uparrow}`,
	} {
		if got := parse(text).LaTeX(); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

// staircase is a hot game that is nested as deep as asked.
func staircase(depth int) string {
	var text strings.Builder
	for i := depth; i > 0; i-- {
		fmt.Fprintf(&text, "{%d|", i)
	}
	return text.String() + "0" + strings.Repeat("}", depth)
}

func TestValuesAtTheLimitsAreReadBack(t *testing.T) {
	power := new(big.Int).Lsh(big.NewInt(1), maxNumberBits)
	longest := new(big.Rat).SetFrac(new(big.Int).Sub(new(big.Int).Mul(power, power), big.NewInt(1)), power)
	for _, v := range []Value{parse(staircase(maxDepth)), must(Number(longest)), parse("v1000000000*1073741823")} {
		if parse(v.String()) != v || v.Neg().Neg() != v {
			t.Errorf("%.50v is not read back", v)
		}
	}
}

func TestAnExponentialTextIsCutShort(t *testing.T) {
	v := parse("+-1")
	for i := range 10 {
		v = sum(v, parse(fmt.Sprint("+-", 4<<i)))
	}
	v = sum(v, must(Number(new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), 3000)))))
	text := v.String()
	if _, err := Parse(t.Context(), text); len(text) > maxText+3 || !strings.HasSuffix(text, "…") || err == nil {
		t.Errorf("got %d bytes, and the error %v", len(text), err)
	}
}

func second[T any](_ T, err error) error { return err }

func TestReadingErrors(t *testing.T) {
	ctx := game.WithMemoryLimit(t.Context(), 4<<20)
	for text, want := range map[string]string{
		"":                           "want one value",
		"1,2":                        "want one value",
		"{1|0":                       `at character 5, want "}", but the text ends`,
		"{↑|x}":                      "at character 4, want a value, got 'x'",
		"{1,|0}":                     "want a value, got '|'",
		"{1 2|0}":                    `want "}", got '2'`,
		"{* *2|0}":                   `want "}", got '*'`,
		"1}":                         "want the end, got '}'",
		"{1}":                        "the braces need a bar",
		"{2|1|0}":                    "it is not clear which bar",
		"1/3":                        "denominator is not a power of 2",
		"0.1":                        "denominator is not a power of 2",
		"1/00":                       "divides by zero",
		"1e3":                        "want the end, got 'e'",
		"2(1)":                       "want the end, got '('",
		"2{1|0}":                     "want the end, got '{'",
		"1+":                         "want a value",
		"tiny-2":                     "as in Tiny(2)",
		"^[0]":                       "a number from 1 up",
		"^[99999]":                   "above the limit",
		"*99999999999999999999":      "above the limit",
		"^1000000000^":               "ups or downs",
		"*99999999+{1|0}":            "the options of *99999999 would pass the memory limit",
		"^99999+{1|0}":               "nested 2000 deep",
		"\xff":                       "want a value",
		staircase(maxDepth + 1):      "nested 2000 deep",
		strings.Repeat("(", 5000):    "nested 2000 deep",
		strings.Repeat("+-{", 5000):  "nested 2000 deep",
		strings.Repeat("9", 30000):   "65536 bits",
		strings.Repeat("9", 1<<20):   "65536 bits",
		strings.Repeat(" ", 1<<20+1): "may have 1048576 bytes",
		"+-1+-2+-4+-8+-16+-32+-64+-128+-256+-512+-1024+-2048+-4096+-8192+-16384+-32768": "memory limit of 4 MiB",
	} {
		err := second(Parse(ctx, text))
		if err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 300 || errors.Is(err, game.ErrMemory) != strings.Contains(want, "memory") {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range printed {
		f.Add(text)
	}
	ctx := game.WithMemoryLimit(context.Background(), 1<<20)
	f.Fuzz(func(t *testing.T, text string) {
		v, err := Parse(ctx, text)
		if err != nil {
			return
		}
		if text := v.String(); !strings.HasSuffix(text, "…") && parse(text) != v {
			t.Errorf("%v is read as %v", v, parse(text))
		}
	})
}
