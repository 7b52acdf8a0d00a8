package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// ColumnIndex returns the index of the cell that equals name in any letter case, or -1.
func (r Row) ColumnIndex(name string) int {
	return slices.IndexFunc(r.Cells, func(cell string) bool { return strings.EqualFold(cell, name) })
}

// ResolveColumn returns the index for a column reference, which is a name in the
// header r or else a 1-based column number. It returns -1 if it is neither.
func (r Row) ResolveColumn(reference string) int {
	if index := r.ColumnIndex(reference); index >= 0 && reference != "" && !IsNumber(reference) {
		return index
	}
	if number, err := strconv.Atoi(reference); err == nil && number >= 1 {
		return number - 1
	}
	return -1
}

// FormatCells returns the cells as a quoted list of bounded length, for an error message.
func (r Row) FormatCells() string { return fmt.Sprintf("%.400q", strings.Join(r.Cells, ", ")) }

// ExtractHeader finds the first row that has all the names, and removes it and
// the rows above it from Rows. If there is none, it returns nil and changes nothing.
// A duplicate column name and a row wider than the header are errors.
func (t *Table) ExtractHeader(names ...string) (*Row, error) {
	index := slices.IndexFunc(t.Rows, func(row Row) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return row.ColumnIndex(name) < 0 })
	})
	if index < 0 {
		return nil, nil
	}
	header := t.Rows[index]
	if err := t.CheckUniqueColumns(header); err != nil {
		return nil, err
	}
	t.Rows = t.Rows[index+1:]
	for _, row := range t.Rows {
		if err := t.CheckWidth(row, header); err != nil {
			return nil, err
		}
	}
	return &header, nil
}

// CheckUniqueColumns returns an error if two cells of header have the same name.
func (t *Table) CheckUniqueColumns(header Row) error {
	seen := map[string]bool{}
	for _, cell := range header.Cells {
		name := strings.ToLower(cell)
		if seen[name] && name != "" {
			return t.Errorf(header, "found two columns named %.40q, expected unique names", cell)
		}
		seen[name] = true
	}
	return nil
}

// CheckWidth returns an error if row has more cells than header.
func (t *Table) CheckWidth(row, header Row) error {
	if len(row.Cells) <= len(header.Cells) {
		return nil
	}
	return t.Errorf(row, "found %d cells, the header on line %d has %d; quote a cell that holds the separator, such as a decimal comma",
		len(row.Cells), header.Line, len(header.Cells))
}

// columnSynonyms lists, for an optional column, the words that suggest it anywhere
// in a column name, and the names that suggest it only by themselves.
var columnSynonyms = map[string]struct{ words, names []string }{
	"probability": {[]string{"prob", "probabilities", "likelihood", "likelyhood", "chance", "odds"}, []string{"p", "exploitability"}},
	"value":       {[]string{"values", "worth", "damage", "benefit"}, []string{"impact", "loss"}},
}

// CheckUnreadColumns returns an error if header lacks one of the optional columns
// but has a column whose name suggests it: by a synonym, a misspelling or an added
// word. The caller would otherwise silently use a default in its stead. readColumns
// lists the indexes of the columns that the caller reads, which are exempt.
func (t *Table) CheckUnreadColumns(header Row, readColumns []int, optional ...string) error {
	for _, name := range optional {
		for column, cell := range header.Cells {
			if header.ColumnIndex(name) < 0 && !slices.Contains(readColumns, column) && suggestsName(cell, name) && !t.IsStoredCopy {
				return t.Errorf(header, "found the column %.40q; name it %s to have it read, or remove it", cell, name)
			}
		}
	}
	return nil
}

func suggestsName(cell, name string) bool {
	cell = strings.ToLower(cell)
	isSynonym := func(word string) bool { return word == name || slices.Contains(columnSynonyms[name].words, word) }
	return slices.ContainsFunc(SplitWords(cell), isSynonym) || slices.Contains(columnSynonyms[name].names, cell) ||
		len(cell) >= 3 && strings.HasPrefix(name, cell) ||
		len(cell) >= 4 && len(cell) <= 2*len(name) && levenshtein.ComputeDistance(cell, name) <= max(2, len(name)/3)
}

// SplitWords returns the lower-case runs of letters in a column name.
func SplitWords(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
}
