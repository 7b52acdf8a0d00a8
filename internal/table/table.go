// Package table reads delimited text files as people and spreadsheets save them.
//
// Cells are separated by tabs, semicolons, commas, bars or runs of spaces. They
// may be quoted, but may not span lines. Blank rows and comments are skipped, and
// a file whose name ends in .gz is decompressed. Ambiguous input is an error that
// names the file and the line.
//
// [Read] returns all rows at once. [Options.Open] returns a [Stream], whose memory use
// does not depend on the number of rows.
package table

import (
	"fmt"
	"math"
)

// A Table holds the rows of one file.
type Table struct {
	Name string // file name, for error messages
	Rows []Row
	// IsStoredCopy is set for the copy of a data file in a run directory. It must stay
	// readable, so readers skip the ambiguity checks that format version 1 did not have.
	IsStoredCopy bool

	options      Options
	decimalMarks decimalMarks
}

// A Row is a line with at least one non-empty cell.
type Row struct {
	Line  int      // 1-based line number
	Cells []string // trimmed, without trailing empty cells
	Width int      // cell count of the line, including trailing empty cells
}

// Cell returns the cell at a column index, or "" if the index is out of range.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Options select the rules by which a file is read.
type Options struct {
	// IsVersion1 is set for a file of a version 1 scenario. That format defines #a,0,60 as
	// a comment, and 41.500 as a decimal. The latter is still checked between tabs.
	IsVersion1 bool
}

// Read is [Options.Read] with the zero options.
func Read(name string, data []byte) (*Table, error) { return Options{}.Read(name, data) }

// Read splits a file of at most [MaxBytes] into rows. The result has at least one row.
func (o Options) Read(name string, data []byte) (*Table, error) {
	stream, err := o.openStream(source{name, data, MaxBytes, maxLines}, math.MaxInt, math.MaxInt)
	if err != nil {
		return nil, err
	}
	return &stream.Table, nil
}

// Errorf returns an error prefixed with the file name and the row's line number.
func (t *Table) Errorf(row Row, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", t.Name, row.Line, fmt.Errorf(format, args...))
}
