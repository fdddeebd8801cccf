package engine

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/provider"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/stdlib"
)

const pageWidth = 80

// Defines reports whether a name means anything in the next cell.
func (e *Engine) Defines(name string) bool { return e.Lookup("", name) != nil }

// Lookup returns what a name means after some code of the next cell, or nil.
func (e *Engine) Lookup(above, name string) types.Object {
	obj, _, _ := e.scopeAt(above, len(above)).Resolve(name)
	return obj
}

// Help explains an expression or an import path.
func (e *Engine) Help(ctx context.Context, topic string) (page string, found bool) {
	return e.describe(ctx, e.scopeAt("", 0), topic)
}

// Names lists the built-ins and the user's names.
func (e *Engine) Names() []string {
	names := stdlib.PreludeNames()
	for _, obj := range e.env.Objects() {
		names = append(names, obj.Name())
	}
	return names
}

// Suggest returns "did you mean X?" if X is near enough to word, and otherwise "".
func Suggest(word string, known []string) string { return check.Suggest(word, known) }

// Listing is a table of the user's names, with their types and values.
func (e *Engine) Listing(ctx context.Context) (string, error) {
	var list strings.Builder
	table := tabwriter.NewWriter(&list, 0, 0, 2, ' ', 0)
	for _, obj := range e.env.Objects() {
		fprintf(table, "%s\t%s\t%s\n", obj.Name(), shorten(kindAndType(obj), 60), shorten(e.valueText(ctx, obj), 40))
		if ctx.Err() != nil {
			return "", ErrInterrupted
		}
	}
	err := table.Flush()
	return list.String(), err
}

// A Group is a section of the help.
type Group struct {
	Name, Title string
	Rows        []Row
}

// A Row is what a Group says of a name.
type Row struct{ Name, Usage, Summary string }

// Groups returns those of the built-ins.
func Groups() (groups []Group) {
	for _, section := range stdlib.Groups() {
		group := Group{Name: section.Name, Title: section.Title}
		for _, doc := range section.Docs {
			summary := strings.TrimPrefix(strings.TrimPrefix(strings.TrimPrefix(doc.Summary, "A "), "An "), doc.Name+" ")
			group.Rows = append(group.Rows, Row{doc.Name, doc.Name, summary})
		}
		groups = append(groups, group)
	}
	return groups
}

// Brief gives the group's title and only the names in it.
func (g Group) Brief() string {
	names := make([]string, len(g.Rows))
	for i, row := range g.Rows {
		names[i] = row.Name
	}
	return fmt.Sprintf("%s: %%help %s\n  %s\n", g.Title, g.Name, wrap(names, " ", 2))
}

