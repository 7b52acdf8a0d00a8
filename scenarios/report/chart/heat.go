package chart

import (
	"gonum.org/v1/plot/vg"

	"github.com/dhtsim/dhtsim/sim/metric"
)

// newHeatMapScales returns the scales shared by the panels' heat maps. bar is nil if no cell
// is drawable.
func newHeatMapScales(f metric.Figure, panels []metric.Panel) (x, y scale, bar *colourBar) {
	var colour scale
	var xs, ys, values []float64
	for _, panel := range panels {
		if panel.Heat == nil {
			continue
		}
		colour.Axis = panel.Heat.Value
		for _, cell := range panel.Heat.Cells {
			if isCellDrawable(colour, cell) {
				xs = append(xs, cell.X)
				ys = append(ys, cell.Y)
				values = append(values, cell.Value)
			}
		}
	}
	if len(values) == 0 {
		return x, y, nil
	}
	colour.Zoom = true
	return newGridScale(f.X, xs), newGridScale(f.Y, ys), &colourBar{newScale(colour.Axis, values, 6, dataBounds), viridis}
}

func isCellDrawable(colour scale, cell metric.Cell) bool {
	return isFinite(cell.X) && isFinite(cell.Y) && colour.isDrawable(cell.Value)
}

// drawCells fills the cells. It also prints their values if showValues is set and every value
// fits its cell.
func drawCells(f frame, cells []metric.Cell, bar *colourBar, showValues bool) {
	const overlap = 0.15 // prevents anti-aliasing seams between cells
	size := newPoint(f.Size().X/vg.Length(len(f.x.grid)), f.Size().Y/vg.Length(len(f.y.grid)))
	showValues = showValues && size.Y > smallSize+2
	var paths [colourCount]vg.Path // one path per colour minimizes the file size
	var shown []metric.Cell
	for _, cell := range cells {
		if isCellDrawable(bar.scale, cell) {
			n := quantizeFraction(bar.normalizeValue(cell.Value))
			paths[n] = append(paths[n], newBox(f.toPoint(cell.X, cell.Y), size.X/2+overlap, size.Y/2+overlap)...)
			showValues = showValues && measureText(bar.formatValue(cell.Value), smallSize)+2 < size.X
			shown = append(shown, cell)
		}
	}
	for n, path := range paths {
		if path != nil {
			fillPath(f.Canvas, bar.colourMap.getColour(n), path)
		}
	}
	if !showValues {
		return
	}
	for _, cell := range shown {
		drawText(f.Canvas, newTextStyle(smallSize, getContrastColour(bar.getColour(cell.Value))), f.toPoint(cell.X, cell.Y), alignCentre, bar.formatValue(cell.Value))
	}
}
