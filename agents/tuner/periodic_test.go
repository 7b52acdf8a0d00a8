package tuner_test

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/dhtsim/dhtsim/internal/testenv"
	"github.com/dhtsim/dhtsim/scenarios/scenariotest"
	"github.com/dhtsim/dhtsim/sim/metric"
)

func TestSealEvery_UsesRecommendationAtSealTime(t *testing.T) {
	r := scenariotest.Run(t, smallScenario, "workload.vanish.seal_every=1h", "workload.vanish.objects=1", "workload.vanish.threshold=10")
	batches := getBatchRows(r.Result)
	for hour, object := range r.Tables[0].Rows {
		expected := []string{"10", "10"}
		if hour >= 12 { // batch i finishes at hour 12 + i
			expected = batches[hour-12][7:9]
		}
		if !slices.Equal(object[2:4], expected) || object[6] != strconv.Itoa(3600*hour) {
			t.Errorf("the object of hour %d is %q, expected N and T to be %q", hour, object, expected)
		}
	}
	if len(r.Tables[0].Rows) != 16 || batches[0][8] == "10" {
		t.Errorf("expected 16 objects, and the first batch to change T: %q", batches[0])
	}
}

// Churn triples at 24 h. The objects sealed from 42 h use a choice that was learnt after that.
func TestSealEvery_TunedObjectsBeatControlAfterChurnChange(t *testing.T) {
	testenv.SkipIfShort(t)
	r := runBuiltin(t, "tuner-drift", "duration=66h", "workload.vanish.objects=100", "workload.vanish.seal_every=3h")
	lines := r.Figures[slices.IndexFunc(r.Figures, func(f metric.Figure) bool { return f.Name == "periodic_similarity" })].Lines
	first := slices.Index(lines[0].X, 42)
	drifted := survivalModel{paperModel.sessionHours / 3, paperModel.maliciousRatio}
	for i, expected := range []float64{drifted.computeSimilarity(getRecommendation(r)), drifted.computeSimilarity(defaultProblem.Default)} {
		if actual := stat.Mean(lines[i].Y[first:], nil); !(math.Abs(actual-expected) <= 0.05) {
			t.Errorf("%s: the similarity is %.3f, expected %.3f by the closed form", lines[i].Label, actual, expected)
		}
	}
	if tuned, control := r.Value("vanish_periodic_similarity"), r.Value("vanish_control_similarity"); tuned < control+0.02 {
		t.Errorf("the similarity is %.3f when tuned, and %.3f with the default", tuned, control)
	}
}
