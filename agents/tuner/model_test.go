package tuner_test

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dhtsim/dhtsim/agents/tuner"
	"github.com/dhtsim/dhtsim/sim"
)

// The paper probes every 6 minutes for 12 hours, with a timeout of 8 hours. With a
// batch every 30 minutes, 24 batches are sealed before the first reward.
const (
	probeCount           = 120
	probesBeforeTimeout  = 80
	concurrentBatchCount = 24
)

// A survivalModel is the closed form of the paper's network, in which shares are
// lost independently.
type survivalModel struct{ sessionHours, maliciousRatio float64 }

var (
	paperModel          = survivalModel{27.5, 0.05}
	defaultProblem      = tuner.Problem{MinShares: 7, MaxShares: 13, Default: tuner.ShareParams{Shares: 10, Threshold: 7}, BatchCount: 1000}
	highSecurityProblem = tuner.Problem{MinShares: 45, MaxShares: 55, Default: tuner.ShareParams{Shares: 50, Threshold: 45}, BatchCount: 1000}
)

// computeSurvival returns, by probe, the probability that a share is retrievable.
func (m survivalModel) computeSurvival() (probabilities []float64) {
	for probe := range probeCount {
		hours := float64(probe+1) / 10
		probabilities = append(probabilities, (1-m.maliciousRatio)*math.Exp(-hours/m.sessionHours-max(0, hours-8)/5.4))
	}
	return probabilities
}

func (m survivalModel) computeSimilarity(params tuner.ShareParams) (mean float64) {
	for probe, p := range m.computeSurvival() {
		idealProbability := distuv.Binomial{N: float64(params.Shares), P: p}.CDF(float64(params.Threshold - 1))
		if probe < probesBeforeTimeout {
			idealProbability = 1 - idealProbability
		}
		mean += idealProbability / probeCount
	}
	return mean
}

// A regretTable maps each candidate to the best similarity minus its own.
type regretTable map[tuner.ShareParams]float64

// getRegret returns +Inf if params is not a candidate.
func (r regretTable) getRegret(params tuner.ShareParams) float64 {
	if regret, found := r[params]; found {
		return regret
	}
	return math.Inf(1)
}

func (m survivalModel) computeRegrets(p tuner.Problem) regretTable {
	regrets := regretTable{}
	best := 0.0
	for _, candidate := range p.ListCandidates() {
		regrets[candidate] = m.computeSimilarity(candidate)
		best = max(best, regrets[candidate])
	}
	for candidate := range regrets {
		regrets[candidate] = best - regrets[candidate]
	}
	return regrets
}

// sampleBatch samples 100 objects, and returns their statistics and similarity.
func (m survivalModel) sampleBatch(params tuner.ShareParams, random *sim.Stream) (*tuner.SurvivalStats, float64) {
	const objectCount = 100
	s := &tuner.SurvivalStats{Timeout: 8 * time.Hour, Exposed: make(tuner.ShareHistogram, params.Shares+1)}
	s.Exposed[0] = objectCount
	for probe := range probeCount {
		s.Ages = append(s.Ages, time.Duration(probe+1)*6*time.Minute)
		s.Found = append(s.Found, make(tuner.ShareHistogram, params.Shares+1))
	}
	survival := m.computeSurvival()
	uniformSamples := make([]float64, params.Shares) // share i survives while uniformSamples[i] < survival[probe]
	idealCount := 0
	for range objectCount {
		for i := range uniformSamples {
			uniformSamples[i] = random.Float64()
		}
		slices.Sort(uniformSamples)
		survivorCount := params.Shares
		for probe, p := range survival {
			for survivorCount > 0 && uniformSamples[survivorCount-1] >= p {
				survivorCount--
			}
			s.Found[probe][survivorCount]++
			if (survivorCount >= params.Threshold) == (probe < probesBeforeTimeout) {
				idealCount++
			}
		}
	}
	return s, float64(idealCount) / (objectCount * probeCount)
}

// trainLearner trains l on overlapping batches, and returns the parameters of each.
// Batch i is sampled from getModel(i).
func trainLearner(l tuner.Learner, batchCount, seed int, getModel func(batchIndex int) survivalModel) (selected []tuner.ShareParams) {
	random := sim.NewStream(uint64(seed), "model", 0)
	for step := range batchCount + concurrentBatchCount {
		if index := step - concurrentBatchCount; index >= 0 {
			stats, reward := getModel(index).sampleBatch(selected[index], &random)
			l.LearnOutcome(tuner.Outcome{BatchIndex: index, SealTime: time.Duration(index) * 30 * time.Minute, Reward: reward, Survival: stats})
		}
		if step < batchCount {
			selected = append(selected, l.SelectNext())
		}
	}
	return selected
}

// getStationaryModel returns m for every batch index.
func (m survivalModel) getStationaryModel(int) survivalModel { return m }
