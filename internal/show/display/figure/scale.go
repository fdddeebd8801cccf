package figure

import (
	"math"
	"strconv"
	"strings"
)

// A Tick is a labelled place on an axis, which runs from 0 to 1.
type Tick struct {
	At    float64
	Label string
}

// An extent gathers the range of some values.
type extent struct {
	low, high  float64
	count      int
	fractional bool
}

func (e *extent) add(v float64) {
	if e.count == 0 || v < e.low {
		e.low = v
	}
	if e.count == 0 || v > e.high {
		e.high = v
	}
	e.count++
	e.fractional = e.fractional || v != math.Trunc(v)
}

// A scale maps values to places from 0 to 1.
type scale struct {
	low, high float64 // exponents of ten on a log scale
	log       bool
	whole     bool // ticks go only on integers
}

// newScale spans e, with a margin given as a fraction of it at each end.
func newScale(e extent, log bool, margin float64) scale {
	s := scale{e.low, e.high, log, !e.fractional}
	if e.count == 0 {
		s.low, s.high = 0, 1
	} else if log {
		s.low, s.high = math.Log10(e.low), math.Log10(e.high)
	}
	size := max(math.Abs(s.low), math.Abs(s.high))
	pad := (s.high - s.low) * margin
	if log && s.high-s.low <= 1e-9 {
		pad = 0.5
	} else if s.high-s.low <= max(size*1e-13, 1/MaxValue) { // too narrow for distinct ticks
		if pad = size / 10; s.whole || pad < 1/MaxValue {
			pad = max(pad, 1)
		}
	}
	s.low, s.high = s.low-pad, s.high+pad
	if log {
		s.high = min(s.high, 308)
	}
	return s
}

func (s scale) place(v float64) float64 {
	if s.log {
		v = math.Log10(v)
	}
	return (v - s.low) / (s.high - s.low)
}

// ticks returns round values on the scale: no more than about most, and fewer
// if their labels together would pass room characters.
func (s scale) ticks(most, room int) []Tick {
	for ; ; most-- {
		ticks := s.logTicks(most)
		if len(ticks) < 2 {
			ticks = s.evenTicks(most)
		}
		width := 0
		for _, t := range ticks {
			width = max(width, len(t.Label)+2)
		}
		if width*len(ticks) <= room || most <= 2 {
			return ticks
		}
	}
}

func (s scale) evenTicks(most int) []Tick {
	low, high := s.low, s.high
	if s.log {
		low, high = math.Pow(10, low), math.Pow(10, high)
	}
	factor, exponent := roundStep((high - low) / float64(most))
	if s.whole && exponent < 0 {
		factor, exponent = 1, 0
	}
	step := decimal(factor, exponent)
	size := max(math.Abs(low), math.Abs(high))
	var ticks []Tick
	for i := range most + 2 {
		v := decimal((int64(math.Floor(low/step))+int64(i))*factor, exponent)
		if at := s.place(v); at < -1e-9 || at > 1+1e-9 || math.IsNaN(at) {
			continue
		} else if size >= 1e7 || size < 1e-3 {
			ticks = append(ticks, Tick{at, scientific(v)})
		} else {
			ticks = append(ticks, Tick{at, strconv.FormatFloat(v, 'f', max(0, -exponent), 64)})
		}
	}
	return ticks
}

func (s scale) logTicks(most int) []Tick {
	if !s.log || s.high-s.low < 1 {
		return nil
	}
	multiples, stride := []int64{1}, 1
	if decades := s.high - s.low; decades*3 <= float64(most)+1 {
		multiples = []int64{1, 2, 5}
	} else if decades > float64(most) {
		stride = int(decimal(roundStep(decades / float64(most))))
	}
	var ticks []Tick
	for exponent := int(math.Floor(s.low)); float64(exponent) <= s.high; exponent++ {
		for _, m := range multiples {
			v := decimal(m, exponent)
			if at := s.place(v); exponent%stride != 0 || at < 0 || at > 1 {
				continue
			} else if (s.high >= 5 || s.low < -4) && exponent != 0 {
				ticks = append(ticks, Tick{at, scientific(v)})
			} else {
				ticks = append(ticks, Tick{at, strconv.FormatFloat(v, 'f', -1, 64)})
			}
		}
	}
	return ticks
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that is at least x.
func roundStep(x float64) (factor int64, exponent int) {
	exponent = int(math.Floor(math.Log10(max(x, 1e-305))))
	for _, factor := range []int64{1, 2, 5} {
		if decimal(factor, exponent) >= x {
			return factor, exponent
		}
	}
	return 1, exponent + 1
}

// decimal is the float nearest to digits·10^exponent, so it prints without noise.
func decimal(digits int64, exponent int) float64 {
	v, _ := strconv.ParseFloat(strconv.FormatInt(digits, 10)+"e"+strconv.Itoa(exponent), 64) // ±Inf if too large
	return v
}

// plain writes v in full, unless it is very large or very small.
func plain(v float64) string {
	if size := math.Abs(v); size >= 1e7 || size < 1e-3 {
		return scientific(v)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// scientific writes v as one types it in a cell: 1.5e9.
func scientific(v float64) string {
	if v == 0 {
		return "0"
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', -1, 64), "e")
	n, _ := strconv.Atoi(exponent)
	return mantissa + "e" + strconv.Itoa(n)
}
