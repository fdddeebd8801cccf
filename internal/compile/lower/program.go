// Package lower turns checked trees into the flat functions of package ir.
//
// Nothing of Go's surface survives it. Types become real run-time types,
// generic code is instantiated, constants are folded, control flow becomes
// jumps, and every expression becomes single operations on slots, in the order
// in which the Go compiler would perform them. Each file lowers one kind of construct.
package lower

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"sync/atomic"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/run/rtype"
	"github.com/bezout-lab/bezout/internal/run/vm"
	"github.com/bezout-lab/bezout/stdlib"
)

// A Program holds the variables, functions and types of one session.
type Program struct {
	library     *stdlib.Library
	runtime     *vm.Runtime
	memoryLimit int64

	// variables are by name, then by shape.
	variables map[string]map[string]reflect.Value
	// swept is the Env of the last Sweep, and unswept names the variables made since.
	swept   check.Env
	unswept []string
	// functions are by identity, which a redefinition with the same type keeps.
	functions map[string]*vm.Function
	generics  map[*types.Func]source
	instances map[string]*vm.Function
	context   *types.Context
	// fromDisk has the initialising unit of each package that was read from source,
	// and imported the variables of those packages.
	fromDisk map[*types.Package]*check.Unit
	imported map[*types.Var]reflect.Value

	types    map[types.Type]reflect.Type
	versions map[string]reflect.Type
	entries  []rtype.Entry
	history  typeHistory

	// ctx is that of the unit being lowered.
	ctx context.Context
	// untouched holds the large variables that it has made.
	untouched []*types.Var
	// queue holds the functions that are wanted and not yet lowered.
	queue []func()
	// undo forgets what the unit being lowered has added to the tables above.
	undo []func()
}

// A source is a function's declaration, with the types of its package.
type source struct {
	decl *ast.FuncDecl
	info *types.Info
}

// New returns an empty Program. It refuses variables larger than memoryLimit.
func New(library *stdlib.Library, runtime *vm.Runtime, memoryLimit int64) *Program {
	return &Program{
		library: library, runtime: runtime, memoryLimit: memoryLimit, context: types.NewContext(),
		variables: map[string]map[string]reflect.Value{}, functions: map[string]*vm.Function{},
		fromDisk: map[*types.Package]*check.Unit{}, imported: map[*types.Var]reflect.Value{},
		generics: map[*types.Func]source{}, instances: map[string]*vm.Function{},
		types: map[types.Type]reflect.Type{}, versions: map[string]reflect.Type{},
	}
}

// Close frees the method tables. No value of the Program's types may be used after it.
func (p *Program) Close() {
	for _, entry := range p.entries {
		rtype.ReleaseEntry(entry)
	}
	p.entries = nil
}

// A Refusal is the error for a construct that cannot be run correctly.
type Refusal struct {
	Pos     token.Pos
	Message string
}

func (r *Refusal) Error() string { return r.Message }

func refuse(format string, args ...any) { panic(&Refusal{Message: fmt.Sprintf(format, args...)}) }

// locate gives a position to a refusal that is passing and has none. It must be deferred.
func locate(pos *token.Pos) {
	if v := recover(); v != nil {
		if r, ok := v.(*Refusal); ok && !r.Pos.IsValid() {
			r.Pos = *pos
		}
		panic(v)
	}
}

// remember adds to a table an entry that is dropped if the unit is refused.
func remember[K comparable, V any](p *Program, table map[K]V, key K, value V) V {
	table[key] = value
	p.undo = append(p.undo, func() { delete(table, key) })
	return value
}

// A Cell is a lowered unit.
type Cell struct {
	body *vm.Function
	// definitions are its plain functions and methods, and the earlier ones that it affects.
	definitions []definition

	program *Program
	defined map[*types.Var]*atomic.Bool
	types   []reflect.Type
}

// A definition is the new code of a declared function.
type definition struct {
	function *vm.Function
	code     *ir.Code
}

// Show receives the values of a top-level expression. Routine is as for check.Routine.
type Show func(values []any, routine bool)

// Lower prepares a unit to run, and changes nothing that earlier cells can see.
// It gives up with ctx's error once ctx is done.
func (p *Program) Lower(ctx context.Context, unit *check.Unit, show Show) (cell *Cell, err error) {
	defer func() {
		if v := recover(); v != nil {
			for _, undo := range p.undo {
				undo()
			}
			if err = (vm.InternalError{Cause: v}); isRefusal(v) {
				err = v.(*Refusal)
			} else if ctx.Err() != nil {
				err = ctx.Err()
			}
		}
		p.queue, p.undo, p.untouched, p.history.met = nil, nil, nil, nil
	}()
	p.ctx = ctx
	cell = &Cell{program: p, defined: map[*types.Var]*atomic.Bool{}}
	if unit.Package != nil {
		p.fromDisk[unit.Package] = unit
	}
	for _, decl := range unit.Declarations {
		p.declare(cell, decl, unit.Info)
	}
	p.lowerBody(cell, unit, show)
	for ; len(p.queue) > 0; p.queue = p.queue[1:] {
		p.queue[0]()
	}
	cell.types = p.history.met
	return cell, nil
}

func (p *Program) checkInterrupt() {
	if err := p.ctx.Err(); err != nil {
		panic(err)
	}
}

func isRefusal(v any) bool {
	_, ok := v.(*Refusal)
	return ok
}

func (p *Program) declare(cell *Cell, decl ast.Decl, info *types.Info) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		fn := info.Defs[decl.Name].(*types.Func)
		switch {
		case isGeneric(fn):
			p.generics[fn] = source{decl, info}
		case fn.Name() != "_":
			p.queue = append(p.queue, func() {
				code := p.lowerFunction(source{decl, info}, nil, ir.User)
				cell.definitions = append(cell.definitions, definition{p.declared(fn), code})
			})
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			// If the type has had other methods, its values must be brought up to date.
			if spec, ok := spec.(*ast.TypeSpec); ok && spec.TypeParams == nil && spec.Name.Name != "_" {
				if t := info.Defs[spec.Name].Type(); p.history.has(check.Shape(t)) {
					p.queue = append(p.queue, func() { p.typeOf(t) })
				}
			}
		}
	}
}

// declared returns the Function of one of the user's plain functions or methods.
func (p *Program) declared(fn *types.Func) *vm.Function {
	key := fn.Name() + " " + check.Shape(fn.Type())
	if receiver := fn.Signature().Recv(); receiver != nil {
		key += " of " + check.Shape(receiver.Type())
	} else if fn.Name() == "init" {
		key += fmt.Sprint(fn.Pos())
	}
	if p.functions[key] == nil {
		p.functions[key] = p.runtime.NewFunction(fn.Name())
		p.functions[key].Redefinable = true
	}
	return p.functions[key]
}

// Commit puts the cell's functions and types in the place of earlier ones.
// It reports whether a type has got a new version.
func (c *Cell) Commit() (renewed bool) {
	for _, d := range c.definitions {
		d.function.Define(d.code)
	}
	if renewed = c.program.history.advance(c.types, &c.program.runtime.Versions); renewed {
		c.program.migrate()
	}
	return renewed
}

// Run runs the cell's statements on the calling goroutine, which must be a task's.
func (c *Cell) Run() { c.body.Run() }

// Defined reports whether the definition of one of the unit's variables has run.
func (c *Cell) Defined(v *types.Var) bool { return c.defined[v].Load() }
