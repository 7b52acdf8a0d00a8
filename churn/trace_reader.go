package churn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/internal/table"
	"github.com/dhtsim/dhtsim/sim"
)

// maxTraceSeconds admits Unix times until 2096, and rejects milliseconds read as seconds.
const maxTraceSeconds = 4_000_000_000

// ReadTrace reads a session table, an event log or an .avt file; docs/files.md
// specifies the formats. A name that ends in .gz is decompressed. Times are numbers
// or dates, and are rounded to milliseconds.
//
// Rows may come in any order. Sessions of one node that touch or overlap are merged,
// and a node that is never online is omitted. A session that ends at the last time in
// the trace is right-censored, and does not end.
func ReadTrace(name string, data []byte, options TraceOptions) (*Trace, error) {
	if options.Columns.hasSessionColumn() && options.Columns.hasEventColumn() {
		return nil, errors.New("columns: found both kinds, expected join, leave and state for a session table, or time and event for an event log")
	}
	stream, err := table.Options{IsVersion1: options.IsVersion1}.Open(name, data)
	if err != nil {
		return nil, err
	}
	layout, err := detectLayout(stream, options.Columns)
	if err != nil {
		return nil, err
	}
	reader := &traceReader{
		stream:  stream,
		layout:  layout,
		names:   newNameIndex(maxTraceNodes),
		builder: newTraceBuilder(layout.format == formatEvents, stream.RowCountEstimate),
	}
	if err := reader.selectTimeParser(options.Unit); err != nil {
		return nil, err
	}
	return reader.readTrace()
}

type traceReader struct {
	stream       *table.Stream
	layout       traceLayout
	names        *nameIndex
	pendingNames nameBatch
	builder      *traceBuilder

	unit            time.Duration // 0 for dates
	numbers         *table.NumberParser
	dates           *table.DateParser // nil for numbers
	ignoredRowCount int
}

// selectTimeParser chooses between numbers and dates by the first row of data.
func (r *traceReader) selectTimeParser(unit time.Duration) error {
	r.numbers = r.stream.NewNumberParser()
	rows := r.layout.selectDataRows(r.stream.Rows)
	if len(rows) == 0 || r.layout.format == formatAVT || !table.IsDate(rows[0].Cell(r.layout.start)) {
		r.unit = cmp.Or(unit, time.Second)
		return nil
	}
	if row := rows[0]; unit != 0 {
		return r.stream.Errorf(row, "found the date %.40q, to which unit does not apply; remove that key", row.Cell(r.layout.start))
	}
	r.dates = r.stream.NewDateParser(r.layout.firstLine, r.layout.start, r.layout.end)
	return nil
}

func (r *traceReader) readTrace() (*Trace, error) {
	readRow := r.readSessionRow
	switch r.layout.format {
	case formatEvents:
		readRow = r.readEventRow
	case formatAVT:
		readRow = r.readAVTRow
	}
	scanErr := r.stream.ScanRows(r.layout.firstLine, readRow)
	// An invalid pending name is on an earlier line than scanErr.
	if err := cmp.Or(r.resolvePendingNames(), scanErr, r.numbers.CheckDecimalMarks()); err != nil {
		return nil, err
	}
	trace, hasMerged := r.builder.buildTrace(r.names.names)
	if len(trace.transitions) == 0 {
		return nil, fmt.Errorf("%s: found no node that is ever online, expected sessions, joins or an .avt file", r.stream.Name)
	}
	if err := r.checkUnreadStates(hasMerged); err != nil {
		return nil, err
	}
	trace.summary = TraceSummary{
		HostCount:       len(trace.transitions),
		MedianSession:   trace.summary.MedianSession,
		Unit:            r.unit,
		IgnoredRowCount: r.ignoredRowCount,
		IsStoredCopy:    r.stream.IsStoredCopy,
	}
	return trace, nil
}

func (r *traceReader) readSessionRow(row table.Row) error {
	if err := r.checkWidth(row); err != nil {
		return err
	}
	period, err := r.parseInterval(row, row.Cell(r.layout.start), row.Cell(r.layout.end))
	if err != nil {
		return err
	}
	isUp := true
	switch state := row.Cell(r.layout.state); {
	case r.layout.state < 0:
	case r.layout.format != formatNebula:
		if isUp, err = r.parseState(row, "state"); err != nil {
			return err
		}
	case strings.EqualFold(state, "open"):
		// The peer answered its latest visit, so the session is right-censored.
		r.builder.extendSpan(period.end)
		period.end = sim.Never
	case !strings.EqualFold(state, "closed") && !strings.EqualFold(state, "pending"):
		return r.stream.Errorf(row, "state: found %.40q, expected open, pending or closed", state)
	}
	return r.addRecord(row, isUp, period)
}

func (r *traceReader) readEventRow(row table.Row) error {
	instant, err := r.parseTime(row, "time", row.Cell(r.layout.start))
	if err != nil {
		return err
	}
	if slices.Contains(overSimCommands, row.Cell(r.layout.state)) {
		r.builder.extendSpan(instant)
		r.ignoredRowCount++
		return nil
	}
	isUp, err := r.parseState(row, "event")
	if err != nil {
		return err
	}
	if err := r.checkWidth(row); err != nil {
		return err
	}
	return r.addRecord(row, isUp, interval{instant, instant})
}

