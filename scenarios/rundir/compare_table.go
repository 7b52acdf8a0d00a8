package rundir

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/internal/csvfile"
	"github.com/dhtsim/dhtsim/internal/table"
	"github.com/dhtsim/dhtsim/scenarios"
)

// compareTable compares an actor's replayed table with its stored file. A missing file
// or column is a difference only if this program version recorded the run, because a
// later release may add them.
func (r *Replay) compareTable(replayed world.TableSnapshot) (*Difference, error) {
	isSameProgram := r.Result.ProgramVersion == scenarios.GetProgramVersion()
	path := filepath.Join(r.path, getTableFileName(replayed))
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && isSameProgram:
		return &Difference{Field: "the file", Replayed: "present"}, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil || bytes.Equal(data, encodeTable(replayed)):
		return nil, err
	}
	// The bytes also differ if a spreadsheet has saved the file again.
	recorded, err := table.Read(path, data)
	if err != nil {
		return nil, err
	}
	header, err := recorded.ExtractHeader(replayed.Columns[0])
	if err != nil {
		return nil, err
	} else if header == nil {
		return &Difference{Field: "column " + replayed.Columns[0], Replayed: "present"}, nil
	}
	for _, name := range replayed.Columns {
		if isSameProgram && header.ColumnIndex(name) < 0 {
			return &Difference{Field: "column " + name, Replayed: "present"}, nil
		}
	}
	return compareCells(recorded, *header, replayed), nil
}

// compareCells compares the row counts, and the cells of the columns that both tables have.
func compareCells(recorded *table.Table, header table.Row, replayed world.TableSnapshot) *Difference {
	for i, row := range recorded.Rows[:min(len(recorded.Rows), len(replayed.Rows))] {
		for column, name := range replayed.Columns {
			index := header.ColumnIndex(name)
			cell := csvfile.Unescape(row.Cell(index))
			if expected := replayed.Rows[i][column]; index >= 0 && cell != expected && !isSameNumber(recorded, row, cell, expected) {
				return &Difference{Field: fmt.Sprintf("%s on line %d", name, row.Line), Recorded: cell, Replayed: expected}
			}
		}
	}
	if len(recorded.Rows) != len(replayed.Rows) {
		return &Difference{Field: "the row count", Recorded: strconv.Itoa(len(recorded.Rows)), Replayed: strconv.Itoa(len(replayed.Rows))}
	}
	return nil
}

// isSameNumber reports whether cell, from row of t, is another spelling of the number expected.
func isSameNumber(t *table.Table, row table.Row, cell, expected string) bool {
	value, cellErr := t.ParseSmallNumber(row, "", cell)
	expectedValue, expectedErr := strconv.ParseFloat(expected, 64)
	return cellErr == nil && expectedErr == nil && value == expectedValue
}
