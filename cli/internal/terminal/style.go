// Package terminal renders progress bars, summaries and charts as text.
package terminal

import (
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// A Style is the width and colour capability of an output stream.
type Style struct {
	Width  int
	Colour bool
}

// DetectStyle returns the style of a terminal, or 80 columns without colour if file is not
// one.
func DetectStyle(file *os.File) Style {
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || width == 0 {
		return Style{Width: 80}
	}
	return Style{Width: min(max(width, 40), 100), Colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// An sgrCode is the parameter of an ANSI Select Graphic Rendition sequence.
type sgrCode string

const (
	plain   sgrCode = ""
	bold    sgrCode = "1"
	faint   sgrCode = "2"
	red     sgrCode = "31"
	green   sgrCode = "32"
	yellow  sgrCode = "33"
	magenta sgrCode = "35"
	cyan    sgrCode = "36"
)

func (s Style) applySGR(code sgrCode, text string) string {
	if !s.Colour || code == plain || text == "" {
		return text
	}
	return "\x1b[" + string(code) + "m" + text + "\x1b[0m"
}

// Sanitize replaces control characters other than newline with spaces, so that user-supplied
// text cannot inject escape sequences.
func Sanitize(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) && r != '\n' {
			return ' '
		}
		return r
	}, text)
}

// wrapText sanitizes text and splits it at spaces into lines of at most width columns. It does
// not split a word.
func wrapText(text string, width int) []string {
	var lines []string
	for word := range strings.FieldsSeq(Sanitize(text)) {
		if last := len(lines) - 1; last >= 0 && countColumns(lines[last])+1+countColumns(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

func collapseWhitespace(text string) string { return strings.Join(strings.Fields(Sanitize(text)), " ") }

func countColumns(text string) int { return len([]rune(text)) }
