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
	narrowsInt      = regexp.MustCompile(`type Int\) as (u?int\d*|float\d+) value`)
	mismatchesFloat = regexp.MustCompile(`mismatched types ([iI]nt\d* and float64|float64 and [iI]nt\d*)`)
	updatesWithInt  = regexp.MustCompile(`^invalid operation: ([\pL\pN_]+) \S+= .*mismatched types u?int\d* and Int`)
)

// hint says what to try about an error, where that is not plain from its text.
func (d *draft) hint(e typeError) string {
	if match := undefinedName.FindStringSubmatch(e.message); match != nil {
		return d.hintUndefined(match[1], e.start)
	}
	if undefinedMember.MatchString(e.message) && !strings.Contains(e.message, "but ") {
		return d.hintMember(e.start)
	}
	if match := narrowsInt.FindStringSubmatch(e.message); match != nil {
		return fmt.Sprintf("convert it with %s(...), which fails if it does not fit, or make the other an Int", match[1])
	}
	if mismatchesFloat.MatchString(e.message) {
		return "convert one side; n := 1e9 makes a float64, while const n = 1e9 goes with any type"
	}
	if match := updatesWithInt.FindStringSubmatch(e.message); match != nil {
		return fmt.Sprintf("declare it as an Int, as in %s := Int(0)", match[1])
	}
	return ""
}

func (d *draft) hintUndefined(name string, pos token.Pos) string {
	if earlier := d.env.entries[name].declaration; earlier != nil {
		if why := cmp.Or(d.dropped[earlier], earlier.broken); why != nil {
			return fmt.Sprintf("%s no longer compiles: %s: %s", name, why.Position, why.Message)
		}
	}
	known := slices.Concat(types.Universe.Names(), stdlib.PreludeNames(), stdlib.PackageNames())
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
	return Suggest(name, known)
}

func (d *draft) hintMember(pos token.Pos) string {
	for n := range ast.Preorder(d.file) {
		selector, ok := n.(*ast.SelectorExpr)
		if !ok || selector.Sel.Pos() != pos {
			continue
		}
		if id, ok := selector.X.(*ast.Ident); ok && isImport(d.info.Uses[id]) {
			names := d.info.Uses[id].(*types.PkgName).Imported().Scope().Names()
			return Suggest(selector.Sel.Name, slices.DeleteFunc(names, func(name string) bool { return !token.IsExported(name) }))
		}
		if t := d.info.TypeOf(selector.X); t != nil {
			return Suggest(selector.Sel.Name, memberNames(t))
		}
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
