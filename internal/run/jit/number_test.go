package jit

import (
	"fmt"
	"go/token"
	"maps"
	"math"
	"math/big"
	"math/bits"
	"math/cmplx"
	"reflect"
	"slices"
	"testing"
	"unicode"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

var boolType = reflect.TypeFor[bool]()

func binary[X, Y integer | float](op token.Token, x, y domain, overflow ir.Overflow, want func(X, Y) X) operation {
	return operation{
		op.String(), x, y, x.Type,
		func(b *ir.Builder, dst, x, y ir.Slot) { b.Binary(dst, x, op, y, overflow) },
		func(x, y word) word { return wordOf(want(from[X](x), from[Y](y))) },
	}
}

func unary[T integer | float](op token.Token, x domain, overflow ir.Overflow, want func(T) T) operation {
	return operation{
		"unary " + op.String(), x, domain{}, x.Type,
		func(b *ir.Builder, dst, x, _ ir.Slot) { b.Unary(dst, op, x, overflow) },
		func(x, _ word) word { return wordOf(want(from[T](x))) },
	}
}

// arithmetic returns what integers and floats share.
func arithmetic[T integer | float](d, divisors domain, overflow ir.Overflow) []operation {
	return []operation{
		unary(token.SUB, d, overflow, func(x T) T { return -x }),
		binary(token.ADD, d, d, overflow, func(x, y T) T { return x + y }),
		binary(token.SUB, d, d, overflow, func(x, y T) T { return x - y }),
		binary(token.MUL, d, d, overflow, func(x, y T) T { return x * y }),
		binary(token.QUO, d, divisors, overflow, func(x, y T) T { return x / y }),
	}
}

// setIf sets dst to whether x op y.
func setIf(b *ir.Builder, dst, x ir.Slot, op token.Token, y ir.Slot) {
	yes, no, end := b.NewLabel(), b.NewLabel(), b.NewLabel()
	if op == token.NEQ { // as lowering does
		b.Compare(x, token.EQL, y, no, yes)
	} else {
		b.Compare(x, op, y, yes, no)
	}
	b.Mark(yes)
	b.Move(dst, constant(b, true))
	b.Jump(end)
	b.Mark(no)
	b.Move(dst, constant(b, false))
	b.Mark(end)
}

func comparisons[T integer | float](d domain) (operations []operation) {
	for op, want := range map[token.Token]func(x, y T) bool{
		token.EQL: func(x, y T) bool { return x == y }, token.NEQ: func(x, y T) bool { return x != y },
		token.LSS: func(x, y T) bool { return x < y }, token.LEQ: func(x, y T) bool { return x <= y },
		token.GTR: func(x, y T) bool { return x > y }, token.GEQ: func(x, y T) bool { return x >= y },
	} {
		operations = append(operations, operation{
			op.String(), d, d, boolType,
			func(b *ir.Builder, dst, x, y ir.Slot) { setIf(b, dst, x, op, y) },
			func(x, y word) word { return truth(want(from[T](x), from[T](y))) },
		})
	}
	return operations
}

var counts = domainOf[uint64](0, 1, 6, 7, 8, 15, 16, 31, 32, 62, 63, 64, 65, 256, 1<<32, 1<<63, math.MaxUint64)

func shiftLeft[T integer](overflow ir.Overflow) operation {
	return binary(token.SHL, integers[T](), counts, overflow, func(x T, n uint64) T { return x << n })
}

func testIntegers[T integer](t *testing.T) {
	d, divisors := integers[T](), integers[T](7, -7, 10, -8, 1e9+7)
	test(t, arithmetic[T](d, divisors, ir.Unchecked)...)
	test(t, comparisons[T](d)...)
	test(t,
		unary(token.XOR, d, ir.Unchecked, func(x T) T { return ^x }),
		binary(token.REM, d, divisors, ir.Unchecked, func(x, y T) T { return x % y }),
		binary(token.AND, d, d, ir.Unchecked, func(x, y T) T { return x & y }),
		binary(token.OR, d, d, ir.Unchecked, func(x, y T) T { return x | y }),
		binary(token.XOR, d, d, ir.Unchecked, func(x, y T) T { return x ^ y }),
		binary(token.AND_NOT, d, d, ir.Unchecked, func(x, y T) T { return x &^ y }),
		shiftLeft[T](ir.Unchecked),
		binary(token.SHR, d, counts, ir.Unchecked, func(x T, n uint64) T { return x >> n }),
		binary(token.SHR, d, domainOf[uint8](0, 7, 64, 255), ir.Unchecked, func(x T, n uint8) T { return x >> n }),
		operation{"% and == 0", d, divisors, boolType, func(b *ir.Builder, dst, x, y ir.Slot) {
			rest := b.Local(d.Type)
			b.Binary(rest, x, token.REM, y, ir.Unchecked)
			setIf(b, dst, rest, token.EQL, constant(b, T(0)))
		}, func(x, y word) word { return truth(T(x)%T(y) == 0) }},
	)
}

func TestIntegerOperators(t *testing.T) {
	testIntegers[int8](t)
	testIntegers[int16](t)
	testIntegers[int32](t)
	testIntegers[int64](t)
	testIntegers[uint8](t)
	testIntegers[uint16](t)
	testIntegers[uint32](t)
	testIntegers[uint64](t)
}

func TestFloatOperators(t *testing.T) {
	single, double := floats[float32](), floats[float64]()
	test(t, slices.Concat(
		arithmetic[float32](single, single, ir.Unchecked), comparisons[float32](single),
		arithmetic[float64](double, double, ir.Unchecked), comparisons[float64](double),
	)...)
}

func TestComplexOperators(t *testing.T) {
	values := []complex128{0, 1i, complex(0.1, 0.3), complex(-1.0/3, 0.7), complex(1e300, -1e300), complex(1e-300, 3), cmplx.Inf()}
	for op, want := range map[token.Token]func(x, y complex128) complex128{
		token.ADD: func(x, y complex128) complex128 { return x + y }, token.SUB: func(x, y complex128) complex128 { return x - y },
		token.MUL: func(x, y complex128) complex128 { return x * y }, token.QUO: func(x, y complex128) complex128 { return x / y },
	} {
		b, typ := ir.NewBuilder(op.String(), ir.User), reflect.TypeFor[complex128]()
		dst := b.Local(typ)
		b.Result(dst)
		b.Binary(dst, b.Param(typ), op, b.Param(typ), ir.Unchecked)
		compiled := define(newRuntime(t), b).Interface().(func(x, y complex128) complex128)
		interpreted := define(new(vm.Runtime), b).Interface().(func(x, y complex128) complex128)
		for _, x := range values {
			for _, y := range values {
				if got, want := fmt.Sprint(compiled(x, y)), fmt.Sprint(want(x, y)); got != want || got != fmt.Sprint(interpreted(x, y)) {
					t.Errorf("%v %s %v = %s, and interpreted %v, want %s", x, op, y, got, interpreted(x, y), want)
				}
			}
		}
	}
}

// A multiplier that is slightly wrong shows first beside the largest multiples of the divisor.
func testDivisionByConstants[T int64 | uint64](t *testing.T) {
	divisors := []T{5, 6, 7, 9, 10, 11, 12, 14, 25, 100, 641, 998244353, 1e9 + 7, 67280421310721, 1e18}
	for log := range 64 {
		divisors = append(divisors, 1<<log, 1<<log+1, 2<<log-1, T(0x9E3779B97F4A7C15&(uint64(2)<<log-1))|1<<log)
	}
	var forms []form
	for _, size := range divisors {
		for _, d := range []T{size, -size} {
			var xs []word
			for _, edge := range []uint64{0, uint64(d), 1<<63 - 1, 1 << 63, 1<<64 - 1} {
				multiple := T(edge) / d * d
				xs = append(xs, edge, word(multiple-1), word(multiple), word(multiple+1))
			}
			forms = append(forms, form{xs: xs, ys: []word{word(d)}, yConstant: true})
		}
	}
	for _, o := range []operation{
		binary(token.QUO, domainOf[T](), domainOf[T](), ir.Unchecked, func(x, y T) T { return x / y }),
		binary(token.REM, domainOf[T](), domainOf[T](), ir.Unchecked, func(x, y T) T { return x % y }),
	} {
		for some := range slices.Chunk(forms, 64) {
			o.each(t, newRuntime(t), some, o.compare)
		}
	}
}

func TestDivisionByConstants(t *testing.T) {
	testDivisionByConstants[int64](t)
	testDivisionByConstants[uint64](t)
}

func conversion[F, T integer | float](d domain) operation {
	to := reflect.TypeFor[T]()
	return operation{
		to.String(), d, domain{}, to,
		func(b *ir.Builder, dst, x, _ ir.Slot) { b.Convert(dst, x) },
		func(x, _ word) word { return wordOf(T(from[F](x))) },
	}
}

// A float that is out of an integer's range must give what it does in Go on this processor.
func conversionsFrom[F integer | float](d domain) []operation {
	return []operation{
		conversion[F, int8](d), conversion[F, int16](d), conversion[F, int32](d), conversion[F, int64](d), conversion[F, int](d),
		conversion[F, uint8](d), conversion[F, uint16](d), conversion[F, uint32](d), conversion[F, uint64](d), conversion[F, uintptr](d),
		conversion[F, float32](d), conversion[F, float64](d),
	}
}

func TestConversions(t *testing.T) {
	// These two would be rounded twice, and wrongly, on a way to float32 through float64.
	const awkward, awkwardUnsigned = 1<<60 + 1<<36 + 1, -1<<63 + 1<<39 + 1
	test(t, slices.Concat(
		conversionsFrom[int8](integers[int8]()), conversionsFrom[int16](integers[int16]()),
		conversionsFrom[int32](integers[int32]()), conversionsFrom[int](integers[int](awkward)),
		conversionsFrom[uint8](integers[uint8]()), conversionsFrom[uint16](integers[uint16]()),
		conversionsFrom[uint32](integers[uint32]()), conversionsFrom[uint](integers[uint](awkward, awkwardUnsigned, -1<<63+1025)),
		conversionsFrom[float32](floats[float32]()), conversionsFrom[float64](floats[float64]()),
	)...)
}

func TestIntrinsics(t *testing.T) {
	library := map[string]any{
		"math.Sqrt": math.Sqrt, "math.Abs": math.Abs, "math.Float64bits": math.Float64bits, "math.Float64frombits": math.Float64frombits,
		"math/bits.Mul64": bits.Mul64, "math/bits.Add64": bits.Add64, "math/bits.Sub64": bits.Sub64,
		"math.Floor": math.Floor, "math.Ceil": math.Ceil, "math.Trunc": math.Trunc, "math/bits.Div64": bits.Div64,
		"math.Inf": math.Inf, "math.IsNaN": math.IsNaN, "unicode.ToLower": unicode.ToLower, "unicode.ToUpper": unicode.ToUpper,
		"unicode.IsDigit": unicode.IsDigit, "unicode.IsLetter": unicode.IsLetter, "unicode.IsSpace": unicode.IsSpace,
		"unicode.IsLower": unicode.IsLower, "unicode.IsUpper": unicode.IsUpper,
	}
	for name, family := range map[string][5]any{
		"Len":           {bits.Len, bits.Len8, bits.Len16, bits.Len32, bits.Len64},
		"OnesCount":     {bits.OnesCount, bits.OnesCount8, bits.OnesCount16, bits.OnesCount32, bits.OnesCount64},
		"LeadingZeros":  {bits.LeadingZeros, bits.LeadingZeros8, bits.LeadingZeros16, bits.LeadingZeros32, bits.LeadingZeros64},
		"TrailingZeros": {bits.TrailingZeros, bits.TrailingZeros8, bits.TrailingZeros16, bits.TrailingZeros32, bits.TrailingZeros64},
		"RotateLeft":    {bits.RotateLeft, bits.RotateLeft8, bits.RotateLeft16, bits.RotateLeft32, bits.RotateLeft64},
	} {
		for i, suffix := range []string{"", "8", "16", "32", "64"} {
			library["math/bits."+name+suffix] = family[i]
		}
	}
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(intrinsics)), maps.Keys(instructions)) {
		if library[name] == nil {
			t.Errorf("%s has no test", name)
			continue
		}
		fn := reflect.ValueOf(library[name])
		for i := range fn.Type().NumOut() {
			switch {
			case fn.Type().NumIn() < 3:
				test(t, libraryCall(name, fn, i, 0))
			case name == "math/bits.Div64":
				test(t, libraryCall(name, fn, i, math.MaxUint64))
			default:
				test(t, libraryCall(name, fn, i, 0))
				test(t, libraryCall(name, fn, i, 1))
			}
		}
	}
}

