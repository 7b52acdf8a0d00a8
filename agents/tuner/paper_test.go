package tuner_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/dhtsim/dhtsim/agents/tuner"
	"github.com/dhtsim/dhtsim/internal/testenv"
	"github.com/dhtsim/dhtsim/sim"
)

// Sections 4.3 and 4.4 of the paper select 7 of 11 and 40 of 52.
func TestClosedForm_PaperSelectionsAreSuboptimal(t *testing.T) {
	for _, c := range []struct {
		problem        tuner.Problem
		selected, best tuner.ShareParams
		expectedRegret float64
	}{
		{defaultProblem, tuner.ShareParams{Shares: 11, Threshold: 7}, tuner.ShareParams{Shares: 13, Threshold: 8}, 0.8830 - 0.8760},
		{highSecurityProblem, tuner.ShareParams{Shares: 52, Threshold: 40}, tuner.ShareParams{Shares: 55, Threshold: 36}, 0.9480 - 0.8328},
	} {
		regrets := paperModel.computeRegrets(c.problem)
		if regrets.getRegret(c.best) != 0 || !(math.Abs(regrets.getRegret(c.selected)-c.expectedRegret) <= 1e-4) {
			t.Errorf("%v has regret %v and %v has %v, expected 0 and %v", c.best, regrets[c.best], c.selected, regrets[c.selected], c.expectedRegret)
		}
	}
}

func TestSARSA_Algorithm1Converges(t *testing.T) {
	testenv.SkipIfShort(t)
	for _, p := range []tuner.Problem{defaultProblem, highSecurityProblem} {
		regrets := paperModel.computeRegrets(p)
		assertRegretInNineOfTenSeeds(t, 0.015, func(seed int) float64 {
			l := tuner.NewSARSA(p, 0, newLearnerStream(seed))
			trainLearner(l, p.BatchCount, seed, paperModel.getStationaryModel)
			return regrets.getRegret(l.Recommendation())
		})
	}
}

func TestSARSA_Algorithm1StartsAtDefault(t *testing.T) {
	p := defaultProblem
	p.BatchCount = 1 // ε is 0 from the second batch
	l := tuner.NewSARSA(p, 0, newLearnerStream(1))
	l.SelectNext()
	if next := l.SelectNext(); next != p.Default || l.Recommendation() != p.Default {
		t.Errorf("it selects %v and recommends %v, expected %v", next, l.Recommendation(), p.Default)
	}
}

// The candidates are 1 of 2, with an initial Q of 1, and 2 of 2, with 0.95. After a
// reward of 0.3 for the first, Equation 2 sets its Q to 0.3 + γ × 1, which exceeds
// 0.95 for γ = 0.9 but not for γ = 0.
func TestSARSA_Equation2AddsDiscountedNextValue(t *testing.T) {
	p := tuner.Problem{MinShares: 2, MaxShares: 2, Default: tuner.ShareParams{Shares: 2, Threshold: 1}, BatchCount: 1}
	for gamma, expected := range map[float64]int{0: 2, 0.9: 1} {
		l := tuner.NewSARSA(p, gamma, newLearnerStream(1))
		for range 4 { // batch 0 explores, and its outcome is not learnt
			l.SelectNext()
		}
		l.LearnOutcome(tuner.Outcome{BatchIndex: 1, Reward: 0.3})
		if next := l.SelectNext(); next.Threshold != expected {
			t.Errorf("with γ = %v it selects %v, expected T = %d", gamma, next, expected)
		}
	}
}

func TestSARSA_EqualsQLearningOnlyWithoutDiscount(t *testing.T) {
	p := defaultProblem
	p.BatchCount = 150
	for gamma, expectedEqual := range map[float64]bool{0: true, 0.5: false} {
		sarsa := trainLearner(tuner.NewSARSA(p, gamma, newLearnerStream(1)), p.BatchCount, 1, paperModel.getStationaryModel)
		qLearning := trainLearner(tuner.NewQLearning(p, gamma, newLearnerStream(1)), p.BatchCount, 1, paperModel.getStationaryModel)
		if slices.Equal(sarsa, qLearning) != expectedEqual {
			t.Errorf("with γ = %v they selected\n%v and\n%v", gamma, sarsa, qLearning)
		}
	}
}

// The range is wide enough for the Gaussian's truncation to be negligible.
func TestNormalExploration_HasMeanAndDeviationsOfPrior(t *testing.T) {
	p := tuner.Problem{MinShares: 40, MaxShares: 60, Default: tuner.ShareParams{Shares: 50, Threshold: 25}, BatchCount: math.MaxInt, ExploresNormally: true}
	for _, l := range []tuner.Learner{tuner.NewSARSA(p, 0, newLearnerStream(1)), tuner.NewRegression(p, newLearnerStream(2))} {
		var shares, thresholds []float64
		for range 4000 {
			params := l.SelectNext()
			shares = append(shares, float64(params.Shares))
			thresholds = append(thresholds, float64(params.Threshold))
		}
		actual := []float64{stat.Mean(shares, nil), stat.StdDev(shares, nil), stat.Mean(thresholds, nil), stat.StdDev(thresholds, nil)}
		if expected := []float64{50, 2, 25, 3}; !floats.EqualFunc(actual, expected, func(a, b float64) bool { return math.Abs(a-b) <= 0.15 }) {
			t.Errorf("the means and standard deviations of N and T are %.2f, expected %v", actual, expected)
		}
	}
}

