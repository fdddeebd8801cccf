package prelude

import (
	"fmt"
	"image/color"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bezout-lab/bezout/internal/atomicfile"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/solver/game"
)

// A Table is the Grundy values of a game's positions up to some n.
//
// It shows as a grid, coloured in a notebook, with a down the side and b along
// the top; a large one shows only its first corner. plot draws it whole.
//
//help:group impartial
type Table struct {
	values *game.Table
	title  string
}

func (t *Table) made(name string) *game.Table {
	if t == nil || t.values == nil {
		task.Failf("%s: this Table is empty; make one with a Game's method Table", name)
	}
	return t.values
}

// At is the Grundy value of a position in the table.
//
//	> wythoff.Table(10).At(3, 5)
//	0
func (t *Table) At(pos ...int) int {
	value, err := t.made("At").At(pos...)
	checkNamed("At", err)
	return value
}

// Values copies the table into slices: [a][b] for two piles, and a single row for one.
//
// For three piles, take a Layer first.
//
//	> octal(".77").Table(6).Values()[0]
//	[0 1 2 3 1 4 3]
func (t *Table) Values() [][]int {
	side, count := t.made("Values").N()+1, 1
	switch t.values.Piles() {
	case 2:
		count = side
	case 3:
		task.Failf("a table of three piles is no grid; take the two-pile table at one value of c with .Layer(c)")
	}
	task.Reserve(int64(count*side), 8)
	rows := make([][]int, count)
	for a := range rows {
		task.ExitIfStopped()
		rows[a] = make([]int, side)
		for b := range side {
			rows[a][b] = t.At([]int{a, b}[2-t.values.Piles():]...)
		}
	}
	return rows
}

// Layer is the two-pile table of a three-pile table's positions with third pile c.
//
//	> rays([]int{1, 0, 0}, []int{0, 1, 0}, []int{0, 0, 1}).Table(3).Layer(1).Values()
//	[[1 0 3 2] [0 1 2 3] [3 2 1 0] [2 3 0 1]]
func (t *Table) Layer(c int) *Table {
	layer, err := t.made("Layer").Layer(c)
	checkNamed("Layer", err)
	return &Table{layer, fmt.Sprintf("%s at c = %d", t.title, c)}
}

// Save writes the whole table to a file whose name ends in .csv.
//
// Two piles make a grid. Otherwise each position has a row: its piles, then its
// value. A file of that name is replaced. For a picture, use plot(t).Save.
//
//	> wythoff.Table(9).Save("wythoff.png")
//	error: Save: cannot save "wythoff.png": the name must end in .csv; for a picture, use plot(table).Save
func (t *Table) Save(path string) {
	if !strings.EqualFold(filepath.Ext(path), ".csv") {
		task.Failf("Save: cannot save %q: the name must end in .csv; for a picture, use plot(table).Save", path)
	}
	table := t.made("Save")
	checkNamed("Save", atomicfile.Write(path, 0o666, func(w io.Writer) error { return table.WriteCSV(stoppableWriter{w}) }))
}

// A stoppableWriter gives up at an interrupt.
type stoppableWriter struct{ io.Writer }

func (w stoppableWriter) Write(p []byte) (int, error) {
	task.ExitIfStopped()
	return w.Writer.Write(p)
}

// How much of a table is shown.
const (
	shownSide   = 41 // rows and columns of two piles
	shownHeaps  = 1000
	heapsPerRow = 20
	shownLayers = 8 // and rows and columns, of three piles
)

// grids lays out what is shown of the table, and says what is left out.
func (t *Table) grids() (grids []display.Table, note string) {
	side := t.values.N() + 1
	shown := min(side, shownSide)
	switch t.values.Piles() {
	case 1:
		shown = min(side, shownHeaps)
		grid := display.Table{Caption: t.title, Corner: "n"}
		for n := range shown {
			if n < heapsPerRow {
				grid.Columns = append(grid.Columns, fmt.Sprint("+", n))
			}
			if n%heapsPerRow == 0 {
				grid.RowNames, grid.Rows = append(grid.RowNames, strconv.Itoa(n)), append(grid.Rows, nil)
			}
			grid.Rows[n/heapsPerRow] = append(grid.Rows[n/heapsPerRow], strconv.Itoa(t.At(n)))
		}
		grids = append(grids, grid)
	case 2:
		grids = append(grids, t.square(t.title, shown))
	case 3:
		shown = min(side, shownLayers)
		for c := range shown {
			grids = append(grids, t.square(fmt.Sprintf("%s at c = %d", t.title, c), shown, c))
		}
	}
	if shown < side {
		note = fmt.Sprintf("shown up to %d of %d; At, plot and Save reach all of it", shown-1, side-1)
	}
	return grids, note
}

func (t *Table) square(caption string, side int, third ...int) display.Table {
	grid := display.Table{Caption: caption, Corner: `a\b`, Rows: make([][]string, side)}
	for a := range side {
		grid.Columns = append(grid.Columns, strconv.Itoa(a))
		for b := range side {
			grid.Rows[a] = append(grid.Rows[a], strconv.Itoa(t.At(append([]int{a, b}, third...)...)))
		}
	}
	grid.RowNames = grid.Columns
	return grid
}

// String draws the table as an aligned grid.
func (t *Table) String() string {
	if t == nil || t.values == nil {
		return "an empty table"
	}
	grids, note := t.grids()
	var parts []string
	for _, grid := range grids {
		parts = append(parts, alignedGrid(grid))
	}
	return strings.TrimSuffix(strings.Join(parts, "\n\n")+"\n"+note, "\n")
}

func alignedGrid(grid display.Table) string {
	width, margin := 0, len(grid.Corner)
	for _, cell := range append(slices.Concat(grid.Rows...), grid.Columns...) {
		width = max(width, len(cell))
	}
	margin = max(margin, len(grid.RowNames[len(grid.RowNames)-1]))
	line := func(name string, cells []string) string {
		text := fmt.Sprintf("%*s │", margin, name)
		for _, cell := range cells {
			text += fmt.Sprintf(" %*s", width, cell)
		}
		return text
	}
	rule := strings.Repeat("─", margin+1) + "┼" + strings.Repeat("─", (width+1)*len(grid.Columns))
	lines := []string{grid.Caption, line(grid.Corner, grid.Columns), rule}
	for i, row := range grid.Rows {
		lines = append(lines, line(grid.RowNames[i], row))
	}
	return strings.Join(lines, "\n")
}

// Render gives the table as text, and as a grid in which losing positions are white.
func (t *Table) Render() display.Data {
	if t == nil || t.values == nil {
		return display.Data{Data: display.MIMEMap{display.Plain: t.String()}}
	}
	grids, note := t.grids()
	grids[len(grids)-1].Note = note
	number := func(cell string) int { return task.Must(strconv.Atoi(cell)) }
	largest := 1
	for _, grid := range grids {
		for _, cell := range slices.Concat(grid.Rows...) {
			largest = max(largest, number(cell))
		}
	}
	var html strings.Builder
	for _, grid := range grids {
		grid.Shade = func(row, column int) color.Color {
			if value := number(grid.Rows[row][column]); value > 0 {
				return display.Ramp(float64(value) / float64(largest))
			}
			return color.White
		}
		html.WriteString(grid.HTML())
	}
	return display.Rich(t.String(), html.String())
}
