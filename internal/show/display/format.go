package display

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/show/steady"
)

// maxText is the length in bytes above which a value is shown shortened.
const maxText = 20_000

const shortenedNote = "\n(shortened; fmt.Println prints all of it)"

// A brevity says how much of a value to write.
type brevity struct {
	items int // of each slice, array or map
	bytes int // of each string
	depth int // levels of nesting
}

// brevities are tried in turn until the text fits.
var brevities = []brevity{
	{math.MaxInt, math.MaxInt, math.MaxInt},
	{100, 2000, 20},
	{20, 200, 8},
	{6, 60, 4},
	{2, 20, 2},
}

// Format writes values as fmt's %v does, with a space between them. It differs
// in three ways: a huge value is shortened, at a cost that does not grow with
// the text left out; a value that contains itself ends; and an exact number shows
// as a number even in an unexported field.
func Format(values ...any) string {
	text, _ := format(values)
	return text
}

func format(values []any) (text string, shortened bool) {
	p := printer{heads: map[unsafe.Pointer][]entry{}}
	for i, b := range brevities {
		p.Reset()
		p.brevity, p.limit, p.shortened, p.open = b, maxText, false, map[container]bool{}
		if i == len(brevities)-1 {
			p.limit = math.MaxInt
		}
		p.full = false
		for j, v := range values {
			if j > 0 {
				p.write(" ")
			}
			p.value(reflect.ValueOf(v), 0, true)
		}
		if !p.full {
			break
		}
	}
	if p.shortened {
		return p.String() + shortenedNote, true
	}
	return p.String(), false
}

type printer struct {
	strings.Builder
	brevity
	limit     int
	full      bool // the text would pass limit, so this attempt is given up
	shortened bool
	open      map[container]bool         // the slices and maps being written
	heads     map[unsafe.Pointer][]entry // the first entries of large maps, kept between attempts
}

type container struct {
	data   unsafe.Pointer
	length int
	typ    reflect.Type
}

func (p *printer) write(s string) {
	if p.fits(len(s)) {
		p.WriteString(s)
	}
}

// fits gives the attempt up unless there is room for n more bytes.
func (p *printer) fits(n int) bool {
	p.full = p.full || n > p.limit-p.Len()
	return !p.full
}

func (p *printer) omit(count int, unit string) {
	p.shortened = true
	p.write(fmt.Sprintf("… %d more%s …", count, unit))
}

// value writes v. Like fmt, it calls no method of what an unexported field holds.
func (p *printer) value(v reflect.Value, depth int, exported bool) {
	if p.full {
		return
	}
	if !v.IsValid() {
		p.write("<nil>")
		return
	}
	if v.Kind() == reflect.Interface {
		p.value(v.Elem(), depth, exported)
		return
	}
	if text, shortened, ok := bigNumber(v); ok {
		p.shortened = p.shortened || shortened
		p.write(text)
		return
	}
	if (exported || exact.TypeOf(v.Type()) != nil) && formatsItself(v.Type()) {
		p.text(fmt.Sprint(v.Interface()))
		return
	}
	switch v.Kind() {
	case reflect.String:
		p.text(v.String())
	case reflect.Array, reflect.Slice, reflect.Map, reflect.Struct:
		p.composite(v, depth, exported)
	case reflect.Pointer:
		if depth == 0 && steady.IsComposite(v.Elem().Kind()) {
			p.write("&")
			p.value(v.Elem(), 1, exported)
			return
		}
		fallthrough
	case reflect.Chan, reflect.UnsafePointer:
		p.write(fmt.Sprint(v.UnsafePointer()))
	case reflect.Func:
		if depth == 0 && !v.IsNil() { // a name typed alone: its address would say nothing
			p.write(strings.NewReplacer("exact.", "", "prelude.", "", "main.", "", "interface {}", "any").Replace(v.Type().String()))
		} else {
			p.write(fmt.Sprint(v.UnsafePointer()))
		}
	default:
		p.write(fmt.Sprint(v.Convert(basicTypes[v.Kind()]).Interface()))
	}
}

