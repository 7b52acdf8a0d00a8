// Package csvfile is the program's only CSV writer. It escapes cells that a
// spreadsheet would evaluate as formulas, reversibly.
package csvfile

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// formulaPrefixes start a formula. Some locales also accept the full-width forms.
const formulaPrefixes = "=+-@＝＋－＠"

var decimalPattern = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// Encode returns rows as CSV. A cell that could be a formula gets a leading
// apostrophe; a number, even a negative one, does not.
func Encode(rows ...[]string) []byte {
	var buffer bytes.Buffer
	writer := csv.NewWriter(&buffer)
	var escaped []string
	for _, row := range rows {
		escaped = escaped[:0]
		for _, cell := range row {
			if needsEscape(cell) {
				cell = "'" + cell
			}
			escaped = append(escaped, cell)
		}
		_ = writer.Write(escaped) // a bytes.Buffer cannot fail
	}
	writer.Flush()
	return buffer.Bytes()
}

// Unescape returns the original text of a cell that [Encode] wrote.
func Unescape(cell string) string {
	if original, ok := strings.CutPrefix(cell, "'"); ok && needsEscape(original) {
		return original
	}
	return cell
}

// needsEscape skips leading spaces, which spreadsheets may trim, and leading
// apostrophes, so that Unescape is an exact inverse.
func needsEscape(cell string) bool {
	text := strings.TrimLeftFunc(cell, func(r rune) bool { return r == '\'' || unicode.IsSpace(r) })
	first, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune(formulaPrefixes, first) && !decimalPattern.MatchString(text)
}
