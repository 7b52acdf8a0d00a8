package risk

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/internal/table"
	"github.com/dhtsim/dhtsim/internal/testenv"
	"github.com/dhtsim/dhtsim/sim"
)

func loadGraph(t testing.TB, path string) *graph.Graph {
	t.Helper()
	g, err := graph.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func getSharedPath(t testing.TB, name string) string {
	return testenv.RequireSharedData(t, "data/attack-graphs/"+name)
}

// readColumn returns the numbers in the column name of the table at path.
func readColumn(t *testing.T, path, name string) (numbers []float64) {
	t.Helper()
	file, err := graph.ReadFile(path)
	rows, tableErr := table.Read(path, file.Data)
	if err := errors.Join(err, tableErr); err != nil {
		t.Fatal(err)
	}
	for _, row := range rows.Rows[1:] {
		number, err := rows.ParseNumber(row, name, row.Cell(rows.Rows[0].ColumnIndex(name)))
		if err != nil {
			t.Fatal(err)
		}
		numbers = append(numbers, number)
	}
	return numbers
}

func assertNear(t *testing.T, got, expected []float64, tolerance float64) {
	t.Helper()
	if !slices.EqualFunc(got, expected, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
		t.Fatalf("got %v,\nexpected %v", got, expected)
	}
}

// generateGraph returns a graph with arcs between any kinds of node, cycles,
// self-loops and unreachable nodes.
func generateGraph(seed uint64) *graph.Graph {
	random := sim.NewStream(seed, "graph", 0)
	g := &graph.Graph{Nodes: make([]graph.Node, 4+random.IntN(9))}
	for i := range g.Nodes {
		n := graph.Node{ID: i + 1, Kind: graph.Kind(min(random.IntN(4), 2)), LocalProbability: min(float64(random.IntN(14))/10, 1), Value: 1}
		for n.Kind != graph.Leaf && (len(n.Preconditions) == 0 || random.IntN(2) == 0) {
			n.Preconditions = append(n.Preconditions, random.IntN(len(g.Nodes)))
		}
		slices.Sort(n.Preconditions)
		n.Preconditions = slices.Compact(n.Preconditions)
		g.Nodes[i] = n
	}
	return g
}

// enumerateProbabilities applies the definition to every outcome of the variables.
func enumerateProbabilities(g *graph.Graph, local []float64) []float64 {
	probabilities := make([]float64, len(local))
	for variables := range 1 << len(local) {
		weight := 1.0
		for i, p := range local {
			weight *= []float64{1 - p, p}[variables>>i&1]
		}
		values := 0
		for before := -1; values != before && weight > 0; {
			before = values
			for i, n := range g.Nodes {
				trueCount := 0
				for _, precondition := range n.Preconditions {
					trueCount += values >> precondition & 1
				}
				if trueCount == len(n.Preconditions) || n.Kind == graph.Or && trueCount > 0 {
					values |= variables & (1 << i)
				}
			}
		}
		for i := range probabilities {
			probabilities[i] += weight * float64(values>>i&1)
		}
	}
	return probabilities
}

func TestDiagram_MatchesEnumeration(t *testing.T) {
	for seed := range uint64(500) {
		g := generateGraph(seed)
		local := g.LocalProbabilities()
		assertNear(t, EstimateRisk(g, local, 0, 1).Probabilities, enumerateProbabilities(g, local), 1e-12)

		// A model must also support lowering a probability that was 1.
		uncertain := MarkUncertain(local)
		node := int(seed) % len(local)
		uncertain[node] = true
		local[node] /= 3
		assertNear(t, CompileDiagram(g, uncertain, DefaultStepLimit).Assess(g, local).Probabilities, enumerateProbabilities(g, local), 1e-12)
	}
}

func TestSampleRisk_IntervalsHave95PercentCoverage(t *testing.T) {
	var nodes, nodeMisses, sums, sumMisses int
	for seed := range uint64(1500) {
		g := generateGraph(seed)
		exact := EstimateRisk(g, g.LocalProbabilities(), 0, 1)
		sampled := SampleRisk(g, g.LocalProbabilities(), 0.01, seed)
		for i, p := range exact.Probabilities {
			deviation := math.Abs(sampled.Probabilities[i] - p)
			if !(deviation <= 2.6*sampled.Errors[i] && sampled.Errors[i] <= 0.01) {
				t.Fatalf("seed %d, node %d: %v ± %v, exact %v", seed, i, sampled.Probabilities[i], sampled.Errors[i], p)
			}
			if sampled.Errors[i] > 0 && p > 0 && p < 1 {
				nodes++
				if deviation > sampled.Errors[i] {
					nodeMisses++
				}
			}
		}
		if sampled.RiskError > 1e-9 {
			sums++
			if math.Abs(sampled.Risk-exact.Risk) > sampled.RiskError {
				sumMisses++
			}
		}
	}
	for quantity, missed := range map[string]float64{"nodes": float64(nodeMisses) / float64(nodes), "sums": float64(sumMisses) / float64(sums)} {
		if !(missed >= 0.03 && missed <= 0.08) {
			t.Errorf("the intervals of %s have a miss rate of %.3f, expected about 0.05", quantity, missed)
		}
	}
}

// Without monotonicity, a search would select measures for their sampling noise.
func TestSample_IsMonotoneInLocalProbabilities(t *testing.T) {
	g := loadGraph(t, "../water")
	local := g.LocalProbabilities()
	model := NewSample(g, slices.Repeat([]bool{true}, len(local)), 1000, sim.NewStream(1, "test", 0))
	computeProbabilities := func(local []float64) []float64 {
		probabilities := make([]float64, len(local))
		model.ComputeProbabilities(local, probabilities)
		return probabilities
	}
	first := computeProbabilities(local)
	for node := range local {
		before := computeProbabilities(local)
		local[node] *= 0.97
		if after := computeProbabilities(local); !slices.EqualFunc(after, before, func(a, b float64) bool { return a <= b }) {
			t.Fatalf("lowering node %d raised %v to %v", node, before, after)
		}
	}
	assertNear(t, computeProbabilities(g.LocalProbabilities()), first, 0)
}

// MulVAL's assessor is exact on a forest.
func TestEstimateRisk_MatchesMulVALAssessorOnForest(t *testing.T) {
	path := getSharedPath(t, "public/assessed-32/VERTICES.CSV")
	g := loadGraph(t, path)
	assertNear(t, EstimateRisk(g, g.LocalProbabilities(), 0, 1).Probabilities, readColumn(t, path, "Probability"), 1e-12)
}

func TestSampleRisk_MatchesDiagramOnPublicGraphs(t *testing.T) {
	for _, name := range []string{"three-host", "scan-34", "substation-37", "chain-40", "three-goals-51", "pentest-56", "business-111", "../generated/plant-299"} {
		g := loadGraph(t, getSharedPath(t, "public/"+name))
		exact := EstimateRisk(g, g.LocalProbabilities(), 0, 1)
		if exact.Method != Exact {
			t.Errorf("%s was not exact", name)
		}
		assertNear(t, SampleRisk(g, g.LocalProbabilities(), 0, 1).Probabilities, exact.Probabilities, 2.5*DefaultError)
	}
}

func TestEstimateRisk_SamplesDenseGraph(t *testing.T) {
	g := loadGraph(t, getSharedPath(t, "public/cloud-231"))
	if a := EstimateRisk(g, g.LocalProbabilities(), 0, 1); a.Method != Sampled || slices.Max(a.Errors) > DefaultError || a.Errors[0] == 0 {
		t.Errorf("method %s with errors %v", a.Method, a.Errors)
	}
}

func BenchmarkSampleRisk(b *testing.B) {
	g := loadGraph(b, getSharedPath(b, "generated/plant-5026"))
	for b.Loop() {
		SampleRisk(g, g.LocalProbabilities(), 0, 1)
	}
}

func BenchmarkSample(b *testing.B) {
	g := loadGraph(b, getSharedPath(b, "generated/plant-5026"))
	local := g.LocalProbabilities()
	probabilities := g.LocalProbabilities()
	model := NewSample(g, MarkUncertain(local), 2048, sim.NewStream(1, "test", 0))
	for b.Loop() {
		model.ComputeProbabilities(local, probabilities)
	}
}

func BenchmarkCompileDiagram(b *testing.B) {
	g := loadGraph(b, getSharedPath(b, "generated/plant-299"))
	for b.Loop() {
		CompileDiagram(g, MarkUncertain(g.LocalProbabilities()), DefaultStepLimit)
	}
}
