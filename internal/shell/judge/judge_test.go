package judge

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	utf16 "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const sampleVerdicts = "Stan wins\nOllie wins\nStan wins\n"

func run(t testing.TB, in io.Reader) (string, error) {
	var out strings.Builder
	err := Run(t.Context(), in, &out)
	return out.String(), err
}

// pairsOf returns what the reader made of input, as "a b;a b;".
func pairsOf(input string) (string, error) {
	p := pairReader{lines: newLineReader(strings.NewReader(input))}
	var all strings.Builder
	for {
		if err := p.next(); errors.Is(err, io.EOF) {
			return all.String(), nil
		} else if err != nil {
			return all.String(), err
		}
		fmt.Fprintf(&all, "%v %v;", &p.a, &p.b)
	}
}

func samples(t testing.TB) map[string][]byte {
	names, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(names) == 0 {
		t.Fatal("no samples", err)
	}
	files := map[string][]byte{}
	for _, name := range names {
		if files[filepath.Base(name)], err = os.ReadFile(name); err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func TestSamples(t *testing.T) {
	for name, data := range samples(t) {
		for _, in := range []io.Reader{bytes.NewReader(data), iotest.OneByteReader(bytes.NewReader(data))} {
			out, err := run(t, in)
			if strings.HasPrefix(name, "ok-") && (out != sampleVerdicts || err != nil) ||
				strings.HasPrefix(name, "bad-") && (out != "Stan wins\n" || !strings.HasPrefix(fmt.Sprint(err), "line 2: ")) {
				t.Errorf("%s: got %q, %v", name, out, err)
			}
		}
	}
}

func TestEncodings(t *testing.T) {
	encodings := []encoding.Encoding{utf16.UTF8BOM, charmap.Windows1252}
	for _, mark := range []bool{false, true} {
		for _, big := range []bool{false, true} {
			encodings = append(encodings,
				utf16.UTF16(utf16.Endianness(big), map[bool]utf16.BOMPolicy{true: utf16.UseBOM}[mark]),
				utf32.UTF32(utf32.Endianness(big), map[bool]utf32.BOMPolicy{true: utf32.UseBOM}[mark]))
		}
	}
	for _, e := range encodings {
		for _, title := range []string{"", "Données\r\n"} {
			text, err := e.NewEncoder().String(title + "34\u00A012\r\n“15” “24”\r\n25 7\r\n")
			if err != nil {
				t.Fatal(err)
			}
			if out, err := run(t, strings.NewReader(text)); out != sampleVerdicts || err != nil {
				t.Errorf("%v: got %q, %v", e, out, err)
			}
		}
	}
}

func TestSpellingsOfAPair(t *testing.T) {
	for want, lines := range map[string][]string{
		"34 12;": {
			"34, 12", "34 ; 12", `"34","12"`, `'34' '12'`, `="34",="12"`, "'34\t'12", `"34 12"`, `"34,12",,`, "34,12,,", ",34,12",
			"34 12,", "34 12;;", "(34, 12)", "[34, 12],", "| 34 | 12 |", "+34 +12", "034 0012", "34.0 12.00", "34,0;12,0", "34,00 12,00",
			"3.400000000000000000e+01 1.2e+01", "34 12 # sample", "34 12 // sample", "\uFEFF34 12", "\u200E34 12\u200B", "٣٤ ١٢",
			"３４，１２", "34 12\x1A", "34 \t 12",
		},
		"1234 5678901;": {
			"1,234 5,678,901", `"1,234","5,678,901"`, "1,234\t5,678,901", "1234, 5678901", "1 234;5 678 901", "1'234 5'678'901",
			"1_234 5_678_901", "1\u202F234 5\u202F678\u202F901", "1234;5.678.901", "1,234 56,78,901", `"1,234.00","5,678,901.00"`, "1.234,00;5.678.901,00",
		},
		"15 240;":                 {"15 240", "15, 240", "15  240"},
		"1000000000000000000 20;": {"1e18 2e1"},
		"18446744073709551616 9999999999999999999;": {"18446744073709551616 9999999999999999999"},
	} {
		for _, line := range lines {
			for _, before := range []string{"", "1 1\n"} {
				got, err := pairsOf(before + line + "\n")
				if got != strings.ReplaceAll(before, "\n", ";")+want || err != nil {
					t.Errorf("%q: got %q, %v; want %q", before+line, got, err, want)
				}
			}
		}
	}
}

func TestShapesOfAFile(t *testing.T) {
	for _, input := range []string{
		"sep=;\na;b\n34;12\n;\n15;240\n",
		"Euclid's Game, UVa 10368\nExported March 5, 2024\n=====\npile 1,pile 2\n34,12\n15,240\n",
		"Table 1,,\n,,\np1,p2,\n34,12,\n15,240,\n0 0",
		",a,b\n0,34,12\n1,15,240\n",
		"\ta\tb\n0\t34\t12\n1\t15\t240\n",
		"\"\",\"x\",\"y\"\n\"1\",34,12\n\"2\",15,240\n",
		"#,x,y\n1,34,12\n2,15,240\n0,0\n",
		"note,A,B,winner\n\"big, first\",34,12,Stan\nsee #2,15,240,\n",
		"id,a,b\n1,34,12\n1b,15,240\n#Total,49,252\n,0,0\n",
		"| a | b |\n|---|---|\n| 34 | 12 |\n| 15 | 240 |\n",
		"a,b\n34,12\n\uFEFFa,b\n15,240\n",
		"# 1 2\n2,\n34,12\n15,240\n0,0\n",
		"Version,3\na,b\n34,12\n15,240\n",
		"Exported March 5, 2024\n34,12\n15,240\n",
		"Input\n2\n\n34 12\r\r\n15 240\r\r\n",
		"```text\n34 12\n15 240\n```\n",
		"34 12\n15 240\n0 0\nSample Output\n\x00",
	} {
		if got, err := pairsOf(input); got != "34 12;15 240;" || err != nil {
			t.Errorf("%q: got %q, %v", input, got, err)
		}
	}
	for _, input := range []string{"", "\n", "0 0", "0\n", "a,b\n0,0\n"} {
		if got, err := pairsOf(input); got != "" || err != nil {
			t.Errorf("%q: got %q, %v", input, got, err)
		}
	}
}

func TestBadInputNamesLineAndCause(t *testing.T) {
	for input, want := range map[string]string{
		"1 1\n\n1.5 24":                  `line 3: "1.5" is not a whole number`,
		"1 1\r\r1,5;24":                  `line 3: "1,5" is not a whole number`,
		"1 1\r\r\n1,5 24":                `line 2: "1,5" is not a whole number`,
		"1 1\r\n−15 24":                  "line 2: the game needs two positive numbers, got -15 and 24",
		"5 0":                            "line 1: the game needs two positive numbers",
		"1 1\n15":                        `line 2: expected two numbers, found only "15"`,
		"1,1\n15,":                       "line 2: expected two numbers",
		"15 24 7":                        "line 1: expected two numbers, found 3",
		"15 240\t7":                      "line 1: expected two numbers, found 3",
		"1,234,567":                      "line 1: expected two numbers, found 3",
		"1.23457E+18 24":                 `line 1: "1.23457E+18" may have been rounded`,
		"1E+18;24":                       "may have been rounded",
		"1,23457E+18;24":                 "may have been rounded",
		"1234567890123456768.0 3":        "may have been rounded",
		"1.000 24":                       "may be a decimal",
		"1,000;24":                       "may be a decimal",
		"34,000 1234,000":                "may be a decimal",
		"1 1\n1,234":                     `line 2: the separator changes, so "1,234" on line 2 may be one number or two`,
		"1,234\n1 1":                     `line 2: the separator changes, so "1,234" on line 1`,
		"1;1\n1 234;":                    `line 2: the separator changes, so "1 234;" on line 2`,
		"1,1\n\"1,234\",":                `line 2: expected two numbers, found only "1234"`,
		"34 l2":                          `line 1: "l2" is not a number; if this line is a title`,
		"l5 24\n1 1":                     `line 1: "l5" is not a number`,
		"abc 12\n1 1":                    `line 1: "abc" is not a number`,
		"0x10 0x20\n1 1":                 `line 1: "0x10" is not a number`,
		"NaN,12\n1,1":                    `line 1: "NaN" is not a number`,
		"a=34 b=12\n1 1":                 `line 1: "a=34" is not a number`,
		"Case 1: 34 12\n1 1":             `line 1: "Case" is not a number`,
		"1,1\n#N/A,12":                   `line 2: "#N/A" is not a number`,
		"1,1\n#####,12":                  `line 2: "#####" is not a number`,
		"1 1\n10² 3":                     `line 2: "10²" is not a number`,
		"1 1\n10^9 3":                    `line 2: "10^9" is not a number`,
		"1 1\nabc def":                   `line 2: "abc" is not a number`,
		"1,1\n-,-":                       `line 2: "-" is not a number`,
		"3\n1 1\n1 1":                    "line 1: a single number is the count of pairs, here 3, but the input has 2",
		"1\n1 1\n1 1":                    "line 3: more pairs than the count of 1 on line 1",
		"id,x,y\n1,34":                   "line 2: expected 3 columns",
		"id,a,b\n1,,12":                  `line 2: "" is not a number`,
		"id,a,b\n1,34,12\nTotal,34,12":   "line 3: this looks like a row of totals",
		"id,a,b\n1,34,12\n,34,12":        "line 3: this looks like a row of totals",
		"#;a;b\n1;34;12\nSumme;34;12":    "line 3: this looks like a row of totals",
		"a,b,x\n3,1,\n3,1,Grand total:":  "line 3: this looks like a row of totals",
		"only words\nhere":               "line 2: the input ends with no pair of numbers",
		"a,b\n,1\n15,24":                 `line 2: expected two numbers, found only "1"`,
		"a,b\n1,\n15,24":                 `line 2: expected two numbers, found only "1"`,
		"a\tb\n\t1\n15\t24":              `line 2: expected two numbers, found only "1"`,
		"a,b\nTBD,12\n15,24":             `line 2: "TBD" is not a number`,
		"Unknown;12\n\n15;24":            `line 1: "Unknown" is not a number`,
		"a: 34, b: 12\n15 24":            `line 1: "a:" is not a number`,
		"x1=34 x2=12\n15 24":             `line 1: "x1=34" is not a number`,
		"PK\x03\x04":                     "line 1: this is not text",
		"1 1e99999999999999999999":       "passes the limit of 1000000 digits",
		"1 1\n1 " + digits(maxDigits+1):  `line 2: "` + digits(40) + `…" passes the limit`,
		"1 1\n1 " + digits(maxLineBytes): "line 2: longer than the limit of 4 MiB",
	} {
		if _, err := run(t, strings.NewReader(input)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", quoted(input), err, want)
		}
	}
}

func digits(n int) string { return strings.Repeat("7", n) }

func TestFibonacciPairsAlternate(t *testing.T) {
	var in, want strings.Builder
	for a, b, i := big.NewInt(1), big.NewInt(2), 0; i < 1000; a, b, i = b, new(big.Int).Add(a, b), i+1 {
		fmt.Fprintln(&in, a, b)
		want.WriteString([]string{"Stan wins\n", "Ollie wins\n"}[i%2])
	}
	if out, err := run(t, strings.NewReader(in.String())); out != want.String() || err != nil {
		t.Errorf("wrong verdicts, %v", err)
	}
}

func TestVerdictsComeAtOnceAndACancelEndsTheWait(t *testing.T) {
	in, keys := io.Pipe()
	screen, out := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- Run(ctx, in, out) }()
	replies := bufio.NewReader(screen)
	for _, turn := range [][2]string{{"1 2\n", "Stan wins\n"}, {"15 24\r", "Ollie wins\n"}, {"\n25 7\n15", "Stan wins\n"}} {
		if _, err := io.WriteString(keys, turn[0]); err != nil {
			t.Fatal(err)
		}
		if reply, err := replies.ReadString('\n'); reply != turn[1] {
			t.Fatalf("%q: got %q, %v", turn[0], reply, err)
		}
	}
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after a cancel", err)
	}
}

