package churn

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/internal/table"
)

// TraceOptions configure the trace reader. The zero value reads the known formats.
type TraceOptions struct {
	// Unit is the unit of numeric times; 0 means seconds. It must be 0 for dates.
	Unit    time.Duration
	Columns TraceColumns
	// IsVersion1 applies two rules of scenario format 1: a row such as #a,0,60 is a
	// comment, and 41.500 is a decimal in a file that is not separated by tabs.
	IsVersion1 bool
}

// TraceColumns identifies columns by header name or by 1-based number. An empty field
// takes the name that a known format uses. Set either the fields of a session table or
// those of an event log.
type TraceColumns struct {
	Node               string
	Join, Leave, State string // of a session table
	Time, Event        string // of an event log
}

// NoStateColumn is the value of [TraceColumns].State that declares every row a session.
const NoStateColumn = "none"

func (c TraceColumns) hasSessionColumn() bool { return c.Join+c.Leave+c.State != "" }
func (c TraceColumns) hasEventColumn() bool   { return c.Time+c.Event != "" }

// withDefaults returns c with its empty fields taken from defaults.
func (c TraceColumns) withDefaults(defaults TraceColumns) TraceColumns {
	return TraceColumns{
		Node:  cmp.Or(c.Node, defaults.Node),
		Join:  cmp.Or(c.Join, defaults.Join),
		Leave: cmp.Or(c.Leave, defaults.Leave),
		State: cmp.Or(c.State, defaults.State),
		Time:  cmp.Or(c.Time, defaults.Time),
		Event: cmp.Or(c.Event, defaults.Event),
	}
}

// listReferences returns the non-empty fields, except for [NoStateColumn].
func (c TraceColumns) listReferences() []string {
	if strings.EqualFold(c.State, NoStateColumn) {
		c.State = ""
	}
	return slices.DeleteFunc([]string{c.Node, c.Join, c.Leave, c.State, c.Time, c.Event}, func(reference string) bool { return reference == "" })
}

// isPositional reports whether all columns are given by number.
func (c TraceColumns) isPositional() bool {
	return !slices.ContainsFunc(c.listReferences(), func(reference string) bool { return !table.IsNumber(reference) })
}

// describeExpected lists the columns that a file must have, for an error message.
func (c TraceColumns) describeExpected() string {
	defaults := knownHeaders[0].columns
	if c.hasEventColumn() {
		defaults = knownHeaders[1].columns
	}
	return table.Row{Cells: c.withDefaults(defaults).listReferences()}.FormatCells()
}
