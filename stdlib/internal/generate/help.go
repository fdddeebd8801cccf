package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/provider"
	"github.com/bezout-lab/bezout/stdlib/internal/catalog"
)

// A helpReader turns the prelude's doc comments into help.
type helpReader struct {
	fset     *token.FileSet
	comments map[token.Pos]*ast.CommentGroup // by the position of the name declared
	errs     []error

	overloads map[string][]*types.Func // by the provider.NameOf the object that lists them
	isForm    map[string]bool          // of what is only another's overload
	names     []catalog.Name           // in alphabetical order
	docs      []catalog.Doc            // in the order of the reference page
}

func readHelp(l *loader) (*helpReader, error) {
	r := &helpReader{
		fset: l.fset, comments: map[token.Pos]*ast.CommentGroup{}, overloads: map[string][]*types.Func{}, isForm: map[string]bool{},
	}
	for _, files := range l.files {
		for _, file := range files {
			ast.Inspect(file, r.indexComments)
		}
	}
	prelude := l.packages[catalog.Prelude]
	r.readOverloads(prelude)
	for _, obj := range inSourceOrder(exported(prelude)) {
		if r.isForm[obj.Name()] {
			continue
		}
		name := catalog.Name{Typed: typedName(obj), Go: obj.Name()}
		doc := r.doc(obj, name.Typed, r.group(obj))
		if _, isType := obj.(*types.TypeName); !isType && doc.Example == "" {
			r.fail(obj, "has no example")
		}
		r.names = append(r.names, name)
		r.docs = append(append(r.docs, doc), r.methods(obj, doc.Group)...)
	}
	slices.SortFunc(r.names, func(a, b catalog.Name) int { return cmp.Compare(a.Typed, b.Typed) })
	slices.SortStableFunc(r.docs, func(a, b catalog.Doc) int { return groupIndex(a.Group) - groupIndex(b.Group) })
	r.docs = append(r.docs, r.displayDocs(l)...)
	return r, errors.Join(r.errs...)
}

func (r *helpReader) indexComments(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.FuncDecl:
		r.comments[node.Name.Pos()] = node.Doc
		return false
	case *ast.GenDecl:
		for _, spec := range node.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				r.comments[spec.Name.Pos()] = cmp.Or(spec.Doc, node.Doc)
			case *ast.ValueSpec:
				for _, name := range spec.Names {
					r.comments[name.Pos()] = cmp.Or(spec.Doc, node.Doc)
				}
			}
		}
	case *ast.Field:
		for _, name := range node.Names {
			r.comments[name.Pos()] = cmp.Or(node.Doc, node.Comment)
		}
	}
	return true
}

func (r *helpReader) fail(obj types.Object, problem string) {
	r.errs = append(r.errs, fmt.Errorf("%s: %s %s; see stdlib/prelude/doc.go", r.fset.Position(obj.Pos()), obj.Name(), problem))
}

// directive returns what follows the prefix on a line of the doc comment of obj, or "".
func (r *helpReader) directive(obj types.Object, prefix string) string {
	if comment := r.comments[obj.Pos()]; comment != nil {
		for _, line := range comment.List {
			if rest, ok := strings.CutPrefix(line.Text, prefix); ok {
				return rest
			}
		}
	}
	return ""
}

func (r *helpReader) group(obj types.Object) string {
	group := r.directive(obj, "//help:group ")
	if groupIndex(group) < 0 {
		r.fail(obj, "has no //help:group of a known name")
	}
	return group
}

func groupIndex(name string) int {
	return slices.IndexFunc(catalog.Groups, func(g struct{ Name, Title string }) bool { return g.Name == name })
}

// doc is the help for obj, which users know by the given name.
func (r *helpReader) doc(obj types.Object, name, group string) catalog.Doc {
	comment := r.comments[obj.Pos()].Text()
	if comment == "" {
		r.fail(obj, "has no doc comment")
	}
	if rest, ok := strings.CutPrefix(comment, obj.Name()+" "); ok && !strings.Contains(name, ".") {
		comment = name + " " + rest
	}
	text, example := splitExample(comment)
	return catalog.Doc{
		Name: name, Group: group, Signature: r.signatures(obj, name),
		Summary: firstSentence(text), Text: text, Example: example,
	}
}

