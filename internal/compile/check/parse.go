package check

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// parse returns a new tree for a chunk, as much of it as could be read.
// Statements come as the body of the file's only function.
func (c *Checker) parse(ch chunk) (*ast.File, Problems) {
	prefix, suffix := "package main;", "\n"
	switch ch.kind {
	case statements:
		prefix, suffix = "package main;func _(){", "\n}"
	case packageClause:
		prefix = ""
	}
	files, from := c.library.FileSet(), origin{ch.span, len(prefix)}
	file, err := parser.ParseFile(files, ch.source.Name, prefix+ch.text()+suffix, parser.SkipObjectResolution)
	c.origins.Store(files.File(file.FileStart), from)
	list, failed := errors.AsType[scanner.ErrorList](err)
	if !failed {
		return file, nil
	}
	at, message := from.position(list[0].Pos.Offset), list[0].Msg
	if at.Offset == ch.end { // the parser is looking at our suffix
		message = strings.NewReplacer("found '}'", "found the end of the code", "found 'EOF'", "found the end of the code").Replace(message)
	}
	return file, Problems{{Position: at, Message: "syntax error: " + message}}
}

func bodyOf(file *ast.File) []ast.Stmt {
	if len(file.Decls) > 0 {
		if fn, ok := file.Decls[0].(*ast.FuncDecl); ok && fn.Body != nil {
			return fn.Body.List
		}
	}
	return nil
}

// A part is checked as one package. A cell has several parts if it declares a
// name twice, or has boundaries.
type part struct {
	chunks []chunk
	// program is set by a package clause: the part is then plain Go.
	program bool
}

// cut divides p before the statement at the given offset.
func (p part) cut(offset int) (head, tail part) {
	for _, ch := range p.chunks {
		before, after := ch, ch
		before.end, after.start = min(ch.end, offset), max(ch.start, offset)
		if before.start < before.end {
			head.chunks = append(head.chunks, before)
		}
		if after.start < after.end {
			tail.chunks = append(tail.chunks, after)
		}
	}
	return head, tail
}

// parts reads the syntax of a whole cell.
func (c *Checker) parts(source *Source) ([]part, Problems) {
	s := scanSource(source)
	if s.problem != nil {
		return nil, s.problem
	}
	if n := len(s.open); n > 0 {
		last := s.open[n-1]
		return nil, span{source: source}.problem(last.offset, "syntax error: this %s has no %s", last.token, closers[last.token])
	}
	parts, declared := []part{{}}, map[string]bool{}
	startPart := func() { parts, declared = append(parts, part{}), map[string]bool{} }
	for _, ch := range split(source, s.lexemes) {
		if ch.kind == boundary {
			if !parts[len(parts)-1].program || endsProgram(s.lexemes, ch.start) {
				startPart()
			}
			continue
		}
		file, problems := c.parse(ch)
		if problems != nil {
			return nil, problems
		}
		current := &parts[len(parts)-1]
		switch {
		case ch.kind == packageClause && len(current.chunks) > 0:
			return nil, ch.problem(ch.start, "syntax error: a package clause must come first")
		case ch.kind == packageClause && file.Name.Name != "main":
			return nil, ch.problem(ch.start, "package %s is not a main package", file.Name.Name)
		case ch.kind == packageClause:
			current.program = true
			continue
		case ch.kind == statements && current.program:
			if i := slices.IndexFunc(bodyOf(file), isAction); i >= 0 {
				return nil, Problems{{
					Position: c.Position(bodyOf(file)[i].Pos()), Message: "syntax error: non-declaration statement outside function body",
					Hint: "move it into func main, or leave out the package clause to run the code top to bottom",
				}}
			}
		case ch.kind == declarationText && !current.program:
			names := declaredNames(file.Decls[0])
			if slices.ContainsFunc(names, func(name string) bool { return declared[name] }) {
				startPart()
			}
			for _, name := range names {
				declared[name] = true
			}
		}
		current = &parts[len(parts)-1]
		current.chunks = append(current.chunks, ch)
	}
	return parts, nil
}

// endsProgram reports whether a boundary at offset comes after func main. One
// that comes before is only a comment in the program.
func endsProgram(lexemes []lexeme, offset int) bool {
	for i, l := range lexemes[1:] {
		if l.offset < offset && l.depth == 0 && l.text == "main" && lexemes[i].token == token.FUNC {
			return true
		}
	}
	return false
}

// isAction reports whether s does more than declare.
func isAction(s ast.Stmt) bool {
	switch s.(type) {
	case *ast.DeclStmt, *ast.EmptyStmt:
		return false
	}
	return true
}

// declaredNames lists what a func, type or const declaration declares. A method is "T.m".
func declaredNames(decl ast.Decl) []string {
	var names []string
	for _, id := range declaringIdents(decl) {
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

func declaringIdents(decl ast.Decl) []*ast.Ident {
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
