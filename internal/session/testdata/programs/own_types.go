// user types as fmt, reflect, encoding/json, errors and sort see them
package main

import (
	"bufio"
	"container/list"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"os"
	"reflect"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"text/template"
	"time"
	"unsafe"
)

type color int

func (c color) String() string { return [...]string{"red", "green"}[c] }

type Base struct {
	ID    int `json:"id"`
	Shade color
	shade color
}

func (b Base) Double() int { return 2 * b.ID }
func (b *Base) Bump()      { b.ID++ }

type item struct {
	*Base
	sync.Mutex `json:"-"`
	Tags       map[color][]color
	_          int
}

type failure struct{ code int }

func (f *failure) Error() string        { return fmt.Sprint("failure ", f.code) }
func (f *failure) Is(target error) bool { return target == io.EOF }

type byLength []string

func (s byLength) Len() int           { return len(s) }
func (s byLength) Less(i, j int) bool { return len(s[i]) < len(s[j]) }
func (s byLength) Swap(i, j int)      { s[i], s[j] = s[j], s[i] }

type upper struct{ io.Writer }

func (u upper) Write(p []byte) (int, error) {
	return u.Writer.Write([]byte(strings.ToUpper(string(p))))
}

type (
	state          func(int) state
	nested         []nested
	dict           map[string]dict
	ring           *ring
	op             func(int, int) int
	set            map[int]bool
	pair[A, B any] struct {
		a A
		b B
	}
	number       interface{ ~int | ~float64 }
	alias[T any] = pair[T, T]
)

func (o op) String() string  { return fmt.Sprint("op ", o(2, 3)) }
func (s set) String() string { return fmt.Sprint("set of ", len(s)) }

func local[T number](x T) any {
	type box struct{ v T }
	return box{x / 2}
}

func describe[T fmt.Stringer](x T) string { f := T.String; return f(x) + x.String() }

func fresh[T any, P interface {
	*T
	Bump()
}]() T {
	var x T
	P(&x).Bump()
	return x
}

func negativeZero(x float64) bool { return math.Signbit(x) }

func main() {
	it := &item{Base: &Base{1, 1, 1}, Tags: map[color][]color{1: {0}, 0: nil}}
	it.Lock()
	it.Bump()
	it.Unlock()
	text, _ := json.Marshal(it)
	fmt.Printf("%v %+v %#v %s %d\n", *it.Base, it.Tags, *it.Base, text, it.Shade)
	var back item
	fmt.Println(json.Unmarshal(text, &back), back.Double())
	template.Must(template.New("").Parse("{{.Double}} {{.Shade}}\n")).Execute(os.Stdout, it)
	t := reflect.TypeOf(it)
	fmt.Println(t, t.NumMethod(), t.Elem().Field(0).Anonymous, t.Elem().PkgPath(), t.Method(1).Type)

	err := fmt.Errorf("wrapped: %w", &failure{3})
	var f *failure
	var coder interface{ Code() int }
	fmt.Println(errors.As(err, &f), f.code, errors.Is(err, io.EOF), errors.As(err, &coder))
	words := byLength{"ccc", "a", "bb"}
	sort.Sort(sort.Reverse(words))
	w := bufio.NewWriter(upper{os.Stdout})
	fmt.Fprintln(w, words)
	w.Flush()

	var s state
	s = func(n int) state { fmt.Print(n); return s }
	s(1)(2)(3)
	var r ring
	r = &r
	fmt.Printf(" %v %#v %t\n", nested{{}, {{}}}, dict{"a": {"b": nil}}, **r == r)
	fmt.Println(op(func(a, b int) int { return a * b }), []set{{1: true}}, struct{ color }{1})
	fmt.Printf("%T %T %+v %T\n", pair[color, []*big.Int]{}, alias[byte]{}, pair[int, any]{1, pair[bool, int]{}}, struct {
		Base
		n int `k:"v"`
	}{})
	fmt.Printf("%v %v %T %t\n", local(3), local(3.0), local(color(1)), local(2) == local(3))
	fmt.Println(describe(color(0)), describe(time.Second), describe[fmt.Stringer](color(1)), fresh[Base]().ID)
	double, bump := it.Double, (*item).Bump
	bump(it)
	fmt.Println(double(), Base.Double(*it.Base), interface{ Double() int }.Double(it))

	l := list.New()
	l.PushBack(color(1))
	switch x := l.Front().Value.(type) {
	case int, nil:
		fmt.Println("int", x)
	case fmt.Stringer:
		fmt.Println("stringer", x)
	}
	var p atomic.Pointer[Base]
	p.Store(it.Base)
	zero := 0.0
	type big2 big.Int
	fmt.Println(p.Load().ID, negativeZero(-zero), (*big.Int)((*big2)(big.NewInt(5))), binary.BigEndian.Uint16([]byte{1, 2}))
	n := uint64(1<<63 + 1<<39 + 1)
	fmt.Println(float32(n), unsafe.Sizeof(*it), *(*uint64)(unsafe.Pointer(&zero)), string(rune(n>>57)), *new(n + 1))
	c := complex64(complex(1, 2))
	fmt.Println(c*c/3, real(c), imag(c), min(zero, -zero), max(math.NaN(), 1), min("b", "a"))
	_, isFile := io.Writer(os.Stdout).(*os.File)
	fmt.Println(isFile)
}
