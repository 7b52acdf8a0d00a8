package churn

import (
	"errors"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/internal/table"
)

// A vocabulary lists the words for up and for down.
type vocabulary struct{ up, down []string }

var (
	// booleanWords mean a state only in a column that is known to hold states.
	booleanWords = vocabulary{up: []string{"1", "on", "true", "t", "yes"}, down: []string{"0", "off", "false", "f", "no"}}
	stateWords   = vocabulary{
		up:   append([]string{"up", "online", "available", "alive"}, booleanWords.up...),
		down: append([]string{"down", "offline", "unavailable", "dead"}, booleanWords.down...),
	}
	eventWords = vocabulary{
		up:   append([]string{"join", "add", "joined", "added", "connect", "connected", "start", "arrive"}, stateWords.up...),
		down: append([]string{"leave", "remove", "left", "removed", "disconnect", "disconnected", "stop", "depart"}, stateWords.down...),
	}
	// overSimCommands are the commands of an OverSim trace that do not affect membership.
	overSimCommands = []string{"PUT", "GET", "CONNECT_NODETYPES", "DISCONNECT_NODETYPES", "MERGE_BOOTSTRAPNODES"}
	// stateColumnNames are read as the state without TraceColumns.State.
	stateColumnNames = []string{"state", "event_type", "status", "event", "up", "is_up", "online", "is_online", "available", "alive"}
	// stateNameWords suggest a state anywhere in a column name.
	stateNameWords = []string{"state", "status", "up", "down", "online", "offline", "available", "availability", "alive", "active", "reachable"}
)

// parseWord returns the meaning of a word in any letter case. ok is false if it is unknown.
func (v vocabulary) parseWord(cell string) (isUp, ok bool) {
	cell = table.NormalizeInteger(cell)
	matchesCell := func(word string) bool { return len(word) == len(cell) && strings.EqualFold(word, cell) }
	isUp = slices.ContainsFunc(v.up, matchesCell)
	return isUp, isUp || slices.ContainsFunc(v.down, matchesCell)
}

func (v vocabulary) hasWord(cell string) bool {
	_, ok := v.parseWord(cell)
	return ok
}

// findStateColumn returns the index of a column that both its name and its cells
// identify as the state, or -1. A column of only zeros may be an exit status.
// A stored copy with any other cell in the column is of format version 1, which did not read it.
func findStateColumn(header table.Row, rows []table.Row, isStoredCopy bool) int {
	for _, name := range stateColumnNames {
		column := header.ColumnIndex(name)
		if isStoredCopy && slices.ContainsFunc(rows, func(row table.Row) bool { return !eventWords.hasWord(row.Cell(column)) }) {
			continue
		}
		if column >= 0 && isMajority(rows, column, stateWords.hasWord) &&
			slices.ContainsFunc(rows, func(row table.Row) bool { return table.NormalizeInteger(row.Cell(column)) != "0" }) {
			return column
		}
	}
	return -1
}

// suggestsState reports whether the name of a column, or most of its cells, refer to a state.
func suggestsState(header table.Row, rows []table.Row, column int) bool {
	return slices.ContainsFunc(table.SplitWords(header.Cell(column)), func(word string) bool { return slices.Contains(stateNameWords, word) }) ||
		isMajority(rows, column, func(cell string) bool { return eventWords.hasWord(cell) && !booleanWords.hasWord(cell) })
}

// maxStateCount is the largest number of distinct values in a column that may be a state.
const maxStateCount = 8

// A stateCandidate is an unread column that may hold states.
type stateCandidate struct {
	column      int
	isSuggested bool     // by suggestsState; all nodes are then checked, and otherwise only merged ones
	values      []string // distinct cells
	firstValue  []uint8  // by checked node: 1 + index in values of its first cell, or 0
	line        int      // first line on which a checked node has a second value, or 0
}

// observeRow records a row of node. It returns false if the column cannot be a state:
// it has too many values, a date or a fraction.
func (c *stateCandidate) observeRow(row table.Row, node uint32, hasMerged []bool) bool {
	value := slices.Index(c.values, row.Cell(c.column))
	if value < 0 {
		if cell := table.NormalizeInteger(row.Cell(c.column)); table.IsDate(cell) || table.IsNumber(cell) && strings.ContainsAny(cell, ".,") {
			return false
		}
		value = len(c.values)
		c.values = append(c.values, strings.Clone(row.Cell(c.column)))
	}
	switch {
	case !hasMerged[node] && !c.isSuggested || c.line != 0:
	case c.firstValue[node] == 0:
		c.firstValue[node] = uint8(1 + value)
	case c.firstValue[node] != uint8(1+value):
		c.line = row.Line
	}
	return len(c.values) <= maxStateCount
}

var errNoCandidates = errors.New("no column may be a state")

// checkUnreadStates returns an error if an outage may have been read as a session: an
// unread column has few, repeated values that differ between the rows of a node, and
// either the column suggests a state or the sessions of that node were merged. It scans
// the file again only if there is such a column or node.
func (r *traceReader) checkUnreadStates(hasMerged []bool) error {
	layout := &r.layout
	if !layout.mayHaveUnreadState || r.stream.IsStoredCopy {
		return nil
	}
	sample := layout.selectDataRows(r.stream.Rows)
	mayHaveMergedOutage := layout.state < 0 && slices.Contains(hasMerged, true)
	var candidates []*stateCandidate
	for column := range layout.width {
		if slices.Contains([]int{layout.node, layout.start, layout.end, layout.state}, column) {
			continue
		}
		if isSuggested := suggestsState(layout.header, sample, column); isSuggested || mayHaveMergedOutage {
			candidates = append(candidates, &stateCandidate{column: column, isSuggested: isSuggested, firstValue: make([]uint8, len(hasMerged))})
		}
	}
	rowCount := 0
	err := r.stream.ScanRows(layout.firstLine, func(row table.Row) error {
		rowCount++
		node, _ := r.names.byName.getNode(row.Cell(layout.node)) // the first scan added every name
		candidates = slices.DeleteFunc(candidates, func(c *stateCandidate) bool { return !c.observeRow(row, node, hasMerged) })
		if len(candidates) == 0 {
			return errNoCandidates
		}
		return nil
	})
	if err != nil && !errors.Is(err, errNoCandidates) {
		return err
	}
	for _, c := range candidates {
		if c.line != 0 && len(c.values) < max(3, rowCount) {
			name := layout.formatColumn(c.column)
			cause := "the sessions of this node touch or overlap, and"
			if c.isSuggested {
				cause = "the rows of this node differ, and"
			}
			return r.stream.Errorf(table.Row{Line: c.line}, "%s the unread column %s (%s) may be a state; "+
				"set columns: {state: %s} to read it, or {state: %s} if every row is a session", cause, name, table.Row{Cells: c.values}.FormatCells(), name, NoStateColumn)
		}
	}
	return nil
}
