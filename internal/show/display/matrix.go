package display

import (
	"fmt"
	"math/big"
	"reflect"
	"strconv"

	"github.com/bezout-lab/bezout/internal/exact"
)

const (
	// maxSide is the most rows or columns of a matrix that is shown whole as a table.
	maxSide = 40
	// cornerSide is how many are shown at each end of a larger one.
	cornerSide = 8
	// maxCellText is the longest text, in bytes, that suits a table's cell.
	maxCellText = 200
)

// matrix lays v out as a table if it is rows of numbers, booleans or strings.
// A notebook shows the table in place of the text, so the table may leave
// something out only if the text is shortened too.
func matrix(v reflect.Value, shortened bool) (Table, bool) {
	if !v.IsValid() || !isList(v.Type()) || !isList(v.Type().Elem()) || !isScalar(v.Type().Elem().Elem()) || v.Len() < 2 {
		return Table{}, false
	}
	rows, width := shownIndices(v.Len()), 0
	for _, i := range rows {
		if i != gap {
			width = max(width, v.Index(i).Len())
		}
	}
	if width == 0 || max(v.Len(), width) > maxSide && !shortened {
		return Table{}, false
	}
	t := Table{AlignLeft: v.Type().Elem().Elem().Kind() == reflect.String}
	if max(v.Len(), width) > maxSide {
		t.Note = fmt.Sprintf("%d rows, shortened; fmt.Println prints all of it", v.Len())
	}
	columns := shownIndices(width)
	for _, j := range columns {
		t.Columns = append(t.Columns, indexName(j, "…"))
	}
	for _, i := range rows {
		cells := make([]string, len(columns))
		for k, j := range columns {
			switch {
			case i == gap:
				cells[k] = "⋮"
			case j == gap:
				cells[k] = "…"
			case j < v.Index(i).Len():
				if cells[k] = Format(v.Index(i).Index(j).Interface()); len(cells[k]) > maxCellText {
					return Table{}, false
				}
			}
		}
		t.RowNames, t.Rows = append(t.RowNames, indexName(i, "⋮")), append(t.Rows, cells)
	}
	return t, true
}

// gap stands for the indices that are left out.
const gap = -1

func shownIndices(n int) []int {
	var indices []int
	for i := 0; i < n; i++ {
		if n > maxSide && i == cornerSide {
			indices, i = append(indices, gap), n-cornerSide
		}
		indices = append(indices, i)
	}
	return indices
}

func indexName(i int, dots string) string {
	if i == gap {
		return dots
	}
	return "[" + strconv.Itoa(i) + "]"
}

func isList(t reflect.Type) bool {
	return (t.Kind() == reflect.Slice || t.Kind() == reflect.Array) && !formatsItself(t)
}

func isScalar(t reflect.Type) bool {
	if t.Kind() == reflect.Struct {
		return exact.TypeOf(t) != nil
	}
	return t.Kind() == reflect.String || int(t.Kind()) < len(basicTypes) ||
		t == reflect.TypeFor[*big.Int]() || t == reflect.TypeFor[*big.Rat]()
}
