package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/internal/table"
)

const maxMeasures = 100_000

// ReadMeasures reads a table with the columns id, cost, factor and nodes, and
// optionally name, required and excludes. A row without a cost must have the columns
// action and asset_value, which give the cost by the paper's Eq. 8. The syntax of nodes
// is that of [graph.Selector.SelectNodes].
func ReadMeasures(g *graph.Graph, file graph.File) ([]Measure, error) {
	r, err := newMeasureReader(g, file)
	if err != nil {
		return nil, err
	}
	var measures []Measure
	lineByID := map[string]int{}
	totalCost := 0.0
	for _, row := range r.table.Rows {
		m, err := r.readMeasure(row)
		if err != nil {
			return nil, err
		}
		if line, duplicate := lineByID[m.ID]; duplicate {
			return nil, r.table.Errorf(row, "id: %.40q is already on line %d; ids must be unique", m.ID, line)
		}
		lineByID[m.ID] = row.Line
		measures = append(measures, m)
		totalCost += m.Cost
		if totalCost > MaxCost || len(measures) > maxMeasures {
			return nil, r.table.Errorf(row, "a table may have at most %d measures, with a total cost of at most %g", maxMeasures, MaxCost)
		}
	}
	for i, row := range r.table.Rows {
		if measures[i].Excludes, err = r.readExcludes(row, lineByID); err != nil {
			return nil, err
		}
	}
	return measures, nil
}

type measureReader struct {
	table    *table.Table
	selector *graph.Selector
	// Column indexes, or -1.
	id, name, cost, action, assetValue, factor, nodes, required, excludes int
}

func newMeasureReader(g *graph.Graph, file graph.File) (*measureReader, error) {
	t, err := table.Read(file.Name, file.Data)
	if err != nil {
		return nil, err
	}
	firstRow := t.Rows[0]
	header, err := t.ExtractHeader("id", "factor", "nodes")
	if err != nil {
		return nil, err
	}
	if header == nil || header.ColumnIndex("cost") < 0 && findAssetValueColumn(*header) < 0 {
		return nil, t.Errorf(firstRow, "found %.80q, expected a header with the columns id, cost, factor, nodes", strings.Join(firstRow.Cells, ","))
	}
	if len(t.Rows) == 0 {
		return nil, t.Errorf(*header, "found no measures below the header")
	}
	// Ignoring a misspelled constraint column would give an infeasible plan.
	if err := t.CheckUnreadColumns(*header, nil, "required", "excludes"); err != nil {
		return nil, err
	}
	index := header.ColumnIndex
	r := &measureReader{
		table: t, selector: graph.NewSelector(g),
		id: index("id"), name: index("name"), cost: index("cost"), action: index("action"), assetValue: findAssetValueColumn(*header),
		factor: index("factor"), nodes: index("nodes"), required: index("required"), excludes: index("excludes"),
	}
	t.SetNumericColumns(r.cost, r.assetValue, r.factor)
	return r, nil
}

// findAssetValueColumn returns the index of the column asset_value or "asset value", or -1.
func findAssetValueColumn(header table.Row) int {
	return slices.IndexFunc(header.Cells, func(cell string) bool { return slices.Equal(table.SplitWords(cell), []string{"asset", "value"}) })
}

// readMeasure reads every column of row except excludes.
func (r *measureReader) readMeasure(row table.Row) (m Measure, err error) {
	m = Measure{ID: row.Cell(r.id), Name: row.Cell(r.name), Position: fmt.Sprintf("%s:%d", r.table.Name, row.Line)}
	if m.ID == "" {
		return m, r.table.Errorf(row, "id: found nothing, expected an identifier for the measure")
	}
	if m.Cost, err = r.readCost(row); err != nil {
		return m, err
	}
	if m.Factor, err = graph.ParseProbability(r.table, row, "factor", row.Cell(r.factor)); err != nil {
		return m, err
	}
	if m.Nodes, err = r.selector.SelectNodes(row.Cell(r.nodes)); err != nil {
		return m, r.table.Errorf(row, "nodes of %.40s: %w", m.ID, err)
	}
	switch strings.ToLower(row.Cell(r.required)) {
	case "yes", "y", "true", "1", "x":
		m.Required = true
	case "no", "n", "false", "0", "":
	default:
		return m, r.table.Errorf(row, "required: found %.40q, expected yes or no", row.Cell(r.required))
	}
	return m, nil
}

func (r *measureReader) readCost(row table.Row) (float64, error) {
	if row.Cell(r.cost) != "" || r.assetValue < 0 {
		return r.readNonNegative(row, "cost", r.cost)
	}
	action := strings.ToLower(row.Cell(r.action))
	if _, found := actionWeights[action]; !found {
		return 0, r.table.Errorf(row, "cost is empty, and action: found %.40q, expected one of %s",
			row.Cell(r.action), strings.Join(slices.Sorted(maps.Keys(actionWeights)), ", "))
	}
	assetValue, err := r.readNonNegative(row, "asset_value", r.assetValue)
	return computeActionCost(action, assetValue), err
}

func (r *measureReader) readNonNegative(row table.Row, columnName string, column int) (float64, error) {
	number, err := r.table.ParseNumber(row, columnName, row.Cell(column))
	if err == nil && number < 0 {
		err = r.table.Errorf(row, "%s: found %s, expected a non-negative number", columnName, row.Cell(column))
	}
	return number, err
}

// readExcludes returns the IDs in the excludes cell of row. They are separated by
// semicolons, or by commas and spaces unless those are part of an ID in lineByID.
func (r *measureReader) readExcludes(row table.Row, lineByID map[string]int) (ids []string, err error) {
	for part := range strings.SplitSeq(row.Cell(r.excludes), ";") {
		if id := strings.TrimSpace(part); lineByID[id] > 0 {
			ids = append(ids, id)
		} else {
			ids = append(ids, strings.Fields(strings.ReplaceAll(part, ",", " "))...)
		}
	}
	for _, id := range ids {
		if line := lineByID[id]; line == 0 || line == row.Line {
			return nil, r.table.Errorf(row, "excludes: found %.40q, expected the id of another measure", id)
		}
	}
	return ids, nil
}
