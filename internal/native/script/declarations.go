package script

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/check"
)

// declarations are the program's types, functions and variables. As in the
// interpreter, those of one name and shape are one thing in all units.
type declarations struct {
	types     map[string]*typeDeclaration // by name in the program
	functions map[identity]*function
	globals   map[identity]*global
	exposure
	// acted is set once some of the script's code may have run.
	acted bool
}

// An identity has an object if nothing can take its place, and otherwise a key.
type identity struct {
	object types.Object
	key    string
}

type typeDeclaration struct {
	unit         int
	params, text string
}

type function struct {
	name, header string
	// shape is a method's signature and kind of receiver.
	shape       string
	definitions []definition
}

type definition struct {
	unit int
	body string
}

func newDeclarations() declarations {
	return declarations{
		types: map[string]*typeDeclaration{}, functions: map[identity]*function{}, globals: map[identity]*global{},
		exposure: exposure{map[string]bool{}, map[string]bool{}},
	}
}

func typeSpecs(decl ast.Decl) (specs []*ast.TypeSpec) {
	if group, ok := decl.(*ast.GenDecl); ok {
		for _, spec := range group.Specs {
			if spec, ok := spec.(*ast.TypeSpec); ok && spec.Name.Name != "_" {
				specs = append(specs, spec)
			}
		}
	}
	return specs
}

func (e *emitter) declare(decl ast.Decl) {
	if fn, ok := decl.(*ast.FuncDecl); ok && fn.Name.Name != "_" {
		e.declareFunction(fn)
	}
	for _, spec := range typeSpecs(decl) {
		obj := e.info.Defs[spec.Name].(*types.TypeName)
		e.nameTypeParams(typeParamsOf(obj))
		now := &typeDeclaration{e.unit, e.typeParams(typeParamsOf(obj)), e.typeDeclaration(spec)}
		if before := e.types[e.typeName(obj)]; before == nil {
			e.types[e.typeName(obj)] = now
		} else if before.params != now.params {
			e.refuse(spec.Pos(), "keep only the last declaration", "type %s is declared again with other constraints", obj.Name())
		}
	}
}

func (e *emitter) typeDeclaration(spec *ast.TypeSpec) string {
	obj, assign := e.info.Defs[spec.Name].(*types.TypeName), " "
	if spec.Assign.IsValid() {
		assign = " = "
	}
	return e.at(spec.Pos()) + "type " + e.typeName(obj) + e.typeParams(typeParamsOf(obj)) + assign + e.spell(e.info.TypeOf(spec.Type))
}

func (e *emitter) nameTypeParams(params *types.TypeParamList) {
	for param := range params.TypeParams() {
		e.given[param.Obj()] = fmt.Sprint("T", marker, "p", param.Index())
	}
}

// functionOf returns the function or method that fn is a definition of.
func (e *emitter) functionOf(fn *types.Func) *function {
	id, sig := identity{}, fn.Origin().Signature()
	switch {
	case sig.Recv() != nil:
		receiver, _ := receiverOf(fn)
		id.key = e.typeName(receiver.Obj()) + "." + fn.Name()
	case sig.TypeParams() != nil || fn.Name() == "init":
		id.object = fn.Origin()
	default:
		id.key = fn.Name() + " " + check.Shape(sig)
	}
	if e.functions[id] == nil {
		e.functions[id] = &function{name: e.fresh(fn.Name())}
	}
	return e.functions[id]
}

func (e *emitter) declareFunction(decl *ast.FuncDecl) {
	fn := e.info.Defs[decl.Name].(*types.Func)
	f, sig, name := e.functionOf(fn), fn.Signature(), fn.Name()
	// All definitions share one header, so their parameters are named by position.
	e.nameTypeParams(sig.TypeParams())
	e.nameTypeParams(sig.RecvTypeParams())
	for i, v := range slices.AppendSeq(slices.Collect(sig.Params().Variables()), sig.Results().Variables()) {
		e.given[v] = fmt.Sprint(marker, "p", i)
	}
	header := f.name + e.typeParams(sig.TypeParams())
	if sig.Recv() != nil {
		receiver, _ := receiverOf(fn)
		e.admitMethod(f, fn)
		e.given[sig.Recv()] = marker + "receiver"
		header, name = "("+e.local(sig.Recv())+" "+e.spell(sig.Recv().Type())+") "+name, receiver.Obj().Name()+"."+name
	}
	defer e.within(name)()
	f.header = e.at(decl.Name.Pos()) + "func " + header + e.signature(sig, e.local)
	body := e.block(decl.Body)
	if n := len(f.definitions); n == 0 || f.definitions[n-1].body != body {
		f.definitions = append(f.definitions, definition{e.unit, body})
	}
}

// writeFunction gives a function all its bodies, so that func values and
// interfaces, too, see the latest.
func (e *emitter) writeFunction(f *function) string {
	body := func(i int) string { return strings.ReplaceAll(f.definitions[i].body, version, fmt.Sprint(i)) }
	if len(f.definitions) == 1 {
		return f.header + body(0)
	}
	text := f.header + "{\n"
	for i := len(f.definitions) - 1; i > 0; i-- {
		text += fmt.Sprintf("if %s >= %d %s else ", e.host("Unit"), f.definitions[i].unit, body(i))
	}
	return text + body(0) + "}"
}

// assemble writes all of the program but its imports.
func (e *emitter) assemble(bodies [][]string) string {
	var parts []string
	for _, t := range e.types {
		parts = append(parts, t.text)
	}
	for _, f := range e.functions {
		parts = append(parts, e.writeFunction(f))
	}
	for digits, name := range e.big {
		parts = append(parts, fmt.Sprintf("%svar %s = %s(%q)", nowhere, name, e.host("Constant"), digits))
	}
	locals := make([]string, len(bodies))
	for _, g := range slices.SortedFunc(maps.Values(e.globals), func(a, b *global) int { return strings.Compare(a.name, b.name) }) {
		if g.shared {
			parts = append(parts, g.declaration)
		} else {
			locals[g.unit] += g.declaration + "; _ = " + g.name + "\n"
		}
	}
	slices.Sort(parts) // the cache goes by the text
	var units []string
	for i, body := range bodies {
		units = append(units, fmt.Sprint(marker, "unit", i))
		parts = append(parts, fmt.Sprintf("%sfunc %s() {\n%s%s\n%[1]s}", nowhere, units[i], locals[i], strings.ReplaceAll(strings.Join(body, "\n"), version, "")))
	}
	main := fmt.Sprintf("%sfunc main() { %s(%s) }\n", nowhere, e.host("Run"), strings.Join(units, ", "))
	return strings.Join(append(parts, main), "\n\n")
}
