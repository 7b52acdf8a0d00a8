package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/dhtsim/dhtsim/cli/internal/terminal"
	"github.com/dhtsim/dhtsim/internal/shell"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/report"
	"github.com/dhtsim/dhtsim/scenarios/sweep"
)

// A sweepOutput is the output of sweep --json. For a shard it counts only the shard's
// runs, and has no points.
type sweepOutput struct {
	Version         int                    `json:"version"`
	Model           int                    `json:"model"`
	ProgramVersion  string                 `json:"dhtsim"`
	Name            string                 `json:"name"`
	Path            string                 `json:"folder"`
	SeedCount       int                    `json:"seeds"`
	PlannedCount    int                    `json:"runs"`
	ExecutedCount   int                    `json:"ran"`
	ReusedCount     int                    `json:"reused"`
	Failures        []sweepFailureOutput   `json:"failed"`
	UnmetPrecisions []sweep.UnmetPrecision `json:"unmet_precisions,omitempty"`
	Points          []sweepPointOutput     `json:"points,omitempty"`
}

type sweepFailureOutput struct {
	Error   string `json:"error"`
	Command string `json:"command"`
}

// A sweepPointOutput is one row of summary.csv, with its row of differences.csv.
type sweepPointOutput struct {
	Settings    map[string]string  `json:"settings"`
	RunCount    int                `json:"runs"`
	Metrics     map[string]float64 `json:"metrics"`
	Differences map[string]float64 `json:"differences,omitempty"`
}

func (f *sweepFlags) newOutput(dir *sweep.Dir, outcome sweep.Outcome) sweepOutput {
	output := sweepOutput{
		Version: 1, Model: scenarios.ModelVersion, ProgramVersion: scenarios.GetProgramVersion(),
		Name: dir.Grid.Name, Path: dir.Path, SeedCount: outcome.SeedCount, UnmetPrecisions: outcome.UnmetPrecisions,
		PlannedCount: outcome.PlannedCount, ExecutedCount: outcome.ExecutedCount, ReusedCount: outcome.ReusedCount,
		Failures: []sweepFailureOutput{},
	}
	for _, failure := range outcome.Failures {
		output.Failures = append(output.Failures, sweepFailureOutput{Error: failure.Err.Error(), Command: f.formatRunCommand(dir.Grid, failure.Run)})
	}
	if outcome.Results != nil {
		for _, point := range outcome.Results.Points {
			output.Points = append(output.Points, newSweepPointOutput(outcome.Results.Keys, point))
		}
	}
	return output
}

func newSweepPointOutput(keys []report.Key, point report.Point) sweepPointOutput {
	output := sweepPointOutput{Settings: map[string]string{}, RunCount: point.RunCount, Metrics: flattenEstimates(point.Results), Differences: flattenEstimates(point.Differences)}
	for i, key := range keys {
		output.Settings[key.Name] = point.Values[i]
	}
	return output
}

// flattenEstimates returns the cells of estimates by their column names in summary.csv.
func flattenEstimates(estimates map[string]report.Estimate) map[string]float64 {
	cells := map[string]float64{}
	for name, estimate := range estimates {
		cells[name] = estimate.Mean
		cells[name+sweep.RunCountSuffix] = float64(estimate.RunCount)
		if !math.IsNaN(estimate.CI95) {
			cells[name+sweep.IntervalSuffix] = estimate.CI95
		}
	}
	return cells
}

// formatRunCommand returns the shell command that repeats run.
func (f *sweepFlags) formatRunCommand(grid *sweep.Grid, run sweep.Run) string {
	return shell.Join(append([]string{os.Args[0], "run", f.scenarioName}, grid.FormatRunFlags(run)...)...)
}

func (f *sweepFlags) formatOutcome(dir *sweep.Dir, outcome sweep.Outcome, elapsed time.Duration) string {
	text := fmt.Sprintf("Did %s in %.2f s", terminal.FormatCount(outcome.ExecutedCount, "run"), elapsed.Seconds())
	if outcome.ReusedCount > 0 {
		text += ", and reused " + terminal.FormatCount(outcome.ReusedCount, "run")
	}
	switch path := terminal.Sanitize(dir.Path); {
	case f.shardText != "":
		text += fmt.Sprintf("\nSaved shard %s in %s; the command without --shard gathers the results", f.shardText, path)
	case outcome.Results != nil:
		text = terminal.RenderSweepTable(outcome.Results, terminal.DetectStyle(os.Stdout)) + text
		text += fmt.Sprintf("\nSaved in %s: report.html, summary.csv, runs.csv, curves.csv, differences.csv", path)
	}
	for _, unmet := range outcome.UnmetPrecisions {
		reason := "too few runs have a value"
		if unmet.WidestInterval != nil {
			reason = fmt.Sprintf("the widest interval is %.3g", *unmet.WidestInterval)
		}
		text += fmt.Sprintf("\n--precision %s=%g is not met with %s: %s; a higher --seeds continues", unmet.Metric, unmet.Width, terminal.FormatCount(outcome.SeedCount, "seed"), reason)
	}
	return text + "\n"
}

// wrapSweepError adds the number of stored runs to the error that aborted a sweep.
func wrapSweepError(cause error, dir *sweep.Dir, outcome sweep.Outcome) error {
	state := fmt.Sprintf("%s holds %d of %s, and the same command resumes the sweep", dir.Path, outcome.ExecutedCount+outcome.ReusedCount, terminal.FormatCount(outcome.PlannedCount, "run"))
	if errors.Is(cause, context.Canceled) {
		return errors.New("stopped; " + state)
	}
	return fmt.Errorf("%w\n  %s", cause, state)
}

// checkSweepFailures returns an error if a run failed.
func checkSweepFailures(outcome sweep.Outcome) error {
	if len(outcome.Failures) == 0 {
		return nil
	}
	err := fmt.Errorf("%d of %s failed; the results exclude failed runs, and the same command retries them", len(outcome.Failures), terminal.FormatCount(outcome.PlannedCount, "run"))
	if len(outcome.Failures) > maxFailuresShown {
		return fmt.Errorf("%w; --json lists every failure", err)
	}
	return err
}