func TestAFailedReadJudgesNoHalfLine(t *testing.T) {
	broken := errors.New("disk on fire")
	out, err := run(t, io.MultiReader(strings.NewReader("34 12\n15 2"), iotest.ErrReader(broken)))
	if out != "Stan wins\n" || !errors.Is(err, broken) {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestAFailedWriteIsReported(t *testing.T) {
	screen, out := io.Pipe()
	if err := screen.Close(); err != nil {
		t.Fatal(err)
	}
	if err := Run(t.Context(), strings.NewReader("34 12\n0 0\n"), out); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func randomPairs(n int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var text []byte
	for range n {
		text = fmt.Appendln(text, 1+random.Int64N(1<<63-1), 1+random.Int64N(1<<63-1))
	}
	return text
}

func TestPlainPairsAllocateNothing(t *testing.T) {
	const n = 50_000
	text := randomPairs(n)
	allocations := testing.AllocsPerRun(1, func() {
		if err := Run(t.Context(), bytes.NewReader(text), io.Discard); err != nil {
			t.Error(err)
		}
	})
	if allocations > n/100 {
		t.Errorf("%v allocations for %d pairs", allocations, n)
	}
}

// Any input gives verdicts and at most one short error, however it is cut into
// reads; and the quick reader of a line agrees with the thorough one.
func FuzzRun(f *testing.F) {
	for _, data := range samples(f) {
		f.Add(data)
	}
	f.Add([]byte(",a,b\n0,\"1,234.0\",1e3 # x\n"))
	f.Add([]byte(` "18446744073709551609" , 012 `))
	verdicts := regexp.MustCompile(`^((Stan|Ollie) wins\n)*$`)
	hugeExponent := regexp.MustCompile(`e\d{5}`)
	f.Fuzz(func(t *testing.T, data []byte) {
		if hugeExponent.Match(data) {
			return // right, but slow
		}
		out, err := run(t, bytes.NewReader(data))
		if !verdicts.MatchString(out) || err != nil && (!strings.Contains(err.Error(), "line") || len(err.Error()) > 600) {
			t.Fatalf("got %q, %v", out, err)
		}
		if slow, slowErr := run(t, iotest.OneByteReader(bytes.NewReader(data))); slow != out || fmt.Sprint(err) != fmt.Sprint(slowErr) {
			t.Fatalf("got %q, %v at once but %q, %v by bytes", out, err, slow, slowErr)
		}
		if a, b, _, ok := plainPair(data); ok {
			if r, err := readLine(string(data)); err != nil || strings.Join(r.numbers, " ") != fmt.Sprint(a, b) {
				t.Fatalf("plainPair gives %d %d, readLine %v, %v", a, b, r.numbers, err)
			}
		}
	})
}

func BenchmarkMillionPairs(b *testing.B) {
	text := randomPairs(1_000_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if err := Run(b.Context(), bytes.NewReader(text), io.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