// Page gives a line or two for each name.
func (g Group) Page() string {
	const column = 21
	page := g.Title + "\n\n"
	for _, row := range g.Rows {
		if len(row.Usage) > column-3 {
			page, row.Usage = page+"  "+row.Usage+"\n", ""
		}
		page += fmt.Sprintf("  %-*s %s\n", column-3, row.Usage, wrap(phrases(row.Summary), " ", column))
	}
	return page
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

func (e *Engine) describe(ctx context.Context, view check.View, topic string) (page string, found bool) {
	obj, typ, ok := view.Resolve(topic)
	if !ok {
		if doc, ok := stdlib.Help(topic); ok {
			return docPage(doc), true
		} else if pkg, err := e.library.Import(strings.Trim(topic, `"`)); err == nil {
			return packagePage(pkg), true
		}
		return "", false
	}
	if obj == nil {
		return paragraphs(topic+" "+check.TypeString(typ), membersText(typ)), true
	}
	if doc, ok := e.docOf(obj); ok {
		if _, isFunc := obj.(*types.Func); isFunc {
			return docPage(doc), true
		}
		return docPage(doc, membersText(obj.Type())), true
	}
	isDeclared := slices.Contains(e.env.Objects(), obj)
	heading := declarationOf(obj, topic)
	if source, ok := e.env.Source(obj.Name()); ok && isDeclared {
		heading = strings.TrimSpace(source)
	}
	switch obj := obj.(type) {
	case *types.PkgName:
		return packagePage(obj.Imported()), true
	case *types.Var:
		if isDeclared {
			return paragraphs(heading, shortenLines(e.valueText(ctx, obj), 10), membersText(obj.Type())), true
		}
	case *types.Builtin, *types.Nil:
		return paragraphs(topic, "It is built into Go; see go doc builtin."+topic+"."), true
	case *types.Func:
		return paragraphs(heading, e.manualOf(obj)), true
	}
	return paragraphs(heading, membersText(obj.Type()), e.manualOf(obj)), true
}

// docOf returns the help of a name or method of the prelude, or of a package that has help.
func (e *Engine) docOf(obj types.Object) (stdlib.Doc, bool) {
	if obj.Pkg() == nil || check.IsUsers(obj) {
		return stdlib.Doc{}, false
	}
	if doc, ok := packageDoc(obj.Pkg()); ok && kindOf(obj) != kindField {
		return stdlib.Help(doc.Name + "." + provider.NameOf(obj))
	}
	if f, ok := obj.(*types.Func); ok && f.Signature().Recv() != nil {
		return stdlib.Help(strings.TrimPrefix(check.TypeString(f.Signature().Recv().Type()), "*") + "." + f.Name())
	}
	if original := e.library.Prelude(obj.Name()); original == nil || original.Pkg() != obj.Pkg() || kindOf(obj) == kindField {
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

func packageDoc(pkg *types.Package) (stdlib.Doc, bool) {
	if path, _ := stdlib.PathOf(pkg.Name()); path != pkg.Path() {
		return stdlib.Doc{}, false
	}
	return stdlib.Help(pkg.Name())
}

// packagePage lists a package's names. If it has help, each function gets a line.
func packagePage(pkg *types.Package) string {
	heading := fmt.Sprintf("package %s // import %q", pkg.Name(), pkg.Path())
	names := slices.DeleteFunc(pkg.Scope().Names(), func(name string) bool { return !token.IsExported(name) })
	doc, ok := packageDoc(pkg)
	if !ok {
		return paragraphs(heading, wrap(names, ", ", 0))
	}
	functions := Group{Title: "Functions"}
	for _, member := range doc.Methods() {
		name := strings.TrimPrefix(member.Name, doc.Name+".")
		if _, isFunc := pkg.Scope().Lookup(name).(*types.Func); isFunc {
			functions.Rows = append(functions.Rows, Row{name, name, strings.TrimPrefix(member.Summary, name+" ")})
			names = slices.DeleteFunc(names, func(other string) bool { return other == name })
		}
	}
	return paragraphs(heading, doc.Text, strings.TrimSuffix(functions.Page(), "\n"), "Also: "+wrap(names, ", ", 6))
}

// manualOf returns the comment above a name of a package from disk. Of the library
// only the types are in this program, so it says where the documentation is.
func (e *Engine) manualOf(obj types.Object) string {
	if at := e.checker.Position(obj.Pos()); at.Source != nil && !check.IsUsers(obj) {
		lines, comment := strings.Split(at.Source.Text[:at.Offset], "\n"), new(ast.CommentGroup)
		for i := len(lines) - 2; i >= 0 && strings.HasPrefix(strings.TrimSpace(lines[i]), "//"); i-- {
			comment.List = slices.Insert(comment.List, 0, &ast.Comment{Text: strings.TrimSpace(lines[i])})
		}
		return strings.TrimSpace(comment.Text())
	}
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
func (e *Engine) valueText(ctx context.Context, obj types.Object) string {
	switch obj := obj.(type) {
	case *types.Const:
		return obj.Val().String()
	case *types.Var:
		if _, isFunc := obj.Type().Underlying().(*types.Signature); isFunc {
			return ""
		}
		ctx, cancel := context.WithTimeout(ctx, valuePatience)
		defer cancel()
		if outcome, err := e.Eval(ctx, Cell{Code: obj.Name(), Name: "help", Line: 1, Silent: true}); err == nil && outcome.Value != nil {
			return display.Text(*outcome.Value)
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
func (e *Engine) Inspect(code string, cursor int) (help string, found bool) {
	view := e.scopeAt(code, cursor)
	end := cursor + len(code[cursor:]) - len(strings.TrimLeftFunc(code[cursor:], isNameRune))
	for _, topic := range []string{operandBefore(code[:end]), calleeAround(code[:cursor])} {
		if topic != "" && isNameRune(lastRune(topic)) {
			if help, found = e.describe(context.Background(), view, topic); found {
				break
			}
		}
	}
	return help, found
}
