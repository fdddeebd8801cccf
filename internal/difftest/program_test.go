package difftest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"github.com/bezout-lab/bezout/stdlib"
)

var library = stdlib.New(nil)

func typeCheck(source string) error {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "main.go", source, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	_, err = (&types.Config{Importer: library}).Check("main", fset, []*ast.File{file}, nil)
	return err
}

func TestProgramsAreWellTypedAndRepeatable(t *testing.T) {
	for seed := range uint64(max(*programs, 100)) {
		source := Program(seed)
		if err := typeCheck(source); err != nil {
			t.Errorf("program %d: %v", seed, err)
		}
		if seed < 10 && Program(seed) != source {
			t.Errorf("program %d varies", seed)
		}
	}
}
