package tuner

import (
	"slices"
	"time"
)

// SurvivalStats records how many shares of some objects survived to each probe. All
// objects have M shares. Any N of them are equivalent to an object sealed with N
// shares, so the statistics score every (N, T) with N <= M, whatever T was used.
//
// This assumes that an object's shares are exchangeable, but not that they are lost
// independently: a publisher that goes offline during the puts loses all of them.
type SurvivalStats struct {
	Timeout    time.Duration    // the requested lifetime
	ReleaseAge time.Duration    // objects are unreadable before it, whatever their shares
	Ages       []time.Duration  // by probe, ascending
	Found      []ShareHistogram // by probe: the shares that it found
	Exposed    ShareHistogram   // the shares that attackers could read at the last probe
}

// A ShareHistogram holds at index k, from 0 to M, the number of objects with k shares.
type ShareHistogram []float64

// NewShareHistogram converts integer counts to a histogram.
func NewShareHistogram(counts []int) ShareHistogram {
	h := make(ShareHistogram, len(counts))
	for k, count := range counts {
		h[k] = float64(count)
	}
	return h
}

// scaleAndAdd returns weight × h + other. It overwrites h, which may be nil.
func (h ShareHistogram) scaleAndAdd(weight float64, other ShareHistogram) ShareHistogram {
	if h == nil {
		return slices.Clone(other)
	}
	for k := range h {
		h[k] = float64(weight*h[k]) + other[k]
	}
	return h
}

// subsampleShares returns the expected histogram of a uniformly random subset of n
// of each object's M shares.
func (h ShareHistogram) subsampleShares(n int) ShareHistogram {
	h = slices.Clone(h)
	for m := len(h) - 1; m > n; m-- {
		for k := range m {
			h[k] = (float64(h[k]*float64(m-k)) + float64(h[k+1]*float64(k+1))) / float64(m)
		}
	}
	return h[:n+1]
}

// sumTails returns at index k the number of objects with at least k shares.
func (h ShareHistogram) sumTails() []float64 {
	tails := slices.Clone(h)
	for k := len(tails) - 2; k >= 0; k-- {
		tails[k] += tails[k+1]
	}
	return tails
}

// Merge scales s by weight and adds other. s must be the zero value, or have the
// same Timeout, ReleaseAge, Ages and M as other.
func (s *SurvivalStats) Merge(weight float64, other *SurvivalStats) {
	if s.Found == nil {
		*s = SurvivalStats{Timeout: other.Timeout, ReleaseAge: other.ReleaseAge, Ages: other.Ages, Found: make([]ShareHistogram, len(other.Found))}
	}
	for probe := range s.Found {
		s.Found[probe] = s.Found[probe].scaleAndAdd(weight, other.Found[probe])
	}
	s.Exposed = s.Exposed.scaleAndAdd(weight, other.Exposed)
}

// ComputeAvailability returns, by probe, the fraction of objects that are
// recoverable if they are sealed with params.
func (s *SurvivalStats) ComputeAvailability(params ShareParams) []float64 {
	availability := make([]float64, len(s.Found))
	for probe := s.countUnreleasedProbes(); probe < len(s.Found); probe++ {
		tails := s.Found[probe].subsampleShares(params.Shares).sumTails()
		availability[probe] = tails[params.Threshold] / tails[0]
	}
	return availability
}

// ComputeScores returns the score of each candidate of [Problem.ListCandidates].
func (s *SurvivalStats) ComputeScores(p *Problem) []Score {
	beforeCount := s.countProbesUntil(s.Timeout)
	unreleasedCount := s.countUnreleasedProbes()
	unreleased := s.sumHistograms(s.Found[:unreleasedCount]).sumTails()[0] // these always match the ideal
	before := s.sumHistograms(s.Found[unreleasedCount:beforeCount])
	after := s.sumHistograms(s.Found[beforeCount:])
	exposed := s.Exposed
	scores := make([]Score, p.getCandidateIndex(ShareParams{p.MaxShares, p.MaxShares})+1)
	for n := p.MaxShares; n >= p.MinShares; n-- {
		before = before.subsampleShares(n)
		after = after.subsampleShares(n)
		exposed = exposed.subsampleShares(n)
		beforeTails := before.sumTails()
		afterTails := after.sumTails()
		exposedTails := exposed.sumTails()
		for t := 1; t <= n; t++ {
			scores[p.getCandidateIndex(ShareParams{n, t})] = Score{
				Similarity:    (unreleased + beforeTails[t] + afterTails[0] - afterTails[t]) / (unreleased + beforeTails[0] + afterTails[0]),
				CapturedRatio: exposedTails[t] / exposedTails[0],
			}
		}
	}
	return scores
}

// countProbesUntil returns the number of probes whose age is at most maxAge.
func (s *SurvivalStats) countProbesUntil(maxAge time.Duration) int {
	count, _ := slices.BinarySearch(s.Ages, maxAge+1)
	return count
}

func (s *SurvivalStats) countUnreleasedProbes() int { return s.countProbesUntil(s.ReleaseAge - 1) }

func (s *SurvivalStats) sumHistograms(histograms []ShareHistogram) ShareHistogram {
	total := make(ShareHistogram, len(s.Exposed))
	for _, h := range histograms {
		total = total.scaleAndAdd(1, h)
	}
	return total
}

// ComputeRewards returns the reward of each candidate of [Problem.ListCandidates].
func (s *SurvivalStats) ComputeRewards(p *Problem) (rewards []float64) {
	for _, score := range s.ComputeScores(p) {
		rewards = append(rewards, p.ComputeReward(score))
	}
	return rewards
}
