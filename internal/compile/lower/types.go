package lower

import (
	"go/types"
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/rtype"
)

var basicTypes = [...]reflect.Type{
	types.Bool: reflect.TypeFor[bool](), types.String: reflect.TypeFor[string](),
	types.Int: reflect.TypeFor[int](), types.Int8: reflect.TypeFor[int8](), types.Int16: reflect.TypeFor[int16](),
	types.Int32: reflect.TypeFor[int32](), types.Int64: reflect.TypeFor[int64](),
	types.Uint: reflect.TypeFor[uint](), types.Uint8: reflect.TypeFor[uint8](), types.Uint16: reflect.TypeFor[uint16](),
	types.Uint32: reflect.TypeFor[uint32](), types.Uint64: reflect.TypeFor[uint64](), types.Uintptr: reflect.TypeFor[uintptr](),
	types.Float32: reflect.TypeFor[float32](), types.Float64: reflect.TypeFor[float64](),
	types.Complex64: reflect.TypeFor[complex64](), types.Complex128: reflect.TypeFor[complex128](),
	types.UnsafePointer: reflect.TypeFor[unsafe.Pointer](),
}

var (
	boolType    = types.Typ[types.Bool]
	intType     = types.Typ[types.Int]
	pointerType = types.Typ[types.UnsafePointer]
	anyType     = types.NewInterfaceType(nil, nil).Complete()
	thunkType   = types.NewSignatureType(nil, nil, nil, nil, nil, false)
)

// typeOf returns the run-time type for t, which has no type parameters in it.
func (p *Program) typeOf(t types.Type) reflect.Type {
	t = types.Unalias(t)
	if basic, ok := t.(*types.Basic); ok {
		return basicTypes[types.Default(basic).(*types.Basic).Kind()]
	}
	if made, ok := p.types[t]; ok {
		return made
	}
	return remember(p, p.types, t, p.makeType(t))
}

func (p *Program) makeType(t types.Type) reflect.Type {
	switch t := t.(type) {
	case *types.Named:
		if compiled, ok := p.compiledType(t); ok {
			return compiled
		}
		return p.versioned(t, func() reflect.Type { return p.declareType(t, p.nameOf(t), t.Obj().Pkg().Path()) })
	case *types.Pointer:
		return reflect.PointerTo(p.typeOf(t.Elem()))
	case *types.Slice:
		return reflect.SliceOf(p.typeOf(t.Elem()))
	case *types.Array:
		return p.arrayOf(t, p.typeOf(t.Elem()))
	case *types.Map:
		return reflect.MapOf(p.typeOf(t.Key()), p.typeOf(t.Elem()))
	case *types.Chan:
		direction := map[types.ChanDir]reflect.ChanDir{types.SendRecv: reflect.BothDir, types.SendOnly: reflect.SendDir, types.RecvOnly: reflect.RecvDir}
		return reflect.ChanOf(direction[t.Dir()], p.typeOf(t.Elem()))
	case *types.Signature:
		return p.funcOf(nil, t)
	case *types.Struct:
		return p.versioned(t, func() reflect.Type {
			if types.NewMethodSet(types.NewPointer(t)).Len() > 0 {
				return p.declareType(t, "", "main")
			}
			return p.structOf(t)
		})
	case *types.Interface:
		if t.NumMethods() == 0 {
			return reflect.TypeFor[any]()
		}
		return p.versioned(t, func() reflect.Type { return rtype.Interface(p.interfaceMethods(t)) })
	}
	panic("no run-time type for " + t.String())
}

// compiledType returns t if the binary has it.
func (p *Program) compiledType(t *types.Named) (reflect.Type, bool) {
	switch obj := t.Obj(); {
	case isExact(t):
		return exact.Of(t).Go, true
	case obj.Pkg() == nil:
		return reflect.TypeFor[error](), true
	case check.IsUsers(obj) || t.TypeArgs().Len() > 0:
		return nil, false
	}
	return p.library.Type(t.Obj())
}

// versioned makes sure that identical types, in whichever cell, get one run-time type.
func (p *Program) versioned(t types.Type, build func() reflect.Type) reflect.Type {
	version := check.Version(t)
	made, ok := p.versions[version]
	if !ok {
		made = build()
		if inner, ok := p.versions[version]; ok { // building its parts came round to t
			made = inner
		}
		remember(p, p.versions, version, made)
	}
	p.history.meet(check.Shape(t), made)
	return made
}

// nameOf returns how %T prints t.
func (p *Program) nameOf(t *types.Named) string {
	name := t.Obj().Pkg().Name() + "." + check.Plain(t.Obj().Name())
	if t.TypeArgs().Len() > 0 {
		name += "[" + p.typeList(check.Components(t)) + "]"
	}
	return name
}

// typeList writes type arguments as the compiler does in a name, with whole import paths.
func (p *Program) typeList(args []types.Type) string {
	names := make([]string, len(args))
	for i, arg := range args {
		t := p.typeOf(arg)
		names[i] = t.String()
		for t.Name() == "" && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice) {
			t = t.Elem()
		}
		if t.PkgPath() != "" {
			names[i] = strings.TrimSuffix(names[i], t.String()) + t.PkgPath() + "." + t.Name()
		}
	}
	return strings.Join(names, ",")
}

