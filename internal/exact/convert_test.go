package exact

import (
	"math"
	"math/big"
	"strconv"
	"testing"
)

func TestIntegerConversions(t *testing.T) {
	for _, z := range append(samples(200, 90), big.NewInt(127), big.NewInt(128), big.NewInt(-129), big.NewInt(256)) {
		x := FromBig(z)
		for _, bits := range []int{8, 16, 32, 64} {
			if want, err := strconv.ParseInt(z.String(), 10, bits); err != nil {
				wantFailure(t, z.String()+" does not fit in T", func() { ToInt64(x, bits, "T") })
			} else if ToInt64(x, bits, "T") != want || FromInt64(want) != x {
				t.Errorf("%v and int%d convert wrongly", z, bits)
			}
			if want, err := strconv.ParseUint(z.String(), 10, bits); err != nil {
				wantFailure(t, "does not fit", func() { ToUint64(x, bits, "T") })
			} else if ToUint64(x, bits, "T") != want || FromUint64(want) != x {
				t.Errorf("%v and uint%d convert wrongly", z, bits)
			}
		}
	}
}

func TestFloatConversions(t *testing.T) {
	for _, z := range samples(500, 1500) {
		x := FromBig(z)
		if want, err := strconv.ParseFloat(z.String(), 64); err != nil {
			wantFailure(t, "does not fit in float64", func() { ToFloat64(x) })
		} else if ToFloat64(x) != want || FromFloat(want).String() != strconv.FormatFloat(want, 'f', 0, 64) {
			t.Errorf("%v and float64 convert wrongly", z)
		}
		if want, err := strconv.ParseFloat(z.String(), 32); err != nil {
			wantFailure(t, "does not fit in float32", func() { ToFloat32(x) })
		} else if ToFloat32(x) != float32(want) {
			t.Errorf("float32(%v) = %v", z, ToFloat32(x))
		}
	}
	if FromFloat(-2.9) != FromInt(-2) || FromWholeFloat(1-1<<53) != FromInt(1-1<<53) {
		t.Error("small floats convert wrongly")
	}
	wantFailure(t, "cannot convert NaN", func() { FromFloat(math.NaN()) })
	wantFailure(t, "cannot convert -Inf", func() { FromFloat(math.Inf(-1)) })
	wantFailure(t, "2.5 is not an integer", func() { FromWholeFloat(2.5) })
	wantFailure(t, "NaN is not an integer", func() { FromWholeFloat(math.NaN()) })
	wantFailure(t, "beyond 2^53", func() { FromWholeFloat(1<<53 + 1) })
}

func TestBigIsCopied(t *testing.T) {
	z := new(big.Int).Lsh(big.NewInt(1), 100)
	x := FromBig(z)
	z.SetInt64(1)
	x.Big().SetInt64(2)
	if BitLen(x) != 101 {
		t.Errorf("x changed to %v", x)
	}
	wantFailure(t, "nil", func() { FromBig(nil) })
}
