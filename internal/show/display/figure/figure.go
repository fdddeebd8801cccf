// Package figure describes charts, lays them out, and draws them as text.
//
// It uses only the standard library, and a Figure survives JSON, so that a
// compiled script can hand one to another process to be drawn as an image.
package figure

import (
	"encoding/json"
	"math"
	"math/big"
	"strconv"
)

// Limits on what a Figure may hold.
const (
	MaxSeries = 21    // as many as can be told apart
	MaxValue  = 1e300 // leaves room for the arithmetic of axes
)

// A Figure is a chart of either some series or one heat map.
type Figure struct {
	Title  string
	X, Y   Axis
	Series []Series
	Heat   []Numbers // Heat[x][y]; columns may differ in length
	// Least, if set, says what a heat map's least value means, and makes it stand out.
	Least string
	// Height, if set, names the third coordinate of some points that a heat map
	// shows by colour. Its gaps are then places with no point.
	Height string
	// Mirrored makes the x of series grow to the left, as in a thermograph.
	Mirrored bool
}

// An Axis says how one coordinate is shown.
type Axis struct {
	Label string
	Log   bool
}

// A Series is a line through some points, or the points alone.
type Series struct {
	Name   string
	X, Y   Numbers // of one length; a nil X counts from 0
	Points bool
	// XBase and YBase, if set, are added to X and Y. They keep apart integers
	// that are too large and too close for a float64 to.
	XBase, YBase *big.Int
}

// A Format is a kind of image file, named by its extension.
type Format string

// The formats that a Renderer must know.
const (
	PNG Format = "png"
	SVG Format = "svg"
)

// The size of an image in CSS pixels. A PNG has Density times as many each way.
const (
	Width, Height = 576, 384
	Density       = 2
)

// A Renderer draws figures as images.
type Renderer interface {
	Draw(f Figure, format Format) ([]byte, error)
}

// Numbers are coordinates. One that is not finite is a gap, and null in JSON.
type Numbers []float64

// MarshalJSON implements json.Marshaler.
func (ns Numbers) MarshalJSON() ([]byte, error) {
	if ns == nil {
		return []byte("null"), nil
	}
	b := []byte{'['}
	for i, n := range ns {
		if i > 0 {
			b = append(b, ',')
		}
		if finite(n) {
			b = strconv.AppendFloat(b, n, 'g', -1, 64)
		} else {
			b = append(b, "null"...)
		}
	}
	return append(b, ']'), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (ns *Numbers) UnmarshalJSON(b []byte) error {
	var values []*float64
	if err := json.Unmarshal(b, &values); err != nil || values == nil {
		return err
	}
	*ns = make(Numbers, len(values))
	for i, v := range values {
		(*ns)[i] = math.NaN()
		if v != nil {
			(*ns)[i] = *v
		}
	}
	return nil
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
