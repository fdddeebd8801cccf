package prelude

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display/figure"
	"github.com/bezout-lab/bezout/internal/show/steady"
)

// readPlot copies the arguments of plot into series, or else into a heat map.
func readPlot(args []any) (f figure.Figure) {
	var data []any
	names := map[int]string{} // by index in data
	for i, arg := range args {
		name, isName := arg.(string)
		if !isName {
			data = append(data, arg)
			continue
		}
		if _, named := names[len(data)-1]; named || len(data) == 0 {
			task.Failf("plot: argument %d, %q, names no series: a name follows its data, and Title sets the title", i+1, name)
		}
		names[len(data)-1] = name
	}
	if len(data) > 0 && reflect.TypeOf(data[0]) == reflect.TypeFor[GameValue]() {
		return plotThermographs(data, names)
	}
	switch len(data) {
	case 0:
		task.Failf("plot: nothing to draw: give a slice of numbers, x and y slices, or a Table")
	case 1:
		if f = readPlotAlone(data[0]); f.Heat == nil {
			f.Series[0].Name = names[0]
		} else if len(names) > 0 {
			task.Failf("plot: a heat map has no series to name; Title sets the title")
		}
		return f
	}
	if name, named := names[0]; named {
		task.Failf("plot: %q names the x values; for series against their indices, use plot(a, %[1]q).Add(b)", name)
	}
	xs := reflect.ValueOf(data[0])
	x := plotSlice(xs)
	for i := 1; i < len(data); i++ {
		var y plotColumn
		if ys := reflect.ValueOf(data[i]); ys.Kind() == reflect.Func {
			y = plotFunction(ys, xs)
		} else if y = plotSlice(ys); len(y.values) != len(x.values) {
			task.Failf("plot: %d x values but %d y values; for series against their indices, use plot(a).Add(b)", len(x.values), len(y.values))
		}
		s := plotSeries(x, y)
		s.Name = names[i]
		f.Series = append(f.Series, s)
	}
	return f
}

func readPlotAlone(data any) (f figure.Figure) {
	if table, ok := data.(*Table); ok {
		return plotTable(table)
	}
	v := reflect.ValueOf(data)
	if v.Kind() == reflect.Map {
		return plotMap(v)
	}
	if !isPlotList(v) || v.Len() == 0 || !isPlotList(v.Index(0)) {
		return figure.Figure{Series: []figure.Series{plotSeries(plotColumn{}, plotSlice(v))}}
	}
	return plotRows(v)
}

// plotRows draws positions of one, two or three piles, or else a matrix.
func plotRows(v reflect.Value) (f figure.Figure) {
	shortest, longest := math.MaxInt, 0
	for i := range v.Len() {
		row := v.Index(i)
		if !isPlotList(row) {
			task.Failf("plot: want rows of numbers, but row %d is not one", i)
		}
		shortest, longest = min(shortest, row.Len()), max(longest, row.Len())
	}
	column := func(j int) plotColumn {
		return plotNumbers(v.Len(), func(i int) reflect.Value { return v.Index(i).Index(j) })
	}
	switch {
	case longest == 0:
		task.Failf("plot: nothing to draw: every row is empty")
	case shortest == 1 && longest == 1:
		return plotPoints(plotColumn{}, column(0))
	case shortest == 2 && longest == 2:
		return plotPoints(column(0), column(1))
	}
	for i := range v.Len() {
		f.Heat = append(f.Heat, plotNumbers(v.Index(i).Len(), v.Index(i).Index).floats())
	}
	if shortest == 3 && longest == 3 && v.Index(0).Index(0).Kind() != reflect.Bool && arePositions(f.Heat) {
		return plotThreePiles(f.Heat)
	}
	return f
}

// arePositions tells a list of positions from a matrix of three columns. As Losing
// and nested loops make them, they are sorted piles, and some share the first.
func arePositions(rows []figure.Numbers) bool {
	shared := false
	for i, row := range rows {
		if slices.ContainsFunc(row, func(pile float64) bool { return pile < 0 || pile != math.Trunc(pile) }) ||
			i > 0 && slices.Compare(rows[i-1], row) >= 0 {
			return false
		}
		shared = shared || i > 0 && rows[i-1][0] == row[0]
	}
	return shared && len(rows) != 3
}

