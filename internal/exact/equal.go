package exact

import (
	"iter"
	"reflect"
	"unsafe"
)

// Go's == and maps go by a value's bytes. Those are the number, except in a Mod
// that has met no modulus: the zero Mod must equal Mod(0, 7). So the lowering
// calls these functions wherever a Mod is within an operand of == or a map's key.

var modType = reflect.TypeFor[Mod]()

// HoldsMod reports whether t is Mod, or an array or a struct with a Mod in it.
func HoldsMod(t reflect.Type) bool {
	switch {
	case t == modType:
		return true
	case t.Kind() == reflect.Array:
		return HoldsMod(t.Elem())
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			if HoldsMod(field.Type) {
				return true
			}
		}
	}
	return false
}

// parts calls visit with the type and offset of each Mod, and of each largest part with none,
// in a value of type t at the given offset.
func parts(t reflect.Type, offset uintptr, visit func(reflect.Type, uintptr)) {
	switch {
	case t == modType || !HoldsMod(t):
		visit(t, offset)
	case t.Kind() == reflect.Array:
		for i := range uintptr(t.Len()) {
			parts(t.Elem(), offset+i*t.Elem().Size(), visit)
		}
	default:
		for field := range t.Fields() {
			if field.Name != "_" {
				parts(field.Type, offset+field.Offset, visit)
			}
		}
	}
}

// EqualAt returns == for two variables of a type that HoldsMod.
func EqualAt(t reflect.Type) func(x, y unsafe.Pointer) bool {
	type part struct {
		typ    reflect.Type
		offset uintptr
	}
	var all []part
	parts(t, 0, func(t reflect.Type, offset uintptr) { all = append(all, part{t, offset}) })
	return func(x, y unsafe.Pointer) bool {
		for _, p := range all {
			a, b := unsafe.Add(x, p.offset), unsafe.Add(y, p.offset)
			if p.typ == modType && !equalMod(*(*Mod)(a), *(*Mod)(b)) ||
				p.typ != modType && !reflect.NewAt(p.typ, a).Elem().Equal(reflect.NewAt(p.typ, b).Elem()) {
				return false
			}
		}
		return true
	}
}

// CheckKeyAt returns a function that fails unless each Mod in a variable of type t has a modulus.
func CheckKeyAt(t reflect.Type) func(key unsafe.Pointer) {
	var offsets []uintptr
	parts(t, 0, func(t reflect.Type, offset uintptr) {
		if t == modType {
			offsets = append(offsets, offset)
		}
	})
	return func(key unsafe.Pointer) {
		for _, offset := range offsets {
			if x := *(*Mod)(unsafe.Add(key, offset)); x.Modulus().small == 0 {
				failAsKey(x)
			}
		}
	}
}

func failAsKey(x Mod) {
	failf("a Mod in a map's key needs a modulus, and this %s has met none; write Mod(%[1]s, m)", Brief(Residue(x)))
}

// IsSettledKey reports that KeyAmong would return x, whatever the map holds.
func IsSettledKey(x Mod) bool { return x.modulus != 0 && x.residue != 0 }

// KeyAmong returns the key that stands for x in a map with the given keys, among
// which the zero Mod may be. That is the only key that may lack a modulus; any
// other integer takes the modulus of the keys that are there.
func KeyAmong(x Mod, keys iter.Seq[Mod], hasZero bool) Mod {
	if x.Modulus().small == 0 {
		for key := range keys {
			if key != (Mod{}) {
				x = reduce(Residue(x), key.Modulus())
				break
			}
		}
	}
	switch isZero := Residue(x).small == 0; {
	case isZero && hasZero:
		return Mod{}
	case !isZero && x.Modulus().small == 0:
		failAsKey(x)
	}
	return x
}
