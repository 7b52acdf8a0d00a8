package tuner

import (
	"math"
	"time"
)

// An estimator is the learner of the method "estimate".
type estimator struct {
	problem        Problem
	candidates     []ShareParams
	halfLife       time.Duration
	survival       SurvivalStats // exponentially weighted sum of all outcomes
	latestSealTime time.Duration
	best, next     ShareParams
}

// NewEstimator returns a learner that does not explore. It selects N = p.MaxShares
// for every batch, so that each outcome's [SurvivalStats] score all candidates. An
// outcome has half the weight of one that was sealed halfLife later.
func NewEstimator(p Problem, halfLife time.Duration) Learner {
	return &estimator{
		problem:    p,
		candidates: p.ListCandidates(),
		halfLife:   halfLife,
		best:       p.Default,
		next:       p.Default.scaleToShares(p.MaxShares),
	}
}

func (e *estimator) SelectNext() ShareParams { return e.next }

func (e *estimator) Recommendation() ShareParams { return e.best }

func (e *estimator) LearnOutcome(o Outcome) {
	elapsed := max(0, o.SealTime-e.latestSealTime)
	e.latestSealTime += elapsed
	e.survival.Merge(roundScore(math.Exp2(-float64(elapsed)/float64(e.halfLife))), o.Survival)

	p := &e.problem
	p.ExposureWeight = max(p.ExposureWeight, o.ExposureWeight)
	rewards := e.survival.ComputeRewards(p)
	e.best = p.selectBest(e.candidates, rewards)
	firstWithMaxShares := p.getCandidateIndex(ShareParams{p.MaxShares, 1})
	e.next = p.selectBest(e.candidates[firstWithMaxShares:], rewards[firstWithMaxShares:])
}
