package main

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/scenarios"
	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
)

func TestFormatComparison_ReportsMedianOfPairedRatios(t *testing.T) {
	var pairs []pair
	for _, seconds := range [][2]float64{{1, 2}, {4, 12}, {10, 10}, {2, 16}} {
		pairs = append(pairs, pair{
			subject:   sample{messageCount: 100, cpuSeconds: seconds[0], peakMiB: 30},
			reference: sample{messageCount: 50, cpuSeconds: seconds[1], peakMiB: 40},
		})
	}
	// The ratios are 4, 6, 2 and 16. The ratio of the median rates would be 8.2.
	expected := []string{"messages/CPU s", "37.5", "4.58", "5", "2 to 16", "3", "11", "2", "30", "40"}
	if actual := formatComparison(pairs, messageRate); !slices.Equal(actual, expected) || len(actual) != len(comparisonColumns) {
		t.Errorf("cells %q, expected %q", actual, expected)
	}
}

func TestMeasurePairs_AlternatesOrder(t *testing.T) {
	order := ""
	newJob := func(name string) job {
		return func() (sample, error) {
			order += name
			return sample{}, nil
		}
	}
	if _, err := measurePairs(newJob("s"), newJob("r"), 3); err != nil || order != "srrssr" {
		t.Errorf("order %s and error %v, expected srrssr", order, err)
	}
}

func TestRevisionCases_LoadInWorkingTree(t *testing.T) {
	for _, c := range append(listRevisionCases(), revisionCase{builtin: "lookups", sets: tablesOnly}, revisionCase{builtin: "million", sets: tablesOnly}) {
		text, err := scenarios.ReadBuiltin(c.builtin)
		if err == nil {
			_, err = scenariotest.Load(string(text), c.sets...)
		}
		if err != nil {
			t.Errorf("%s %v: %v", c.builtin, c.sets, err)
		}
	}
}

func TestRunBenchmark_ListsRowsIfNoneMatches(t *testing.T) {
	if err := runBenchmark(io.Discard, "HEAD", "^none$", 1); err == nil || !strings.Contains(err.Error(), "revision/k 33") {
		t.Errorf("error %v, expected the list of rows", err)
	}
}
