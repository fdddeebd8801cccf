package prelude

import (
	"cmp"
	"math"
	"math/big"
	"reflect"
	"slices"

	"github.com/bezout-lab/bezout/internal/exact"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/internal/show/display/figure"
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
		var y figure.Numbers
		if ys := reflect.ValueOf(data[i]); ys.Kind() == reflect.Func {
			y = plotFunction(ys, xs)
		} else if y = plotSlice(ys); len(y) != len(x) {
			task.Failf("plot: %d x values but %d y values; for series against their indices, use plot(a).Add(b)", len(x), len(y))
		}
		f.Series = append(f.Series, figure.Series{Name: names[i], X: x, Y: y})
	}
	return f
}

func readPlotAlone(data any) (f figure.Figure) {
	if table, ok := data.(*Table); ok {
		return plotTable(table)
	}
	v := reflect.ValueOf(data)
	if v.Kind() == reflect.Map {
		return figure.Figure{Series: []figure.Series{plotMap(v)}}
	}
	if !isPlotList(v) || v.Len() == 0 || !isPlotList(v.Index(0)) {
		return figure.Figure{Series: []figure.Series{{Y: plotSlice(v)}}}
	}
	singles, pairs, count := true, true, 0
	for i := range v.Len() {
		row := v.Index(i)
		if !isPlotList(row) {
			task.Failf("plot: want rows of numbers, but row %d is not one", i)
		}
		singles, pairs, count = singles && row.Len() == 1, pairs && row.Len() == 2, count+row.Len()
	}
	if count == 0 {
		task.Failf("plot: nothing to draw: every row is empty")
	}
	s := figure.Series{Points: true}
	if singles { // positions of one pile
		s.Y = plotNumbers(count, func(i int) reflect.Value { return v.Index(i).Index(0) })
		return figure.Figure{Series: []figure.Series{s}}
	}
	task.Reserve(int64(count), 8)
	for i := range v.Len() {
		if row := v.Index(i); pairs {
			s.X, s.Y = append(s.X, plotNumber(row.Index(0))), append(s.Y, plotNumber(row.Index(1)))
		} else {
			f.Heat = append(f.Heat, plotNumbers(row.Len(), row.Index))
		}
	}
	if pairs {
		f.Series = []figure.Series{s}
	}
	return f
}

// plotMap puts the points in the order of their keys, for Lines to join.
func plotMap(v reflect.Value) figure.Series {
	if v.Len() == 0 {
		task.Failf("plot: nothing to draw: the map is empty")
	}
	task.Reserve(int64(v.Len()), 32)
	var points []figure.Point
	for key, value := range v.Seq2() {
		task.ExitIfStopped()
		points = append(points, figure.Point{X: plotNumber(key), Y: plotNumber(value)})
	}
	slices.SortFunc(points, func(a, b figure.Point) int { return cmp.Compare(a.X, b.X) })
	s := figure.Series{Points: true}
	for _, p := range points {
		s.X, s.Y = append(s.X, p.X), append(s.Y, p.Y)
	}
	return s
}

func plotTable(t *Table) figure.Figure {
	if t.made("plot").Piles() == 3 {
		task.Failf("plot: a table of three piles is no grid; plot one .Layer(c) of it")
	}
	var rows []figure.Numbers
	for _, row := range t.Values() {
		rows = append(rows, plotSlice(reflect.ValueOf(row)))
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

func plotSlice(v reflect.Value) figure.Numbers {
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

func plotFunction(f, xs reflect.Value) figure.Numbers {
	t, from := f.Type(), xs.Type().Elem()
	if f.IsNil() || t.NumIn() != 1 || t.NumOut() != 1 || t.IsVariadic() {
		task.Failf("plot: want a function from one number to one number, got %s", t)
	}
	argument := xs.Index
	if to := t.In(0); to == reflect.TypeFor[float64]() {
		argument = func(i int) reflect.Value { return reflect.ValueOf(plotNumber(xs.Index(i))) }
	} else if to == reflect.TypeFor[Int]() && reflect.Zero(from).CanInt() {
		argument = func(i int) reflect.Value { return reflect.ValueOf(exact.FromInt64(xs.Index(i).Int())) }
	} else if !from.AssignableTo(to) {
		task.Failf("plot: the function takes %s, but the x values are %s", to, from)
	}
	return plotNumbers(xs.Len(), func(i int) reflect.Value { return f.Call([]reflect.Value{argument(i)})[0] })
}

func plotNumbers(n int, at func(int) reflect.Value) figure.Numbers {
	task.Reserve(int64(n), 8)
	numbers := make(figure.Numbers, n)
	for i := range numbers {
		if i%4096 == 0 {
			task.ExitIfStopped()
		}
		numbers[i] = plotNumber(at(i))
	}
	return numbers
}

func plotNumber(v reflect.Value) (x float64) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch {
	case v.Kind() == reflect.Bool:
		if v.Bool() {
			return 1
		}
	case v.CanInt():
		return float64(v.Int())
	case v.CanUint():
		return float64(v.Uint())
	case v.CanFloat():
		if x = v.Float(); math.IsInf(x, 0) {
			return x
		}
	case !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil():
		task.Failf("plot: want numbers, got nil")
	default:
		x = plotBigNumber(v)
	}
	if math.Abs(x) > figure.MaxValue {
		task.Failf("plot: a value is beyond ±1e300; plot its logarithm instead")
	}
	return x
}

func plotBigNumber(v reflect.Value) (x float64) {
	if n, ok := display.BigInt(v); ok {
		x, _ = n.Float64()
		return x
	}
	switch n := v.Interface().(type) {
	case *big.Rat:
		x, _ = n.Float64()
	case *big.Float:
		x, _ = n.Float64()
	default:
		task.Failf("plot: want numbers, got %s", v.Type())
	}
	return x
}

func plotTypeName(v reflect.Value) string {
	if !v.IsValid() {
		return "nil"
	}
	return v.Type().String()
}
