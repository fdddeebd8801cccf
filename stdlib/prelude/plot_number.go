package prelude

import (
	"math"
	"math/big"
	"reflect"

	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/internal/show/display/figure"
)

// A plotColumn is one coordinate of some points. If they are integers too large
// and too close for a float64 to tell apart, its values are their distances from base.
type plotColumn struct {
	values figure.Numbers
	base   *big.Int
}

// floats returns the values with the base added.
func (c plotColumn) floats() figure.Numbers {
	if c.base != nil {
		base, _ := c.base.Float64()
		for i := range c.values {
			c.values[i] += base
		}
	}
	return c.values
}

func plotNumbers(n int, at func(int) reflect.Value) plotColumn {
	task.Reserve(int64(n), 8)
	c := plotColumn{values: make(figure.Numbers, n)}
	for i := range c.values {
		if i%4096 == 0 {
			task.ExitIfStopped()
		}
		v := at(i)
		x := plotNumber(v)
		if i == 0 && math.Abs(x) >= 1<<53 {
			c.base = new(big.Int).Set(plotInteger(v))
		}
		if c.base != nil {
			if distance := new(big.Int).Sub(plotInteger(v), c.base); distance.BitLen() < c.base.BitLen()-20 {
				c.values[i], _ = distance.Float64()
				continue
			}
			c = plotColumn{values: c.floats()}
		}
		c.values[i] = x
	}
	return c
}

// plotInteger is v if that is an integer, and otherwise 0, which is close to no base.
func plotInteger(v reflect.Value) *big.Int {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch {
	case v.CanInt():
		return big.NewInt(v.Int())
	case v.CanUint():
		return new(big.Int).SetUint64(v.Uint())
	}
	if n, ok := display.BigInt(v); ok {
		return n
	}
	return new(big.Int)
}

func plotNumber(v reflect.Value) (x float64) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch {
	case v.Kind() == reflect.Bool:
		if v.Bool() {
			return 1
		}
	case v.CanInt():
		return float64(v.Int())
	case v.CanUint():
		return float64(v.Uint())
	case v.CanFloat():
		if x = v.Float(); math.IsInf(x, 0) {
			return x
		}
	case !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil():
		task.Failf("plot: want numbers, got nil")
	default:
		x = plotBigNumber(v)
	}
	if math.Abs(x) > figure.MaxValue {
		task.Failf("plot: a value is beyond ±1e300; plot its logarithm instead")
	}
	return x
}

func plotBigNumber(v reflect.Value) (x float64) {
	if n, ok := display.BigInt(v); ok {
		x, _ = n.Float64()
		return x
	}
	switch n := v.Interface().(type) {
	case Rat:
		x, _ = n.Big().Float64()
	case *big.Rat:
		x, _ = n.Float64()
	case *big.Float:
		x, _ = n.Float64()
	default:
		task.Failf("plot: want numbers, got %s", v.Type())
	}
	return x
}
