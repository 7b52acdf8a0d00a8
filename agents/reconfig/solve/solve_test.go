package solve

import (
	"context"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dhtsim/dhtsim/agents/reconfig/problem"
)

func readProtocol(t testing.TB) *problem.Problem { return mustRead(t, "../instances/jiang-500.json") }

func TestSolve_ReturnsValidPlanWithinBudget(t *testing.T) {
	planCounts := map[Method]int{}
	for seed := range 150 {
		p := generateSmallProblem(t, seed)
		for _, method := range append(ListMethods(), Walk) {
			o := Options{Parameters: DefaultParameters(method), Seed: uint64(seed), MaxEvaluations: 1 + 3*seed}
			actual, err := Solve(t.Context(), p, o)
			if actual.Evaluations > o.MaxEvaluations {
				t.Errorf("%s on problem %d took %d of %d evaluations", method, seed, actual.Evaluations, o.MaxEvaluations)
			}
			if err != nil {
				continue
			}
			planCounts[method]++
			isValid := false
			visitPlans(p, func(plan problem.Plan) { isValid = isValid || slices.Equal(plan, actual.Plan) })
			last := actual.Improvements[len(actual.Improvements)-1]
			if score := p.Evaluate(actual.Plan); !isValid || score.Violations != nil || math.Abs(score.Efficiency-last.Efficiency) > 1e-8 {
				t.Errorf("%s on problem %d: %v scores %+v, and the last improvement is %+v", method, seed, actual.Plan, score, last)
			}
		}
	}
	for _, method := range append(ListMethods(), Walk) {
		if planCounts[method] < 50 {
			t.Errorf("%s found only %d plans", method, planCounts[method])
		}
	}
}

func TestWorkingSolution_MatchesReferenceEvaluation(t *testing.T) {
	for seed := range 30 {
		p := generateSmallProblem(t, seed)
		if p.CheckFeasibility() != nil {
			continue
		}
		d := newWorkingSolution(newModel(p))
		visitPlans(p, func(plan problem.Plan) {
			for step, r := range plan {
				if d.assignResource(step, nil); r != problem.Skipped {
					d.assignResource(step, &d.resources[r])
				}
			}
			d.updateLoss()
			expected := p.Evaluate(plan)
			if feasible := expected.Violations == nil; feasible != d.isFeasible() || feasible && math.Abs(1-d.loss-expected.Efficiency) > 1e-10 {
				t.Fatalf("problem %d, plan %v: loss %v, expected %+v", seed, plan, d.loss, expected)
			}
		})
		for step := range p.Steps {
			d.assignResource(step, nil)
		}
		if d.cost != 0 || d.deviceExcess != 0 || d.limitUsage != (usage{}) {
			t.Errorf("problem %d: an empty solution has cost %v, overload %v and totals %v", seed, d.cost, d.deviceExcess, d.limitUsage)
		}
	}
}

func TestSolve_IsDeterministicPerSeed(t *testing.T) {
	p := readProtocol(t)
	for _, method := range ListMethods() {
		solveWith := func(seed uint64, evaluations int) Result {
			result, err := Solve(t.Context(), p, Options{Parameters: DefaultParameters(method), Seed: seed, MaxEvaluations: evaluations})
			if err != nil {
				t.Fatal(method, err)
			}
			return result
		}
		first := solveWith(1, 3000)
		if !reflect.DeepEqual(first, solveWith(1, 3000)) || slices.Equal(first.Improvements, solveWith(2, 3000).Improvements) {
			t.Errorf("%s: equal seeds differ, or different seeds agree", method)
		}
		if longer := solveWith(1, 6000).Improvements; !slices.Equal(longer[:len(first.Improvements)], first.Improvements) {
			t.Errorf("%s: a shorter search is not a prefix of a longer one", method)
		}
	}
}

func TestSolve_ErrorNamesViolatedConstraint(t *testing.T) {
	const twoSteps = `
steps: [{id: a, function: f}, {id: b, function: f}]
resources:
- {id: hard, function: f, device: card, security: 128, time: 1, cpu: 1, memory: 1, energy: 1}
- {id: soft, function: f, security: 128, time: 1, cpu: 1, memory: 1, energy: 9}
`
	for expected, rest := range map[string]string{
		`exceeds the memory of device "card" (uses 2, allows 1.9)`: "limits: {time: 9, cpu: 9, memory: 9, energy: 3}\ndevices: [{id: card, memory: 1.9}]",
		`exceeds the energy limit (uses 10, allows 9.5)`:           "limits: {time: 9, cpu: 9, memory: 9, energy: 9.5}\ndevices: [{id: card, slots: 1}]",
	} {
		_, err := Solve(t.Context(), mustParse(t, twoSteps+rest), Options{Parameters: DefaultParameters(Priced)})
		if err == nil || !strings.HasSuffix(err.Error(), expected) {
			t.Errorf("got %v, expected %s", err, expected)
		}
	}
}

func TestSolve_StopsAfterInfeasibilityProof(t *testing.T) {
	p := mustParse(t, `
limits: {time: 9, cpu: 9, memory: 9, energy: 9}
devices: [{id: card, slots: 1}]
steps: [{id: a, function: f}, {id: b, function: f}]
resources: [{id: r, function: f, device: card, security: 128, time: 1, cpu: 1, memory: 1, energy: 1}]`)
	actual, err := Solve(t.Context(), p, Options{Parameters: DefaultParameters(Priced), MaxEvaluations: 1_000_000})
	if err == nil || !strings.Contains(err.Error(), "the slots of device") || actual.Evaluations > 2*baseStallLimit {
		t.Errorf("got %v after %d evaluations", err, actual.Evaluations)
	}
}

func TestSolve_StopsOnCancelledContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, method := range ListMethods() {
		if actual, _ := Solve(ctx, readProtocol(t), Options{Parameters: DefaultParameters(method), MaxEvaluations: 100_000}); actual.Evaluations > 100 {
			t.Errorf("%s ran for %d evaluations", method, actual.Evaluations)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	p := readProtocol(b)
	for _, method := range ListMethods() {
		b.Run(string(method), func(b *testing.B) {
			for b.Loop() {
				if _, err := Solve(b.Context(), p, Options{Parameters: DefaultParameters(method), MaxEvaluations: 20_000}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
