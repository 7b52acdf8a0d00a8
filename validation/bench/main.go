// Bench measures dhtsim as complete processes, and prints tables in Markdown.
//
//	make bench [BASE=REVISION] [ROWS=REGEXP] [PAIRS=N]
//
// ROWS is matched against TABLE/ROW. The tables are:
//
//	revision  the working tree against the git revision BASE; the default with BASE
//	baseline  the working tree against the baseline loop; the default without BASE
//	million   runs of a million nodes, which need up to 13 GiB
//	variants  the simulator against real nodes, and against itself with other settings
//	scaling   every command and actor at two input sizes
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
)

// A benchmark holds the options and the working files of one invocation.
type benchmark struct {
	baseRevision  string // "" if there is none
	rowPattern    *regexp.Regexp
	pairCount     int
	output        io.Writer
	repository    string // root directory
	tempDirectory string
	pathCount     int
	builtPrograms map[program]string // paths of executables
}

func main() {
	base := flag.String("base", "", "compare with this git `revision`")
	rows := flag.String("rows", "", "run the rows whose TABLE/ROW matches this `regexp` (default ^revision/ with -base, else ^baseline/)")
	pairs := flag.Int("pairs", 3, "`number` of paired runs in each comparison")
	flag.Parse()
	log.SetFlags(0)
	if err := runBenchmark(os.Stdout, *base, *rows, *pairs); err != nil {
		log.Fatal("bench: ", err)
	}
}

func runBenchmark(output io.Writer, baseRevision, rows string, pairCount int) error {
	if rows == "" {
		rows = "^baseline/"
		if baseRevision != "" {
			rows = "^revision/"
		}
	}
	rowPattern, err := regexp.Compile(rows)
	if err != nil {
		return err
	}
	if pairCount < 1 {
		return fmt.Errorf("the number of pairs is %d, expected at least 1", pairCount)
	}
	repository, err := findRepository()
	if err != nil {
		return err
	}
	tempDirectory, err := os.MkdirTemp("", "dhtsim-bench")
	if err != nil {
		return err
	}
	b := &benchmark{
		baseRevision: baseRevision, rowPattern: rowPattern, pairCount: pairCount, output: output,
		repository: repository, tempDirectory: tempDirectory, builtPrograms: map[program]string{},
	}
	return errors.Join(b.printTables(), os.RemoveAll(tempDirectory))
}

// A table is a Markdown table whose rows are measured as they are printed.
type table struct {
	name    string
	columns []string // after the first, which holds the row's name
	rows    []row
}

type row struct {
	name    string
	measure func() (cells []string, err error)
}

// printTables measures and prints the rows that match rowPattern. If none does, its
// error lists all rows.
func (b *benchmark) printTables() error {
	var allNames string
	hasMatch := false
	for _, t := range []table{b.newRevisionTable(), b.newBaselineTable(), b.newMillionTable(), b.newVariantsTable(), b.newScalingTable()} {
		text := formatHeader(t)
		for _, r := range t.rows {
			fullName := t.name + "/" + r.name
			allNames += "\n  " + fullName
			if !b.rowPattern.MatchString(fullName) {
				continue
			}
			hasMatch = true
			cells, err := r.measure()
			if err != nil {
				return fmt.Errorf("%s: %w", fullName, err)
			}
			if _, err := io.WriteString(b.output, text+formatRow(r.name, cells)); err != nil {
				return err
			}
			text = ""
		}
	}
	if !hasMatch {
		return fmt.Errorf("no row matches %q; the revision table requires a base, and the rows are:%s", b.rowPattern, allNames)
	}
	return nil
}

// newPath returns an unused path in tempDirectory.
func (b *benchmark) newPath() string {
	b.pathCount++
	return filepath.Join(b.tempDirectory, fmt.Sprint(b.pathCount))
}