// plotThreePiles draws sorted positions at their first two piles, coloured by the third.
func plotThreePiles(positions []figure.Numbers) figure.Figure {
	const maxPile = 4000
	side := 0.0
	for _, p := range positions {
		side = max(side, p[0], p[1])
	}
	if side > maxPile {
		task.Failf("plot: positions of three piles are drawn on a grid, up to %d; plot two of the piles as pairs", maxPile)
	}
	f := figure.Figure{X: figure.Axis{Label: "a"}, Y: figure.Axis{Label: "b"}, Height: "c", Heat: make([]figure.Numbers, int(side)+1)}
	task.Reserve(int64(len(f.Heat)*len(f.Heat)), 8)
	for a := range f.Heat {
		f.Heat[a] = slices.Repeat(figure.Numbers{math.NaN()}, len(f.Heat))
	}
	for _, p := range positions {
		if c := &f.Heat[int(p[0])][int(p[1])]; math.IsNaN(*c) {
			*c = p[2]
		} else {
			f.Height = "the least of its several c"
		}
	}
	return f
}

func plotPoints(x, y plotColumn) figure.Figure {
	s := plotSeries(x, y)
	s.Points = true
	return figure.Figure{Series: []figure.Series{s}}
}

func plotSeries(x, y plotColumn) figure.Series {
	return figure.Series{X: x.values, Y: y.values, XBase: x.base, YBase: y.base}
}

// plotMap puts the points in the order of their keys, for Lines to join.
func plotMap(v reflect.Value) figure.Figure {
	if v.Len() == 0 {
		task.Failf("plot: nothing to draw: the map is empty")
	}
	task.Reserve(int64(v.Len()), 96)
	var keys, values []reflect.Value
	var order []int
	for key, value := range steady.Map(v).Seq2() {
		task.ExitIfStopped()
		keys, values, order = append(keys, key), append(values, value), append(order, len(order))
	}
	x := plotNumbers(len(keys), func(i int) reflect.Value { return keys[i] })
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(x.values[i], x.values[j]) })
	slices.Sort(x.values)
	return plotPoints(x, plotNumbers(len(order), func(i int) reflect.Value { return values[order[i]] }))
}

func plotTable(t *Table) figure.Figure {
	if t.made("plot").Piles() == 3 {
		task.Failf("plot: a table of three piles is no grid; plot one .Layer(c) of it")
	}
	var rows []figure.Numbers
	for _, row := range t.Values() {
		rows = append(rows, plotSlice(reflect.ValueOf(row)).floats())
	}
	if t.values.Piles() == 1 {
		return figure.Figure{
			X: figure.Axis{Label: "n"}, Y: figure.Axis{Label: "Grundy value"}, Series: []figure.Series{{Y: rows[0], Points: true}},
		}
	}
	f := figure.Figure{X: figure.Axis{Label: "a"}, Y: figure.Axis{Label: "b"}, Heat: rows}
	if slices.ContainsFunc(rows, func(row figure.Numbers) bool { return slices.Contains(row, 0) }) {
		f.Least = "losing"
	}
	return f
}

func isPlotList(v reflect.Value) bool { return v.Kind() == reflect.Slice || v.Kind() == reflect.Array }

func plotSlice(v reflect.Value) plotColumn {
	switch {
	case v.Kind() == reflect.Func:
		task.Failf("plot: a function needs x values first: plot(xs, f)")
	case !isPlotList(v):
		task.Failf("plot: want a slice of numbers, got %s", plotTypeName(v))
	case v.Len() == 0:
		task.Failf("plot: nothing to draw: the slice is empty")
	}
	return plotNumbers(v.Len(), v.Index)
}

func plotFunction(f, xs reflect.Value) plotColumn {
	t, from := f.Type(), xs.Type().Elem()
	if f.IsNil() || t.NumIn() != 1 || t.NumOut() != 1 || t.IsVariadic() {
		task.Failf("plot: want a function from one number to one number, got %s", t)
	}
	argument := xs.Index
	if to := t.In(0); to == reflect.TypeFor[float64]() {
		argument = func(i int) reflect.Value { return reflect.ValueOf(plotNumber(xs.Index(i))) }
	} else if convert := exact.Conversion(reflect.TypeFor[int64](), to); convert != nil && reflect.Zero(from).CanInt() {
		argument = func(i int) reflect.Value {
			return reflect.ValueOf(convert).Call([]reflect.Value{reflect.ValueOf(xs.Index(i).Int())})[0]
		}
	} else if !from.AssignableTo(to) {
		task.Failf("plot: the function takes %s, but the x values are %s", to, from)
	}
	return plotNumbers(xs.Len(), func(i int) reflect.Value { return f.Call([]reflect.Value{argument(i)})[0] })
}

func plotTypeName(v reflect.Value) string {
	if !v.IsValid() {
		return "nil"
	}
	return v.Type().String()
}
