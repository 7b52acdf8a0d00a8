package rundir

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/internal/atomicfile"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/sim"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func saveRun(t *testing.T, output OutputDir, run world.Result) (string, error) {
	t.Helper()
	source, err := scenarios.Load("lookups")
	requireNoError(t, err)
	scenario, err := source.Scenario()
	requireNoError(t, err)
	return output.Save(scenario, run)
}

func TestSave_ConcurrentRunsKeepBothResults(t *testing.T) {
	for _, exists := range []bool{false, true} {
		t.Chdir(t.TempDir())
		if exists {
			requireNoError(t, os.Mkdir("out", 0o777))
		}
		output, err := NewOutputDir("out", "")
		requireNoError(t, err)
		for i, expected := range []string{"out", "out-1"} {
			if path, err := saveRun(t, output, world.Result{Fingerprint: sim.Fingerprint(i)}); err != nil || path != expected {
				t.Fatalf("saved in %q, error %v; expected %q", path, err, expected)
			}
		}
		for i, path := range []string{"out", "out-1"} {
			saved, err := Open(path)
			requireNoError(t, err)
			if actual := saved.Result.Fingerprint; actual != sim.Fingerprint(i).String() {
				t.Errorf("%s has fingerprint %s, expected %d", path, actual, i)
			}
		}
	}
}

func TestSave_FailureLeavesNoFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	requireNoError(t, os.Mkdir("empty", 0o777))
	for _, path := range []string{"new", "empty"} {
		output, err := NewOutputDir(path, "")
		requireNoError(t, err)
		// The table's file name collides with series.csv, so the save fails midway.
		if _, err := saveRun(t, output, world.Result{Tables: []world.TableSnapshot{{Name: "series"}}}); err == nil {
			t.Error("a table overwrote series.csv")
		}
	}
	top, _ := filepath.Glob("*")
	nested, _ := filepath.Glob("*/*")
	if remaining := slices.Concat(top, nested); !slices.Equal(remaining, []string{"empty"}) {
		t.Errorf("found %v, expected only the empty directory", remaining)
	}
}

func TestSave_IgnoresStagingDirectoryOfKilledProcess(t *testing.T) {
	path := t.TempDir()
	abandoned, err := atomicfile.CreateDir(path)
	requireNoError(t, err)
	requireNoError(t, os.WriteFile(filepath.Join(abandoned.Path, seriesFile), nil, 0o666))
	output, err := NewOutputDir(path, "")
	requireNoError(t, err)
	if saved, err := saveRun(t, output, world.Result{}); err != nil || saved != path {
		t.Errorf("saved in %q, error %v; expected %q", saved, err, path)
	}
}
