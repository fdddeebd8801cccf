// Package cell compiles a session's functions to machine code, in a plugin.
//
// It translates the instructions of package vm, not the user's syntax, so
// compiled and interpreted code share one lowering. The plugin declares
// no type of the user's and imports none of our packages. It knows values only
// by their layout, and gets the addresses of variables, types and library
// functions when it is loaded. So all state is truly shared.
package cell

import (
	"context"
	"go/token"
	"slices"

	"github.com/bezout-lab/bezout/internal/run/vm"
)

// A Set is the functions of one session that are to run as machine code.
type Set struct {
	bundles []*bundle
	// active is set from a cell that asks for compiling until that fails.
	active bool
}

// A bundle is what one plugin holds: some functions, and all that they reach.
type bundle struct {
	origin origin
	roots  []*vm.Function
	// body, if any, is a cell's statements, which are compiled only the first time.
	body *vm.Function
	// reached has the definition of each function at the time of the build.
	reached map[*vm.Function]*vm.Code
	loaded  *library
	detach  []func()
}

// An origin is the cell that asked for a bundle.
type origin struct {
	set  *Set
	text string
	// alone stands in for the text of a bundle that no one cell asked for.
	alone *bundle
}

// Add asks for the functions of a cell with the given text, or of none, to be compiled.
// Unless body is nil, so are those that it mentions, and itself if it has a loop.
func (s *Set) Add(text string, functions []*vm.Function, body *vm.Function) {
	added := &bundle{origin: origin{set: s, text: text}, roots: slices.Clone(functions)}
	if text == "" {
		added.origin.alone = added
	}
	s.active = s.active || text != ""
	if body != nil {
		added.roots = append(added.roots, mentions(body.Code())...)
		if has(body.Code(), vm.OpLoop) {
			added.body = body
		}
		for _, b := range s.bundles {
			if b.origin == added.origin { // the cell is being run again
				b.roots = nil
			}
		}
	}
	s.Remove(functions)
	s.bundles = append(s.bundles, added)
}

// Adopt asks for what the given functions lead to of code that was written in a
// compiled cell, but made later: instances of generics, and method tables.
func (s *Set) Adopt(from []*vm.Function, inCompiledCell func(token.Pos) bool) {
	if !s.active {
		return
	}
	var isOurs func(fn *vm.Function) bool
	isOurs = func(fn *vm.Function) bool {
		if fn.Entry != nil { // it only calls the method
			return slices.ContainsFunc(mentions(fn.Code()), isOurs)
		}
		for _, op := range fn.Code().Ops() {
			if op.Pos.IsValid() {
				return inCompiledCell(op.Pos)
			}
		}
		return false
	}
	covered := map[*vm.Function]bool{}
	for _, b := range s.bundles {
		for _, fn := range reach(b.roots) {
			covered[fn] = true
		}
	}
	if late := slices.DeleteFunc(reach(from), func(fn *vm.Function) bool { return covered[fn] || !isOurs(fn) }); len(late) > 0 {
		s.Add("", late, nil)
	}
}

// Remove withdraws the wish for functions. They may still be compiled along with others.
func (s *Set) Remove(functions []*vm.Function) {
	for _, b := range s.bundles {
		b.roots = slices.DeleteFunc(b.roots, func(fn *vm.Function) bool { return slices.Contains(functions, fn) })
	}
}

// Has reports whether fn has been asked for.
func (s *Set) Has(fn *vm.Function) bool {
	return slices.ContainsFunc(s.bundles, func(b *bundle) bool { return slices.Contains(b.roots, fn) })
}

// Update compiles what is new, and again whatever reaches a function that has
// been redefined. What fails to compile is left to the interpreter; what is
// interrupted is tried again by the next Update.
func (s *Set) Update(ctx context.Context) error {
	// All that is out of date must go before anything can fail.
	for _, b := range s.bundles {
		if b.isOutdated() {
			b.unload()
		}
	}
	s.bundles = slices.DeleteFunc(s.bundles, func(b *bundle) bool { return len(b.roots) == 0 && b.body == nil })
	for i, b := range s.bundles {
		if b.loaded != nil {
			continue
		}
		if err := b.build(ctx); err != nil {
			if ctx.Err() == nil {
				s.bundles, s.active = slices.Delete(s.bundles, i, i+1), false
			}
			return err
		}
	}
	return nil
}

// Rebind makes the next Update load everything again, since a type has changed.
func (s *Set) Rebind() {
	for _, b := range s.bundles {
		b.unload()
	}
}

// Close returns everything to the interpreter.
func (s *Set) Close() {
	s.Rebind()
	s.bundles, s.active = nil, false
}

func (b *bundle) isOutdated() bool {
	for fn, code := range b.reached {
		if fn.Code() != code {
			return true
		}
	}
	return len(b.roots) == 0
}

func (b *bundle) unload() {
	for _, detach := range b.detach {
		detach()
	}
	if b.loaded != nil {
		b.loaded.retire()
	}
	b.reached, b.loaded, b.detach = nil, nil, nil
}

// reach returns the functions that roots lead to, in an order that depends only on their code.
func reach(roots []*vm.Function) []*vm.Function {
	var found []*vm.Function
	seen := map[*vm.Function]bool{}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		if fn := queue[0]; !seen[fn] {
			seen[fn] = true
			found, queue = append(found, fn), append(queue, mentions(fn.Code())...)
		}
	}
	return found
}

func mentions(code *vm.Code) []*vm.Function {
	var functions []*vm.Function
	for _, op := range code.Ops() {
		switch detail := op.Detail.(type) {
		case *vm.Function:
			functions = append(functions, detail)
		case vm.Boxing:
			functions = append(functions, detail.Methods...)
		}
	}
	return functions
}

func has(code *vm.Code, kinds ...vm.Kind) bool {
	for _, op := range code.Ops() {
		if slices.Contains(kinds, op.Kind) {
			return true
		}
	}
	return false
}

// isCompilable leaves to the interpreter the functions that take part in
// recovery, which needs their frames: those that call recover, and the wrappers
// that may lead to one. Such functions are short, and what they call is compiled.
func isCompilable(code *vm.Code) bool {
	if code.Outline().Role >= vm.Wrapper {
		for _, op := range code.Ops() {
			callee, _ := op.Detail.(*vm.Function)
			if op.Kind == vm.OpCall && !isCompilable(callee.Code()) || op.Kind == vm.OpCallValue && !code.Slot(op.In[0]).Constant {
				return false
			}
		}
	}
	isRecover := func(fn *vm.Function) bool {
		return fn.Code().Outline().Role == vm.Wrapper && has(fn.Code(), vm.OpRecover)
	}
	return !has(code, vm.OpRecover) && !slices.ContainsFunc(mentions(code), isRecover)
}
