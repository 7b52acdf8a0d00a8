package sweep

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/dhtsim/dhtsim/dht/world"
	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/report"
	"github.com/dhtsim/dhtsim/scenarios/report/chart"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

const lossVariation = "network.loss=0,0.2"

func readTable(t *testing.T, dir, name string) []map[string]string {
	t.Helper()
	lines := must(csv.NewReader(bytes.NewReader(must(os.ReadFile(filepath.Join(dir, name)))(t))).ReadAll())(t)
	var rows []map[string]string
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, cell := range line {
			row[lines[0][i]] = cell
		}
		rows = append(rows, row)
	}
	return rows
}

func readAllFiles(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all[path] = string(must(os.ReadFile(filepath.Join(dir, path)))(t))
		}
		return err
	})
	return must(all, err)(t)
}

// runSingle runs the settings of row with seed, outside a sweep.
func runSingle(t *testing.T, row map[string]string, seed string, keys ...string) world.Result {
	t.Helper()
	overrides := []setting.Override{setting.SetKey("seed", seed)}
	for _, key := range keys {
		overrides = append(overrides, must(setting.ParseOverride(key, key+"="+row[key]))(t))
	}
	scenario := must(must(scenarios.Parse("tiny.yaml", []byte(tinyScenario)))(t).Scenario(overrides...))(t)
	return must(scenario.Run(t.Context(), nil))(t)
}

// assertEstimate checks the mean and interval of four values in row. 3.182446 is the
// tabulated quantile of Student's t for 3 degrees of freedom.
func assertEstimate(t *testing.T, row map[string]string, name string, values []float64) {
	t.Helper()
	mean, deviation := stat.MeanStdDev(values, nil)
	for column, expected := range map[string]float64{name: mean, name + "_ci95": 3.182446 * deviation / 2} {
		if actual := must(strconv.ParseFloat(row[column], 64))(t); math.Abs(actual-expected) > 1e-6*expected+1e-12 {
			t.Errorf("%s is %v, expected %v from %v", column, actual, expected, values)
		}
	}
}

func TestTables_MatchSingleRuns(t *testing.T) {
	dir := t.TempDir()
	keys := []string{"churn", "network.loss"}
	runAndGather(t, openTestDir(t, dir, newTestGrid(t, tinyScenario, 4, nil, "churn=null,{model: weibull, mean_session: 2m}", lossVariation)), 2)
	runs := readTable(t, dir, "runs.csv")
	summary := readTable(t, dir, "summary.csv")
	curves := readTable(t, dir, "curves.csv")
	if len(runs) != 16 || len(summary) != 4 || len(curves) != 4*120 {
		t.Fatalf("got %d, %d and %d rows", len(runs), len(summary), len(curves))
	}
	for p, point := range summary {
		results := map[string][]float64{}
		traffic := make([][]float64, 120)
		for i, row := range runs[4*p:][:4] {
			result := runSingle(t, point, strconv.Itoa(i+1), keys...)
			if row["fingerprint"] != result.Fingerprint.String() || row["seed"] != strconv.Itoa(i+1) || row["churn"] != point["churn"] {
				t.Errorf("got %v, expected seed %d of %v with fingerprint %v", row, i+1, point, result.Fingerprint)
			}
			for _, m := range result.Metrics {
				if results[m.Name] = append(results[m.Name], m.Value); row[m.Name] != metric.Format(m.Value) {
					t.Errorf("%s is %s, expected %v", m.Name, row[m.Name], m.Value)
				}
			}
			at := slices.IndexFunc(result.Series.Columns, func(c metric.Column) bool { return c.Name == "messages_total" })
			for row, value := range result.Series.Columns[at].Values {
				traffic[row] = append(traffic[row], value)
			}
		}
		for name, values := range results {
			assertEstimate(t, point, name, values)
		}
		for row, values := range traffic {
			assertEstimate(t, curves[120*p+row], "messages_total", values)
		}
	}
}

