package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/risk"
	"github.com/dhtsim/dhtsim/setting"
	"github.com/dhtsim/dhtsim/sim/metric"
)

// FindMeasures returns the sorted, distinct indexes of the measures with the given IDs.
func (p Problem) FindMeasures(ids []string) ([]int, error) {
	indexes := p.indexByID()
	plan := []int{}
	for _, id := range ids {
		m, found := indexes[strings.TrimSpace(id)]
		if !found {
			known := make([]string, len(p.Measures))
			for i, measure := range p.Measures {
				known[i] = measure.ID
			}
			return nil, fmt.Errorf("no measure has the id %.60q%s", id, setting.SuggestName(id, known))
		}
		plan = append(plan, m)
	}
	slices.Sort(plan)
	return slices.Compact(plan), nil
}

func (p Problem) indexByID() map[string]int {
	indexes := make(map[string]int, len(p.Measures))
	for m, measure := range p.Measures {
		indexes[measure.ID] = m
	}
	return indexes
}

// ListConflicts returns, for each measure, the sorted indexes of the measures that it
// excludes or that exclude it. It ignores IDs that are not in Measures.
func (p Problem) ListConflicts() [][]int {
	indexes := p.indexByID()
	conflicts := make([][]int, len(p.Measures))
	for m, measure := range p.Measures {
		for _, id := range measure.Excludes {
			if other, found := indexes[id]; found && other != m {
				conflicts[m] = append(conflicts[m], other)
				conflicts[other] = append(conflicts[other], m)
			}
		}
	}
	for m := range conflicts {
		slices.Sort(conflicts[m])
		conflicts[m] = slices.Compact(conflicts[m])
	}
	return conflicts
}

// ListRequired returns the indexes of the required measures.
func (p Problem) ListRequired() []int {
	required := []int{}
	for m, measure := range p.Measures {
		if measure.Required {
			required = append(required, m)
		}
	}
	return required
}

// CheckRequired returns an error if the required measures alone are infeasible.
func (p Problem) CheckRequired() error {
	if err := p.CheckPlan(p.ListRequired()); err != nil {
		return fmt.Errorf("the required measures are infeasible: %w", err)
	}
	return nil
}

// CheckPlan returns an error if plan, which must be sorted, omits a required measure,
// contains two that exclude each other, or is not empty and not within the budget.
func (p Problem) CheckPlan(plan []int) error {
	contains := func(m int) bool {
		_, found := slices.BinarySearch(plan, m)
		return found
	}
	for m, conflicts := range p.ListConflicts() {
		if p.Measures[m].Required && !contains(m) {
			return fmt.Errorf("%.60s is required, but not in the plan", p.Measures[m].ID)
		}
		if i := slices.IndexFunc(conflicts, contains); i >= 0 && contains(m) {
			return fmt.Errorf("%.60s and %.60s exclude each other", p.Measures[m].ID, p.Measures[conflicts[i]].ID)
		}
	}
	if cost := p.SumCosts(plan); len(plan) > 0 && toFixedCost(cost) >= toFixedCost(p.Budget) {
		return fmt.Errorf("the cost is %s, expected less than the budget of %s", metric.Format(cost), metric.Format(p.Budget))
	}
	return nil
}

// A reduction is an equivalent problem without the decisions that are already fixed.
// The required measures are applied to its graph, which is pruned. It omits those
// measures, the ones that they exclude, and the ones that cannot affect the risk.
type reduction struct {
	Problem
	required []int // indexes into the original measures
	indexes  []int // original index by reduced measure
}

func reduceProblem(p Problem) reduction {
	r := reduction{Problem: Problem{Graph: risk.PruneIrrelevant(p.Graph), Delta: p.Delta}, required: p.ListRequired()}
	if len(r.required) > 0 {
		local := p.ApplyPlan(r.required)
		r.Graph = r.Graph.MapNodes(func(node int, n *graph.Node) { n.LocalProbability = local[node] })
	}
	relevant := risk.MarkRelevant(p.Graph)
	for m, conflicts := range p.ListConflicts() {
		measure := p.Measures[m]
		excluded := slices.ContainsFunc(conflicts, func(other int) bool { return p.Measures[other].Required })
		if !measure.Required && !excluded && slices.ContainsFunc(measure.Nodes, func(node int) bool { return relevant[node] }) {
			r.Measures = append(r.Measures, measure)
			r.indexes = append(r.indexes, m)
		}
	}
	return r
}

// expandPlan converts a plan of the reduced problem to one of the original problem.
func (r reduction) expandPlan(plan []int) []int {
	expanded := append([]int{}, r.required...)
	for _, m := range plan {
		expanded = append(expanded, r.indexes[m])
	}
	slices.Sort(expanded)
	return expanded
}
