package printable

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/steady"
)

// A style is a way in which fmt prints an argument. Each calls more of its methods than the last.
type style int

const (
	unread   style = iota // %T and %p, which do not look inside
	numeric               // %d and the like call only Format
	goSyntax              // %#v also calls GoString
	textual               // %v, %s and the like also call Error and String
)

// callsMethod reports whether fmt leaves it to a value of type t to write itself.
func (s style) callsMethod(t reflect.Type) bool {
	switch {
	case t.Kind() == reflect.Interface || t.NumMethod() == 0:
		return false
	case t.Implements(reflect.TypeFor[fmt.Formatter]()):
		return true
	case s == goSyntax:
		return t.Implements(reflect.TypeFor[fmt.GoStringer]())
	}
	return s == textual && (t.Implements(reflect.TypeFor[error]()) || t.Implements(reflect.TypeFor[fmt.Stringer]()))
}

// Value returns what fmt's %v prints rightly in place of v, or fails.
func Value(v any) any {
	if !isRisky(v) {
		return v
	}
	return textual.guard(v)
}

// printable applies Value to the arguments of Print and its kin.
func printable(args []any) []any {
	if !slices.ContainsFunc(args, isRisky) {
		return args
	}
	args = slices.Clone(args)
	for i, arg := range args {
		args[i] = Value(arg)
	}
	return args
}

// A probe stands for an argument in a trial of a format, and notes how it is printed.
type probe struct{ style style }

func (p *probe) Error() string { return "" } // for %w

func (p *probe) Format(s fmt.State, verb rune) {
	used := numeric
	if (verb == 'v' || verb == 'w') && s.Flag('#') {
		used = goSyntax
	} else if slices.Contains([]rune("vwsxXq"), verb) {
		used = textual
	}
	if p.style == unread || used < p.style {
		p.style = used
	}
}

// printableBy is printable for Printf and its kin. It lets fmt itself read the format.
func printableBy(format string, args []any) []any {
	if !slices.ContainsFunc(args, isRisky) {
		return args
	}
	trial, probes := make([]any, len(args)), make([]probe, len(args))
	for i, arg := range args {
		if isRisky(arg) {
			trial[i] = &probes[i]
		}
	}
	_ = fmt.Errorf(format, trial...)
	for i, arg := range args {
		if trial[i] = arg; probes[i].style != unread {
			trial[i] = probes[i].style.guard(arg)
		}
	}
	return trial
}

func (s style) guard(arg any) any {
	if v, ok := arg.(reflect.Value); ok && v.IsValid() { // fmt prints what it holds
		if v = exported(v); isRisky(v.Interface()) {
			return s.guard(v.Interface())
		}
		return arg
	}
	arg = steady.Printed(arg, s.callsMethod)
	v := reflect.ValueOf(arg)
	if v.Kind() == reflect.Pointer && !s.callsMethod(v.Type()) {
		v = v.Elem() // fmt follows only this pointer
	}
	walk := survey{style: s}
	if steady.IsComposite(v.Kind()) {
		walk.visit(v, 0, false)
	}
	if walk.misprintsNumber && s != goSyntax {
		return revealed{reflect.ValueOf(arg), s, true}
	}
	return arg
}

var riskyTypes sync.Map // of reflect.Type to bool

// isRisky reports whether fmt can meet a map, an interface, or a type within itself, in v.
func isRisky(v any) bool {
	t := reflect.TypeOf(v)
	if t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == nil || !steady.IsComposite(t.Kind()) {
		return false
	}
	answer, known := riskyTypes.Load(t)
	if !known {
		answer = t == reflect.TypeFor[reflect.Value]() || reachesRisk(t, nil)
		riskyTypes.Store(t, answer)
	}
	return answer.(bool)
}

func reachesRisk(t reflect.Type, outer []reflect.Type) bool {
	if t.Kind() == reflect.Interface || t.Kind() == reflect.Map || slices.Contains(outer, t) {
		return true
	}
	outer = append(outer, t)
	switch t.Kind() {
	case reflect.Array, reflect.Slice:
		return reachesRisk(t.Elem(), outer)
	case reflect.Struct:
		for field := range t.Fields() {
			if reachesRisk(field.Type, outer) {
				return true
			}
		}
	}
	return false
}

// A survey goes through a value as fmt would, and fails if it has no end.
type survey struct {
	style
	// misprintsNumber is set by an exact number whose methods fmt may not call,
	// or which is in a map's key, where fmt would sort by its representation.
	misprintsNumber bool
	// landmark is the last slice or map met at a depth twice that of the one
	// before. A cycle soon comes back to it, as in Brent's method.
	landmark      reflect.Value
	landmarkDepth int
}

func (s *survey) visit(v reflect.Value, depth int, inKey bool) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !steady.IsComposite(v.Kind()) {
		return
	}
	if exact.TypeOf(v.Type()) != nil {
		s.misprintsNumber = s.misprintsNumber || inKey || !v.CanInterface()
		return
	}
	if v.CanInterface() && s.callsMethod(v.Type()) {
		return
	}
	if depth++; depth > steady.MaxDepth {
		task.Failf("fmt: cannot print a value nested more than %d deep", steady.MaxDepth)
	}
	if v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
		defer func(landmark reflect.Value, depth int) { s.landmark, s.landmarkDepth = landmark, depth }(s.landmark, s.landmarkDepth)
		s.enter(v, depth)
	}
	switch {
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			s.visit(v.Field(i), depth, inKey)
		}
	case v.Kind() == reflect.Map && (hasParts(v.Type().Key()) || hasParts(v.Type().Elem())):
		for entries := v.MapRange(); entries.Next(); {
			s.visit(entries.Key(), depth, true)
			s.visit(entries.Value(), depth, inKey)
		}
	case v.Kind() != reflect.Map && hasParts(v.Type().Elem()):
		for i := range v.Len() {
			s.visit(v.Index(i), depth, inKey)
		}
	}
}

func hasParts(t reflect.Type) bool {
	return t.Kind() == reflect.Interface || steady.IsComposite(t.Kind())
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
