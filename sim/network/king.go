package network

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dhtsim/dhtsim/internal/table"
)

// A kingLayout describes a file in the format of PeerSim's KingParser: a line that
// starts with "node" for each site, and then lines of "FROM,TO RTT". Sites are
// numbered from 1.
type kingLayout struct {
	siteCount int
	firstLine int // line number of the first pair
}

// appendKingFields appends the fields of row, which commas or spaces separate.
func appendKingFields(fields []string, row table.Row) []string {
	for _, cell := range row.Cells {
		for part := range strings.SplitSeq(cell, ",") {
			fields = slices.AppendSeq(fields, strings.FieldsSeq(part))
		}
	}
	return fields
}

// detectKing reports whether rows has at least two node lines that a pair follows.
func detectKing(rows []table.Row) (layout kingLayout, ok bool) {
	for _, row := range rows {
		fields := appendKingFields(nil, row)
		if len(fields) >= 2 && strings.EqualFold(fields[0], "node") && isInteger(fields[1]) {
			layout.siteCount++
		} else if layout.siteCount > 0 {
			layout.firstLine = row.Line
			return layout, layout.siteCount >= 2 && len(fields) >= 3 && isInteger(fields[0]) && isInteger(fields[1])
		}
	}
	return layout, false
}

// readKing reads the pairs of a King file, whose default unit is the microsecond.
func readKing(stream *table.Stream, layout kingLayout, parser *entryParser) (*Matrix, error) {
	if layout.siteCount > maxSites {
		return nil, stream.Errorf(stream.Rows[0], "found %d sites, the limit is %d", layout.siteCount, maxSites)
	}
	parser.unit = cmp.Or(parser.unit, time.Microsecond)
	samples := make(sampleList, 0, stream.RowCountEstimate)
	var fields []string
	err := stream.ScanRows(layout.firstLine, func(row table.Row) error {
		if fields = appendKingFields(fields[:0], row); len(fields) != 3 {
			return stream.Errorf(row, "found %d fields, expected FROM,TO RTT as in a King file", len(fields))
		}
		var sites [2]uint16
		for index := range sites {
			number, err := strconv.Atoi(fields[index])
			if err != nil || number < 1 || number > layout.siteCount {
				return stream.Errorf(row, "found the site %.40q, expected a number from 1 to %d, one for each node line", fields[index], layout.siteCount)
			}
			sites[index] = uint16(number - 1)
		}
		// King subtracts two measurements, so a failed estimate can be any negative number.
		if strings.HasPrefix(fields[2], "-") && table.IsNumber(fields[2]) {
			return nil
		}
		delay, err := parser.parseCell(row, "rtt", fields[2])
		samples.addSample(sites[0], sites[1], delay)
		return err
	})
	if err != nil {
		return nil, err
	}
	return samples.buildMatrix(layout.siteCount), parser.numbers.CheckDecimalMarks()
}
