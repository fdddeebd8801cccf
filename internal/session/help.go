package session

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"time"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/stdlib"
)

const pageWidth = 80

// Defines reports whether a name means anything in the next cell.
func (s *Session) Defines(name string) bool {
	obj, _, _ := s.scopeAt("", 0).Resolve(name)
	return obj != nil
}

func (s *Session) magicHelp(ctx context.Context, topic string, _ Cell) (Result, error) {
	if topic == "" {
		return Result{Page: overview()}, nil
	}
	page, found := s.describe(ctx, s.scopeAt("", 0), topic)
	if !found {
		page, found = describeMagic("%" + topic)
	}
	if !found {
		known := slices.Concat(stdlib.PreludeNames(), magicNames(), objectNames(s.names()))
		return Result{}, fmt.Errorf("there is no help for %s; %s", topic, hintFor(topic, known))
	}
	return Result{Page: page}, nil
}

func objectNames(objects []types.Object) (names []string) {
	for _, obj := range objects {
		names = append(names, obj.Name())
	}
	return names
}

// hintFor says what to try in place of a word that is not known.
func hintFor(word string, known []string) string {
	return cmp.Or(check.Suggest(word, known), "%help lists what there is")
}

func overview() string {
	var page strings.Builder
	page.WriteString("A cell is Go, and its last expression is shown.\n" +
		"Standard packages need no import, names can be declared again, and ans is the\n" +
		"last value. NAME? gives a name's meaning, limits, cost and an example.\n")
	row := func(name, summary string) {
		const column = 21
		fmt.Fprintf(&page, "  %-*s %s\n", column-3, name, wrap(phrases(summary), " ", column))
	}
	for _, group := range stdlib.Groups() {
		fmt.Fprintf(&page, "\n%s\n", group.Title)
		for _, doc := range group.Docs {
			row(doc.Name, strings.TrimPrefix(strings.TrimPrefix(doc.Summary, "A "), doc.Name+" "))
		}
	}
	page.WriteString("\nMagics\n")
	for _, m := range magics() {
		row(m.synopsis(), m.summary)
	}
	return page.String()
}

// phrases are the words of a text, with each formula as one.
func phrases(text string) (all []string) {
	joins := false
	for word := range strings.FieldsSeq(text) {
		isOperator := strings.Contains("+ − = < ≤ ≥", word)
		if len(all) > 0 && (joins || isOperator) {
			all[len(all)-1] += " " + word
		} else {
			all = append(all, word)
		}
		joins = isOperator
	}
	return all
}

// wrap joins words into lines that start at the given column.
func wrap(words []string, separator string, column int) string {
	var text strings.Builder
	at := column
	for i, word := range words {
		width := len([]rune(word))
		if i > 0 && at+len(separator)+width >= pageWidth {
			text.WriteString(strings.TrimRight(separator, " ") + "\n" + strings.Repeat(" ", column))
			at = column
		} else if i > 0 {
			text.WriteString(separator)
			at += len(separator)
		}
		text.WriteString(word)
		at += width
	}
	return text.String()
}

// paragraphs joins those that are not empty into a page.
func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(t string) bool { return t == "" }), "\n\n") + "\n"
}

func describeMagic(name string) (page string, found bool) {
	switch name {
	case "$":
		name = "!"
	case "quit":
		name = "exit"
	}
	m := findMagic(name)
	if m == nil {
		return "", false
	}
	return paragraphs(m.synopsis(), m.summary, m.details), true
}

// describe explains a magic, an import path or an expression.
func (s *Session) describe(ctx context.Context, view check.View, topic string) (page string, found bool) {
	obj, typ, ok := view.Resolve(topic)
	if !ok {
		if doc, ok := stdlib.Help(topic); ok {
			return docPage(doc), true
		} else if pkg, err := s.library.Import(strings.Trim(topic, `"`)); err == nil {
			return packagePage(pkg), true
		}
		return describeMagic(topic)
	}
	if obj == nil {
		return paragraphs(topic+" "+check.TypeString(typ), membersText(typ)), true
	}
	if doc, ok := s.docOf(obj); ok {
		if _, isFunc := obj.(*types.Func); isFunc {
			return docPage(doc), true
		}
		return docPage(doc, membersText(obj.Type())), true
	}
	isDeclared := slices.Contains(s.names(), obj)
	heading := declarationOf(obj, topic)
	if source, ok := s.sourceOf(obj.Name()); ok && isDeclared {
		heading = strings.TrimSpace(source)
	}
	switch obj := obj.(type) {
	case *types.PkgName:
		return packagePage(obj.Imported()), true
	case *types.Var:
		if isDeclared {
			return paragraphs(heading, shortenLines(s.valueText(ctx, obj), 10), membersText(obj.Type())), true
		}
	case *types.Builtin, *types.Nil:
		return paragraphs(topic, "It is built into Go; see go doc builtin."+topic+"."), true
	case *types.Func:
		return paragraphs(heading, manualOf(obj)), true
	}
	return paragraphs(heading, membersText(obj.Type()), manualOf(obj)), true
}

