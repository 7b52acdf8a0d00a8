package plan

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/internal/testenv"
)

var study = flag.Bool("study", false, "print the comparison of methods in docs/studies/defender.md")

var families = []struct {
	name     string
	generate func(measures int, seed uint64) Problem
}{{"zones", generateZones}, {"meshes", generateMeshes}}

// solveMeshes returns the optimal objective of a problem from generateMeshes. The meshes
// are independent, so it enumerates the plans of each and solves a knapsack problem.
func solveMeshes(p Problem) float64 {
	measuresByMesh := map[string][]int{}
	for m, measure := range p.Measures {
		measuresByMesh[measure.Name] = append(measuresByMesh[measure.Name], m)
	}
	undefended := p.ComputeObjective(NewSolver(p, Options{}).Assess(nil).Risk, 0)
	best := slices.Repeat([]float64{undefended}, int(p.Budget)) // by maximum cost
	for _, name := range slices.Sorted(maps.Keys(measuresByMesh)) {
		before := slices.Clone(best)
		forEachPlan(p, measuresByMesh[name], func(cost, objective float64) {
			for maxCost := int(cost); maxCost < len(best); maxCost++ {
				best[maxCost] = min(best[maxCost], before[maxCost-int(cost)]+objective-undefended)
			}
		})
	}
	return best[len(best)-1]
}

func TestHybrid_IsWithinHalfPercentOnSmallProblems(t *testing.T) {
	testenv.SkipIfShort(t)
	for _, family := range families {
		greedyFailures := 0
		for seed := range uint64(10) {
			p := family.generate(30+int(seed), seed)
			// An explicit evaluation limit disables the final branch and bound.
			proof := Solve(p, Options{Method: Exact, Seed: 1})
			found := Solve(p, Options{Seed: 2, Evaluations: evaluationsPerMeasure * len(p.Measures)})
			if !proof.Proved || !(found.Objective <= 1.005*proof.Objective) || family.name == "meshes" && !(math.Abs(solveMeshes(p)-proof.Objective) <= 1e-6) {
				t.Errorf("%s %d: found %v, and %v is proved: %v", family.name, seed, found.Objective, proof.Objective, proof.Proved)
			}
			if Solve(p, Options{Method: Greedy}).Objective > 1.005*proof.Objective {
				greedyFailures++
			}
		}
		if greedyFailures < 5 {
			t.Errorf("%s are too easy: the greedy method fails on only %d of 10", family.name, greedyFailures)
		}
	}
}

func TestHybrid_MatchesBaselinesOnLargeProblems(t *testing.T) {
	testenv.SkipIfShort(t)
	for _, family := range families {
		for seed, measures := range []int{100, 200, 300} {
			p := family.generate(measures, uint64(seed))
			for _, evaluations := range []int{3000, 20_000} {
				found := Solve(p, Options{Evaluations: evaluations}).Objective
				for _, method := range []Method{PSO, Greedy} {
					if other := Solve(p, Options{Method: method, Evaluations: evaluations}).Objective; !(found <= other) {
						t.Errorf("%s of %d in %d evaluations: %v, and %s has %v", family.name, measures, evaluations, found, method, other)
					}
				}
			}
		}
	}
}

// On a graph with thousands of nodes, the default limit is about one evaluation per measure.
func TestHybrid_MatchesBaselinesWithFewEvaluations(t *testing.T) {
	plant := loadDerivedProblem(t, "generated/plant-299", 1500)
	plant.Graph = plant.Graph.MapNodes(func(_ int, n *graph.Node) {
		if predicate, _ := n.ParseFact(); predicate == "execCode" {
			n.Value = 500
		} else {
			n.Value = 0
		}
	})
	identical := newBuilder("alike", 0, 0)
	for range 600 {
		vulnerability := identical.addNode(graph.Leaf, 0.7, 0)
		identical.addNode(graph.And, 0.8, 100.1, vulnerability)
		identical.addMeasure(18, 0.45, vulnerability)
	}
	for name, p := range map[string]Problem{"plant": plant, "alike": identical.buildProblem(600, 400)} {
		for _, evaluations := range []int{len(p.Measures) / 2, len(p.Measures) * 3 / 2} {
			found := Solve(p, Options{Evaluations: evaluations}).Objective
			for _, method := range []Method{PSO, Greedy} {
				if other := Solve(p, Options{Method: method, Evaluations: evaluations}).Objective; !(found*(1-tolerance) <= other) {
					t.Errorf("%s in %d evaluations: %v, and %s has %v", name, evaluations, found, method, other)
				}
			}
		}
	}
}

// The gap is the percentage above the optimum, as a mean over ten problems with different
// search seeds. Where the optimum is unknown, the best objective found replaces it.
func TestStudy_PrintsOptimalityGaps(t *testing.T) {
	if !*study {
		t.Skip("takes minutes; give -study")
	}
	const seeds, perMeasure = 10, 200
	methods := []Options{
		{Method: Greedy}, {Method: PSO},
		{Method: QLPSO}, {Method: QLPSO, Steering: Printed}, {Method: QLPSO, Steering: Random},
		{Method: Hybrid}, {Method: Hybrid, Steering: Random}, {Method: Hybrid, Steering: Fixed},
	}
	gaps := make([][]float64, len(methods)+1)
	fmt.Println("| problem | greedy | pso | qlpso | printed | random | hybrid | random | fixed | hybrid, default evaluations |")
	for _, family := range families {
		for _, measures := range []int{30, 100, 300} {
			for seed := range uint64(seeds) {
				p := family.generate(measures, 1000+seed)
				var found []float64
				for _, o := range methods {
					o.Seed = seed
					o.Evaluations = perMeasure * measures
					found = append(found, Solve(p, o).Objective)
				}
				found = append(found, Solve(p, Options{Seed: seed}).Objective)
				best := slices.Min(found)
				if family.name == "meshes" {
					best = solveMeshes(p)
				} else if measures == 30 {
					best = Solve(p, Options{Method: Exact}).Objective
				}
				for i, objective := range found {
					gaps[i] = append(gaps[i], max(100*(objective/best-1), 0))
				}
			}
			fmt.Printf("| %s, %d |", family.name, measures)
			for _, all := range gaps {
				fmt.Printf(" %.2f |", stat.Mean(all[len(all)-seeds:], nil))
			}
			fmt.Println()
		}
	}
	for _, pair := range [][2]int{{2, 1}, {2, 3}, {2, 4}, {5, 0}, {5, 1}, {5, 6}, {5, 7}} {
		var differences []float64
		for i, gap := range gaps[pair[0]] {
			differences = append(differences, gap-gaps[pair[1]][i])
		}
		mean, deviation := stat.MeanStdDev(differences, nil)
		a := methods[pair[0]]
		b := methods[pair[1]]
		fmt.Printf("%s less %s %s: %+.2f ± %.2f, at worst %+.2f\n", a.Method, b.Method, b.Steering,
			mean, 2*stat.StdErr(deviation, float64(len(differences))), slices.Max(differences))
	}
}
