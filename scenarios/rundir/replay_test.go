package rundir

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/dht/world"
)

func TestCompare_DetectsChangedTableAndAcceptsResavedOne(t *testing.T) {
	run := world.Result{Tables: []world.TableSnapshot{{Name: "items", Columns: []string{"id", "name", "cost"}, Rows: [][]string{{"0", "=2+2", "-1.125"}, {"1", "b", ""}}}}}
	output, err := NewOutputDir(t.TempDir(), "")
	requireNoError(t, err)
	path, err := saveRun(t, output, run)
	requireNoError(t, err)
	dir, err := Open(path)
	requireNoError(t, err)
	replay, err := dir.LoadReplay()
	requireNoError(t, err)
	file := filepath.Join(path, "items.csv")
	const original = "id,name,cost\n0,'=2+2,-1.125\n1,b,\n"
	if data, _ := os.ReadFile(file); string(data) != original {
		t.Errorf("items.csv is %q, expected %q", data, original)
	}
	assertDifference := func(expected string) {
		t.Helper()
		difference, err := replay.Compare(run)
		if err != nil || (difference == nil) != (expected == "") || difference != nil && !strings.HasSuffix(difference.String(), "in items.csv: "+expected) {
			t.Errorf("difference %v, error %v; expected %q", difference, err, expected)
		}
	}
	for text, expected := range map[string]string{
		original: "",
		"\uFEFFID;Cost;Name\r\n0;-1,125;'=2+2\r\n1;;b\r\n": "",
		"id,name,cost\n0,'=2+3,-1.125\n1,b,\n":             "name on line 2 was =2+3 and is now =2+2",
		"id,name,cost\n0,'=2+2,-1.125\n1,b,7\n":            "cost on line 3 was 7 and is now missing",
		"id,name,cost\n0,'=2+2,-1.125\n":                   "the row count was 1 and is now 2",
		original + "2,c,\n":                                "the row count was 3 and is now 2",
		"id,name\n0,'=2+2\n1,b\n":                          "column cost was missing and is now present",
	} {
		requireNoError(t, os.WriteFile(file, []byte(text), 0o666))
		assertDifference(expected)
	}
	requireNoError(t, os.Remove(file))
	assertDifference("the file was missing and is now present")
	replay.Result.ProgramVersion = "v0.0.1" // which may not have had the table
	assertDifference("")

	replay.Result.Metrics["lookup_exact_ratio"] = 0
	if difference, err := replay.Compare(run); err != nil || difference == nil || difference.Field != "lookup_exact_ratio" {
		t.Errorf("difference %v, error %v; expected one for a recorded metric that now has no value", difference, err)
	}
}