// plumbing is the methods that packages call, and users need not read about.
var plumbing = []string{"Render", "MarshalText", "UnmarshalText", "MarshalJSON", "UnmarshalJSON", "GoString"}

func (r *helpReader) methods(obj types.Object, group string) []catalog.Doc {
	if _, isType := obj.(*types.TypeName); !isType {
		return nil
	}
	var methods []types.Object
	for selection := range types.NewMethodSet(types.NewPointer(obj.Type())).Methods() {
		if m := selection.Obj(); m.Exported() && isOwn(m.Pkg()) && !slices.Contains(plumbing, m.Name()) && !r.isForm[provider.NameOf(m)] {
			methods = append(methods, m)
		}
	}
	var docs []catalog.Doc
	for _, method := range inSourceOrder(methods) {
		docs = append(docs, r.doc(method, obj.Name()+"."+method.Name(), group))
	}
	return docs
}

// splitExample parts a doc comment into its prose and its example.
func splitExample(comment string) (text, example string) {
	var prose, cells []string
	inExample := false
	for line := range strings.SplitSeq(comment, "\n") {
		indented, isIndented := strings.CutPrefix(line, "\t")
		if line != "" {
			inExample = isIndented && (inExample || strings.HasPrefix(indented, "> "))
		}
		if inExample {
			cells = append(cells, indented)
		} else {
			prose = append(prose, line)
		}
	}
	return strings.TrimSpace(strings.Join(prose, "\n")), strings.TrimSpace(strings.Join(cells, "\n"))
}

func firstSentence(text string) string {
	paragraph, _, _ := strings.Cut(text, "\n\n")
	sentence, _, found := strings.Cut(strings.Join(strings.Fields(paragraph), " "), ". ")
	if found {
		sentence += "."
	}
	return sentence
}

func typedName(obj types.Object) string {
	name := obj.Name()
	if _, isType := obj.(*types.TypeName); isType || name == "H" || name == "Display" {
		return name
	}
	name = cmp.Or(strings.TrimPrefix(name, "New"), name)
	return strings.ToLower(name[:1]) + name[1:]
}

func isFunc(obj types.Object) bool {
	_, ok := obj.(*types.Func)
	return ok
}

func isOwn(pkg *types.Package) bool { return strings.HasPrefix(pkg.Path(), catalog.Module) }

func inSourceOrder(objects []types.Object) []types.Object {
	slices.SortFunc(objects, func(a, b types.Object) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return objects
}

func (r *helpReader) tables() ([]byte, error) {
	var b bytes.Buffer
	fmt.Fprintf(&b, header+"package ownsym\n\nimport %q\n\n", catalogPath)
	b.WriteString("// Names holds the prelude's names in alphabetical order.\nvar Names = []catalog.Name{\n")
	for _, n := range r.names {
		fmt.Fprintf(&b, "{Typed: %q, Go: %q},\n", n.Typed, n.Go)
	}
	b.WriteString("}\n\n// Overloads holds the forms of each function, method or type that has them.\nvar Overloads = []catalog.Overload{\n")
	for _, name := range slices.Sorted(maps.Keys(r.overloads)) {
		var forms []string
		for _, form := range r.overloads[name] {
			forms = append(forms, form.Name())
		}
		fmt.Fprintf(&b, "{Go: %q, Forms: %#v},\n", name, forms)
	}
	b.WriteString("}\n\n// Docs holds the help by group, each type followed by its methods.\nvar Docs = []catalog.Doc{\n")
	for _, d := range r.docs {
		fmt.Fprintf(&b, "{\nName: %q,\nGroup: %q,\nSignature: %q,\nSummary: %q,\nText: %q,\nExample: %q,\n},\n",
			d.Name, d.Group, d.Signature, d.Summary, d.Text, d.Example)
	}
	b.WriteString("}\n")
	return format.Source(b.Bytes())
}
