package risk

import (
	"math"
	"slices"
	"testing"
)

// The columns table5 and table6 are the paper's. The column exact was computed by
// enumerating all 2^15 outcomes of the water graph.
const waterTablePath = "testdata/water.csv"

func TestPaperMethod_ReproducesTable6(t *testing.T) {
	g := loadGraph(t, "../water")
	a, err := Assess(g, g.LocalProbabilities(), Options{Method: Paper})
	if err != nil {
		t.Fatal(err)
	}
	assertNear(t, a.Probabilities, readColumn(t, waterTablePath, "table6"), 0.00005)
	if worst := slices.Max(a.Errors); !(math.Abs(worst-0.515) <= 0.001) {
		t.Errorf("the maximum error of Table 6 is %v, expected 0.515", worst)
	}
}

func TestEstimateRisk_IsExactOnWaterGraph(t *testing.T) {
	g := loadGraph(t, "../water")
	a := EstimateRisk(g, g.LocalProbabilities(), 0, 1)
	assertNear(t, a.Probabilities, readColumn(t, waterTablePath, "exact"), 1e-11)
	assertNear(t, a.Errors, make([]float64, len(g.Nodes)), 0)
}

func TestEq12_ReproducesSection74FitnessFromTable5(t *testing.T) {
	if fitness := 0.5 * SumRisk(loadGraph(t, "../water"), readColumn(t, waterTablePath, "table5")); !(math.Abs(fitness-546.016) <= 0.005) {
		t.Errorf("got %v, expected 546.016", fitness)
	}
}
