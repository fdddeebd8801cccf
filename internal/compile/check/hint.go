package check

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/stdlib"
)

var (
	undefinedName   = regexp.MustCompile(`^undefined: ([\pL\pN_]+)$`)
	undefinedMember = regexp.MustCompile(`^undefined: [\pL\pN_]+\.|undefined \(type .* has no field or method`)
)

// remedies pair a pattern for a message with a hint, in which $1 is the pattern's group.
var remedies = [][2]string{
	{`type Int\) as (u?int\d*|float\d+) value`, "convert it with $1(...), which fails if it does not fit, or make the other an Int"},
	{`mismatched types ([iI]nt\d* and float64|float64 and [iI]nt\d*)`, "convert one side; n := 1e9 makes a float64, while const n = 1e9 goes with any type"},
	{`^invalid operation: ([\pL\pN_]+) \S+= .*mismatched types u?int\d* and Int`, "declare it as an Int, as in $1 := Int(0)"},
	{`type u?int\d*\) as Int value in assignment`, "receive it in a variable of its own type, and assign that to the Int"},
	{`type Int\) as \*big.Int|\*big.Int\) as Int|mismatched types (Int and \*big.Int|\*big.Int and Int)`, "Int(z) converts a *big.Int, and x.Big() converts back"},
	{`operator \S+ not defined on .*\*big.Int\)|mismatched types \*big.Int and untyped`, "Int(z) converts a *big.Int to an integer that takes operators"},
	{`string( constant)?\) to type Int$`, "to read digits, write var x Int; fmt.Sscan(text, &x)"},
	{`^cannot range over (\S+) \(.*float`, "write int($1)"},
	{`index (\S+) \(.* float64\) must be integer|^cannot use (\S+) \(variable of type float64\) as u?int`, "write int($1$2); n := 1e9 makes a float64, while const n = 1e9 goes with any type"},
	{`\[\]int\) as int value in argument to (mex|subtraction|\S+\.(?:Win|Grundy|Moves|Best))$`, "to pass the elements of a slice, write $1(s...)"},
	{`^cannot use (\S+) \(value of type func\(pos \.\.\.int\) bool\) as func\(a int, b int\)`, "write func(a, b int) bool { return $1(a, b) }"},
	{`^undefined: rand\.(N|IntN|Int32N?|Int64N?|Uint|UintN|Uint32N|Uint64N|NewPCG|NewChaCha8)\b`, `rand is math/rand, unless you import "math/rand/v2"`},
}

// hint says what to try about an error, where that is not plain from its text.
func (d *draft) hint(e typeError) string {
	for _, remedy := range remedies {
		pattern := regexp.MustCompile(remedy[0])
		if match := pattern.FindStringSubmatchIndex(e.message); match != nil {
			return string(pattern.ExpandString(nil, remedy[1], e.message, match))
		}
	}
	if match := undefinedName.FindStringSubmatch(e.message); match != nil {
		return d.hintUndefined(match[1], e.start)
	}
	if undefinedMember.MatchString(e.message) && !strings.Contains(e.message, "but ") {
		return d.hintMember(e.start)
	}
	return d.hintReplacedType(e)
}

// hintReplacedType explains a mismatch between a type and its own earlier declaration.
func (d *draft) hintReplacedType(e typeError) (hint string) {
	path := d.pathTo(e.start)
	statement := slices.IndexFunc(path, func(n ast.Node) bool { _, ok := n.(ast.Expr); return !ok })
	if statement < 0 {
		return ""
	}
	references(path[statement], func(id *ast.Ident, _ ast.Expr) {
		if v, ok := d.info.Uses[id].(*types.Var); ok && IsTopLevel(v) {
			visitUserTypes(v.Type(), func(t *types.TypeName) {
				if _, now := d.scope.LookupParent(t.Name(), token.NoPos); cmp.Or(now, d.env.Lookup(t.Name())) != t && strings.Contains(e.message, t.Name()) {
					hint = fmt.Sprintf("%s has the type %s as it was before it was declared again; declare %[1]s again too", Plain(id.Name), t.Name())
				}
			})
		}
	})
	return hint
}

// pathTo returns the innermost node that starts at pos, and then those around it.
func (d *draft) pathTo(pos token.Pos) (path []ast.Node) {
	ast.PreorderStack(d.file, nil, func(n ast.Node, stack []ast.Node) bool {
		if n.Pos() == pos {
			path = append(slices.Clone(stack), n)
		}
		return true
	})
	slices.Reverse(path)
	return path
}

