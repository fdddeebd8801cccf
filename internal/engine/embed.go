package engine

import (
	"errors"
	"fmt"
	"go/types"
	"maps"
	"slices"

	"github.com/bezout-lab/bezout/internal/compile/check"
	"github.com/bezout-lab/bezout/internal/compile/load"
	"github.com/bezout-lab/bezout/internal/compile/syntax"
)

// embed reads what the //go:embed lines of some files ask for into the units that define their variables.
func (e *Engine) embed(files []*syntax.Source, units ...*check.Unit) error {
	for _, file := range files {
		for _, embedding := range load.Embeddings(file) {
			if err := e.embedIn(units, embedding); err != nil {
				return syntax.Problems{{Position: embedding.At, Message: err.Error()}}
			}
		}
	}
	return nil
}

func (e *Engine) embedIn(units []*check.Unit, embedding load.Embedding) (err error) {
	for _, unit := range units {
		for _, v := range unit.Variables {
			if e.checker.Position(v.Pos()) == (syntax.Position{Source: embedding.At.Source, Offset: embedding.Name}) {
				if unit.Embedded == nil {
					unit.Embedded = map[*types.Var]any{}
				}
				unit.Embedded[v], err = embeddedValue(embedding, v.Type())
				return err
			}
		}
	}
	return errors.New("//go:embed must stand above one top-level variable with a type and no value")
}

func embeddedValue(embedding load.Embedding, t types.Type) (any, error) {
	files, err := embedding.Read()
	if err != nil {
		return nil, err
	}
	slice, _ := t.Underlying().(*types.Slice)
	switch isBytes := slice != nil && types.Identical(slice.Elem(), types.Typ[types.Byte]); {
	case types.Unalias(t).String() == "embed.FS":
		return load.FS(files), nil
	case !isBytes && t.Underlying() != types.Typ[types.String]:
		return nil, fmt.Errorf("//go:embed needs a string, a []byte or an embed.FS, not %s", check.TypeString(t))
	case len(files) > 1:
		return nil, fmt.Errorf("only an embed.FS can hold %d files", len(files))
	}
	return slices.Collect(maps.Values(files))[0], nil
}
