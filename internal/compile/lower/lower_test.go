package lower

import (
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/ir"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
	"github.com/bezout-lab/bezout/internal/run/vm"
	"github.com/bezout-lab/bezout/stdlib"
)

var update = flag.Bool("update", false, "rewrite the dumps in testdata; read the diff before committing it")

// lowered returns the functions of a first cell: those that it declares, its
// statements if it has any, and then the closures and instances that they reach.
func lowered(t testing.TB, library *stdlib.Library, runtime *vm.Runtime, text []byte) (functions []*ir.Code) {
	t.Helper()
	units, err := check.New(library).Check(t.Context(), new(check.Env), &syntax.Source{Name: "cell", Text: string(text)}, check.Cell)
	if err != nil {
		t.Fatal(err)
	}
	program := New(library, runtime, math.MaxInt64)
	t.Cleanup(program.Close)
	for _, unit := range units {
		cell, err := program.Lower(t.Context(), unit, func([]any, bool) {})
		if err != nil {
			t.Fatal(err)
		}
		cell.Commit()
		for _, d := range cell.definitions {
			functions = append(functions, d.code)
		}
		if len(unit.Body) > 0 {
			functions = append(functions, cell.body.Code().Code)
		}
	}
	for i := 0; i < len(functions); i++ {
		for _, op := range functions[i].Ops {
			if callee, ok := op.Callee.(*vm.Function); ok && !slices.Contains(functions, callee.Code().Code) {
				functions = append(functions, callee.Code().Code)
			}
		}
	}
	return functions
}

// Each archive says what it shows, and has a cell and then its dump.
func TestDumps(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	if len(paths) == 0 {
		t.Fatalf("no dumps: %v", err)
	}
	library := stdlib.New(nil)
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			var dumps []string
			for _, code := range lowered(t, library, new(vm.Runtime), archive.Files[0].Data) {
				dumps = append(dumps, code.String())
			}
			if got := strings.Join(dumps, "\n"); *update {
				archive.Files = append(archive.Files[:1], txtar.File{Name: "ir", Data: []byte(got)})
				if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(string(archive.Files[len(archive.Files)-1].Data), got); diff != "" {
				t.Errorf("the lowering has changed (-want +got); if that is meant, use -update:\n%s", diff)
			}
		})
	}
}
