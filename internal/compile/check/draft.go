package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// A draft is one try at a part, together with the earlier declarations that it
// affects, as one file for go/types. Its trees are parsed afresh, since the passes rewrite them.
type draft struct {
	*namespace
	hoisted
	plan *plan
	file *ast.File

	declarations []parsed
	imports      map[string]*ast.ImportSpec
	linked       []string
	// reloaded has the names of packages that are imported again with new code.
	reloaded map[string]bool
	// importDecls are those of a package, which are left to go/types.
	importDecls []ast.Decl
	// carried declares again the variables of earlier cells whose types are being checked again.
	carried []ast.Decl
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

// assemble parses a part and the declarations that it affects into one file:
// the variables, then the declarations, then a function with the statements.
// The problems are those of imports; the draft is complete all the same.
func (c *Checker) assemble(env *Env, p *plan) (d *draft, problems Problems) {
	d = &draft{namespace: c.newNamespace(env, p.dropped), plan: p, imports: map[string]*ast.ImportSpec{}, reloaded: map[string]bool{}}
	var list []ast.Stmt
	for _, ch := range p.part.Chunks {
		file, _ := c.parser.Parse(ch)
		if ch.Kind == syntax.Statements {
			list = append(list, syntax.Body(file)...)
			continue
		}
		if p.files != nil && file.Imports != nil {
			d.importDecls = append(d.importDecls, file.Decls...)
			continue
		}
		for _, spec := range file.Imports {
			problems = append(problems, d.addImport(spec)...)
		}
		if len(file.Decls) > 0 && file.Imports == nil {
			c.order++
			d.declare(parsed{declaration: &declaration{chunk: ch, order: c.order}, file: file})
		}
	}
	variables := d.addAffected(list)
	d.hoisted = hoist(d, list)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if !d.declared[name] && !p.oldTyped[name] {
			d.carried = append(d.carried, d.carry(d.env.Lookup(name).(*types.Var)))
			d.declared[name] = true
		}
	}
	d.file = &ast.File{Name: ast.NewIdent(c.pkg.Name()), Decls: slices.Concat(d.carried, d.variables)}
	for _, decl := range d.declarations {
		d.file.Decls = append(d.file.Decls, decl.tree)
	}
	d.file.Decls = append(d.file.Decls, functionOf(d.checked))
	return d, problems
}

func functionOf(body []ast.Stmt) ast.Decl {
	return &ast.FuncDecl{Name: ast.NewIdent("_"), Type: &ast.FuncType{Params: new(ast.FieldList)}, Body: &ast.BlockStmt{List: body}}
}

func (d *draft) declare(p parsed) {
	p.tree = p.file.Decls[0]
	p.names = syntax.DeclaredNames(p.tree)
	for _, name := range p.names {
		d.declared[name] = true
	}
	d.declarations = append(d.declarations, p)
}

// addImport records an import in the draft's Env. It lasts for later cells.
func (d *draft) addImport(spec *ast.ImportSpec) Problems {
	path, _ := strconv.Unquote(spec.Path.Value)
	pkg, err := d.library.Import(path)
	if err != nil {
		return Problems{{Position: d.Position(spec.Path.Pos()), Message: err.Error()}}
	}
	name := pkg.Name()
	if spec.Name != nil {
		name = spec.Name.Name
	}
	switch name {
	case "_":
		d.linked = append(d.linked, pkg.Path())
	case ".":
		d.env.dotImports = append(slices.Clip(d.env.dotImports), pkg)
	default:
		if old, ok := d.env.Lookup(name).(*types.PkgName); ok && old.Imported() != pkg && Plain(old.Imported().Path()) == Plain(pkg.Path()) {
			d.plan.changed[name], d.reloaded[name] = true, true
		}
		d.env.set(name, entry{object: types.NewPkgName(token.NoPos, nil, name, pkg)})
		d.imports[name] = spec
	}
	return nil
}

// addAffected adds the earlier declarations that the changed names affect, and
// returns the variables whose types mention one.
func (d *draft) addAffected(list []ast.Stmt) (variables map[string]bool) {
	replaced := maps.Clone(d.declared)
	for _, name := range variableNames(list...) {
		// A type outlives a variable of its name for as long as it is being checked.
		if _, isType := d.env.Lookup(name).(*types.TypeName); !isType && d.env.entry(name).declaration != nil {
			replaced[name] = true
		}
	}
	for _, p := range d.declarations {
		if fn, ok := p.tree.(*ast.FuncDecl); !ok || fn.Recv != nil || fn.Type.TypeParams != nil {
			for _, name := range p.names {
				d.plan.changed[name] = true
			}
		}
	}
	affected, variables := d.env.affectedBy(d.plan.changed, replaced)
	byOrder := func(a, b *declaration) int { return a.order - b.order }
	for _, earlier := range slices.SortedFunc(maps.Keys(affected), byOrder) {
		if d.dropped[earlier] != nil {
			continue
		}
		file, _ := d.parser.Parse(earlier.chunk)
		if _, isGroup := file.Decls[0].(*ast.GenDecl); isGroup {
			for _, id := range syntax.DeclaringIdents(file.Decls[0]) {
				if replaced[id.Name] || d.env.entry(id.Name).declaration != earlier {
					id.Name = "_"
				}
			}
		}
		d.declare(parsed{declaration: earlier, file: file, earlier: true})
	}
	return variables
}

// variableNames lists the names that top-level statements define.
func variableNames(list ...ast.Stmt) []string {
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

// owner returns the earlier declaration that holds pos, if any.
func (d *draft) owner(pos token.Pos) *declaration {
	for _, p := range d.declarations {
		if p.earlier && p.file.FileStart <= pos && pos <= p.file.FileEnd {
			return p.declaration
		}
	}
	return nil
}
