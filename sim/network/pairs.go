package network

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dhtsim/dhtsim/internal/table"
)

const columnsHint = "for a list of pairs, name the columns by header or number, as columns: {from: A, to: B, rtt: C}"

// A pairLayout has the column index of each field in a list of pairs.
type pairLayout struct {
	header        table.Row // without cells if the file has none
	firstLine     int       // line number at which the data starts
	width         int       // maximum number of cells in a row
	from, to, rtt int       // column indexes
}

// The usual column names, in order of preference, as parseColumnName returns them.
var (
	fromNames = []string{"from", "src", "source", "origin", "probe", "prb"}
	toNames   = []string{"to", "dst", "dest", "destination", "target"}
	rttNames  = []string{"rtt", "median rtt", "p50 rtt", "avg rtt", "mean rtt", "average rtt",
		"latency", "latency median", "latency p50", "avg latency", "latency mean", "average latency", "median", "avg", "mean"}

	// siteWords qualify a column of sites, as in src_region.
	siteWords = []string{"id", "name", "site", "region", "node", "host", "city", "addr", "ip"}
	unitWords = map[string]time.Duration{
		"ns": time.Nanosecond, "us": time.Microsecond, "µs": time.Microsecond, "usec": time.Microsecond, "microseconds": time.Microsecond,
		"ms": time.Millisecond, "msec": time.Millisecond, "milliseconds": time.Millisecond, "s": time.Second, "sec": time.Second, "seconds": time.Second,
	}
)

// parseColumnName returns the sorted words of a header cell without siteWords, and
// the unit that a word after the first states, or 0. "RTT_avg (ms)" gives "avg rtt" and 1 ms.
func parseColumnName(cell string) (name string, unit time.Duration) {
	words := strings.FieldsFunc(strings.ToLower(cell), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for index := len(words) - 1; index > 0 && unit == 0; index-- {
		if unit = unitWords[words[index]]; unit != 0 {
			words = slices.Delete(words, index, index+1)
		}
	}
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(siteWords, word) })
	slices.Sort(words)
	return strings.Join(words, " "), unit
}

// findColumn returns the index of the given column, or if given is "" of the first of
// usualNames that header has. It returns -1 if there is none.
func findColumn(header table.Row, given string, usualNames []string) int {
	if given != "" {
		return header.ResolveColumn(given)
	}
	column := -1
	bestRank := len(usualNames)
	for index, cell := range header.Cells {
		name, _ := parseColumnName(cell)
		if rank := slices.Index(usualNames, name); rank >= 0 && rank < bestRank {
			column = index
			bestRank = rank
		}
	}
	return column
}

// findTargetColumn is findColumn for the receiving site. Among columns such as dst_id
// and dst_name, it prefers the one that has the same siteWords as the column from.
func findTargetColumn(header table.Row, given string, from int) int {
	listSiteWords := func(cell string) []string {
		return slices.DeleteFunc(table.SplitWords(cell), func(word string) bool { return !slices.Contains(siteWords, word) })
	}
	fromWords := listSiteWords(header.Cell(from))
	matching := slices.IndexFunc(header.Cells, func(cell string) bool {
		name, _ := parseColumnName(cell)
		return slices.Contains(toNames, name) && slices.Equal(listSiteWords(cell), fromWords)
	})
	if given == "" && matching >= 0 {
		return matching
	}
	return findColumn(header, given, toNames)
}

// detectPairs reports whether the file is a list of pairs: by its header, by the given
// columns, or because it has three columns and cannot be a grid.
func detectPairs(stream *table.Stream, given PairColumns) (pairLayout, bool, error) {
	dataIndex := findFirstDataRow(stream.Rows)
	rows := stream.Rows[dataIndex:]
	above := stream.Rows[:dataIndex]
	// The header is the last match above the data, or a comment. Column numbers also
	// match the first row of data.
	comments := slices.DeleteFunc(slices.Clone(stream.Comments), func(row table.Row) bool {
		return len(row.Cells) != len(rows[0].Cells) || len(row.Cells) != rows[0].Width || len(above) > 0
	})
	for _, header := range slices.Backward(slices.Concat(rows[:1], comments, above)) {
		if layout, ok := resolveColumns(header, given); ok {
			if layout.from == layout.to || layout.from == layout.rtt || layout.to == layout.rtt {
				return layout, false, stream.Errorf(header, "columns: found one column with two roles, expected a different column for each")
			}
			if !isText(header.Cell(layout.rtt)) {
				layout.header = table.Row{}
				layout.firstLine = header.Line
				layout.width = slices.MaxFunc(rows, func(a, b table.Row) int { return a.Width - b.Width }).Width
			}
			return layout, true, stream.CheckUniqueColumns(layout.header)
		}
	}
	return inferPairs(stream, above, rows, given)
}