func TestTables_MissingValueIsEmptyCell(t *testing.T) {
	dir := t.TempDir()
	runAndGather(t, openTestDir(t, dir, newTestGrid(t, tinyScenario, 1, nil, "workload=null,{lookups: {count: 3}}")), 1)
	rows := readTable(t, dir, "summary.csv")
	actual := []string{rows[0]["lookups_total"], rows[1]["lookups_total"], rows[1]["lookups_total_ci95"], readTable(t, dir, "runs.csv")[0]["lookups_total"]}
	if expected := []string{"", "3", "", ""}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestAccumulator_IsAccurateForLargeValues(t *testing.T) {
	var s accumulator
	for _, value := range []float64{1e15 + 1, math.NaN(), 1e15 + 3, math.Inf(1)} {
		s.add(value)
	}
	if e := s.computeEstimate(); e.Mean != 1e15+2 || math.Abs(e.CI95-12.7062) > 1e-4 {
		t.Errorf("got %v, expected 1e15 + 2 ± 12.7062", e)
	}
}

func TestRun_FilesAreIndependentOfJobsShardsAndResumes(t *testing.T) {
	g := newTestGrid(t, tinyScenario, 3, nil, lossVariation)
	baseline := t.TempDir()
	runAndGather(t, openTestDir(t, baseline, g), 1)
	for name, prepare := range map[string]func(dir string) (expectedRunCount int){
		"jobs": func(string) int { return 6 },
		"extended": func(dir string) int {
			runAndGather(t, openTestDir(t, dir, newTestGrid(t, tinyScenario, 2, nil, "network.loss=0")), 1)
			return 4
		},
		"shards": func(dir string) int {
			for i := range 4 {
				must(openTestDir(t, dir, g).Run(t.Context(), Options{Shard: Shard{i + 1, 4}}))(t)
			}
			return 0
		},
		"corrupted": func(dir string) int {
			f := openTestDir(t, dir, g)
			runAndGather(t, f, 1)
			getPath := func(seed int) string { return filepath.Join(dir, runsDir, f.getRecordName(Run{1, seed})) }
			stagingDir := filepath.Join(dir, ".dhtsim-gathering")
			return must(3, errors.Join(os.Truncate(getPath(1), 0), os.Truncate(getPath(2), 500), os.Truncate(getPath(3), 1<<20),
				os.Mkdir(stagingDir, 0o777), os.WriteFile(filepath.Join(stagingDir, "half.csv"), nil, 0o666)))(t)
		},
	} {
		dir := t.TempDir()
		expectedRunCount := prepare(dir)
		if _, executed := runAndGather(t, openTestDir(t, dir, g), 4); executed != expectedRunCount {
			t.Errorf("%s: executed %d runs, expected %d", name, executed, expectedRunCount)
		}
		if !maps.Equal(readAllFiles(t, dir), readAllFiles(t, baseline)) {
			t.Errorf("%s: the files differ", name)
		}
	}
}

// In the simulated results, only odd seeds have a value for the metric.
func TestTables_CountRunsWithValue(t *testing.T) {
	d := openTestDir(t, t.TempDir(), newTestGrid(t, tinyScenario, 5, nil))
	const name = "lookup_exact_ratio"
	simulate := func(_ context.Context, s *scenarios.Scenario) (result world.Result, err error) {
		column := metric.Column{Metric: &metric.Metric{Name: name}, Values: []float64{math.NaN(), math.NaN()}}
		if s.Seed%2 == 1 {
			column.Values[1] = float64(s.Seed) / 10
			result.Metrics = []metric.Sample{{Metric: column.Metric, Value: column.Values[1]}}
		}
		result.Series = metric.Series{Times: []time.Duration{time.Second, time.Minute}, Columns: []metric.Column{column}}
		return result, nil
	}
	results := must(d.Run(t.Context(), Options{Executor: LocalExecutor{Simulate: simulate}}))(t).Results
	summary := readTable(t, d.Path, "summary.csv")[0]
	curves := readTable(t, d.Path, "curves.csv")
	actual := []string{summary["runs"], summary[name], summary[name+"_runs"], summary["lookups_total_runs"], curves[0][name], curves[0][name+"_runs"], curves[1][name+"_runs"]}
	if expected := []string{"5", "0.3", "3", "0", "", "0", "3"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
	if cell := results.BuildMeansTable().Rows[0][0]; !strings.HasSuffix(cell, "(3 of 5 runs)") {
		t.Errorf("the report's cell is %q, expected the run count 3 of 5", cell)
	}
}

func TestGather_RemovesOnlyOutdatedFigures(t *testing.T) {
	dir := t.TempDir()
	gather := func(dir, variation string) []string {
		runAndGather(t, openTestDir(t, dir, newTestGrid(t, tinyScenario, 1, nil, variation)), 1)
		return must(fs.Glob(os.DirFS(dir), "figures/*"))(t)
	}
	const (
		first    = "workload=null,{lookups: {count: 3}}"
		second   = "workload=null,{}"
		userFile = "figures/messages_total_by_workload_v2.pdf"
	)
	gather(dir, first)
	page, _, err := report.ComposePage(must(Open(dir))(t), report.Selection{Metrics: []string{"bytes_total", "nodes_online"}})
	must(0, errors.Join(err, report.Export(dir, page, len(page.Figures), chart.PDF), os.WriteFile(filepath.Join(dir, userFile), nil, 0o666)))(t)
	if files := gather(dir, first); !slices.Contains(files, "figures/bytes_total_by_workload.pdf") {
		t.Errorf("got %v, expected the PDF files of unchanged results to remain", files)
	}
	expected := slices.Sorted(slices.Values(append(gather(t.TempDir(), second), userFile)))
	if actual := gather(dir, second); !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

func TestOpenOrCreate_AcceptsOnlySameScenarioAndKeys(t *testing.T) {
	dir := t.TempDir()
	openTestDir(t, dir, newTestGrid(t, tinyScenario, 2, nil, lossVariation, "dht.k=8"))
	for _, c := range []struct {
		grid     *Grid
		expected string // in the error
	}{
		{newTestGrid(t, tinyScenario, 5, nil, "dht.k=9,10", "network.loss=50%"), ""},
		{newTestGrid(t, "# New words\ndescription: Words\nseed: 9\nwarmup: 0h\nsweep: {seeds: 7}"+tinyScenario, 0, nil, lossVariation, "dht.k=4"), ""},
		{newTestGrid(t, tinyScenario, 2, []string{"network.nodes=11"}, lossVariation, "dht.k=8"), `it has "nodes: 10" where this one has "nodes: 11"`},
		{newTestGrid(t, tinyScenario, 2, nil, lossVariation), "varies other keys (dht.k, network.loss; this one varies network.loss)"},
	} {
		if _, err := OpenOrCreate(dir, c.grid); (err == nil) != (c.expected == "") || err != nil && !strings.Contains(err.Error(), c.expected) {
			t.Errorf("got error %v, expected %q", err, c.expected)
		}
	}
}

func TestRun_MemoryLimitsConcurrency(t *testing.T) {
	g := newTestGrid(t, tinyScenario, 8, nil)
	required := g.points[0].memoryBytes
	for memory, expected := range map[int64]int32{required: 1, 4 * required: 3, 100 * required: 5} {
		synctest.Test(t, func(t *testing.T) {
			var started atomic.Int32
			wait := func(context.Context, *scenarios.Scenario) (world.Result, error) {
				started.Add(1)
				time.Sleep(time.Hour)
				return world.Result{}, nil
			}
			f := openTestDir(t, t.TempDir(), g)
			done := make(chan error)
			go func() {
				done <- LocalExecutor{5, memory, wait}.Execute(t.Context(), f, g.ListRuns(Shard{}), new(runCounter))
			}()
			synctest.Wait()
			concurrent := started.Load()
			if err := <-done; concurrent != expected || err != nil || started.Load() != 8 {
				t.Errorf("%d of %d concurrent runs and error %v, expected %d of 8", concurrent, started.Load(), err, expected)
			}
		})
	}
	if runs := g.ListRuns(Shard{}); (LocalExecutor{MemoryBytes: required}).CheckMemory(g, runs) != nil || !errors.Is(LocalExecutor{MemoryBytes: required - 1}.CheckMemory(g, runs), ErrInsufficientMemory) {
		t.Errorf("expected a run to fit in exactly %d bytes", required)
	}
}

func TestRun_StopsOnFullDiskAndResumes(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	f := openTestDir(t, t.TempDir(), newTestGrid(t, tinyScenario, 4, nil))
	third := filepath.Join(f.Path, runsDir, f.getRecordName(Run{0, 3}))
	if err := os.Symlink("/dev/full", third); err != nil {
		t.Fatal(err)
	}
	counter := new(runCounter)
	err := LocalExecutor{MaxJobs: 1}.Execute(t.Context(), f, f.Grid.ListRuns(Shard{}), counter)
	if err == nil || !strings.Contains(err.Error(), "no space left") || counter.resultCount != 2 {
		t.Fatalf("got error %v after %d runs, expected a full disk after 2", err, counter.resultCount)
	}
	if _, executed := runAndGather(t, must(f, os.Remove(third))(t), 1); executed != 2 {
		t.Errorf("resumed with %d runs, expected 2", executed)
	}
}
