package guess

import (
	"flag"
	"math/big"
	"os"
	"strconv"
	"strings"
	"testing"
)

var (
	heldOut    = flag.Int("held", 6, "for BenchmarkOEIS, how many of the last terms to hold out")
	oeisSample = flag.String("oeis", "", "for BenchmarkOEIS, a file with a line for each sequence: its name, first index and terms, separated by tabs")
)

// BenchmarkOEIS scores guesses on the last terms of each sequence, which they have not seen.
// With -v it lists them.
func BenchmarkOEIS(b *testing.B) {
	if *oeisSample == "" {
		b.Skip("it needs -oeis FILE")
	}
	score := map[string]float64{"right": 0, "wrong": 0}
	for line := range strings.Lines(string(must(os.ReadFile(*oeisSample)))) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Split(strings.TrimSpace(line), "\t")
		first, terms := must(strconv.Atoi(fields[1])), parse(fields[2])
		f := must(Terms{Values: terms[:len(terms)-*heldOut], First: first}.Formula(b.Context()))
		verdict := "none"
		for i := len(terms) - *heldOut; i < len(terms) && f.Found && verdict != "wrong"; i++ {
			verdict = "right"
			if got, err := f.At(b.Context(), big.NewInt(int64(first+i))); err != nil || got.Cmp(terms[i]) != 0 {
				verdict = "wrong"
			}
		}
		if score[verdict]++; testing.Verbose() {
			b.Log(fields[0], verdict, strings.ReplaceAll(f.String(), "\n", "; "))
		}
	}
	for verdict, count := range score {
		b.ReportMetric(count, verdict)
	}
}

func parse(list string) (terms []*big.Int) {
	for text := range strings.SplitSeq(list, ",") {
		term, _ := new(big.Int).SetString(strings.TrimSpace(text), 10)
		terms = append(terms, term)
	}
	return terms
}
