package defender

import (
	"math"
	"slices"

	"github.com/dhtsim/dhtsim/agents/defender/graph"
	"github.com/dhtsim/dhtsim/agents/defender/plan"
	"github.com/dhtsim/dhtsim/agents/defender/risk"
)

// planEffort scales the default evaluation limit, because a run has many searches.
const planEffort = 0.1

// A planner holds the defender's observations and selected measures. It has no access
// to the intruder's state.
type planner struct {
	*settings
	// sampleBounds is the known upper bound of each node's uniform sample: the lowest
	// local probability at which it was observed compromised, or 1.
	sampleBounds    []float64
	selected        []int // indexes into measures
	reserveReleased bool
	needsReplan     bool // an input has changed since the last plan
	estimate        risk.Assessment
}

func newPlanner(s *settings) *planner {
	return &planner{settings: s, sampleBounds: slices.Repeat([]float64{1}, len(s.graph.Nodes)), needsReplan: true, estimate: risk.Assessment{Risk: math.NaN()}}
}

func (p *planner) raiseAlert() {
	p.reserveReleased = true
	p.needsReplan = true
}

// recordObservation records that node is compromised at the local probability local.
func (p *planner) recordObservation(node int, local float64) {
	p.sampleBounds[node] = min(p.sampleBounds[node], local)
}

func (p *planner) sumCosts() float64 { return plan.Problem{Measures: p.measures}.SumCosts(p.selected) }

func (p *planner) isSelected(m int) bool {
	_, found := slices.BinarySearch(p.selected, m)
	return found
}

// selectMeasures extends the plan, and returns the added measures. local must contain the
// current local probabilities without any measure applied.
func (p *planner) selectMeasures(local []float64, seed uint64) []int {
	local = slices.Clone(local)
	var available []int
	conflicts := plan.Problem{Measures: p.measures}.ListConflicts()
	problem := plan.Problem{Delta: p.delta, Budget: p.budget - p.sumCosts()}
	for m, measure := range p.measures {
		if p.isSelected(m) {
			measure.Apply(local)
		} else if !slices.ContainsFunc(conflicts[m], p.isSelected) {
			available = append(available, m)
			problem.Measures = append(problem.Measures, measure)
		}
	}
	if problem.CheckRequired() != nil {
		problem.Measures = nil // nothing is selected until the budget covers the required measures
	} else if !p.reserveReleased {
		// Required measures may use the reserve.
		problem.Budget = max(problem.Budget-float64(p.budget*p.reserveFraction), problem.SumCosts(problem.ListRequired()))
	}
	// Bayes' rule: P(sample < local | sample < bound) = local / bound.
	problem.Graph = p.graph.MapNodes(func(node int, n *graph.Node) { n.LocalProbability = min(local[node]/p.sampleBounds[node], 1) })
	result := plan.Solve(problem, plan.Options{Method: p.method, Seed: seed, Evaluations: p.evaluations, Effort: planEffort})
	for i, m := range result.Plan {
		result.Plan[i] = available[m]
	}
	p.selected = slices.Sorted(slices.Values(append(p.selected, result.Plan...)))
	p.estimate = result.After
	p.needsReplan = false
	return result.Plan
}
