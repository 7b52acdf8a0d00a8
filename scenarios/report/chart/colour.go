package chart

import "image/color"

var (
	white      = newRGB(0xffffff)
	textColour = newRGB(0x1a1a1a)
	grey       = newRGB(0x666666)
	gridColour = newRGB(0xe6e6e6)

	// The Okabe-Ito palette, which is colour-blind safe.
	blue      = newRGB(0x0072b2)
	vermilion = newRGB(0xd55e00)
	green     = newRGB(0x009e73)
	pink      = newRGB(0xcc79a7)
	orange    = newRGB(0xe69f00)
	sky       = newRGB(0x56b4e9)

	lineColours        = []color.NRGBA{blue, vermilion, green, pink, orange, sky, textColour}
	heatMapLineColours = []color.NRGBA{vermilion, textColour, pink, orange, blue, green, sky} // in descending contrast with viridis
)

// A colourMap is a list of evenly spaced RGB stops. Lightness is monotonic, for greyscale
// printing.
type colourMap []uint32

var (
	viridis           = colourMap{0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}
	yellowOrangeBrown = colourMap{0xfffbe6, 0xfee391, 0xfe9929, 0xcc4c02, 0x662506}
)

// colourCount is the number of discrete colours in a colourMap.
const colourCount = 128

// quantizeFraction maps a fraction in [0, 1] to a colour index in [0, colourCount).
func quantizeFraction(fraction float64) int {
	return int(min(max(fraction, 0), 1)*(colourCount-1) + 0.4871359)
}

func (r colourMap) getColour(index int) color.NRGBA {
	const last = colourCount - 1
	offset := index * (len(r) - 1)
	from := newRGB(r[offset/last])
	to := newRGB(r[min(offset/last+1, len(r)-1)])
	interpolate := func(a, b uint8) uint8 { return uint8(int(a) + (int(b)-int(a))*(offset%last)/last) }
	return color.NRGBA{interpolate(from.R, to.R), interpolate(from.G, to.G), interpolate(from.B, to.B), 255}
}

func newRGB(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

func withAlpha(colour color.NRGBA, alpha uint8) color.NRGBA {
	colour.A = alpha
	return colour
}

// getContrastColour returns a text colour that is legible on background.
func getContrastColour(background color.NRGBA) color.NRGBA {
	if color.GrayModel.Convert(background).(color.Gray).Y < 125 {
		return white
	}
	return textColour
}
