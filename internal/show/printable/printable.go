package printable

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"sync"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
)

// Package fmt mishandles two kinds of value. One that contains itself overflows
// the stack, which ends the process. And an Int that lies behind an unexported
// interface field is printed as its representation, not as its number.

// maxNesting is far below what overflows the stack in fmt.
const maxNesting = 100_000

var intType = reflect.TypeFor[exact.Int]()

// printable returns arguments that fmt prints rightly, or fails.
func printable(args []any) []any {
	for i, arg := range args {
		if v := reflect.ValueOf(arg); v.IsValid() && hidesInt(v) {
			args = slices.Clone(args)
			args[i] = revealed{v, true}
		}
	}
	return args
}

// typeVerb matches the verbs that show an argument's type or address.
var typeVerb = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[^%\pL]*([Tp]|#[^%\pL]*v)`) })

func printableBy(format string, args []any) []any {
	changed := printable(args)
	if len(args) > 0 && &changed[0] != &args[0] && typeVerb().MatchString(format) {
		return args
	}
	return changed
}

// hidesInt fails if v has no end.
func hidesInt(v reflect.Value) bool {
	if v.Kind() == reflect.Pointer && !formatsItself(v) {
		v = v.Elem() // fmt follows only this pointer
	}
	if !isComposite(v.Kind()) || !isOpenEnded(v.Type()) {
		return false
	}
	var s survey
	s.visit(v, 0)
	return s.hiddenInt
}

func isComposite(k reflect.Kind) bool {
	return k == reflect.Struct || k == reflect.Slice || k == reflect.Array || k == reflect.Map
}

func formatsItself(v reflect.Value) bool {
	if !v.CanInterface() || v.Type().NumMethod() == 0 {
		return false
	}
	switch v.Interface().(type) {
	case fmt.Formatter, fmt.Stringer, error:
		return true
	}
	return false
}

var openEnded sync.Map // of reflect.Type to bool

// isOpenEnded reports whether fmt can meet an interface, or a type within
// itself, in a value of type t.
func isOpenEnded(t reflect.Type) bool {
	answer, known := openEnded.Load(t)
	if !known {
		answer = reachesOpenEnd(t, nil)
		openEnded.Store(t, answer)
	}
	return answer.(bool)
}

func reachesOpenEnd(t reflect.Type, outer []reflect.Type) bool {
	if t.Kind() == reflect.Interface || slices.Contains(outer, t) {
		return true
	}
	outer = append(outer, t)
	switch t.Kind() {
	case reflect.Map:
		return reachesOpenEnd(t.Key(), outer) || reachesOpenEnd(t.Elem(), outer)
	case reflect.Array, reflect.Slice:
		return reachesOpenEnd(t.Elem(), outer)
	case reflect.Struct:
		for field := range t.Fields() {
			if reachesOpenEnd(field.Type, outer) {
				return true
			}
		}
	}
	return false
}

// A survey goes through a value as fmt would.
type survey struct {
	hiddenInt bool
	// landmark is the last slice or map met at a depth twice that of the one
	// before. A cycle soon comes back to it, as in Brent's method.
	landmark      reflect.Value
	landmarkDepth int
}

func (s *survey) visit(v reflect.Value, depth int) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !isComposite(v.Kind()) || formatsItself(v) {
		return
	}
	if depth++; depth > maxNesting {
		task.Failf("fmt: cannot print a value nested more than %d deep", maxNesting)
	}
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		defer func(landmark reflect.Value, depth int) { s.landmark, s.landmarkDepth = landmark, depth }(s.landmark, s.landmarkDepth)
		s.enter(v, depth)
	}
	switch v.Kind() {
	case reflect.Struct:
		s.hiddenInt = s.hiddenInt || v.Type() == intType
		for i := range v.NumField() {
			s.visit(v.Field(i), depth)
		}
	case reflect.Map:
		for entries := v.MapRange(); entries.Next(); {
			s.visit(entries.Key(), depth)
			s.visit(entries.Value(), depth)
		}
	default:
		for i := range v.Len() {
			s.visit(v.Index(i), depth)
		}
	}
}

func (s *survey) enter(v reflect.Value, depth int) {
	task.ExitIfStopped()
	if seen := s.landmark; seen.IsValid() && seen.Type() == v.Type() && seen.Pointer() == v.Pointer() && seen.Len() == v.Len() {
		task.Failf("fmt: cannot print a %s that contains itself", v.Type())
	}
	if depth >= 2*s.landmarkDepth {
		s.landmark, s.landmarkDepth = v, depth
	}
}