func (d *draft) hintUndefined(name string, pos token.Pos) string {
	if earlier := d.env.entries[name].declaration; earlier != nil {
		if why := cmp.Or(d.dropped[earlier], earlier.broken); why != nil {
			return fmt.Sprintf("%s no longer compiles: %s: %s", name, why.Position, why.Message)
		}
	}
	path := d.pathTo(pos)
	if len(path) < 2 {
		return ""
	}
	known := d.namesAt(pos)
	switch parent := path[1].(type) {
	case *ast.SelectorExpr:
		known = append(known, stdlib.PackageNames()...)
	case *ast.AssignStmt:
		if parent.Tok == token.ASSIGN && slices.Contains(parent.Lhs, path[0].(ast.Expr)) {
			return cmp.Or(Suggest(name, known), "declare it with :=")
		}
	case *ast.CallExpr:
		if parent.Fun != path[0] {
			break
		} else if definesFunc(path, name) {
			return fmt.Sprintf("for a func literal to call itself, declare it first: var %s func(...); %[1]s = func(...) { ... }", name)
		} else if member := d.libraryMember(name); member != "" {
			return "did you mean " + member + "?"
		}
	}
	if d.defines(name) {
		return name + " is defined only after this use; statements run from top to bottom"
	}
	if _, isPackage := stdlib.PathOf(name); isPackage {
		return cmp.Or(Suggest(name, known), "the package "+name+" is used with a dot and a name")
	}
	return Suggest(name, known)
}

// namesAt lists the names that can be used at pos, packages apart.
func (d *draft) namesAt(pos token.Pos) []string {
	known := slices.Concat(types.Universe.Names(), stdlib.PreludeNames())
	for name, entry := range d.env.entries {
		if entry.object != nil {
			known = append(known, name)
		}
	}
	for id, obj := range d.info.Defs {
		if obj != nil && obj.Parent() != nil && (IsTopLevel(obj) || obj.Parent().Contains(pos) && id.Pos() < pos) {
			known = append(known, Plain(id.Name))
		}
	}
	return known
}

// definesFunc reports whether path leads through a func literal that is being given the name.
func definesFunc(path []ast.Node, name string) bool {
	for i, n := range path[:len(path)-1] {
		if _, ok := n.(*ast.FuncLit); !ok {
			continue
		}
		switch parent := path[i+1].(type) {
		case *ast.AssignStmt:
			return slices.Contains(variableNames([]ast.Stmt{parent}), name)
		case *ast.ValueSpec:
			return Plain(parent.Names[0].Name) == name
		}
	}
	return false
}

// libraryMember finds a name that other languages have built in, such as sqrt, in Go's packages.
func (d *draft) libraryMember(name string) string {
	for _, path := range []string{"fmt", "math", "slices", "strings"} {
		pkg, err := d.importPackage(path)
		if err != nil || len(name) < 2 {
			continue
		}
		if member := strings.ToUpper(name[:1]) + name[1:]; token.IsExported(member) && pkg.Scope().Lookup(member) != nil {
			return path + "." + member
		}
	}
	return ""
}

func (d *draft) hintMember(pos token.Pos) string {
	path := d.pathTo(pos)
	if len(path) < 2 {
		return ""
	}
	selector, ok := path[1].(*ast.SelectorExpr)
	if !ok {
		return ""
	}
	if id, ok := selector.X.(*ast.Ident); ok && isImport(d.info.Uses[id]) {
		names := d.info.Uses[id].(*types.PkgName).Imported().Scope().Names()
		return Suggest(selector.Sel.Name, slices.DeleteFunc(names, func(name string) bool { return !token.IsExported(name) }))
	} else if ok && d.exports(Plain(id.Name), selector.Sel.Name) {
		return fmt.Sprintf("your %s hides the package; give it another name", Plain(id.Name))
	}
	if t := d.info.TypeOf(selector.X); t != nil {
		return Suggest(selector.Sel.Name, memberNames(t))
	}
	return ""
}

func memberNames(t types.Type) []string {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	var names []string
	add := func(obj types.Object) {
		if obj.Exported() || IsUsers(obj) {
			names = append(names, obj.Name())
		}
	}
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for m := range types.NewMethodSet(receiver).Methods() {
			add(m.Obj())
		}
	}
	if s, ok := t.Underlying().(*types.Struct); ok {
		for f := range s.Fields() {
			add(f)
		}
	}
	return names
}

// Suggest offers the known names that are nearest to a mistyped one.
func Suggest(name string, known []string) string {
	best, limit := []string(nil), min((len(name)+1)/3, 2)
	slices.Sort(known)
	for _, candidate := range slices.Compact(known) {
		if candidate == name || len(candidate) > len(name)+limit {
			continue
		}
		switch d := distance(strings.ToLower(name), strings.ToLower(candidate)); {
		case d < limit:
			best, limit = []string{candidate}, d
		case d == limit:
			best = append(best, candidate)
		}
	}
	if best == nil {
		return ""
	}
	return "did you mean " + strings.Join(best[:min(len(best), 3)], " or ") + "?"
}

// distance counts the insertions, deletions, changes and swaps that turn a into b.
func distance(a, b string) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			if i == 0 || j == 0 {
				rows[i][j] = i + j
				continue
			}
			rows[i][j] = min(rows[i-1][j], rows[i][j-1], rows[i-1][j-1]) + 1
			if a[i-1] == b[j-1] {
				rows[i][j] = rows[i-1][j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				rows[i][j] = min(rows[i][j], rows[i-2][j-2]+1)
			}
		}
	}
	return rows[len(a)][len(b)]
}
