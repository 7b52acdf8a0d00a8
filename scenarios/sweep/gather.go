package sweep

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/dhtsim/dhtsim/internal/atomicfile"
	"github.com/dhtsim/dhtsim/internal/jsonfile"
	"github.com/dhtsim/dhtsim/scenarios/report"
	"github.com/dhtsim/dhtsim/scenarios/report/chart"
)

const (
	stagingParentDir  = atomicfile.TemporaryPrefix + "gathering"
	lockRetryInterval = 50 * time.Millisecond
)

// gatherResults writes the tables, the report and the index from the existing records of the
// grid with the seeds 1 to seedCount. Each file is replaced atomically.
//
// A file lock keeps concurrent gathers of different grids from interleaving their files.
// If the file system has no working flock, as Lustre may not, it proceeds without
// it: processes that gather the same grid write the same bytes.
func (d *Dir) gatherResults(ctx context.Context, seedCount int) (*report.Sweep, error) {
	// On NFS, an exclusive lock requires a file that is open for writing.
	lock := flock.New(filepath.Join(d.Path, lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	isLocked, _ := lock.TryLockContext(ctx, lockRetryInterval)
	defer func() { _ = lock.Unlock() }()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	stagingParent := filepath.Join(d.Path, stagingParentDir)
	if isLocked {
		_ = os.RemoveAll(stagingParent) // left by a killed process
	}
	defer func() { _ = os.Remove(stagingParent) }() // fails while another process uses it
	staging, err := atomicfile.CreateDir(stagingParent)
	if err != nil {
		return nil, err
	}
	defer staging.Discard()
	sweep, err := d.writeResults(ctx, staging.Path, seedCount)
	if err != nil {
		return nil, err
	}
	if !hasSameFile(staging.Path, d.Path, tableFiles[runsTable]) {
		d.removeFigures()
	}
	return sweep, staging.MergeInto(d.Path, indexFile)
}

func (d *Dir) writeResults(ctx context.Context, stagingDir string, seedCount int) (*report.Sweep, error) {
	x := newIndex(d.Grid)
	x.SeedCount = seedCount
	out, err := createTables(stagingDir, x.newReportSweep())
	if err != nil {
		return nil, err
	}
	sweep, err := x.aggregateRecords(ctx, d.Path, out)
	if err := cmp.Or(err, out.close()); err != nil {
		return nil, err
	}
	page := sweep.BuildPage()
	if err := report.Write(stagingDir, page); err != nil {
		return nil, err
	}
	x.Figures = report.ListFigureFiles(page.Figures, chart.SVG)
	return sweep, jsonfile.Write(filepath.Join(stagingDir, indexFile), x)
}

// hasSameFile reports whether the file name has the same content in both directories.
func hasSameFile(dirA, dirB, name string) bool {
	a, errA := os.ReadFile(filepath.Join(dirA, name))
	b, errB := os.ReadFile(filepath.Join(dirB, name))
	return errA == nil && errB == nil && bytes.Equal(a, b)
}

// removeFigures removes the figures of the previous results, in every format, including
// those that `dhtsim report` added. It keeps files with other names, and ignores errors.
func (d *Dir) removeFigures() {
	previous, err := readIndex(d.Path)
	if err != nil {
		return
	}
	previous.newReportSweep().RemoveFigureFiles(d.Path)
}
