package syntax

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
	"sync"
)

// A Parser makes trees of chunks, and remembers where in the user's text they are.
type Parser struct {
	// Files gets the positions of the trees. If it is nil, the Parser makes its own.
	Files   *token.FileSet
	origins sync.Map // of *token.File to origin
	// unused has the trees that the last call of Parts has made, until Parse hands them out.
	unused map[Chunk]*ast.File
}

// An origin says which span a parsed file holds, after a prefix of ours.
type origin struct {
	Span
	prefix int
}

func (o origin) position(offsetInFile int) Position {
	return Position{o.Source, min(max(o.Start+offsetInFile-o.prefix, o.Start), o.End)}
}

// Position returns the place in the user's text that pos stands for. It is safe
// to call from any goroutine.
func (p *Parser) Position(pos token.Pos) Position {
	file := p.Files.File(pos)
	if o, ok := p.origins.Load(file); ok {
		return o.(origin).position(file.Offset(pos))
	}
	return Position{}
}

// Parse returns a new tree for a chunk, as much of it as could be read. For statements, see Body.
func (p *Parser) Parse(ch Chunk) (*ast.File, Problems) {
	if file := p.unused[ch]; file != nil {
		delete(p.unused, ch)
		return file, nil
	}
	prefix, suffix := "package main;", "\n"
	switch ch.Kind {
	case Statements:
		prefix, suffix = "package main;func _(){", "\n}"
	case packageClause:
		prefix = ""
	}
	if p.Files == nil {
		p.Files = token.NewFileSet()
	}
	from := origin{ch.Span, len(prefix)}
	file, err := parser.ParseFile(p.Files, ch.Source.Name, prefix+ch.Text()+suffix, parser.SkipObjectResolution)
	p.origins.Store(p.Files.File(file.FileStart), from)
	list, failed := errors.AsType[scanner.ErrorList](err)
	if !failed {
		return file, nil
	}
	at, message := from.position(list[0].Pos.Offset), list[0].Msg
	if at.Offset == ch.End { // the parser is looking at our suffix
		message = strings.NewReplacer("found '}'", "found the end of the code", "found 'EOF'", "found the end of the code").Replace(message)
	}
	return file, Problems{{Position: at, Message: "syntax error: " + message}}
}

// ParseAt parses an expression that is not the user's, and must be right. All of it has the given position.
func (p *Parser) ParseAt(text string, at Position) ast.Expr {
	e, err := parser.ParseExprFrom(p.Files, "", text, parser.SkipObjectResolution)
	if err != nil {
		panic(err)
	}
	p.origins.Store(p.Files.File(e.Pos()), origin{Span: Span{at.Source, at.Offset, at.Offset}})
	return e
}

// ParseFile returns the tree of a whole file of a package.
func (p *Parser) ParseFile(source *Source) (*ast.File, Problems) {
	if o := outlineOf(source); o.problem != nil {
		return nil, o.problem
	}
	return p.Parse(Chunk{Span{source, 0, len(source.Text)}, packageClause})
}

// FileChunks returns the declarations of a whole file of a package.
func FileChunks(source *Source) ([]Chunk, Problems) {
	if _, problems := (&Parser{Files: token.NewFileSet()}).ParseFile(source); problems != nil {
		return nil, problems
	}
	return outlineOf(source).code(source), nil
}

// code is chunks without package clauses and cell markers.
func (o outline) code(source *Source) []Chunk {
	return slices.DeleteFunc(o.chunks(source), func(ch Chunk) bool { return ch.Kind > Declaration })
}

// Body returns the statements in the tree of a chunk of Statements.
func Body(file *ast.File) []ast.Stmt {
	if len(file.Decls) > 0 {
		if fn, ok := file.Decls[0].(*ast.FuncDecl); ok && fn.Body != nil {
			return fn.Body.List
		}
	}
	return nil
}

// A Part is checked as one package. A text has several if it declares a name
// twice, or has a CellMarker.
type Part struct {
	Chunks []Chunk
	// Program is set by a package clause: the part is then plain Go.
	Program bool
}

