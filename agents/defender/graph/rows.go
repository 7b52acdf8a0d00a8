package graph

import (
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/internal/table"
)

// readRows reads VERTICES.CSV, ARCS.CSV, or the text format that contains the rows of
// both. It skips headers and the diagnostics that MulVAL writes between the rows.
func (b *builder) readRows(file File) error {
	t, err := table.Read(file.Name, file.Data)
	if err != nil {
		return err
	}
	for _, row := range t.Rows {
		pos := position{file.Name, row.Line}
		_, firstIsID := parseID(row.Cell(0))
		_, secondIsID := parseID(row.Cell(1))
		switch column := findKindColumn(row); {
		case column >= 0:
			err = b.readVertex(t, row, column)
		case firstIsID && !secondIsID && len(row.Cells) > 2 && !table.IsNumber(row.Cell(2)):
			err = pos.errorf("node %s: found the type %.40q, expected OR, AND or LEAF", row.Cell(0), row.Cell(2))
		case firstIsID || secondIsID:
			err = b.addArc(pos, row.Cell(0), row.Cell(1))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// findKindColumn returns the index of the last cell that is a node kind and is outside
// the parentheses of the label, or -1. It is 2 unless the label is unquoted.
func findKindColumn(row table.Row) int {
	last := -1
	depth := 0
	for column := 2; column < len(row.Cells); column++ {
		before := row.Cells[column-1]
		depth += strings.Count(before, "(") - strings.Count(before, ")")
		if _, ok := parseKind(row.Cells[column]); ok && (column == 2 || depth == 0) {
			last = column
		}
	}
	return last
}

func (b *builder) readVertex(t *table.Table, row table.Row, kindColumn int) error {
	v := vertex{position: position{t.Name, row.Line}, label: strings.Join(row.Cells[1:kindColumn], ","), metric: noMetric}
	v.kind, _ = parseKind(row.Cells[kindColumn])
	id := row.Cells[0]
	if len(b.vertices) == 0 {
		// MulVAL writes the input characters that its lexer rejected before the first ID.
		id = strings.TrimLeftFunc(id, func(r rune) bool { return !strings.ContainsRune("-0123456789", r) })
	}
	var ok bool
	if v.id, ok = parseID(id); !ok {
		return v.errorf("found the id %.40q, expected an integer", row.Cells[0])
	}
	if rest := row.Cells[kindColumn+1:]; len(rest) > 0 {
		if slices.ContainsFunc(rest[1:], table.IsNumber) {
			return v.errorf("node %d: found %d cells after the type, expected one metric; quote a decimal comma", v.id, len(rest))
		}
		if rest[0] != "" {
			var err error
			if v.metric, err = ParseProbability(t, row, "metric", rest[0]); err != nil {
				return err
			}
		}
	}
	return b.addVertex(v)
}

// ParseProbability parses a cell such as 0.05 or 5%. Errors name columnName.
func ParseProbability(t *table.Table, row table.Row, columnName, cell string) (float64, error) {
	number, isPercentage := strings.CutSuffix(cell, "%")
	p, err := t.ParseSmallNumber(row, columnName, strings.TrimSpace(number))
	if isPercentage {
		p /= 100
	}
	if err == nil && (p < 0 || p > 1) {
		err = t.Errorf(row, "%s: found %.40s, expected a probability from 0 to 1", columnName, cell)
	}
	return p, err
}
