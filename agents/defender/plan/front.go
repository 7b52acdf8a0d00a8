package plan

import (
	"math"
	"slices"
)

// A Point is the best plan found for one budget.
type Point struct {
	Budget float64
	Result
}

const (
	frontPoints = 10
	// frontEffort limits a front to about three times the work of one search.
	frontEffort = 0.3
)

// ComputeFront returns risk against budget, at evenly spaced budgets up to the problem's
// or, without one, just above the cost of solved, the result of [Solver.Solve]. Each
// point has the best feasible plan of all searches, so the objective is non-increasing.
// Budgets that cannot pay for the required measures are omitted.
func (s *Solver) ComputeFront(solved Result) []Point {
	minCost := s.problem.SumCosts(s.reduced.required)
	budgets := slices.DeleteFunc(listFrontBudgets(s.problem.Budget, solved.Cost), func(budget float64) bool {
		return len(s.reduced.required) > 0 && toFixedCost(budget) <= toFixedCost(minCost)
	})
	found := []Result{s.ScorePlan(s.reduced.required), solved}
	o := s.options
	if o.Method != Exact {
		o.Effort = frontEffort
	}
	points := make([]Point, len(budgets))
	for i, budget := range budgets {
		points[i].Budget = budget
		if toFixedCost(solved.Cost) < toFixedCost(budget) {
			points[i].Proved = solved.Proved
			continue
		}
		if s.options.Progress != nil {
			o.Progress = func(done float64) { s.options.Progress((float64(i) + done) / float64(len(budgets))) }
		}
		r := s.runSearch(budget, o)
		points[i].Proved = r.Proved
		if !slices.ContainsFunc(found, func(known Result) bool { return slices.Equal(known.Plan, r.Plan) }) {
			found = append(found, s.assessResult(r))
		}
	}
	for i := range points {
		best := found[0]
		for _, r := range found {
			if toFixedCost(r.Cost) < toFixedCost(points[i].Budget) && r.Objective < best.Objective {
				best = r
			}
		}
		best.Proved = points[i].Proved
		points[i].Result = best
	}
	return points
}

// listFrontBudgets returns 0 and about frontPoints multiples of a round step.
func listFrontBudgets(budget, cost float64) []float64 {
	top := budget
	if budget > 2*cost && cost > 0 || math.IsInf(budget, 1) {
		top = max(cost, 1)
	}
	step := fixedCost(1)
	for i := 0; step*frontPoints*3/2 < toFixedCost(top); i++ {
		step = step * []fixedCost{4, 5, 4}[i%3] / 2 // 1, 2, 5, 10, 20, …
	}
	var budgets []float64
	for b := fixedCost(0); b < toFixedCost(budget); b += step {
		budgets = append(budgets, b.toFloat())
		if b > toFixedCost(top) {
			return budgets
		}
	}
	return append(budgets, budget)
}
