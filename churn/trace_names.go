package churn

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/text/unicode/norm"

	"github.com/dhtsim/dhtsim/internal/table"
)

const maxTraceNodes = 10_000_000

// A nameIndex numbers the nodes of a trace in order of first appearance.
type nameIndex struct {
	limit int      // maximum number of nodes
	names []string // by node, as first spelled
	// byName has every spelling that occurred. byNormalName has the result of
	// table.NormalizeName for the names that it changes.
	byName       *nameTable
	byNormalName *nameTable
}

func newNameIndex(limit int) *nameIndex {
	return &nameIndex{limit: limit, byName: newNameTable(), byNormalName: newNameTable()}
}

// internName returns the number of the node with that name, and adds the node if it
// is new. It rejects the names that would add a node by mistake.
func (x *nameIndex) internName(name string) (uint32, error) {
	if node, ok := x.byName.getNode(name); ok {
		return node, nil
	}
	name = strings.Clone(name)
	normalName := table.NormalizeName(name)
	node, isSimilar := x.byNormalName.getNode(normalName)
	if !isSimilar && normalName != name {
		node, isSimilar = x.byName.getNode(normalName)
	}
	switch {
	case isSimilar && norm.NFC.String(x.names[node]) == norm.NFC.String(name):
		x.byName.addName(name, node)
		return node, nil
	case name == "":
		return 0, errors.New("found an empty cell, expected a name")
	case table.IsSummaryLabel(normalName):
		return 0, fmt.Errorf("found %q, expected a name; remove a row that aggregates the others", name)
	case isSimilar:
		return 0, fmt.Errorf("found %+.40q after %+.40q, expected one spelling per node, or names that differ in more than letter case", name, x.names[node])
	case len(x.names) == x.limit:
		return 0, fmt.Errorf("found more than the limit of %d nodes", x.limit)
	}
	node = uint32(len(x.names))
	x.names = append(x.names, name)
	x.byName.addName(name, node)
	if normalName != name {
		x.byNormalName.addName(normalName, node)
	}
	return node, nil
}

// isNullName reports whether name marks a missing value. The rows of all unknown nodes
// would otherwise merge into one node. NAT, NA and a dash are plausible names.
func isNullName(name string) bool {
	return slices.ContainsFunc([]string{"null", "nan", "n/a", `\n`}, func(marker string) bool { return strings.EqualFold(name, marker) })
}

const nameBatchSize = 64

// A nameBatch holds the node names of consecutive records until they are looked up together.
type nameBatch struct {
	text  []byte // backs names
	names []string
	lines []int
}

// addName copies name into the batch, and reports whether the batch is full.
func (b *nameBatch) addName(name string, line int) (isFull bool) {
	b.text = append(b.text, name...)
	// If append reallocated text, the earlier names keep the previous array.
	b.names = append(b.names, unsafe.String(unsafe.SliceData(b.text[len(b.text)-len(name):]), len(name)))
	b.lines = append(b.lines, line)
	return len(b.names) == nameBatchSize
}

// clearNames empties the batch, which invalidates its names.
func (b *nameBatch) clearNames() { *b = nameBatch{b.text[:0], b.names[:0], b.lines[:0]} }
