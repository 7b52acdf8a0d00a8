package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/dhtsim/dhtsim/agents/reconfig/solve"
	"github.com/dhtsim/dhtsim/setting"
)

const (
	evaluationBudget = 10_000 // evaluations, wherever methods are compared
	seedCount        = 21
	targetAccuracy   = 0.95 // the accuracy at which a search counts as converged
)

// The paper's authentication protocols, by size. It trains on the first three.
var (
	authenticationProtocols = []string{"hsieh", "priauth", "jiang", "roychowdhury", "chen"}
	otherProtocols          = []string{"mahmoud", "khalil", "riseg", "tseng", "amin"}
)

func newBudgetedOptions(method solve.Method) solve.Options {
	return solve.Options{Parameters: solve.DefaultParameters(method), MaxEvaluations: evaluationBudget}
}

func formatPercent(fraction float64, digits int) string {
	return strconv.FormatFloat(100*fraction, 'f', digits, 64) + "%"
}

func formatEvaluations(evaluations float64) string {
	if evaluations >= evaluationBudget {
		return "never"
	}
	return strconv.Itoa(int(evaluations))
}

// printAccuracy evaluates the default method and the paper's, with default limits.
func printAccuracy(all instances) {
	printHeader("problems", "runs", "mean", "worst", "at or above the reference", "proved", "mean evaluations")
	printGroup := func(name string, group instances, method solve.Method) {
		ts := group.runTrials(2, solve.Options{Parameters: solve.DefaultParameters(method)})
		accuracies := ts.listAccuracies()
		reached := slices.DeleteFunc(slices.Clone(ts), func(t trial) bool { return t.Efficiency < t.referenceEfficiency-1e-8 })
		proved := slices.DeleteFunc(slices.Clone(ts), func(t trial) bool { return !t.IsProved() })
		evaluations := stat.Mean(ts.mapValues(func(t trial) float64 { return float64(t.Evaluations) }), nil)
		printRow(name, fmt.Sprint(len(ts)), formatPercent(stat.Mean(accuracies, nil), 3), formatPercent(slices.Min(accuracies), 2), fmt.Sprint(len(reached)), fmt.Sprint(len(proved)), fmt.Sprintf("%.0f", evaluations))
	}
	protocols, large := all.splitBySize()
	printGroup("30 protocols", protocols, solve.Priced)
	for _, in := range large {
		printGroup(in.Name, instances{in}, solve.Priced)
	}
	printGroup("30 protocols, by `hicoacr`", protocols, solve.HiCoACR)
	printGroup("3 large, by `hicoacr`", large, solve.HiCoACR)
}

// formatConvergence returns the mean accuracy, and the median evaluations to targetAccuracy.
func formatConvergence(in instance, method solve.Method) string {
	ts := instances{in}.runTrials(seedCount, newBudgetedOptions(method))
	return formatPercent(stat.Mean(ts.listAccuracies(), nil), 1) + " / " + formatEvaluations(computeMedian(ts.listEvaluationsTo(targetAccuracy)))
}

// printMethods replicates Table 3.
func printMethods(all instances) {
	printHeader(append([]string{"method"}, authenticationProtocols...)...)
	for _, method := range solve.ListMethods() {
		row := []string{"`" + string(method) + "`"}
		for _, in := range all.selectProtocols(100, authenticationProtocols...) {
			row = append(row, formatConvergence(in, method))
		}
		printRow(row...)
	}
}

// printSizes replicates Figure 5.
func printSizes(all instances) {
	printHeader(append([]string{"resources"}, authenticationProtocols...)...)
	for _, resources := range []int{100, 300, 500} {
		row := []string{strconv.Itoa(resources)}
		for _, in := range all.selectProtocols(resources, authenticationProtocols...) {
			row = append(row, formatConvergence(in, solve.HiCoACR))
		}
		printRow(row...)
	}
}

// A transferResult holds equation 24, the median evaluations without pheromone over those
// with it, for the two authentication protocols not trained on and then the others.
type transferResult struct {
	toTarget []float64 // to an accuracy of targetAccuracy
	toFinal  []float64 // to within 1% of where the median search without pheromone ends
}

