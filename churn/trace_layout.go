package churn

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/dhtsim/dhtsim/internal/table"
)

type traceFormat uint8

const (
	formatSessions traceFormat = iota // a row per interval
	formatNebula                      // sessions whose state is open, pending or closed
	formatEvents                      // a row per join or leave
	formatAVT                         // a row per node
)

// A traceLayout has the column index of each field.
type traceLayout struct {
	format    traceFormat
	header    table.Row // without cells if the file has none
	firstLine int       // line number at which the data starts
	width     int       // maximum number of cells in a row
	// Column indexes, or -1. In an event log, start is the time and state is the event.
	node, start, end, state int
	mayHaveUnreadState      bool
}

// formatColumn returns the name of a column, or else its 1-based number.
func (l *traceLayout) formatColumn(column int) string {
	return fmt.Sprintf("%.40s", cmp.Or(l.header.Cell(column), strconv.Itoa(column+1)))
}

// fitsRow reports whether row has the width of the layout, and times in its time columns.
func (l *traceLayout) fitsRow(row table.Row) bool {
	return len(row.Cells) <= l.width && l.width <= row.Width &&
		isTime(row.Cell(l.start)) && (isTime(row.Cell(l.end)) || table.IsMissing(row.Cell(l.end)))
}

// knownHeaders are recognized without TraceColumns, in this order.
var knownHeaders = []struct {
	format  traceFormat
	columns TraceColumns
}{
	{formatSessions, TraceColumns{Node: "node", Join: "join", Leave: "leave"}},
	{formatEvents, TraceColumns{Node: "node", Time: "time", Event: "event"}},
	// The Failure Trace Archive's event_trace.tab.
	{formatSessions, TraceColumns{Node: "node_id", Join: "event_start_time", Leave: "event_stop_time", State: "event_type"}},
	// The Nebula crawler's sessions table.
	{formatNebula, TraceColumns{Node: "peer_id", Join: "first_successful_visit", Leave: "last_successful_visit"}},
}

const columnsHint = "name the columns by header or number, as columns: {node: A, join: B, leave: C} or columns: {node: A, time: B, event: C}"

// detectLayout matches the header against knownHeaders, with the given columns in
// place of their names. Without a header, it infers the layout from the cells.
func detectLayout(stream *table.Stream, given TraceColumns) (traceLayout, error) {
	if layout, ok := matchKnownHeader(stream, stream.Rows, given); ok {
		return layout, checkHeader(stream, layout)
	}
	dataIndex := max(0, slices.IndexFunc(stream.Rows, isDataRow))
	rows := stream.Rows[dataIndex:]
	header := stream.Rows[max(0, dataIndex-1)]
	hasHeader := len(header.Cells) > 1 && !isDataRow(header)
	// The Failure Trace Archive may have its header in a comment.
	if layout, ok := matchKnownHeader(stream, stream.Comments, given); ok && !hasHeader && layout.fitsRow(rows[0]) {
		layout.firstLine = rows[0].Line
		return layout, nil
	}
	if given == (TraceColumns{}) && isAVT(stream.Name, rows, hasHeader) {
		return traceLayout{format: formatAVT, firstLine: rows[0].Line}, nil
	}
	if hasHeader || given != (TraceColumns{}) {
		return traceLayout{}, stream.Errorf(header, "found the columns %s, expected %s; %s", header.FormatCells(), given.describeExpected(), columnsHint)
	}
	layout, err := inferLayout(stream, rows)
	if err != nil {
		return layout, err
	}
	return layout, checkCommentedHeader(stream, layout)
}

// matchKnownHeader returns the layout for the first known header among candidates.
func matchKnownHeader(stream *table.Stream, candidates []table.Row, given TraceColumns) (traceLayout, bool) {
	for _, known := range knownHeaders {
		if known.format == formatEvents && given.hasSessionColumn() || known.format != formatEvents && given.hasEventColumn() {
			continue
		}
		columns := given.withDefaults(known.columns)
		for index, header := range candidates {
			layout, ok := resolveColumns(known.format, header, columns)
			if !ok {
				continue
			}
			if columns.isPositional() {
				// Every row matches column numbers, so the data starts at the first time.
				if !isTime(header.Cell(layout.start)) {
					continue
				}
				layout.setPositionalHeader(candidates[:index], candidates[index:])
			}
			layout.findState(stream, columns.State)
			return layout, true
		}
	}
	return traceLayout{}, false
}

// resolveColumns returns the layout if header has all the columns.
func resolveColumns(format traceFormat, header table.Row, columns TraceColumns) (layout traceLayout, ok bool) {
	ok = true
	resolveColumn := func(reference string) int {
		if reference == "" {
			return -1
		}
		column := header.ResolveColumn(reference)
		ok = ok && column >= 0 && column < header.Width
		return column
	}
	layout = traceLayout{
		format:    format,
		header:    header,
		firstLine: header.Line + 1,
		width:     len(header.Cells),
		node:      resolveColumn(columns.Node),
		start:     resolveColumn(cmp.Or(columns.Join, columns.Time)),
		end:       resolveColumn(columns.Leave),
		state:     -1,
	}
	if !strings.EqualFold(columns.State, NoStateColumn) {
		layout.state = resolveColumn(cmp.Or(columns.State, columns.Event))
	}
	return layout, ok
}

