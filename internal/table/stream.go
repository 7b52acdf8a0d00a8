package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The sample is the prefix of a stream from which its format is detected.
const (
	maxSampleLines = 10_000
	maxSampleBytes = 4 << 20
)

var errStopScan = errors.New("scan stopped")

// A Stream is a file whose rows are parsed on demand. The embedded Table holds
// only a sample: the rows of the first 10,000 non-blank lines or 4 MiB.
type Stream struct {
	Table
	// Comments holds the comments above the first row, without their # and split
	// into cells. Some formats put their header there.
	Comments []Row
	// RowCountEstimate is extrapolated from the sample, for preallocation.
	RowCountEstimate int

	source  source
	dialect dialect
	shape   rowShape
}

// Open detects the format of a file of at most [MaxStreamBytes]. The sample of the
// result has at least one row.
func (o Options) Open(name string, data []byte) (*Stream, error) {
	return o.openStream(source{name, data, MaxStreamBytes, maxStreamLines}, maxSampleLines, maxSampleBytes)
}

type numberedLine struct {
	number int
	text   string
}

func (o Options) openStream(file source, sampleLines, sampleBytes int) (*Stream, error) {
	var lines []numberedLine
	byteCount := 0
	err := file.scanLines(maxLineBytes, func(number int, line string) error {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, numberedLine{number, strings.Clone(line)})
		}
		byteCount += len(line) + 1
		if len(lines) >= sampleLines || byteCount >= sampleBytes && len(lines) > 0 {
			return errStopScan
		}
		return nil
	})
	if err != nil && !errors.Is(err, errStopScan) {
		return nil, err
	}
	stream := &Stream{Table: Table{Name: file.name, options: o}, source: file, dialect: detectDialect(lines)}
	stream.IsStoredCopy = isStoredCopy(file.name)
	stream.decimalMarks.separator = stream.dialect.separator
	if err := stream.parseSample(lines); err != nil {
		return nil, err
	}
	if len(stream.Rows) == 0 {
		return nil, fmt.Errorf("%s: found no rows, expected at least one", file.name)
	}
	// The margin of an eighth allows for shorter lines after the sample.
	stream.RowCountEstimate = min(file.lineLimit, file.estimateSize()/(byteCount/len(lines))*9/8)
	return stream, nil
}

// parseSample fills Rows and Comments. It parses the lines that start with # last,
// because they are classified by comparison with the other rows.
func (s *Stream) parseSample(lines []numberedLine) error {
	var plainLines, hashLines []numberedLine
	separatorCount := 0
	for _, line := range lines {
		separatorCount += s.dialect.countSeparators(line.text)
		if hasHashPrefix(line.text) {
			hashLines = append(hashLines, line)
		} else {
			plainLines = append(plainLines, line)
		}
	}
	if separatorCount > maxCells {
		return fmt.Errorf("%s: found %d separators, the limit is %d", s.Name, separatorCount, maxCells)
	}
	if err := s.appendRows(plainLines); err != nil {
		return err
	}
	s.shape = inferRowShape(s.Rows[:min(len(s.Rows), maxSampleLines)])
	if err := s.appendRows(hashLines); err != nil {
		return err
	}
	slices.SortFunc(s.Rows, func(a, b Row) int { return a.Line - b.Line })
	for _, line := range hashLines {
		if len(s.Rows) > 0 && line.number < s.Rows[0].Line {
			s.Comments = append(s.Comments, s.dialect.splitComment(line))
		}
	}
	return nil
}

func (s *Stream) appendRows(lines []numberedLine) error {
	s.Rows = slices.Grow(s.Rows, len(lines))
	for _, line := range lines {
		row, err := s.parseRow(line, make([]string, 0, s.dialect.countSeparators(line.text)+1))
		if err != nil {
			return err
		}
		for _, cell := range row.Cells {
			s.decimalMarks.observeCell(cell)
		}
		if len(row.Cells) > 0 {
			s.Rows = append(s.Rows, row)
		}
	}
	return nil
}

// parseRow splits a line, using buffer for the cells. The row has no cells if the
// line is blank or a comment.
func (s *Stream) parseRow(line numberedLine, buffer []string) (Row, error) {
	row, isClosed := s.dialect.splitRow(line, buffer)
	if hasHashPrefix(line.text) {
		if isData, err := s.isHashRowData(row); !isData {
			return Row{}, err
		}
	}
	if !isClosed {
		return Row{}, s.Errorf(row, "found an open quote in column %d; a quoted cell must end on its line and before a separator", row.Width)
	}
	return row, nil
}

// ScanRows calls visit with each row from line number firstLine on, until visit
// returns an error. The cells are valid only during the call: visit must copy a
// cell that it retains, with [strings.Clone]. Scans are independent and may nest.
func (s *Stream) ScanRows(firstLine int, visit func(Row) error) error {
	var buffer []string
	return s.source.scanLines(maxLineBytes, func(number int, line string) error {
		if number < firstLine {
			return nil
		}
		row, err := s.parseRow(numberedLine{number, line}, buffer[:0])
		if len(row.Cells) == 0 {
			return err
		}
		buffer = row.Cells
		return visit(row)
	})
}