// Cut divides p before the statement at the given offset.
func (p Part) Cut(offset int) (head, tail Part) {
	for _, ch := range p.Chunks {
		before, after := ch, ch
		before.End, after.Start = min(ch.End, offset), max(ch.Start, offset)
		if before.Start < before.End {
			head.Chunks = append(head.Chunks, before)
		}
		if after.Start < after.End {
			tail.Chunks = append(tail.Chunks, after)
		}
	}
	return head, tail
}

// Parts reads a whole cell or script, or gives its first syntax error.
func (p *Parser) Parts(source *Source) ([]Part, Problems) { return p.parts(source, outlineOf(source)) }

// Fragment reads code that may be unfinished or wrong as one part, and closes its brackets.
func Fragment(code string) Part {
	for _, bracket := range slices.Backward(outlineOf(&Source{Text: code}).open) {
		code += closers[bracket.Kind].String()
	}
	source := &Source{Text: code}
	return Part{Chunks: outlineOf(source).code(source)}
}

func (p *Parser) parts(source *Source, o outline) ([]Part, Problems) {
	if o.problem != nil {
		return nil, o.problem
	}
	if n := len(o.open); n > 0 {
		last := o.open[n-1]
		return nil, source.problem(last.Start, "syntax error: this %s has no %s", last.Kind, closers[last.Kind])
	}
	p.unused = map[Chunk]*ast.File{}
	parts, declared := []Part{{}}, map[string]bool{}
	startPart := func() { parts, declared = append(parts, Part{}), map[string]bool{} }
	for _, ch := range o.chunks(source) {
		current := &parts[len(parts)-1]
		if ch.Kind == cellMarker {
			if !current.Program || declared["main"] { // before func main, it is only a comment of the program's
				startPart()
			}
			continue
		}
		file, problems := p.Parse(ch)
		switch {
		case problems != nil:
			return nil, problems
		case ch.Kind == packageClause && len(current.Chunks) > 0:
			return nil, source.problem(ch.Start, "syntax error: a package clause must come first")
		case ch.Kind == packageClause && file.Name.Name != "main":
			return nil, source.problem(ch.Start, "package %s is not a main package", file.Name.Name)
		case ch.Kind == packageClause:
			current.Program = true
			continue
		case ch.Kind == Statements && current.Program:
			if i := slices.IndexFunc(Body(file), IsAction); i >= 0 {
				return nil, Problems{{
					Position: p.Position(Body(file)[i].Pos()), Message: "syntax error: non-declaration statement outside function body",
					Hint: "move it into func main, or leave out the package clause to run the code top to bottom",
				}}
			}
		case ch.Kind == Declaration:
			names := DeclaredNames(file.Decls[0])
			if !current.Program && slices.ContainsFunc(names, func(name string) bool { return declared[name] }) {
				startPart()
			}
			for _, name := range names {
				declared[name] = true
			}
		}
		current = &parts[len(parts)-1]
		current.Chunks, p.unused[ch] = append(current.Chunks, ch), file
	}
	return parts, nil
}

// IsAction reports whether s does more than declare.
func IsAction(s ast.Stmt) bool {
	switch s.(type) {
	case *ast.DeclStmt, *ast.EmptyStmt:
		return false
	}
	return true
}

// DeclaredNames lists the names that a declaration gives to later code. A method is "T.m".
func DeclaredNames(decl ast.Decl) []string {
	var names []string
	for _, id := range DeclaringIdents(decl) {
		name := id.Name
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil {
			name = receiverName(fn) + "." + name
		}
		if id.Name != "_" && name != "init" {
			names = append(names, name)
		}
	}
	return names
}

// DeclaringIdents lists the identifiers that a declaration declares, _ and init included.
func DeclaringIdents(decl ast.Decl) []*ast.Ident {
	if fn, ok := decl.(*ast.FuncDecl); ok {
		return []*ast.Ident{fn.Name}
	}
	var idents []*ast.Ident
	if group, ok := decl.(*ast.GenDecl); ok {
		for _, spec := range group.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				idents = append(idents, spec.Name)
			case *ast.ValueSpec:
				idents = append(idents, spec.Names...)
			}
		}
	}
	return idents
}

func receiverName(method *ast.FuncDecl) string {
	for _, field := range method.Recv.List {
		for n := range ast.Preorder(field.Type) {
			if id, ok := n.(*ast.Ident); ok {
				return id.Name
			}
		}
	}
	return ""
}
