package solve

import (
	"errors"
	"fmt"
	"os"

	"github.com/dhtsim/dhtsim/internal/atomicfile"
	"github.com/dhtsim/dhtsim/internal/table"
)

const maxPheromoneMiB = 16 // enough for the maximum number of resources with the longest ids

// ReadPheromone reads a pheromone file.
func ReadPheromone(path string) (Pheromone, error) {
	data, err := table.ReadFile(path, maxPheromoneMiB<<20)
	if err != nil {
		return Pheromone{}, err
	}
	return ParsePheromone(path, data)
}

// CheckPheromonePath returns an error if [Pheromone.Save] could not write to path.
func CheckPheromonePath(path string) error {
	if err := checkReplaceable(path); err != nil {
		return err
	}
	file, err := atomicfile.Replace(path, 0o666)
	if err == nil {
		file.Discard()
	}
	return wrapSaveError(path, errors.Unwrap(err))
}

// Save writes a pheromone file atomically. It replaces an earlier pheromone file,
// but no other kind of file.
func (p Pheromone) Save(path string) error {
	if err := checkReplaceable(path); err != nil {
		return err
	}
	data, err := p.Encode()
	if err != nil {
		return wrapSaveError(path, err)
	}
	return wrapSaveError(path, errors.Unwrap(atomicfile.WriteFile(path, data, 0o666)))
}

// checkReplaceable returns an error if path exists and is neither empty nor a pheromone file.
func checkReplaceable(path string) error {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > 0 && !isPheromoneFile(path)) {
		return wrapSaveError(path, errors.New("it is not a pheromone file that this dhtsim can read, so it is not replaced"))
	}
	return nil
}

func isPheromoneFile(path string) bool {
	_, err := ReadPheromone(path)
	return err == nil
}

func wrapSaveError(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot save the pheromone in %s: %w", path, err)
}
