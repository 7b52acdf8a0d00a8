package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/internal/table"
)

// ApplyRatings returns a copy of g with the probabilities and values of a table.
//
// A row selects nodes in the column "node" or "cve", in the syntax of
// [Selector.SelectNodes]. It gives a "probability" (or "epss") or a "cvss" vector, a
// "value", or both. Where rows overlap, the one that selects fewer nodes takes
// precedence. A vulnerability that g lacks is skipped, and counted in Notes.
func (g *Graph) ApplyRatings(file File) (*Graph, error) {
	t, err := table.Read(file.Name, file.Data)
	if err != nil {
		return nil, err
	}
	r, err := newRatingReader(t)
	if err != nil {
		return nil, err
	}
	r.selector = NewSelector(g)
	for _, row := range t.Rows {
		if err := r.readRow(row); err != nil {
			return nil, err
		}
	}
	probabilities, err := r.resolveOverlaps(g, r.probabilities)
	if err != nil {
		return nil, err
	}
	values, err := r.resolveOverlaps(g, r.values)
	if err != nil {
		return nil, err
	}
	rated := g.MapNodes(func(i int, n *Node) {
		if probabilities[i] != nil {
			n.LocalProbability = probabilities[i].number
		}
		if values[i] != nil {
			n.Value = values[i].number
		}
	})
	rated.Notes = slices.Concat(g.Notes, r.describeCoverage(g, probabilities))
	return rated, nil
}

type ratingReader struct {
	table                               *table.Table
	selector                            *Selector
	node, cve, probability, cvss, value int // column indexes, or -1

	probabilities, values []rating
	absentCVEs            []string
}

// A rating is one number that a row assigns to some nodes.
type rating struct {
	row    table.Row
	nodes  []int
	number float64
}

// newRatingReader extracts the header of t.
func newRatingReader(t *table.Table) (*ratingReader, error) {
	for _, key := range []string{"node", "nodes", "cve", "id"} {
		header, err := t.ExtractHeader(key)
		if err != nil {
			return nil, err
		} else if header == nil {
			continue
		}
		findColumn := func(preferred, alternative string) int {
			if index := header.ColumnIndex(preferred); index >= 0 {
				return index
			}
			return header.ColumnIndex(alternative)
		}
		r := &ratingReader{
			table: t, node: header.ColumnIndex(key), cve: header.ColumnIndex("cve"), value: header.ColumnIndex("value"),
			probability: findColumn("probability", "epss"),
			cvss:        findColumn("vector", "cvss"), // next to a vector column, cvss is the score
		}
		t.SetNumericColumns(r.probability, r.value)
		return r, r.checkHeader(*header)
	}
	return nil, t.Errorf(t.Rows[0], "found no header; expected a column node or cve, and at least one of probability, epss, cvss and value")
}

// checkHeader rejects a table without ratings, and a column that was probably meant to
// be read, such as "likelihood" where there is no "probability".
func (r *ratingReader) checkHeader(header table.Row) error {
	if err := r.table.CheckUnreadColumns(header, []int{r.node, r.cve, r.probability, r.cvss, r.value}, "probability", "value"); err != nil {
		return err
	}
	for _, cell := range header.Cells {
		words := table.SplitWords(cell)
		if r.cvss < 0 && (slices.Contains(words, "vector") || r.probability < 0 && slices.Contains(words, "cvss")) {
			return r.table.Errorf(header, "found the column %.40q; name it cvss to have it read, or remove it", cell)
		}
		if r.probability < 0 && slices.Contains(words, "epss") && !r.table.IsStoredCopy {
			return r.table.Errorf(header, "found the column %.40q; name it epss to have it read, or remove it", cell)
		}
	}
	if max(r.probability, r.cvss, r.value) < 0 {
		return r.table.Errorf(header, "found the columns %s, expected at least one of probability, epss, cvss and value", header.FormatCells())
	}
	if len(r.table.Rows) == 0 {
		return r.table.Errorf(header, "found no ratings below the header")
	}
	return nil
}

func (r *ratingReader) readRow(row table.Row) error {
	nodes, err := r.selectNodes(row)
	if err != nil {
		return r.table.Errorf(row, "%w", err)
	}
	if len(nodes) == 0 {
		return nil
	}
	if row.Cell(r.probability) != "" || row.Cell(r.cvss) != "" {
		probability, err := r.readProbability(row)
		if err != nil {
			return err
		}
		r.probabilities = append(r.probabilities, rating{row, nodes, probability})
	}
	if cell := row.Cell(r.value); cell != "" {
		value, err := r.table.ParseNumber(row, "value", cell)
		if err != nil {
			return err
		}
		if value < 0 || value > MaxValue {
			return r.table.Errorf(row, "value: found %s, expected a number from 0 to %g", cell, MaxValue)
		}
		r.values = append(r.values, rating{row, nodes, value})
	}
	return nil
}