func measureTransfer(all instances, method solve.Method, resources int) (t transferResult) {
	trained := make([]solve.Pheromone, seedCount)
	for i := range trained {
		for _, in := range all.selectProtocols(resources, authenticationProtocols[:3]...) {
			options := newBudgetedOptions(method)
			options.Seed = uint64(1000 + i)
			options.Pheromone = trained[i]
			trained[i] = in.runTrial(options).Pheromone
		}
	}
	for _, in := range all.selectProtocols(resources, slices.Concat(authenticationProtocols[3:], otherProtocols)...) {
		cold := instances{in}.runTrials(seedCount, newBudgetedOptions(method))
		var warm trials
		for i, pheromone := range trained {
			options := newBudgetedOptions(method)
			options.Seed = uint64(i + 1)
			options.Pheromone = pheromone
			warm = append(warm, in.runTrial(options))
		}
		computeSpeedUp := func(accuracy float64) float64 {
			return computeMedian(cold.listEvaluationsTo(accuracy)) / computeMedian(warm.listEvaluationsTo(accuracy))
		}
		t.toTarget = append(t.toTarget, computeSpeedUp(targetAccuracy))
		t.toFinal = append(t.toFinal, computeSpeedUp(0.99*computeMedian(cold.listAccuracies())))
	}
	return t
}

// averageByCategory returns the mean speed-up in the same category, and in the others.
func averageByCategory(speedUps []float64) (same, other float64) {
	return stat.Mean(speedUps[:2], nil), stat.Mean(speedUps[2:], nil)
}

// printTransfer replicates Table 4.
func printTransfer(all instances) {
	printHeader("method", "resources", "to "+formatPercent(targetAccuracy, 0)+": same / other", "range", "to the last 1%: same / other", "range")
	printGroup := func(method solve.Method, resources int) {
		cells := []string{"`" + string(method) + "`", strconv.Itoa(resources)}
		t := measureTransfer(all, method, resources)
		for _, speedUps := range [][]float64{t.toTarget, t.toFinal} {
			same, other := averageByCategory(speedUps)
			cells = append(cells, fmt.Sprintf("%.2f / %.2f", same, other), fmt.Sprintf("%.1f to %.1f", slices.Min(speedUps), slices.Max(speedUps)))
		}
		printRow(cells...)
	}
	for _, method := range solve.ListMethods() {
		printGroup(method, 100)
	}
	printGroup(solve.HiCoACR, 300)
	printGroup(solve.HiCoACR, 500)
}

// runAblation runs HiCoACR on the authentication protocols with parameters given in YAML.
func runAblation(all instances, parameters string) trials {
	options := newBudgetedOptions(solve.HiCoACR)
	document, err := setting.Parse("ablation", []byte("{method: hicoacr, "+parameters+"}"))
	if err == nil {
		_, err = document.Read(func(s *setting.Section) { options.Parameters = solve.ReadParameters(s, solve.ListMethods()) })
	}
	if err != nil {
		panic(err)
	}
	return all.selectProtocols(100, authenticationProtocols...).runTrials(seedCount, options)
}

// printAblations replicates Figures 6 to 8, and disables each component in turn.
func printAblations(all instances) {
	printHeader("parameters", "accuracy", "evaluations to "+formatPercent(targetAccuracy, 0))
	for _, parameters := range []string{
		"step: levy", "step: random", "step: fixed",
		"rho_r: 0.08", "rho_f: 0.05",
		"explorers: 0", "workers: 0", "explorers: 10, workers: 10", "explorers: 100, workers: 100",
		"merge: false", "tries: 0", "alpha1: 0", "alpha2: 0", "pick_deposit: true",
	} {
		ts := runAblation(all, parameters)
		logs := ts.mapValues(func(t trial) float64 { return math.Log(t.countEvaluationsTo(targetAccuracy)) })
		mean := stat.Mean(logs, nil)
		margin := computeHalfWidth(logs)
		printRow("`"+parameters+"`",
			formatPercent(stat.Mean(ts.listAccuracies(), nil), 1)+" ± "+strconv.FormatFloat(100*computeHalfWidth(ts.listAccuracies()), 'f', 1, 64),
			fmt.Sprintf("%.0f (%.0f to %.0f)", math.Exp(mean), math.Exp(mean-margin), math.Exp(mean+margin)))
	}
}

// computeHalfWidth returns the half-width of the 95% interval for the mean of values, which has one
// group of seeds for each problem. Only the seeds are random.
func computeHalfWidth(values []float64) float64 {
	variance := 0.0
	for group := range slices.Chunk(values, seedCount) {
		variance += stat.Variance(group, nil) * seedCount
	}
	return 1.96 * math.Sqrt(variance) / float64(len(values))
}
