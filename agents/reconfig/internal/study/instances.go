package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
	"github.com/dhtsim/dhtsim/agents/reconfig/solve"
)

// A reference is a row of optima.csv or highs.csv: the efficiency that HiGHS reached.
type reference struct {
	name       string
	efficiency float64
	cells      []string
}

func readReferences(path string) (references []reference, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil {
		return nil, err
	}
	for _, row := range rows[1:] {
		efficiency, err := strconv.ParseFloat(row[1], 64)
		if err != nil {
			return nil, err
		}
		references = append(references, reference{row[0], efficiency, row})
	}
	return references, nil
}

// An instance is a problem with its reference efficiency, which is the proved
// optimum for all but the two largest.
type instance struct {
	*problem.Problem
	referenceEfficiency float64
}

type instances []instance

// loadInstances reads the problems that optima.csv in directory lists.
func loadInstances(directory string) (all instances, err error) {
	references, err := readReferences(filepath.Join(directory, "optima.csv"))
	if err != nil {
		return nil, err
	}
	for _, r := range references {
		p, err := problem.Read(filepath.Join(directory, r.name+".json"))
		if err != nil {
			return nil, err
		}
		all = append(all, instance{p, r.efficiency})
	}
	return all, nil
}

func (all instances) splitBySize() (protocols, large instances) {
	first := slices.IndexFunc(all, func(in instance) bool { return strings.HasPrefix(in.Name, "large") })
	return all[:first], all[first:]
}

// selectProtocols returns the instances of protocols that have resourceCount resources.
func (all instances) selectProtocols(resourceCount int, protocols ...string) (selected instances) {
	for _, protocol := range protocols {
		name := protocol + "-" + strconv.Itoa(resourceCount)
		selected = append(selected, all[slices.IndexFunc(all, func(in instance) bool { return in.Name == name })])
	}
	return selected
}

// A trial is the result of one search. Its accuracy is 0 if it found no plan.
type trial struct {
	solve.Result
	referenceEfficiency float64
}

func (in instance) runTrial(options solve.Options) trial {
	result, _ := solve.Solve(context.Background(), in.Problem, options)
	return trial{result, in.referenceEfficiency}
}

func (t trial) computeAccuracy() float64 { return t.Efficiency / t.referenceEfficiency }

// countEvaluationsTo returns the evaluation at which t reached accuracy, or the total
// if it did not.
func (t trial) countEvaluationsTo(accuracy float64) float64 {
	for _, improvement := range t.Improvements {
		if improvement.Efficiency >= accuracy*t.referenceEfficiency {
			return float64(improvement.Evaluation)
		}
	}
	return float64(t.Evaluations)
}

type trials []trial

// runTrials solves each instance with the seeds 1 to seedCount.
func (all instances) runTrials(seedCount int, options solve.Options) (results trials) {
	for _, in := range all {
		for seed := range seedCount {
			options.Seed = uint64(seed + 1)
			results = append(results, in.runTrial(options))
		}
	}
	return results
}

func (ts trials) mapValues(getValue func(trial) float64) (values []float64) {
	for _, t := range ts {
		values = append(values, getValue(t))
	}
	return values
}

func (ts trials) listAccuracies() []float64 { return ts.mapValues(trial.computeAccuracy) }

func (ts trials) listEvaluationsTo(accuracy float64) []float64 {
	return ts.mapValues(func(t trial) float64 { return t.countEvaluationsTo(accuracy) })
}

func computeMedian(values []float64) float64 {
	return stat.Quantile(0.5, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
}
