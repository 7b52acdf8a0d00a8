package tuner_test

import (
	"math"
	"math/bits"
	"testing"
	"time"

	"github.com/dhtsim/dhtsim/agents/tuner"
)

// enumerateSubsets returns the fraction of all subsets of params.Shares out of
// shareCount shares that contain at least params.Threshold shares of mask.
func enumerateSubsets(shareCount int, mask uint, params tuner.ShareParams) float64 {
	var subsetCount, matchCount float64
	for subset := range uint(1) << shareCount {
		if bits.OnesCount(subset) != params.Shares {
			continue
		}
		subsetCount++
		if bits.OnesCount(subset&mask) >= params.Threshold {
			matchCount++
		}
	}
	return matchCount / subsetCount
}

func TestSurvivalStats_MatchSubsetEnumeration(t *testing.T) {
	const (
		shareCount  = 7
		objectCount = 5
	)
	random := newLearnerStream(1)
	p := tuner.Problem{MinShares: 2, MaxShares: 6, ExposureWeight: 0.5}
	var masks [4][objectCount]uint // the shares found at three probes, then those exposed
	var histograms []tuner.ShareHistogram
	for i := range masks {
		histograms = append(histograms, make(tuner.ShareHistogram, shareCount+1))
		for object := range objectCount {
			masks[i][object] = uint(random.IntN(1 << shareCount))
			histograms[i][bits.OnesCount(masks[i][object])]++
		}
	}
	s := tuner.SurvivalStats{Timeout: 2, Ages: []time.Duration{1, 2, 3}, Found: histograms[:3], Exposed: histograms[3]}
	for index, params := range p.ListCandidates() {
		var fractions [4]float64
		for i := range masks {
			for _, mask := range masks[i] {
				fractions[i] += enumerateSubsets(shareCount, mask, params) / objectCount
			}
		}
		expected := (fractions[0]+fractions[1]+1-fractions[2])/3 - 0.5*fractions[3]
		actual := s.ComputeRewards(&p)[index]
		availability := s.ComputeAvailability(params)
		if !(math.Abs(actual-expected) <= 1e-12 && math.Abs(availability[2]-fractions[2]) <= 1e-12) {
			t.Errorf("%v: reward %v and availability %v, expected %v and %v", params, actual, availability, expected, fractions[:3])
		}
	}
}
