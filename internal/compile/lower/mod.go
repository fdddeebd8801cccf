package lower

import (
	"reflect"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A Mod that has met no modulus equals one that has, though their bytes differ.

// equalWithMods lowers x == y for arrays or structs that hold a Mod.
func (f *function) equalWithMods(x, y value) value {
	equal := f.temp(boolType)
	f.callExact(equal, exact.EqualAt(f.typeOf(x.typ)), f.addressOfCopy(x), f.addressOfCopy(y))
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
		f.b.CallValue(f.b.Constant(reflect.ValueOf(exact.CheckKeyAt(t))), []vm.Slot{f.addressOfCopy(key).slot}, nil)
		return key
	}
	settled := f.temp(key.typ)
	f.callExact(settled, modKey, f.assignable(m, anyType), key)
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
