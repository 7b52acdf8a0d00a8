package sweep

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/internal/atomicfile"
	"github.com/dhtsim/dhtsim/internal/jsonfile"
	"github.com/dhtsim/dhtsim/scenarios/internal/stored"
)

const (
	runsDir    = "runs"
	originFile = "runs/origin.json"
	lockFile   = "runs/lock"
	indexFile  = "sweep.json"
)

const mismatchAdvice = "its runs are kept and cannot be mixed with these; specify a new output directory"

// A Dir is the output directory of a grid.
type Dir struct {
	Path string
	Grid *Grid
}

// OpenOrCreate opens the directory at path. It must be new or empty, or contain runs of
// the same model version, program build, scenario and varied keys.
func OpenOrCreate(path string, grid *Grid) (*Dir, error) {
	current, err := newOrigin(grid)
	if err != nil {
		return nil, err
	}
	d := &Dir{Path: filepath.Clean(path), Grid: grid}
	if err := d.initialize(current); err != nil {
		return nil, fmt.Errorf("cannot save results in %s: %w", d.Path, err)
	}
	var recorded origin
	if err := stored.ReadJSON(filepath.Join(d.Path, originFile), &recorded.Header, &recorded); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("output directory %s is not empty and contains no sweep to resume, and results are never overwritten; specify a new one", d.Path)
	} else if err != nil {
		return nil, err
	}
	if err := CheckModel(d.Path); err != nil {
		return nil, fmt.Errorf("%w\n  %s", err, mismatchAdvice)
	}
	if mismatch := grid.describeMismatch(current, recorded); mismatch != "" {
		return nil, fmt.Errorf("%s holds a sweep %s\n  %s", d.Path, mismatch, mismatchAdvice)
	}
	return d, nil
}

// initialize writes origin.json if the directory is new or empty. If several processes
// race, exactly one succeeds, because a rename cannot replace a non-empty directory.
func (d *Dir) initialize(current origin) error {
	if err := os.MkdirAll(d.Path, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(d.Path)
	if err != nil || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !atomicfile.IsTemporary(e.Name()) }) {
		return err
	}
	staging, err := atomicfile.CreateDir(d.Path)
	if err != nil {
		return err
	}
	defer staging.Discard()
	if err := jsonfile.Write(filepath.Join(staging.Path, filepath.Base(originFile)), current); err != nil {
		return err
	}
	if err := staging.Commit(filepath.Join(d.Path, runsDir)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

var unsafeNameCharacters = regexp.MustCompile(`[^\pL\pN_]+`)

// GetDefaultPath returns results/NAME-sweep-ID, where ID is a digest of the program
// build and the points of grid.
func GetDefaultPath(grid *Grid) (string, error) {
	build, err := getProgramDigest()
	identity := fmt.Append(nil, build, grid.Keys)
	for _, p := range grid.points {
		identity = append(identity, p.digest...)
	}
	name := fmt.Sprintf("%.50s sweep %.4x", grid.Name, sha256.Sum256(identity))
	return filepath.Join("results", strings.Trim(unsafeNameCharacters.ReplaceAllString(name, "-"), "-")), err
}

// IsDir reports whether path is a sweep directory, complete or not.
func IsDir(path string) bool {
	return slices.ContainsFunc([]string{indexFile, originFile}, func(name string) bool {
		_, err := os.Stat(filepath.Join(path, name))
		return err == nil
	})
}

// CheckModel returns a [*scenarios.ModelError] if origin.json or sweep.json in the
// directory at path has another model version. It skips a file that it cannot read.
func CheckModel(path string) error {
	for _, name := range []string{originFile, indexFile} {
		var header stored.Header
		if stored.ReadHeader(filepath.Join(path, name), &header) != nil {
			continue
		}
		if err := header.CheckModel(path); err != nil {
			return err
		}
	}
	return nil
}
