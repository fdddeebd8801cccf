package rtype

import (
	"fmt"
	"reflect"
	"runtime"
	"sync"
	"time"
	"unsafe"
)

// Supported fails if the Go release that built this binary lays out its types
// in another way than this package expects.
var Supported = sync.OnceValue(func() error {
	// Compiled named types of each kind, whose descriptors are known to end in uncommon.
	type (
		pointer *int
		slice   []int
		array   [2]int
		channel chan int
		table   map[int]int
		call    func()
	)
	ok := true
	for _, t := range []reflect.Type{
		reflect.TypeFor[pointer](), reflect.TypeFor[slice](), reflect.TypeFor[array](), reflect.TypeFor[channel](),
		reflect.TypeFor[table](), reflect.TypeFor[call](), reflect.TypeFor[time.Time](), reflect.TypeFor[time.Month](),
		reflect.TypeFor[fmt.Stringer](),
	} {
		h, methods := headerOf(t), t.NumMethod()
		if t.Kind() == reflect.Interface {
			methods = 0
		}
		ok = ok && h.size == t.Size() && reflect.Kind(h.kind) == t.Kind() && h.flags&flagNamed != 0 &&
			int(h.uncommon().exported) == methods && uintptr(h.uncommon().methodsAt) >= unsafe.Sizeof(uncommon{})
	}
	n := 0
	v := reflect.ValueOf(&n).Elem()
	ok = ok && At(v.Type(), unsafe.Pointer(&n)) == *(*Ref)(unsafe.Pointer(&v)) &&
		IsDirect(reflect.TypeOf(&n)) && !IsDirect(reflect.TypeOf(n))
	if !ok {
		return fmt.Errorf("built with %s, whose type layout is not supported; build with Go 1.26", runtime.Version())
	}
	return nil
})
