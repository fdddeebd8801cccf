package prelude

import (
	"go/token"
	"math/big"
	"reflect"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/solver/partizan"
)

func init() {
	exact.Register(&exact.Type{
		Name: "GameValue", Go: reflect.TypeFor[GameValue](),
		Binary: map[token.Token]any{
			token.ADD: GameValue.plus,
			token.SUB: func(v, w GameValue) GameValue { return v.plus(w.negative()) },
			token.MUL: GameValue.times,
			token.QUO: GameValue.over,
			token.EQL: func(v, w GameValue) bool { return v == w },
			token.NEQ: func(v, w GameValue) bool { return v != w },
			token.LEQ: GameValue.lessEq,
			token.GEQ: func(v, w GameValue) bool { return w.lessEq(v) },
			token.LSS: func(v, w GameValue) bool { return v != w && v.lessEq(w) },
			token.GTR: func(v, w GameValue) bool { return v != w && w.lessEq(v) },
		},
		Unary: map[token.Token]any{token.SUB: GameValue.negative},
		Conversions: []any{
			func(n Int) GameValue { return numberValue(new(big.Rat).SetInt(n.Big())) },
			func(n int64) GameValue { return numberValue(big.NewRat(n, 1)) },
			func(n uint64) GameValue { return numberValue(new(big.Rat).SetUint64(n)) },
			func(r Rat) GameValue { return numberValue(r.Big()) },
			func(v GameValue) Rat { return exact.RatFromBig(v.number("be converted")) },
			func(v GameValue) float64 { x, _ := v.number("be converted").Float64(); return x },
			GameValue.integer,
		},
	})
}

func numberValue(x *big.Rat) GameValue {
	value, err := partizan.Number(x)
	return checkedValue("GameValue", value, err)
}

// number fails if v is none, and says what only a number can do.
func (v GameValue) number(can string) *big.Rat {
	x := v.value.Rat()
	if x == nil {
		task.Failf("the game %.60s is not a number, so it cannot %s", v, can)
	}
	return x
}

func (v GameValue) integer() Int {
	x := v.number("be converted")
	if !x.IsInt() {
		task.Failf("the game %.60s is not an integer; Rat(v) converts any number", v)
	}
	return exact.FromBig(x.Num())
}

func (v GameValue) negative() GameValue { return GameValue{v.value.Neg()} }

func (v GameValue) plus(w GameValue) GameValue {
	sum, err := v.value.Add(gameContext(), w.value)
	return checkedValue("a sum of games", sum, err)
}

func (v GameValue) lessEq(w GameValue) bool {
	holds, err := v.value.LessEq(gameContext(), w.value)
	checkNamed("a comparison of games", err)
	return holds
}

// times multiplies two numbers, or adds up copies of a game by doubling.
func (v GameValue) times(w GameValue) (product GameValue) {
	if v.value.Rat() == nil {
		v, w = w, v
	}
	n := v.value.Rat()
	if x := w.value.Rat(); n != nil && x != nil {
		return numberValue(x.Mul(x, n))
	} else if n == nil || !n.IsInt() {
		task.Failf("cannot multiply the games %.60s and %.60s: one must be an integer, or both numbers", v, w)
	} else if n.Sign() < 0 {
		n, w = n.Neg(n), w.negative()
	}
	for bit := n.Num().BitLen() - 1; bit >= 0; bit-- {
		if product = product.plus(product); n.Num().Bit(bit) == 1 {
			product = product.plus(w)
		}
	}
	return product
}

func (v GameValue) over(w GameValue) GameValue {
	x, y := v.number("be divided"), w.number("divide")
	if y.Sign() == 0 {
		task.Failf("division by zero")
	}
	return numberValue(x.Quo(x, y))
}
