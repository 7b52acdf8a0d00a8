package main

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/dhtsim/dhtsim/agents/reconfig/solve"
	"github.com/dhtsim/dhtsim/internal/testenv"
)

var defaultOptions = solve.Options{Parameters: solve.DefaultParameters(solve.Priced), Seed: 1}

func TestPriced_ReachesProtocolOptima(t *testing.T) {
	protocols, _ := mustLoadInstances(t).splitBySize()
	results := protocols.runTrials(1, defaultOptions)
	accuracies := results.listAccuracies()
	if mean := stat.Mean(accuracies, nil); !(mean >= 0.999) || slices.Min(accuracies) < 0.99 || slices.Max(accuracies) > 1+1e-8 {
		t.Errorf("accuracy from %v to %v, mean %v", slices.Min(accuracies), slices.Max(accuracies), mean)
	}
	for i, result := range results {
		if !(result.Bound >= result.referenceEfficiency-1e-8) {
			t.Errorf("%s: the bound %v is below the optimum %v", protocols[i].Name, result.Bound, result.referenceEfficiency)
		}
	}
}

func TestPriced_ComesWithinOnePercentOnLargeInstances(t *testing.T) {
	_, large := mustLoadInstances(t).splitBySize()
	options := defaultOptions
	options.MaxEvaluations = 1_000_000
	if accuracies := large.runTrials(1, options).listAccuracies(); !(slices.Min(accuracies) >= 0.99) {
		t.Errorf("got the accuracies %v", accuracies)
	}
}

func TestPriced_ComesWithinHalfAPercentOfHiGHSOnEveryFamily(t *testing.T) {
	testenv.SkipIfShort(t)
	references, err := readReferences("../../instances/highs.csv")
	if err != nil || len(references) < len(families) {
		t.Fatalf("read %d references, %v", len(references), err)
	}
	for _, r := range references {
		t.Run(r.name, func(t *testing.T) {
			t.Parallel()
			p, err := parseGenerated(r.name)
			if err != nil {
				t.Fatal(err)
			}
			result, err := solve.Solve(t.Context(), p, defaultOptions)
			if err != nil || !(result.Efficiency >= 0.995*r.efficiency) || !(result.Bound >= r.efficiency-1e-8) {
				t.Errorf("got %v with bound %v, %v; HiGHS has %v", result.Efficiency, result.Bound, err, r.efficiency)
			}
			// HiGHS finishes at a gap of 0.01%. This fails if the generator has changed.
			if r.cells[2] == "finished" && result.Efficiency > r.efficiency*1.00011 {
				t.Errorf("got %v, above the optimum %v of HiGHS", result.Efficiency, r.efficiency)
			}
		})
	}
}
