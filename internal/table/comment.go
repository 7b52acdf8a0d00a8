package table

import (
	"slices"
	"strings"
)

// hasHashPrefix reports whether the first non-space character of line is #.
func hasHashPrefix(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

// A rowShape summarizes the data rows that do not start with #. A data row has a
// value after its first cell.
type rowShape struct {
	minWidth    int    // 0 if there are no data rows
	hasValue    []bool // by column: some data row has a value there
	hasText     []bool // by column: some data row has text there
	hasNumberID bool   // the first cell of some data row is a number
}

// isValue reports whether cell starts like a number or a date.
func isValue(cell string) bool {
	cell = strings.TrimLeft(cell, "+-.")
	return cell != "" && isDigit(cell[0])
}

func isText(cell string) bool { return !isValue(cell) && !IsMissing(cell) }

func inferRowShape(rows []Row) rowShape {
	var shape rowShape
	for _, row := range rows {
		if !slices.ContainsFunc(row.Cells[1:], isValue) {
			continue
		}
		if shape.minWidth == 0 || row.Width < shape.minWidth {
			shape.minWidth = row.Width
		}
		shape.hasNumberID = shape.hasNumberID || IsNumber(row.Cells[0])
		for column, cell := range row.Cells {
			if column == len(shape.hasValue) {
				shape.hasValue = append(shape.hasValue, false)
				shape.hasText = append(shape.hasText, false)
			}
			shape.hasValue[column] = shape.hasValue[column] || isValue(cell)
			shape.hasText[column] = shape.hasText[column] || isText(cell)
		}
	}
	return shape
}

// matchesRow reports whether row has values in the columns where data rows do, and
// no text in a column where they have only values.
func (s rowShape) matchesRow(row Row) bool {
	if s.minWidth == 0 {
		return slices.ContainsFunc(row.Cells[1:], isValue)
	}
	if row.Width == s.minWidth && isNumberedName(row.Cells[0]) && !s.hasNumberID {
		return true // even with an invalid cell, which the reader then reports
	}
	hasValue := false
	for column := 1; column < min(len(row.Cells), len(s.hasValue)); column++ {
		if s.hasValue[column] && !s.hasText[column] && isText(row.Cells[column]) {
			return false
		}
		hasValue = hasValue || s.hasValue[column] && isValue(row.Cells[column])
	}
	// A row may omit its last cell.
	return hasValue && (row.Width >= s.minWidth || row.Width+1 == s.minWidth && isNumberedName(row.Cells[0]))
}

// isNumberedName reports whether cell is # followed by digits.
func isNumberedName(cell string) bool {
	return len(cell) > 1 && strings.Trim(cell[1:], "0123456789") == ""
}

var spreadsheetErrors = []string{"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}

// isHashRowData classifies a row that starts with #. It is a comment if a space or
// another # follows, or if it does not have the shape of a data row. Otherwise it is
// data if it cannot be a commented-out row, and an error if it can.
func (s *Stream) isHashRowData(row Row) (bool, error) {
	first := row.Cell(0)
	switch {
	case slices.Contains(spreadsheetErrors, first) && !s.IsStoredCopy:
		return false, s.Errorf(row, "found the spreadsheet error %s, expected a value", first)
	case len(first) < 2 || strings.ContainsAny(first[1:2], " \t#") || !s.shape.matchesRow(row):
		return false, nil
	case s.shape.minWidth == 0 || isNumberedName(first) && !s.shape.hasNumberID:
		return true, nil
	case s.IsStoredCopy || s.options.IsVersion1:
		return false, nil
	}
	return false, s.Errorf(row, "found %.40q, which may start a comment or a data row; put a space after # for a comment, or quote the cell for data", first)
}

// splitComment splits a comment, without its #, by the separator or else by spaces.
func (d dialect) splitComment(line numberedLine) Row {
	line.text = strings.TrimLeft(line.text, "# \t")
	row, _ := d.splitRow(line, nil)
	if len(row.Cells) <= 1 {
		row.Cells = strings.Fields(line.text)
		row.Width = len(row.Cells)
	}
	return row
}
