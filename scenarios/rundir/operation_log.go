package rundir

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/dhtsim/dhtsim/dht"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/internal/atomicfile"
	"github.com/dhtsim/dhtsim/scenarios"
)

const (
	operationsFile   = "operations.csv"
	operationsHeader = "id,kind,origin,start_seconds,duration_seconds,hops,messages,timeouts,outcome,cause,target\n"
)

// An OperationLog streams the operations.csv of one run to a temporary file on the file
// system of its output directory, so its memory is independent of the row count.
type OperationLog struct {
	outputDir OutputDir
	staging   atomicfile.Dir
	file      *atomicfile.File
	buffer    *bufio.Writer // retains the first write error
}

// NewOperationLog returns an empty log. The caller must call [OperationLog.Discard].
func (o OutputDir) NewOperationLog() (*OperationLog, error) {
	staging, err := o.createStagingDir()
	if err != nil {
		return nil, err
	}
	file, err := atomicfile.Create(filepath.Join(staging.Path, operationsFile), 0o666)
	if err != nil {
		staging.Discard()
		return nil, err
	}
	l := &OperationLog{outputDir: o, staging: staging, file: file, buffer: bufio.NewWriterSize(file, 1<<16)}
	_, _ = l.buffer.WriteString(operationsHeader)
	return l, nil
}

// Observe logs the operations of w. Pass it to [scenarios.Scenario.WithObserver].
func (l *OperationLog) Observe(w *world.World) error {
	w.Net.ObserveOperations(l.writeRow)
	return nil
}

// writeRow writes only numbers and fixed words, which need no escaping.
func (l *OperationLog) writeRow(o dht.Operation) {
	row := strconv.AppendUint(l.buffer.AvailableBuffer(), o.ID, 10)
	row = append(append(row, ','), o.Purpose.String()...)
	row = strconv.AppendInt(append(row, ','), int64(o.Host), 10)
	for _, d := range []time.Duration{o.Started, o.Duration} {
		row = strconv.AppendFloat(append(row, ','), float64(d)/1e9, 'f', -1, 64)
	}
	for _, count := range []int{o.Hops, o.Messages, o.Timeouts} {
		row = strconv.AppendInt(append(row, ','), int64(count), 10)
	}
	for _, word := range []string{string(o.Outcome), o.Class.String(), o.Target.String()} {
		row = append(append(row, ','), word...)
	}
	_, _ = l.buffer.Write(append(row, '\n'))
}

// Save is [OutputDir.Save] with operations.csv. If only the log could not be written, it
// saves the other files, and returns their path together with the error.
func (l *OperationLog) Save(scenario *scenarios.Scenario, run world.Result) (path string, err error) {
	logErr := l.buffer.Flush()
	if logErr == nil {
		logErr = l.file.Commit()
	}
	if logErr != nil {
		l.Discard() // frees space for the other files
		path, err = l.outputDir.Save(scenario, run)
		return path, cmp.Or(err, fmt.Errorf("the run is saved without %s: %w", operationsFile, logErr))
	}
	return l.outputDir.WriteAtomic(func(stagingDir string) error {
		if err := os.Rename(filepath.Join(l.staging.Path, operationsFile), filepath.Join(stagingDir, operationsFile)); err != nil {
			return err
		}
		return writeFiles(stagingDir, scenario, run)
	})
}

// Discard removes the temporary files. It does not affect a saved run.
func (l *OperationLog) Discard() {
	l.file.Discard()
	l.staging.Discard()
}
