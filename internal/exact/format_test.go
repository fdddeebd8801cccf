package exact

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/big"
	"math/rand"
	"strings"
	"testing"
)

func formats(verbs string) []string {
	var all []string
	for set := range 1 << 5 {
		flags := ""
		for i, flag := range "+-# 0" {
			if set>>i&1 == 1 {
				flags += string(flag)
			}
		}
		for _, size := range []string{"", "3", "30", "70", ".0", ".25", "40.25"} {
			for _, verb := range verbs {
				all = append(all, "%"+flags+size+string(verb))
			}
		}
	}
	return all
}

// asBig formats any Int as one beyond int64 is formatted.
type asBig Int

func (x asBig) Format(s fmt.State, verb rune) {
	_, _ = io.WriteString(s, formatDigits(Int(x), s, verb))
}

func TestFormatAsInt(t *testing.T) {
	for _, format := range formats("bcdoOqxXUv") {
		for _, v := range []int64{0, 7, -7, 0x1f600, math.MaxInt64, math.MinInt64} {
			want := fmt.Sprintf(format, v)
			if got := fmt.Sprintf(format, FromInt64(v)); got != want {
				t.Errorf("%s of %d is %q, want %q", format, v, got, want)
			}
			if got := fmt.Sprintf(format, asBig(FromInt64(v))); v != 0 && !strings.ContainsAny(format, "cqU") && got != want {
				t.Errorf("%s of big %d is %q, want %q", format, v, got, want)
			}
		}
	}
	x := FromUint64(math.MaxUint64)
	format := "%d %#[1]x %[1]U %[1]c %25[1]v"
	if got, want := fmt.Sprintf(format, x), fmt.Sprintf(format, uint64(math.MaxUint64)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := fmt.Sprintf("%s %.2f", FromInt(5), FromInt(6)); got != "5 %!f(Int=6)" {
		t.Errorf("got %s", got)
	}
}

func randomText(r *rand.Rand, pieces ...string) string {
	var text string
	for range r.Intn(6) {
		text += pieces[r.Intn(len(pieces))]
	}
	return text
}

func TestParseAsBig(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for range 50000 {
		text := randomText(r, "-", "+", "0", "0x", "0B", "0o", "_", "1", "7", "9", "f", " ", "é", strings.Repeat("10", 40))
		want, ok := new(big.Int).SetString(text, 0)
		if got, err := Parse(text); ok != (err == nil) || ok && got != FromBig(want) {
			t.Fatalf("Parse(%q) = %v, %v, want %v", text, got, err, want)
		}
	}
}

func TestScanAsInt(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for range 50000 {
		text := randomText(r, "-", "+", "0", "0x", "0b", "_", "1", "7", "9", "f", " ", "\n", ",")
		format := []string{"%v%s", "%d%s", "%x%s", "%b%s", "%o%s", "%2d%s"}[r.Intn(6)]
		var x Int
		var v int
		var ourRest, rest string
		got, ourErr := fmt.Sscanf(text, format, &x, &ourRest)
		want, err := fmt.Sscanf(text, format, &v, &rest)
		if got == 0 && want == 2 && format == "%v%s" && rest[0] == '9' {
			continue // an int takes 019 for 1, and leaves the 9
		}
		if got != want || x != FromInt(v) || ourRest != rest || (ourErr == nil) != (err == nil) {
			t.Fatalf("%q by %s: %v %q (%v), want %v %q (%v)", text, format, x, ourRest, ourErr, v, rest, err)
		}
	}
	var x, y Int
	if n, err := fmt.Sscan("-123456789012345678901234567890\n", &x, &y); n != 1 || err != io.EOF || x.String() != "-123456789012345678901234567890" {
		t.Errorf("got %d, %v, %v", n, err, x)
	}
}

func TestJSON(t *testing.T) {
	const text = `{"-100000000000000000000":100000000000000000001,"7":0}`
	var m map[Int]Int
	if err := json.Unmarshal([]byte(text), &m); err != nil {
		t.Fatal(err)
	}
	if got, _ := json.Marshal(m); string(got) != text {
		t.Errorf("got %s", got)
	}
	if err := json.Unmarshal([]byte("2.5"), new(Int)); err == nil {
		t.Error("2.5 was accepted")
	}
}

func TestScanReadsWholeDecimals(t *testing.T) {
	for text, want := range map[string]string{
		"1e9": "1000000000", "-2E+3 7": "-2000", "1.5e9": "1500000000", "120e-1": "12", "2.0": "2", "0x1e9": "489", "7,8": "7",
		"1e30": "1" + strings.Repeat("0", 30), "2.5": "", "1e-3": "", "1e": "", "1e999999999": "", "09": "", "1e99999999999999999999": "",
	} {
		var x Int
		if _, err := fmt.Sscan(text, &x); (err != nil) != (want == "") || err == nil && x.String() != want {
			t.Errorf("%q is read as %v, %v", text, x, err)
		}
	}
	var x, y, z Int
	_, err := fmt.Sscanf("1e9 3.4", "%d %d.%d", &x, &y, &z)
	if got := fmt.Sprint(x, y, z, err); got != "1000000000 3 4 <nil>" {
		t.Errorf("%%d gives %s", got)
	}
	if err := json.Unmarshal([]byte("1e3"), &x); err != nil || x != FromInt(1000) {
		t.Errorf("JSON gives %v, %v", x, err)
	}
}
