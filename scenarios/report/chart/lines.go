package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/dhtsim/dhtsim/sim/metric"
)

func hasFinitePoint(line metric.Line) bool { return slices.ContainsFunc(line.Y, isFinite) }

// newLineScales returns scales that cover all lines and their confidence bands.
func newLineScales(f metric.Figure, lines []metric.Line, panel vg.Point) (x, y scale) {
	var xs, ys []float64
	for _, line := range lines {
		xs = append(xs, line.X...)
		ys = append(append(append(ys, line.Y...), line.Low...), line.High...)
	}
	return newScale(f.X, xs, float64(panel.X/36), dataBounds), newScale(f.Y, ys, max(float64(panel.Y/28), 5), tickBounds)
}

// projectLine returns the canvas coordinates of (line.X[i], ys[i]). ys is line.Y, line.Low or
// line.High.
func (f frame) projectLine(line metric.Line, ys []float64) []vg.Point {
	points := make([]vg.Point, 0, len(ys))
	for i, y := range ys {
		if !f.x.isDrawable(line.X[i]) || !f.y.isDrawable(line.Y[i]) {
			continue
		}
		switch {
		case !isFinite(y):
			y = line.Y[i]
		case !f.y.isDrawable(y): // clamp a non-positive bound to the minimum of a log scale
			y = math.SmallestNonzeroFloat64
		}
		p := roundPoint(f.toPoint(line.X[i], y))
		if line.Style == metric.Steps && len(points) > 0 {
			points = append(points, newPoint(p.X, points[len(points)-1].Y))
		}
		points = append(points, p)
	}
	return points
}

// downsamplePoints keeps the first, minimum, maximum and last of consecutive points in each column
// of 1 pt (M4 aggregation), which preserves spikes.
func downsamplePoints(points []vg.Point) []vg.Point {
	var kept []vg.Point
	for first := 0; first < len(points); {
		low := first
		high := first
		last := first
		for last+1 < len(points) && int(points[last+1].X) == int(points[first].X) {
			if last++; points[last].Y < points[low].Y {
				low = last
			} else if points[last].Y > points[high].Y {
				high = last
			}
		}
		for _, i := range []int{first, min(low, high), max(low, high), last} {
			kept = append(kept, points[i])
		}
		first = last + 1
	}
	return slices.Compact(kept)
}

// deduplicatePoints keeps the first point in each square of 1 pt.
func deduplicatePoints(points []vg.Point) []vg.Point {
	var kept []vg.Point
	occupied := map[[2]int]bool{}
	for _, p := range points {
		if pixel := [2]int{int(p.X), int(p.Y)}; !occupied[pixel] {
			occupied[pixel] = true
			kept = append(kept, p)
		}
	}
	return kept
}
