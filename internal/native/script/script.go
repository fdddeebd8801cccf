// Package script compiles a whole script to a program of its own, and runs it.
//
// The checked trees are written out as ordinary Go. Constants are folded, types
// are spelled from the checker's objects, and variables and functions get names
// of their own, so that only Int, and what is declared twice, need more.
// Package host is the other half, which is linked into the program.
package script

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	_ "github.com/bezout-lab/bezout" // fills package sources
	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/native/sources"
	"github.com/bezout-lab/bezout/internal/native/toolchain"
	"github.com/bezout-lab/bezout/solver/progress"
	"github.com/bezout-lab/bezout/stdlib"
)

// A Program is a script as the source of a main package.
type Program struct {
	source  string
	imports []string
	sites   *sites
}

// An emitter writes the units of one script.
type emitter struct {
	names
	*sites
	generics *generics
	// unit is being written, and info is its Info.
	unit int
	info *types.Info
	// read holds the unit's local variables and labels that the compiler will see used.
	read map[string]bool
	// inBody is set while the unit's statements are written, not its declarations.
	inBody bool

	imports map[string]string // each package's name in the program, by path
	// big holds the variable for each constant Int that is not small, by its digits.
	big map[string]string
	declarations
	output
}

// Translate writes a checked script as Go. The error is check.Problems, and
// names a construct that would not do the same there.
func Translate(library *stdlib.Library, checker *check.Checker, source *check.Source, units []*check.Unit) (*Program, error) {
	for hasMarks := false; ; hasMarks = true {
		e := &emitter{
			names: newNames(), sites: newSites(checker, source), declarations: newDeclarations(),
			imports: map[string]string{}, big: map[string]string{}, output: output{hasMarks: hasMarks},
		}
		// Only writing the whole script tells whether its calls of fmt must remove marks.
		if p, err := e.translate(units, library.Int()); err != nil || hasMarks || e.markedType+e.markedField == "" {
			return p, err
		}
	}
}

func (e *emitter) translate(units []*check.Unit, integer types.Type) (p *Program, err error) {
	defer func() {
		switch v := recover().(type) {
		case nil:
		case check.Problems:
			err = v
		default:
			err = e.problem(e.pos, fmt.Sprint("internal error: ", v), interpret)
		}
	}()
	e.generics = followInt(units, integer, e.typeKey)
	e.surveyOutput(units)
	e.reserveTypeNames(units)
	var bodies [][]string
	for i, unit := range units {
		e.unit, e.info, e.read = i, unit.Info, e.findReads(unit)
		e.inBody = false
		for _, decl := range unit.Declarations {
			e.declare(decl)
		}
		e.inBody = true
		bodies = append(bodies, e.body(unit))
		if i < len(units)-1 {
			e.noteExposure(unit)
		}
	}
	e.refuseRevealedMarks()
	return e.program(units, e.assemble(bodies)), nil
}

// program puts before code the imports that it uses.
func (e *emitter) program(units []*check.Unit, code string) *Program {
	p := &Program{sites: e.sites}
	var header strings.Builder
	header.WriteString("package main\n\n")
	add := func(name, path string) {
		fmt.Fprintf(&header, "import %s %q\n", name, path)
		p.imports = append(p.imports, path)
	}
	for _, path := range slices.Sorted(maps.Keys(e.imports)) {
		if strings.Contains(code, e.imports[path]+".") {
			add(e.imports[path], path)
		}
	}
	for _, unit := range units {
		for _, path := range unit.Linked {
			add("_", path)
		}
	}
	p.source = header.String() + code
	return p
}

// interpret is the way round whatever has no better one.
const interpret = "run the script without --native"

func (e *emitter) refuse(pos token.Pos, hint, format string, args ...any) {
	panic(e.problem(pos, fmt.Sprintf(format, args...), hint))
}

// Build returns the path of the executable, which is in the cache. The error
// may be toolchain.Unavailable or check.Problems.
func (p *Program) Build(ctx context.Context) (string, error) {
	files, err := sources.For(p.imports)
	if err != nil {
		return "", err
	}
	report := progress.From(ctx)
	report("compiling", 0)
	defer report("compiling", 1)
	files["script/main.go"] = []byte(p.source)
	path, err := toolchain.Build(ctx, toolchain.Module{Files: files, Main: "./script"})
	if _, unavailable := errors.AsType[toolchain.Unavailable](err); err == nil || unavailable || ctx.Err() != nil {
		return path, err
	}
	return "", p.sites.compilerProblem(err)
}
