package rundir

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/internal/atomicfile"
	"github.com/dhtsim/dhtsim/scenarios"
)

// An OutputDir is the validated destination of a run's or another command's results.
type OutputDir struct {
	path     string
	numbered bool // use the first of path-1, path-2, … that does not exist
}

// NewOutputDir checks that path is a new or empty directory and is writable. Call
// it before the work starts. If path is "", the destination is results/name-N.
func NewOutputDir(path, name string) (OutputDir, error) {
	o := OutputDir{path: filepath.Clean(path)}
	if path == "" {
		o = OutputDir{path: filepath.Join("results", sanitizeFileName(name)), numbered: true}
	} else if recoverInterruptedMove(o.path); hasEntries(o.path) {
		return OutputDir{}, fmt.Errorf("output directory %s is not empty, and results are never overwritten; specify a new one", path)
	} else if _, err := os.Lstat(o.path); err == nil && !isDirectory(o.path) {
		return OutputDir{}, fmt.Errorf("output directory %s is a file; specify a new or empty directory", path)
	}
	staging, err := o.createStagingDir()
	if pathError, ok := errors.AsType[*fs.PathError](err); ok { // the only error type of MkdirAll
		return OutputDir{}, fmt.Errorf("cannot save results in %s: %w", o.path, pathError.Err)
	}
	staging.Discard()
	return o, nil
}

// IsRequestedPath reports whether path is the one given to [NewOutputDir].
func (o OutputDir) IsRequestedPath(path string) bool { return path == o.path }

// Save writes a run's files with [OutputDir.WriteAtomic].
func (o OutputDir) Save(scenario *scenarios.Scenario, run world.Result) (path string, err error) {
	return o.WriteAtomic(func(stagingDir string) error { return writeFiles(stagingDir, scenario, run) })
}

// WriteAtomic calls write with an empty staging directory, moves the contents to
// the destination, and returns its path. If write fails, nothing is left. If another
// process has used the destination since [NewOutputDir], the path gets a suffix -N.
func (o OutputDir) WriteAtomic(write func(stagingDir string) error) (path string, err error) {
	staging, err := o.createStagingDir()
	if err == nil {
		defer staging.Discard()
		if err = write(staging.Path); err == nil {
			path, err = o.commitStaging(staging)
		}
	}
	if err != nil {
		return "", fmt.Errorf("cannot save the results in %s: %w", o.path, err)
	}
	return path, nil
}

// createStagingDir creates a staging directory on the destination's file system.
func (o OutputDir) createStagingDir() (atomicfile.Dir, error) {
	if !o.numbered && isDirectory(o.path) {
		return atomicfile.CreateDir(o.path)
	}
	return atomicfile.CreateDir(filepath.Dir(o.path))
}

func (o OutputDir) commitStaging(staging atomicfile.Dir) (string, error) {
	if !o.numbered {
		move := atomicfile.Dir.Commit
		if isDirectory(o.path) {
			move = moveIntoEmptyDir
		}
		if err := move(staging, o.path); !errors.Is(err, fs.ErrExist) {
			return o.path, err
		}
	}
	for n := 1; ; n++ {
		path := fmt.Sprintf("%s-%d", o.path, n)
		if _, err := os.Lstat(path); err == nil {
			continue
		}
		if err := staging.Commit(path); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
	}
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

var unsafeNameCharacters = regexp.MustCompile(`[^\pL\pN_-]+`)

// sanitizeFileName converts user-supplied text to one safe path component.
func sanitizeFileName(text string) string {
	return cmp.Or(strings.Trim(fmt.Sprintf("%.50s", unsafeNameCharacters.ReplaceAllString(text, "-")), "-"), "run")
}
