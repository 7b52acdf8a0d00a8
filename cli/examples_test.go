package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/internal/testenv"
)

// Each example is a separate module, so it can use only the exported API.
func TestExamples_RunReplayAndSweep(t *testing.T) {
	goTool := testenv.RequireProgram(t, "go")
	for example, expectedRuns := range map[string]int{"liar": 9, "impatient": 12, "recursive": 4, "chord": 4, "outages": 4} {
		t.Run(example, func(t *testing.T) {
			out := t.TempDir()
			program := filepath.Join(out, example)
			for _, args := range [][]string{
				{goTool, "build", "-buildvcs=false", "-o", program, "."},
				{program, "run", "scenario.yaml", "--out", filepath.Join(out, "run")},
				{program, "replay", filepath.Join(out, "run")},
				{program, "sweep", "scenario.yaml", "--out", filepath.Join(out, "sweep")},
			} {
				cmd := exec.Command(args[0], args[1:]...)
				cmd.Dir = filepath.Join("..", "examples", example)
				if output, err := cmd.CombinedOutput(); err != nil {
					t.Fatalf("%v: %v\n%s", args, err, output)
				}
			}
			table, err := os.ReadFile(filepath.Join(out, "sweep", "runs.csv"))
			if rowCount := strings.Count(string(table), "\n") - 1; err != nil || rowCount != expectedRuns {
				t.Errorf("the sweep has %d runs, expected %d (%v)", rowCount, expectedRuns, err)
			}
		})
	}
}

// The examples of the first release must keep compiling without changes.
func TestReleasedExamples_CompileAndRun(t *testing.T) {
	goTool := testenv.RequireProgram(t, "go")
	for _, example := range []string{"liar", "impatient"} {
		out := t.TempDir()
		overlay := filepath.Join(out, "overlay.json")
		if err := os.WriteFile(overlay, []byte(`{"Replace": {"main.go": "testdata/released_main.go.txt"}}`), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command(goTool, "run", "-buildvcs=false", "-overlay", overlay, ".", "run", "scenario.yaml", "--out", filepath.Join(out, "run"))
		cmd.Dir = filepath.Join("..", "examples", example)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", example, err, output)
		}
	}
}