// findFirstDataRow returns the index of the first row with at least three cells and an
// entry, or 0. It skips a title that contains a number, if a header follows it.
func findFirstDataRow(rows []table.Row) int {
	for index, row := range rows {
		next := rows[min(index+1, len(rows)-1)].Cells
		if isTitle := len(next) > 2 && countFunc(next, isText) == len(next); !isTitle && len(row.Cells) > 2 && slices.ContainsFunc(row.Cells, isEntry) {
			return index
		}
	}
	return 0
}

// resolveColumns returns the layout if header has all three columns.
func resolveColumns(header table.Row, given PairColumns) (pairLayout, bool) {
	layout := pairLayout{
		header:    header,
		firstLine: header.Line + 1,
		width:     len(header.Cells),
		from:      findColumn(header, given.From, fromNames),
		rtt:       findColumn(header, given.RTT, rttNames),
	}
	layout.to = findTargetColumn(header, given.To, layout.from)
	return layout, min(layout.from, layout.to, layout.rtt) >= 0 && max(layout.from, layout.to, layout.rtt) < header.Width
}

// inferPairs handles a file without a known header. rows is the sample of its data.
func inferPairs(stream *table.Stream, above, rows []table.Row, given PairColumns) (pairLayout, bool, error) {
	header := rows[0]
	if len(above) > 0 && len(above[len(above)-1].Cells) > 2 {
		header = above[len(above)-1]
	}
	hasHeader := header.Line < rows[0].Line
	hasNamedTargets := 2*countFunc(getColumn(rows, 1), isText) > len(rows) && len(rows[0].Cells) > 2
	if given != (PairColumns{}) || hasHeader && hasNamedTargets {
		return pairLayout{}, false, stream.Errorf(header, "found the columns %s, expected a grid, or from, to and rtt; %s", header.FormatCells(), columnsHint)
	}
	// A grid of three columns has three rows, or four with a numbered header.
	isTooLong := len(rows) > 4 || len(rows) == 4 && !isNumbering(rows[0].Cells)
	isList := !hasHeader && !slices.ContainsFunc(rows, func(row table.Row) bool { return len(row.Cells) > 3 }) &&
		(hasNamedTargets || isTooLong && hasIntegerIDs(rows))
	return pairLayout{firstLine: rows[0].Line, width: 3, from: 0, to: 1, rtt: 2}, isList, nil
}

// hasIntegerIDs reports whether the first two cells of every row are integers.
func hasIntegerIDs(rows []table.Row) bool {
	return countFunc(getColumn(rows, 0), isInteger)+countFunc(getColumn(rows, 1), isInteger) == 2*len(rows)
}

func isInteger(cell string) bool { return cell != "" && strings.Trim(cell, "0123456789") == "" }

// readPairs returns the matrix of each ordered pair's median entry.
func readPairs(stream *table.Stream, layout pairLayout, parser *entryParser) (*Matrix, error) {
	if _, unit := parseColumnName(layout.header.Cell(layout.rtt)); unit != 0 {
		if err := parser.declareUnit(layout.header, layout.header.Cell(layout.rtt), unit); err != nil {
			return nil, err
		}
	}
	var sites siteIndex
	samples := make(sampleList, 0, stream.RowCountEstimate)
	err := stream.ScanRows(layout.firstLine, func(row table.Row) error {
		if len(row.Cells) > layout.width || row.Width <= layout.rtt {
			return stream.Errorf(row, "found %d cells, expected %d; quote a cell that holds the separator, such as a decimal comma", len(row.Cells), layout.width)
		}
		from, err := sites.internName(row.Cell(layout.from))
		if err != nil {
			return stream.Errorf(row, "from: %w", err)
		}
		to, err := sites.internName(row.Cell(layout.to))
		if err != nil {
			return stream.Errorf(row, "to: %w", err)
		}
		delay, err := parser.parseCell(row, "rtt", row.Cell(layout.rtt))
		samples.addSample(from, to, delay)
		return err
	})
	if err != nil {
		return nil, err
	}
	return samples.buildMatrix(sites.count), parser.numbers.CheckDecimalMarks()
}
