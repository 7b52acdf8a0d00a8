package main

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/dhtsim/dhtsim/agents/reconfig/solve"
	"github.com/dhtsim/dhtsim/internal/testenv"
)

func mustLoadInstances(t *testing.T) instances {
	testenv.SkipIfShort(t)
	all, err := loadInstances("../../instances")
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestTable3_HiCoACRBeatsCuckooSearchAndQLearning(t *testing.T) {
	problems := mustLoadInstances(t).selectProtocols(100, authenticationProtocols...)
	computeMean := func(method solve.Method) float64 {
		return stat.Mean(problems.runTrials(5, newBudgetedOptions(method)).listAccuracies(), nil)
	}
	hicoacr := computeMean(solve.HiCoACR)
	baselines := []float64{computeMean(solve.Cuckoo), computeMean(solve.QLearning)}
	if !(hicoacr >= 0.98 && hicoacr > slices.Max(baselines)) {
		t.Errorf("HiCoACR has accuracy %v, and cuckoo search and Q-learning %v", hicoacr, baselines)
	}
}

func TestTable4_PheromoneTransfers(t *testing.T) {
	same, other := averageByCategory(measureTransfer(mustLoadInstances(t), solve.HiCoACR, 100).toTarget)
	if !(same >= 1.854 && other >= 1.469) {
		t.Errorf("speed-ups of %v in the same category, and %v in others", same, other)
	}
}