func (p *printer) text(s string) {
	if len(s) <= p.bytes {
		p.write(s)
		return
	}
	head, tail := p.bytes/2, len(s)-p.bytes/2
	for i := 1; i < utf8.UTFMax && !utf8.RuneStart(s[head]); i++ {
		head--
	}
	for i := 1; i < utf8.UTFMax && !utf8.RuneStart(s[tail]); i++ {
		tail++
	}
	p.write(s[:head] + " ")
	p.omit(tail-head, " bytes")
	p.write(" " + s[tail:])
}

func (p *printer) composite(v reflect.Value, depth int, exported bool) {
	opening, closing, contents := "[", "]", p.elements
	switch v.Kind() {
	case reflect.Map:
		opening, contents = "map[", p.entries
	case reflect.Struct:
		opening, closing, contents = "{", "}", p.fields
	}
	if k := v.Kind(); (k == reflect.Slice || k == reflect.Map) && steady.Len(v) > 0 {
		c := container{v.UnsafePointer(), steady.Len(v), v.Type()}
		if p.open[c] {
			p.write("<cycle>")
			return
		}
		p.open[c] = true
		defer delete(p.open, c)
	}
	p.write(opening)
	if depth < p.depth {
		contents(v, depth+1, exported)
	} else {
		p.shortened = true
		p.write("…")
	}
	p.write(closing)
}

func (p *printer) elements(v reflect.Value, depth int, exported bool) {
	n := v.Len()
	if !p.fits(min(n, p.items) - 1) {
		return
	}
	for i := 0; i < n && !p.full; i++ {
		if i > 0 {
			p.write(" ")
		}
		if n > p.items && i == p.items/2 {
			p.omit(n-p.items, "")
			i += n - p.items - 1
			continue
		}
		p.value(v.Index(i), depth, exported)
	}
}

func (p *printer) entries(v reflect.Value, depth int, exported bool) {
	size := steady.Len(v)
	n := min(size, p.items)
	if !p.fits(2 * n) {
		return
	}
	head := p.heads[v.UnsafePointer()]
	if len(head) < n {
		head = leastEntries(v, n)
		p.heads[v.UnsafePointer()] = head
	}
	for i, e := range head[:min(n, len(head))] {
		if i > 0 {
			p.write(" ")
		}
		p.value(e.key, depth, exported)
		p.write(":")
		p.value(e.value, depth, exported)
	}
	if size > n {
		p.write(" ")
		p.omit(size-n, "")
	}
}

func (p *printer) fields(v reflect.Value, depth int, exported bool) {
	v = addressable(v)
	for i := range v.NumField() {
		if i > 0 {
			p.write(" ")
		}
		p.value(field(v, i), depth, exported && v.Type().Field(i).IsExported())
	}
}

func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

// field returns a field of an addressable struct, readable even if unexported.
func field(v reflect.Value, i int) reflect.Value {
	f := v.Field(i)
	if f.CanInterface() {
		return f
	}
	return reflect.NewAt(f.Type(), unsafe.Pointer(f.UnsafeAddr())).Elem()
}

func formatsItself(t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[fmt.Formatter]()) || t.Implements(reflect.TypeFor[error]()) ||
		t.Implements(reflect.TypeFor[fmt.Stringer]())
}

// basicTypes gives, for each kind of number, a type without methods that prints the same.
var basicTypes = [...]reflect.Type{
	reflect.Bool:       reflect.TypeFor[bool](),
	reflect.Int:        reflect.TypeFor[int64](),
	reflect.Int8:       reflect.TypeFor[int64](),
	reflect.Int16:      reflect.TypeFor[int64](),
	reflect.Int32:      reflect.TypeFor[int64](),
	reflect.Int64:      reflect.TypeFor[int64](),
	reflect.Uint:       reflect.TypeFor[uint64](),
	reflect.Uint8:      reflect.TypeFor[uint64](),
	reflect.Uint16:     reflect.TypeFor[uint64](),
	reflect.Uint32:     reflect.TypeFor[uint64](),
	reflect.Uint64:     reflect.TypeFor[uint64](),
	reflect.Uintptr:    reflect.TypeFor[uint64](),
	reflect.Float32:    reflect.TypeFor[float32](),
	reflect.Float64:    reflect.TypeFor[float64](),
	reflect.Complex64:  reflect.TypeFor[complex64](),
	reflect.Complex128: reflect.TypeFor[complex128](),
}
