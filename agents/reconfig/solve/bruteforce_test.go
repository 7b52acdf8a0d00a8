package solve

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
	"github.com/dhtsim/dhtsim/internal/testenv"
	"github.com/dhtsim/dhtsim/sim"
)

func mustParse(t testing.TB, text string) *problem.Problem {
	t.Helper()
	p, err := problem.Parse("test", []byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return p
}

// generateSmallProblem returns a random problem that brute force can solve. It has
// tight limits, zero and equal costs, and decimal fractions whose sums are inexact.
func generateSmallProblem(t testing.TB, seed int) *problem.Problem {
	random := sim.NewStream(uint64(seed), "tiny", 0)
	sampleInt := random.IntN
	stepCount := 1 + sampleInt(8)
	sampleTenths := func(minimum, spread int) float64 { return float64(minimum+sampleInt(spread)) / 10 }
	formatOptionalKey := func(key string, value float64) string {
		return []string{"", fmt.Sprintf(", %s: %g", key, value)}[sampleInt(2)]
	}
	var text strings.Builder
	writeLine := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }

	weights := []any{sampleInt(3), sampleInt(3), sampleInt(3), sampleInt(3), sampleInt(3)}
	weights[sampleInt(5)] = 1
	writeLine("weights: {time: %d, security: %d, cpu: %d, memory: %d, energy: %d}", weights...)
	sampleLimit := func() float64 { return sampleTenths(3*stepCount, 5*stepCount) }
	writeLine("limits: {time: %g, cpu: %g, memory: %g, energy: %g}", sampleLimit(), sampleLimit(), sampleLimit(), sampleLimit())
	writeLine("devices:")
	for d := range 3 {
		writeLine("- {id: d%d%s%s%s%s}", d, formatOptionalKey("slots", float64(sampleInt(4))), formatOptionalKey("cpu", sampleTenths(0, 25)),
			formatOptionalKey("memory", sampleTenths(5, 20)), formatOptionalKey("energy", sampleTenths(5, 20)))
	}
	writeLine("steps:")
	for s := stepCount - 1; s >= 0; s-- {
		after := ""
		for predecessor := range s {
			after += []string{"", "", fmt.Sprintf("s%d,", predecessor)}[sampleInt(3)]
		}
		writeLine("- {id: s%d, function: f%d, after: [%s], min_security: %d}", s, sampleInt(3), after, []int{0, 0, 0, 128}[sampleInt(4)])
	}
	writeLine("choices:")
	if stepCount > 2 {
		writeLine("- {id: a, options: [[s0, s2], [s1]]}")
	}
	if stepCount > 5 {
		writeLine("- {id: b, options: [[s3], [s4], [s5]]}")
	}
	if stepCount > 4 && seed%2 == 1 {
		writeLine("ties: [[s0, s3, s%d], [s1, s2]]", stepCount-1)
	}
	writeLine("resources:")
	for r := range 6 + sampleInt(10) {
		writeLine("- {id: r%d, function: f%d, algorithm: a%d, device: %s, security: %d, time: %g, cpu: %g, memory: %g, energy: %g}",
			r, r%3, r/3%2, []string{"d0", "d1", "d2", "d0", "d1", "null"}[sampleInt(6)], []int{80, 128, 192, 256}[sampleInt(4)],
			sampleTenths(0, 10), sampleTenths(0, 10), sampleTenths(0, 10), sampleTenths(0, 10))
	}
	return mustParse(t, text.String())
}

// visitPlans visits every plan, feasible or not.
func visitPlans(p *problem.Problem, visit func(problem.Plan)) {
	plan := slices.Repeat(problem.Plan{problem.Skipped}, len(p.Steps))
	var assignSteps func(steps []int, choices []problem.Choice)
	assignSteps = func(steps []int, choices []problem.Choice) {
		switch {
		case len(steps) > 0:
			for r := range p.Resources {
				if p.Resources[r].CanServe(&p.Steps[steps[0]]) {
					plan[steps[0]] = r
					assignSteps(steps[1:], choices)
				}
			}
			plan[steps[0]] = problem.Skipped
		case len(choices) > 0:
			for _, option := range choices[0].Options {
				assignSteps(option, choices[1:])
			}
		default:
			visit(plan)
		}
	}
	assignSteps(p.ListRequiredSteps(), p.Choices)
}

// solveByBruteForce returns the optimal efficiency, or -Inf if no plan is feasible.
func solveByBruteForce(p *problem.Problem) float64 {
	best := math.Inf(-1)
	visitPlans(p, func(plan problem.Plan) {
		if score := p.Evaluate(plan); score.Violations == nil {
			best = max(best, score.Efficiency)
		}
	})
	return best
}

