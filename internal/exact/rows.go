package exact

import (
	"go/token"
	"reflect"
)

func init() {
	Register(&Type{
		Name: "Int", Go: reflect.TypeFor[Int](), Integer: true, Ordered: true,
		Binary: ordered(Cmp, map[token.Token]any{
			token.ADD: Add, token.SUB: Sub, token.MUL: Mul, token.QUO: Quo, token.REM: Rem,
			token.AND: And, token.OR: Or, token.XOR: Xor, token.AND_NOT: AndNot, token.SHL: Lsh, token.SHR: Rsh,
		}),
		Unary: map[token.Token]any{token.SUB: Neg, token.XOR: Not},
		Conversions: []any{
			FromInt64, FromUint64, FromFloat, ToFloat64, ToFloat32,
			func(x Int) int64 { return ToInt64(x, 64, "int64") },
			func(x Int) uint64 { return ToUint64(x, 64, "uint64") },
		},
	})
	Register(&Type{
		Name: "Rat", Go: reflect.TypeFor[Rat](), Ordered: true,
		Binary: ordered(CmpRat, map[token.Token]any{token.ADD: addRat, token.SUB: subRat, token.MUL: mulRat, token.QUO: quoRat}),
		Unary:  map[token.Token]any{token.SUB: negRat},
		Conversions: []any{
			ratFromFloat, ratToFloat64, ratToFloat32,
			func(n Int) Rat { return Rat{num: n} },
			func(n int64) Rat { return Rat{num: FromInt64(n)} },
			func(n uint64) Rat { return Rat{num: FromUint64(n)} },
			func(r Rat) Int { return Quo(r.num, r.Den()) },
		},
	})
	Register(&Type{
		Name: "Mod", Go: reflect.TypeFor[Mod](),
		Binary: map[token.Token]any{
			token.ADD: addMod, token.SUB: subMod, token.MUL: mulMod, token.QUO: QuoMod,
			token.EQL: equalMod, token.NEQ: func(x, y Mod) bool { return !equalMod(x, y) },
		},
		Unary: map[token.Token]any{token.SUB: negMod},
		Conversions: []any{
			Residue,
			func(n Int) Mod { return reduce(n, Int{}) },
			func(n int64) Mod { return Mod{residue: uint64(n)} },
			func(n uint64) Mod { return reduce(FromUint64(n), Int{}) },
			func(x Mod) float64 { return ToFloat64(Residue(x)) },
			func(x Mod) float32 { return ToFloat32(Residue(x)) },
		},
	})
}

// ordered adds the six comparisons to the operators of a totally ordered type.
func ordered[T comparable](compare func(x, y T) int, operators map[token.Token]any) map[token.Token]any {
	operators[token.EQL] = func(x, y T) bool { return x == y }
	operators[token.NEQ] = func(x, y T) bool { return x != y }
	operators[token.LSS] = func(x, y T) bool { return compare(x, y) < 0 }
	operators[token.LEQ] = func(x, y T) bool { return compare(x, y) <= 0 }
	operators[token.GTR] = func(x, y T) bool { return compare(x, y) > 0 }
	operators[token.GEQ] = func(x, y T) bool { return compare(x, y) >= 0 }
	return operators
}
