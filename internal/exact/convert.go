package exact

import (
	"math"
	"math/big"
)

// FromInt64 converts v.
func FromInt64(v int64) Int { return Int{small: v} }

// FromInt converts v.
func FromInt(v int) Int { return FromInt64(int64(v)) }

// FromUint64 converts v.
func FromUint64(v uint64) Int { return fromDouble(0, v, false) }

// FromBig copies z. It fails on nil, and past MaxBits.
func FromBig(z *big.Int) Int {
	if z == nil {
		failf("cannot convert a nil *big.Int to Int")
	}
	if z.IsInt64() {
		return Int{small: z.Int64()}
	}
	checkSize(int64(z.BitLen()))
	return adopt(room(len(z.Bits())).Set(z))
}

// FromFloat truncates f towards zero. It fails on NaN and infinities.
func FromFloat(f float64) Int {
	if math.Abs(f) < 1<<63 {
		return Int{small: int64(f)}
	}
	if math.IsNaN(f) || math.IsInf(f, 0) {
		failf("cannot convert %v to Int", f)
	}
	z, _ := big.NewFloat(f).Int(nil)
	return adopt(z)
}

// FromWholeFloat converts a float that stands for an integer: a whole one, below
// 2^53 in size. (2^53 + 1 rounds to 2^53.) It fails on any other.
func FromWholeFloat(f float64) Int {
	if f != math.Trunc(f) || math.IsInf(f, 0) {
		failf("%v is not an integer", f)
	}
	if math.Abs(f) >= 1<<53 {
		failf("the float %v is beyond 2^53, so it may have been rounded: use a constant or an Int, as in n := Int(1e18)", f)
	}
	return Int{small: int64(f)}
}

// Int64 returns x and true if it fits, else the nearest int64 and false.
func Int64(x Int) (int64, bool) { return x.small, x.big == "" }

// Uint64 returns x and true if it fits, else 0 and false.
func Uint64(x Int) (uint64, bool) {
	if magnitude, fits := oneWord(x); fits && x.small >= 0 {
		return magnitude, true
	}
	return 0, false
}

// oneWord returns the magnitude of x, if that is below 2^64.
func oneWord(x Int) (magnitude uint64, fits bool) {
	if x.big == "" {
		return abs64(x.small), true
	}
	return uint64(x.words()[0]), len(x.big) == wordBytes
}

// ToInt64 converts x to the signed type of the given size and name, or fails.
func ToInt64(x Int, bits int, typeName string) int64 {
	v, ok := Int64(x)
	if spare := 64 - bits; !ok || v<<spare>>spare != v {
		failToFit(x, typeName)
	}
	return v
}

// ToUint64 converts x to the unsigned type of the given size and name, or fails.
func ToUint64(x Int, bits int, typeName string) uint64 {
	v, ok := Uint64(x)
	if !ok || v>>bits != 0 {
		failToFit(x, typeName)
	}
	return v
}

// ToFloat64 is the float64 nearest to x. It fails on overflow.
func ToFloat64(x Int) float64 {
	if x.big == "" {
		return float64(x.small)
	}
	f, _ := new(big.Float).SetInt(x.view()).Float64()
	if math.IsInf(f, 0) {
		failToFit(x, "float64")
	}
	return f
}

// ToFloat32 is the float32 nearest to x. It fails on overflow.
func ToFloat32(x Int) float32 {
	if x.big == "" {
		return float32(x.small)
	}
	f, _ := new(big.Float).SetInt(x.view()).Float32()
	if math.IsInf(float64(f), 0) {
		failToFit(x, "float32")
	}
	return f
}

func failToFit(x Int, typeName string) {
	failf("%s does not fit in %s", Brief(x), typeName)
}
