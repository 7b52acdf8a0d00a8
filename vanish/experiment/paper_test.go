package experiment_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/dhtsim/dhtsim/internal/testenv"
)

// The paper is "Reinforcement Learning Based Data Self-Destruction Scheme for
// Secured Data Management". The mean session of 27.5 h and the purge lag of 5.4 h
// are fitted to its Table 2, which is the first two rows here.
var expectedSimilarities = []struct {
	shares, threshold int
	similarity        float64
}{
	{10, 4, 0.7628}, {10, 9, 0.6429},
	{11, 7, 0.8760}, {10, 7, 0.8628}, {9, 6, 0.8631}, {13, 8, 0.8830},
	{50, 45, 0.5024}, {52, 40, 0.8328}, {55, 36, 0.9480},
}

// computeClosedForm evaluates Equation 3 analytically: shares survive independently,
// so availability is a binomial tail.
func computeClosedForm(shares, threshold int, sessionHours, maliciousRatio float64) (similarity float64) {
	const probeCount = 120
	for probe := 1; probe <= probeCount; probe++ {
		hours := float64(probe) / 10
		survival := (1 - maliciousRatio) * math.Exp(-hours/sessionHours) * math.Exp(-max(0, hours-8)/5.4)
		unavailable := distuv.Binomial{N: float64(shares), P: survival}.CDF(float64(threshold - 1))
		if hours <= 8 {
			similarity += (1 - unavailable) / probeCount
		} else {
			similarity += unavailable / probeCount
		}
	}
	return similarity
}

// measureMeanSimilarity runs `paper` with buildCheapOverrides on seeds 1 to 30.
func measureMeanSimilarity(t *testing.T, shares, threshold int, sessionHours float64, overrides ...string) (mean float64) {
	const seedCount = 30
	overrides = append(overrides, fmt.Sprint("workload.vanish.shares=", shares), fmt.Sprint("workload.vanish.threshold=", threshold))
	for seed := 1; seed <= seedCount; seed++ {
		mean += runPaperScenario(t, buildCheapOverrides(sessionHours), overrides, []string{fmt.Sprint("seed=", seed)}).Value("vanish_similarity") / seedCount
	}
	return mean
}

func TestPaperScenario_ReproducesTable2AndFigures12And13(t *testing.T) {
	for _, row := range expectedSimilarities {
		t.Run(fmt.Sprintf("%d of %d", row.threshold, row.shares), func(t *testing.T) {
			assertNear(t, "the closed form", computeClosedForm(row.shares, row.threshold, 27.5, 0.05), row.similarity, 0.0001)
			testenv.SkipIfShort(t)
			t.Parallel()
			assertNear(t, "mean similarity", measureMeanSimilarity(t, row.shares, row.threshold, 27.5), row.similarity, 0.02)
		})
	}
}

func TestPaperScenario_MatchesEquation3UnderOtherChurnAndMalice(t *testing.T) {
	testenv.SkipIfShort(t)
	for _, c := range []struct {
		shares, threshold            int
		sessionHours, maliciousRatio float64
	}{
		{10, 7, 9, 0.05}, {10, 3, 4, 0}, {10, 7, 100, 0.2}, {12, 5, 27.5, 0.4}, {6, 6, 200, 0}, {1, 1, 12, 0.1},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			t.Parallel()
			actual := measureMeanSimilarity(t, c.shares, c.threshold, c.sessionHours, fmt.Sprint("malice.drop.share=", c.maliciousRatio))
			assertNear(t, "mean similarity", actual, computeClosedForm(c.shares, c.threshold, c.sessionHours, c.maliciousRatio), 0.02)
		})
	}
}

func TestPaperScenario_GetsMatchCensus(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	gets := runPaperScenario(t, []string{"workload.vanish.objects=100"})
	census := runPaperScenario(t, []string{"workload.vanish.objects=100", "workload.vanish.probe=census"})
	assertNear(t, "similarity by gets", gets.Value("vanish_similarity"), census.Value("vanish_similarity"), 0.005)
	if gets.Value("messages_probes_total") == 0 || census.Value("messages_probes_total") != 0 {
		t.Error("expected messages_probes_total > 0 with gets, and 0 with the census")
	}
}

func TestPaperScenario_SimilarityIsIndependentOfRouting(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	cheap := buildCheapOverrides(27.5)
	full := runPaperScenario(t, cheap, []string{"dht={profile: paper}"})
	assertNear(t, "similarity with cheap routing", runPaperScenario(t, cheap).Value("vanish_similarity"), full.Value("vanish_similarity"), 0.002)
}
