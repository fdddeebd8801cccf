package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/load"
	"github.com/bezout-lab/bezout/internal/compile/lower"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/provider"
)

// A diskPackage is one version of a package that was read from source.
type diskPackage struct {
	load.Place
	files       []*syntax.Source
	imports     []*diskPackage
	unit        *check.Unit
	functions   map[types.Object]*ast.FuncDecl
	initialised bool
}

// diskPackages is the provider of those packages. They are loaded before the code
// that imports them is checked, since checking them needs the library too.
type diskPackages struct {
	universe *provider.Universe
	// named has what each import path means to the code that is checked next.
	named map[string]*diskPackage
	// versions has every version, by the path of its types, and latest the last from each folder.
	versions, latest map[string]*diskPackage
}

func (d *diskPackages) Provides(path string) bool {
	return cmp.Or(d.named[path], d.versions[path]) != nil
}

func (d *diskPackages) Import(path string, _ ...string) (*types.Package, error) {
	pkg := cmp.Or(d.named[path], d.versions[path]).unit.Package
	d.universe.Packages[pkg.Path()] = pkg
	return pkg, nil
}

func (d *diskPackages) Symbol(string, string) any { return nil }

func (d *diskPackages) Source(fn *types.Func) (*ast.FuncDecl, *types.Info, error) {
	p := d.versions[fn.Pkg().Path()]
	return p.functions[fn], p.unit.Info, nil
}

// An importing is the loading of all that one cell or program imports.
type importing struct {
	*Engine
	ctx       context.Context
	workspace *load.Workspace
	// seen is by folder, and has nil for a package whose imports are being loaded.
	seen map[string]*diskPackage
}

// loadImports makes the packages that some files of one folder import ready to be
// imported, and returns those from disk. It reads again any that have changed.
func (e *Engine) loadImports(ctx context.Context, files []*syntax.Source) ([]*diskPackage, error) {
	return (&importing{Engine: e, ctx: ctx, seen: map[string]*diskPackage{}}).importsOf("", files)
}

func (im *importing) importsOf(importer string, files []*syntax.Source) (imports []*diskPackage, err error) {
	named := map[string]*diskPackage{}
	for _, file := range files {
		for path, at := range syntax.Imports(file) {
			if named[path] != nil || im.isBuiltIn(path) {
				continue
			}
			p, err := im.find(importer, path, at)
			if problems, ok := errors.AsType[syntax.Problems](err); ok {
				return nil, append(problems, syntax.Problem{Position: at, Message: "package " + path + " is imported here"})
			} else if err != nil {
				return nil, syntax.Problems{{Position: at, Message: err.Error()}}
			}
			named[path], imports = p, append(imports, p)
		}
	}
	maps.Copy(im.disk.named, named)
	return imports, nil
}

func (im *importing) isBuiltIn(path string) bool {
	pkg, err := im.library.Import(path)
	return err == nil && im.disk.versions[pkg.Path()] == nil
}

func (im *importing) find(importer, path string, at syntax.Position) (*diskPackage, error) {
	dir, err := filepath.Abs(filepath.Dir(at.Source.Name))
	if err == nil && im.workspace == nil {
		im.workspace, err = load.Open(dir, im.options.Modules)
	}
	if err != nil {
		return nil, err
	}
	place, err := im.workspace.Find(path, dir)
	if first, _, _ := strings.Cut(path, "/"); err == load.ErrNoModule && strings.Contains(first, ".") {
		err = errors.New(im.workspace.Remedy(path))
	} else if err == load.ErrNoModule { // the library knows more about what may be meant
		delete(im.disk.named, path)
		if _, err = im.library.Import(path); err != nil {
			return nil, err
		}
		err = load.ErrNoModule
	}
	var p *diskPackage
	switch {
	case err != nil:
	case !load.MayImport(cmp.Or(importer, im.workspace.PathOf(dir)), place.Path):
		err = errors.New("it is internal")
	default:
		p, err = im.load(place)
	}
	if _, placed := errors.AsType[syntax.Problems](err); err != nil && !placed {
		err = fmt.Errorf("package %s is not available: %w", path, err)
	}
	return p, err
}

