package churn

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dhtsim/dhtsim/internal/table"
)

// inferLayout derives the layout of a file without a header from the types of its
// cells. Among columns of the same type the order is node, join, leave.
func inferLayout(stream *table.Stream, rows []table.Row) (traceLayout, error) {
	layout := traceLayout{firstLine: rows[0].Line, width: 3, end: -1, state: -1}
	first := rows[0]
	rows = slices.DeleteFunc(slices.Clone(rows), func(row table.Row) bool { return slices.Contains(overSimCommands, row.Cell(2)) })
	if !slices.ContainsFunc(rows, func(row table.Row) bool { return row.Width >= 3 }) {
		return layout, stream.Errorf(first, "found no row with three cells, expected node, join and leave")
	}
	if len(first.Cells) == 2 && (first.Width < 3 || strings.Contains(first.Cells[0], " ")) {
		return layout, stream.Errorf(first, "found %s, which may be a title or a node that never leaves; put the header node, join, leave above the sessions", first.FormatCells())
	}
	columns := []int{0, 1, 2, 3}
	layout.state = slices.IndexFunc(columns, func(column int) bool {
		return isMajority(rows, column, func(cell string) bool { return len(cell) > 1 && !table.IsNumber(cell) && eventWords.hasWord(cell) })
	})
	if layout.state >= 0 {
		columns = slices.Delete(columns, layout.state, layout.state+1)
		if layout.state < 3 && isMajority(rows, 3, table.IsMissing) {
			return inferEventLayout(stream, rows, layout, columns[0], columns[1])
		}
		layout.width = 4
	}
	columns = columns[:3]
	node := max(0, findNodeColumn(rows, columns))
	layout.node = columns[node]
	columns = slices.Delete(columns, node, node+1)
	layout.start = columns[0]
	layout.end = columns[1]
	return layout, nil
}

// These words identify the role of a column in a header that is not a known one.
var (
	nodeNameWords     = []string{"node", "peer", "host", "id"}
	timeNameWords     = []string{"join", "leave", "start", "end", "stop", "time", "timestamp"}
	durationNameWords = []string{"duration", "length", "lifetime", "uptime"}
)

// checkCommentedHeader returns an error if a comment names the three columns of a session
// table, and contradicts the inferred layout by a duration or by the index of the node.
func checkCommentedHeader(stream *table.Stream, layout traceLayout) error {
	for _, header := range stream.Comments {
		findColumn := func(words []string) int {
			return slices.IndexFunc(header.Cells, func(cell string) bool {
				return slices.ContainsFunc(table.SplitWords(cell), func(word string) bool { return slices.Contains(words, word) })
			})
		}
		node := findColumn(nodeNameWords)
		isHeader := layout.format == formatSessions && len(header.Cells) == 3 && node >= 0 && findColumn(timeNameWords) >= 0
		if isHeader && (node != layout.node || findColumn(durationNameWords) >= 0) && !stream.IsStoredCopy {
			return stream.Errorf(header, "found the columns %s in a comment, expected node, join and leave; %s", header.FormatCells(), columnsHint)
		}
	}
	return nil
}

// findNodeColumn returns the index in columns of the one that holds names, or numbers
// beside dates. It returns -1 if all of them hold numbers.
func findNodeColumn(rows []table.Row, columns []int) int {
	findColumn := func(predicate func(string) bool) int {
		return slices.IndexFunc(columns, func(column int) bool { return isMajority(rows, column, predicate) })
	}
	if index := findColumn(func(cell string) bool { return !table.IsMissing(cell) && !isTime(cell) }); index >= 0 {
		return index
	}
	if findColumn(table.IsDate) >= 0 {
		return findColumn(table.IsNumber)
	}
	return -1
}

// inferEventLayout decides which of the columns left and right is the node. If both
// hold numbers, it is the one for which joins and leaves alternate. OverSim's order,
// time then node, applies to a .trace file, and to JOIN in the third column if both fit.
func inferEventLayout(stream *table.Stream, rows []table.Row, layout traceLayout, left, right int) (traceLayout, error) {
	layout.format = formatEvents
	isNodeLeft := false
	switch node := findNodeColumn(rows, []int{left, right}); {
	case node >= 0:
		isNodeLeft = node == 0
	case layout.state == 2 && table.Extension(stream.Name) == ".trace":
	default:
		isNodeLeft = hasAlternatingEvents(rows, left, right, layout.state)
		isNodeRight := hasAlternatingEvents(rows, right, left, layout.state)
		if isNodeLeft == isNodeRight {
			if !isNodeRight || rows[0].Cell(2) != "JOIN" {
				return layout, stream.Errorf(rows[0], "found numbers in columns %d and %d, and either may be the node or the time; %s", left+1, right+1, columnsHint)
			}
			isNodeLeft = false
		}
	}
	layout.node = right
	layout.start = left
	if isNodeLeft {
		layout.node, layout.start = layout.start, layout.node
	}
	return layout, nil
}

// hasAlternatingEvents reports whether, with the given column indexes, every node
// starts with a join and then alternates between leave and join.
func hasAlternatingEvents(rows []table.Row, node, time, event int) bool {
	parseTime := func(row table.Row) float64 {
		value, _ := strconv.ParseFloat(table.ReplaceDecimalComma(row.Cell(time)), 64) // the reader reports invalid times
		return value
	}
	isOnline := map[string]bool{}
	for _, row := range slices.SortedStableFunc(slices.Values(rows), func(a, b table.Row) int { return cmp.Compare(parseTime(a), parseTime(b)) }) {
		isUp, ok := eventWords.parseWord(row.Cell(event))
		if !ok {
			continue
		}
		if isOnline[row.Cell(node)] == isUp {
			return false
		}
		isOnline[row.Cell(node)] = isUp
	}
	return true
}
