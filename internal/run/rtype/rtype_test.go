package rtype

import (
	"encoding/json"
	"fmt"
	"reflect"
	"runtime"
	"testing"
	"unsafe"
)

var intType = reflect.TypeFor[int]()

func TestSupported(t *testing.T) {
	if err := Supported(); err != nil {
		t.Fatal(err)
	}
}

func TestUnsupportedReleaseNamesACommand(t *testing.T) {
	const want = "built with go1.99, whose type layout is not supported; in the checkout, run: GOTOOLCHAIN=go1.27.5 go install ./cmd/repl"
	if got := unsupported("go1.99").Error(); got != want {
		t.Error(got)
	}
}

func entry(t *testing.T, fn any) Entry {
	e, err := NewEntry(reflect.ValueOf(fn))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ReleaseEntry(e) })
	return e
}

func TestMethodsAreReal(t *testing.T) {
	draft := Declare(Spec{Text: "main.Cents", PkgPath: "main", Layout: intType, Methods: 1, PointerMethods: 1})
	draft.SetUnderlying(intType)
	show := func(n int) string { return fmt.Sprintf("%d.%02d", n/100, n%100) }
	draft.SetMethods([]Method{{
		Name: "String", Type: reflect.TypeFor[func() string](),
		OnValue: entry(t, show), OnPointer: entry(t, func(n *int) string { return show(*n) }),
	}})
	runtime.GC()
	prices := []int{150, 7}
	v := At(reflect.SliceOf(draft.Type()), unsafe.Pointer(&prices)).Value()
	got := fmt.Sprintf("%T %v %v %v", v.Interface(), v.Interface(), v.Index(0).Addr().Interface(),
		draft.Type().Method(0).Func.Call([]reflect.Value{v.Index(1)})[0])
	if want := "[]main.Cents [1.50 0.07] 1.50 0.07"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	shower := Interface([]Method{{Name: "String", Type: reflect.TypeFor[func() string]()}})
	if Table(shower, Descriptor(draft.Type())) == nil || Table(shower, Descriptor(intType)) != nil {
		t.Errorf("only Cents should implement %v", shower)
	}
}

func TestRecursiveStructPrintsAsCompiled(t *testing.T) {
	type Inner struct{ N int }
	type node struct {
		Inner
		Next   *node `json:"next"`
		hidden map[string]node
	}
	fields := func(pointer, table reflect.Type) reflect.Type {
		return Struct([]Field{
			{Name: "Inner", Type: reflect.TypeFor[Inner](), Embedded: true},
			{Name: "Next", Type: pointer, Tag: `json:"next"`},
			{Name: "hidden", PkgPath: "rtype", Type: table},
		})
	}
	draft := Declare(Spec{Text: "rtype.node", PkgPath: "rtype", Layout: fields(reflect.TypeFor[*int](), reflect.TypeFor[map[int]int]())})
	draft.SetUnderlying(fields(reflect.PointerTo(draft.Type()), reflect.MapOf(reflect.TypeFor[string](), draft.Type())))
	compiled := node{Inner{1}, &node{}, map[string]node{"a": {Inner: Inner{2}}}}
	made := At(draft.Type(), unsafe.Pointer(&compiled)).Value().Interface()
	show := func(v any) string {
		text, err := json.Marshal(v)
		return fmt.Sprintf("%T %+v %#v %s %v", v, v, v, text, err)
	}
	if show(made) != show(compiled) {
		t.Errorf("got  %s\nwant %s", show(made), show(compiled))
	}
}

func TestEveryStubReachesItsOwnClosure(t *testing.T) {
	var made []Entry
	for i := 0; ; i++ {
		e, err := NewEntry(reflect.ValueOf(func(n int, x float64) float64 { return float64(n+i) + x }))
		if err != nil {
			break
		}
		made = append(made, e)
	}
	if len(made) != entryCount {
		t.Errorf("made %d entries, want %d", len(made), entryCount)
	}
	for i := range made {
		code := unsafe.Pointer(&made[i])
		if got := (*(*func(int, float64) float64)(unsafe.Pointer(&code)))(3, 0.5); got != float64(i)+3.5 {
			t.Fatalf("stub %d gave %v", i, got)
		}
		ReleaseEntry(made[i])
	}
}

func TestStackBytesGrowsWithDepth(t *testing.T) {
	var descend func(n int) int
	descend = func(n int) int {
		if n == 0 {
			return StackBytes()
		}
		return descend(n - 1)
	}
	if shallow, deep := descend(0), descend(10000); shallow > 1<<16 || deep < shallow+10000*16 {
		t.Errorf("stack in use: %d at the top, %d at depth 10000", shallow, deep)
	}
}
