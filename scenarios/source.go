package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
)

// A Source is a parsed scenario file that has not been validated.
type Source struct {
	document *setting.Document
	name     string // default of the name key
	kinds    []world.Kind
	migrated bool // from format version 1

	actionsAreValid bool // those of agents.external need not be validated again
}

// Load parses the scenario file with the given name or, if there is none, the built-in.
// The extra kinds of actor start after the built-in ones.
func Load(name string, extra ...world.Kind) (*Source, error) {
	info, err := os.Stat(name)
	if !errors.Is(err, fs.ErrNotExist) && (err != nil || !info.IsDir()) {
		document, err := setting.Open(name)
		if err != nil {
			return nil, cmp.Or(detectForeignConfig(name), err)
		}
		return newSource(document, trimDirectoryAndExtension(filepath.Base(name)), extra)
	}
	if err == nil && !slices.Contains(BuiltinNames(), name) {
		return nil, fmt.Errorf("%s is a directory; name a scenario file, such as %s", name, filepath.Join(name, "scenario.yaml"))
	}
	data, err := ReadBuiltin(name)
	if err != nil {
		return nil, fmt.Errorf("%s: no such file, and %w", name, err)
	}
	return Parse("built-in "+name, data, extra...)
}

// Parse is like [Load] for YAML in memory. Errors refer to it by name, and its paths are
// relative to the directory of name.
func Parse(name string, data []byte, extra ...world.Kind) (*Source, error) {
	document, err := setting.Parse(name, data)
	if err != nil {
		return nil, err
	}
	return newSource(document, trimDirectoryAndExtension(filepath.Base(name)), extra)
}

func newSource(document *setting.Document, name string, extra []world.Kind) (*Source, error) {
	kinds := BuiltinKinds()
	for _, kind := range extra {
		if slices.ContainsFunc(kinds, func(k world.Kind) bool { return k.Key == kind.Key }) {
			return nil, fmt.Errorf("two kinds of actor have the key %s", kind.Key)
		}
		kinds = append(kinds, kind)
	}
	document, migrated := migrateDocument(document)
	return &Source{document: document, name: name, kinds: kinds, migrated: migrated}, nil
}

// Scenario applies the overrides in order and validates the result. Any override
// removes the source's expect block, which was written for other settings.
func (s *Source) Scenario(overrides ...setting.Override) (*Scenario, error) {
	scenario, err := s.SweepPoint(overrides...)
	if err != nil {
		return nil, err
	}
	if err := scenario.Effects.Check(); err != nil {
		return nil, err
	}
	return scenario, nil
}

// SweepPoint is like [Source.Scenario], but accepts ineffective keys. The caller
// merges the Effects of all points, and checks those.
func (s *Source) SweepPoint(overrides ...setting.Override) (*Scenario, error) {
	overridden := *s
	var err error
	if len(overrides) > 0 {
		if overridden.document, err = s.document.WithoutKey("expect").WithOverrides(overrides...); err != nil {
			return nil, err
		}
	}
	scenario, _, err := overridden.buildScenario()
	if err != nil || !s.migrated {
		return scenario, err
	}
	return overridden.allowVersion1Keys(scenario)
}

// buildScenario reads the document into a scenario, and a configuration with new actors
// for one run.
func (s *Source) buildScenario() (*Scenario, world.Config, error) {
	var scenario *Scenario
	var config world.Config
	resolved, err := s.document.Resolve(func(top *setting.Section) { scenario, config = s.readScenario(top) })
	if err != nil {
		return nil, world.Config{}, err
	}
	scenario.Resolved = resolved
	scenario.Effects.Merge(resolved.Effects)
	if scenario.allowsIneffective {
		clear(scenario.Effects)
	}
	return scenario, config, nil
}

// ListMissingActors returns the keys of the blocks that no kind of actor reads. In a stored
// scenario, which has no misspellings, they are the actors of an extension.
func (s *Source) ListMissingActors() []string {
	keys := setting.DescribeKeys(func(top *setting.Section) { s.readScenario(top) })
	return s.document.WithoutKey("expect").ListUndeclaredBlocks(keys)
}

// DescribeKeys returns the declaration of every scenario key, including those of the extra
// kinds.
func DescribeKeys(extra ...world.Kind) []setting.Key {
	source := Source{kinds: append(BuiltinKinds(), extra...)}
	return setting.DescribeKeys(func(top *setting.Section) { source.readScenario(top) })
}
