package tuner

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// ShareParams is the paper's (N, T).
type ShareParams struct{ Shares, Threshold int }

func (s ShareParams) String() string { return fmt.Sprintf("%d of %d", s.Threshold, s.Shares) }

// scaleToShares returns parameters with the given N and the nearest ratio T/N.
func (s ShareParams) scaleToShares(shares int) ShareParams {
	return ShareParams{shares, max(1, (2*s.Threshold*shares+s.Shares)/(2*s.Shares))}
}

// A Problem is the search space and reward of a [Learner]. Its candidates are all
// (N, T) with MinShares <= N <= MaxShares and 1 <= T <= N.
type Problem struct {
	MinShares, MaxShares int
	Default              ShareParams // must be a candidate
	ExposureWeight       float64     // the penalty on Score.CapturedRatio
	BatchCount           int         // the exploration rate decays to 0 over this many batches
	ExploresNormally     bool        // exploration samples a Gaussian around Default, and not uniformly
}

// An Outcome is the result of all probes of one batch.
type Outcome struct {
	BatchIndex int // counts the calls of [Learner.SelectNext] from 0
	SealTime   time.Duration
	Reward     float64
	// ExposureWeight is the weight in Reward, if it has risen above that of the [Problem].
	ExposureWeight float64
	Survival       *SurvivalStats // read-only for the learner
}

// A Learner solves a [Problem].
type Learner interface {
	// SelectNext returns the parameters of the next batch.
	SelectNext() ShareParams
	// LearnOutcome updates the learner with the outcome of an earlier batch.
	LearnOutcome(Outcome)
	// Recommendation returns the best parameters according to the outcomes so far.
	Recommendation() ShareParams
}

// A Score holds the two terms of the reward, each from 0 to 1.
type Score struct{ Similarity, CapturedRatio float64 }

// ComputeReward returns the paper's Equation 3, minus the penalty for captured keys.
func (p *Problem) ComputeReward(s Score) float64 {
	return s.Similarity - float64(p.ExposureWeight*s.CapturedRatio)
}

// ListCandidates returns all candidates, sorted by N and then by T.
func (p *Problem) ListCandidates() (candidates []ShareParams) {
	for n := p.MinShares; n <= p.MaxShares; n++ {
		for t := 1; t <= n; t++ {
			candidates = append(candidates, ShareParams{n, t})
		}
	}
	return candidates
}

// getCandidateIndex returns the index of s in the result of ListCandidates.
func (p *Problem) getCandidateIndex(s ShareParams) int {
	return (s.Shares*(s.Shares-1)-p.MinShares*(p.MinShares-1))/2 + s.Threshold - 1
}

// rewardTolerance is the difference below which two rewards are treated as equal.
// If replication preserves every share, nearly all candidates are within it.
const rewardTolerance = 1e-4

// selectBest returns the candidate nearest to p.Default among those whose reward is
// within rewardTolerance of the maximum. rewards[i] belongs to candidates[i].
func (p *Problem) selectBest(candidates []ShareParams, rewards []float64) ShareParams {
	minReward := roundScore(slices.Max(rewards) - rewardTolerance)
	best := -1
	for i, candidate := range candidates {
		if roundScore(rewards[i]) >= minReward && (best < 0 || p.computeSquaredDistance(candidate) < p.computeSquaredDistance(candidates[best])) {
			best = i
		}
	}
	return candidates[best]
}

// computeSquaredDistance returns the squared Euclidean distance between s and p.Default.
func (p *Problem) computeSquaredDistance(s ShareParams) int {
	n := s.Shares - p.Default.Shares
	t := s.Threshold - p.Default.Threshold
	return n*n + t*t
}

// roundScore rounds to nine decimals, since the last bits depend on the architecture.
func roundScore(score float64) float64 { return math.Round(score*1e9) / 1e9 }
