package solve

import "math"

// A candidateList holds the resources that a step may be assigned, by ascending
// cost, and their heuristic weights.
type candidateList struct {
	resources []*resource
	weights   []float64
}

// A heuristic holds eta^beta of equations 7 to 10 for every option and resource.
type heuristic struct {
	candidates    []candidateList // for each step
	optionWeights [][]float64     // for each choice; 0 excludes an option
}

// computeHeuristicWeights returns eta^beta with eta = 1/cost, scaled to a maximum of 1.
func computeHeuristicWeights(costs []float64, beta float64) []float64 {
	weights := make([]float64, len(costs))
	minCost := math.Inf(1)
	for _, cost := range costs {
		minCost = min(minCost, max(cost, minDivisor))
	}
	for i, cost := range costs {
		if !math.IsInf(cost, 1) {
			weights[i] = computePower(minCost/max(cost, minDivisor), beta)
		}
	}
	return weights
}

func computePower(base, exponent float64) float64 {
	if exponent == 1 {
		return base
	}
	return roundMantissa(math.Pow(base, exponent))
}

// newLossHeuristic returns the paper's heuristic, which ranks resources by their own loss.
func (s *search) newLossHeuristic() *heuristic {
	h := &heuristic{candidates: make([]candidateList, len(s.Steps))}
	for step, eligible := range s.eligible {
		if s.representative[step] < step {
			h.candidates[step] = h.candidates[s.representative[step]]
			continue
		}
		losses := make([]float64, len(eligible))
		for i, r := range eligible {
			losses[i] = r.loss
		}
		h.candidates[step] = candidateList{eligible, computeHeuristicWeights(losses, s.Worker.Beta)}
	}
	for _, options := range s.options {
		costs := make([]float64, len(options))
		for o := range options {
			for _, step := range options[o].steps {
				costs[o] += s.computeCriticalCost(s.eligible[step][0])
			}
		}
		h.optionWeights = append(h.optionWeights, computeHeuristicWeights(costs, s.Explorer.Beta))
	}
	return h
}
