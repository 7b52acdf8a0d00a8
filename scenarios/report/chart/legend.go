package chart

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	swatchWidth     = 16
	legendRowHeight = 12
)

// A legendEntry is a label with a swatch, or a heading if drawSwatch is nil.
type legendEntry struct {
	label      string
	drawSwatch func(c draw.Canvas, centre vg.Point)
}

func (k legendEntry) measureWidth() vg.Length {
	if k.drawSwatch == nil {
		return measureText(k.label, labelSize)
	}
	return swatchWidth + 4 + measureText(k.label, labelSize)
}

// A legend is rows of entries, drawn above the data area.
type legend [][]legendEntry

const legendEntryGap = 11

func newLegend(entries []legendEntry, maxWidth vg.Length) legend {
	var rows legend
	for _, k := range entries {
		k.label = truncateText(k.label, labelSize, maxWidth-2*swatchWidth)
		if last := len(rows) - 1; last >= 0 && measureRowWidth(rows[last])+legendEntryGap+k.measureWidth() <= maxWidth {
			rows[last] = append(rows[last], k)
		} else {
			rows = append(rows, []legendEntry{k})
		}
	}
	return rows
}

func measureRowWidth(row []legendEntry) vg.Length {
	width := vg.Length(-legendEntryGap)
	for _, k := range row {
		width += legendEntryGap + k.measureWidth()
	}
	return width
}

func (l legend) measureHeight() vg.Length {
	if len(l) == 0 {
		return 0
	}
	return vg.Length(len(l))*legendRowHeight + 3
}

func (l legend) drawLegend(page draw.Canvas) {
	for i, row := range l {
		at := newPoint(page.Center().X-measureRowWidth(row)/2, page.Max.Y-vg.Length(i)*legendRowHeight-labelSize/2)
		for _, k := range row {
			label := at
			if k.drawSwatch != nil {
				k.drawSwatch(page, at.Add(newPoint(swatchWidth/2, 0)))
				label.X += swatchWidth + 4
			}
			drawText(page, newTextStyle(labelSize, textColour), label, alignLeft, k.label)
			at.X += k.measureWidth() + legendEntryGap
		}
	}
}

// A colourBar shows the colour scale to the right of a chart.
type colourBar struct {
	scale
	colourMap colourMap
}

const barGap, barWidth, barHeight = 9, 8, 220

func (b *colourBar) getColour(value float64) color.NRGBA {
	return b.colourMap.getColour(quantizeFraction(b.normalizeValue(value)))
}

func (b *colourBar) measureWidth() vg.Length {
	return barGap + barWidth + 5 + measureMaxLabelWidth(b.ticks) + titleHeight + 1
}

func (b *colourBar) drawBar(page draw.Canvas, bottom, top vg.Length) {
	const steps = colourCount / 2
	left := page.Max.X - b.measureWidth() + barGap
	bar := draw.Canvas{Canvas: page.Canvas, Min: newPoint(left, max(bottom, top-barHeight)), Max: newPoint(left+barWidth, top)}
	for n := range steps { // the rectangles overlap to prevent anti-aliasing seams
		from := newPoint(left, bar.Y(float64(n)/steps))
		fillRectangle(page, b.colourMap.getColour(quantizeFraction(float64(n)/(steps-1))), vg.Rectangle{Min: from, Max: newPoint(bar.Max.X, bar.Y(min(float64(n+2)/steps, 1)))})
	}
	tickPath := bar.Path()
	for _, tick := range dropOverlappingTicks(b.scale, b.ticks, bar.Size().Y, labelSize+1) {
		y := bar.Y((tick.Value - b.min) / (b.max - b.min))
		tickPath.Move(newPoint(bar.Max.X, y))
		tickPath.Line(newPoint(bar.Max.X+tickSize, y))
		drawText(page, newTextStyle(labelSize, textColour), newPoint(bar.Max.X+5, y), alignLeft, tick.Label)
	}
	strokePath(page, newSolidStyle(grey, 0.4), tickPath)
	drawVerticalText(page, newTextStyle(titleSize, textColour), newPoint(page.Max.X-titleSize/2, bar.Center().Y), truncateText(b.formatTitle(), titleSize, bar.Size().Y+titleHeight))
}
