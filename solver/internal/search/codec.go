package search

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"sync"
	"unsafe"
)

// A codec turns positions into keys and back. Two positions have one key if they
// are ==, with slices compared by their elements. A key is a deep copy, but for
// what pointers lead to.
type codec struct {
	mu       sync.Mutex
	numbers  map[any]int // of each of referred
	referred []any       // the pointers in positions, and the types in their interfaces
}

// maxNesting also stops a slice that contains itself.
const maxNesting = 1000

var errNesting = fmt.Errorf("a position may be nested %d deep", maxNesting)

func (c *codec) encode(key []byte, v reflect.Value, depth int) (_ []byte, err error) {
	if depth > maxNesting {
		return nil, errNesting
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		return binary.AppendVarint(key, v.Int()), nil
	case v.CanUint():
		return binary.AppendUvarint(key, v.Uint()), nil
	case kind == reflect.Bool && v.Bool():
		return append(key, 1), nil
	case kind == reflect.Bool, kind == reflect.Interface && v.IsNil():
		return append(key, 0), nil
	case kind == reflect.String:
		return append(binary.AppendUvarint(key, uint64(v.Len())), v.String()...), nil
	case kind == reflect.Array, kind == reflect.Slice:
		n := v.Len()
		if kind == reflect.Slice {
			key = binary.AppendUvarint(key, uint64(n))
		}
		for i := 0; i < n && err == nil; i++ {
			key, err = c.encode(key, v.Index(i), depth+1)
		}
		return key, err
	case kind == reflect.Struct:
		for i, n := 0, v.NumField(); i < n && err == nil; i++ {
			key, err = c.encode(key, v.Field(i), depth+1)
		}
		return key, err
	case v.CanFloat():
		return appendFloat(key, v.Float()), nil
	case v.CanComplex():
		return appendFloat(appendFloat(key, real(v.Complex())), imag(v.Complex())), nil
	case kind == reflect.Interface:
		return c.encode(c.appendReference(key, v.Elem().Type()), v.Elem(), depth+1)
	case kind == reflect.Map, kind == reflect.Func:
		return nil, fmt.Errorf("a position cannot hold a %s, which cannot be compared; use a struct, array, slice or string", kind)
	}
	return c.appendReference(key, v.UnsafePointer()), nil
}

func appendFloat(key []byte, x float64) []byte {
	if x == 0 {
		x = 0 // not −0
	}
	return binary.AppendUvarint(key, math.Float64bits(x))
}

// appendReference writes a number from 1 up.
func (c *codec) appendReference(key []byte, x any) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	number, known := c.numbers[x]
	if !known {
		if c.numbers == nil {
			c.numbers = map[any]int{}
		}
		c.referred = append(c.referred, x)
		number = len(c.referred)
		c.numbers[x] = number
	}
	return binary.AppendUvarint(key, uint64(number))
}

// A decoder reads a key that its codec wrote.
type decoder struct {
	*codec
	rest []byte
}

// decode sets v, which is addressable and zero.
func (d *decoder) decode(v reflect.Value) {
	if !v.CanSet() { // an unexported field
		v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		n, size := binary.Varint(d.rest)
		d.rest = d.rest[size:]
		v.SetInt(n)
	case v.CanUint():
		v.SetUint(d.uint())
	case kind == reflect.Bool:
		v.SetBool(d.uint() == 1)
	case kind == reflect.String:
		n := d.uint()
		v.SetString(string(d.rest[:n]))
		d.rest = d.rest[n:]
	case kind == reflect.Array, kind == reflect.Slice:
		if kind == reflect.Slice {
			n := int(d.uint())
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		for i := range v.Len() {
			d.decode(v.Index(i))
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			d.decode(v.Field(i))
		}
	case v.CanFloat():
		v.SetFloat(math.Float64frombits(d.uint()))
	case v.CanComplex():
		v.SetComplex(complex(math.Float64frombits(d.uint()), math.Float64frombits(d.uint())))
	case kind == reflect.Interface:
		if t, ok := d.reference().(reflect.Type); ok {
			held := reflect.New(t).Elem()
			d.decode(held)
			v.Set(held)
		}
	default:
		*(*unsafe.Pointer)(v.Addr().UnsafePointer()) = d.reference().(unsafe.Pointer)
	}
}

func (d *decoder) uint() uint64 {
	n, size := binary.Uvarint(d.rest)
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) reference() any {
	number := d.uint()
	if number == 0 {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.referred[number-1]
}