// libraryCall is result i of fn. If that has three parameters, the last is given.
func libraryCall(name string, fn reflect.Value, i int, last uint64) operation {
	t, n := fn.Type(), fn.Type().NumIn()
	domains := []domain{
		integers[uint](), integers[uint8](), integers[uint16](), integers[uint32](), integers[uint64](), floats[float64](),
		integers[int](8, 32, 63, 64, 65), integers[rune]('\t', ' ', '0', '9', '@', 'A', 'Z', 'a', 'z', 127, 'é', 'Ω', '٣'),
	}
	domainOfParam := func(j int) domain {
		return domains[slices.IndexFunc(domains, func(d domain) bool { return d.Type == t.In(j) })]
	}
	o := operation{name: name, x: domainOfParam(0), result: t.Out(i)}
	if n >= 2 {
		o.y = domainOfParam(1)
	}
	o.emit = func(b *ir.Builder, dst, x, y ir.Slot) {
		results := locals(b, slices.Collect(t.Outs()))
		b.CallLibrary(name, fn, []ir.Slot{x, y, constant(b, last)}[:n], results)
		b.Move(dst, results[i])
	}
	o.want = func(x, y word) (result word) {
		out := fn.Call([]reflect.Value{valueOf(t.In(0), x), valueOf(t.In(min(1, n-1)), y), reflect.ValueOf(last)}[:n])[i]
		if out.CanInt() {
			return word(out.Int())
		}
		reflect.NewAt(o.result, reflect.ValueOf(&result).UnsafePointer()).Elem().Set(out)
		return result
	}
	return o
}

