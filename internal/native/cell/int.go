package cell

import (
	"fmt"
	"reflect"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// The first field of an Int is its value, saturated to int64. Well inside that
// range the second is empty, so the commonest operators need no call.

// An intOperator gives the first field of its result if the operands' are below 2^bits in size.
type intOperator struct {
	fn     reflect.Value
	bits   int
	result string // of x and y
}

var intOperators = []intOperator{
	{reflect.ValueOf(exact.Add), 61, "x + y"},
	{reflect.ValueOf(exact.Sub), 61, "x - y"},
	{reflect.ValueOf(exact.Mul), 31, "x * y"},
	{reflect.ValueOf(exact.Quo), 62, "x / y"},
	{reflect.ValueOf(exact.Rem), 62, "x % y"},
	{reflect.ValueOf(exact.And), 62, "x & y"},
	{reflect.ValueOf(exact.Cmp), 61, "sign(x - y)"},
	{reflect.ValueOf(exact.FromInt64), 62, "x"},
}

var intType = reflect.TypeFor[exact.Int]()

// shortenInt does an OpApply itself if it is one of those, and else leaves it to slowly.
func (f *function) shortenInt(op vm.Op, slowly string) string {
	for _, operator := range intOperators {
		if operator.fn.Pointer() != reflect.ValueOf(op.Detail).Pointer() {
			continue
		}
		operands := f.all(op.In)
		for i, s := range op.In {
			if f.layout(s) == f.layouts.of(intType) {
				operands[i] += ".F0"
			}
		}
		result := operator.result
		if f.layout(op.Out[0]) == f.layouts.of(intType) {
			result = fmt.Sprintf("%s{F0: %s}", f.layout(op.Out[0]), result)
		}
		return fmt.Sprintf("if x, y := %s, %s; uint64(x+1<<%d|(y+1<<%[3]d))>>(%[3]d+1) == 0 { %s = %s } else { %s }",
			operands[0], operands[len(operands)-1], operator.bits, f.at(op.Out[0]), result, slowly)
	}
	return slowly
}

// smallInt returns the value of v, if it is an Int with an empty second field.
func smallInt(v reflect.Value) (int64, bool) {
	if !v.IsValid() || v.Type() != intType {
		return 0, false
	}
	return v.Field(0).Int(), v.Field(1).IsZero()
}
