package chart

import (
	"image/color"
	"sort"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Font sizes, in points.
const (
	titleSize = 9.5
	labelSize = 8.5
	smallSize = 7.5

	maxRunes = 200 // exceeds the length of any label that fits
)

// An anchor is the horizontal alignment of text relative to its position.
type anchor = text.XAlignment

const (
	alignLeft   = text.XLeft
	alignCentre = text.XCenter
)

func newTextStyle(size vg.Length, colour color.Color) text.Style {
	return text.Style{Color: colour, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler}
}

// drawText draws one line of text, with its capital letters vertically centred on at.Y.
func drawText(c draw.Canvas, style text.Style, at vg.Point, align anchor, line string) {
	if line == "" {
		return
	}
	face := font.DefaultCache.Lookup(style.Font, style.Font.Size)
	c.SetColor(style.Color)
	c.FillString(face, at.Add(vg.Point{X: vg.Length(align) * face.Width(line), Y: -0.35 * style.Font.Size}), line)
}

// drawVerticalText draws one centred line of text, rotated by 90° anticlockwise.
func drawVerticalText(c draw.Canvas, style text.Style, at vg.Point, line string) {
	c.Push()
	c.Rotate(quarterTurn)
	drawText(c, style, vg.Point{X: at.Y, Y: -at.X}, alignCentre, line)
	c.Pop()
}

func measureText(line string, size vg.Length) vg.Length {
	face := font.DefaultCache.Lookup(newTextStyle(size, textColour).Font, size)
	return roundLength(face.Width(line))
}

// SanitizeText converts user-supplied text to one line, without the characters that XML
// forbids and without bidirectional controls.
func SanitizeText(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(s, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Noncharacter_Code_Point)
	}), " ")
}

// truncateText sanitizes s, and truncates it with an ellipsis if it is wider than maxWidth.
func truncateText(s string, size, maxWidth vg.Length) string {
	runes := []rune(SanitizeText(s))
	if runes = runes[:min(len(runes), maxRunes)]; measureText(string(runes), size) <= maxWidth {
		return string(runes)
	}
	if n := countFittingRunes(runes, size, maxWidth-size); n > 0 {
		return strings.TrimSpace(string(runes[:n])) + "…"
	}
	return ""
}

// countFittingRunes returns the length of the longest prefix of runes that fits in maxWidth.
func countFittingRunes(runes []rune, size, maxWidth vg.Length) int {
	return sort.Search(min(len(runes), maxRunes), func(n int) bool { return measureText(string(runes[:n+1]), size) > maxWidth })
}

// wrapText splits s into at most maxLines lines and truncates the last. It breaks at a space
// if possible, otherwise after punctuation.
func wrapText(s string, size, maxWidth vg.Length, maxLines int) []string {
	var lines []string
	for s = SanitizeText(s); len(lines) < maxLines-1; {
		runes := []rune(s)
		n := countFittingRunes(runes, size, maxWidth)
		if n == len(runes) || n == 0 {
			break
		}
		line := string(runes[:n])
		end := strings.LastIndexByte(line, ' ')
		if end < 0 {
			end = strings.LastIndexAny(line, "_-./,:(")
		}
		if end > 0 && runes[n] != ' ' {
			line = line[:end+1]
		}
		lines = append(lines, strings.TrimSpace(line))
		s = strings.TrimSpace(s[len(line):])
	}
	return append(lines, truncateText(s, size, maxWidth))
}
