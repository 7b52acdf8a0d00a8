package solve

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/internal/table"
)

// Pheromone holds the frequency, from 0 to 1, with which earlier searches used each
// option and resource. It is keyed by id, so it transfers to other problems with
// the same ids. The zero value is untrained.
type Pheromone struct {
	Searches  int                `json:"searches"`
	Options   map[string]float64 `json:"options"` // by "CHOICE/FIRST STEP"
	Resources map[string]float64 `json:"resources"`
}

// pheromoneVersion is the format version that is written. All earlier versions must
// remain readable.
const pheromoneVersion = 1

type pheromoneFile struct {
	Version int `json:"version"`
	Pheromone
}

// Encode returns the text of a pheromone file.
func (p Pheromone) Encode() ([]byte, error) {
	data, err := json.MarshalIndent(pheromoneFile{pheromoneVersion, p}, "", "  ")
	return append(data, '\n'), err
}

// ParsePheromone decodes a pheromone file. Errors start with name.
func ParsePheromone(name string, data []byte) (Pheromone, error) {
	text, err := table.DecodeText(data)
	if err != nil {
		return Pheromone{}, fmt.Errorf("%s: %w", name, err)
	}
	var header struct{ Version int }
	if err := json.Unmarshal([]byte(text), &header); err != nil {
		return Pheromone{}, wrapJSONError(name, text, err)
	}
	if header.Version > pheromoneVersion {
		return Pheromone{}, fmt.Errorf("%s has pheromone format %d, and this dhtsim reads up to %d; upgrade it", name, header.Version, pheromoneVersion)
	}
	var file pheromoneFile
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		return Pheromone{}, wrapJSONError(name, text, err)
	}
	if file.Version < 1 || file.Searches < 1 || file.Searches > math.MaxInt32 {
		return Pheromone{}, fmt.Errorf("%s: not a pheromone file: expected a version and a number of searches, each from 1", name)
	}
	if err := checkLevels(text); err != nil {
		return Pheromone{}, fmt.Errorf("%s: %w", name, err)
	}
	return file.Pheromone, nil
}

// checkLevels validates the levels in text. It decodes pointers to distinguish null from 0.
func checkLevels(text string) error {
	var file struct{ Options, Resources map[string]*float64 }
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return err
	}
	for _, levels := range []map[string]*float64{file.Options, file.Resources} {
		for _, id := range slices.Sorted(maps.Keys(levels)) {
			if level := levels[id]; level == nil {
				return fmt.Errorf("%.200q has no level, expected one from 0 to 1", id)
			} else if *level < 0 || *level > 1 {
				return fmt.Errorf("%.200q has the level %g, expected one from 0 to 1", id, *level)
			}
		}
	}
	return nil
}

func wrapJSONError(name, text string, err error) error {
	formatPosition := func(offset int64) string { return fmt.Sprint(name, ":", 1+strings.Count(text[:offset], "\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s: not a pheromone file: %w", formatPosition(syntax.Offset), err)
	}
	if typeErr, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: not a pheromone file: unexpected %.60s", formatPosition(typeErr.Offset), typeErr.Value)
	}
	return fmt.Errorf("%s: not a pheromone file: %.200s", name, strings.TrimPrefix(err.Error(), "json: "))
}
