package terminal

import (
	"math"
	"strings"
)

// A braille character is U+2800 plus one bit per dot of a 2 × 4 grid.
const dotColumns, dotRows = 2, 4

var brailleBits = [dotRows][dotColumns]rune{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}

// A canvas is a grid of braille characters.
type canvas [][]cell

type cell struct {
	dots   rune
	colour sgrCode
}

// A point has coordinates in [0, 1], with the origin at the bottom left.
type point struct{ x, y float64 }

func newCanvas(width, height int) canvas {
	c := make(canvas, height)
	for row := range c {
		c[row] = make([]cell, width)
	}
	return c
}

func (c canvas) toDotCoordinates(p point) (x, y float64) {
	clamp := func(v float64) float64 { return min(max(v, 0), 1) }
	return clamp(p.x) * float64(len(c[0])*dotColumns-1), (1 - clamp(p.y)) * float64(len(c)*dotRows-1)
}

// drawSegment draws a straight line. It overwrites the colour of the cells that it crosses.
func (c canvas) drawSegment(from, to point, colour sgrCode, dotted bool) {
	x0, y0 := c.toDotCoordinates(from)
	x1, y1 := c.toDotCoordinates(to)
	steps := max(math.Ceil(math.Abs(x1-x0)), math.Ceil(math.Abs(y1-y0)), 1)
	for step := 0.0; step <= steps; step++ {
		x := int(math.Round(x0 + (x1-x0)*step/steps))
		y := int(math.Round(y0 + (y1-y0)*step/steps))
		if !dotted || (x+y)%2 == 0 {
			target := &c[y/dotRows][x/dotColumns]
			target.dots |= brailleBits[y%dotRows][x%dotColumns]
			target.colour = colour
		}
	}
}

func (c canvas) renderRow(row int, style Style) string {
	var text strings.Builder
	for _, cell := range c[row] {
		if cell.dots == 0 {
			text.WriteByte(' ')
		} else {
			text.WriteString(style.applySGR(cell.colour, string(0x2800+cell.dots)))
		}
	}
	return strings.TrimRight(text.String(), " ")
}