// docOf returns the help of a prelude name, or of a method of a prelude type.
func (s *Session) docOf(obj types.Object) (stdlib.Doc, bool) {
	if obj.Pkg() == nil || check.IsUsers(obj) {
		return stdlib.Doc{}, false
	}
	if f, ok := obj.(*types.Func); ok && f.Signature().Recv() != nil {
		return stdlib.Help(strings.TrimPrefix(check.TypeString(f.Signature().Recv().Type()), "*") + "." + f.Name())
	}
	if original := s.library.Prelude(obj.Name()); original == nil || original.Pkg() != obj.Pkg() || kindOf(obj) == kindField {
		return stdlib.Doc{}, false
	}
	return stdlib.Help(obj.Name())
}

func docPage(doc stdlib.Doc, more ...string) string {
	example := ""
	if doc.Example != "" {
		example = "Example:\n  " + strings.ReplaceAll(doc.Example, "\n", "\n  ")
	}
	return paragraphs(append([]string{doc.Signature, doc.Text, example}, more...)...)
}

func packagePage(pkg *types.Package) string {
	names := slices.DeleteFunc(pkg.Scope().Names(), func(name string) bool { return !token.IsExported(name) })
	return paragraphs(fmt.Sprintf("package %s // import %q", pkg.Name(), pkg.Path()), wrap(names, ", ", 0))
}

// manualOf says where the documentation of a library's name is. Only its types
// are in this program.
func manualOf(obj types.Object) string {
	if obj.Pkg() == nil || check.IsUsers(obj) || obj.Parent() != obj.Pkg().Scope() {
		return ""
	}
	return fmt.Sprintf("See go doc %s.%s.", obj.Pkg().Path(), obj.Name())
}

func membersText(typ types.Type) string {
	var fields, methods []string
	for _, member := range membersOf(typ) {
		if _, isMethod := member.(*types.Func); isMethod {
			methods = append(methods, member.Name())
		} else {
			fields = append(fields, member.Name())
		}
	}
	var lines []string
	if len(fields) > 0 {
		lines = append(lines, "Fields:  "+wrap(fields, ", ", 9))
	}
	if len(methods) > 0 {
		slices.Sort(methods)
		lines = append(lines, "Methods: "+wrap(methods, ", ", 9))
	}
	return strings.Join(lines, "\n")
}

// valuePatience bounds a user's String method when it is called only for help.
const valuePatience = time.Second

// valueText is what the prompt would show for a user's variable or constant. It
// runs as a cell, because a String method may do anything.
func (s *Session) valueText(ctx context.Context, obj types.Object) string {
	switch obj := obj.(type) {
	case *types.Const:
		return obj.Val().String()
	case *types.Var:
		if _, isFunc := obj.Type().Underlying().(*types.Signature); isFunc {
			return ""
		}
		ctx, cancel := context.WithTimeout(ctx, valuePatience)
		defer cancel()
		if value, _, err := s.evalGo(ctx, Cell{Code: obj.Name(), Name: "help", Line: 1, Silent: true}); err == nil && value != nil {
			return display.Text(*value)
		}
	}
	return ""
}

func shortenLines(text string, n int) string {
	lines := strings.SplitN(strings.TrimRight(text, "\n"), "\n", n+1)
	if len(lines) > n {
		lines[n] = "…"
	}
	return strings.Join(lines, "\n")
}

// Inspect explains the name at the cursor, a byte offset. Where there is none, it
// explains the function whose arguments the cursor is in.
func (s *Session) Inspect(code string, cursor int) (help string, found bool) {
	f := focusOn(code, cursor)
	if f.onMagicName || f.argument != takesGo {
		before, after := f.line()
		name := strings.TrimRight(strings.Fields(before + after)[0], "?")
		if !strings.HasPrefix(name, "%") {
			name = "!"
		}
		return describeMagic(name)
	}
	code, cursor = f.code, f.cursor
	view := s.scopeAt(code, cursor)
	end := cursor + len(code[cursor:]) - len(strings.TrimLeftFunc(code[cursor:], isNameRune))
	for _, topic := range []string{operandBefore(code[:end]), calleeAround(code[:cursor])} {
		if topic != "" && isNameRune(lastRune(topic)) {
			if help, found = s.describe(context.Background(), view, topic); found {
				break
			}
		}
	}
	return help, found
}
