package solve

import (
	"math"
	"slices"
)

// A rankSearch is the paper's refinement. Equations 12 and 16 need numeric
// coordinates, so a step's coordinate is the index of its resource in model.eligible.
type rankSearch struct {
	*search
	sampler stepSampler
	flow    []int
}

func newRankSearch(s *search) *rankSearch { return &rankSearch{search: s, sampler: newStepSampler(s)} }

func (k *rankSearch) findRank(step int, r *resource) int {
	rank, _ := slices.BinarySearchFunc(k.eligible[step], r, compareByLoss)
	return rank
}

// computeRankDifference returns the rank of step in the working solution minus its
// rank in other, or 0 if other skips it.
func (k *rankSearch) computeRankDifference(step int, other *solution) float64 {
	if other.assignment[step] == nil {
		return 0
	}
	return float64(k.findRank(step, k.assignment[step]) - k.findRank(step, other.assignment[step]))
}

// applyMove changes the ranks of two random steps. If reference is nil, the offset
// is a random step scaled by the distance to the best solution (equation 12).
// Otherwise it points away from reference (equation 16).
func (k *rankSearch) applyMove(reference *solution) {
	k.flow = k.appendFlow(k.flow[:0], k.selected)
	for range 2 {
		step := k.flow[k.random.IntN(len(k.flow))]
		var offset float64
		if reference != nil {
			offset = k.Gamma0 * k.random.Float64() * k.computeRankDifference(step, reference)
		} else {
			offset = k.sampler.sampleStep() * max(1, math.Abs(k.computeRankDifference(step, &k.best)))
		}
		eligible := k.eligible[step]
		k.assignResource(step, eligible[reflectIndex(k.findRank(step, k.assignment[step]), offset, len(eligible))])
	}
}

// tryMove applies a move to the working solution, which must equal current, and
// stores the result in current unless its loss is higher. With probability Discard
// the move's reference is a random member of population.
func (k *rankSearch) tryMove(current *solution, population []solution) {
	var reference *solution
	if k.sampleBernoulli(k.Discard) {
		reference = &population[k.random.IntN(len(population))]
	}
	k.applyMove(reference)
	k.evaluateSolution()
	if k.loss <= current.loss {
		current.copyFrom(&k.solution)
	} else {
		k.loadSolution(current)
	}
}

// refineSolution tries k.Tries moves on the working solution.
func (k *rankSearch) refineSolution(ants []solution) {
	var current solution
	current.copyFrom(&k.solution)
	for i := 0; i < k.Tries && !k.done; i++ {
		k.tryMove(&current, ants)
	}
}
