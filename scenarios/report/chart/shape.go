package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const quarterTurn = math.Pi / 2

func newPoint(x, y vg.Length) vg.Point { return vg.Point{X: x, Y: y} }

// An outlineFunc returns a closed path around centre, with half width x and half height y.
type outlineFunc func(centre vg.Point, x, y vg.Length) vg.Path

func newPolygon(corners ...vg.Point) vg.Path {
	path := make(vg.Path, 0, len(corners)+1)
	path.Move(corners[0])
	for _, corner := range corners[1:] {
		path.Line(corner)
	}
	path.Close()
	return path
}

func newBox(c vg.Point, x, y vg.Length) vg.Path {
	return newPolygon(newPoint(c.X-x, c.Y-y), newPoint(c.X+x, c.Y-y), newPoint(c.X+x, c.Y+y), newPoint(c.X-x, c.Y+y))
}

func newDiamond(c vg.Point, x, y vg.Length) vg.Path {
	return newPolygon(newPoint(c.X-x, c.Y), newPoint(c.X, c.Y-y), newPoint(c.X+x, c.Y), newPoint(c.X, c.Y+y))
}

func newTriangle(c vg.Point, x, y vg.Length) vg.Path {
	return newPolygon(newPoint(c.X-x, c.Y-0.75*y), newPoint(c.X+x, c.Y-0.75*y), newPoint(c.X, c.Y+y))
}

func newEllipse(c vg.Point, x, y vg.Length) vg.Path {
	const k = 0.5523 // control point offset of a cubic Bézier approximation of a quarter circle
	getPoint := func(dx, dy vg.Length) vg.Point { return newPoint(c.X+dx*x, c.Y+dy*y) }
	var path vg.Path
	path.Move(getPoint(1, 0))
	path.CubeTo(getPoint(1, k), getPoint(k, 1), getPoint(0, 1))
	path.CubeTo(getPoint(-k, 1), getPoint(-1, k), getPoint(-1, 0))
	path.CubeTo(getPoint(-1, -k), getPoint(-k, -1), getPoint(0, -1))
	path.CubeTo(getPoint(k, -1), getPoint(1, -k), getPoint(1, 0))
	path.Close()
	return path
}

func fillPath(c draw.Canvas, colour color.Color, path vg.Path) {
	c.SetColor(colour)
	c.Fill(path)
}

func fillRectangle(c draw.Canvas, colour color.Color, r vg.Rectangle) { fillPath(c, colour, r.Path()) }

func strokePath(c draw.Canvas, style draw.LineStyle, path vg.Path) {
	c.SetLineStyle(style)
	c.Stroke(path)
}

func newSolidStyle(colour color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: colour, Width: width}
}