// setPositionalHeader adjusts a layout whose columns are numbers. The last of the rows
// above the data is its header, if it has the same width.
func (l *traceLayout) setPositionalHeader(above, rows []table.Row) {
	l.header = table.Row{}
	l.firstLine = rows[0].Line
	for _, row := range rows {
		l.width = max(l.width, row.Width)
	}
	if len(above) > 0 && above[len(above)-1].Width == l.width {
		l.header = above[len(above)-1]
	}
}

// findState sets the state column of a session table for which none was given.
func (l *traceLayout) findState(stream *table.Stream, given string) {
	switch {
	case l.format == formatNebula && given == "":
		l.state = l.header.ColumnIndex("state")
	case l.format == formatSessions && given == "":
		l.state = findStateColumn(l.header, l.selectDataRows(stream.Rows), stream.IsStoredCopy)
		l.mayHaveUnreadState = true
	}
}

// selectDataRows returns the rows from firstLine on.
func (l *traceLayout) selectDataRows(rows []table.Row) []table.Row {
	return rows[sort.Search(len(rows), func(index int) bool { return rows[index].Line >= l.firstLine }):]
}

// checkHeader rejects duplicate names, a column with two roles, and data above the header.
func checkHeader(stream *table.Stream, layout traceLayout) error {
	if columns := []int{layout.node, layout.start, layout.end, layout.state}; slices.Contains(columns[1:], layout.node) ||
		slices.Contains(columns[2:], layout.start) || layout.end >= 0 && layout.end == layout.state {
		return fmt.Errorf("%s: columns: found one column with two roles, expected a different column for each", stream.Name)
	}
	for _, row := range stream.Rows {
		if row.Line < layout.header.Line && isSessionRow(row) {
			return stream.Errorf(row, "found a session above the header on line %d, which must come first", layout.header.Line)
		}
	}
	return stream.CheckUniqueColumns(layout.header)
}

func isTime(cell string) bool { return table.IsNumber(cell) || table.IsDate(cell) }

// isSessionRow reports whether a row is a name and at least two numbers, with any separator.
func isSessionRow(row table.Row) bool {
	fields := strings.FieldsFunc(strings.Join(row.Cells, " "), func(c rune) bool { return strings.ContainsRune(" \t;,", c) })
	return len(fields) >= 3 && !slices.ContainsFunc(fields[1:], func(field string) bool { return !table.IsNumber(field) })
}

// isDataRow distinguishes a row of data, even an invalid one, from a title or a header.
func isDataRow(row table.Row) bool {
	return table.IsNumber(row.Cell(1)) || table.IsNumber(row.Cell(2)) || isSessionRow(row) ||
		len(row.Cells) >= 3 && slices.ContainsFunc(row.Cells[:3], isTime) && (isTime(row.Cell(0)) || slices.ContainsFunc(row.Cells[:3], eventWords.hasWord)) ||
		row.Width >= 3 && table.IsDate(row.Cell(1)) && (table.IsDate(row.Cell(2)) || table.IsMissing(row.Cell(2)))
}

// isMajority reports whether predicate holds for more than half of the cells of a column.
func isMajority(rows []table.Row, column int, predicate func(string) bool) bool {
	count := 0
	for _, row := range rows {
		if predicate(row.Cell(column)) {
			count++
		}
	}
	return 2*count > len(rows)
}

// splitAVTFields returns the session count and the times of a row. An .avt file has
// tabs around the count and spaces between the times.
func splitAVTFields(row table.Row) []string { return strings.Fields(strings.Join(row.Cells[1:], " ")) }

// isAVT reports whether more rows have a session count and as many sessions than have
// two times. Invalid rows do not decide, so that they get the error of their format.
func isAVT(name string, rows []table.Row, hasHeader bool) bool {
	var validCount, invalidCount, sessionCount int
	for _, row := range rows {
		switch fields := splitAVTFields(row); {
		case len(fields) == 2:
			sessionCount++
		case len(fields) < 2:
		case len(fields)%2 == 1 && isCount(fields[0], len(fields)/2) && table.IsNumber(fields[2]):
			validCount++
		default:
			invalidCount++
		}
	}
	if table.Extension(name) == ".avt" {
		return validCount+invalidCount >= sessionCount
	}
	return validCount > sessionCount && (invalidCount == 0 || !hasHeader && invalidCount <= validCount)
}

// isCount reports whether cell is the number count, possibly with zero decimals.
func isCount(cell string, count int) bool {
	value, err := strconv.ParseFloat(table.ReplaceDecimalComma(cell), 64)
	return err == nil && value == float64(count)
}