func compareWithBruteForce(t *testing.T, problemCount int, options Options) {
	infeasibleCount := 0
	for seed := range problemCount {
		p := generateSmallProblem(t, seed)
		expected := solveByBruteForce(p)
		actual, err := Solve(t.Context(), p, options)
		if math.IsInf(expected, -1) {
			infeasibleCount++
			if !errors.Is(err, ErrInfeasible) || actual.Plan != nil {
				t.Errorf("problem %d is infeasible, but got %v, %v", seed, actual.Plan, err)
			}
		} else if !actual.IsProved() || !(math.Abs(actual.Efficiency-expected) <= 1e-9) {
			t.Errorf("problem %d: got %v with bound %v, %v; expected %v", seed, actual.Efficiency, actual.Bound, err, expected)
		}
	}
	if infeasibleCount < problemCount/20 || infeasibleCount > problemCount/2 {
		t.Errorf("%d of %d problems are infeasible, expected 5 to 50%%", infeasibleCount, problemCount)
	}
}

func TestPriced_ProvesBruteForceResult(t *testing.T) {
	compareWithBruteForce(t, 200, Options{Parameters: DefaultParameters(Priced), MaxStallEvaluations: 10_000})
}

func TestPriced_ProvesBruteForceResultWithDefaultLimits(t *testing.T) {
	testenv.SkipIfShort(t)
	compareWithBruteForce(t, 2000, Options{Parameters: DefaultParameters(Priced)})
}

// Small budgets interrupt the search in every phase.
func TestBound_IsNeverBelowAFeasiblePlan(t *testing.T) {
	openCount := 0
	for seed := range 200 {
		p := generateSmallProblem(t, seed)
		optimum := solveByBruteForce(p)
		for budget := 1; budget < 2000; budget += 1 + budget/2 {
			result, err := Solve(t.Context(), p, Options{Parameters: DefaultParameters(Priced), MaxEvaluations: budget})
			if !(optimum <= result.Bound+optimalityTolerance) || errors.Is(err, ErrInfeasible) && optimum >= 0 {
				t.Fatalf("problem %d, %d evaluations: bound %v, %v; the optimum is %v", seed, budget, result.Bound, err, optimum)
			}
			if err == nil && !result.IsProved() && result.Bound < 1 {
				openCount++
			}
		}
	}
	if openCount < 100 {
		t.Errorf("only %d searches ended with a nontrivial open bound", openCount)
	}
}

// Annealing solves small problems before the tree starts, so this runs the tree alone,
// one evaluation at a time.
func TestTree_FindsOptimumWithoutOtherComponents(t *testing.T) {
	for seed := range 400 {
		p := generateSmallProblem(t, seed)
		if p.CheckFeasibility() != nil {
			continue
		}
		expected := solveByBruteForce(p)
		s := newSearch(t.Context(), p, Options{Parameters: DefaultParameters(Priced), MaxEvaluations: math.MaxInt})
		for _, level := range s.listSecurityLevels() {
			var candidates []candidateList
			for _, resources := range s.listCandidates(level.securityLoss) {
				candidates = append(candidates, candidateList{resources: resources})
			}
			for tree := newTree(s, newRelaxation(s.model, candidates), &level); len(tree.frontier.queue) > 0; {
				tree.searchTree(1)
			}
		}
		if s.best.isFeasible() != (expected >= 0) || expected >= 0 && !(math.Abs(1-s.best.loss-expected) <= 1e-9) {
			t.Errorf("problem %d: got loss %v, expected efficiency %v", seed, s.best.loss, expected)
		}
	}
}

func TestLagrangianBound_HoldsForEveryFeasiblePlan(t *testing.T) {
	tightCount := 0
	for seed := range 100 {
		p := generateSmallProblem(t, seed)
		if p.CheckFeasibility() != nil {
			continue
		}
		s := newPricedSearch(newSearch(t.Context(), p, Options{Parameters: DefaultParameters(Priced)}))
		for i := range s.levels {
			s.prepareLevel(&s.levels[i])
		}
		visitPlans(p, func(plan problem.Plan) {
			score := p.Evaluate(plan)
			if score.Violations != nil {
				return
			}
			securityLoss := p.SecurityWeight * (1 - score.Security/problem.MaxSecurity)
			level := s.levels[slices.IndexFunc(s.levels, func(l securityLevel) bool { return math.Abs(l.securityLoss-securityLoss) < 1e-9 })]
			if margin := 1 - score.Efficiency - level.securityLoss - level.bound; !(margin >= -1e-9) {
				t.Fatalf("problem %d: the loss of plan %v is %v below the bound", seed, plan, -margin)
			} else if margin < 1e-9 {
				tightCount++
			}
		})
	}
	if tightCount == 0 {
		t.Error("no feasible plan attains its bound")
	}
}
