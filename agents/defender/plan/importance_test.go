package plan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/internal/tiers"
	"github.com/dhtsim/dhtsim/internal/testenv"
	"github.com/dhtsim/dhtsim/sim"
)

// A tiersCase is a generated problem with one patch per host and an exact objective.
type tiersCase struct {
	depth, width  int
	value, budget float64
}

func (c tiersCase) generateProblem(seed uint64) (p Problem, computeObjective func(plan []int) float64) {
	network := tiers.Generate(c.depth, c.width, 0.02, 0.15, c.value, seed)
	random := sim.NewStream(seed, "patches", 0)
	p = Problem{Graph: network.Graph, Budget: c.budget, Delta: DefaultDelta}
	for _, node := range slices.Concat(network.Vulnerabilities...) {
		factor := []float64{0.02, 0.05, 0.1, 0.3}[random.IntN(4)]
		p.Measures = append(p.Measures, Measure{ID: fmt.Sprint("patch-", node), Cost: float64(10 * (5 + random.IntN(35))), Factor: factor, Nodes: []int{node}})
	}
	return p, func(plan []int) float64 {
		return p.ComputeObjective(network.ComputeRisk(p.ApplyPlan(plan)), p.SumCosts(plan))
	}
}

// annealPlan returns the best objective of simulated annealing runs on exact objectives.
// The runs start from the patches of each tier, and of each tier with the next, pruned to the budget.
func (c tiersCase) annealPlan(p Problem, computeObjective func(plan []int) float64) float64 {
	const steps = 2500
	random := sim.NewStream(1, "annealing", 0)
	best := math.Inf(1)
	for run := range 2 * c.depth {
		var plan []int
		for i := range c.width * (1 + run%2) {
			plan = append(plan, (run/2*c.width+i)%len(p.Measures))
		}
		for p.SumCosts(plan) >= p.Budget {
			var neighbours [][]int
			for i := range plan {
				neighbours = append(neighbours, slices.Delete(slices.Clone(plan), i, i+1))
			}
			plan = slices.MinFunc(neighbours, func(a, b []int) int { return cmp.Compare(computeObjective(a), computeObjective(b)) })
		}
		objective := computeObjective(plan)
		best = min(best, objective)
		for step := range steps {
			next := slices.Clone(plan)
			for range 1 + random.IntN(3) {
				m := random.IntN(len(p.Measures))
				if i := slices.Index(next, m); i >= 0 {
					next = slices.Delete(next, i, i+1)
				} else {
					next = append(next, m)
				}
			}
			if p.SumCosts(next) >= p.Budget {
				continue
			}
			temperature := 0.05 * float64(steps-step) / steps
			if nextObjective := computeObjective(next); math.Log(nextObjective/objective) < temperature*random.Exp() {
				plan = next
				objective = nextObjective
			}
			best = min(best, objective)
		}
	}
	return best
}

// measureGap returns the relative excess of the default plan's exact objective over the
// annealer's, and the relative error of the reported objective.
func (c tiersCase) measureGap(seed uint64) (gap, reportError float64) {
	p, computeObjective := c.generateProblem(seed)
	r := Solve(p, Options{Seed: 1})
	exact := computeObjective(r.Plan)
	return exact/c.annealPlan(p, computeObjective) - 1, r.Objective/exact - 1
}

func TestSolve_IsWithin3PercentOfAnnealerOnRareBreaches(t *testing.T) {
	testenv.SkipIfShort(t)
	for seed, c := range []tiersCase{{4, 7, 1e8, math.Inf(1)}, {5, 6, 1e8, 1000}} {
		if gap, reportError := c.measureGap(uint64(seed)); !(gap <= 0.03 && math.Abs(reportError) <= 0.05) {
			t.Errorf("%+v: the plan is %.2f%% above the annealer's, and its objective has an error of %.2f%%", c, 100*gap, 100*reportError)
		}
	}
}

