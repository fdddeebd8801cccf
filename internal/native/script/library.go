package script

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/check"
)

// output is what a script may do that decides how its use of the library is written.
type output struct {
	// shows is set if it shows values, which start on a line of their own.
	shows bool
	// printsNames is set if it has a format that prints names of types or fields.
	printsNames bool
	// hidesInts is set if it has both Ints and unexported fields that hold interfaces.
	hidesInts bool
	// encodes and reflects are set if it uses JSON, or looks for methods by name.
	encodes, reflects bool
	isAnswerUsed      bool

	// markedType and markedField are examples of what could not keep its name.
	markedType, markedField string
	// hasMarks is set if an earlier try at writing the script found some.
	hasMarks bool
	// seesTypes and seesFields are where it would see through the marks.
	seesTypes, seesFields *ast.Ident
}

var printing = regexp.MustCompile(`^((Fprint|Sprint|Append)(f|ln)?|Errorf)$`)

var namingVerb = regexp.MustCompile(`%[-+# \d.*\[\]]*T|%[- \d]*[+#][-+# \d.*\[\]]*v`)

func (e *emitter) surveyOutput(units []*check.Unit) {
	hasInts, hasHidingPlace := false, false
	for _, unit := range units {
		for _, obj := range unit.Info.Defs {
			if v, ok := obj.(*types.Var); ok && v.IsField() && !v.Exported() {
				hasHidingPlace = hasHidingPlace || check.Holds(v.Type(), types.IsInterface)
			}
		}
		for s := range unit.Shown {
			e.shows = e.shows || !check.Routine(unit.Info, s.X)
		}
		for _, tv := range unit.Info.Types {
			hasInts = hasInts || check.Holds(tv.Type, check.IsInt)
			e.printsNames = e.printsNames || tv.Value != nil && tv.Value.Kind() == constant.String && namingVerb.MatchString(constant.StringVal(tv.Value))
		}
		for _, obj := range unit.Info.Uses {
			if obj.Pkg() == nil {
				continue
			}
			path := obj.Pkg().Path()
			e.shows = e.shows || path == displayPath || path == preludePath && obj.Name() == "Display"
			e.encodes = e.encodes || path == "encoding/json"
			e.reflects = e.reflects || strings.HasSuffix(path, "/template") || path == "reflect" && strings.Contains(obj.Name(), "Method")
			e.isAnswerUsed = e.isAnswerUsed || obj.Name() == "ans"
		}
	}
	e.hidesInts = hasInts && hasHidingPlace
}

// member writes a function or variable of another package.
func (e *emitter) member(id *ast.Ident, obj types.Object) string {
	e.noteUse(id, obj)
	path, name := obj.Pkg().Path(), obj.Name()
	switch {
	case e.ordersInts(id, obj):
		return e.host(strings.ToUpper(path[:1]) + path[1:] + name)
	case path != "fmt":
	case e.hasMarks && slices.Contains([]string{"Printf", "Sprintf", "Fprintf", "Appendf", "Errorf"}, name):
		return e.host("Plain" + name)
	case (e.shows || e.hidesInts) && strings.HasPrefix(name, "Print"):
		return e.host(name)
	case e.hidesInts && printing.MatchString(name):
		return e.qualified(printablePath, name)
	}
	return e.qualified(path, name)
}

// ordersInts reports whether id gives a library function Int for a cmp.Ordered.
func (e *emitter) ordersInts(id *ast.Ident, obj types.Object) bool {
	instance, ok := e.info.Instances[id]
	if !ok {
		return false
	}
	for param := range typeParamsOf(obj).TypeParams() {
		if param.Constraint().String() == "cmp.Ordered" && e.generics.mayBeInt(instance.TypeArgs.At(param.Index())) {
			return true
		}
	}
	return false
}

func isWriter(t types.Type) bool { return t.String() == "io.Writer" }

// trackedArguments lets the program see what the library writes to standard output.
func (e *emitter) trackedArguments(c *ast.CallExpr, args []string) []string {
	fn, ok := check.Callee(e.info, c).(*types.Func)
	if !ok || !e.shows || check.IsUsers(fn) || len(args) == 0 || fn.Signature().Params().Len() == 0 {
		return args
	}
	if _, several := e.info.TypeOf(c.Args[0]).(*types.Tuple); !several && isWriter(fn.Signature().Params().At(0).Type()) {
		args[0] = e.host("Tracked") + "(" + args[0] + ")"
	}
	return args
}

// trackedReceiver is the same for the script's own calls of Write and WriteString.
func (e *emitter) trackedReceiver(operand string, method *types.Selection) string {
	switch name := method.Obj().Name(); {
	case !e.shows || name != "Write" && name != "WriteString":
	case isWriter(method.Recv()):
		return e.host("Tracked") + "(" + operand + ")"
	case method.Recv().String() == "*os.File":
		return e.host("TrackedFile") + "(" + operand + ")"
	}
	return operand
}

// noteUse looks out for the parts of the library that would see a mark.
func (e *emitter) noteUse(id *ast.Ident, obj types.Object) {
	if _, isFunc := obj.(*types.Func); !isFunc || obj.Pkg() == nil {
		return
	}
	path, name := obj.Pkg().Path(), obj.Name()
	everything := path == "encoding/gob" || path == "encoding/xml" || path == "log/slog" || path == "log" && e.printsNames && strings.HasSuffix(name, "f")
	if everything || path == "reflect" && (name == "TypeOf" || name == "TypeFor" || name == "Type") {
		e.seesTypes = id
	}
	if everything || path == "reflect" && strings.Contains(name, "Field") && name != "NumField" {
		e.seesFields = id
	}
}

func (e *emitter) refuseRevealedMarks() {
	if id := e.seesTypes; id != nil && e.markedType != "" {
		e.refuse(id.Pos(), "rename one of the two, or "+interpret, "%s could see the name of type %s, which is the name of another type too", id.Name, e.markedType)
	}
	if id := e.seesFields; id != nil && e.markedField != "" {
		e.refuse(id.Pos(), "give the field a capital letter, or "+interpret, "%s could see field %s, which is unexported and holds an Int", id.Name, e.markedField)
	}
}
