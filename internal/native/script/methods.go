package script

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp"

	"github.com/bezout-lab/bezout/internal/compile/check"
)

// A compiled type has all its methods from the start, while an interpreted one
// gains them cell by cell. That shows only if one of its values has been in an
// interface, and something has asked that for the method.
type exposure struct {
	// exposed holds the types whose values may have been in an interface, by name in the program.
	exposed map[string]bool
	// asked holds the names of the methods of the script's interfaces.
	asked map[string]bool
}

// libraryAsks matches the methods that the library, or showing a value, looks for.
var libraryAsks = regexp.MustCompile(`^(String|GoString|Format|Error|Unwrap|Is|As|Scan|LogValue|IsZero|Len|Close|Flush|` +
	`(Marshal|Unmarshal|Append|Gob|Read|Write)\w*|(Simple)?Render|HTML|JavaScript|JPEG|JSON|Latex|Markdown|PDF|PNG|SVG|At|Bounds|ColorModel)$`)

// admitMethod refuses a definition of f that one compiled type cannot stand for.
func (e *emitter) admitMethod(f *function, method *types.Func) {
	receiver, isPointer := receiverOf(method)
	name, shape := receiver.Obj().Name()+"."+method.Name(), fmt.Sprint(isPointer, check.Shape(method.Type()))
	mayBeAsked := e.asked[method.Name()] || libraryAsks.MatchString(method.Name()) || e.reflects && method.Exported()
	switch {
	case f.shape == "" && mayBeAsked && e.exposed[e.typeName(receiver.Obj())]:
		e.refuse(method.Pos(), "move the method into the cell that declares its type, or "+interpret,
			"method %s is added after values of its type may have been printed or examined without it", name)
	case f.shape != "" && f.shape != shape:
		e.refuse(method.Pos(), "rename one of the two, or "+interpret, "method %s is declared again with another signature", name)
	}
	f.shape = shape
}

// noteExposure errs towards finding that a unit has put a value in an interface.
func (e *emitter) noteExposure(unit *check.Unit) {
	failure := types.Universe.Lookup("error").Type()
	hasInterface := func(t types.Type) bool {
		return check.Holds(t, func(t types.Type) bool { return types.IsInterface(t) && !isTypeParam(t) && t != failure })
	}
	expose := func(x ast.Expr) {
		check.Holds(unit.Info.TypeOf(x), func(t types.Type) bool {
			if named, ok := t.(*types.Named); ok && check.IsUsers(named.Obj()) && check.IsTopLevel(named.Obj()) {
				e.exposed[e.typeName(named.Obj())] = true
			}
			return false
		})
	}
	anywhere := false
	for x, tv := range unit.Info.Types {
		if methods, ok := tv.Type.Underlying().(*types.Interface); ok {
			for method := range methods.Methods() {
				e.asked[method.Name()] = true
			}
		}
		anywhere = anywhere || hasInterface(tv.Type)
		if c, ok := x.(*ast.CallExpr); ok && unit.Info.TypeOf(c.Fun) != nil {
			if sig, ok := unit.Info.TypeOf(c.Fun).Underlying().(*types.Signature); ok && hasInterface(sig.Params()) {
				for _, arg := range c.Args {
					expose(arg)
				}
			}
		}
	}
	for x, tv := range unit.Info.Types {
		if tv.IsValue() && (anywhere || types.AssignableTo(tv.Type, failure)) {
			expose(x)
		}
	}
	for s := range unit.Shown {
		expose(s.X)
	}
}