func (r *traceReader) readAVTRow(row table.Row) error {
	if _, err := r.stream.ParseSmallNumber(row, "session count", row.Cell(1)); err != nil {
		return err
	}
	fields := splitAVTFields(row)
	if timeCount := len(fields) - 1; timeCount%2 != 0 || !isCount(fields[0], timeCount/2) {
		return r.stream.Errorf(row, "found a count of %.40s and %d times, expected two times for each session as in an .avt file; for another format, %s", fields[0], timeCount, columnsHint)
	}
	for session := range slices.Chunk(fields[1:], 2) {
		period, err := r.parseInterval(row, session[0], session[1])
		if err != nil {
			return err
		}
		if err := r.addRecord(row, true, period); err != nil {
			return err
		}
	}
	return nil
}

func (r *traceReader) checkWidth(row table.Row) error {
	switch {
	case len(row.Cells) <= r.layout.width:
		return nil
	case r.layout.header.Cells != nil:
		return r.stream.CheckWidth(row, r.layout.header)
	}
	return r.stream.Errorf(row, "found %d cells, expected %d; quote a number with a decimal comma, or %s", len(row.Cells), r.layout.width, columnsHint)
}

// addRecord adds a record for the node of row.
func (r *traceReader) addRecord(row table.Row, isUp bool, period interval) error {
	r.builder.addRecord(isUp, period)
	if isFull := r.pendingNames.addName(row.Cell(r.layout.node), row.Line); isFull {
		return r.resolvePendingNames()
	}
	return nil
}

// resolvePendingNames passes the nodes of the latest records to the builder.
func (r *traceReader) resolvePendingNames() error {
	defer r.pendingNames.clearNames()
	r.names.byName.prefetchNames(r.pendingNames.names)
	for index, name := range r.pendingNames.names {
		nodeCount := len(r.names.names)
		node, err := r.names.internName(name)
		if isNew := len(r.names.names) > nodeCount; isNew && isNullName(name) && !r.stream.IsStoredCopy {
			err = fmt.Errorf("found %q, expected a name; remove a row whose node is unknown", name)
		}
		if err != nil {
			return r.stream.Errorf(table.Row{Line: r.pendingNames.lines[index]}, "node: %w", err)
		}
		r.builder.nodes = append(r.builder.nodes, node)
	}
	return nil
}

func (r *traceReader) parseState(row table.Row, field string) (isUp bool, err error) {
	cell := row.Cell(r.layout.state)
	isUp, ok := eventWords.parseWord(cell)
	if ok {
		return isUp, nil
	}
	expected := "join or leave, add or remove, up or down, 1 or 0"
	if r.layout.format != formatEvents {
		expected = "up or down, online or offline, 1 or 0; if every row is a session, set columns: {state: " + NoStateColumn + "}"
	}
	return false, r.stream.Errorf(row, "%s: found %.40q, expected %s", field, cell, expected)
}

// parseInterval parses a join and a leave. A missing leave gives [sim.Never].
func (r *traceReader) parseInterval(row table.Row, join, leave string) (period interval, err error) {
	if period.start, err = r.parseTime(row, "join", join); err != nil {
		return period, err
	}
	period.end = sim.Never
	if table.IsMissing(leave) || leave == "infinity" {
		return period, nil
	}
	if period.end, err = r.parseTime(row, "leave", leave); err != nil || period.start <= period.end {
		return period, err
	}
	// A thousands separator in leave is the likelier cause.
	if err := r.numbers.CheckDecimalMarks(); err != nil {
		return period, err
	}
	err = r.stream.Errorf(row, "leave: found %.40s, expected a time no earlier than the join at %.40s", leave, join)
	if r.layout.header.Cells == nil {
		err = fmt.Errorf("%w; for another order, %s", err, columnsHint)
	}
	return period, err
}

func (r *traceReader) parseTime(row table.Row, field, cell string) (time.Duration, error) {
	const maxMilliseconds = maxTraceSeconds * 1000
	if r.dates != nil {
		milliseconds, err := r.dates.Parse(row, field, cell)
		if err == nil && (milliseconds < 0 || milliseconds > maxMilliseconds) {
			err = r.stream.Errorf(row, "%s: found %.40q, expected a date from 1970 to 2095", field, cell)
		}
		return time.Duration(milliseconds) * time.Millisecond, err
	}
	value, err := r.numbers.Parse(row, field, cell)
	milliseconds := math.Round(value * (float64(r.unit) / float64(time.Millisecond)))
	if err == nil && (value < 0 || milliseconds > maxMilliseconds) {
		err = r.stream.Errorf(row, "%s: found %.40s × %v, expected 0 to %d seconds; if the times have another unit, give it, as unit: ms", field, cell, r.unit, int64(maxTraceSeconds))
	}
	return time.Duration(milliseconds) * time.Millisecond, err
}
