package network

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dhtsim/dhtsim/internal/table"
)

// A grid is a table with a row for each sending site and a column for each receiving site.
type grid struct {
	*table.Table           // the rows of entries
	header       table.Row // without cells if the file has none
	labelCount   int       // 1 if the first column names the rows, or else 0
	columnNames  []string  // nil unless both rows and columns have names
	columnCount  int       // of entries
	delays       []uint32  // in row-major order
}

// readGrid matches rows to columns by name if both have names, or else by index.
func readGrid(t *table.Table, comments []table.Row, parser *entryParser) (*Matrix, error) {
	header, err := extractHeader(t)
	if err != nil {
		return nil, err
	}
	if comment, ok := findReorderedLabels(comments, t.Rows); ok && header.Cells == nil && !t.IsStoredCopy {
		return nil, t.Errorf(comment, "found a comment that lists the sites in another order than the rows; remove the # if it is the header, or else the line")
	}
	// The corner cell may state the unit, as in "RTT (us)". "Region (US)" does not.
	if corner := header.Cell(0); parser.unit == 0 && strings.HasSuffix(corner, "s)") {
		_, parser.unit = parseColumnName(corner)
	}
	g := &grid{Table: t, header: header, columnCount: len(t.Rows)}
	if hasRowLabels(header, t.Rows) {
		g.labelCount = 1
		if g.columnNames = alignHeader(header, t.Rows); g.columnNames != nil {
			g.columnCount = len(g.columnNames)
		}
	}
	if err := g.checkRows(); err != nil {
		return nil, err
	}
	if err := g.parseEntries(parser); err != nil {
		return nil, err
	}
	if g.columnNames != nil && !g.isAlignedByIndex() {
		return g.alignByName()
	}
	if g.mayBePairs() && !t.IsStoredCopy {
		return nil, t.Errorf(t.Rows[0], "found %d rows that may be a grid or a list of pairs; for a grid, name its rows and columns; %s", len(t.Rows), columnsHint)
	}
	if g.mayHaveNumericHeader() && !t.IsStoredCopy {
		return nil, t.Errorf(t.Rows[0], "found an empty corner before numbers that may be names or times; use names that are not numbers, or put 0 in the corner if these are times")
	}
	return &Matrix{siteCount: len(t.Rows), microseconds: g.delays}, nil
}

// checkRows requires columnCount entries in each row, which also bounds the size of
// the matrix by the size of the file.
func (g *grid) checkRows() error {
	for _, row := range g.Rows {
		entryCount := len(row.Cells) - g.labelCount
		switch {
		case g.labelCount == 1 && table.IsSummaryLabel(row.Cells[0]):
			return g.Errorf(row, "found the row %q, expected a site; remove a row that aggregates the others", row.Cells[0])
		case entryCount <= g.columnCount && row.Width-g.labelCount >= g.columnCount:
		case g.columnNames != nil:
			return g.Errorf(row, "found %d times, expected one for each of the columns %s", entryCount, table.Row{Cells: g.columnNames}.FormatCells())
		case len(g.header.Cells) > 2:
			return g.Errorf(row, "found %d times in a grid of %d rows under the columns %s, expected as many columns as rows; %s", entryCount, len(g.Rows), g.header.FormatCells(), columnsHint)
		default:
			return g.Errorf(row, "found %d times in a grid of %d rows (lines %d to %d), expected as many columns as rows; %s",
				entryCount, len(g.Rows), g.Rows[0].Line, g.Rows[len(g.Rows)-1].Line, columnsHint)
		}
	}
	// A lower triangle without its diagonal starts with a blank row. The table omits
	// that row, and the rest looks like a smaller triangle with a diagonal.
	if first := g.Rows[0]; g.labelCount == 0 && len(g.Rows) > 1 && len(first.Cells) == 1 && first.Width > len(g.Rows) &&
		len(g.Rows[1].Cells) == 2 && strings.Trim(first.Cells[0], "0.,") != "" {
		return g.Errorf(first, "found a triangle that may lack its diagonal; write 0 on the diagonal")
	}
	return nil
}

func (g *grid) parseEntries(parser *entryParser) error {
	fields := make([]string, g.columnCount)
	for column := range fields {
		fields[column] = "column " + strconv.Itoa(g.labelCount+column+1)
	}
	g.delays = make([]uint32, 0, len(g.Rows)*g.columnCount)
	for _, row := range g.Rows {
		for column, field := range fields {
			delay, err := parser.parseCell(row, field, row.Cell(g.labelCount+column))
			if err != nil {
				return err
			}
			g.delays = append(g.delays, delay)
		}
	}
	return parser.numbers.CheckDecimalMarks()
}

func (g *grid) getDelay(row, column int) uint32 { return g.delays[row*g.columnCount+column] }

// hasMinimalDiagonal reports whether no measured entry in a row is below its diagonal entry.
func (g *grid) hasMinimalDiagonal(index int) bool {
	return !slices.ContainsFunc(g.delays[index*g.columnCount:][:g.columnCount], func(delay uint32) bool {
		return delay != 0 && delay < g.getDelay(index, index)
	})
}