// overflowOf returns the report that o owes on x and y, by math/big, or "".
func overflowOf(o operation, overflow ir.Overflow, x, y word) string {
	a, b, exact := big.NewInt(int64(x)), big.NewInt(int64(y)), new(big.Int)
	text := "%[1]d " + o.name + " %[2]d"
	switch o.name {
	case "unary -":
		text, exact = "-(%[1]d)", exact.Neg(a)
	case "+":
		exact.Add(a, b)
	case "-":
		exact.Sub(a, b)
	case "*":
		exact.Mul(a, b)
	case "/":
		if y != 0 {
			exact.Quo(a, b)
		}
	case "<<":
		if b.SetUint64(y); overflow == ir.Checked || y >= word(o.x.Bits()) {
			exact.Lsh(a, uint(min(y, 64)))
		}
	}
	if exact.IsInt64() && !o.x.OverflowInt(exact.Int64()) {
		return ""
	}
	return fmt.Sprintf("integer overflow: "+text+" does not fit in %[3]v", a, b, o.x.Type)
}

func testOverflow(t *testing.T, o operation, overflow ir.Overflow) {
	// As an error, every overflow is reported.
	r := newRuntime(t)
	r.Overflow = func(_ token.Pos, message string) { panic(message) }
	o.each(t, r, o.forms(), func(pos token.Pos, x, y word, got outcome) string {
		if want := overflowOf(o, overflow, x, y); want == "" {
			return o.compare(pos, x, y, got)
		} else if got.panic != want {
			return fmt.Sprintf("got %#v, want %q", got, want)
		}
		return ""
	})

	// As a warning, only the first at each position is, and the result is Go's.
	reports, owed := map[token.Pos]string{}, map[token.Pos]string{}
	r = newRuntime(t)
	r.Overflow = func(pos token.Pos, message string) { reports[pos] += message }
	o.each(t, r, o.forms(), func(pos token.Pos, x, y word, got outcome) string {
		if owed[pos] == "" {
			owed[pos] = overflowOf(o, overflow, x, y)
		}
		if reports[pos] != owed[pos] {
			return fmt.Sprintf("the warnings are %q, want %q", reports[pos], owed[pos])
		}
		return o.compare(pos, x, y, got)
	})
}

// testOverflows tries also the two numbers whose squares are on either side of T's limit.
func testOverflows[T signed](t *testing.T, root int64) {
	for _, o := range append(arithmetic[T](integers[T](root, -root-1), integers[T](), ir.Checked), shiftLeft[T](ir.Checked)) {
		testOverflow(t, o, ir.Checked)
	}
	testOverflow(t, shiftLeft[T](ir.CountChecked), ir.CountChecked)
}

func TestOverflowIsReportedJustWhenTheResultIsNotExact(t *testing.T) {
	testOverflows[int8](t, 11)
	testOverflows[int16](t, 181)
	testOverflows[int32](t, 46340)
	testOverflows[int](t, 3037000499)
}