func (im *importing) load(place load.Place) (*diskPackage, error) {
	if p, seen := im.seen[place.Dir]; p != nil {
		return p, nil
	} else if seen {
		return nil, errors.New("it is part of an import cycle")
	}
	im.seen[place.Dir] = nil
	folder, err := load.ReadFolder(shortest(place.Dir))
	if err != nil {
		return nil, err
	} else if folder.Name == "main" {
		return nil, errors.New("it is a program")
	}
	for _, file := range folder.Files {
		onDisk(file).Package = place.Path
	}
	p := &diskPackage{Place: place, files: folder.Files}
	if p.imports, err = im.importsOf(place.Path, p.files); err != nil {
		return nil, err
	}
	sameText := func(a, b *syntax.Source) bool { return a.Text == b.Text }
	if old := im.disk.latest[place.Dir]; old != nil && slices.EqualFunc(old.files, p.files, sameText) && slices.Equal(old.imports, p.imports) {
		p = old
	} else if err := im.checkPackage(p, folder.Name); err != nil && folder.HasCgo {
		return nil, load.ErrCgo
	} else if err != nil {
		return nil, err
	}
	im.seen[place.Dir], im.disk.latest[place.Dir] = p, p
	return p, nil
}

func (im *importing) checkPackage(p *diskPackage, name string) (err error) {
	path := p.Path
	if im.disk.versions[path] != nil { // values of the earlier version's types may be about
		path = check.Hidden(path, len(im.disk.versions))
	}
	pkg, checkFiles := types.NewPackage(path, name), im.checker.CheckForeign
	if p.Own {
		checkFiles = im.checker.CheckPackage
	}
	if p.unit, err = checkFiles(im.ctx, pkg, p.files); err != nil {
		return err
	}
	p.functions = map[types.Object]*ast.FuncDecl{}
	for _, decl := range p.unit.Declarations {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			if p.functions[p.unit.Info.Defs[fn.Name]] = fn; fn.Body == nil {
				return fmt.Errorf("it needs assembly, for the function at %s", im.checker.Position(fn.Name.Pos()))
			}
		}
	}
	p.unit.Package, p.unit.Declarations = pkg, nil // each function is lowered when it is first used
	if err := im.embed(p.files, p.unit); err != nil {
		return err
	}
	im.disk.versions[path] = p
	return nil
}

// shortest returns an absolute path as it is best shown: from the working directory, if it is inside that.
func shortest(path string) string {
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// uninitialised returns the packages that roots need and that have yet to be
// initialised, in Go's order: always the first by path whose imports are done.
func uninitialised(roots []*diskPackage) (order []*diskPackage) {
	var waiting []*diskPackage
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		if p := queue[0]; !p.initialised && !slices.Contains(waiting, p) {
			waiting, queue = append(waiting, p), append(queue, p.imports...)
		}
	}
	slices.SortFunc(waiting, func(a, b *diskPackage) int { return cmp.Compare(a.Path, b.Path) })
	isWaiting := func(p *diskPackage) bool { return slices.Contains(waiting, p) }
	for len(waiting) > 0 {
		i := slices.IndexFunc(waiting, func(p *diskPackage) bool { return !slices.ContainsFunc(p.imports, isWaiting) })
		order = append(order, waiting[i])
		waiting = slices.Delete(waiting, i, i+1)
	}
	return order
}

// An initialiser is the lowered Body of a package.
type initialiser struct {
	pkg  *diskPackage
	cell *lower.Cell
}

func (e *Engine) lowerInitialisers(ctx context.Context, roots []*diskPackage) (all []initialiser, err error) {
	for _, p := range uninitialised(roots) {
		cell, err := e.program.Lower(ctx, p.unit, nil)
		if err != nil {
			return nil, err
		}
		all = append(all, initialiser{p, cell})
	}
	return all, nil
}

// initialise stops at the first package that fails, which the next import tries again.
func (e *Engine) initialise(ctx context.Context, all []initialiser) error {
	for _, next := range all {
		if !next.pkg.initialised {
			next.cell.Commit()
			e.effects[next.pkg.unit.Package.Path()] = effects{exposes: true, writes: true} // it may have variables of its own
			if err := e.run(ctx, next.cell.Run); err != nil {
				return err
			}
			next.pkg.initialised = true
		}
	}
	return nil
}
