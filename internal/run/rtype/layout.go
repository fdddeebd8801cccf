package rtype

import (
	"fmt"
	"reflect"
	"runtime"
	"sync"
	"time"
	"unsafe"
)

// testedRelease is the newest Go release that the tests have run on.
const testedRelease = "go1.27.5"

// descriptorSizes is where uncommon starts in a descriptor of each kind. The
// sizes change between Go releases, so they are measured: every type named in
// this package has an uncommon that starts with the same package path.
var descriptorSizes = func() (sizes [reflect.UnsafePointer + 1]uintptr) {
	type (
		scalar    int
		pointer   *int
		slice     []int
		array     [2]int
		channel   chan int
		table     map[int]int
		function  func()
		record    struct{ _ int }
		behaviour interface{ Do() }
	)
	const start, longest = unsafe.Sizeof(header{}), 32 * wordSize
	for kind := range sizes {
		sizes[kind] = start
	}
	pkgPathAt := func(t reflect.Type, at uintptr) offset { return (*uncommon)(unsafe.Add(Descriptor(t), at)).pkgPath }
	ours := pkgPathAt(reflect.TypeFor[scalar](), start)
	for _, t := range []reflect.Type{
		reflect.TypeFor[pointer](), reflect.TypeFor[slice](), reflect.TypeFor[array](), reflect.TypeFor[channel](),
		reflect.TypeFor[table](), reflect.TypeFor[function](), reflect.TypeFor[record](), reflect.TypeFor[behaviour](),
	} {
		size := start + wordSize
		for size < longest && pkgPathAt(t, size) != ours {
			size += wordSize
		}
		sizes[t.Kind()] = size
	}
	return sizes
}()

// Supported fails if the Go release that built this binary lays out its types
// in another way than this package expects.
var Supported = sync.OnceValue(func() error {
	if !descriptorsAgree() || !valuesAgree() {
		return unsupported(runtime.Version())
	}
	return nil
})

func unsupported(release string) error {
	return fmt.Errorf("built with %s, whose type layout is not supported; in the checkout, run: GOTOOLCHAIN=%s go install ./cmd/repl",
		release, testedRelease)
}

// descriptorsAgree compares our reading of other packages' types with reflect's.
func descriptorsAgree() bool {
	type table map[string]bool
	for _, t := range []reflect.Type{
		reflect.TypeFor[table](), reflect.TypeFor[time.Time](), reflect.TypeFor[time.Month](), reflect.TypeFor[fmt.Stringer](),
	} {
		h, methods := headerOf(t), t.NumMethod()
		if t.Kind() == reflect.Interface {
			methods = 0
		}
		if h.size != t.Size() || reflect.Kind(h.kind) != t.Kind() || h.flags&flagNamed == 0 ||
			int(h.uncommon().exported) != methods || uintptr(h.uncommon().methodsAt) < unsafe.Sizeof(uncommon{}) {
			return false
		}
	}
	return descriptorSizes[reflect.Struct] == unsafe.Sizeof(structDescriptor{}) &&
		descriptorSizes[reflect.Interface] == unsafe.Sizeof(interfaceDescriptor{})
}

func valuesAgree() bool {
	n := 0
	v := reflect.ValueOf(&n).Elem()
	return At(v.Type(), unsafe.Pointer(&n)) == *(*Ref)(unsafe.Pointer(&v)) && IsDirect(reflect.TypeOf(&n)) && !IsDirect(reflect.TypeOf(n))
}
