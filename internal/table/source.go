package table

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unsafe"
)

// These limits bound the time and memory that a file can take. Sizes apply after
// decompression.
const (
	// MaxBytes is the size limit of a file that is parsed in memory, as by [Read].
	MaxBytes = 128 << 20
	// MaxStreamBytes is the size limit of [Options.Open].
	MaxStreamBytes = 1000 << 20

	maxLines       = 4_000_000
	maxStreamLines = 25_000_000
	maxLineBytes   = 16 << 20
	maxCells       = 20_000_000
)

// Extension returns the lower-case extension of a file name, ignoring a final .gz.
func Extension(name string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
}

// ReadAllText returns the decompressed and decoded text of a file, of at most [MaxBytes].
func ReadAllText(name string, data []byte) (string, error) {
	var text strings.Builder
	err := source{name, data, MaxBytes, maxStreamLines}.scanLines(MaxBytes, func(_ int, line string) error {
		text.WriteString(line)
		return text.WriteByte('\n')
	})
	return text.String(), err
}

// A source is the content of a file, possibly compressed, with its limits.
type source struct {
	name      string
	data      []byte
	byteLimit int
	lineLimit int
}

func (s source) isCompressed() bool { return strings.EqualFold(filepath.Ext(s.name), ".gz") }

// estimateSize returns the decompressed size. For gzip it is taken from the
// trailer, which covers only the last member and wraps at 4 GiB.
func (s source) estimateSize() int {
	const trailerBytes = 4
	if !s.isCompressed() || len(s.data) < trailerBytes {
		return len(s.data)
	}
	return int(min(int64(binary.LittleEndian.Uint32(s.data[len(s.data)-trailerBytes:])), int64(s.byteLimit)))
}

// checkLimits rejects an oversized uncompressed file before any row is allocated.
func (s source) checkLimits() error {
	if s.isCompressed() {
		return nil
	}
	if bytes.HasPrefix(s.data, []byte{0x1f, 0x8b}) {
		return fmt.Errorf("%s: found gzip data; add .gz to the file name", s.name)
	}
	if len(s.data) > s.byteLimit {
		return newSizeError(s.name, s.byteLimit)
	}
	if lineCount := bytes.Count(s.data, []byte{'\n'}); lineCount > s.lineLimit {
		return fmt.Errorf("%s: found %d lines, the limit is %d", s.name, lineCount, s.lineLimit)
	}
	return nil
}

// scanLines calls visit with each decoded line and its 1-based number, until visit
// returns an error. The line aliases a buffer that the next line overwrites, so
// that scanning allocates nothing per line.
func (s source) scanLines(lineByteLimit int, visit func(number int, line string) error) error {
	if err := s.checkLimits(); err != nil {
		return err
	}
	limited := &io.LimitedReader{R: bytes.NewReader(s.data), N: int64(s.byteLimit) + 1}
	if s.isCompressed() {
		decompressor, err := gzip.NewReader(limited.R)
		if err != nil {
			return fmt.Errorf("%s: cannot decompress: %w; if the file is not gzip data, remove .gz from its name", s.name, err)
		}
		limited.R = decompressor
	}
	scanner := bufio.NewScanner(fillingReader{newTextReader(limited)})
	scanner.Buffer(make([]byte, min(s.estimateSize(), 64<<10)), lineByteLimit+len("\r\n"))
	scanner.Split(splitLine)
	number := 1
	for ; scanner.Scan() && scanner.Err() == nil && limited.N > 0; number++ {
		if number > s.lineLimit {
			return fmt.Errorf("%s: found more than the limit of %d lines", s.name, s.lineLimit)
		}
		line := unsafe.String(unsafe.SliceData(scanner.Bytes()), len(scanner.Bytes()))
		if err := validateLine(number, line); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		if err := visit(number, line); err != nil {
			return err
		}
	}
	switch err := scanner.Err(); {
	case limited.N == 0:
		return newSizeError(s.name+", decompressed,", s.byteLimit)
	case errors.Is(err, bufio.ErrTooLong):
		return newSizeError(fmt.Sprintf("%s:%d: the line", s.name, number), lineByteLimit)
	case err != nil:
		return fmt.Errorf("%s: cannot decompress: %w", s.name, err)
	}
	return nil
}

// A fillingReader fills the buffer of each Read. A [bufio.Scanner] searches a partial
// line again after every Read, which takes quadratic time with short reads.
type fillingReader struct{ io.Reader }

func (r fillingReader) Read(buffer []byte) (total int, err error) {
	for count := 0; total < len(buffer) && err == nil; total += count {
		count, err = r.Reader.Read(buffer[total:])
	}
	return total, err
}

// splitLine is [bufio.ScanLines], except that a lone \r also ends a line.
func splitLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	// Searching in windows keeps the time linear in a file that has only one of the two bytes.
	const windowBytes = 256
	for start := 0; start < len(data); start += windowBytes {
		window := data[start:min(start+windowBytes, len(data))]
		if lineFeed := bytes.IndexByte(window, '\n'); lineFeed >= 0 {
			window = window[:lineFeed+1]
		}
		if index := bytes.IndexByte(window, '\r'); index >= 0 {
			end := start + index
			switch {
			case end+1 == len(data) && !atEOF:
				return 0, nil, nil // the next byte may be \n
			case end+1 < len(data) && data[end+1] == '\n':
				return end + 2, data[:end], nil
			}
			return end + 1, data[:end], nil
		}
		if end := start + len(window) - 1; data[end] == '\n' {
			return end + 1, data[:end], nil
		}
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}
