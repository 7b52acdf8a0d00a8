package tuner

import (
	"math"

	"github.com/dhtsim/dhtsim/sim"
)

// The standard deviations of the Gaussian around the default. The paper makes it wider
// in T than in N.
const (
	sharesDeviation    = 2.0
	thresholdDeviation = 3.0
)

// computePrior returns the unnormalized Gaussian density of s around p.Default.
func (p *Problem) computePrior(s ShareParams) float64 {
	n := float64(s.Shares-p.Default.Shares) / sharesDeviation
	t := float64(s.Threshold-p.Default.Threshold) / thresholdDeviation
	return roundScore(math.Exp(-(n*n + t*t) / 2))
}

// sampleExploration implements the exploring half of the ε-greedy policy. With probability
// ε, which falls linearly from 1 at batch 0 to 0 at BatchCount, it returns a random index
// of candidates and true.
func (p *Problem) sampleExploration(batchIndex int, candidates []ShareParams, random *sim.Stream) (index int, explores bool) {
	if random.Float64() >= 1-float64(batchIndex)/float64(p.BatchCount) {
		return 0, false
	}
	if !p.ExploresNormally {
		return random.IntN(len(candidates)), true
	}
	for { // rejection sampling; the prior is at most 1
		if index = random.IntN(len(candidates)); random.Float64() < p.computePrior(candidates[index]) {
			return index, true
		}
	}
}
