package exact

import (
	"errors"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"reflect"
	"slices"
)

// A Type is one row of the table of exact types: all that the checker and the
// lowering know of a type T that has operators.
type Type struct {
	Name string       // as users type it
	Go   reflect.Type // T
	// Integer is set if go/types should take T for an integer type, which can
	// index, shift and be ranged over. It takes any other row for a float type.
	Integer bool
	// Ordered is set if < is a total order, so that cmp.Ordered includes T.
	Ordered bool
	// Binary holds a func(x, y T) T for each arithmetic operator, and a
	// func(x, y T) bool for each comparison, == and != included.
	Binary map[token.Token]any
	// Unary holds a func(x T) T for each operator but +.
	Unary map[token.Token]any
	// Conversions holds a func(From) To for each conversion to or from T. The
	// other side is an earlier row, int64, uint64, float64 or float32. A row
	// must convert from Int; it takes constants such as 0.5 if it converts from Rat.
	Conversions []any

	underlying *types.Basic
}

var (
	rows        []*Type
	conversions = map[[2]reflect.Type]any{} // by From and To
)

// Register adds a row. It may be called only while packages are initialised.
func Register(t *Type) {
	kind := types.UntypedFloat
	if t.Integer {
		kind = types.UntypedInt
	}
	t.underlying = unbounded(kind)
	for _, convert := range t.Conversions {
		signature := reflect.TypeOf(convert)
		conversions[[2]reflect.Type{signature.In(0), signature.Out(0)}] = convert
	}
	rows = append(rows, t)
}

// unbounded returns a typed copy of "untyped int" or "untyped float", which holds
// constants of any size exactly. With the original under a named type, go/types
// would let its values be assigned to variables of any type at all.
func unbounded(kind types.BasicKind) *types.Basic {
	basic := *types.Typ[kind]
	info := reflect.ValueOf(&basic).Elem().FieldByName("info")
	*(*types.BasicInfo)(info.Addr().UnsafePointer()) &^= types.IsUntyped
	return &basic
}

// Types returns the rows, Int first.
func Types() []*Type { return slices.Clip(rows) }

// TypeOf returns the row of a run-time type, or nil.
func TypeOf(t reflect.Type) *Type {
	for _, row := range rows {
		if row.Go == t {
			return row
		}
	}
	return nil
}

// Of returns the row of a type as the checker sees it, or nil. A type declared
// as "type Money Rat" has the row of Rat.
func Of(t types.Type) *Type {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		for _, row := range rows {
			if named.Underlying() == row.underlying {
				return row
			}
		}
	}
	return nil
}

// Underlying is what go/types has as the underlying type of T.
func (t *Type) Underlying() *types.Basic { return t.underlying }

// Conversion returns the func(From) To that converts between two types, or nil.
func Conversion(from, to reflect.Type) any { return conversions[[2]reflect.Type{from, to}] }

// WidensTo reports whether a T becomes a value of the other row where the two
// meet: whether that row is a later one that converts from T.
func (t *Type) WidensTo(other *Type) bool {
	return slices.Index(rows, t) < slices.Index(rows, other) && Conversion(t.Go, other.Go) != nil
}

// Constant returns a numeric constant as a T.
func (t *Type) Constant(c constant.Value) (x any, err error) {
	switch value := constant.Val(constant.ToInt(c)).(type) {
	case int64:
		x = FromInt64(value)
	case *big.Int:
		if value.BitLen() > MaxBits {
			return nil, fmt.Errorf("this constant has more than %d bits, the limit of an Int", MaxBits)
		}
		x = FromBig(value)
	default:
		fraction, isExact := constant.Val(constant.ToFloat(c)).(*big.Rat)
		if !isExact {
			return nil, errors.New("this constant is too long to be exact; compute it from variables")
		}
		x = RatFromBig(fraction)
	}
	if reflect.TypeOf(x) == t.Go {
		return x, nil
	}
	convert := Conversion(reflect.TypeOf(x), t.Go)
	if convert == nil || t.Integer {
		return nil, fmt.Errorf("the constant %v is not an integer, so it is no %s", x, t.Name)
	}
	defer func() { // the conversion may Fail, as that of 0.1 to a GameValue does
		if failure := recover(); failure != nil {
			x, err = nil, fmt.Errorf("%v", failure)
		}
	}()
	return reflect.ValueOf(convert).Call([]reflect.Value{reflect.ValueOf(x)})[0].Interface(), nil
}
