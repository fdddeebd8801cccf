package prelude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bezout-lab/bezout/internal/atomicfile"
	"github.com/bezout-lab/bezout/internal/run/task"
	"github.com/bezout-lab/bezout/internal/show/display"
	"github.com/bezout-lab/bezout/internal/show/display/figure"
)

// Plot draws numbers: as an image in a notebook, as text in a terminal.
//
// plot(ys) is a line through ys against their indices. plot(xs, ys) is ys
// against xs, and each further slice or function of x is another line. A string
// names the line before it. plot(pairs) draws a slice of pairs, such as a game's
// Losing positions, as points, and so does plot(m) a map's keys and values.
// Sorted positions of three piles go at (a, b), coloured by c. plot(table) draws
// a game's Table, or any other matrix, as a heat map with the first index along x.
// plot(v, w) draws the thermographs of one or more GameValues.
//
// Numbers may be of any real type, Int included, up to 1e300; NaN leaves a gap,
// and true is 1.
// A chart holds up to 21 series, of millions of points if need be. The methods
// of the result add titles, log axes and more series, and save it.
//
//	> plot(seq(0, 20, func(n int) int { return n * n })).Title("Squares")
//	...
//	> plot([]int{1, 2, 3}, []int{1, 4})
//	error: plot: 3 x values but 2 y values; for series against their indices, use plot(a).Add(b)
//
//help:group display
func Plot(data ...any) *Chart { return new(Chart).Add(data...) }

// A Chart is what plot returns. Its methods change it and return it, so they chain.
//
//help:group display
type Chart struct {
	figure figure.Figure
	latest int // the first series of the last call to Add
}

// Add draws more series, given as to plot.
//
//	> plot([]int{1, 4, 9}, "squares").Add([]int{1, 8, 27}, "cubes")
//	...
func (c *Chart) Add(data ...any) *Chart {
	added := readPlot(data)
	series, heat := added.Series, added.Heat
	if c.figure.Heat != nil || heat != nil && c.figure.Series != nil {
		task.Failf("plot: a heat map cannot share a chart with other data")
	}
	if n := len(c.figure.Series) + len(series); n > figure.MaxSeries {
		task.Failf("plot: %d series are more than the limit of %d", n, figure.MaxSeries)
	}
	c.latest = len(c.figure.Series)
	c.figure.Series, c.figure.Heat = append(c.figure.Series, series...), heat
	if c.latest == 0 {
		c.figure.Least, c.figure.Height, c.figure.Mirrored = added.Least, added.Height, added.Mirrored
		c.figure.X.Label = cmp.Or(c.figure.X.Label, added.X.Label)
		c.figure.Y.Label = cmp.Or(c.figure.Y.Label, added.Y.Label)
	}
	return c
}

// Points draws the series that were added last as points, with no line.
func (c *Chart) Points() *Chart { return c.style("Points", true) }

// Lines joins the points of the series that were added last.
func (c *Chart) Lines() *Chart { return c.style("Lines", false) }

func (c *Chart) style(method string, points bool) *Chart {
	c.needSeries(method)
	for i := c.latest; i < len(c.figure.Series); i++ {
		c.figure.Series[i].Points = points
	}
	return c
}

// Title writes a line above the chart.
func (c *Chart) Title(text string) *Chart {
	c.figure.Title = text
	return c
}

// XLabel names the horizontal axis.
func (c *Chart) XLabel(text string) *Chart {
	c.figure.X.Label = text
	return c
}

// YLabel names the vertical axis.
func (c *Chart) YLabel(text string) *Chart {
	c.figure.Y.Label = text
	return c
}

// LogX makes the horizontal axis logarithmic.
//
// Points with x ≤ 0 are left out, and a note counts them.
func (c *Chart) LogX() *Chart {
	c.needSeries("LogX")
	c.figure.X.Log = true
	return c
}

// LogY makes the vertical axis logarithmic.
//
// Points with y ≤ 0 are left out, and a note counts them.
func (c *Chart) LogY() *Chart {
	c.needSeries("LogY")
	c.figure.Y.Log = true
	return c
}

func (c *Chart) needSeries(method string) {
	if c.figure.Heat != nil {
		task.Failf("plot: %s does not apply to a heat map", method)
	}
}

// Save writes the chart to a file whose name ends in .png or .svg.
//
// The image is six inches by four; a PNG has 1152×768 pixels. A file of that
// name is replaced.
//
//	> plot([]int{1, 4, 9}).Save("squares.gif")
//	error: plot: cannot save "squares.gif": the name must end in .png or .svg
func (c *Chart) Save(path string) {
	format := figure.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if format != figure.PNG && format != figure.SVG {
		task.Failf("plot: cannot save %q: the name must end in .png or .svg", path)
	}
	renderer := task.Current().Charts
	if renderer == nil {
		task.Failf("plot: cannot save %q: this program cannot draw images", path)
	}
	file, err := renderer.Draw(c.figure, format)
	task.ExitIfStopped()
	if err == nil {
		err = atomicfile.WriteBytes(path, 0o666, file)
	}
	if err != nil {
		task.Failf("plot: cannot save: %w", err)
	}
}

// String draws the chart as text.
func (c *Chart) String() string { return c.figure.Text() }

// Render gives the chart as text and as an image.
func (c *Chart) Render() display.Data {
	d := display.Data{Data: display.MIMEMap{display.Plain: c.String()}}
	if renderer := task.Current().Charts; renderer != nil {
		now := c.figure
		now.Series = slices.Clone(now.Series)
		d.Data[display.PNG] = display.Lazy(func() (any, error) { return renderer.Draw(now, figure.PNG) })
		d.Metadata = display.MIMEMap{display.PNG: display.MIMEMap{"width": figure.Width, "height": figure.Height}}
	}
	return d
}
