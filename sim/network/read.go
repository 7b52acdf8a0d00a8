package network

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/internal/table"
)

const (
	maxRTT = time.Hour // half of it, in microseconds, fits 32 bits
	// A median above these indicates a wrong unit, if it is stated and if it is assumed.
	maxMedianRTT        = time.Minute
	maxAssumedMedianRTT = 5 * time.Second
)

// MatrixOptions say how to read latency data. The zero value reads the known formats.
type MatrixOptions struct {
	// Unit is the unit of the entries. If 0, it is the unit that the format or a column
	// name states. Otherwise it is milliseconds, and the median must be from 1 ms to 5 s.
	Unit time.Duration
	// OneWay declares that the entries are one-way delays, not round-trip times.
	OneWay bool
	// Columns, unless empty, declares that the file is a list of pairs.
	Columns PairColumns
	// IsVersion1 applies two rules of scenario format 1: a row such as #a,0,60 is a
	// comment, and 41.500 is a decimal in a file that is not separated by tabs.
	IsVersion1 bool
}

// PairColumns identifies the columns of a list of pairs by header name or by 1-based
// number. An empty field is looked up under its usual names.
type PairColumns struct{ From, To, RTT string }

// ReadMatrix reads round-trip times between sites from a grid, a list of pairs, a King
// file or nested JSON; docs/files.md specifies the formats. A name that ends in .gz is
// decompressed. A message takes half of the entry from its sender's site to its receiver's.
//
// An entry that is empty, 0, -1 or a marker such as NA is unmeasured. It takes the value
// of the opposite direction, or else the median. The diagonal applies to two hosts of one
// site; if unmeasured, it is the time to the nearest other site.
func ReadMatrix(name string, data []byte, options MatrixOptions) (*Matrix, error) {
	parser := &entryParser{unit: options.Unit, isOneWay: options.OneWay}
	m, err := readEntries(name, data, options, parser)
	if err != nil {
		return nil, err
	}
	measured := m.sortMeasuredDelays()
	if len(measured) == 0 {
		return nil, fmt.Errorf("%s: found no round-trip time between two sites, expected at least one above 0", name)
	}
	// The sum of the two middle one-way delays is the median round-trip time.
	upperMedian := measured[len(measured)/2]
	medianRTT := time.Duration(measured[(len(measured)-1)/2]+upperMedian) * time.Microsecond
	switch rtt := 2 * time.Duration(upperMedian) * time.Microsecond; {
	case parser.unit == 0 && rtt < time.Millisecond:
		return nil, fmt.Errorf("%s: in milliseconds its median round trip would be only %v; give its unit, as unit: s or unit: ms", name, medianRTT)
	case parser.unit == 0 && rtt > maxAssumedMedianRTT:
		return nil, fmt.Errorf("%s: in milliseconds its median round trip would be %v; give its unit, as unit: us or unit: ms", name, medianRTT)
	case rtt > maxMedianRTT:
		return nil, fmt.Errorf("%s: found a median round trip of %v, expected at most %v; if the unit is not %v, give it, as unit: us", name, medianRTT, maxMedianRTT, parser.getUnit())
	}
	fallbackCount := m.fillGaps(upperMedian)
	m.orderSites()
	m.summary = MatrixSummary{
		SiteCount:        m.siteCount,
		MedianRTT:        medianRTT,
		MeasuredFraction: 1 - float64(2*fallbackCount)/float64(m.siteCount*(m.siteCount-1)),
		Unit:             parser.getUnit(),
	}
	return m, nil
}

// readEntries chooses the format by the extension and the first rows. Unmeasured
// entries of the result are 0.
func readEntries(name string, data []byte, options MatrixOptions, parser *entryParser) (*Matrix, error) {
	hasColumns := options.Columns != PairColumns{}
	if table.Extension(name) == ".json" {
		if hasColumns {
			return nil, fmt.Errorf("%s: columns does not apply to JSON; remove that key", name)
		}
		return readJSON(name, data, parser)
	}
	tableOptions := table.Options{IsVersion1: options.IsVersion1}
	stream, err := tableOptions.Open(name, data)
	if err != nil {
		return nil, err
	}
	if first := stream.Rows[0]; first.Cells[0] == "{" || strings.HasPrefix(first.Cells[0], `{"`) {
		return nil, stream.Errorf(first, "found JSON; end the file name in .json")
	}
	parser.setTable(&stream.Table)
	if king, ok := detectKing(stream.Rows); ok && !hasColumns {
		return readKing(stream, king, parser)
	}
	if layout, ok, err := detectPairs(stream, options.Columns); err != nil {
		return nil, err
	} else if ok {
		return readPairs(stream, layout, parser)
	}
	grid, err := tableOptions.Read(name, data)
	if err != nil {
		return nil, err
	}
	parser.setTable(grid)
	return readGrid(grid, stream.Comments, parser)
}

// An entryParser converts the entries of a file to one-way delays in microseconds.
type entryParser struct {
	unit     time.Duration // 0 if neither the options nor the file state it
	isOneWay bool
	table    *table.Table
	numbers  *table.NumberParser
}

func (p *entryParser) setTable(t *table.Table) {
	p.table = t
	p.numbers = t.NewNumberParser()
}

func (p *entryParser) getUnit() time.Duration { return cmp.Or(p.unit, time.Millisecond) }

// declareUnit records that the text at row states a unit, which must match any earlier one.
func (p *entryParser) declareUnit(row table.Row, text string, unit time.Duration) error {
	if p.unit != 0 && p.unit != unit {
		return p.table.Errorf(row, "found %.40q, which states the unit %v, but the unit is %v", text, unit, p.unit)
	}
	p.unit = unit
	return nil
}

// trimUnit removes the suffix of a cell such as "64 ms".
func trimUnit(cell string) string {
	return strings.TrimRight(strings.TrimSuffix(cell, "ms"), " \u00a0")
}

// isEntry reports whether cell is a number, possibly with a unit.
func isEntry(cell string) bool { return table.IsNumber(trimUnit(cell)) }

// parseCell returns the delay in a cell of row, or 0 if it is unmeasured. field names
// the cell in errors.
func (p *entryParser) parseCell(row table.Row, field, cell string) (uint32, error) {
	if table.IsMissing(cell) {
		return 0, nil
	}
	if strings.HasSuffix(cell, "ms") && isEntry(cell) {
		if err := p.declareUnit(row, cell, time.Millisecond); err != nil {
			return 0, err
		}
		cell = trimUnit(cell)
	}
	value, err := p.numbers.Parse(row, field, cell)
	if err != nil {
		return 0, err
	}
	delay, err := p.convertValue(value)
	if err != nil {
		return 0, p.table.Errorf(row, "%s: %w", field, err)
	}
	return delay, nil
}

// convertValue returns the delay for an entry, or 0 if it is unmeasured.
func (p *entryParser) convertValue(value float64) (uint32, error) {
	rtt := value * float64(p.getUnit())
	if p.isOneWay {
		rtt *= 2
	}
	switch {
	case value == 0 || value == -1:
		return 0, nil
	case rtt < 0 || rtt > float64(maxRTT):
		return 0, fmt.Errorf("found %v × %v, expected a round trip of up to %v, or 0 if not measured", value, p.getUnit(), maxRTT)
	}
	return uint32(convertToOneWay(time.Duration(math.Round(rtt))) / time.Microsecond), nil
}
