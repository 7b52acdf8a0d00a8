package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/dhtsim/dhtsim/sim/metric"
)

const (
	maxNodes = 300
	maxEdges = 900

	nodeTextWidth = 72 // the width at which a label wraps
	nodeLeading   = smallSize + 1
	layerGap      = 24
	arrowSize     = 4.5
	loopSize      = 9
)

var (
	edgeStyle            = newSolidStyle(grey, 0.6)
	borderStyle          = newSolidStyle(newRGB(0x4d4d4d), 0.6)
	highlightBorderStyle = newSolidStyle(blue, 2.4)
)

// A shapeGeometry describes the outline of a node shape.
type shapeGeometry struct {
	outlineFunc
	labelScale vg.Length             // ratio of the shape's size to its label's
	heightAt   func(float64) float64 // maps x / half width to y / half height on the outline
}

func getShapeGeometry(shape metric.Shape) shapeGeometry {
	switch shape {
	case metric.Ellipse:
		return shapeGeometry{newEllipse, 1.25, func(x float64) float64 { return math.Sqrt(1 - x*x) }}
	case metric.Diamond:
		return shapeGeometry{newDiamond, 1.6, func(x float64) float64 { return 1 - math.Abs(x) }}
	}
	return shapeGeometry{newBox, 1, func(float64) float64 { return 1 }}
}

// A nodeBox is a node with its size and position. The top of the graph is y = 0, and y
// decreases downwards.
type nodeBox struct {
	metric.Node
	shapeGeometry
	lines            []string
	centre, halfSize vg.Point
}

func newNodeBox(node metric.Node) nodeBox {
	t := nodeBox{Node: node, shapeGeometry: getShapeGeometry(node.Shape), lines: wrapText(node.Label, smallSize, nodeTextWidth, 5)}
	for _, line := range t.lines {
		t.halfSize.X = max(t.halfSize.X, measureText(line, smallSize)/2)
	}
	t.halfSize = newPoint(t.halfSize.X+4, vg.Length(len(t.lines))*nodeLeading/2+3).Scale(t.labelScale)
	return t
}

// A graphLayout is a graph with final coordinates.
type graphLayout struct {
	layering
	nodeBoxes     []nodeBox
	edges         []metric.Edge
	tops, bottoms []vg.Length // y coordinates, per layer
}

func newGraphChart(g metric.Graph) Chart {
	if len(g.Nodes) == 0 {
		return newMessageChart("The graph is empty.")
	} else if len(g.Nodes) > maxNodes || len(g.Edges) > maxEdges {
		return newMessageChart(fmt.Sprintf("%d nodes and %d edges exceed the limits of %d and %d.", len(g.Nodes), len(g.Edges), maxNodes, maxEdges))
	}
	d := newGraphLayout(g)
	bar := &colourBar{newScale(metric.Axis{Label: g.Value.Label, Unit: g.Value.Unit}, []float64{0, 0.5, 1}, 5, dataBounds), yellowOrangeBrown}
	size := newPoint(max(vg.Length(d.width+2*loopSize), Width-2*margin-bar.measureWidth()), max(-d.bottoms[len(d.bottoms)-1]+4, height/2))
	topLegend := newLegend(buildGraphLegendEntries(g), size.X)
	return Chart{width: 2*margin + size.X + bar.measureWidth(), height: 2*margin + size.Y + topLegend.measureHeight(), drawContent: func(page draw.Canvas) {
		topLegend.drawLegend(page)
		top := page.Max.Y - topLegend.measureHeight() - 2
		d.drawGraph(page, newPoint(page.Min.X+(size.X-vg.Length(d.width))/2, top), bar)
		bar.drawBar(page, page.Min.Y+labelSize/2, top-labelSize/2)
	}}
}

func newGraphLayout(g metric.Graph) graphLayout {
	d := graphLayout{edges: g.Edges}
	var widths []int
	for _, node := range g.Nodes {
		t := newNodeBox(node)
		d.nodeBoxes = append(d.nodeBoxes, t)
		widths = append(widths, int(roundLength(2*t.halfSize.X))+1)
	}
	d.layering = layOutGraph(widths, g.Edges)
	heights := make([]vg.Length, len(d.layers))
	for i, v := range d.nodes {
		heights[v.layer] = max(heights[v.layer], 2*d.nodeBoxes[i].halfSize.Y)
	}
	y := vg.Length(0)
	for i, h := range heights {
		d.tops = append(d.tops, y)
		d.bottoms = append(d.bottoms, y-h)
		y -= h + d.measureGapBelow(d.layers[i])
	}
	for i, v := range d.nodes {
		d.nodeBoxes[i].centre = newPoint(vg.Length(v.x), d.tops[v.layer]-heights[v.layer]/2)
	}
	return d
}

// measureGapBelow returns the vertical gap below layer, which grows with the largest
// horizontal offset of its edges.
func (d graphLayout) measureGapBelow(layer []*vertex) vg.Length {
	maxOffset := 0
	for _, v := range layer {
		for _, to := range v.below {
			maxOffset = max(maxOffset, to.x-v.x, v.x-to.x)
		}
	}
	return vg.Length(min(max(layerGap, maxOffset/7), 3*layerGap))
}

