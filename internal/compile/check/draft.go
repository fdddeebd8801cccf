package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// A draft is one try at checking a part, together with the earlier
// declarations that it affects. Its trees are parsed afresh, since it rewrites them.
type draft struct {
	*Checker
	*plan
	env *Env

	declarations []parsed
	imports      map[string]*ast.ImportSpec
	linked       []string
	variables    []ast.Decl
	respelled    []ast.Decl
	// body runs; checked is the same without its definitions, as go/types sees it.
	body, checked []ast.Stmt
	standIns      map[*ast.ExprStmt]*ast.AssignStmt
	defined       []*ast.Ident
	// definedBy has the statement of each hoisted variable.
	definedBy      map[*ast.Ident]token.Pos
	firstStatement token.Pos

	declared    map[string]bool // the package-level names that the trees declare
	injected    map[string]types.Object
	originals   map[types.Object]types.Object
	hiddenNames int
	// masked holds the error that each widening was meant to cure, by position.
	masked map[token.Pos]typeError

	file *ast.File
	// scope has what the file declares. Around it, outside has what earlier
	// cells, the prelude and the packages do.
	scope, outside *types.Scope
	info           *types.Info
	errors         []typeError
}

// parsed is a declaration's tree.
type parsed struct {
	*declaration
	tree  ast.Decl
	file  *ast.File
	names []string
	// earlier is set if an earlier cell wrote it.
	earlier bool
}

func (c *Checker) newDraft(env *Env, p *plan) *draft {
	return &draft{
		Checker: c, plan: p, env: env.clone(),
		imports: map[string]*ast.ImportSpec{}, standIns: map[*ast.ExprStmt]*ast.AssignStmt{}, declared: map[string]bool{},
		definedBy: map[*ast.Ident]token.Pos{},
		injected:  map[string]types.Object{}, originals: map[types.Object]types.Object{}, masked: map[token.Pos]typeError{},
	}
}

// assemble parses the part and the affected declarations into one file.
func (d *draft) assemble() (problems Problems) {
	var list []ast.Stmt
	for _, ch := range d.part.Chunks {
		file, _ := d.parser.Parse(ch)
		if ch.Kind == syntax.Statements {
			list = append(list, syntax.Body(file)...)
			continue
		}
		for _, spec := range file.Imports {
			problems = append(problems, d.addImport(spec)...)
		}
		if len(file.Decls) > 0 && file.Imports == nil {
			d.order++
			d.declare(parsed{declaration: &declaration{chunk: ch, order: d.order}, file: file})
		}
	}
	revised := d.reviseEarlier(list)
	if d.part.Program {
		d.declareGlobals(list)
	} else {
		d.hoist(list)
	}
	for _, name := range slices.Sorted(maps.Keys(revised.variables)) {
		if !d.declared[name] && !d.pinned[name] {
			d.respelled = append(d.respelled, d.respell(d.env.Lookup(name).(*types.Var)))
			d.declared[name] = true
		}
	}
	d.file = &ast.File{Name: ast.NewIdent("main"), Decls: slices.Concat(d.respelled, d.variables)}
	for _, decl := range d.declarations {
		d.file.Decls = append(d.file.Decls, decl.tree)
	}
	d.file.Decls = append(d.file.Decls, d.cellFunction())
	return problems
}

// cellFunction holds the cell's statements for go/types.
func (d *draft) cellFunction() ast.Decl {
	return &ast.FuncDecl{Name: ast.NewIdent("_"), Type: &ast.FuncType{Params: new(ast.FieldList)}, Body: &ast.BlockStmt{List: d.checked}}
}

func (d *draft) declare(p parsed) {
	p.tree = p.file.Decls[0]
	p.names = syntax.DeclaredNames(p.tree)
	for _, name := range p.names {
		d.declared[name] = true
	}
	d.declarations = append(d.declarations, p)
}

// reviseEarlier adds the earlier declarations that the changed names affect.
func (d *draft) reviseEarlier(list []ast.Stmt) revision {
	replaced := maps.Clone(d.declared)
	for _, name := range variableNames(list) {
		// A type outlives a variable of its name for as long as it is being checked.
		if _, isType := d.env.Lookup(name).(*types.TypeName); !isType && d.env.entries[name].declaration != nil {
			replaced[name] = true
		}
	}
	for _, p := range d.declarations {
		if fn, ok := p.tree.(*ast.FuncDecl); !ok || fn.Recv != nil || fn.Type.TypeParams != nil {
			for _, name := range p.names {
				d.changed[name] = true
			}
		}
	}
	revised := d.env.affectedBy(d.changed, replaced)
	byOrder := func(a, b *declaration) int { return a.order - b.order }
	for _, earlier := range slices.SortedFunc(maps.Keys(revised.declarations), byOrder) {
		if d.dropped[earlier] != nil {
			continue
		}
		file, _ := d.parser.Parse(earlier.chunk)
		if _, isGroup := file.Decls[0].(*ast.GenDecl); isGroup {
			for _, id := range syntax.DeclaringIdents(file.Decls[0]) {
				if replaced[id.Name] || d.env.entries[id.Name].declaration != earlier {
					id.Name = "_"
				}
			}
		}
		d.declare(parsed{declaration: earlier, file: file, earlier: true})
	}
	return revised
}

// variableNames lists the names that top-level statements define.
func variableNames(list []ast.Stmt) []string {
	var names []string
	for _, s := range list {
		switch s := s.(type) {
		case *ast.DeclStmt:
			names = append(names, syntax.DeclaredNames(s.Decl)...)
		case *ast.AssignStmt:
			for _, e := range s.Lhs {
				if id, ok := e.(*ast.Ident); ok && s.Tok == token.DEFINE {
					names = append(names, id.Name)
				}
			}
		}
	}
	return names
}

// declareGlobals takes a program's variables as they stand.
func (d *draft) declareGlobals(list []ast.Stmt) {
	for _, s := range list {
		if s, ok := s.(*ast.DeclStmt); ok {
			d.variables = append(d.variables, s.Decl)
			for _, id := range syntax.DeclaringIdents(s.Decl) {
				if id.Name != "_" {
					d.declared[id.Name] = true
					d.defined = append(d.defined, id)
				}
			}
		}
	}
}

// maxRounds bounds the rounds of widening. Each mends all that it can see, so
// a cell needs one for each variable in a chain that turns out to be an Int.
const maxRounds = 1000

// typeCheck runs go/types until there is nothing left to widen.
func (d *draft) typeCheck() {
	d.widenLiterals()
	for range maxRounds {
		d.runChecker()
		if !d.assignConstantCalls() && !d.widen() {
			return
		}
	}
	d.runChecker()
}

func (d *draft) runChecker() {
	d.outside, d.errors = types.NewScope(types.Universe, token.NoPos, token.NoPos, "outside"), nil
	*d.pkg = *types.NewPackage("main", "main")
	d.scope = d.pkg.Scope()
	*d.scope = *types.NewScope(d.outside, token.NoPos, token.NoPos, "cell")
	d.info = &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{},
		Instances: map[*ast.Ident]types.Instance{}, Scopes: map[ast.Node]*types.Scope{},
	}
	d.fillScope(d.file)
	config := types.Config{GoVersion: "go1.26", Error: func(err error) {
		if e := readError(err.(types.Error)); !d.tolerates(e) {
			d.errors = append(d.errors, e)
		}
	}}
	_ = types.NewChecker(&config, d.library.FileSet(), d.pkg, d.info).Files([]*ast.File{d.file}) // d.errors has them all
}
