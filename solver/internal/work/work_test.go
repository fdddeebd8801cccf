package work

import (
	"slices"
	"testing"

	"github.com/bezout-lab/bezout/solver/progress"
)

func TestLongWorkIsReportedFromItsStart(t *testing.T) {
	var got []float64
	m := NewMeter(progress.With(t.Context(), func(_ string, fraction float64) { got = append(got, fraction) }), "", 1e15)
	for _, cycles := range []float64{1e9, 1e9, 5e14, 1e6, 1e15} {
		m.Add(cycles)
	}
	if m.Close(); !slices.Equal(got, []float64{0, 0.5, 0.999, 1}) {
		t.Errorf("got %v", got)
	}
}