func buildGraphLegendEntries(g metric.Graph) (entries []legendEntry) {
	newSwatch := func(shape metric.Shape, border draw.LineStyle) func(draw.Canvas, vg.Point) {
		return func(c draw.Canvas, at vg.Point) {
			strokePath(c, border, getShapeGeometry(shape).outlineFunc(at, swatchWidth/2-1, 4))
		}
	}
	for _, shape := range []metric.Shape{metric.Box, metric.Ellipse, metric.Diamond} {
		if label := g.Shapes[shape]; label != "" {
			entries = append(entries, legendEntry{label, newSwatch(shape, borderStyle)})
		}
	}
	if g.Highlight != "" {
		entries = append(entries, legendEntry{g.Highlight, newSwatch(metric.Box, highlightBorderStyle)})
	}
	return entries
}

func (d graphLayout) drawGraph(c draw.Canvas, origin vg.Point, bar *colourBar) {
	var shafts, heads vg.Path
	for i := range d.edges {
		shaft, head := d.buildArrow(i, origin)
		shafts = append(shafts, shaft...)
		heads = append(heads, head...)
	}
	if len(d.edges) > 0 {
		strokePath(c, edgeStyle, shafts)
		fillPath(c, grey, heads)
	}
	for _, t := range d.nodeBoxes {
		centre := origin.Add(t.centre)
		colour := white
		border := borderStyle
		if isFinite(t.Value) {
			colour = bar.getColour(t.Value)
		}
		if t.Highlight {
			border = highlightBorderStyle
		}
		path := t.outlineFunc(centre, t.halfSize.X, t.halfSize.Y)
		fillPath(c, colour, path)
		strokePath(c, border, path)
		for n, line := range t.lines {
			up := (vg.Length(len(t.lines)-1)/2 - vg.Length(n)) * nodeLeading
			drawText(c, newTextStyle(smallSize, getContrastColour(colour)), centre.Add(newPoint(0, up)), alignCentre, line)
		}
	}
}

// buildArrow returns the paths of an edge. It is vertical within layers and curved between
// them, so it crosses no node.
func (d graphLayout) buildArrow(edge int, origin vg.Point) (shaft, head vg.Path) {
	e := d.edges[edge]
	route := d.routes[edge]
	if route == nil {
		return buildSelfLoop(d.nodeBoxes[e.From], origin)
	}
	upper := e.From
	lower := e.To
	pointsUp := route[0] != d.nodes[e.From]
	if pointsUp {
		upper, lower = lower, upper
	}
	last := len(route) - 1
	start := origin.Add(d.locatePort(upper, edge, -1))
	end := origin.Add(d.locatePort(lower, edge, +1))
	// The arrowhead needs a vertical segment of length arrowSize.
	from := newPoint(start.X, origin.Y+d.bottoms[route[0].layer])
	if head = buildArrowHead(end, -1); pointsUp {
		head = buildArrowHead(start, +1)
		from.Y -= arrowSize
	}
	shaft.Move(start)
	for i, v := range route[1:] {
		to := origin.Add(newPoint(vg.Length(v.x), d.tops[v.layer]))
		if i+1 == last {
			to = newPoint(end.X, to.Y+arrowSize)
		}
		middle := (from.Y + to.Y) / 2
		shaft.Line(from)
		shaft.CubeTo(newPoint(from.X, middle), newPoint(to.X, middle), to)
		from = newPoint(to.X, origin.Y+d.bottoms[v.layer])
	}
	shaft.Line(end)
	return shaft, head
}

// locatePort returns where edge attaches to the top (side = +1) or bottom (side = -1) of node.
// Ports are evenly spaced, sorted by the x coordinate of the adjacent vertex.
func (d graphLayout) locatePort(node, edge int, side vg.Length) vg.Point {
	type attachment struct{ edge, x int }
	var attachments []attachment
	for i, route := range d.routes {
		switch last := len(route) - 1; {
		case route == nil:
		case side < 0 && route[0] == d.nodes[node]:
			attachments = append(attachments, attachment{i, route[1].x})
		case side > 0 && route[last] == d.nodes[node]:
			attachments = append(attachments, attachment{i, route[last-1].x})
		}
	}
	slices.SortStableFunc(attachments, func(a, b attachment) int { return cmp.Compare(a.x, b.x) })
	t := d.nodeBoxes[node]
	n := vg.Length(len(attachments))
	rank := vg.Length(slices.IndexFunc(attachments, func(m attachment) bool { return m.edge == edge }))
	x := (rank - (n-1)/2) * min(2*arrowSize, 1.5*t.halfSize.X/n)
	return t.centre.Add(newPoint(x, side*t.halfSize.Y*vg.Length(t.heightAt(float64(x/t.halfSize.X)))))
}

// buildSelfLoop returns the paths of an edge from the right side of a node to its top.
func buildSelfLoop(t nodeBox, origin vg.Point) (shaft, head vg.Path) {
	const fraction = 0.85
	centre := origin.Add(t.centre)
	start := centre.Add(newPoint(t.halfSize.X, 0))
	end := centre.Add(newPoint(fraction*t.halfSize.X, t.halfSize.Y*vg.Length(t.heightAt(fraction))))
	shaft.Move(start)
	shaft.CubeTo(start.Add(newPoint(1.5*loopSize, 0)), end.Add(newPoint(2, 2.5*loopSize)), end.Add(newPoint(0, arrowSize)))
	return shaft, buildArrowHead(end, -1)
}

// buildArrowHead returns a triangle that points up (direction = +1) or down (direction = -1).
func buildArrowHead(tip vg.Point, direction vg.Length) vg.Path {
	base := tip.Y - direction*arrowSize
	return newPolygon(tip, newPoint(tip.X-0.4*arrowSize, base), newPoint(tip.X+0.4*arrowSize, base))
}
