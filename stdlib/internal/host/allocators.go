package host

import (
	"bufio"
	"bytes"
	"container/ring"
	"image"
	"image/color"
	"io"
	"math/rand"
	randv2 "math/rand/v2"
	"reflect"
	"strings"

	"github.com/bezout-lab/bezout/internal/run/task"
)

// allocatorTable guards the functions that allocate as much as an argument says.
// The runtime answers a request that it cannot meet by ending the process.
func allocatorTable(path string) table {
	switch path {
	case "bufio":
		return table{
			"NewReaderSize": func(r io.Reader, size int) *bufio.Reader { return bufio.NewReaderSize(r, reserve(size, 1)) },
			"NewWriterSize": func(w io.Writer, size int) *bufio.Writer { return bufio.NewWriterSize(w, reserve(size, 1)) },
		}
	case "bytes":
		return table{
			"Repeat":       func(b []byte, count int) []byte { return bytes.Repeat(b, reserve(count, len(b))) },
			"Buffer.Grow":  func(b *bytes.Buffer, n int) { b.Grow(reserve(n, 1)) },
			"Buffer.Write": guardWrite((*bytes.Buffer).Write), "Buffer.WriteString": guardWrite((*bytes.Buffer).WriteString),
			"Join": guardJoin(bytes.Join), "Replace": guardReplace(bytes.Replace, bytes.Count),
			"ReplaceAll": replacingAll(guardReplace(bytes.Replace, bytes.Count)),
		}
	case "container/ring":
		return table{"New": func(n int) *ring.Ring { return ring.New(reserve(n, 32)) }}
	case "image":
		return imageTable()
	case "math/big":
		return bigTable()
	case "math/rand":
		return table{
			"Perm":      func(n int) []int { return rand.Perm(reserve(n, 8)) },
			"Rand.Perm": func(r *rand.Rand, n int) []int { return r.Perm(reserve(n, 8)) },
		}
	case "math/rand/v2":
		return table{
			"Perm":      func(n int) []int { return randv2.Perm(reserve(n, 8)) },
			"Rand.Perm": func(r *randv2.Rand, n int) []int { return r.Perm(reserve(n, 8)) },
		}
	case "reflect":
		return reflectTable()
	case "strings":
		return table{
			"Repeat":        func(s string, count int) string { return strings.Repeat(s, reserve(count, len(s))) },
			"Builder.Grow":  func(b *strings.Builder, n int) { b.Grow(reserve(n, 1)) },
			"Builder.Write": guardWrite((*strings.Builder).Write), "Builder.WriteString": guardWrite((*strings.Builder).WriteString),
			"Join": guardJoin(strings.Join), "Replace": guardReplace(strings.Replace, strings.Count),
			"ReplaceAll": replacingAll(guardReplace(strings.Replace, strings.Count)),
		}
	}
	return nil
}

// reserve returns count if there is room for that many items of the given size.
func reserve(count, size int) int {
	task.Reserve(int64(count), int64(size))
	return count
}

type text interface{ string | []byte }

type buffer interface {
	Len() int
	Cap() int
}

func guardWrite[B buffer, T text](write func(B, T) (int, error)) func(B, T) (int, error) {
	return func(b B, more T) (int, error) {
		if size := b.Len() + len(more); size > b.Cap() {
			reserve(size, 1)
		}
		return write(b, more)
	}
}

func guardJoin[T text](join func([]T, T) T) func([]T, T) T {
	return func(parts []T, separator T) T {
		size := 0
		for _, part := range parts {
			size += len(part) + len(separator)
		}
		reserve(size, 1)
		return join(parts, separator)
	}
}

func guardReplace[T text](replace func(s, old, with T, n int) T, count func(s, part T) int) func(s, old, with T, n int) T {
	return func(s, old, with T, n int) T {
		if growth := len(with) - len(old); (len(s)+1)*growth >= task.SmallAllocation {
			times := count(s, old)
			if n >= 0 {
				times = min(times, n)
			}
			reserve(len(s)+times*growth, 1)
		}
		return replace(s, old, with, n)
	}
}

func replacingAll[T text](replace func(s, old, with T, n int) T) func(s, old, with T) T {
	return func(s, old, with T) T { return replace(s, old, with, -1) }
}

func imageTable() table {
	return table{
		"NewAlpha": newImage(image.NewAlpha, 1), "NewAlpha16": newImage(image.NewAlpha16, 2),
		"NewGray": newImage(image.NewGray, 1), "NewGray16": newImage(image.NewGray16, 2),
		"NewRGBA": newImage(image.NewRGBA, 4), "NewRGBA64": newImage(image.NewRGBA64, 8),
		"NewNRGBA": newImage(image.NewNRGBA, 4), "NewNRGBA64": newImage(image.NewNRGBA64, 8),
		"NewCMYK": newImage(image.NewCMYK, 4),
		"NewPaletted": func(r image.Rectangle, palette color.Palette) *image.Paletted {
			reserve(r.Dx(), r.Dy())
			return image.NewPaletted(r, palette)
		},
	}
}

func newImage[T any](create func(image.Rectangle) T, pixelBytes int) func(image.Rectangle) T {
	return func(r image.Rectangle) T {
		reserve(r.Dx(), r.Dy()*pixelBytes)
		return create(r)
	}
}

func reflectTable() table {
	return table{
		"MakeSlice": func(t reflect.Type, length, capacity int) reflect.Value {
			return reflect.MakeSlice(t, length, reserve(capacity, int(t.Elem().Size())))
		},
		"MakeChan": func(t reflect.Type, buffer int) reflect.Value {
			return reflect.MakeChan(t, reserve(buffer, int(t.Elem().Size())))
		},
		"MakeMapWithSize": func(t reflect.Type, n int) reflect.Value {
			return reflect.MakeMapWithSize(t, reserve(n, int(t.Key().Size()+t.Elem().Size())))
		},
		"New": func(t reflect.Type) reflect.Value {
			if t != nil {
				reserve(1, int(t.Size()))
			}
			return reflect.New(t)
		},
	}
}