// isSymmetricAt reports whether the row and the column at index differ by at most a
// quarter, summed over the entries that both have.
func (g *grid) isSymmetricAt(index int) bool {
	var difference, total float64
	for other := range g.Rows {
		outbound := float64(g.getDelay(index, other))
		inbound := float64(g.getDelay(other, index))
		if other != index && outbound != 0 && inbound != 0 {
			difference += math.Abs(outbound - inbound)
			total += max(outbound, inbound)
		}
	}
	return difference <= total/4
}

// mayHaveNumericHeader reports whether the first row and column of an unlabelled grid may
// be site IDs: they are integers, and the corner is empty but the next diagonal entry is not.
func (g *grid) mayHaveNumericHeader() bool {
	cells := slices.Concat(g.Rows[0].Cells[1:], getColumn(g.Rows[1:], 0))
	return g.labelCount == 0 && g.header.Cells == nil && g.Rows[0].Cell(0) == "" && len(g.Rows) > 2 &&
		countFunc(cells, isInteger) == len(cells) && g.Rows[1].Cell(1) != ""
}

// mayBePairs reports whether a small grid without site names may be a list of pairs with
// integer site IDs: it is neither symmetric nor smallest on its diagonal.
func (g *grid) mayBePairs() bool {
	const maxPairColumns = 6
	hasSiteNames := g.labelCount == 1 && (g.header.Cell(0) == "" || isPermutation(g.columnNames, getColumn(g.Rows, 0)))
	if hasSiteNames || g.labelCount+len(g.Rows) < 3 || len(g.Rows) > maxPairColumns || !hasIntegerIDs(g.Rows) {
		return false
	}
	isMinimal := true
	isSymmetric := true
	for index := range g.Rows {
		isMinimal = isMinimal && g.hasMinimalDiagonal(index)
		isSymmetric = isSymmetric && g.isSymmetricAt(index)
	}
	return !isMinimal && !isSymmetric
}

// isAlignedByIndex reports whether row i and column i are the same site for every i.
// Their names may differ, as an abbreviation does, if no name occurs at another index
// and the entries at most of those indexes look like those of one site.
func (g *grid) isAlignedByIndex() bool {
	if g.columnCount != len(g.Rows) {
		return false
	}
	isColumnName := map[string]bool{}
	for _, name := range g.columnNames {
		isColumnName[table.NormalizeName(name)] = true
	}
	var mismatches []int
	hasMeasuredDiagonal := false // where the names match
	for index, row := range g.Rows {
		if name := table.NormalizeName(row.Cells[0]); name != table.NormalizeName(g.columnNames[index]) {
			if isColumnName[name] {
				return false
			}
			mismatches = append(mismatches, index)
		} else if g.getDelay(index, index) != 0 {
			hasMeasuredDiagonal = true
		}
	}
	sameSiteCount := 0
	for _, index := range mismatches {
		resemblesMatches := g.isSymmetricAt(index) && (hasMeasuredDiagonal || g.getDelay(index, index) == 0)
		if g.hasMinimalDiagonal(index) && (len(mismatches) == len(g.Rows) || resemblesMatches) {
			sameSiteCount++
		}
	}
	return 2*sameSiteCount >= len(mismatches)
}

// alignByName returns the matrix over the union of the row and column names.
func (g *grid) alignByName() (*Matrix, error) {
	var sites siteIndex
	columnSites, err := g.internNames(&sites, g.columnNames, func(int) table.Row { return g.header })
	if err != nil {
		return nil, err
	}
	rowSites, err := g.internNames(&sites, getColumn(g.Rows, 0), func(index int) table.Row { return g.Rows[index] })
	if err != nil {
		return nil, err
	}
	if sites.count == len(rowSites)+len(columnSites) && g.header.Cell(0) != "" && (g.columnCount <= 2 || findColumn(g.header, "", rttNames) >= 0) {
		return nil, g.Errorf(g.header, "found the columns %s, which may be a grid or a list of pairs; for a grid, leave the first cell empty; %s", g.header.FormatCells(), columnsHint)
	}
	m := newMatrix(sites.count)
	for row, from := range rowSites {
		for column, to := range columnSites {
			m.getRow(int(from))[to] = g.getDelay(row, column)
		}
	}
	return m, nil
}

// internNames returns the sites of the names along one axis, which must be distinct.
// getRow returns the row that holds the name at an index.
func (g *grid) internNames(sites *siteIndex, names []string, getRow func(int) table.Row) ([]uint16, error) {
	var axis []uint16
	for index, name := range names {
		site, err := sites.internName(name)
		if err != nil {
			return nil, g.Errorf(getRow(index), "%w", err)
		}
		if slices.Contains(axis, site) {
			return nil, g.Errorf(getRow(index), "found the site %.40q twice under the columns %s; %s", name, g.header.FormatCells(), columnsHint)
		}
		axis = append(axis, site)
	}
	return axis, nil
}
