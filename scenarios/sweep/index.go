package sweep

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/internal/stored"
	"github.com/dhtsim/dhtsim/scenarios/report"
)

// An index is the content of sweep.json: the grid that was last gathered, with the
// metadata that another build needs to read its records.
type index struct {
	stored.Header
	Name        string               `json:"name"`
	Description string               `json:"description"`
	DataFiles   []string             `json:"data_files,omitempty"`
	Scenario    string               `json:"scenario"` // of the first point
	SeedCount   int                  `json:"seeds"`
	Keys        []indexKey           `json:"keys"`
	Metrics     []stored.Declaration `json:"metrics"`
	Points      []string             `json:"points"`  // digests; the last key varies fastest
	Figures     []string             `json:"figures"` // paths of the default report's SVG files
}

type indexKey struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

func newIndex(g *Grid) *index {
	x := &index{
		Header: stored.NewHeader(), Name: g.Name, Description: g.Description, DataFiles: g.DataFiles, Scenario: g.firstScenario,
		SeedCount: g.SeedCount, Keys: []indexKey{}, Metrics: stored.EncodeMetrics(g.metrics),
	}
	for _, key := range g.Keys {
		x.Keys = append(x.Keys, indexKey(key))
	}
	for _, p := range g.points {
		x.Points = append(x.Points, p.digest)
	}
	return x
}

// readIndex reads and validates sweep.json in dir.
func readIndex(dir string) (*index, error) {
	x := new(index)
	path := filepath.Join(dir, indexFile)
	if err := stored.ReadJSON(path, &x.Header, x); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no finished sweep, as it has no %s; `dhtsim sweep` without --shard finishes one", dir, indexFile)
	} else if err != nil {
		return nil, err
	}
	if err := x.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return x, nil
}

// newReportSweep returns the sweep's metadata, without points.
func (x *index) newReportSweep() *report.Sweep {
	s := &report.Sweep{
		Name: x.Name, Description: x.Description, DataFiles: x.DataFiles, ProgramVersion: x.ProgramVersion, Model: x.Model,
		Scenario: x.Scenario, SeedCount: x.SeedCount, Metrics: stored.DecodeMetrics(x.Metrics, x.Model),
	}
	for _, key := range x.Keys {
		s.Keys = append(s.Keys, report.Key(key))
	}
	return s
}

var digestPattern = regexp.MustCompile(`^[0-9a-f]+$`)

func (x *index) validate() error {
	pointCount := 1.0
	for _, key := range x.Keys {
		pointCount *= float64(len(key.Values))
	}
	switch {
	case pointCount == 0 || pointCount != float64(len(x.Points)):
		return fmt.Errorf("points: found %d, but the keys have %.15g combinations", len(x.Points), pointCount)
	case x.SeedCount < 1 || pointCount*float64(x.SeedCount) > scenarios.MaxRuns:
		return fmt.Errorf("seeds: found %d, expected 1 to %d", x.SeedCount, scenarios.MaxRuns/len(x.Points))
	case slices.ContainsFunc(x.Points, func(digest string) bool { return !digestPattern.MatchString(digest) }):
		return errors.New("points: expected hexadecimal digests")
	}
	return nil
}

// Open reads the results of the grid that was last gathered in the directory at path,
// for any build and model version.
func Open(path string) (*report.Sweep, error) {
	x, err := readIndex(path)
	if err != nil {
		return nil, err
	}
	sweep, err := x.aggregateRecords(context.Background(), path, nil)
	if err == nil && len(sweep.Points) == 0 {
		return nil, fmt.Errorf("%s holds none of the sweep's runs", filepath.Join(path, runsDir))
	}
	return sweep, err
}
