package cli

import (
	"context"
	"fmt"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/dhtsim/dhtsim/cli/internal/terminal"
	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/monitor"
	"github.com/dhtsim/dhtsim/scenarios/sweep"
)

// maxFailuresShown limits the terminal output if many runs fail.
const maxFailuresShown = 20

// A sweepProgress is a [sweep.Observer] that updates the progress bar and the
// Prometheus metrics.
type sweepProgress struct {
	cmd     *cobra.Command
	flags   *sweepFlags
	grid    *sweep.Grid
	monitor *monitor.Monitor
	metrics *monitor.Sweep

	failureCount int // Dir.Run serializes the calls that use it

	mutex        sync.Mutex
	pendingCount int
	completed    float64 // finished runs plus the completed fractions of running ones
	bar          terminal.Progress
}

func newSweepProgress(cmd *cobra.Command, flags *sweepFlags, grid *sweep.Grid, m *monitor.Monitor) *sweepProgress {
	metrics := m.StartSweep(grid.ListKeyNames(), len(grid.ListRuns(flags.shard)))
	return &sweepProgress{cmd: cmd, flags: flags, grid: grid, monitor: m, metrics: metrics}
}

func (p *sweepProgress) ReportStart(pending []sweep.Run) {
	if !p.flags.useSlurm {
		enableHugePages(p.grid.EstimateMemory(pending))
	}
	p.bar.Clear() // of the previous round
	p.pendingCount = len(pending)
	p.completed = 0 // excludes the reused runs
	p.bar = terminal.NewProgress(os.Stderr, terminal.FormatCount(len(pending), "run"))
}

func (p *sweepProgress) ReportResult(run sweep.Run, results map[string]float64) {
	p.metrics.RecordResult(run.Point, p.grid.GetValues(run.Point), results)
	p.advanceBar(1)
}

func (p *sweepProgress) ReportFailure(run sweep.Run, err error) {
	p.metrics.RecordFailure()
	p.advanceBar(1)
	if p.failureCount++; p.failureCount <= maxFailuresShown {
		p.printLine(fmt.Sprintf("A run failed: %v\n  repeat it with: %s", err, p.flags.formatRunCommand(p.grid, run)))
	}
}

// advanceBar adds delta, in runs, to the progress.
func (p *sweepProgress) advanceBar(delta float64) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.completed += delta
	p.bar.Show(p.completed / float64(max(p.pendingCount, 1)))
}

// simulateRun runs scenario under the monitor, and counts its completed fraction while it runs.
func (p *sweepProgress) simulateRun(ctx context.Context, scenario *scenarios.Scenario) (world.Result, error) {
	counted := 0.0
	defer func() { p.advanceBar(-counted) }()
	return p.monitor.Run(ctx, scenario.WithPace(p.flags.monitoring.pace), func(w *world.World) {
		fraction := min(1, float64(scenario.Warmup+w.Now())/float64(scenario.Warmup+scenario.Duration))
		p.advanceBar(fraction - counted)
		counted = fraction
	})
}

// printLine clears the progress bar and writes line to standard error.
func (p *sweepProgress) printLine(line string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.bar.Clear()
	p.cmd.PrintErrln(terminal.Sanitize(line))
}
