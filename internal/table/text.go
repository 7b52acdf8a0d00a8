package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DecodeText decodes UTF-8, or the encoding of a byte-order mark, and converts
// line endings to \n. The caller prefixes the error with the file name.
func DecodeText(data []byte) (string, error) {
	var decoded strings.Builder
	decoded.Grow(len(data))
	if _, err := io.Copy(&decoded, newTextReader(bytes.NewReader(data))); err != nil {
		return "", err
	}
	text := strings.ReplaceAll(strings.ReplaceAll(decoded.String(), "\r\n", "\n"), "\r", "\n")
	number := 0
	for line := range strings.Lines(text) {
		number++
		if err := validateLine(number, line); err != nil {
			return "", err
		}
	}
	return text, nil
}

// newTextReader converts the encoding of a byte-order mark to UTF-8. Input without
// a byte-order mark is passed through, and must be checked with validateLine.
func newTextReader(reader io.Reader) io.Reader {
	return transform.NewReader(reader, unicode.BOMOverride(transform.Nop))
}

// validateLine rejects invalid UTF-8 and NUL bytes.
func validateLine(number int, line string) error {
	if !utf8.ValidString(line) {
		return fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", number)
	}
	if strings.IndexByte(line, 0) >= 0 {
		return errors.New("found zero bytes, expected text; save the file as plain text in UTF-8")
	}
	return nil
}
