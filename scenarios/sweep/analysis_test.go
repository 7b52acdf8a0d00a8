package sweep

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/dhtsim/dhtsim/sim/metric"
)

func TestDifferences_MatchPairedRuns(t *testing.T) {
	dir := t.TempDir()
	runAndGather(t, openTestDir(t, dir, newTestGrid(t, tinyScenario, 4, nil, "network.loss=0,0.2,0.4")), 2)
	const name = "lookup_messages_mean"
	runs := readTable(t, dir, "runs.csv")
	rows := readTable(t, dir, "differences.csv")
	if len(rows) != 2 || rows[0]["network.loss"] != "0.2" {
		t.Fatalf("got %v, expected a row for each point but the first", rows)
	}
	for i, row := range rows {
		differences := make([]float64, 4)
		for seed := range differences {
			differences[seed] = must(strconv.ParseFloat(runs[4*(i+1)+seed][name], 64))(t) - must(strconv.ParseFloat(runs[seed][name], 64))(t)
		}
		mean, deviation := stat.MeanStdDev(differences, nil)
		for column, expected := range map[string]float64{name: mean, name + IntervalSuffix: 3.182446 * deviation / 2} {
			if actual := must(strconv.ParseFloat(row[column], 64))(t); !(math.Abs(actual/expected-1) < 1e-6) {
				t.Errorf("%s is %v, expected %v from %v", column, actual, expected, differences)
			}
		}
	}
}

func TestQuantiles_PoolTheRuns(t *testing.T) {
	// With one lookup in a run, its median is its only duration.
	dir := t.TempDir()
	results, _ := runAndGather(t, openTestDir(t, dir, newTestGrid(t, tinyScenario, 4, []string{"workload.lookups.count=1", "network.latency={model: geo}"})), 2)
	var expected []float64
	for _, row := range readTable(t, dir, "runs.csv") {
		expected = append(expected, slices.Repeat([]float64{must(strconv.ParseFloat(row["lookup_seconds_p50"], 64))(t)}, metric.QuantileCount/4)...)
	}
	slices.Sort(expected)
	if actual := results.Points[0].Quantiles["lookup_seconds"]; !slices.EqualFunc(actual, expected, func(a, b float64) bool { return metric.Round(a) == b }) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

func TestQuantiles_HostLoadAveragesOne(t *testing.T) {
	results, _ := runAndGather(t, openTestDir(t, t.TempDir(), newTestGrid(t, tinyScenario, 1, []string{"network.bandwidth={up: 1Mbit}"})), 1)
	point := results.Points[0]
	loads := point.Quantiles["host_load"]
	if !(math.Abs(stat.Mean(loads, nil)-1) < 1e-9) || metric.Round(slices.Max(loads)) != point.Results["host_load_p99_ratio"].Mean {
		t.Errorf("got %v, expected a mean of 1 and the maximum %v", loads, point.Results["host_load_p99_ratio"].Mean)
	}
}

func TestPrecision_StopsAtTheSameSeedForAnyJobCount(t *testing.T) {
	const name = "lookup_messages_mean"
	runWithTarget := func(width string, maxSeeds, maxJobs int) (string, Outcome) {
		d := openTestDir(t, t.TempDir(), newTestGrid(t, tinyScenario, maxSeeds, nil, lossVariation))
		target := must(d.Grid.ParsePrecision(name + "=" + width))(t)
		return d.Path, must(d.Run(t.Context(), Options{Executor: LocalExecutor{MaxJobs: maxJobs}, Precisions: []Precision{target}}))(t)
	}
	_, limited := runWithTarget("0.001", 6, 1)
	if limited.SeedCount != 6 || len(limited.UnmetPrecisions) != 1 || *limited.UnmetPrecisions[0].WidestInterval != 2*limited.Results.Points[1].Results[name].CI95 {
		t.Fatalf("got %+v, expected an unmet target at 6 seeds", limited)
	}
	width := metric.Round(*limited.UnmetPrecisions[0].WidestInterval / 2)
	serialDir, outcome := runWithTarget(metric.Format(width), 200, 1)
	if outcome.SeedCount <= 6 || outcome.SeedCount >= 200 || outcome.ExecutedCount != 2*outcome.SeedCount || outcome.UnmetPrecisions != nil {
		t.Errorf("got %+v, expected a met target between 6 and 200 seeds", outcome)
	}
	for _, point := range outcome.Results.Points {
		if e := point.Results[name]; !(2*e.CI95 <= width) || e.RunCount != outcome.SeedCount {
			t.Errorf("%v: got %+v, expected a width of at most %v", point.Values, e, width)
		}
	}
	parallelDir, _ := runWithTarget(metric.Format(width), 200, 4)
	fixedDir := t.TempDir()
	runAndGather(t, openTestDir(t, fixedDir, newTestGrid(t, tinyScenario, outcome.SeedCount, nil, lossVariation)), 2)
	if files := readAllFiles(t, serialDir); !maps.Equal(files, readAllFiles(t, parallelDir)) || !maps.Equal(files, readAllFiles(t, fixedDir)) {
		t.Error("the files depend on the job count, or differ from those of a fixed seed count")
	}
}

func TestParsePrecision_ConvertsToTheMetricsUnit(t *testing.T) {
	grid := newTestGrid(t, tinyScenario, 1, nil)
	for text, expected := range map[string]float64{ // 0 for an error
		"lookup_seconds_p90=20ms": 0.02, "lookup_exact_ratio=2%": 0.02, "messages_total=1e3": 1000,
		"messages_total=2%": 0, "messages_total=0": 0, "messages_total=-1": 0, "messages_total": 0, "nodes_online=1": 0, "messages_total=abc": 0,
	} {
		if actual, err := grid.ParsePrecision(text); actual.Width != expected || (err != nil) != (expected == 0) {
			t.Errorf("%s: got %v and %v, expected %v", text, actual.Width, err, expected)
		}
	}
}
