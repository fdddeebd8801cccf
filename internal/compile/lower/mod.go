package lower

import (
	"reflect"

	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// A Mod that has met no modulus equals one that has, though their bytes differ.

// equalWithMods lowers x == y for arrays or structs that hold a Mod.
func (f *function) equalWithMods(x, y value) value {
	equal := f.temp(boolType)
	f.apply("equal with Mods", exact.EqualAt(f.typeOf(x.typ)), equal.slot, f.addressOfCopy(x).slot, f.addressOfCopy(y).slot)
	return equal
}

func (f *function) addressOfCopy(x value) value {
	variable := f.fresh(x.typ)
	f.b.Move(variable.slot, x.slot)
	return f.convert(f.address(variable), pointerType)
}

// keyIn returns what the map m must be given for key.
func (f *function) keyIn(m, key value) value {
	switch t := f.typeOf(m.typ).Key(); {
	case !exact.HoldsMod(t):
		return key
	case exact.TypeOf(t) == nil:
		f.apply("check key with Mods", exact.CheckKeyAt(t), ir.None, f.addressOfCopy(key).slot)
		return key
	}
	settled := f.temp(key.typ)
	f.apply("key for a Mod", modKey, settled.slot, f.assignable(m, anyType).slot, key.slot)
	return settled
}

func modKey(table any, key exact.Mod) exact.Mod {
	if exact.IsSettledKey(key) {
		return key
	}
	m := reflect.ValueOf(table)
	defer task.ClaimMap(m.UnsafePointer(), task.Reading).Release(task.Reading)
	keys := func(yield func(exact.Mod) bool) {
		m.Seq()(func(k reflect.Value) bool { return yield(k.Interface().(exact.Mod)) })
	}
	return exact.KeyAmong(key, keys, m.MapIndex(reflect.ValueOf(exact.Mod{})).IsValid())
}
