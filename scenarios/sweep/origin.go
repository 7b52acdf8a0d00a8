package sweep

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/dhtsim/dhtsim/scenarios/internal/stored"
	"github.com/dhtsim/dhtsim/setting"
)

// An origin is the content of origin.json, which is written once. It identifies the
// program and the scenario whose runs a directory contains.
type origin struct {
	stored.Header
	Build string `json:"build"` // SHA-256 of the executable

	// The first point of the first grid. A later grid has the same scenario if applying
	// Settings to it gives Digest.
	Settings map[string]string `json:"settings"`
	Digest   string            `json:"digest"`
	Scenario string            `json:"scenario"`
}

func newOrigin(grid *Grid) (origin, error) {
	build, err := getProgramDigest()
	o := origin{Header: stored.NewHeader(), Build: build, Settings: map[string]string{}, Digest: grid.points[0].digest, Scenario: grid.firstScenario}
	for _, key := range grid.Keys {
		o.Settings[key.Name] = key.Values[0]
	}
	return o, err
}

var getProgramDigest = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	program, err := os.Open(path)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, program)
	return fmt.Sprintf("%x", hash.Sum(nil)), errors.Join(err, program.Close())
})

// describeMismatch returns why g cannot resume the recorded sweep, as a phrase that
// follows "a sweep", or "" if it can. current is the origin of g.
func (g *Grid) describeMismatch(current, recorded origin) string {
	switch {
	case current.Build != recorded.Build:
		return fmt.Sprintf("by another build of the program (dhtsim %s, build %.12s; this is %s, build %.12s)", recorded.ProgramVersion, recorded.Build, current.ProgramVersion, current.Build)
	case current.formatKeys() != recorded.formatKeys():
		return fmt.Sprintf("that varies other keys (%s; this one varies %s)", recorded.formatKeys(), current.formatKeys())
	case slices.ContainsFunc(g.points, func(p point) bool { return p.digest == recorded.Digest }):
		return ""
	}
	var overrides []setting.Override
	for _, key := range g.Keys {
		assignment := key.Name + "=" + recorded.Settings[key.Name]
		override, err := setting.ParseOverride(assignment, assignment)
		if err != nil {
			return "whose origin.json is invalid: " + err.Error()
		}
		overrides = append(overrides, override)
	}
	scenario, err := g.loadScenario(overrides, 1)
	switch {
	case err != nil:
		return "of another scenario, whose first point is invalid in this one: " + err.Error()
	case g.computeDigest(scenario) != recorded.Digest:
		return "of another scenario: " + describeFirstDifference(stripDescription(recorded.Scenario), stripDescription(string(scenario.Resolved.YAML())))
	}
	return ""
}

func (o origin) formatKeys() string {
	return cmp.Or(strings.Join(slices.Sorted(maps.Keys(o.Settings)), ", "), "none")
}

// describeFirstDifference quotes the first differing line of two scenarios in YAML
// whose digests differ.
func describeFirstDifference(recorded, current string) string {
	recordedLines := strings.Split(recorded, "\n")
	currentLines := strings.Split(current, "\n")
	for i := range min(len(recordedLines), len(currentLines)) {
		if recordedLines[i] != currentLines[i] {
			return fmt.Sprintf("it has %.80q where this one has %.80q", strings.TrimSpace(recordedLines[i]), strings.TrimSpace(currentLines[i]))
		}
	}
	return "a data file has changed"
}