// loadCase reads a graph with its ratings and measures from testdata.
func loadCase(t *testing.T, name string) Problem {
	t.Helper()
	g, graphErr := graph.Load("testdata/" + name)
	ratings, ratingsErr := graph.ReadFile("testdata/" + name + "/ratings.csv")
	measures, measuresErr := graph.ReadFile("testdata/" + name + "/measures.csv")
	err := errors.Join(graphErr, ratingsErr, measuresErr)
	p := Problem{Budget: math.Inf(1), Delta: DefaultDelta}
	if err == nil {
		p.Graph, err = g.ApplyRatings(ratings)
	}
	if err == nil {
		p.Measures, err = ReadMeasures(p.Graph, measures)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// The database is behind three exploits and six rules; the dense LAN has no value.
func TestSolve_ProtectsRareDatabaseBesideDenseLAN(t *testing.T) {
	p := loadCase(t, "rare-lan")
	r := Solve(p, Options{Seed: 1})
	expected := 0.5*(5e7*math.Pow(0.8, 6)*0.01*0.008*0.05) + 0.5*650
	if formatIDs(p, r.Plan) != "patch-vpn patch-jump" || !(math.Abs(r.Objective-expected) < 1e-9) || !r.Proved {
		t.Errorf("got %s with the objective %v, proved %v; expected %v", formatIDs(p, r.Plan), r.Objective, r.Proved, expected)
	}
}

// An independent annealer on exact objectives reaches 1,743.
func TestSolve_MatchesAnnealerOnTiersLow(t *testing.T) {
	testenv.SkipIfShort(t)
	p := loadCase(t, "tiers-low")
	network := tiers.Generate(4, 7, 0, 0, 1e7, 0)
	local := network.Graph.LocalProbabilities()
	r := Solve(p, Options{Seed: 1})
	for m, node := range slices.Concat(network.Vulnerabilities...) {
		local[node] = p.ApplyPlan(r.Plan)[p.Measures[m].Nodes[0]]
	}
	if exact := p.ComputeObjective(network.ComputeRisk(local), r.Cost); !(exact < 1743.5) {
		t.Errorf("the plan %s has the exact objective %v, expected at most 1743", formatIDs(p, r.Plan), exact)
	}
}

func TestSolve_ImportanceRoundsRespectEvaluationLimit(t *testing.T) {
	p, computeObjective := tiersCase{3, 8, 1e8, 2000}.generateProblem(1)
	solver := NewSolver(p, Options{})
	for _, o := range []Options{{Method: Hybrid, Evaluations: 2}, {Method: Hybrid, Evaluations: 300}, {Method: Greedy, Evaluations: 300}} {
		r := solver.runSearch(p.Budget, o)
		improved := computeObjective(r.Plan) < computeObjective(nil)/4
		if !solver.IsSampled() || r.Evaluations > o.Evaluations || p.CheckPlan(r.Plan) != nil || improved != (o.Evaluations > 2) {
			t.Errorf("%+v: plan %v after %d evaluations, exact objective %g", o, r.Plan, r.Evaluations, computeObjective(r.Plan))
		}
	}
}

func TestStudy_PrintsGapsOnRareBreaches(t *testing.T) {
	if !*study {
		t.Skip("takes minutes; give -study")
	}
	unlimited := math.Inf(1)
	fmt.Println("| tiers × hosts | value | budget | above the annealer | error of the reported objective |")
	for i, c := range []tiersCase{{3, 10, 1e6, unlimited}, {4, 7, 1e7, unlimited}, {4, 10, 1e8, 1500}, {5, 8, 1e8, unlimited}, {6, 6, 1e8, 800}, {6, 8, 1e8, 2000}, {6, 10, 1e8, unlimited}, {8, 12, 1e8, unlimited}} {
		gap, reportError := c.measureGap(uint64(100 + i))
		fmt.Printf("| %d × %d | %g | %g | %+.2f%% | %+.2f%% |\n", c.depth, c.width, c.value, c.budget, 100*gap, 100*reportError)
	}
}