// readProbability reads the probability cell of row or, if that is empty, its CVSS vector.
// A numeric CVSS score next to a probability is ignored.
func (r *ratingReader) readProbability(row table.Row) (float64, error) {
	probability := row.Cell(r.probability)
	vector := row.Cell(r.cvss)
	if probability == "" {
		p, err := ParseCVSS(vector)
		if err != nil {
			return 0, r.table.Errorf(row, "cvss: %w", err)
		}
		return p, nil
	}
	if vector != "" && !table.IsNumber(vector) && !r.table.IsStoredCopy {
		return 0, r.table.Errorf(row, "found both a probability and a CVSS vector, expected one")
	}
	return ParseProbability(r.table, row, "probability", probability)
}

// selectNodes returns the nodes that match both the node and the cve cell of row, where
// those are not empty. It returns nil for a vulnerability that is not in the graph.
func (r *ratingReader) selectNodes(row table.Row) ([]int, error) {
	node := row.Cell(r.node)
	cve := row.Cell(r.cve)
	name := cmp.Or(cve, node)
	isVulnerability := (cve != "" || strings.HasPrefix(strings.ToUpper(node), "CVE-")) && !strings.ContainsAny(name, " ,;|*(")
	if isVulnerability && len(r.selector.matchItem(name)) == 0 && r.selector.visitedCount <= maxVisitedLabels {
		r.absentCVEs = append(r.absentCVEs, name)
		return nil, nil
	}
	nodes, err := r.selector.SelectNodes(name)
	if err != nil || node == "" || node == name {
		return nodes, err
	}
	matching, err := r.selector.SelectNodes(node)
	nodes = slices.DeleteFunc(nodes, func(node int) bool {
		_, found := slices.BinarySearch(matching, node)
		return !found
	})
	if err == nil && len(nodes) == 0 {
		err = fmt.Errorf("no node matches both %.60q and %.60q; omit one of them", node, cve)
	}
	return nodes, err
}

// resolveOverlaps returns the most specific of ratings for each node, or nil. Equally
// specific ratings with different numbers are an error.
func (r *ratingReader) resolveOverlaps(g *Graph, ratings []rating) ([]*rating, error) {
	slices.SortStableFunc(ratings, func(a, b rating) int { return len(a.nodes) - len(b.nodes) })
	byNode := make([]*rating, len(g.Nodes))
	for i, current := range ratings {
		for _, node := range current.nodes {
			switch first := byNode[node]; {
			case first == nil:
				byNode[node] = &ratings[i]
			case len(first.nodes) == len(current.nodes) && first.number != current.number:
				return nil, r.table.Errorf(current.row, "node %d gets %g here and %g on line %d; keep one", g.Nodes[node].ID, current.number, first.number, first.row.Line)
			}
		}
	}
	return byNode, nil
}

// describeCoverage returns notes on the table's CVEs that g lacks and, for a table of
// probabilities by CVE, on the vulnerabilities of g that have no entry in probabilities.
func (r *ratingReader) describeCoverage(g *Graph, probabilities []*rating) (notes []string) {
	if absent := slices.Compact(slices.Sorted(slices.Values(r.absentCVEs))); len(absent) == 1 {
		notes = append(notes, fmt.Sprintf("1 CVE of the ratings is not in the graph: %.40s.", absent[0]))
	} else if len(absent) > 1 {
		notes = append(notes, fmt.Sprintf("%d CVEs of the ratings are not in the graph: %.200s.", len(absent), formatExamples(absent)))
	}
	var unrated []string
	for i, n := range g.Nodes {
		if r.cve >= 0 && max(r.probability, r.cvss) >= 0 && probabilities[i] == nil && n.Category() == Vulnerability {
			_, arguments := n.ParseFact()
			unrated = append(unrated, arguments[1])
		}
	}
	if unrated != nil {
		slices.Sort(unrated)
		notes = append(notes, fmt.Sprintf("Vulnerabilities without a rating keep the graph's probability: %.200s.", formatExamples(slices.Compact(unrated))))
	}
	return notes
}