// Figure 10 has ten sequential updates of 100 objects, with normal exploration. The paper's
// learner starts below the default, and ends above it. Run with -v for the similarities.
func TestLearners_AtBudgetOfFigure10(t *testing.T) {
	testenv.SkipIfShort(t)
	const seedCount = 200
	p := defaultProblem
	p.BatchCount = 10
	p.ExploresNormally = true
	regrets := paperModel.computeRegrets(p)
	measureMeanRegrets := func(newLearner func(seed int) tuner.Learner) (means [10]float64) {
		for seed := range seedCount {
			l := newLearner(seed)
			random := sim.NewStream(uint64(seed), "model", 0)
			for index := range means {
				stats, reward := paperModel.sampleBatch(l.SelectNext(), &random)
				l.LearnOutcome(tuner.Outcome{BatchIndex: index, Reward: reward, Survival: stats})
				means[index] += regrets.getRegret(l.Recommendation()) / seedCount
			}
		}
		return means
	}
	sarsa := measureMeanRegrets(func(seed int) tuner.Learner { return tuner.NewSARSA(p, 0, newLearnerStream(seed)) })
	estimator := measureMeanRegrets(func(int) tuner.Learner { return tuner.NewEstimator(p, sim.Never) })
	fixed := regrets.getRegret(p.Default)
	t.Logf("mean regret by update: SARSA %.3f, estimator %.3f, default %.3f", sarsa, estimator, fixed)
	if !(sarsa[0] > fixed && sarsa[9] < fixed && estimator[0] < sarsa[9]) {
		t.Error("expected SARSA to start worse than the default and end better, and one update of the estimator to beat that")
	}
}

func TestRegression_FindsMaximumOfQuadratic(t *testing.T) {
	l := tuner.NewRegression(defaultProblem, newLearnerStream(1))
	for index := range 200 {
		params := l.SelectNext()
		n := float64(params.Shares - 12)
		ratio := float64(params.Threshold)/float64(params.Shares) - 0.25
		l.LearnOutcome(tuner.Outcome{BatchIndex: index, Reward: 1 - n*n/100 - ratio*ratio})
	}
	if expected := (tuner.ShareParams{Shares: 12, Threshold: 3}); l.Recommendation() != expected {
		t.Errorf("it recommends %v, expected %v", l.Recommendation(), expected)
	}
}

func TestEstimator_ConvergesInTenBatches(t *testing.T) {
	for _, p := range []tuner.Problem{defaultProblem, highSecurityProblem} {
		for _, m := range []survivalModel{paperModel, {6, 0}, {80, 0.3}} {
			t.Run(fmt.Sprint(p.Default, m), func(t *testing.T) {
				regrets := m.computeRegrets(p)
				assertRegretInNineOfTenSeeds(t, 0.01, func(seed int) float64 {
					l := tuner.NewEstimator(p, 4*time.Hour)
					trainLearner(l, 10, seed, m.getStationaryModel)
					return regrets.getRegret(l.Recommendation())
				})
			})
		}
	}
}

func TestEstimator_HalfLifeTracksDrift(t *testing.T) {
	const driftIndex = 200
	drifted := survivalModel{paperModel.sessionHours / 3, paperModel.maliciousRatio}
	measureRegret := func(halfLife time.Duration) float64 {
		l := tuner.NewEstimator(defaultProblem, halfLife)
		trainLearner(l, driftIndex+concurrentBatchCount, 1, func(batchIndex int) survivalModel {
			if batchIndex < driftIndex {
				return paperModel
			}
			return drifted
		})
		return drifted.computeRegrets(defaultProblem).getRegret(l.Recommendation())
	}
	if with, without := measureRegret(4*time.Hour), measureRegret(sim.Never); !(with <= 0.02 && without >= 0.05) {
		t.Errorf("the regret after the drift is %v with a half-life of 4h, and %v with an infinite one", with, without)
	}
}

// Figure 11 ranks SARSA above Q-learning, and both above regression. With γ > 0 the
// first ranking is reversed. Run with -v for the regrets.
func TestLearners_RankDifferentlyFromFigure11(t *testing.T) {
	testenv.SkipIfShort(t)
	regrets := paperModel.computeRegrets(defaultProblem)
	measureMeanRegret := func(name string, newLearner func(random sim.Stream) tuner.Learner) (mean float64) {
		const seedCount = 10
		for seed := 1; seed <= seedCount; seed++ {
			l := newLearner(newLearnerStream(seed))
			trainLearner(l, defaultProblem.BatchCount, seed, paperModel.getStationaryModel)
			mean += regrets.getRegret(l.Recommendation()) / seedCount
		}
		t.Logf("%s: mean regret %.4f", name, mean)
		return mean
	}
	undiscounted := measureMeanRegret("γ = 0", func(r sim.Stream) tuner.Learner { return tuner.NewSARSA(defaultProblem, 0, r) })
	if measureMeanRegret("regression", func(r sim.Stream) tuner.Learner { return tuner.NewRegression(defaultProblem, r) }) < undiscounted {
		t.Error("regression has less regret than SARSA")
	}
	for _, gamma := range []float64{0.5, 0.9} {
		sarsa := measureMeanRegret(fmt.Sprint("SARSA, γ = ", gamma), func(r sim.Stream) tuner.Learner { return tuner.NewSARSA(defaultProblem, gamma, r) })
		qLearning := measureMeanRegret(fmt.Sprint("Q-learning, γ = ", gamma), func(r sim.Stream) tuner.Learner { return tuner.NewQLearning(defaultProblem, gamma, r) })
		if sarsa < qLearning || sarsa < undiscounted {
			t.Errorf("with γ = %v SARSA has less regret than Q-learning, or than SARSA with γ = 0", gamma)
		}
	}
}
