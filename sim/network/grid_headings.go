package network

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dhtsim/dhtsim/internal/table"
)

// extractHeader removes the rows above the entries from t.Rows, and returns the last
// of them, or a row without cells.
func extractHeader(t *table.Table) (header table.Row, err error) {
	last := t.Rows[len(t.Rows)-1]
	first := slices.IndexFunc(t.Rows, func(row table.Row) bool { return !isHeading(row, last.Width) })
	if first < 0 {
		return header, t.Errorf(last, "found %s and no row of numbers, expected a grid of round-trip times; %s", last.FormatCells(), columnsHint)
	}
	if isNumeric, err := hasNumericHeader(t, t.Rows[first:]); err != nil {
		return header, err
	} else if isNumeric {
		first++
	}
	// A row with no entries or with invalid ones looks like a heading, but the header
	// above it has its label.
	mayBeData := func(row table.Row) bool { return len(row.Cells) == 1 || slices.ContainsFunc(row.Cells, isEntry) }
	for index := first - 2; index >= 0 && mayBeData(t.Rows[index+1]); index-- {
		if len(t.Rows[index].Cells) > 1 && t.Rows[index].ColumnIndex(t.Rows[index+1].Cells[0]) > 0 {
			first = index + 1
		}
	}
	if first > 0 {
		header = t.Rows[first-1]
	}
	t.Rows = t.Rows[first:]
	return header, nil
}

// findReorderedLabels returns a comment that ends in the labels of rows, in another order.
func findReorderedLabels(comments, rows []table.Row) (comment table.Row, ok bool) {
	labels := getColumn(rows, 0)
	for _, comment := range comments {
		names := comment.Cells[max(0, len(comment.Cells)-len(labels)):]
		if isText(labels[0]) && isPermutation(names, labels) && !slices.Equal(names, labels) {
			return comment, true
		}
	}
	return table.Row{}, false
}

// hasRowLabels reports whether the first column names the rows: its cells are text, or
// the header's names, or row numbers below a header, as R writes them.
func hasRowLabels(header table.Row, rows []table.Row) bool {
	labels := getColumn(rows, 0)
	columns := header.Cells[max(0, len(header.Cells)-len(labels)):]
	return 2*countFunc(labels, isText) > len(labels) || isPermutation(labels, columns) ||
		len(columns) == len(labels) && len(rows[0].Cells) > len(labels) && isNumbering(labels)
}

// alignHeader returns the names of the entry columns of labelled rows, or nil if header
// is a title. The header may or may not have a corner cell above the labels.
func alignHeader(header table.Row, rows []table.Row) []string {
	entryCount := len(slices.MaxFunc(rows, func(a, b table.Row) int { return len(a.Cells) - len(b.Cells) }).Cells) - 1
	switch names := header.Cells; {
	case len(names) < max(2, entryCount) || len(names) == entryCount && names[0] == "":
		return nil
	case len(names) == entryCount || strings.EqualFold(names[0], rows[0].Cells[0]):
		return names
	case len(names) > rows[0].Width && entryCount == len(rows):
		return names[len(names)-entryCount:] // spaces split the corner cell
	default:
		return names[1:]
	}
}

// isHeading reports whether a row is mostly text, or starts with text and is much
// narrower than width.
func isHeading(row table.Row, width int) bool {
	textCount := countFunc(row.Cells[1:], isText)
	return textCount > 0 && textCount >= countFunc(row.Cells[1:], isEntry) ||
		isText(row.Cells[0]) && (2*row.Width < width || len(row.Cells) == 1)
}

// hasNumericHeader reports whether the first row holds site numbers. Its cells then
// equal the first column, as in any symmetric matrix, so an equal order is accepted
// only for consecutive numbers.
func hasNumericHeader(t *table.Table, rows []table.Row) (bool, error) {
	corner := rows[0].Cells[0]
	names := rows[0].Cells[1:]
	labels := getColumn(rows[1:], 0)
	switch {
	case len(names) < 2:
		return false, nil
	case len(rows) == len(rows[0].Cells)+1 && isNumbering(rows[0].Cells):
		return true, nil // above rows without labels
	case isEntry(corner) || !isPermutation(names, labels):
		return false, nil
	case isNumbering(names) || !slices.Equal(names, labels) && countFunc(names, isInteger) == len(names) && corner != rows[1].Cell(1):
		return true, nil
	case corner == rows[1].Cell(1) || countFunc(names, isInteger) < len(names):
		return false, nil
	}
	return false, t.Errorf(rows[0], "found %.40q before numbers that may be names or times; "+
		"number the sites from 0 or 1, or put 0 in the corner if these are times", corner)
}

// isNumbering reports whether names is 0, 1, 2, … or 1, 2, 3, …
func isNumbering(names []string) bool {
	first := 1
	if names[0] == "0" {
		first = 0
	}
	for index, name := range names {
		if name != strconv.Itoa(first+index) {
			return false
		}
	}
	return true
}

func isPermutation(a, b []string) bool {
	return len(a) == len(b) && slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func getColumn(rows []table.Row, column int) []string {
	cells := make([]string, len(rows))
	for index, row := range rows {
		cells[index] = row.Cell(column)
	}
	return cells
}

func isText(cell string) bool { return !table.IsMissing(cell) && !isEntry(cell) }

func countFunc(cells []string, predicate func(string) bool) (count int) {
	for _, cell := range cells {
		if predicate(cell) {
			count++
		}
	}
	return count
}
