package risk

import (
	"math"
	"slices"
	"testing"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/internal/tiers"
	"github.com/dhtsim/dhtsim/internal/testenv"
	"github.com/dhtsim/dhtsim/sim"
)

func assertRelativeError(t *testing.T, name string, actual, expected, tolerance float64) {
	t.Helper()
	if !(math.Abs(actual-expected) <= tolerance*expected) {
		t.Errorf("%s: got %g, expected %g within %g%%", name, actual, expected, 100*tolerance)
	}
}

func TestTiersOracle_MatchesDiagram(t *testing.T) {
	n := tiers.Generate(3, 3, 0.02, 0.9, 1e6, 1)
	local := n.Graph.LocalProbabilities()
	assertRelativeError(t, "risk", n.ComputeRisk(local), CompileDiagram(n.Graph, MarkUncertain(local), DefaultStepLimit).Assess(n.Graph, local).Risk, 1e-12)
}

func TestSampleRisk_BoundsRelativeErrorOnTiers(t *testing.T) {
	for seed, c := range []struct {
		name                           string
		depth, width                   int
		minProbability, maxProbability float64
		entryFactor                    float64 // multiplies the probabilities of tier 0
		slow                           bool
	}{
		{"typical", 4, 7, 0.02, 0.15, 1, false},
		{"very rare", 6, 5, 0.0001, 0.01, 1, false},
		{"deep", 12, 6, 0.02, 0.15, 1, true},
		{"wide", 4, 20, 0.02, 0.15, 1, true},
		{"rare entry to a dense network", 5, 12, 0.3, 0.9, 1e-6, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.slow {
				testenv.SkipIfShort(t)
			}
			n := tiers.Generate(c.depth, c.width, c.minProbability, c.maxProbability, 1e8, uint64(seed))
			local := n.Graph.LocalProbabilities()
			for _, node := range n.Vulnerabilities[0] {
				local[node] *= c.entryFactor
			}
			a := SampleRisk(n.Graph, local, 0, 1)
			exact := n.ComputeRisk(local)
			t.Logf("%g ± %g, exact %g, %d importance samples", a.Risk, a.RiskError, exact, a.ImportanceSamples)
			assertRelativeError(t, "risk", a.Risk, exact, 0.05)
			if !(math.Abs(a.Risk-exact) <= 2*a.RiskError && a.RiskError <= 0.05*exact) {
				t.Errorf("got %g ± %g, exact %g", a.Risk, a.RiskError, exact)
			}
		})
	}
}

// The graphs have cycles, self-loops, shared ancestors and rules with several derived
// preconditions. The second vector checks that the model is unbiased away from its reference.
func TestImportanceSample_MatchesEnumeration(t *testing.T) {
	for seed := range uint64(100) {
		g := generateGraph(seed).MapNodes(func(i int, n *graph.Node) {
			n.Value = float64(i % 2)
			if n.Kind == graph.Leaf {
				n.LocalProbability /= 10
				n.Value = 0
			}
		})
		local := g.LocalProbabilities()
		lowered := slices.Clone(local)
		lowered[int(seed)%len(local)] /= 2
		model := NewImportanceSample(g, MarkUncertain(lowered), [][]float64{local}, 16384, sim.NewStream(seed, "test", 0))
		for _, local := range [][]float64{local, lowered} {
			probabilities := make([]float64, len(local))
			model.ComputeProbabilities(local, probabilities)
			assertRelativeError(t, "risk", SumRisk(g, probabilities), SumRisk(g, enumerateProbabilities(g, local)), 0.05)
		}
	}
}

func TestSampleRisk_RareIntervalsHave95PercentCoverage(t *testing.T) {
	testenv.SkipIfShort(t)
	const seeds = 100
	missCount := 0
	for seed := range uint64(seeds) {
		n := tiers.Generate(4, 4, 0.02, 0.15, 1e8, seed)
		local := n.Graph.LocalProbabilities()
		if a := SampleRisk(n.Graph, local, 0.01, seed); !(math.Abs(a.Risk-n.ComputeRisk(local)) <= a.RiskError) {
			missCount++
		}
	}
	// For a binomial(100, 0.05) count, P(count > 12) is 0.0015.
	if missCount > 12 {
		t.Errorf("%d of %d intervals miss the exact risk, expected about 5", missCount, seeds)
	}
}

func TestEstimateRisk_IsExactIfDensePartHasNoValue(t *testing.T) {
	n := tiers.Generate(4, 9, 0.02, 0.15, 0, 1)
	host := n.Hosts[0][0]
	n.Graph.Nodes[host].Value = 1e8
	local := n.Graph.LocalProbabilities()
	a := EstimateRisk(n.Graph, local, 0.01, 1)
	assertRelativeError(t, "risk", a.Risk, 1e8*0.8*0.8*local[n.Vulnerabilities[0][0]], 1e-12)
	if a.RiskError != 0 || a.Errors[host] != 0 || a.Errors[n.Hosts[1][0]] == 0 {
		t.Errorf("risk error %g, node errors %g and %g; expected only the last to be positive", a.RiskError, a.Errors[host], a.Errors[n.Hosts[1][0]])
	}
}
