//go:build !race

package cli

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/setting"
)

// A leakingActor retains 1 KiB for each simulated second, and has no memory estimate.
type leakingActor struct{ blocks [][]byte }

func (a *leakingActor) Start(w *world.World) {
	var timer *world.Timer
	timer = w.NewTimer(func() {
		a.blocks = append(a.blocks, make([]byte, 1<<10))
		if len(a.blocks)%1000 == 0 {
			time.Sleep(5 * time.Millisecond) // limits the allocation rate to that of a real run
		}
		timer.Set(w.Now() + time.Second)
	})
	timer.Set(0)
}

func TestRun_StopsWithPartialResultBeforeMemoryRunsOut(t *testing.T) {
	const directoryVariable = "DHTSIM_TEST_LEAK_DIRECTORY"
	if directory := os.Getenv(directoryVariable); directory != "" {
		os.Args = []string{"dhtsim", "run", "lookups", "--set", "workload={leak: {}}", "--set", "duration=30d", "--out", directory}
		Main(world.Kind{Key: "workload.leak", Read: func(*setting.Section, *world.Config) world.Actor { return new(leakingActor) }})
		return
	}
	directory := filepath.Join(t.TempDir(), "run")
	cmd := exec.Command("sh", "-c", `ulimit -d 400000 && exec "$0" -test.run "$1"`, os.Args[0], t.Name())
	cmd.Env = append(os.Environ(), directoryVariable+"="+directory)
	output, _ := cmd.CombinedOutput() // the exit status is checked below
	if cmd.ProcessState.ExitCode() != exitFailed || !bytes.Contains(output, []byte("stopped for lack of memory")) {
		t.Fatalf("%v, expected status 1 and an error about memory:\n%.2000s", cmd.ProcessState, output)
	}
	if _, err := os.Stat(filepath.Join(directory, "result.json")); err != nil {
		t.Error(err)
	}
}
