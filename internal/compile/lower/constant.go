package lower

import (
	"go/constant"
	"go/types"
	"reflect"

	"github.com/bezout-lab/bezout/internal/exact"
)

type constantKey struct {
	typ  reflect.Type
	text string
}

// constant returns c as a value of type t. No arithmetic on constants is left to yaegi.
func (f *function) constant(c constant.Value, t types.Type) value {
	v := reflect.New(f.typeOf(t)).Elem()
	if c != nil {
		setConstant(v, c, t)
	}
	key := constantKey{typ: v.Type()}
	if c != nil {
		key.text = c.ExactString()
	}
	if _, ok := f.constants[key]; !ok {
		f.constants[key] = f.b.Constant(v)
	}
	return value{f.constants[key], t}
}

func (f *function) zero(t types.Type) value { return f.constant(nil, t) }

func (f *function) integer(n int, t types.Type) value {
	return f.constant(constant.MakeInt64(int64(n)), t)
}

func (f *function) boolean(b bool, t types.Type) value { return f.constant(constant.MakeBool(b), t) }

func setConstant(v reflect.Value, c constant.Value, t types.Type) {
	// rounded gives the nearest float of the type's precision, and never -0.
	rounded := func(c constant.Value, single bool) float64 {
		x, _ := constant.Float64Val(c)
		if single {
			y, _ := constant.Float32Val(c)
			x = float64(y)
		}
		return x + 0
	}
	switch {
	case isExact(t):
		x, err := exact.Of(t).Constant(c)
		if err != nil {
			refuse("%v", err)
		}
		v.Set(reflect.ValueOf(x))
	case is(t, types.IsBoolean):
		v.SetBool(constant.BoolVal(c))
	case is(t, types.IsString):
		v.SetString(constant.StringVal(c))
	case is(t, types.IsUnsigned):
		n, _ := constant.Uint64Val(constant.ToInt(c))
		v.SetUint(n)
	case is(t, types.IsInteger):
		n, _ := constant.Int64Val(constant.ToInt(c))
		v.SetInt(n)
	case is(t, types.IsFloat):
		v.SetFloat(rounded(constant.ToFloat(c), v.Kind() == reflect.Float32))
	default:
		single := v.Kind() == reflect.Complex64
		v.SetComplex(complex(rounded(constant.Real(c), single), rounded(constant.Imag(c), single)))
	}
}