// declareType makes a type that has a name, or else methods by embedding.
func (p *Program) declareType(t types.Type, name, pkgPath string) reflect.Type {
	spec := rtype.Spec{Text: name, PkgPath: pkgPath, Anonymous: name == "", Layout: p.layoutOf(t.Underlying())}
	if spec.Anonymous {
		spec.Text = p.structOf(t.(*types.Struct)).String()
	}
	version := check.Version(t)
	if inner, ok := p.versions[version]; ok {
		return inner
	}
	methods := types.NewMethodSet(types.NewPointer(t))
	spec.Methods, spec.PointerMethods = methods.Len(), methods.Len()
	if sig, ok := t.Underlying().(*types.Signature); ok {
		spec.Parameters = sig.Params().Len() + sig.Results().Len()
	}
	draft := rtype.Declare(spec)
	remember(p, p.versions, version, draft.Type())
	if s, ok := t.Underlying().(*types.Struct); ok {
		draft.SetUnderlying(p.structOf(s))
	} else {
		draft.SetUnderlying(p.typeOf(t.Underlying()))
	}
	draft.SetMethods(p.methodTable(t, methods))
	return draft.Type()
}

// layoutOf returns a type that is stored and compared as t is, and refers to
// nothing that may still be under construction.
func (p *Program) layoutOf(t types.Type) reflect.Type {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if compiled, ok := p.compiledType(t); ok {
			return compiled
		}
		return p.layoutOf(t.Underlying())
	case *types.Pointer:
		return reflect.TypeFor[*byte]()
	case *types.Slice:
		return reflect.TypeFor[[]byte]()
	case *types.Map:
		return reflect.TypeFor[map[int]int]()
	case *types.Chan:
		return reflect.TypeFor[chan int]()
	case *types.Signature:
		return reflect.TypeFor[func()]()
	case *types.Interface:
		if t.NumMethods() > 0 {
			return reflect.TypeFor[error]()
		}
	case *types.Array:
		return p.arrayOf(t, p.layoutOf(t.Elem()))
	case *types.Struct:
		fields := make([]reflect.StructField, t.NumFields())
		for i := range fields {
			fields[i] = reflect.StructField{Name: "F" + strconv.Itoa(i), Type: p.layoutOf(t.Field(i).Type())}
			if t.Field(i).Name() == "_" { // a map's hash passes over it
				fields[i].Name, fields[i].PkgPath = "_", "main"
			}
		}
		return reflect.StructOf(fields)
	}
	return p.typeOf(t)
}

func (p *Program) arrayOf(t *types.Array, elem reflect.Type) reflect.Type {
	limit := float64(p.memoryLimit)
	if !rtype.HasPointers(elem) { // it may stay mostly untouched, and by default the machine has this much
		limit *= 2
	}
	if float64(t.Len())*float64(elem.Size()) > limit {
		refuse("out of memory: a value of type %s is larger than the memory limit", check.TypeString(t))
	}
	return reflect.ArrayOf(int(t.Len()), elem)
}

// maxParameters is the most that reflect can put in a signature, with a receiver.
const maxParameters = 127

// funcOf returns the type of sig, with receiver, if any, as a first parameter.
func (p *Program) funcOf(receiver types.Type, sig *types.Signature) reflect.Type {
	if sig.Params().Len()+sig.Results().Len() > maxParameters {
		refuse("a function has more than %d parameters and results; pass a struct or a slice", maxParameters)
	}
	var in, out []reflect.Type
	if receiver != nil {
		in = append(in, p.typeOf(receiver))
	}
	for v := range sig.Params().Variables() {
		in = append(in, p.typeOf(v.Type()))
	}
	for v := range sig.Results().Variables() {
		out = append(out, p.typeOf(v.Type()))
	}
	return reflect.FuncOf(in, out, sig.Variadic())
}

func (p *Program) structOf(t *types.Struct) reflect.Type {
	fields := make([]rtype.Field, t.NumFields())
	for i := range fields {
		f := t.Field(i)
		fields[i] = rtype.Field{
			Name: f.Name(), PkgPath: unexportedPath(f), Tag: t.Tag(i), Type: p.typeOf(f.Type()), Embedded: f.Embedded(),
			// fmt would otherwise print the insides of an Int, not its digits.
			Open: !f.Exported() && f.Name() != "_" && check.Holds(f.Type(), isExact),
		}
	}
	return rtype.Struct(fields)
}

func unexportedPath(obj types.Object) string {
	if obj.Exported() {
		return ""
	}
	return obj.Pkg().Path()
}

func (p *Program) interfaceMethods(t *types.Interface) []rtype.Method {
	var methods []rtype.Method
	for m := range t.Methods() {
		methods = append(methods, rtype.Method{Name: m.Name(), PkgPath: unexportedPath(m), Type: p.funcOf(nil, m.Signature())})
	}
	return methods
}

// fieldOffset goes by name, since a compiled struct may have other unexported
// fields on this platform than where its type data was made.
func (p *Program) fieldOffset(t types.Type, i int) uintptr {
	name, compiled := t.Underlying().(*types.Struct).Field(i).Name(), p.typeOf(t)
	if i < compiled.NumField() && compiled.Field(i).Name == name {
		return compiled.Field(i).Offset
	}
	for f := range compiled.Fields() {
		if f.Name == name {
			return f.Offset
		}
	}
	refuse("%s has no field %s on this platform", check.TypeString(t), name)
	return 0
}

// is reports whether t is a basic type of the given class. An exact type is of none.
func is(t types.Type, class types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&class != 0 && !isExact(t)
}

func isA[T types.Type](t types.Type) bool {
	_, ok := t.Underlying().(T)
	return ok
}

func elemOf(t types.Type) types.Type { return t.Underlying().(interface{ Elem() types.Type }).Elem() }
